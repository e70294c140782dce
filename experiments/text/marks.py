"""The judgment that a linguist writes before an example: *, ??, #, (?), ✓ and the like."""

import regex

STARS = "*∗＊⁎﹡✱✲⋆✗✘"
QUERIES = "?？؟⁇"
TICKS = "✓✔√"
# The start of a sentence: a capital, or a letter of a script without capitals, perhaps after a quotation mark or ¿.
OPENING = r"(?:<[a-z]+>|[\p{Pi}\p{Ps}\"'¿¡…])*[\p{Lu}\p{Lt}\p{Lo}]"

_SIGN = rf"[{STARS}{QUERIES}{TICKS}#＃%％!！]\ufe0f?"
_PART = rf"(?:{_SIGN}|(?:OK|ok|Ok)(?=[/)）\]<]|{_SIGN})|(?<=/)(?:OK|ok))"
_PARTS = rf"{_PART}(?:/?{_PART})*+"
_ENCLOSED = rf"[(（\[]{_PARTS}[)）\]]|<sup>{_PARTS}</sup>"
_MARK = regex.compile(rf"(?:{_ENCLOSED}|{_PARTS})++(?=\s*+.*[\p{{L}}\p{{N}}])", regex.DOTALL)
# A raised OK loses its height when it is copied, and often its space too.
_PLAIN_OK = regex.compile(rf"(?:OK|ok)(?=\t|\p{{Lu}}\p{{Ll}})|(?:ok|ᴼᴷ|ᵒᵏ)(?=\s*{OPENING})")
SPACED_OK = regex.compile(rf"OK(?=\s+{OPENING})")  # a mark, or the start of “OK Computer”
_PART_OF_THE_SENTENCE = regex.compile(
    r"[#＃%％] ?\d"  # #1, and the Turkish %50
    r"|#\p{Ll}|#\p{Lu}\p{Ll}+\p{Lu}"  # a hashtag
    r"|[#%] of\b"
    r"|!(?:\p{Ll}|Kung|X[oóu]|Ora)"  # a click
    r"|\*\(\p{L}[\p{L} ]*\)(?<!\([a-h]\))"  # *(That), which says that the word can't be left out
    r"|(\*+)\p{L}[^*\t]*\p{L}\1(?!\p{L})"  # *stress*
)


def leading_mark(text: str) -> str:
    """The mark that the text starts with, or nothing."""
    if _PART_OF_THE_SENTENCE.match(text):
        return ""
    found = _MARK.match(text) or _PLAIN_OK.match(text)
    return found[0] if found else ""


def is_mark(text: str) -> bool:
    return bool(text) and leading_mark(f"{text}\tSentence") == text


def severity(mark: str) -> int:
    """0 for no mark or a tick, and more for a worse judgment."""
    signs = regex.sub(rf"(?i)</?sup>|ok|[{TICKS}ᴼᴷᵒᵏ\ufe0f/()（）\[\]]", "", mark)
    if not signs:
        return 0
    if mark[0] in "(（":
        return 1
    if any(sign in STARS for sign in signs):
        return 4
    return 2 if len(signs) == 1 else 3


def expected_from(mark: str) -> str:
    """What a mark says of a filler."""
    if not mark:
        return ""
    return "bad" if severity(mark) else "good"


def worse_among(marks: list[str]) -> list[int]:
    """Which of a set's sentences are predicted to be worse. If all are marked, as ? and *, the mildest isn't."""
    severities = [severity(mark) for mark in marks]
    mildest = min(severities) if len(marks) > 1 else 0
    return [index for index, own in enumerate(severities) if own > mildest]
