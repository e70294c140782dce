"""Myers' generator (2009, §3.4): one set of sentences as the largest segments that it can be built from.

The editor puts a row of substitutes in the segments' places to make each new set. Needs no Django.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from .words import word_spans

OMITTED = "∅"  # as a substitute. A blank one keeps the original.
_SOFT_GAP = re.compile(r"[\s,，、;:\u200b]*")  # what a segment may have between its words
_SENTENCE_END = re.compile(r"[.?!\n]")
_NO_WORD = -1  # in place of a word's identity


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
    opens: bool  # whether it is the first of a sentence


class _Stretch(NamedTuple):
    """Words that an earlier sentence has too. The greatest of these is the best match."""

    length: int
    nearness: int  # 0 if it has the same place in both sentences, and otherwise less
    last: int  # the position of its last word
    earlier_sentence: int
    earlier_last: int


def capitalised(text: str, language: str = "") -> str:
    if text.startswith("i") and language.startswith(("tr", "az")):
        return "İ" + text[1:]
    return text[:1].title() + text[1:]


def _words(sentence: str) -> tuple[list[_Word], str]:
    """The words, and what follows the last."""
    words: list[_Word] = []
    end = 0
    for start, stop in word_spans(sentence):
        gap = sentence[end:start]
        opens = not words or bool(_SENTENCE_END.search(gap))
        words.append(_Word(sentence[start:stop], gap, opens))
        end = stop
    return words, sentence[end:]


def _are_alike(one: _Word, other: _Word, language: str) -> bool:
    return (
        one.text == other.text
        or (one.opens and one.text == capitalised(other.text, language))
        or (other.opens and other.text == capitalised(one.text, language))
    )


def _best_stretch(own: list[int], candidates: list[set[int]], earlier_sentences: list[list[int]]) -> _Stretch | None:
    """Among the words that have no identity yet. `candidates` has the identities that each word could take."""
    best = None
    taken = set(own)
    for number, earlier in enumerate(earlier_sentences):
        lengths: dict[int, int] = {}  # of the stretches that end at this word, by where they end in the earlier one
        for position, identity in enumerate(own):
            free = candidates[position] - taken
            if identity != _NO_WORD or not free:
                lengths = {}
                continue
            lengths = {last: lengths.get(last - 1, 0) + 1 for last, other in enumerate(earlier) if other in free}
            for last, length in lengths.items():
                stretch = _Stretch(length, -abs(last - position), position, number, last)
                if best is None or stretch > best:
                    best = stretch
    return best


def _identify(sentences: list[list[_Word]], language: str) -> tuple[list[list[int]], list[_Word]]:
    """Which words of different sentences are the same word, and the form that each has away from a sentence's start.

    The longest shared stretches are matched first, wherever they stand, which follows both moved and repeated words.
    """
    forms: list[_Word] = []
    identities: list[list[int]] = []
    for words in sentences:
        own = [_NO_WORD] * len(words)
        candidates = [
            {identity for identity, form in enumerate(forms) if _are_alike(word, form, language)} for word in words
        ]
        while stretch := _best_stretch(own, candidates, identities):
            earlier = identities[stretch.earlier_sentence]
            for back in range(stretch.length):
                own[stretch.last - back] = earlier[stretch.earlier_last - back]
        for position, word in enumerate(words):
            if own[position] == _NO_WORD:
                own[position] = len(forms)
                forms.append(word)
                continue
            form = forms[own[position]]
            shows_own_case = not word.opens or word.text != capitalised(form.text, language)
            if form.opens and shows_own_case:
                forms[own[position]] = word
        identities.append(own)
    return identities, forms


def _continuing_words(sentences: list[list[_Word]], identities: list[list[int]], forms: list[_Word]) -> set[int]:
    """The words that share a segment with the one before, since neither is ever found without the other beside it."""
    before: dict[int, set[tuple[int, str]]] = defaultdict(set)
    after: dict[int, set[int]] = defaultdict(set)
    for own, words in zip(identities, sentences, strict=True):
        padded = [_NO_WORD, *own, _NO_WORD]
        for position, word in enumerate(words):
            previous, identity, following = padded[position : position + 3]
            can_join = _SOFT_GAP.fullmatch(word.gap) and word.text == forms[identity].text and not word.opens
            before[identity].add((previous if can_join else _NO_WORD, word.gap))
            after[identity].add(following)

    continuing = set()
    for identity, neighbours in before.items():
        previous, _ = min(neighbours)
        if len(neighbours) == 1 and previous != _NO_WORD and after[previous] == {identity}:
            continuing.add(identity)
    return continuing


def find_segments(sentences: list[str], language: str = "") -> Generator:
    split = [_words(sentence) for sentence in sentences]
    word_lists = [words for words, _ in split]
    identities, forms = _identify(word_lists, language)
    continuing = _continuing_words(word_lists, identities, forms)

    segments: list[str] = []
    segment_of: dict[int, int] = {}
    frames = []
    for own, (words, ending) in zip(identities, split, strict=True):
        frame: Frame = []
        for identity, word in zip(own, words, strict=True):
            form = forms[identity].text
            if identity not in segment_of:
                if identity in continuing:
                    segments[-1] += word.gap + form
                else:
                    segments.append(form)
                segment_of[identity] = len(segments) - 1
            if identity not in continuing:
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
    _, end = spans[words_before - 1]
    start, _ = spans[words_before]
    return text[:end], text[end:start], text[start:]


def _cut_substitute(substitute: str, original: str, words_before: int) -> tuple[str, str]:
    """It is cut where the original is, if it is built alike. Otherwise it all goes to the left."""
    if not substitute:
        return "", ""
    if len(word_spans(substitute)) == len(word_spans(original)):
        left, gap, right = _cut(substitute, words_before)
        _, original_gap, _ = _cut(original, words_before)
        if gap == original_gap:
            return left, right
    return substitute, OMITTED


def split_segment(
    generator: Generator, rows: list[list[str]], segment: int, words_before: int
) -> tuple[Generator, list[list[str]]]:
    """Rows of substitutes are carried over so that they still make the same sentences."""
    text = generator.segments[segment]
    added = len(generator.segments)
    left, gap, right = _cut(text, words_before)
    frames: list[Frame] = [[] for _ in generator.frames]
    for frame, earlier in zip(frames, generator.frames, strict=True):
        for part in earlier:
            frame.append(part)
            if isinstance(part, Slot) and part.segment == segment:
                frame += [gap, Slot(added)]
    carried = []
    for row in rows:
        own_left, own_right = _cut_substitute(row[segment], text, words_before)
        carried.append([*row[:segment], own_left, *row[segment + 1 :], own_right])
    segments = [*generator.segments[:segment], left, *generator.segments[segment + 1 :], right]
    return _tidied(segments, frames, carried)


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
        first = row[left.segment] or generator.segments[left.segment]
        second = row[right.segment] or generator.segments[right.segment]
        if right.capital:
            second = capitalised(second)
        kept = [text for text in (first, second) if text != OMITTED]
        return gap.join(kept) or OMITTED

    carried = []
    for row in rows:
        has_substitute = row[left.segment] or row[right.segment]
        carried.append([*row, joined(row) if has_substitute else ""])
    return _tidied([*generator.segments, joined(generator.segments)], frames, carried)
