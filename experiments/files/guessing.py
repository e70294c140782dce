"""Guesses what each column of a table of materials is for."""

import re
from collections import Counter
from itertools import combinations
from math import prod

from ..limits import MOST_CONDITIONS, MOST_FACTORS
from ..text.marks import is_mark
from .columns import NAMED_LEVEL, SAMPLE, USES, is_sentence
from .entries import expectation, role_named, roles_among
from .table_entries import numbers_and_letters
from .tables import MISSING, Table, folded

_BOOKKEEPING = re.compile(r"^(list|group|block|position|instruction|legend|scale)|(list|group|block)$")
_REMARKS = re.compile(r"(notes?|comments?|remarks?|instructions?|description|citation|reference)\d*")
_LABELS = ("set", "condition", "contrast", "answer")


class _Guess:
    def __init__(self, table: Table) -> None:
        self.table, self.names = table, [folded(name) for name in table.header]
        self.columns = range(len(self.names))
        self.values = [
            [cell for row in table.rows[:SAMPLE] if (cell := row.cells[index]) not in MISSING] for index in self.columns
        ]
        self.varied = [2 * len(set(cells)) > len(cells) for cells in self.values]
        self.prose = [2 * sum(map(is_sentence, cells)) > len(cells) for cells in self.values]
        self.uses = [""] * len(self.names)

    def spare(self) -> list[int]:
        """The columns of labels that have no use yet."""
        return [
            index for index in self.columns if self.values[index] and not self.uses[index] and not self.prose[index]
        ]

    def by_heading(self) -> None:
        for use, (_, headings) in USES.items():
            for index in (self.names.index(name) for name in headings.split() if name in self.names):
                if use not in self.uses and (use == "sentence" or (self.values[index] and self._could_be(index, use))):
                    self.uses[index] = use
        for index, name in enumerate(self.names):
            if NAMED_LEVEL.fullmatch(name) and {f"factor{name[-1]}", f"level{name[-1]}"} <= set(self.names):
                self.uses[index] = "factor"
        if "question" not in self.uses:
            self.uses = ["" if use == "answer" else use for use in self.uses]

    def _could_be(self, index: int, use: str) -> bool:
        if use in _LABELS:
            return not (self.prose[index] and self.varied[index]) or "role" in self.names
        if use == "context":  # A few one-word labels are the levels of a factor called context.
            return (
                "role" in self.names
                or (self.varied[index] and len(self.values[index]) > 4)
                or not all(map(str.isidentifier, self.values[index]))
            )
        return use != "question" or self.prose[index] or "role" in self.names

    def marks(self) -> None:
        """A column of nothing but *, ? and the like, whatever its heading."""
        found = [index for index in self.spare() if all(map(is_mark, self.values[index]))]
        if found and "starred" not in self.uses:
            self.uses[found[0]] = "starred"

    def role(self) -> None:
        def share(index: int) -> tuple[float, bool]:
            named = sum(role_named(cell, whole=True) is not None for cell in self.values[index])
            return named / len(self.values[index]), self.names[index] in ("role", "type")

        found = [
            index for index in self.spare() if self.names[index] == "role" or any(map(role_named, self.values[index]))
        ]
        if found and share(best := max(found, key=share))[0] > 0.5:
            self.uses[best] = "role"

    def sentences(self) -> None:
        """With a row for each set, every column of prose is a condition, whatever its heading."""
        sets = self.values[self.uses.index("set")] if "set" in self.uses else []
        row_per_sentence = {"condition", "factor"} & set(self.uses) or len(set(sets)) < len(sets)
        if "sentence" in self.uses and (row_per_sentence or self.spare()):
            return
        filled = min(len(self.table.rows), SAMPLE) / 4
        free = [index for index in self.columns if self.uses[index] in ("", "sentence") and self.varied[index]]
        free = [
            index for index in free if len(self.values[index]) >= filled and not _REMARKS.fullmatch(self.names[index])
        ]
        found = [index for index in free if self.prose[index] or re.fullmatch(r"sentence\w?", self.names[index])]
        judged = [index for index in found if expectation(self.table.header[index])]
        if {expectation(self.table.header[index]) for index in judged} == {"good", "bad"}:
            found = judged
        if (
            len(found) == 1
            and "question" in self.uses
            and not {"answer", "sentence"} & set(self.uses)
            and not row_per_sentence
        ):
            found.append(self.uses.index("question"))
        for index in found:
            self.uses[index] = "sentence"

    def set_column(self) -> None:
        """Row numbers are no sets. Failing a known heading, the sets are the repeating number with most values."""

        def repeats(index: int) -> bool:
            return len(set(self.values[index])) < len(self.values[index])

        lettered = [index for index in self.spare() if numbers_and_letters(self.values[index])]
        if lettered and not {"set", "condition"} & set(self.uses) and len(self.spare()) == 1:
            self.uses[lettered[0]] = "set"
            return
        if not any(self.table.header) and len(spare := self.spare()) >= 2:  # The usual order is set, then condition.
            self.uses[spare[0]], self.uses[spare[1]] = "set", "condition"
        present = self.uses.index("set") if "set" in self.uses else None
        if present is not None and (repeats(present) or "role" in self.uses):
            return
        numbered = [index for index in self.spare() if repeats(index) and self._could_number_sets(index)]
        if numbered:
            if present is not None:
                self.uses[present] = ""
            self.uses[max(numbered, key=lambda index: len(set(self.values[index])))] = "set"

    def _could_number_sets(self, index: int) -> bool:
        labels = set(self.values[index])
        plausible = (
            len(labels) > 1
            and len(labels) * MOST_CONDITIONS >= len(self.values[index])
            and not labels <= {"0", "1", "-1"}
        )
        return (
            plausible
            and not _BOOKKEEPING.search(self.names[index])
            and all(re.search(r"\d", label) for label in labels)
        )

    def factors(self) -> None:
        """Which columns, crossed, tell a set's sentences apart."""
        rows, labelled = self.table.rows, [index for index in self.columns if not self.prose[index]]
        sets = self.table.column(self.uses.index("set")) if "set" in self.uses else [""] * len(rows)
        others = {index: roles_among(self.table.column(index), sets) for index in labelled}
        targets = [row.cells for row in rows if not any(row.cells[index] in others[index] for index in labelled)]
        columns = {
            index: ["" if cells[index] in MISSING else cells[index].casefold() for cells in targets]
            for index in labelled
        }
        sizes = {
            index: len(set(columns[index]) - {""})
            for index in self.spare()
            if not _BOOKKEEPING.search(self.names[index])
        }
        candidates = [
            index for index, size in sizes.items() if 2 <= size <= MOST_CONDITIONS and not self._is_position(index)
        ][:12]
        keys, conditions = (
            [columns[i] for i in labelled if self.uses[i] in wanted] for wanted in (("contrast", "set"), ("condition",))
        )

        def fits(chosen: tuple[int, ...]) -> bool:
            count, cells = (
                prod(sizes[index] for index in chosen),
                list(zip(*(columns[index] for index in chosen), strict=True)),
            )
            given = [row for row, cell in enumerate(cells) if all(cell)]
            if count > MOST_CONDITIONS or len({cells[row] for row in given}) != count:
                return False
            if conditions:
                pairs = {(cells[row], conditions[0][row]) for row in given}
                return len(chosen) > 1 and len(pairs) == len({condition for _, condition in pairs}) == count
            places = Counter((tuple(key[row] for key in keys), cells[row]) for row in given)
            fullest = max(Counter(key for key, _ in places).values())
            return "set" not in self.uses or (max(places.values()) == 1 and fullest == count)

        groups = (group for size in range(MOST_FACTORS, 0, -1) for group in combinations(candidates, size))
        for index in next(filter(fits, groups), ()):
            self.uses[index] = "factor"

    def _is_position(self, index: int) -> bool:
        return "order" in self.names[index] and all(map(str.isdecimal, self.values[index]))


def guess_uses(table: Table) -> list[str]:
    guess = _Guess(table)
    guess.by_heading()
    guess.marks()
    guess.role()
    guess.sentences()
    if guess.uses.count("sentence") == 1 and "factor" not in guess.uses:
        guess.set_column()
        guess.factors()
    return guess.uses
