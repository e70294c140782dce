"""Tables and numbered examples as LaTeX documents that compile with XeLaTeX."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from experiments.text.markup import convert

from ..words.text_table import TextTable
from .latex_fonts import font_preamble
from .latex_text import STYLES, escape, is_right_to_left, styled

if TYPE_CHECKING:
    from experiments.design.document import Sentence
    from experiments.design.materials import Materials


def _document(packages: list[str], caveats: list[str], body: Iterable[str], language: str) -> str:
    text = "\n".join([*(f"{escape(caveat)}\n" for caveat in caveats), *body])
    preamble = [r"\documentclass{article}", r"\usepackage[margin=2cm]{geometry}", *font_preamble(text, language)]
    return "\n".join([*preamble, *packages, r"\begin{document}", text, r"\end{document}", ""])


def _table(table: TextTable) -> str:
    def row(cells: list[str]) -> str:
        # Without the braces, booktabs would take a first cell such as (Intercept) for an option.
        return "{}" + " & ".join(map(escape, cells)) + r" \\"

    columns = "l" * table.text_columns + "r" * (len(table.header) - table.text_columns)
    opening = [
        rf"\begin{{longtable}}{{{columns}}}",
        rf"\caption{{{escape(table.title)}}} \\",
        r"\toprule",
        row(table.header),
    ]
    closing = [r"\bottomrule", r"\end{longtable}", *(f"{escape(note)}\n" for note in table.notes)]
    return "\n".join([*opening, r"\midrule", *map(row, table.rows), *closing, ""])


def tables_document(sections: dict[str, list[TextTable]], caveats: list[str], language: str) -> str:
    body = [r"\footnotesize"]
    for title, tables in sections.items():
        body.append(rf"\section*{{{escape(title)}}}")
        body.extend(map(_table, tables))
    return _document([r"\usepackage{booktabs,longtable}"], caveats, body, language)


def _words(text: str) -> str:
    """gb4e aligns a gloss word by word, so a style must not span a space."""

    def each_word(tag: str, inner: str) -> str:
        return " ".join(f"\\{STYLES[tag]}{{{word}}}" if word else "" for word in inner.split(" "))

    return convert(text, lambda plain: " ".join(map(escape, plain.split(" "))), each_word)


def _example(sentence: Sentence, starred: bool) -> str:
    text = sentence.text or f"[{sentence.caption}]"
    lines = [rf"\textit{{Context:}} {styled(sentence.context)} \\"] if sentence.context else []
    if sentence.gloss:
        lines += [styled(text)] if sentence.transliteration or is_right_to_left(text) else []
        lines.append(rf"\gll {_words(sentence.transliteration or text)} \\ {_words(sentence.gloss)} \\")
    else:
        lines.append(r" \\ ".join(styled(line) for line in (text, sentence.transliteration) if line))
    if sentence.translation:
        lines.append(rf"\glt `{styled(sentence.translation)}'")
    return rf"  \ex[{'*' if starred else ''}]{{{' '.join(lines)}}}"


def examples_document(materials: Materials, language: str) -> str:
    body = []
    for contrast in materials.contrasts:
        body += [rf"\section*{{{escape(contrast.name)}}}", r"\begin{exe}"]
        for matched in filter(lambda matched: matched.sentences, contrast.sets):
            examples = [_example(one, condition in contrast.starred) for condition, one in matched.sentences.items()]
            body += [r"\ex \begin{xlist}", *examples, r"\end{xlist}"]
        body.append(r"\end{exe}")
    if materials.design.items:
        body += [r"\section*{Items}", r"\begin{exe}"]
        for item in materials.design.items:
            first, *others = item.sentences
            examples = [_example(first, item.expected == "bad"), *(_example(other, False) for other in others)]
            body += [r"\ex \begin{xlist}", *examples, r"\end{xlist}"] if others else examples
        body.append(r"\end{exe}")
    return _document(
        [r"\usepackage{gb4e}", r"\noautomath"], ["A star marks what was predicted to be worse."], body, language
    )
