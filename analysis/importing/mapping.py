"""What the columns of a results file mean: as the user says, or else by their names."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from experiments.files import FileError
from experiments.files.sheets import decode, is_workbook, text_sheet, workbook_sheets
from experiments.files.tables import Table, find_header, folded, table_from

from ..stats.results import USUAL_SMALLEST_EFFECT
from .ibex import ibex_table, is_ibex
from .own_files import is_own_csv, varying_groups

LARGEST_RESULTS_FILE = 500 * 2**20
MOST_ROWS = 2_000_000
LARGEST_ANSWER = 1e9
NO_COLUMN = "-"
NAMES = {
    "participant": (
        "participant participantid speaker subject subjectid subj subjid "
        "workerid worker prolificpid pid ppt informant vp"
    ),
    "set": "set setid itemset tokenset lexicalization item itemnum itemnumber itemno itemid sentence sentenceid",
    "response": "response judgment judgement rating rating1 acceptability value answer resp choice score",
    "order": "order trial trialnumber trialnum trialindex trialorder position trialsequencetotal",
    "contrast": "contrast materials phenomenon experiment",
}
# Files that are not plain tables: how to know each, and how to make a table of it.
TEXT_FORMATS = [(is_ibex, ibex_table)]
CONDITION_NAMES = ("condition", "cond", "type", "label")
_KNOWN = {name for names in NAMES.values() for name in names.split()} | set(CONDITION_NAMES)


class MappingError(FileError):
    """Something that only the user can settle. `option` names the field, and the command's flag."""

    def __init__(self, option: str, question: str, choices: Sequence[str] = ()) -> None:
        super().__init__(question)
        self.option = option
        self.choices = list(choices)


class SplitRule(NamedTuple):
    """A factor that is made from the values of a column."""

    factor: str
    column: str
    cases: list[tuple[str, str]]  # patterns, and the level that they give

    @classmethod
    def read(cls, text: str) -> SplitRule:
        found = re.fullmatch(r"([^=]+)=([^:]+):(.+=.+)", text)
        if not found or not all("=" in part for part in found[3].split(",")):
            raise MappingError("split", f"“{text}” must look like Length=condition:a|b=short,c|d=long.")
        cases = []
        for part in found[3].split(","):
            patterns, _, level = part.rpartition("=")
            cases.append((patterns, level.strip()))
        return cls(found[1].strip(), found[2].strip(), cases)


@dataclass(frozen=True)
class Mapping:
    """Whatever is empty is guessed. A dash says that there is no such column."""

    participant: str = ""
    set: str = ""
    response: str = ""
    order: str = ""
    contrast: str = ""
    factor: list[str] = field(default_factory=list)
    task: str = ""
    where: list[str] = field(default_factory=list)  # COLUMN=VALUE or COLUMN!=VALUE
    split: list[str] = field(default_factory=list)  # FACTOR=COLUMN:a|b=level,c|d=level
    yes: str = ""
    scale: list[str] = field(default_factory=list)  # verbal answers, lowest first
    items: str = ""  # whether the set column names "sets" or "sentences"
    smallest_effect: float = USUAL_SMALLEST_EFFECT  # of interest, in log odds
    lowest: float | None = None  # the scale's ends
    highest: float | None = None
    star: list[str] = field(default_factory=list)  # conditions predicted to be worse: FACTOR=level,FACTOR=level
    keep: list[str] = field(default_factory=list)  # columns to store, though they may have no use
    flat: bool = False  # If so, a file with no factors is a list of items, to be set against covariates or groups.

    @property
    def uses(self) -> dict[str, str]:
        """The column for each use other than a factor."""
        return {use: getattr(self, use) for use in NAMES}

    @property
    def split_rules(self) -> list[SplitRule]:
        return [SplitRule.read(text) for text in self.split]

    @property
    def stated_range(self) -> tuple[float, float] | None:
        if self.lowest is None or self.highest is None:
            return None
        return (self.lowest, self.highest)

    def check(self) -> None:
        """Refuses what is wrong whatever the file holds."""
        if not 0 < self.smallest_effect < 100:
            raise FileError("The smallest effect of interest must be a number of log odds above zero, such as 0.5.")
        if self.items not in ("", "sets", "sentences"):
            raise MappingError("items", f"Items are sets or sentences, and not “{self.items}”.")
        if (self.lowest is None) != (self.highest is None):
            lacking = "lowest" if self.lowest is None else "highest"
            raise MappingError(lacking, f"The scale needs its {lacking} answer too.")
        if self.stated_range and not -LARGEST_ANSWER < self.stated_range[0] < self.stated_range[1] < LARGEST_ANSWER:
            raise MappingError("highest", "The scale's highest answer must be above its lowest, and neither enormous.")


def names_column(name: str) -> bool:
    return name not in ("", NO_COLUMN)


def results_table(
    content: bytes,
    named: Sequence[str] = (),
    encoding: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Table:
    if is_workbook(content):
        sheets = workbook_sheets(content, MOST_ROWS)
    else:
        text = decode(content, encoding, LARGEST_RESULTS_FILE)[0]
        if text.count("\n") > MOST_ROWS:
            raise FileError(f"The file has more than {MOST_ROWS:,} rows.")
        for recognises, read in TEXT_FORMATS:
            if recognises(text):
                return read(text)
        sheets = [text_sheet(text, progress)]
    wanted = _KNOWN | {folded(name) for name in named}
    headers = [find_header(sheet, lambda cells: len(wanted & set(map(folded, cells)))) for sheet in sheets]
    most_names = max(count for _, count in headers)
    best = [(sheet, at) for sheet, (at, count) in zip(sheets, headers, strict=True) if count == most_names]
    if len(best) > 1:
        alike = " and ".join(sheet.name for sheet, _ in best)
        raise FileError(f"The sheets {alike} look alike. Save the one to use by itself.")
    sheet, header_at = best[0]
    if len(sheet.rows) < 2:
        raise FileError("The file has no rows of answers.")
    return table_from(sheet, header_at)


def column_named(table: Table, *names: str) -> str:
    """The first of these columns that the table has, and that is filled in somewhere."""
    present = {folded(name): index for index, name in reversed(list(enumerate(table.header)))}
    found = (present[name] for name in names if name in present)
    return next((table.header[index] for index in found if any(row.cells[index] for row in table.rows)), "")


def _is_coded_by_sign(table: Table, index: int) -> bool:
    """As Myers codes a factor: +1 and −1."""
    cells = {cell.replace("−", "-") for cell in set(table.column(index))}
    are_signs = cells <= {"1", "-1", "+1", "1.0", "-1.0", "1,0", "-1,0", "", "NA"}
    return are_signs and any(cell.startswith("-") for cell in cells)


def _guessed_factors(table: Table, mapping: Mapping) -> list[str]:
    if is_own_csv(table):
        names = [folded(name) for name in table.header]
        return table.header[names.index("sentence") + 1 : names.index("response")] + varying_groups(table)
    used = {"", mapping.participant, mapping.set, mapping.response, mapping.order}
    signs = [name for index, name in enumerate(table.header) if name not in used and _is_coded_by_sign(table, index)]
    if signs:
        return signs
    condition = column_named(table, *CONDITION_NAMES)
    return [condition] if condition else []


def _guessed_column(table: Table, use: str, taken: set[str]) -> str:
    candidates = NAMES[use].split()
    if use == "set" and "Ibex number" in table.header:  # In an Ibex file the group is the set.
        candidates = [name for name in candidates if not name.startswith("sentence")] + ["group"]
    return column_named(table, *(name for name in candidates if name not in taken))


def completed(table: Table, mapping: Mapping) -> Mapping:
    """The mapping with every column that can be guessed, under the file's own spelling of its name."""

    def as_spelt(name: str) -> str:
        return table.header[table.index(name)]

    taken = {folded(name) for name in (*mapping.factor, *mapping.uses.values())}
    uses = mapping.uses
    for use, given in uses.items():
        if not given:
            uses[use] = _guessed_column(table, use, taken)
        elif given != NO_COLUMN:
            uses[use] = as_spelt(given)
    mapping = replace(mapping, **uses)  # type: ignore[arg-type]
    factors = [as_spelt(name) for name in mapping.factor if name != NO_COLUMN]
    if not mapping.factor and not mapping.split:
        factors = _guessed_factors(table, mapping)
    return replace(mapping, factor=factors, keep=list(dict.fromkeys(map(as_spelt, mapping.keep))))
