"""The uses that a column of materials can have, and where a table of materials starts."""

import re
from collections import Counter
from dataclasses import replace
from statistics import mean
from typing import NamedTuple

from ..text.words import ends_like_a_sentence, folded, is_sentence
from .entries import expectation
from .sheets import Row, Sheet
from .tables import ROWS_ABOVE_HEADER, Table, find_header, table_from


class Use(NamedTuple):
    name: str  # on the page
    headings: str = ""  # those that suggest it, best first, with spaces between them


USES = {
    "sentence": Use(
        "Sentence",
        "sentence sentences content stimulus stimuli stim text sent satz phrase "
        "frase oración 句子 文 предложение cümle 문장",
    ),
    "set": Use(
        "Set",
        "set setid setnumber item itemnumber itemnum itemno itemnr itemid items "
        "lexicalization tokenset pair pairid id number no nr num nummer numéro número номер 編號 编号 番号",
    ),
    "condition": Use(
        "Condition",
        "condition cond conditions conditionname bedingung condición version "
        "條件 条件 условие condição condizione koşul 조건",
    ),
    "factor": Use("Factor"),
    "contrast": Use("Contrast", "contrast experiment materials exp subexperiment phenomenon"),
    "role": Use("Target, item or filler"),
    "expected": Use("Known good or bad", "expected"),
    "starred": Use("Predicted worse", "starred"),
    "context": Use("Context", "context kontext contexto contexte reading preamble"),
    "audio": Use("Recording", "audio recording audiofile sound soundfile"),
    "image": Use("Image", "image picture imagefile picturefile img photo bild"),
    "video": Use("Video", "video videofile movie clip"),
    "question": Use("Question", "question question1 comprehensionquestion frage"),
    "answer": Use("Question's answer", "answer correctanswer questionanswer correct"),
    "transliteration": Use("Transliteration", "transliteration romanization pinyin"),
    "gloss": Use("Gloss", "gloss glosses"),
    "translation": Use("Translation", "translation english meaning"),
    "attribute": Use("Attribute"),
    "": Use("Not used"),
}
# These head what is judged only where no column has sentences.
WORD_HEADINGS = ("word", "words", "nonword", "nonce", "nonceword", "pseudoword", "wordform", "form", "wort")
_HEADINGS = dict.fromkeys(WORD_HEADINGS, "sentence") | {
    heading: name for name, use in USES.items() for heading in use.headings.split()
}
NAMED_LEVEL = re.compile(r"(factor|level)([123])")  # as in our own export: a factor's name, and its level
MOST_TITLES_ABOVE_A_LIST = 2
SAMPLE = 400  # how many rows a guess looks at


def use_suggested_by(heading: str) -> str:
    return _HEADINGS.get(folded(heading), "")


def _is_known_heading(cell: str) -> bool:
    if len(cell) >= 30 or ends_like_a_sentence(cell):
        return False
    says_good_or_bad = bool(expectation(cell)) and len(cell.split()) < 3
    return says_good_or_bad or folded(cell) in _HEADINGS


def known_headings(cells: list[str]) -> int:
    return sum(map(_is_known_heading, cells))


def _is_header(cells: list[str], rows_below: list[Row]) -> bool:
    """For a row with no heading that we know: whether it is unlike the sentences below it."""
    if not any(map(is_sentence, cells)):
        return True
    sentences = [cell for row in rows_below for cell in row.cells if is_sentence(cell)]
    if not sentences:
        return False
    most_are_punctuated = 2 * sum(map(ends_like_a_sentence, sentences)) > len(sentences)
    if most_are_punctuated:
        return not any(map(ends_like_a_sentence, cells))
    return max(map(len, cells)) < 0.6 * mean(map(len, sentences))


def materials_table(sheet: Sheet) -> tuple[Table, list[Row]] | None:
    """The table and the rows above it, or None if the sheet has no table with sentences."""
    rows = sheet.rows
    sample = rows[:SAMPLE]
    [(usual_width, _)] = Counter(row.filled for row in reversed(sample)).most_common(1)

    def recognised(cells: list[str]) -> int:
        is_too_narrow = sum(map(bool, cells)) < min(usual_width, 2)
        if is_too_narrow or any(map(ends_like_a_sentence, cells)):
            return 0
        return known_headings(cells)

    start, known = find_header(sheet, recognised)
    # Far down a list of words, “picture” or “set” is one more of them.
    is_among_words = usual_width == 1 and start > MOST_TITLES_ABOVE_A_LIST and rows[start].filled == 1
    if known and not is_among_words:
        return _with_upper_headings(table_from(sheet, start), rows[:start])
    if usual_width < 2 or not any(is_sentence(cell) for row in sample for cell in row.cells):
        return None

    # Titles are narrower than the table.
    start = 0
    while rows[start].filled <= max(usual_width / 2, 1) and start <= ROWS_ABOVE_HEADER:
        start += 1
    if _is_header(rows[start].cells, sample[start + 1 :]):
        return _with_upper_headings(table_from(sheet, start), rows[:start])
    blank_header = Row(0, [""] * max(len(row.cells) for row in rows))
    headed = Sheet(sheet.name, [blank_header, *rows[start:]], sheet.separator)
    return table_from(headed, 0), rows[:start]


def _with_upper_headings(table: Table, above: list[Row]) -> tuple[Table, list[Row]]:
    """Headings that repeat, as null, that, null, that, take in those of the row above, where cells may be merged."""
    named = [name for name in table.header if name]
    if not above or len(set(named)) == len(named) or above[-1].filled < 2:
        return table, above
    upper = above[-1].cells + [""] * len(table.header)
    for index in range(1, len(upper)):
        upper[index] = upper[index] or upper[index - 1]
    header = [
        f"{over}_{name}" if over and named.count(name) > 1 else name
        for over, name in zip(upper, table.header, strict=False)
    ]
    return replace(table, header=header), above[:-1]
