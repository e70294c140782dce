"""A column of answers as numbers, and the task that they come from. Nothing that changes the result is guessed."""

from experiments.files.tables import MISSING, Table

from ..stats.inputs import YES_NO_VALUES
from .mapping import Mapping, MappingError

MOST_LIKERT_POINTS = 11


def _folded(text: str) -> str:
    return text.replace("İ", "i").casefold()


def _refuse_stray_codes(values: set[float], column: str) -> None:
    """A code for a missing answer, such as 9, 99 or -1, would be averaged with the ratings."""
    strays = sorted(value for value in values if abs(value) >= MOST_LIKERT_POINTS)
    for scale in (set(range(1, 6)), set(range(1, 8))):
        if len(outside := values - scale) == 1 and scale <= values and not -1 < min(outside) < 9:
            strays = list(outside)
    if 0 < len(strays) <= 2 < len(values) - len(strays) and all(value.is_integer() for value in values):
        question = (
            f"{column} has {strays[0]:g}, apart from its other answers. If that is a code for no answer, "
            f"leave out {column}!={strays[0]:g}; if not, name the task."
        )
        raise MappingError("where", question)


def _meant(wanted: str, labels: list[str], option: str) -> str:
    """The label that the user means: in any letter case, and by its first word if that is enough."""
    for matches in (lambda label: label == _folded(wanted), lambda label: label.split()[0] == _folded(wanted)):
        if len(found := [label for label in labels if matches(label)]) == 1:
            return found[0]
    raise MappingError(option, f"No answer is “{wanted}”. They are: {', '.join(labels)}.")


def read_answers(table: Table, mapping: Mapping, has_factors: bool) -> tuple[dict[str, float | None], str, list[str]]:
    """What each distinct cell means, the task, and for a choice between two labels, those labels with the yes first."""
    index, task = table.index(mapping.response), mapping.task
    cells = {text: _folded(text) for text in dict.fromkeys(table.column(index)) if text not in MISSING}
    spelling = {label: text for text, label in reversed(cells.items())}
    labels, binary_task = list(dict.fromkeys(cells.values())), task or ("yes-no" if has_factors else "forced-choice")
    if not labels:
        raise MappingError("response", f"{mapping.response} has no answers in the rows that are used.")
    if mapping.scale:
        points = {_folded(label.strip()): point for point, label in enumerate(mapping.scale, 1)}
        if left_out := [spelling[label] for label in labels if label not in points]:
            raise MappingError(
                "scale", f"The order of the answers lacks {', '.join(left_out[:12])}.", list(spelling.values())
            )
        return {text: float(points[label]) for text, label in cells.items()}, task or "likert", []
    if mapping.yes:
        if len(labels) > 2:
            raise MappingError(
                "where",
                f"{mapping.response} has more than two answers: {', '.join(labels[:12])}. Leave out the others.",
            )
        yes = _meant(mapping.yes, labels, "yes")
        pair = [spelling[label] for label in sorted(labels, key=lambda label: label != yes)]
        return {text: float(label == yes) for text, label in cells.items()}, binary_task, pair
    if set(labels) <= set(YES_NO_VALUES):
        return {text: YES_NO_VALUES[label] for text, label in cells.items()}, binary_task, []

    numbers = table.numbers(index)
    values = {value for value in (numbers or {}).values() if value is not None}
    if numbers and values <= {0, 1} and task != "slider":
        return numbers, binary_task, []
    if len(labels) <= 2 and (task in ("yes-no", "forced-choice") or not (numbers and task)):
        question = f"Which answer means yes, or is the predicted choice: {' or '.join(spelling.values())}?"
        raise MappingError("yes", question, list(spelling.values()))
    if numbers is None:
        if len(labels) > 2 * MOST_LIKERT_POINTS:
            raise MappingError(
                "response", f"{mapping.response} has {len(labels)} different texts, so it is not the answers."
            )
        raise MappingError(
            "scale",
            f"Put these answers in order, lowest first: {', '.join(spelling.values())}.",
            list(spelling.values()),
        )
    is_scale = all(value.is_integer() for value in values) and max(values) - min(values) < MOST_LIKERT_POINTS
    if not task:
        _refuse_stray_codes(values, mapping.response)
    return numbers, task or ("likert" if is_scale else "slider"), []
