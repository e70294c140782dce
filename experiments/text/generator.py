"""Myers' generator (2009, §3.4): one set of sentences as the largest segments that it can be built from.

The editor puts a row of substitutes in the segments' places to make each new set. Needs no Django.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from .words import word_spans

OMITTED = "∅"  # as a substitute. A blank one keeps the original.
_SOFT_GAP = re.compile(r"[\s,，、;:\u200b]*")  # what a segment may have between its words
_SENTENCE_END = re.compile(r"[.?!\n]")


@dataclass(frozen=True)
class Slot:
    segment: int
    capital: bool = False  # whether it opens a sentence, and takes a capital there


Frame = list[Slot | str]  # one sentence: slots, with the fixed text before, between and after them


@dataclass(frozen=True)
class Generator:
    segments: list[str]
    frames: list[Frame]


@dataclass(frozen=True)
class _Word:
    text: str
    gap: str  # what comes before it
    opens: bool


def capitalised(text: str, language: str = "") -> str:
    dotted = text[:1] == "i" and language[:2] in ("tr", "az")
    return ("İ" if dotted else text[:1].title()) + text[1:]


def _words(sentence: str) -> tuple[list[_Word], str]:
    words: list[_Word] = []
    end = 0
    for start, stop in word_spans(sentence):
        gap = sentence[end:start]
        words.append(_Word(sentence[start:stop], gap, not words or bool(_SENTENCE_END.search(gap))))
        end = stop
    return words, sentence[end:]


def _identify(sentences: list[list[_Word]], language: str) -> tuple[list[list[int]], list[_Word]]:
    """Which words of different sentences are the same word, and the form that each has away from a sentence's start.

    The longest shared stretches are matched first, wherever they stand, which follows both moved and repeated words.
    """
    forms: list[_Word] = []
    identities: list[list[int]] = []

    def alike(word: _Word, form: _Word) -> bool:
        opening = [(one, other) for one, other in ((word, form), (form, word)) if one.opens]
        return word.text == form.text or any(one.text == capitalised(other.text, language) for one, other in opening)

    for words in sentences:
        own = [-1] * len(words)
        matches = [{identity for identity, form in enumerate(forms) if alike(word, form)} for word in words]
        while True:
            best, taken = (0, 0, 0, 0, 0), set(own)  # length, nearness, and where it ends in which sentence
            for number, earlier in enumerate(identities):
                runs: dict[int, int] = {}
                for index in range(len(words)):
                    free = matches[index] - taken if own[index] < 0 else ()
                    runs = (
                        {at: runs.get(at - 1, 0) + 1 for at, one in enumerate(earlier) if one in free} if free else {}
                    )
                    best = max([best, *((length, -abs(at - index), index, number, at) for at, length in runs.items())])
            length, _, index, number, at = best
            if not length:
                break
            own[index + 1 - length : index + 1] = identities[number][at + 1 - length : at + 1]
        for index, word in enumerate(words):
            if own[index] < 0:
                own[index] = len(forms)
                forms.append(word)
            elif forms[own[index]].opens and (
                not word.opens or word.text != capitalised(forms[own[index]].text, language)
            ):
                forms[own[index]] = word
        identities.append(own)
    return identities, forms


def find_segments(sentences: list[str], language: str = "") -> Generator:
    split = [_words(sentence) for sentence in sentences]
    identities, forms = _identify([words for words, _ in split], language)

    # Two words belong to one segment if each is never found without the other beside it.
    before: dict[int, set[tuple[int, str]]] = defaultdict(set)
    after: dict[int, set[int]] = defaultdict(set)
    for own, (words, _) in zip(identities, split, strict=True):
        for previous, identity, following, word in zip([-1, *own], own, [*own[1:], -1], words, strict=False):
            joinable = _SOFT_GAP.fullmatch(word.gap) and word.text == forms[identity].text and not word.opens
            before[identity].add((previous if joinable else -1, word.gap))
            after[identity].add(following)

    segments: list[str] = []
    segment_of: dict[int, int] = {}
    frames = []
    for own, (words, ending) in zip(identities, split, strict=True):
        frame: Frame = []
        for identity, word in zip(own, words, strict=True):
            (previous, _), *others = before[identity]
            continues, form = previous >= 0 and not others and after[previous] == {identity}, forms[identity].text
            if identity not in segment_of:
                if not continues:
                    segments.append("")
                segment_of[identity] = len(segments) - 1
                segments[-1] += word.gap * continues + form
            if not continues:
                capital = word.opens and word.text[0].istitle() and word.text == capitalised(form, language)
                frame += [word.gap, Slot(segment_of[identity], capital)]
        frames.append([*frame, ending])
    return Generator(segments, frames)


def substitutes_of(generator: Generator, sentences: list[str], language: str = "") -> list[str]:
    """The row of substitutes that makes a set already written, or blanks if it is built otherwise."""
    own = find_segments(sentences, language)
    if own.frames != generator.frames:
        return [""] * len(generator.segments)
    return ["" if text == original else text for text, original in zip(own.segments, generator.segments, strict=True)]


def _tidied(segments: list[str], frames: list[Frame], rows: list[list[str]]) -> tuple[Generator, list[list[str]]]:
    """Only the segments in use, in the order of their first use."""
    used = list(dict.fromkeys(part.segment for frame in frames for part in frame if isinstance(part, Slot)))
    frames = [
        [part if isinstance(part, str) else replace(part, segment=used.index(part.segment)) for part in frame]
        for frame in frames
    ]
    return Generator([segments[index] for index in used], frames), [[row[index] for index in used] for row in rows]


def _cut(text: str, words_before: int) -> tuple[str, str, str]:
    spans = word_spans(text)
    if not 0 < words_before < len(spans):
        raise IndexError("There are no two words there.")
    end, start = spans[words_before - 1][1], spans[words_before][0]
    return text[:end], text[end:start], text[start:]


def split_segment(
    generator: Generator, rows: list[list[str]], segment: int, words_before: int
) -> tuple[Generator, list[list[str]]]:
    """Rows of substitutes are carried over so that they still make the same sentences."""
    text, added = generator.segments[segment], len(generator.segments)
    left, gap, right = _cut(text, words_before)
    frames: list[Frame] = [[] for _ in generator.frames]
    for frame, earlier in zip(frames, generator.frames, strict=True):
        for part in earlier:
            frame.append(part)
            if isinstance(part, Slot) and part.segment == segment:
                frame += [gap, Slot(added)]
    carried = []
    for row in rows:
        parts = (row[segment], gap, OMITTED if row[segment] else "")
        if len(word_spans(row[segment])) == len(word_spans(text)) and _cut(row[segment], words_before)[1] == gap:
            parts = _cut(row[segment], words_before)
        carried.append([*row[:segment], parts[0], *row[segment + 1 :], parts[2]])
    return _tidied([*generator.segments[:segment], left, *generator.segments[segment + 1 :], right], frames, carried)


def merge_segments(
    generator: Generator, rows: list[list[str]], frame: int, position: int
) -> tuple[Generator, list[list[str]]]:
    """Join the slots on either side of a frame's fixed text, in every sentence where they stand together like that."""
    left, gap, right = generator.frames[frame][position - 1 : position + 2]
    if not (isinstance(left, Slot) and isinstance(gap, str) and isinstance(right, Slot)):
        raise IndexError("There are no two segments there.")
    frames = []
    for parts in map(list, generator.frames):
        for index, part in reversed(list(enumerate(parts))):
            if isinstance(part, Slot) and part.segment == left.segment and parts[index + 1 : index + 3] == [gap, right]:
                parts[index : index + 3] = [Slot(len(generator.segments), part.capital)]
        frames.append(parts)

    def joined(row: list[str]) -> str:
        first, second = (row[slot.segment] or generator.segments[slot.segment] for slot in (left, right))
        kept = [text for text in (first, capitalised(second) if right.capital else second) if text != OMITTED]
        return gap.join(kept) or OMITTED

    carried = [[*row, joined(row) if row[left.segment] or row[right.segment] else ""] for row in rows]
    return _tidied([*generator.segments, joined(generator.segments)], frames, carried)
