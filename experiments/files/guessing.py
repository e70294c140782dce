"""Guesses what each column of a table of materials is for."""

import re
from collections import Counter, defaultdict
from itertools import combinations
from math import prod

from ..limits import LONGEST_TEXT, MOST_ATTRIBUTES, MOST_CONDITIONS, MOST_FACTORS
from ..text.marks import is_mark
from ..text.words import folded, is_sentence
from .attributes import HEADING_ENDING, LONGEST_NAME, name_in, read_number
from .columns import NAMED_LEVEL, SAMPLE, USES, WORD_HEADINGS
from .entries import MEDIA, expectation, is_file_name, role_named, roles_among
from .table_entries import numbers_and_letters, shows_something
from .tables import MISSING, Table

_BOOKKEEPING = re.compile(r"^(list|group|block|position|instruction|legend|scale)|(list|group|block)$")
_REMARKS = re.compile(r"(notes?|comments?|remarks?|instructions?|description|citation|reference)\d*")
_LABELS = ("set", "condition", "contrast", "answer")
MOST_CONDITIONS_IN_A_LONE_SET = 8
MOST_FACTOR_CANDIDATES = 12  # Every group of them is tried.


class _Candidate:
    """A column, with what its first rows show and the use that it has been given so far."""

    def __init__(self, table: Table, index: int) -> None:
        self.index = index
        self.heading = table.header[index]
        self.name = folded(self.heading)
        sample = [row.cells[index] for row in table.rows[:SAMPLE]]
        self.values = [cell for cell in sample if cell not in MISSING]
        if not self.values:  # As where only the fillers at the foot have a picture.
            self.values = [cell for cell in table.column(index) if cell not in MISSING][:SAMPLE]
        self.distinct = set(self.values)
        self.repeats = len(self.distinct) < len(self.values)
        self.is_varied = 2 * len(self.distinct) > len(self.values)
        self.is_prose = 2 * sum(map(is_sentence, self.values)) > len(self.values)
        self.use = "attribute" if self.heading.endswith(HEADING_ENDING) else ""

    def could_be(self, use: str) -> bool:
        """Whether its cells bear out what its heading suggests."""
        if use in _LABELS:
            return not (self.is_prose and self.is_varied)
        if use == "context":  # A few one-word labels are the levels of a factor called context.
            has_many = self.is_varied and len(self.values) > 4
            return has_many or not all(map(str.isidentifier, self.values))
        if use == "question":
            return self.is_prose
        if use in ("image", "video"):  # “Picture” can also be a factor, with the levels match and mismatch.
            return any(map(is_file_name, self.values))
        return True

    @property
    def is_a_measure(self) -> bool:
        """Such as a frequency or a score. Sets are counted with whole numbers from 0 or 1."""
        numbers = [read_number(cell.replace(",", ".")) for cell in self.distinct]
        return None not in numbers and not all(map(str.isdecimal, self.distinct))

    def could_number_sets(self) -> bool:
        if not self.repeats or self.is_a_measure or _BOOKKEEPING.search(self.name):
            return False
        if len(self.distinct) < 2 or self.distinct <= {"0", "1", "-1"}:
            return False
        has_enough_sets = len(self.distinct) * MOST_CONDITIONS >= len(self.values)
        return has_enough_sets and all(re.search(r"\d", label) for label in self.distinct)

    def could_be_factor(self) -> bool:
        is_position = "order" in self.name and all(map(str.isdecimal, self.values))
        return not is_position and not _BOOKKEEPING.search(self.name)

    def share_of_roles(self) -> float:
        roles = sum(role_named(cell, whole=True) is not None for cell in self.values)
        return roles / len(self.values)


def is_our_export(table: Table) -> bool:
    first_row = dict(zip(table.header, table.rows[0].cells, strict=True)) if table.rows else {}
    if not {"role", "set", "sentence"} <= set(first_row):
        return False
    return "level 1" in first_row or first_row["set"] == f"{first_row['role']}-1"


class _Guess:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.is_our_export = is_our_export(table)
        self.columns = [_Candidate(table, index) for index in range(len(table.header))]

    @property
    def uses(self) -> list[str]:
        return [column.use for column in self.columns]

    def used_as(self, use: str) -> _Candidate | None:
        return next((column for column in self.columns if column.use == use), None)

    def spare(self) -> list[_Candidate]:
        """The columns of labels that have no use yet."""
        return [column for column in self.columns if column.values and not column.use and not column.is_prose]

    def by_heading(self) -> None:
        by_name = {column.name: column for column in reversed(self.columns)}  # the first with each name
        trusts_headings = "role" in by_name
        for use in USES:
            headed = [by_name[heading] for heading in USES[use].headings.split() if heading in by_name]
            is_trusted = self.is_our_export if use in ("image", "video") else trusts_headings
            for column in headed:
                is_borne_out = column.values and (is_trusted or column.could_be(use))
                if use == "sentence" or is_borne_out:
                    column.use = use
                    break
        for column in self.columns:
            named = NAMED_LEVEL.fullmatch(column.name)
            if named and f"factor{named[2]}" in by_name and f"level{named[2]}" in by_name:
                column.use = "factor"
        answers = self.used_as("answer")
        if answers and not self.used_as("question"):
            answers.use = ""

    def marks(self) -> None:
        """A column of nothing but *, ? and the like, whatever its heading."""
        found = [column for column in self.spare() if all(map(is_mark, column.values))]
        if found and not self.used_as("starred"):
            found[0].use = "starred"

    def role(self) -> None:
        found = [column for column in self.spare() if column.name == "role" or any(map(role_named, column.values))]
        if not found:
            return
        best = max(found, key=lambda column: (column.share_of_roles(), column.name in ("role", "type")))
        if best.share_of_roles() > 0.5:
            best.use = "role"

    def _could_be_sentences(self, column: _Candidate) -> bool:
        if column.use not in ("", "sentence") or not column.is_varied or _REMARKS.fullmatch(column.name):
            return False
        if len(column.values) < min(len(self.table.rows), SAMPLE) / 4:
            return False
        return column.is_prose or bool(re.fullmatch(r"sentence\w?", column.name))

    def sentences(self) -> None:
        """With a row for each set, every column of prose is a condition, whatever its heading."""
        sets = self.used_as("set")
        row_per_sentence = self.used_as("condition") or self.used_as("factor") or (sets and sets.repeats)
        if self.used_as("sentence") and (row_per_sentence or self.spare()):
            return
        found = [column for column in self.columns if self._could_be_sentences(column)]
        judged = [column for column in found if expectation(column.heading)]
        if {expectation(column.heading) for column in judged} == {"good", "bad"}:
            found = judged
        # “Question” may name a condition, as beside “Statement”.
        question = self.used_as("question")
        is_asked = self.used_as("answer") or self.used_as("sentence") or row_per_sentence
        if len(found) == 1 and question and not is_asked:
            found.append(question)
        for column in found:
            column.use = "sentence"

    def words(self) -> None:
        """Where no column has sentences, what is judged may be words."""
        for heading in (*WORD_HEADINGS, "item", "items"):
            for column in self.columns:
                if column.name != heading:
                    continue
                numbered = sum(bool(re.search(r"\d", cell)) for cell in column.values)
                # “Item” more often heads labels, such as F01.
                has_words = heading in WORD_HEADINGS or (column.is_varied and not numbered)
                if has_words and not all(map(str.isdecimal, column.values)):
                    column.use = "sentence"
                    return

    def set_column(self) -> None:
        """Row numbers are no sets. Failing a known heading, the sets are the repeating number with most values."""
        spare = self.spare()
        has_labels = self.used_as("set") or self.used_as("condition")
        if len(spare) == 1 and not has_labels and numbers_and_letters(spare[0].values):
            spare[0].use = "set"
            return
        if len(spare) >= 2 and not any(self.table.header):  # The usual order is set, then condition.
            spare[0].use = "set"
            spare[1].use = "condition"
        present = self.used_as("set")
        if present and (present.repeats or self.used_as("role")):
            return
        numbered = [column for column in self.spare() if column.could_number_sets()]
        if not numbered:
            return
        if present:
            present.use = ""
        best = max(numbered, key=lambda column: len(column.distinct))
        best.use = "set"

    def _labels_of_targets(self) -> dict[_Candidate, list[str]]:
        """For each column of labels, its cells in the rows that no label marks as a filler or a practice item."""
        labelling = [column for column in self.columns if not column.is_prose]
        set_column = self.used_as("set")
        sets = self.table.column(set_column.index) if set_column else [""] * len(self.table.rows)
        targets = self.table.rows
        for column in labelling:
            roles = roles_among(self.table.column(column.index), sets)
            targets = [row for row in targets if row.cells[column.index] not in roles]
        labels = {}
        for column in labelling:
            cells = [row.cells[column.index] for row in targets]
            labels[column] = ["" if cell in MISSING else cell.casefold() for cell in cells]
        return labels

    def _are_factors(self, group: tuple[_Candidate, ...], labels: dict[_Candidate, list[str]]) -> bool:
        count = prod(_level_count(labels[column]) for column in group)
        if count > MOST_CONDITIONS:
            return False
        crossed = zip(*(labels[column] for column in group), strict=True)
        cells = {row: levels for row, levels in enumerate(crossed) if all(levels)}
        if len(set(cells.values())) != count:
            return False

        condition_column = next((column for column in labels if column.use == "condition"), None)
        if condition_column:  # Then they must spell out its labels, one to one.
            pairs = {(levels, labels[condition_column][row]) for row, levels in cells.items()}
            conditions = {condition for _, condition in pairs}
            return len(group) > 1 and len(pairs) == len(conditions) == count
        if not self.used_as("set"):  # Then the nth sentences of the cells make set n, so none can have many more.
            sizes = Counter(cells.values()).values()
            # Nearly any column that describes a short list would pass as the conditions of one set.
            if min(sizes) == 1 and max(sizes) <= 2 and len(group) == 1:
                is_numeric = all(read_number(cell.replace(",", ".")) is not None for cell in group[0].values)
                return count <= MOST_CONDITIONS_IN_A_LONE_SET and not is_numeric and len(self.spare()) == 1
            with_fillers = Counter(zip(*(self.table.column(column.index) for column in group), strict=True)).values()
            return max(sizes) - min(sizes) <= 1 or len(set(with_fillers)) == 1

        # No set may have a cell twice, and some set must have them all.
        set_labels = [labels[column] for column in labels if column.use in ("contrast", "set")]
        sets = defaultdict(list)
        for row, levels in cells.items():
            sets[tuple(own[row] for own in set_labels)].append(levels)
        has_repeats = any(len(set(own)) < len(own) for own in sets.values())
        return not has_repeats and max(map(len, sets.values())) == count

    def factors(self) -> None:
        """Which columns, crossed, tell a set's sentences apart. The largest group that does so is taken."""
        labels = self._labels_of_targets()
        candidates = [
            column
            for column in self.spare()
            if column.could_be_factor() and 2 <= _level_count(labels[column]) <= MOST_CONDITIONS
        ]
        for size in range(MOST_FACTORS, 0, -1):
            for group in combinations(candidates[:MOST_FACTOR_CANDIDATES], size):
                if self._are_factors(group, labels):
                    for column in group:
                        column.use = "factor"
                    return

    def _has_no_sets(self, column: _Candidate) -> bool:
        """Whether its labels are one to a row, or are a measure such as a length, which repeats unevenly."""
        labels = [cell for cell in self.table.column(column.index) if cell not in MISSING]
        if not labels or numbers_and_letters(column.values):
            return False
        sizes = Counter(Counter(labels).values())
        if column.name in USES["set"].headings.split():  # Its empty cells may be merged with those above.
            return set(sizes) == {1} and 3 * len(labels) > 2 * len(self.table.rows)
        [(usual_size, count)] = sizes.most_common(1)
        return not 1 < usual_size <= MOST_CONDITIONS or 2 * count <= sizes.total()

    def flat_list(self) -> None:
        """With no conditions and no sets, columns that would have arranged those only describe the rows."""
        if self.uses.count("sentence") > 1 or {"condition", "factor", "role"} & set(self.uses):
            return
        sets = self.used_as("set")
        if sets and not self._has_no_sets(sets):
            return
        for column in self.columns:
            if column.use in ("set", "contrast") and not any(map(role_named, column.distinct)):
                column.use = ""

    def _tells_repeats_apart(self, column: _Candidate) -> bool:
        """A sentence that is listed again, for another list or contrast, is judged once only if it is the same."""
        if not {"set", "contrast", "condition", "factor"} & set(self.uses) and self.uses.count("sentence") < 2:
            return False
        sentences = [other.index for other in self.columns if other.use == "sentence"]
        shown_with = [other.index for other in self.columns if other.use in ("context", *MEDIA)]
        values: dict[tuple[str, ...], str] = {}
        for row in self.table.rows:
            value = row.cells[column.index]
            beside = [row.cells[index] for index in shown_with]
            for text in [row.cells[index] for index in sentences] or [""]:
                if (text or any(beside)) and values.setdefault((text, *beside), value) != value:
                    return True
        return False

    def attributes(self) -> None:
        names: set[str] = set()
        for column in self.columns:
            name = name_in(column.heading)
            if column.use or not column.values or not 0 < len(name) <= LONGEST_NAME or name in names:
                continue
            fits = max(map(len, self.table.column(column.index))) <= LONGEST_TEXT and len(names) < MOST_ATTRIBUTES
            if fits and (self.is_our_export or not self._tells_repeats_apart(column)):
                column.use = "attribute"
                names.add(name)


def _level_count(labels: list[str]) -> int:
    return len(set(labels) - {""})


def guess_uses(table: Table) -> list[str]:
    guess = _Guess(table)
    guess.by_heading()
    if guess.is_our_export:
        guess.columns[table.header.index("role")].use = "role"
    else:
        guess.marks()
        guess.role()
        guess.sentences()
        has_sentences = "sentence" in guess.uses
        if not has_sentences:
            guess.words()
        # A list of words is taken to have sets only if a column says so. Its other columns often repeat evenly.
        sets = guess.used_as("set")
        may_have_sets = has_sentences or guess.used_as("condition") or (sets and sets.repeats)
        if guess.uses.count("sentence") == 1 and "factor" not in guess.uses and may_have_sets:
            guess.set_column()
            guess.factors()
        guess.flat_list()
    if shows_something(guess.uses):
        guess.attributes()
    return guess.uses
