"""The columns that an experiment's recipes can name, and their values. A survey's are known from its design alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from experiments.design.document import Design, Part, Role
from experiments.design.materials import Materials, PartMaterials
from experiments.design.questions import worded_questions
from experiments.models import Experiment
from experiments.tasks import Task
from surveys.records.judgments import JudgmentTable

# These load pandas, which a survey's recipes don't need.
lazy from ..importing.imported import Imported
lazy from ..judgments.frame import survey_column

# A column that describes “nothing” is in no menu, though a formula or a script can name it.
Described = Literal["participant", "item", "trial", "answer", "nothing"]
NOT_IN_MENUS = (
    *("sentence_id", "context", "audio", "image", "video", "question_text", "shown_ids"),
    *("other_sentence_id", "other_sentence", "other_side", "other_context", "other_audio"),
)
MOST_POINTS = 11  # Numbers with more values than this are not listed.


@dataclass(frozen=True)
class OfferedColumn:
    name: str
    meaning: str
    describes: Described
    is_number: bool = False
    values: list[str] = field(default_factory=list)  # all that it can have; none if they can't be listed


def _number_text(number: float) -> str:
    return f"{number:.15g}"


def _with_values(name: str, meaning: str, describes: Described, values: Iterable[Any]) -> OfferedColumn:
    given = [value for value in values if value not in (None, "")]
    if not given or any(isinstance(value, str) for value in given):
        return OfferedColumn(name, meaning, describes, values=list(dict.fromkeys(map(str, given))))
    numbers = sorted(set(given))
    listed = list(map(_number_text, numbers)) if len(numbers) <= MOST_POINTS else []
    return OfferedColumn(name, meaning, describes, is_number=True, values=listed)


def _of_items(table: JudgmentTable) -> Iterator[OfferedColumn]:
    found: dict[str, dict[Any, None]] = defaultdict(dict)
    for stimulus in table.stimuli():
        if stimulus["role"] != Role.PRACTICE:
            for name, value in stimulus.items():
                found[name][value] = None
    for column in table.definitions:
        if column.name in found:
            is_useful = len(found[column.name]) > 1 and column.name not in NOT_IN_MENUS
            yield _with_values(column.name, column.meaning, "item" if is_useful else "nothing", found[column.name])


def _of_people(experiment: Experiment) -> Iterator[OfferedColumn]:
    design = experiment.design
    if design.groups:
        yield OfferedColumn("assigned_group", "The group that was assigned.", "participant", values=design.groups)
    if grouping := design.grouping_question:  # A question with options has the same labels in its own column.
        describes: Described = "nothing" if grouping.options else "participant"
        yield OfferedColumn("asked_group", grouping.text, describes, values=experiment.materials.asked_groups)
    for question in worded_questions(design):
        name = f"about_{question.key}"
        if question.type == "number":
            yield OfferedColumn(name, question.text, "participant", is_number=True)
        elif question.type == "yes-no":
            yield _with_values(name, question.text, "participant", ("True", "False"))
        elif question.type == "choice":
            options = experiment.questionnaire.options_ever_offered(question.key)
            yield _with_values(name, question.text, "participant", options)


def _answered_by(name: str, meaning: str, tasks: list[Task]) -> OfferedColumn:
    """Different parts may have different tasks."""
    if all(task.is_typed_text for task in tasks):
        return OfferedColumn(name, meaning, "nothing")
    if any(task.measurement in ("continuous", "ratio") for task in tasks):
        return OfferedColumn(name, meaning, "answer", is_number=True)
    values: list[Any] = []
    for task in tasks:
        lowest, highest = task.answer_range
        if not task.is_typed_text:
            values += task.labels if task.has_options else range(lowest, highest + 1)
    return _with_values(name, meaning, "answer", values)


def _judged_parts(materials: Materials) -> list[PartMaterials]:
    return [part for part in materials.parts if any(one.source.role != Role.PRACTICE for one in part.stimuli)]


def _can_repeat(design: Design, one: Part, other: Part) -> bool:
    """Whether someone can judge the same item in both."""
    is_fresh = one in design.left_out_by(other) or other in design.left_out_by(one)
    return not is_fresh and design.can_meet(one, other)


def _of_answers(materials: Materials) -> Iterator[OfferedColumn]:
    parts = _judged_parts(materials)
    yield _answered_by("response", "The answer to the main question.", [part.task for part in parts])
    yield OfferedColumn("rt_ms", "The response time, in milliseconds.", "answer", is_number=True)
    yield OfferedColumn("order", "The trial's position for this participant.", "trial", is_number=True)
    if any(stimulus.questioned for part in parts for stimulus in part.stimuli):
        yield _with_values("question_correct", "1 if the comprehension question was right.", "answer", (0, 1))
    prompts = {one.key: one.prompt for part in parts for one in part.settings.follow_ups}
    for key, prompt in prompts.items():
        tasks = [part.follow_up_tasks[key] for part in parts if key in part.follow_up_tasks]
        yield _answered_by(f"reply_{key}", prompt, tasks)
    for part in parts:
        keys = {stimulus.key for stimulus in part.stimuli}
        sharing = [other for other in parts if other is not part and any(one.key in keys for one in other.stimuli)]
        if sharing:
            name = part.settings.name
            meaning = f"The same person's answer to the same item in “{name}”."
            column = _answered_by(f"response_{name}", meaning, [part.task])
            can_be_filled = any(_can_repeat(materials.design, part.settings, other.settings) for other in sharing)
            yield replace(column, describes="trial" if column.is_number and can_be_filled else "nothing")


def _survey_columns(experiment: Experiment) -> list[OfferedColumn]:
    table = JudgmentTable(experiment)
    columns = {one.name: OfferedColumn(one.name, one.meaning, "nothing") for one in table.definitions}
    columns["participant"] = replace(columns["participant"], describes="participant")
    columns |= {column.name: column for column in _of_items(table)}
    for column in (*_of_people(experiment), *_of_answers(experiment.materials)):
        name = survey_column(column.name, table.factor_columns)
        columns[name] = replace(column, name=name)
    return list(columns.values())


def _described_in_file(imported: Imported, name: str) -> Described:
    """A file doesn't say, so this goes by what the column varies with."""
    rows = imported.judgments.rows

    def is_fixed_by(columns: list[str]) -> bool:
        return bool(rows.groupby(columns, observed=True)[name].nunique().max() <= 1)

    if name in ("response", "order"):
        return "answer" if name == "response" else "trial"
    if rows[name].nunique() < 2:
        return "nothing"
    if is_fixed_by(["participant"]):
        return "participant"
    return "item" if is_fixed_by(["contrast", "set", *imported.factors]) else "answer"


def _imported_columns(imported: Imported) -> Iterator[OfferedColumn]:
    for name, column in imported.judgments.rows.items():
        values = column.dropna().unique().tolist()
        if name not in ("participant", "set", "contrast", *imported.factors) and all(map(_is_number, values)):
            values = list(map(float, values))
        yield _with_values(str(name), "", _described_in_file(imported, str(name)), values)


def _is_number(value: Any) -> bool:
    try:
        float(value)
    except ValueError:
        return False
    return True


def columns_of(experiment: Experiment) -> dict[str, OfferedColumn]:
    """By name, in the order of the judgments CSV."""
    if experiment.imported:
        return {column.name: column for column in _imported_columns(experiment.dataset.unpacked())}
    return {column.name: column for column in _survey_columns(experiment)}
