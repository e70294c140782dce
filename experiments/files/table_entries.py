"""The sentences of a table whose columns' uses are known: a row for each sentence, or a row for each set."""

from collections import Counter
from itertools import cycle, islice
from string import ascii_lowercase

from ..text.examples import read_examples
from ..text.marks import is_mark, severity
from ..text.typed import read_yes_or_no
from ..text.words import folded
from . import FileError
from .attributes import Value, name_in, read_column
from .columns import NAMED_LEVEL
from .entries import DETAILS, MEDIA, Details, Entry, expectation, role_named, roles_among, stated_expectation
from .sheets import Row
from .tables import MISSING, Table

REPEATABLE = ("", "sentence", "factor", "attribute")


def shows_something(uses: list[str]) -> bool:
    return any(use == "sentence" or use in MEDIA for use in uses)


def _shared_length(headings: list[str]) -> int:
    """How many letters they all start with."""
    length = 0
    for letters in zip(*headings, strict=False):
        if len(set(letters)) > 1:
            break
        length += 1
    return length


def _companion_label(table: Table, column: int, start: str) -> str | None:
    """The one label in a column such as s1_condition, whose heading starts as that of s1_sentence does."""
    for index, heading in enumerate(table.header):
        if index == column or not heading.startswith(start) or "cond" not in heading.casefold():
            continue
        labels = set(table.column(index))
        if len(labels) == 1 and any(map(str.isalpha, min(labels))):
            return labels.pop()
    return None


def _condition_names(table: Table, columns: list[int]) -> list[str]:
    """Of the sentence columns of a wide table: their headings, or the label that a companion column gives each."""
    headings = [table.header[index] for index in columns]
    letters = list(islice(cycle(ascii_lowercase), len(columns)))
    shared = _shared_length(headings)
    names = []
    for column, heading, letter in zip(columns, headings, letters, strict=True):
        companion = _companion_label(table, column, heading[: shared + 1]) if shared else None
        names.append(companion or heading or letter)
    return names if len(set(names)) == len(names) else letters


def _levels(table: Table, factors: list[int], cells: list[str]) -> dict[str, str]:
    by_heading = {folded(table.header[index]): cells[index] for index in factors}
    is_our_export = "level1" in by_heading and all(map(NAMED_LEVEL.fullmatch, by_heading))
    levels = {}
    if is_our_export:
        for number in "123":
            if name := by_heading.get(f"factor{number}"):
                levels[name] = by_heading.get(f"level{number}", "")
    else:
        for index in factors:
            if cells[index] not in MISSING:
                levels[table.header[index] or f"Column {index + 1}"] = cells[index]
    return levels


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
    texts = table.column(uses.index("sentence")) if "sentence" in uses else []
    examples = zip(texts, read_examples(texts), strict=True)
    return {text: (example.number, example.letter) for text, example in examples if example.number and example.letter}


def _expected(stated: dict[str, str], condition: str) -> str:
    """Whether a filler is good or bad: as its own column says, or else its mark, or else its labels."""
    mark = stated.get("starred", "")
    said = stated.get("expected", mark if is_mark(mark) else "")
    return stated_expectation(said) or expectation(f"{condition} {stated.get('role', '')}")


def _attributes_by_row(table: Table, uses: list[str], notes: list[str]) -> list[dict[str, Value]]:
    columns: dict[str, list[Value | None]] = {}
    for index, use in enumerate(uses):
        if use == "attribute":
            name = name_in(table.header[index]) or f"Column {index + 1}"
            if name in columns:
                raise FileError(f"Two attributes are called {name}. Rename one, or don't use it.")
            columns[name] = read_column(name, table.column(index), notes)
    return [
        {name: value for name, values in columns.items() if (value := values[position]) is not None}
        for position in range(len(table.rows))
    ]


class _RowReader:
    """Reads a table's rows from the top down, since a label can stand for the rows below it."""

    def __init__(self, table: Table, uses: list[str], sheet_name: str, where: str) -> None:
        self.table = table
        self.uses = uses
        self.where = where
        self.sentence_columns = [index for index, use in enumerate(uses) if use == "sentence"]
        self.factor_columns = [index for index, use in enumerate(uses) if use == "factor"]
        self.is_wide = len(self.sentence_columns) > 1  # with a row for each set
        self.condition_names = _condition_names(table, self.sentence_columns) or [""]
        self.role_marks = _role_marks(table, uses)
        self.lettered_sets = _lettered_sets(table, uses)
        self.sheet_role = roles_among([sheet_name], [""]).get(sheet_name)
        self.has_conditions = bool(self.lettered_sets or self.factor_columns or "condition" in uses)
        self.set_sizes = Counter(table.column(uses.index("set")) if "set" in uses else [])
        self.set_above = ""
        self.contrast_above = ""
        self.unread_answers: list[str] = []

    def entries_in(self, row: Row, attributes: dict[str, Value]) -> list[Entry]:
        stated = self._stated(row)
        levels = _levels(self.table, self.factor_columns, row.cells)
        role = self._role(row, stated, levels)
        if role == "target":
            self._fill_from_above(stated)
        details = self._details(row, stated)
        cells = [row.cells[index] for index in self.sentence_columns] or [""]
        texts = ["" if cell == "NA" else cell for cell in cells]
        # A target's empty cell keeps its place in the set, so that the checks can ask for its sentence.
        keeps_empty_cells = role == "target" and (any(texts) or not self.is_wide)

        entries = []
        for text, condition_name in zip(texts, self.condition_names, strict=True):
            entry = Entry(
                f"{self.where} {row.number}",
                text,
                set=stated.get("set", ""),
                condition=stated.get("condition", ""),
                role=role,
                contrast=stated.get("contrast", ""),
                levels=levels,
                details=details,
                attributes=attributes,
                is_in_plain_list=role == "item" and "role" not in stated,
            )
            if self.is_wide:
                entry.set = entry.set or f"row {row.number}"
                entry.condition = condition_name
            if "starred" in self.uses:
                entry.starred = _is_starred(stated.get("starred", ""))
            else:
                entry.starred = expectation(entry.condition) == "bad"
            if role != "target":
                entry.expected = _expected(stated, entry.condition)
            if entry.is_written or keeps_empty_cells:
                entries.append(entry)
        return entries

    def _stated(self, row: Row) -> dict[str, str]:
        """The row's cells by their use, for the uses that only one column can have."""
        stated = {
            use: cell
            for use, cell in zip(self.uses, row.cells, strict=True)
            if use not in REPEATABLE and cell not in MISSING
        }
        first_sentence = row.cells[self.sentence_columns[0]] if self.sentence_columns else ""
        label = stated.get("set") or first_sentence
        if label in self.lettered_sets:
            stated["set"], stated["condition"] = self.lettered_sets[label]
        return stated

    def _role(self, row: Row, stated: dict[str, str], levels: dict[str, str]) -> str:
        if self._is_called_an_item(stated, levels):
            return "item"
        if role := role_named(stated.get("role", ""), whole=True):
            return role
        for index, roles in self.role_marks.items():
            if row.cells[index] in roles:
                return roles[row.cells[index]]
        if self.sheet_role:
            return self.sheet_role
        if self.is_wide or levels or "condition" in stated:
            return "target"
        if self.has_conditions:
            return "filler"
        if "set" not in self.uses:
            return "item"
        return "target" if "set" in stated else "filler"

    def _is_called_an_item(self, stated: dict[str, str], levels: dict[str, str]) -> bool:
        """Many files call their targets items. Those have a condition, or share a set."""
        if folded(stated.get("role", "")) not in ("item", "items") or self.is_wide or levels or "condition" in stated:
            return False
        label = stated.get("set", "")
        return not label or label.startswith("item-") or self.set_sizes[label] == 1

    def _fill_from_above(self, stated: dict[str, str]) -> None:
        """A merged cell, or a label typed once, stands for the rows below it."""
        self.contrast_above = stated.setdefault("contrast", self.contrast_above)
        if not self.is_wide:
            self.set_above = stated.setdefault("set", self.set_above)

    def _details(self, row: Row, stated: dict[str, str]) -> Details:
        details: Details = {use: stated[use] for use in DETAILS if use in stated}
        if "question" in details:
            details["question_answer"] = _answer(self.table, row.cells, stated.get("answer", ""))
            if "answer" in stated and details["question_answer"] is None:
                self.unread_answers.append(f"{row.number} (“{stated['answer'][:20]}”)")
        return details


def table_entries(table: Table, uses: list[str], sheet_name: str, where: str, notes: list[str]) -> list[Entry]:
    for use in uses:
        if use not in REPEATABLE and uses.count(use) > 1:
            raise FileError(f"Two columns are marked as the {use}. Choose one.")
    reader = _RowReader(table, uses, sheet_name, where)
    rows = zip(table.rows, _attributes_by_row(table, uses, notes), strict=True)
    entries = [entry for row, attributes in rows for entry in reader.entries_in(row, attributes)]
    if unread := reader.unread_answers:
        more = f" and {len(unread) - 3} more" if len(unread) > 3 else ""
        notes.append(
            f"{where} {', '.join(unread[:3])}{more}: the answer is neither yes nor no, "
            "so the question is asked with no right answer."
        )
    return entries
