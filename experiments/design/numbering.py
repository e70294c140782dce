"""Which sentences of a design are one and the same. Trials, corrections and the CSV know a sentence by its number."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from msgspec.structs import asdict, replace

from .document import ITEM_KEYS, Design, Sentence


def with_sentences(design: Design, change: Callable[[Sentence], Sentence]) -> Design:
    """The design with each sentence changed, in the order of `Design.sentences`."""
    contrasts = []
    for contrast in design.contrasts:
        sets = [
            replace(matched, sentences=[sentence and change(sentence) for sentence in matched.sentences])
            for matched in contrast.sets
        ]
        contrasts.append(replace(contrast, sets=sets))
    items = {
        key: [replace(item, sentences=list(map(change, item.sentences))) for item in design.items_under(key)]
        for key in ITEM_KEYS
    }
    return replace(design, contrasts=contrasts, **items)


def _identity(sentence: Sentence) -> tuple[Any, ...]:
    """A participant could notice a difference in any of these, since a prompt may quote an attribute."""
    return (*sentence.appearance, sentence.question, *sorted(sentence.attributes.items()))


def _joined(first: Sentence, second: Sentence) -> Sentence:
    """A gloss that only one contrast gives is the shared sentence's."""
    given = {name: value for name, value in asdict(second).items() if value not in ("", None)}
    return replace(first, **given)


def numbered(design: Design) -> Design:
    distinct: list[Sentence] = []
    indices = []
    shared: dict[tuple[Any, ...], int] = {}
    for contrast in design.contrasts:
        uses: Counter[tuple[Any, ...]] = Counter()
        for sentence in (one for matched in contrast.sets for one in matched.sentences if one):
            # Contrasts share a sentence. Within one, a repeat is shown again, or one answer would count twice.
            identity = _identity(sentence)
            uses[identity] += 1
            index = shared.setdefault((identity, uses[identity]), len(distinct))
            if index == len(distinct):
                distinct.append(sentence)
            else:
                distinct[index] = _joined(distinct[index], sentence)
            indices.append(index)
    for key in ITEM_KEYS:
        for item in design.items_under(key):
            for sentence in item.sentences:
                indices.append(len(distinct))
                distinct.append(sentence)
    in_order = (replace(distinct[index], number=index + 1) for index in indices)
    return with_sentences(design, lambda _: next(in_order))
