"""Ibex and PCIbex results files, whose columns are described in comments, as a table with a row for each answer."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from experiments.files import FileError
from experiments.files.sheets import Row, lines_of, separator_of
from experiments.files.tables import Table

_COLUMN = re.compile(r"#\s*(?:Col\. )?(\d+)[.:] (.*?)\.?$")
_SHORT_NAMES = {
    "Controller name": "Controller",
    "Sentence (or sentence MD5)": "Sentence",
    "Question (NULL if none)": "Question",
    "Whether or not answer was correct (NULL if N/A)": "Correct",
    "Time taken to answer": "Time",
    # Ibex numbers each sentence. It is the group that names its set.
    "Item number": "Ibex number",
    "Order number of item": "Ibex number",
    "Latin Square Group": "Group",
}
_ANSWER_EVENTS = {"Choice", "Selection", "PressedKey"}


def is_ibex(text: str) -> bool:
    return bool(re.search(r"(?im)^\W{0,3}#\s*(Col\. )?2[.:] MD5 hash", text[:50_000]))


def _records(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each line, with the names in force. Where lines come in groups, each of a group has its own names."""
    separator = separator_of("\n".join(line for line in text[:200_000].split("\n") if "#" not in line[:2]))
    layouts: list[dict[int, str]] = []
    turn = 0
    grouped = False
    for number, line in enumerate(lines_of(text), 1):
        if "#" in line[:2]:
            comment = line.strip().rstrip(separator).strip('"')
            if "below this comment" in comment.casefold():
                layouts = []
                turn = 0
                grouped = "groups of" in comment.casefold()
            elif column := _COLUMN.match(comment):
                if column[1] == "1":
                    layouts = [*layouts, {}] if grouped else [{}]
                if layouts:
                    layouts[-1][int(column[1]) - 1] = _SHORT_NAMES.get(column[2], column[2])
        elif layouts and line.strip(f"\n {separator}"):
            cells = next(csv.reader([line], delimiter=separator))
            if len(cells) < 7:
                raise FileError(f"Row {number} has too few cells for an Ibex results file.")
            record: dict[str, str] = {}
            for index, name in layouts[turn % len(layouts)].items():
                cell = cells[index].strip().replace("%2C", ",") if index < len(cells) else ""
                record[f"{name} 2" if name in record else name] = "" if cell in ("NULL", "undefined") else cell
            turn += 1
            yield number, record


def ibex_table(text: str) -> Table:
    """The time and the address hash become a participant number, as hashes repeat. Neither is kept."""
    people: dict[tuple[str, ...], int] = {}
    trials: dict[int, dict[str, int]] = {}
    answers: dict[object, tuple[int, dict[str, str]]] = {}
    shown = {}
    for number, record in _records(text):
        person = people.setdefault(tuple(record.pop(name) for name in list(record)[:2]), len(people) + 1)
        trial = (person, record.get("Ibex number", ""))
        if "Sentence" in record:
            shown = {trial: record["Sentence"]}
        is_penn_answer = record.get("Parameter") in _ANSWER_EVENTS
        if is_penn_answer or ("Answer" in record and "Parameter" not in record):
            if trial in shown:
                record["Sentence"] = shown[trial]
            if is_penn_answer and record["Value"] == "NA":
                record["Value"] = ""
            key: object = number
            if is_penn_answer and trial[1]:  # PCIbex can log each change of mind, and the last stands.
                key = (trial, record.get("Inner element number"), record.get("PennElementName"))
            positions = trials.setdefault(person, {})
            position = positions.setdefault(trial[1], len(positions) + 1)
            answers[key] = (number, {"Participant": str(person), "Order": str(position), **record})
    if not (rows := list(answers.values())):
        raise FileError(
            "This Ibex file has no answers: no Answer column, and no Choice, Selection or PressedKey event."
        )
    header = list(Counter(name for _, record in rows for name in record))
    return Table(header, [Row(number, [record.get(name, "") for name in header]) for number, record in rows], "")
