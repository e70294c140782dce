"""The sentences of a table whose columns' uses are known: a row for each sentence, or a row for each set."""

from itertools import takewhile
from string import ascii_lowercase
from typing import Any

from ..text.examples import read_examples
from ..text.marks import is_mark, severity
from ..text.typed import read_yes_or_no
from . import FileError
from .columns import NAMED_LEVEL
from .entries import Entry, expectation, role_named, roles_among, stated_expectation
from .tables import MISSING, Table, folded

DETAILS = ("context", "audio", "question", "transliteration", "gloss", "translation")
REPEATABLE = ("", "sentence", "factor")


def _condition_names(table: Table, columns: list[int]) -> list[str]:
    """Of the sentence columns of a wide table: their headings, or the label that a companion column gives each."""
    headings, names = [table.header[index] for index in columns], []
    shared = len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*headings, strict=False))))
    for index, letter, heading in zip(columns, ascii_lowercase * len(columns), headings, strict=False):
        companions = [
            labels.pop()
            for other, name in enumerate(table.header)
            if other != index and shared and name.startswith(heading[: shared + 1]) and "cond" in name.casefold()
            and len(labels := set(table.column(other))) == 1 and any(map(str.isalpha, min(labels)))
        ]  # fmt: skip
        names.append(companions[0] if companions else heading or letter)
    return names if len(set(names)) == len(names) else list((ascii_lowercase * len(columns))[: len(columns)])


def _levels(table: Table, factors: list[int], cells: list[str]) -> dict[str, str]:
    named = {folded(table.header[index]): cells[index] for index in factors}
    if named and all(map(NAMED_LEVEL.fullmatch, named)) and "level1" in named:
        return {named[f"factor{n}"]: named.get(f"level{n}", "") for n in "123" if named.get(f"factor{n}")}
    return {table.header[i] or f"Column {i + 1}": cells[i] for i in factors if cells[i] not in MISSING}


def _answer(table: Table, cells: list[str], given: str) -> bool | None:
    """PCIbex tables name a key, such as F, and say in F_answer what it means. Unexplained, F is not “false”."""
    meanings = {folded(name): cell for name, cell in zip(table.header, cells, strict=True)}
    meant = meanings.get(folded(f"{given}answer"), given) if given else ""
    return None if meant.casefold() == "f" else read_yes_or_no(meant)


def _is_starred(cell: str) -> bool:
    return severity(cell) > 0 if is_mark(cell) else bool(read_yes_or_no(cell))


def _role_marks(table: Table, uses: list[str]) -> dict[int, dict[str, str]]:
    """By column, the labels that make a row a filler or a practice item."""
    sets = table.column(uses.index("set")) if "set" in uses else [""] * len(table.rows)
    labelling = [index for index, use in enumerate(uses) if use in ("role", "condition", "contrast", "set", "factor")]
    return {
        index: roles_among(table.column(index), sets)
        for index in labelling
        if not folded(table.header[index]).startswith("factor")
    }


def numbers_and_letters(labels: list[str]) -> dict[str, tuple[str, str]]:
    """The set and the condition that each label such as 1a or (1b) gives, if most do."""
    examples = read_examples([f"{label}\tSentence" for label in labels])
    parts = {
        label: (example.number, example.letter)
        for label, example in zip(labels, examples, strict=True)
        if example.text == "Sentence" and example.number and example.letter
    }
    return parts if 2 * sum(label in parts for label in labels) > len(labels) else {}


def _lettered_sets(table: Table, uses: list[str]) -> dict[str, tuple[str, str]]:
    """Labels in the column of sets, or else in front of the sentences, can stand in for a column of conditions."""
    if uses.count("sentence") > 1 or {"condition", "factor"} & set(uses):
        return {}
    if "set" in uses:
        return numbers_and_letters(table.column(uses.index("set")))
    texts = table.column(uses.index("sentence"))
    examples = zip(texts, read_examples(texts), strict=True)
    return {text: (example.number, example.letter) for text, example in examples if example.number and example.letter}


def table_entries(table: Table, uses: list[str], sheet_name: str, where: str, notes: list[str]) -> list[Entry]:
    if twice := next((use for use in uses if use not in REPEATABLE and uses.count(use) > 1), None):
        raise FileError(f"Two columns are marked as the {twice}. Choose one.")
    sentences = [index for index, use in enumerate(uses) if use == "sentence"]
    factors = [index for index, use in enumerate(uses) if use == "factor"]
    wide, entries, earlier = len(sentences) > 1, [], {"set": "", "contrast": ""}
    names, marks, lettered = (
        _condition_names(table, sentences),
        _role_marks(table, uses),
        _lettered_sets(table, uses),
    )
    unread_answers = []
    sheet_role = roles_among([sheet_name], [""]).get(sheet_name)
    for row in table.rows:
        own = {
            use: cell
            for use, cell in zip(uses, row.cells, strict=True)
            if use not in REPEATABLE and cell not in MISSING
        }
        if parts := lettered.get(own.get("set") or row.cells[sentences[0]]):
            own["set"], own["condition"] = parts
        levels, texts = (
            _levels(table, factors, row.cells),
            ["" if row.cells[i] == "NA" else row.cells[i] for i in sentences],
        )
        expects_place = lettered or bool(factors) or "condition" in uses or "set" not in own
        unplaced = not wide and expects_place and "condition" not in own and not levels
        marked = next((found[row.cells[index]] for index, found in marks.items() if row.cells[index] in found), None)
        role = (
            role_named(own.get("role", ""), whole=True) or marked or sheet_role or ("filler" if unplaced else "target")
        )
        if role == "target":  # A merged cell, or a label typed once, stands for the rows below it.
            earlier = {use: own.get(use, "" if wide and use == "set" else earlier[use]) for use in earlier}
            own |= earlier
        details: dict[str, Any] = {use: own[use] for use in DETAILS if use in own}
        if "question" in details:
            details["question_answer"] = _answer(table, row.cells, own.get("answer", ""))
            if "answer" in own and details["question_answer"] is None:
                unread_answers.append(f"{row.number} (“{own['answer'][:20]}”)")
        for text, name in zip(texts, names, strict=True):
            if not (text or "audio" in details or (role == "target" and (any(texts) or not wide))):
                continue
            condition, label = name if wide else own.get("condition", ""), own.get("set") or f"row {row.number}" * wide
            entry = Entry(
                f"{where} {row.number}", text, label, condition, role, own.get("contrast", ""), levels, details=details
            )
            if "starred" in uses:
                entry.starred = _is_starred(own.get("starred", ""))
            else:
                entry.starred = expectation(condition) == "bad"
            if role != "target":
                mark = own["starred"] if is_mark(own.get("starred", "")) else ""
                stated = stated_expectation(own.get("expected", mark))
                entry.expected = stated or expectation(f"{condition} {own.get('role', '')}")
            entries.append(entry)
    if unread_answers:
        more = f" and {len(unread_answers) - 3} more" if len(unread_answers) > 3 else ""
        notes.append(
            f"{where} {', '.join(unread_answers[:3])}{more}: the answer is neither yes nor no, "
            "so the question is asked with no right answer."
        )
    return entries
