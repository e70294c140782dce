"""A sentence in the pieces that a word-by-word display shows, each with its markup. Needs no Django."""

import html
import re
from itertools import pairwise
from typing import NamedTuple

import regex

from .markup import to_html
from .words import UNSPACED

BAR = "|"
Span = tuple[int, int]

# A no-break space holds two words together, and a zero-width space parts them.
_BETWEEN_SPACES = regex.compile(r"(?:[^\s\u200b]|[\u00a0\u202f])+")
_BETWEEN_BARS = regex.compile(r"[^|\s](?:[^|]*[^|\s])?")
_ONLY_OPENING = regex.compile(r"[\p{Ps}\p{Pi}¿¡]+")
_ONLY_PUNCTUATION = regex.compile(r"\p{P}+")
_JAPANESE = regex.compile(r"\p{Hiragana}")
_UNSPACED = regex.compile(rf"[{UNSPACED}]")
# A word in kanji or katakana, with the endings and particles that follow it in hiragana.
_JAPANESE_PHRASE = regex.compile(r"\p{P}|[^\p{Hiragana}\p{P}]+(?:\p{Hiragana}ー*)*|(?:\p{Hiragana}ー*)+")
_CHARACTER = regex.compile(
    r"[\p{Tibetan}--\p{P}]+"  # a syllable, which a dot ends
    r"|\p{P}"
    # Thai and Lao write some vowels before their consonant, and some after it.
    rf"|(?=[{UNSPACED}])\p{{Logical_Order_Exception}}?\X[ะาๅະາー]*"
    rf"|(?:[^{UNSPACED}\p{{P}}]|(?<=\d)[.,](?=\d))+",
    regex.VERSION1,
)


class _Run(NamedTuple):
    """A stretch of text in one style."""

    start: int
    text: str
    tags: tuple[str, ...]


def _runs(sentence: str) -> list[_Run]:
    runs = []
    tags: list[str] = []
    start = 0
    for piece in re.split(r"(</?\w+>)", to_html(sentence)):
        if piece.startswith("</"):
            tags.pop()
        elif piece.startswith("<"):
            tags.append(piece.strip("<>"))
        else:
            runs.append(_Run(start, html.unescape(piece), tuple(tags)))
            start += len(runs[-1].text)
    return runs


def _with_punctuation_attached(text: str, spans: list[Span]) -> list[Span]:
    if not spans:
        return []
    joined = spans[:1]
    for (before, _), (start, end) in pairwise(spans):
        piece = text[start:end]
        follows_opening = _ONLY_OPENING.fullmatch(text[before:start].strip())
        is_closing = _ONLY_PUNCTUATION.fullmatch(piece) and not _ONLY_OPENING.fullmatch(piece)
        if follows_opening or is_closing:
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return joined


def _spans(text: str) -> list[Span]:
    if BAR in text:
        return [found.span() for found in _BETWEEN_BARS.finditer(text)]
    if len(_BETWEEN_SPACES.findall(text)) > 1 or not _UNSPACED.search(text):
        pattern = _BETWEEN_SPACES
    elif _JAPANESE.search(text):
        pattern = _JAPANESE_PHRASE
    else:
        pattern = _CHARACTER
    return _with_punctuation_attached(text, [found.span() for found in pattern.finditer(text)])


def _html_between(runs: list[_Run], start: int, end: int) -> str:
    pieces = []
    for run in runs:
        piece = html.escape(run.text[max(start - run.start, 0) : max(end - run.start, 0)])
        if not piece:
            continue
        for tag in reversed(run.tags):
            piece = f"<{tag}>{piece}</{tag}>"
        pieces.append(piece)
    return "".join(pieces)


def chunks_of(sentence: str) -> list[str]:
    """As HTML. Bars decide if there are any, then spaces, and then the script."""
    runs = _runs(sentence)
    text = "".join(run.text for run in runs)
    return [_html_between(runs, start, end) for start, end in _spans(text)]


def without_bars(sentence: str) -> str:
    """As it reads when it is shown whole."""
    if BAR not in sentence:
        return sentence
    joint = "" if _UNSPACED.search(sentence) else " "
    return re.sub(r" *\|[ |]*", lambda bars: " " if " " in bars[0] else joint, sentence).strip()
