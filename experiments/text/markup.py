"""Italics, bold, underline, subscripts and superscripts in a sentence, written <i>like this</i>. Needs no Django.

Everything else stays as typed, a linguist's *, _ and [ ] too. <keep>1.</keep> changes nothing that is shown: it says
that what looks like an example's label or mark belongs to the sentence.
"""

import html
import re
from collections.abc import Callable

_STYLED = re.compile(r"<(i|b|u|sub|sup|keep)>(.*?)</\1>", re.DOTALL | re.IGNORECASE)
KEPT = re.compile(r"<keep>.*?</keep>", re.DOTALL | re.IGNORECASE)


def convert(text: str, plain: Callable[[str], str], styled: Callable[[str, str], str]) -> str:
    """Rewrite the plain stretches with one function, and wrap the styled ones with the other."""
    parts = []
    end = 0
    for found in _STYLED.finditer(text):
        tag = found[1].lower()
        inner = convert(found[2], plain, styled)
        parts.append(plain(text[end : found.start()]))
        parts.append(inner if tag == "keep" else styled(tag, inner))
        end = found.end()
    return "".join([*parts, plain(text[end:])])


def has_markup(text: str) -> bool:
    return bool(_STYLED.search(text))


def to_html(text: str) -> str:
    return convert(text, html.escape, lambda tag, inner: f"<{tag}>{inner}</{tag}>")


def without_markup(text: str) -> str:
    return convert(text, str, lambda _, inner: inner)
