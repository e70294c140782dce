"""What a survey's own judgments CSV can hold that a file's analysis would misread. The file doesn't name its tasks."""

from experiments.files import FileError
from experiments.files.tables import Table, folded

from ..stats.table import CHOICE_AMONG_SEVERAL, GROUP_COLUMNS, part_column
from .mapping import Mapping, MappingError, completed
from .own_files import is_own_csv, values_in

MOST_LISTED = 12


def refuse_misreading(table: Table, asked: Mapping) -> None:
    """The table has only the rows in use."""
    if not is_own_csv(table):
        return
    _refuse_pooling(table, asked)
    if any(len(shown.split()) > 2 for shown in values_in(table, "shown_ids")):
        raise FileError(CHOICE_AMONG_SEVERAL)
    roles = values_in(table, "role")
    if "item" in roles and "target" not in roles and not asked.factor and not asked.split and not asked.flat:
        question = (
            "These items are in no contrast. Their means are on the survey's Results tab. What should be compared?"
        )
        raise MappingError("factor", question)
    if not asked.task and not asked.stated_range and _has_magnitudes(table):
        raise MappingError("task", "These answers fit no scale or slider, so they may be magnitudes. Which task is it?")


def _refuse_pooling(table: Table, asked: Mapping) -> None:
    """A filter that keeps several values says that they may be taken together."""
    filtered = [text.partition("=")[0].removesuffix("!") for text in asked.where]
    mapping = completed(table, asked)
    handled = set(map(folded, [*mapping.factor, mapping.contrast, *filtered]))
    if asked.flat:  # A recipe's groups, or its formula, may take care of them.
        handled |= set(map(folded, mapping.keep))
    for name in (part_column(table.header), *GROUP_COLUMNS):
        values = values_in(table, name)
        if len(values) > 1 and folded(name) not in handled:
            reason = "Groups can differ" if name in GROUP_COLUMNS else "Parts can differ in task and scale"
            question = (
                f"{reason}, and this file's {name} has {', '.join(values[:MOST_LISTED])}. Make {name} a factor, "
                f"or keep only those that belong together, as in {name}={values[0]}."
            )
            raise MappingError("where", question)


def _has_magnitudes(table: Table) -> bool:
    """Every other task's numbers are whole, and at most 100."""
    numbers = table.numbers(table.index("response")) or {}
    return any(number is not None and (number > 100 or number % 1) for number in numbers.values())
