"""Tables and numbered examples as LaTeX documents that compile with XeLaTeX."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import regex

from experiments.text.markup import convert

from ..words.names import END_ISOLATE, ISOLATE
from ..words.numbers import NO_BREAK
from ..words.tables import Table

if TYPE_CHECKING:
    from experiments.design.materials import Materials, Text

_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # After \\ or \ex, LaTeX would take these as options.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"},
        **{"<": r"\textless{}", ">": r"\textgreater{}", "−": "$-$", "×": r"$\times$", "χ": r"$\chi$", "\n": " "},
        **{NO_BREAK: "~", ISOLATE: "", END_ISOLATE: ""},
    }
)
_STYLES = {"i": "textit", "b": "textbf", "u": "underline", "sub": "textsubscript", "sup": "textsuperscript"}


_OTHER_SCRIPTS = """Armenian Bengali Devanagari Ethiopic Georgian Gujarati Hebrew Kannada Khmer Lao Malayalam Myanmar
Sinhala Tamil Telugu Thai Tibetan"""
# The default font lacks these scripts, and TeX would drop their letters. The first font that is installed is used.
_FONTS = {
    "Han": ["Noto Serif CJK TC", "Noto Sans CJK TC", "Songti TC", "SimSun"],
    "Hangul": ["Noto Serif CJK KR", "Noto Sans CJK KR", "AppleMyungjo", "Malgun Gothic"],
    "Arabic": ["Noto Naskh Arabic", "Times New Roman"],
    **{script: ["Noto Serif", "Times New Roman"] for script in ("Cyrillic", "Greek", "Phonetic")},
    **{
        script: [f"Noto Serif {script}", f"Noto Sans {script}", "Arial Unicode MS", "Nirmala UI", "Tahoma"]
        for script in _OTHER_SCRIPTS.split()
    },
}
_LETTERS = {script: rf"\p{{{script}}}" for script in _FONTS} | {
    "Han": r"\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\u30fc\uff00-\uffef",
    "Arabic": r"\p{Arabic}،؛؟",
    "Phonetic": r"\u0250-\u02ff",
}
_RUN = regex.compile("|".join(rf"(?P<{name}>[{own}](?: ?[{own}\p{{M}}])*)" for name, own in _LETTERS.items()))


def _in_its_font(run: "regex.Match[str]") -> str:
    text = rf"\beginR {run[0]}\endR" if run.lastgroup in ("Arabic", "Hebrew") else run[0]
    return rf"\text{run.lastgroup}{{{text}}}"


def escape(text: str) -> str:
    return _RUN.sub(_in_its_font, text.translate(_ESCAPES))


def _font_choice(script: str) -> str:
    choice, features = rf"\let\{script}font\rmfamily", "" if script in ("Han", "Phonetic") else f"[Script={script}]"
    for font in reversed(_FONTS[script]):
        choice = rf"\IfFontExistsTF{{{font}}}{{\newfontfamily\{script}font{{{font}}}{features}}}{{{choice}}}"
    return choice + "\n" + rf"\DeclareRobustCommand\text{script}[1]{{\leavevmode{{\{script}font #1}}}}"


def styled(text: str) -> str:
    return convert(text, escape, lambda tag, inner: f"\\{_STYLES[tag]}{{{inner}}}")


def _document(packages: list[str], caveats: list[str], body: Iterable[str]) -> str:
    preamble = [r"\documentclass{article}", r"\usepackage[margin=2cm]{geometry}", r"\usepackage{fontspec}"]
    text = "\n".join([*(f"{escape(caveat)}\n" for caveat in caveats), *body])
    fonts = [_font_choice(script) for script in _FONTS if rf"\text{script}{{" in text]
    settings = r'\TeXXeTstate=1 \XeTeXlinebreaklocale "zh" \tracinglostchars=3 % A letter that no font has is an error.'
    return "\n".join([*preamble, *fonts, settings, *packages, r"\begin{document}", text, r"\end{document}", ""])


def _table(table: Table) -> str:
    def row(cells: list[str]) -> str:
        return " & ".join(map(escape, cells)) + r" \\"

    columns = "l" * table.text_columns + "r" * (len(table.header) - table.text_columns)
    opening = [
        rf"\begin{{longtable}}{{{columns}}}",
        rf"\caption{{{escape(table.title)}}} \\",
        r"\toprule",
        row(table.header),
    ]
    closing = [r"\bottomrule", r"\end{longtable}", *(f"{escape(note)}\n" for note in table.notes)]
    return "\n".join([*opening, r"\midrule", *map(row, table.rows), *closing, ""])


def tables_document(sections: dict[str, list[Table]], caveats: list[str]) -> str:
    body = (
        part for title, tables in sections.items() for part in (rf"\section*{{{escape(title)}}}", *map(_table, tables))
    )
    return _document([r"\usepackage{booktabs,longtable}"], caveats, [r"\footnotesize", *body])


def _words(text: str) -> str:
    """gb4e aligns a gloss word by word, so a style must not span a space."""

    def each_word(tag: str, inner: str) -> str:
        return " ".join(f"\\{_STYLES[tag]}{{{word}}}" if word else "" for word in inner.split(" "))

    return convert(text, lambda plain: " ".join(map(escape, plain.split(" "))), each_word)


def _example(sentence: "Text", starred: bool) -> str:
    text = sentence.text or f"[{sentence.audio}]"
    lines = [rf"\textit{{Context:}} {styled(sentence.context)} \\"] if sentence.context else []
    if sentence.gloss:
        lines += [styled(text)] if sentence.transliteration else []
        lines.append(rf"\gll {_words(sentence.transliteration or text)} \\ {_words(sentence.gloss)} \\")
    else:
        lines.append(r" \\ ".join(styled(line) for line in (text, sentence.transliteration) if line))
    if sentence.translation:
        lines.append(rf"\glt `{styled(sentence.translation)}'")
    return rf"  \ex[{'*' if starred else ''}]{{{' '.join(lines)}}}"


def examples_document(materials: "Materials") -> str:
    body = []
    for contrast in materials.contrasts:
        body += [rf"\section*{{{escape(contrast.name)}}}", r"\begin{exe}"]
        for matched in filter(lambda matched: matched.sentences, contrast.sets):
            examples = [_example(one, condition in contrast.starred) for condition, one in matched.sentences.items()]
            body += [r"\ex \begin{xlist}", *examples, r"\end{xlist}"]
        body.append(r"\end{exe}")
    return _document([r"\usepackage{gb4e}", r"\noautomath"], ["A star marks what was predicted to be worse."], body)
