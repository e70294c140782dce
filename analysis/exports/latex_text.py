"""Users' text as LaTeX: escaped, in its own direction, and marked for the font that it needs."""

import regex

from experiments.text.markup import convert

from ..words.names import END_ISOLATE, ISOLATE
from ..words.numbers import NO_BREAK
from .latex_fonts import SCRIPTS

_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # After \\ or \ex, LaTeX would take these as options.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        '"': r"\textquotedbl{}",
        "\n": " ",
        "\r": " ",
        "\t": " ",
        NO_BREAK: "~",
    }
)
STYLES = {"i": "textit", "b": "textbf", "u": "underline", "sub": "textsubscript", "sup": "textsuperscript"}
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")

_RIGHT_TO_LEFT = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
_STARTS_RIGHT_TO_LEFT = regex.compile(rf"[^\p{{Bidi_Class=L}}]*?{_RIGHT_TO_LEFT}")
_RIGHT_TO_LEFT_STRETCH = regex.compile(
    rf"{ISOLATE}([^{END_ISOLATE}]*){END_ISOLATE}|({_RIGHT_TO_LEFT}(?:[^\p{{Bidi_Class=L}}]*{_RIGHT_TO_LEFT})?\p{{M}}*)"
)
_WORD_OR_NUMBER = r"[\p{Bidi_Class=L}\p{Nd}]\p{M}*"
_LEFT_TO_RIGHT_STRETCH = regex.compile(rf"(\p{{Bidi_Class=L}}(?:[ '’.,-]*{_WORD_OR_NUMBER}|\p{{M}})*|\d(?:[.,:]?\d)*)")
_PIECE = regex.compile(
    "|".join(
        rf"(?P<{name}>[{own}](?: ?[{own}{shared}\p{{M}}\u200c\u200d])*)" for name, (own, shared) in SCRIPTS.items()
    )
    + r"|(?P<plain>(?:[ -~\u00a0\n\r\t](?!\p{M}))+)|(?P<unseen>[\p{Cf}\p{Cc}])|(?P<other>\X)"
)


def _in_its_font(piece: regex.Match[str]) -> str:
    text = piece[0].translate(_ESCAPES)
    if piece.lastgroup == "plain":
        return text
    if piece.lastgroup == "unseen":
        return ""
    if piece.lastgroup == "other":
        visible = regex.sub(r"[\p{Cf}\p{Variation_Selector}]", "", piece[0])
        rarest = max(map(ord, visible), default=ord(" "))
        return rf"\inanyfont{{{rarest:04X}}}{{{visible.translate(_ESCAPES)}}}"
    return rf"\text{piece.lastgroup}{{{text}}}"


def _escaped(text: str) -> str:
    return _PIECE.sub(_in_its_font, text)


def _escaped_right_to_left(text: str) -> str:
    """For use between \\beginR and \\endR, where TeX sets words and boxes from the right but mirrors nothing."""
    parts = []
    for index, stretch in enumerate(_LEFT_TO_RIGHT_STRETCH.split(text)):
        if index % 2:
            parts.append(rf"\beginL {_escaped(stretch)}\endL{{}}")
            continue
        for piece in _PIECE.finditer(stretch):
            if piece.lastgroup in SCRIPTS:
                parts.append(_in_its_font(piece))
            else:
                signs = piece[0].translate(_MIRRORED)
                parts += [" " if sign.isspace() else rf"\mbox{{{_escaped(sign)}}}" for sign in signs]
    return "".join(parts)


def _right_to_left(escaped: str) -> str:
    return rf"\leavevmode\beginR {escaped}\endR{{}}"


def escape(text: str) -> str:
    """A table's cell, or a sentence of ours with names in it."""
    if _STARTS_RIGHT_TO_LEFT.match(text) and ISOLATE not in text:
        return _right_to_left(_escaped_right_to_left(text))
    return _escaped_left_to_right(text)


def _escaped_left_to_right(text: str) -> str:
    parts = []
    end = 0
    for stretch in _RIGHT_TO_LEFT_STRETCH.finditer(text):
        parts.append(_escaped(text[end : stretch.start()]))
        parts.append(escape(stretch[1] or stretch[2] or ""))
        end = stretch.end()
    return "".join([*parts, _escaped(text[end:])])


def is_right_to_left(text: str) -> bool:
    return bool(_STARTS_RIGHT_TO_LEFT.match(convert(text, str, lambda _, inner: inner)))


def styled(text: str) -> str:
    """A sentence with its markup. One that starts right to left runs so to its last full stop."""

    if not is_right_to_left(text):
        return convert(text, _escaped_left_to_right, _with_style)
    return _right_to_left(convert(text, _escaped_right_to_left, _with_style_right_to_left))


def _with_style(tag: str, inner: str) -> str:
    return f"\\{STYLES[tag]}{{{inner}}}"


def _with_style_right_to_left(tag: str, inner: str) -> str:
    """Underlining and scripts make a box, which starts left to right again."""
    if tag == "u":
        return _with_style(tag, rf"\mbox{{{_right_to_left(inner)}}}")
    return _with_style(tag, inner if tag in ("i", "b") else _right_to_left(inner))
