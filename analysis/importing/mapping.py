"""What the columns of a results file mean: as the user says, or else by their names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from experiments.files import FileError
from experiments.files.sheets import decode, is_workbook, text_sheet, workbook_sheets
from experiments.files.tables import Table, find_header, folded, table_from

from ..stats.results import USUAL_SMALLEST_EFFECT
from .ibex import ibex_table, is_ibex

LARGEST_RESULTS_FILE, MOST_ROWS = 500 * 2**20, 2_000_000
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
        self.option, self.choices = option, list(choices)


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
    best = [
        (sheet, at)
        for sheet, (at, found) in zip(sheets, headers, strict=True)
        if found == max(found for _, found in headers)
    ]
    if len(best) > 1:
        raise FileError(
            f"The sheets {' and '.join(sheet.name for sheet, _ in best)} look alike. Save the one to use by itself."
        )
    if len(best[0][0].rows) < 2:
        raise FileError("The file has no rows of answers.")
    return table_from(*best[0])


def column_named(table: Table, *names: str) -> str:
    """The first of these columns that the table has, and that is filled in somewhere."""
    present = {folded(name): index for index, name in reversed(list(enumerate(table.header)))}
    found = (present[name] for name in names if name in present)
    return next((table.header[index] for index in found if any(row.cells[index] for row in table.rows)), "")


def _guessed_factors(table: Table, mapping: Mapping) -> list[str]:
    names = [folded(name) for name in table.header]
    if {"sentenceid", "sentence", "response", "status"} <= set(names):  # our own CSV
        return table.header[names.index("sentence") + 1 : names.index("response")]
    used = {mapping.participant, mapping.set, mapping.response, mapping.order}
    signs = [
        name
        for index, name in enumerate(table.header)
        if name
        and name not in used
        and all(
            row.cells[index].replace("−", "-") in ("1", "-1", "+1", "1.0", "-1.0", "1,0", "-1,0", "", "NA")
            for row in table.rows
        )
        and any(row.cells[index][:1] in ("-", "−") for row in table.rows)
    ]
    return signs or list(filter(None, [column_named(table, *CONDITION_NAMES)]))


def completed(table: Table, mapping: Mapping) -> Mapping:
    """The mapping with every column that can be guessed, under the file's own spelling of its name."""
    chosen: dict[str, str] = {}
    taken = {folded(name) for name in (*mapping.factor, *(getattr(mapping, use) for use in NAMES))}
    for use, names in NAMES.items():
        given = getattr(mapping, use)
        # In an Ibex file the group is the set.
        candidates = [*names.split()[:-2], "group"] if use == "set" and "Ibex number" in table.header else names.split()
        guess = column_named(table, *(name for name in candidates if name not in taken))
        chosen[use] = given if given == "-" else table.header[table.index(given)] if given else guess
    mapping = replace(mapping, **chosen)  # type: ignore[arg-type]
    factors = [table.header[table.index(name)] for name in mapping.factor if name != "-"]
    if not mapping.factor and not mapping.split:
        factors = _guessed_factors(table, mapping)
    return replace(mapping, factor=factors)
