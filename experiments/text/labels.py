"""The number and the letter that a paper puts before an example: (1), 1a., (3.1) a., (12′), (iv) and the like.

Some forms also start real sentences, as in “1. FC Köln” and “A. Smith”. Those are found too, as unsure.
"""

import unicodedata
from dataclasses import dataclass
from string import digits

import regex

from .marks import OPENING

ALPHABETS = ("abcdefghijklmnopqrstuvwxyz", "абвгдежз", "αβγδεζ", "אבגדהו", "أبجد", "가나다라마바", "ᄀᄂᄃᄅᄆᄇ")
_SMALL = "[a-zａ-ｚа-зα-ζ]"
_CAPITAL_OR_CASELESS = "[A-ZＡ-Ｚא-וأبجد가나다라마바ㄱㄴㄷㄹㅁㅂ]"
_ANY_LETTER = f"(?:{_SMALL}|{_CAPITAL_OR_CASELESS})"
_PRIMES = "['’′″‴ʹ\"”]{0,3}"
_ROMAN = "(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_DIGITS = r"\d{1,3}(?:[.\-–]\d{1,3}){0,2}"
_NUMBER = rf"(?P<number>{_DIGITS})(?P<primes>{_PRIMES})"
_LETTER = rf"(?P<letter>{_SMALL}{_PRIMES})"
_OPEN = "[(（] ?"
_CLOSE = r"\.? ?[)）][.:]?"
_DOT = "[.．]"
_COLUMN_GAP = r"(?= *\t| {2})"
_NO_WORD_GOES_ON = r"(?!(?!ok\b)[\p{Ll}\d])"  # as one does in (s)he, a.m. and 3.5


@dataclass(frozen=True)
class Label:
    typed: str
    number: str  # the same for all the examples of a set
    letter: str  # what tells them apart
    is_sure: bool

    @property
    def shape(self) -> str:
        """What the labels of one list have in common."""
        shape = regex.sub(r"\d+", "1", self.typed)
        shape = regex.sub(r"[\p{Lu}\p{Lo}]+", "A", shape)
        return regex.sub(r"\p{Ll}+", "a", shape)


@dataclass(frozen=True)
class Forms:
    sure: regex.Pattern[str]
    unsure: regex.Pattern[str]

    def at_start_of(self, text: str) -> Label | None:
        found = self.sure.match(text) or self.unsure.match(text)
        if not found:
            return None
        parts = {name: unicodedata.normalize("NFKC", part) for name, part in found.groupdict("").items()}
        letter = parts.get("primes", "") + parts.get("letter", "") + parts.get("subletter", "")
        return Label(found[0], parts.get("number", ""), letter, is_sure=found.re is self.sure)


def _any_of(*patterns: str) -> regex.Pattern[str]:
    return regex.compile("|".join(patterns))


NUMBERS = Forms(
    sure=_any_of(
        rf"{_OPEN}(?P<number>\d{{4}}|{_DIGITS})(?P<primes>{_PRIMES})"
        rf"(?:[.\-, ]?(?P<letter>{_ANY_LETTER}{_PRIMES})(?:[.\- ]?(?P<subletter>{_ROMAN}))?)?{_CLOSE}",
        rf"[\[【〔]{_NUMBER}{_LETTER}?[\]】〕]",
        rf"{_NUMBER}(?:[.\-]?{_LETTER})?[)）]",
        rf"{_NUMBER}[.\-]?{_LETTER}[.．:]{_NO_WORD_GOES_ON}",
        rf"{_NUMBER}[.\-]?(?P<letter>[a-d]{_PRIMES})(?= {OPENING})",
        rf"{_NUMBER}(?:[.\-_]?(?P<letter>{_ANY_LETTER}{_PRIMES}))?[.．:]?(?= *\t)",
        rf"(?i:ex\.?|example|item|sentence|例) ?[(（]?{_NUMBER}{_LETTER}?[.:：)）](?!\d)",
        r"(?P<number>[①-⒛])",
        r"[•◦▪‣]|\\(?:ex|item)\b\.?",
    ),
    unsure=_any_of(
        rf"{_NUMBER}[.\-]?(?P<letter>[a-hA-H]{_PRIMES}){_DOT}?(?=[\s\p{{P}}\p{{S}}])(?![\-'’.,])",
        rf"{_NUMBER}[.．、:：](?!\d)",
        rf"[A-Z]{{1,2}}{_NUMBER}{_LETTER}?[.:]?(?= )",  # S1a, F01
        rf"{_NUMBER}(?= )(?! *[%*] +\d| *%(?!\p{{Lu}}))",  # and not 5 * 3, or 3 % of
    ),
)

LETTERS = Forms(
    sure=_any_of(
        rf"{_OPEN}(?P<letter>(?:{_ROMAN}|{_SMALL}|[IVX]{{2,4}}){_PRIMES}){_CLOSE}(?! ?(?!ok\b)\p{{Ll}}(?![.)]))",
        rf"(?P<letter>(?:{_ROMAN}|{_ANY_LETTER}){_PRIMES})[)）]",
        # Abbreviations look alike: d. h., z. B., c. 1900.
        rf"(?![j-z]\. ?\p{{Lu}}\.)\\?(?P<letter>(?:{_ROMAN}|{_SMALL}){_PRIMES}){_DOT}"
        rf"{_NO_WORD_GOES_ON}(?!(?<![ab]\.) \d| [a-hj-uw-z]\.)",
        rf"(?P<letter>(?:{_ROMAN}|{_SMALL}){_PRIMES}){_DOT}?{_COLUMN_GAP}",
        r"(?P<letter>[ⓐ-ⓩ⒜-⒵])",
    ),
    unsure=_any_of(
        rf"{_OPEN}(?P<letter>(?:{_ROMAN}|{_ANY_LETTER}){_PRIMES}){_CLOSE}(?!\p{{Ll}})",
        rf"(?P<letter>(?:[IVX]{{2,4}}|{_ANY_LETTER}){_PRIMES})[.．、](?!\p{{Ll}})",
        rf"(?P<letter>[a-h]{_PRIMES}):?(?=[\s*?])",
    ),
)

# The third level, as in (1) a. ii.
SUBLETTERS = regex.compile(rf"{_OPEN}{_ROMAN}{_CLOSE}|{_ROMAN}[.)](?=\s)")


def _neighbours(number: str) -> set[str]:
    """The numbers just before and after it, written alike: 3.1 and 3.3 for 3.2, and 08 and 10 for 09."""
    start = number.rstrip(digits)
    last = number.removeprefix(start)
    width = len(last) if last.startswith("0") else 1
    return {f"{start}{int(last) + step:0{width}}" for step in (-1, 1)}


def _ascii_digits(number: str) -> str:
    return regex.sub(r"\d", lambda digit: str(int(digit[0])), number)


class Numbering:
    """The labels found on a list of lines. An unsure one is a label if it counts along with the others."""

    def __init__(self, labels: list[Label]) -> None:
        self.numbers: dict[str, dict[str, set[str]]] = {}  # by shape and number: the letters
        for label in labels:
            of_shape = self.numbers.setdefault(label.shape, {})
            of_shape.setdefault(_ascii_digits(label.number), set()).add(label.letter.casefold())

    def includes(self, label: Label) -> bool:
        numbers = self.numbers.get(label.shape, {})
        number = _ascii_digits(label.number)
        if number:
            return len(numbers[number]) > 1 or bool(_neighbours(number) & numbers.keys())
        letters = numbers.get("", set())
        letter = label.letter[0].casefold()
        if letter in "ivx" and {"i", "ii"} <= letters:
            return True
        alphabet = next((alphabet for alphabet in ALPHABETS if letter in alphabet), letter + "?")
        up_to_here = alphabet[: max(alphabet.index(letter), 1) + 1]
        return set(up_to_here) <= letters
