"""How much room text takes, and where its lines break. The reader's fonts are unknown, so widths are generous."""

from dataclasses import dataclass
from functools import lru_cache

import regex

from ..words.names import END_ISOLATE, ISOLATE

FONT_SIZE = 13
LINE_HEIGHT = 16
TALL_LINE_HEIGHT = 22
MOST_LINES = 6
# In ems. The first that matches a character counts.
CHARACTER_WIDTHS = [
    (regex.compile(r"[\p{Mn}\p{Me}\p{Cf}]"), 0.0),
    (regex.compile(r"[ijl.,:;'!’ ]"), 0.3),
    (regex.compile(r"[ftrI()\[\]/-]"), 0.42),
    (regex.compile(r"[mwMW@%æœÆŒжмфшщыюЖМФШЩЫЮ…—\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"), 1.02),
    (regex.compile(r"[\p{Lu}&#]"), 0.78),
    (regex.compile(r"[\p{ASCII}\p{Latin}\p{Greek}\p{Cyrillic}−×“”–]"), 0.61),
    (regex.compile(r"[\p{Hebrew}\p{Thai}\p{Lao}]"), 0.7),
    (regex.compile(r"[\p{Arabic}\p{Devanagari}\p{Bengali}\p{Armenian}\p{Georgian}]"), 0.8),
]
WIDEST_CHARACTER = 1.3
# Other scripts stack marks above and below their letters.
TALL_CHARACTER = regex.compile(r"[^\p{Latin}\p{Greek}\p{Cyrillic}\p{Common}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
SPACE_OR_CONTROL = regex.compile(r"[ \p{Cc}\p{Zl}\p{Zp}\uFFFE\uFFFF]+")  # XML can't hold most controls.
# A line may end after a space, a hyphen, an underscore, or a character of Chinese or Japanese.
WORD = regex.compile(r".+?(?:[ _-]|(?<=[\p{Han}\p{Hiragana}\p{Katakana}])(?![\p{P}\p{M}])|$) ?")
LETTER = regex.compile(r"\X")  # with its marks


@lru_cache(maxsize=4096)
def _ems(character: str) -> float:
    return next((width for pattern, width in CHARACTER_WIDTHS if pattern.match(character)), WIDEST_CHARACTER)


def text_width(text: str) -> float:
    return FONT_SIZE * sum(map(_ems, text))


def single_line(text: str) -> str:
    return SPACE_OR_CONTROL.sub(" ", text).strip()


def widest_word(text: str) -> float:
    return max((text_width(word.strip()) for word in WORD.findall(single_line(text))), default=0)


@dataclass(frozen=True)
class PlotLabel:
    lines: list[str]
    line_height: float

    @property
    def height(self) -> float:
        return len(self.lines) * self.line_height

    @property
    def width(self) -> float:
        return max(map(text_width, self.lines), default=0)


def wrapped(text: str, room: float) -> PlotLabel:
    """In lines no wider than the room. What doesn't fit in MOST_LINES is cut, and an ellipsis says so."""
    text = single_line(text)
    lines = _broken(text, room)
    if len(lines) > MOST_LINES:
        last = _broken(lines[MOST_LINES - 1], room - text_width("…"))[0]
        lines = [*lines[: MOST_LINES - 1], f"{last}…"]
    return PlotLabel(_with_whole_isolates(lines), TALL_LINE_HEIGHT if TALL_CHARACTER.search(text) else LINE_HEIGHT)


def _broken(text: str, room: float) -> list[str]:
    if text_width(text) <= room:
        return [text] if text else []
    lines = [""]
    for word in WORD.findall(text):
        pieces = [word] if text_width(word.rstrip()) <= room else LETTER.findall(word)
        for piece in pieces:
            if lines[-1] and text_width(lines[-1] + piece.rstrip()) > room:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def _with_whole_isolates(lines: list[str]) -> list[str]:
    """Each line is set alone, so right-to-left text that runs over several must be isolated in each."""
    whole = []
    still_open = 0
    for line in lines:
        reopened = ISOLATE * still_open + line
        still_open = max(reopened.count(ISOLATE) - reopened.count(END_ISOLATE), 0)
        whole.append(reopened + END_ISOLATE * still_open)
    return whole
