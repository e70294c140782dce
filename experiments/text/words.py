"""Sentences as words, in any script and with no linguistic knowledge. Needs no Django."""

import re
import unicodedata

import regex

# In these scripts spaces don't mark words, so each character counts as one, together with its marks.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
_LETTERS = rf"(?:(?![{UNSPACED}])(?=[\p{{L}}\p{{N}}\p{{M}}\p{{So}}])\X)+"
_WORD = regex.compile(
    r"</?(?:[ibu]|su[bp]|keep)>(*SKIP)(*FAIL)"
    # Thai and Lao write some vowels before the consonant that they follow.
    rf"|(?=[{UNSPACED}])(?=[\p{{L}}\p{{N}}])\p{{Logical_Order_Exception}}?\X"
    rf"|{_LETTERS}(?:['’\-·]{_LETTERS})*"
)
_UNSPACED_RUN = regex.compile(rf"[{UNSPACED}]{{4}}")
_ABBREVIATED_HEADINGS = ("nr", "no", "num", "cond")


def word_spans(sentence: str) -> list[tuple[int, int]]:
    """Where each word starts and ends. Between them lie spaces, punctuation and markup."""
    return [word.span() for word in _WORD.finditer(sentence)]


def words_and_marks(sentence: str) -> list[str]:
    parts = []
    end = 0
    for start, stop in [*word_spans(sentence), (len(sentence), len(sentence))]:
        parts += [sentence[end:start].strip(), sentence[start:stop].casefold()]
        end = stop
    return [part for part in parts if part]


def folded(name: str) -> str:
    """A name without the differences of case, spacing and punctuation that people don't mean."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def ends_like_a_sentence(text: str) -> bool:
    if len(text) < 6 and folded(text) in _ABBREVIATED_HEADINGS:
        return False
    return bool(re.search(r"[.?!。？！؟।…]\W*(</\w+>)?$", text))


def is_sentence(text: str) -> bool:
    """Whether a cell looks like a sentence, and not like a heading or a label."""
    words = len(re.findall(r"\S*[^\W\d_]\S*", text))
    if words >= 3 or _UNSPACED_RUN.search(text):
        return True
    return words >= 1 and ends_like_a_sentence(text)
