"""A column of answers as numbers, and the task that they come from. Nothing that changes the result is guessed."""

from typing import NamedTuple

from experiments.files.tables import MISSING, Table
from experiments.tasks import ForcedChoice, Likert, Slider, YesNo

from ..stats.inputs import YES_NO_VALUES, task_named
from ..stats.table import MOST_SCALE_POINTS
from .mapping import Mapping, MappingError

MOST_LIKERT_POINTS = 11
MOST_LISTED = 12
Values = dict[str, float | None]  # what each distinct cell means


class Answers(NamedTuple):
    values: Values
    task: str
    labels: list[str]  # where the user said which answer is yes: that one, and then the other


def label_of(text: str) -> str:
    """Answers that differ only in letter case are one."""
    return text.replace("İ", "i").casefold()


def spellings_of(table: Table, column: str) -> dict[str, str]:
    """Each distinct answer's label, with the first way that the file spells it."""
    spellings: dict[str, str] = {}
    for text in dict.fromkeys(table.column(table.index(column))):
        if text not in MISSING:
            spellings.setdefault(label_of(text), text)
    return spellings


def read_answers(table: Table, mapping: Mapping, has_factors: bool) -> Answers:
    answers = _answers(table, mapping, has_factors)
    if mapping.stated_range:
        _check_stated_range(table, mapping.response, answers, *mapping.stated_range)
    return answers


def _answers(table: Table, mapping: Mapping, has_factors: bool) -> Answers:
    index = table.index(mapping.response)
    spellings = spellings_of(table, mapping.response)
    if not spellings:
        raise MappingError("response", f"{mapping.response} has no answers in the rows that are used.")
    labels = {text: label_of(text) for text in set(table.column(index)) - MISSING}
    binary_task = mapping.task or (YesNo.name if has_factors else ForcedChoice.name)

    if mapping.scale:
        points = _points(mapping.scale, spellings)
        return Answers({text: points[label] for text, label in labels.items()}, mapping.task or Likert.name, [])
    if mapping.yes:
        yes = _yes_label(mapping, list(spellings))
        others = [text for label, text in spellings.items() if label != yes]
        values: Values = {text: float(label == yes) for text, label in labels.items()}
        return Answers(values, binary_task, [spellings[yes], *others])
    if set(spellings) <= set(YES_NO_VALUES):
        return Answers({text: YES_NO_VALUES[label] for text, label in labels.items()}, binary_task, [])

    numbers = table.numbers(index)
    given = {value for value in (numbers or {}).values() if value is not None}
    is_rating = not task_named(mapping.task).is_binary() if mapping.task else mapping.stated_range is not None
    if numbers and is_rating:
        return Answers(numbers, mapping.task or _rating_task(given.union(mapping.stated_range or ())), [])
    if numbers and given <= {0, 1}:
        return Answers(numbers, binary_task, [])
    texts = list(spellings.values())
    if len(texts) <= 2:
        raise MappingError("yes", f"Which answer means yes, or is the predicted choice: {' or '.join(texts)}?", texts)
    if numbers is None and len(texts) > 2 * MOST_LIKERT_POINTS:
        raise MappingError(
            "response", f"{mapping.response} has {len(texts)} different texts, so it is not the answers."
        )
    if numbers is None:
        raise MappingError("scale", f"Put these answers in order, lowest first: {', '.join(texts)}.", texts)
    if not mapping.task:
        _refuse_stray_codes(given, mapping.response)
    return Answers(numbers, mapping.task or _rating_task(given), [])


def _rating_task(values: set[float]) -> str:
    are_points = all(float(value).is_integer() for value in values) and max(values) - min(values) < MOST_LIKERT_POINTS
    return Likert.name if are_points else Slider.name


def _points(scale: list[str], spellings: dict[str, str]) -> dict[str, float]:
    points = {label_of(text.strip()): float(point) for point, text in enumerate(scale, 1)}
    if lacking := [text for label, text in spellings.items() if label not in points]:
        question = f"The order of the answers lacks {', '.join(lacking[:MOST_LISTED])}."
        raise MappingError("scale", question, list(spellings.values()))
    return points


def _yes_label(mapping: Mapping, labels: list[str]) -> str:
    """The label that the user means: in any letter case, and by its first word if that is enough."""
    if len(labels) > 2:
        listed = ", ".join(labels[:MOST_LISTED])
        raise MappingError("where", f"{mapping.response} has more than two answers: {listed}. Leave out the others.")
    wanted = label_of(mapping.yes)
    if wanted in labels:
        return wanted
    by_first_word = [label for label in labels if label.split()[0] == wanted]
    if len(by_first_word) != 1:
        raise MappingError("yes", f"No answer is “{mapping.yes}”. They are: {', '.join(labels)}.")
    return by_first_word[0]


def _refuse_stray_codes(values: set[float], column: str) -> None:
    """A code for a missing answer, such as 9, 99 or -1, would be averaged with the ratings."""
    strays = sorted(value for value in values if abs(value) >= MOST_LIKERT_POINTS)
    for scale in (set(range(1, 6)), set(range(1, 8))):
        outside = values - scale
        if len(outside) == 1 and scale <= values and not -1 < min(outside) < 9:
            strays = list(outside)
    are_few = len(strays) in (1, 2) and len(values) - len(strays) > 2
    if are_few and all(value.is_integer() for value in values):
        question = (
            f"{column} has {strays[0]:g}, apart from its other answers. If that is a code for no answer, "
            f"leave out {column}!={strays[0]:g}; if not, name the task."
        )
        raise MappingError("where", question)


def _check_stated_range(table: Table, column: str, answers: Answers, lowest: float, highest: float) -> None:
    task = task_named(answers.task)
    if task.is_binary():
        raise MappingError("lowest", f"A {task.name} task has no scale, so it takes no lowest and highest answer.")
    are_points = float(lowest).is_integer() and float(highest).is_integer() and highest - lowest < MOST_SCALE_POINTS
    if task.measurement == "points" and not are_points:
        raise MappingError("lowest", f"A rating scale has whole ends, and at most {MOST_SCALE_POINTS} points.")
    outside = {text for text, value in answers.values.items() if value is not None and not lowest <= value <= highest}
    index = table.index(column)
    for row in table.rows:
        text = row.cells[index]
        if text in outside:
            question = (
                f"Row {row.number}: {column} is “{text}”, outside the scale from {lowest:g} to {highest:g}. "
                f"Correct the scale's ends, or if that is a code for no answer, leave out {column}!={text}."
            )
            raise MappingError("where", question)
