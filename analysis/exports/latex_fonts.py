"""The fonts of a XeLaTeX document. For each need, the first that is installed is used."""

import regex

from experiments.wording import wording_language

_WITH_NOTO_FONTS = """Armenian Bengali Devanagari Ethiopic Georgian Gujarati Gurmukhi Hebrew Kannada Khmer Lao Malayalam
Myanmar Sinhala Syriac Tamil Telugu Thaana Thai Tibetan"""
_FONTS = {
    "Hangul": ["Noto Serif CJK KR", "Noto Sans CJK KR", "AppleMyungjo", "Malgun Gothic"],
    "Arabic": ["Noto Naskh Arabic", "Times New Roman"],
    **{
        script: [f"Noto Serif {script}", f"Noto Sans {script}", "Arial Unicode MS", "Nirmala UI", "Tahoma"]
        for script in _WITH_NOTO_FONTS.split()
    },
}
# The same character is drawn differently in each of these.
_HAN_FONTS = {
    "ja": ["Noto Serif CJK JP", "Noto Sans CJK JP", "Hiragino Mincho ProN", "Yu Mincho"],
    "zh-Hans": ["Noto Serif CJK SC", "Noto Sans CJK SC", "Songti SC", "SimSun"],
    "zh-Hant": ["Noto Serif CJK TC", "Noto Sans CJK TC", "Songti TC", "PMingLiU", "SimSun"],
}
_MAIN_FONTS = ["Noto Serif", "Charis SIL", "Times New Roman"]  # These have IPA, Greek and Cyrillic.
_SYMBOL_FONTS = ["Noto Sans", "Noto Sans Math", "Symbola", "Segoe UI Symbol", "Apple Symbols", "Arial Unicode MS"]

# By script: its own characters, and those that it shares with others, such as the danda.
SCRIPTS = {script: (rf"\p{{{script}}}", "") for script in _FONTS} | {
    "Han": (r"\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\u30fb\u30fc\uff00-\uffef", ""),
    "Arabic": (r"\p{Arabic}،؛؟", "\u0640"),
    **{script: (rf"\p{{{script}}}", "।॥") for script in ("Bengali", "Devanagari", "Gujarati", "Gurmukhi")},
}


def _first_installed(fonts: list[str], use: str, otherwise: str = "") -> str:
    """`use` has FONT where the font's name goes."""
    choice = otherwise
    for font in reversed(fonts):
        choice = rf"\IfFontExistsTF{{{font}}}{{{use.replace('FONT', font)}}}{{{choice}}}"
    return choice


def _han_variety(body: str, language: str) -> str:
    """By the survey's language if that tells, and otherwise by the characters."""
    if wording_language(language) in _HAN_FONTS:
        return wording_language(language)
    if regex.search(r"[\p{Hiragana}\p{Katakana}]", body):
        return "ja"
    characters = "".join(regex.findall(r"\p{Han}", body))
    is_traditional = b"?" not in characters.encode("big5", "replace")
    return "zh-Hant" if is_traditional else "zh-Hans"


def _script_font(script: str, fonts: list[str]) -> list[str]:
    features = "" if script == "Han" else f"[Script={script}]"
    return [
        _first_installed(fonts, rf"\newfontfamily\{script}font{{FONT}}{features}", rf"\let\{script}font\rmfamily"),
        rf"\DeclareRobustCommand\text{script}[1]{{\leavevmode{{\{script}font #1}}}}",
    ]


def _any_font() -> list[str]:
    """XeTeX has no fallback of its own. A symbol that no font has is shown by its number."""
    lines = []
    attempt = "{[}U+#1{]}"
    for letter, font in reversed(list(zip("ABCDEF", _SYMBOL_FONTS, strict=True))):
        name = rf"\symbolfont{letter}"
        lines.append(_first_installed([font], rf"\newfontfamily{name}{{FONT}}", rf"\let{name}\rmfamily"))
        attempt = rf'{name}\iffontchar\font"#1 #2\else {attempt}\fi'
    return [*lines, rf'\DeclareRobustCommand\inanyfont[2]{{\leavevmode\iffontchar\font"#1 #2\else{{{attempt}}}\fi}}']


def font_preamble(body: str, language: str) -> list[str]:
    lines = [r"\usepackage{fontspec}", _first_installed(_MAIN_FONTS, r"\setmainfont{FONT}")]
    for script, fonts in (_FONTS | {"Han": _HAN_FONTS[_han_variety(body, language)]}).items():
        if rf"\text{script}{{" in body:
            lines += _script_font(script, fonts)
    if r"\inanyfont" in body:
        lines += _any_font()
    return [*lines, r'\TeXXeTstate=1 \XeTeXlinebreaklocale "zh" \tracinglostchars=3 % A lost letter is an error.']
