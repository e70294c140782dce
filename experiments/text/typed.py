"""Short things that researchers type beside their sentences: a factor's levels, and yes or no."""

import re
import unicodedata

# The first that is present divides the levels, so semicolons let a level have a comma, and commas a slash.
_LEVEL_SEPARATORS = (r"[;；؛]", r"[,，、،\t]", r"(?i)\s(?:vs\.?|versus)\s", r"[/／|]")
_YES = (
    "yes y true t 1 ja oui sí si sì sim da tak ano igen evet kyllä ya wahr richtig vrai verdadero vero "
    "да так ναι כן نعم بله हाँ हां はい 是 是的 对 對 네 예 ใช่ có"
)
_NO = (
    "no n false f 0 nein non não nao nee nej nei nie ne nem nu hayır hayir ei tidak falsch faux falso "
    "нет не ні όχι לא لا نه خیر नहीं いいえ 否 不 不是 不对 不對 아니요 아니오 ไม่ ไม่ใช่ không"
)


def read_levels(typed: str) -> list[str]:
    separator = next((one for one in _LEVEL_SEPARATORS if re.search(one, typed)), _LEVEL_SEPARATORS[0])
    return [level.strip() for level in re.split(separator, typed) if level.strip()]


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().strip(" .!。")


_ANSWERS = {_folded(word): True for word in _YES.split()} | {_folded(word): False for word in _NO.split()}


def read_yes_or_no(typed: str) -> bool | None:
    """None if it is neither, in any language that we know."""
    return _ANSWERS.get(_folded(typed))
