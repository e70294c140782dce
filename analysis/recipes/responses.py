"""What kind of answer a recipe's response is, and what its transform makes of it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from experiments.tasks import Likert, Slider, YesNo
from experiments.tasks.choices import Options
from experiments.tasks.typed import Magnitude

from ..judgments.frame import JudgmentFrame
from ..recipe import Recipe
from ..stats.inputs import DataError
from ..stats.layout import FollowUpLayout, Layout, PartLayout
from ..stats.scales import AnswerScale
from ..stats.scoring import observed_range, z_scores_in
from .columns import holds_numbers, is_among, labels_in, numbers_in, some_values

RESPONSE_TIME = "rt_ms"
STUDIED_ROLES = ("target", "item")
MOST_POINTS = 11
MOST_OPTIONS = 12
SUBJECTS = {"response": "answer", RESPONSE_TIME: "response time in ms"}
SHARES = {"question_correct": "share of right answers", "question_reply": "share of yeses to the question"}


def layout_in(judgments: JudgmentFrame) -> Layout:
    """A file has one part, with no name."""
    if judgments.layout:
        return judgments.layout
    answer_range = judgments.stated_range or observed_range(judgments.rows["response"], judgments.task_class)
    return Layout.of_one_part(AnswerScale(judgments.task, answer_range), [claim.name for claim in judgments.claims])


def parts_of_rows(judgments: JudgmentFrame) -> pd.Series:
    return judgments.rows["part"] if judgments.layout else pd.Series("", judgments.rows.index)


def follow_up_in(part: PartLayout, column: str) -> FollowUpLayout | None:
    return next((one for one in part.follow_ups if one.column == column), None)


def scales_by_part(judgments: JudgmentFrame, answers: pd.Series) -> dict[str, AnswerScale]:
    """Of the answers as given, for the parts that have them."""
    parts = layout_in(judgments).parts
    name = str(answers.name)
    if name == "response":
        return {part.name: part.answer_scale for part in parts}
    if follow_ups := {part.name: one.answer_scale for part in parts if (one := follow_up_in(part, name))}:
        return follow_ups
    scales = {part.name: part.answer_scale for part in parts}
    source = judgments.part_responses.get(name)
    return dict.fromkeys(scales, _apparent_scale(answers) if source is None else scales[source])


def _apparent_scale(answers: pd.Series) -> AnswerScale:
    given = answers.dropna()
    if answers.name == RESPONSE_TIME:
        return AnswerScale(Magnitude.name)
    if not holds_numbers(answers):
        return AnswerScale(Options.name, labels=tuple(labels_in(given).cat.categories))
    if given.isin((0, 1)).all():
        return AnswerScale(YesNo.name)
    has_points = (given % 1 == 0).all() and given.max() - given.min() < MOST_POINTS
    task = Likert if has_points else Slider
    return AnswerScale(task.name, _range_of(given))


def made_binary(answers: pd.Series, recipe: Recipe) -> pd.Series:
    if bool(recipe.yes) == (recipe.yes_from is not None):
        raise DataError("To make the response binary, give either the answers that count as yes, or the lowest one.")
    if recipe.yes_from is None:
        is_yes = is_among(answers, recipe.yes)
    else:
        is_yes = numbers_in(answers, "A lowest answer that counts as yes") >= recipe.yes_from
    if answers.notna().any() and not is_yes.any():
        raise DataError(f"No answer counts as yes. The column {answers.name} has {some_values(answers)}.")
    return is_yes.astype(float).where(answers.notna())


def logarithms(answers: pd.Series) -> pd.Series:
    numbers = numbers_in(answers, "A logarithm")
    if (numbers <= 0).any():
        raise DataError(
            f"A logarithm needs numbers above zero, but {answers.name} has {numbers.min():g}. "
            "Leave out those rows, or use the raw answers."
        )
    return pd.Series(np.log(numbers), numbers.index)


def z_scored(judgments: JudgmentFrame, answers: pd.Series, scales: dict[str, AnswerScale], recipe: Recipe) -> pd.Series:
    """Against all of a person's answers on the same scale, whatever the filters then leave. Magnitudes are logged."""
    rows = judgments.rows
    z_scores = pd.Series(np.nan, rows.index)
    for scale, parts in parts_by_scale(scales).items():
        if not scale.has_ratings:
            continue
        on_scale = rows[parts_of_rows(judgments).isin(parts) & answers.notna() & rows["participant"].notna()]
        if on_scale.empty:
            continue
        numbers = numbers_in(answers[on_scale.index], "A z-score")
        if scale.is_logged:
            numbers = logarithms(numbers[numbers > 0])
        on_scale = on_scale.loc[numbers.index].assign(response=numbers)
        is_baseline = on_scale["role"].isin(STUDIED_ROLES) if recipe.transform == "z-score-of-targets" else None
        z_scores[on_scale.index] = z_scores_in(on_scale, numbers.to_numpy(), is_baseline)
    return z_scores


def parts_by_scale(scales: dict[str, AnswerScale]) -> dict[AnswerScale, list[str]]:
    return {scale: [part for part, own in scales.items() if own == scale] for scale in scales.values()}


def is_judgment_or_time(judgments: JudgmentFrame, column: str) -> bool:
    """People use a scale, and take their time, in their own ways. So such answers are usually z-scored."""
    is_reply = any(follow_up_in(part, column) for part in layout_in(judgments).parts)
    return is_reply or column in ("response", RESPONSE_TIME, *judgments.part_responses)


def refuse_zero_on_log_scale(answers: pd.Series, parts: pd.Series, scales: dict[str, AnswerScale]) -> None:
    logarithms(answers[parts.isin([part for part, scale in scales.items() if scale.is_logged])])


def transformed_scale(scale: AnswerScale, answers: pd.Series, recipe: Recipe) -> AnswerScale:
    """`answers` are those after the transform. The scale says what their mean is called, if the task can't."""
    subject = _subject(recipe.response)
    if recipe.transform == "binary":
        return AnswerScale(YesNo.name, quantity=f"share of {_counted_as_yes(recipe)}")
    if recipe.transform == "raw" and scale.is_logged:
        highest = float(pd.to_numeric(answers, errors="coerce").max())
        return AnswerScale(Slider.name, (0, highest), quantity=f"mean {subject}")
    if recipe.transform not in ("usual", "raw"):
        quantity = f"mean log {subject}" if recipe.transform == "log" else "mean z-score"
        return AnswerScale(Slider.name, _range_of(answers), quantity=quantity)
    if recipe.response == "response" or not scale.has_numbers:
        return scale
    if scale.is_logged:
        return as_geometric(scale, recipe)
    if scale.has_shares:
        return replace(scale, quantity=SHARES.get(recipe.response, f"share of 1s in {recipe.response}"))
    return replace(scale, quantity=f"mean {subject}")


def as_geometric(scale: AnswerScale, recipe: Recipe) -> AnswerScale:
    return replace(scale, task=Magnitude.name, quantity=f"geometric mean {_subject(recipe.response)}")


def _subject(column: str) -> str:
    if column.startswith("reply_"):
        return f"answer to “{column.removeprefix('reply_')}”"
    return SUBJECTS.get(column, column)


def counted_as_one(recipe: Recipe) -> str:
    """To follow “the probability of”."""
    if recipe.transform != "binary":
        return "a right answer" if recipe.response == "question_correct" else "a yes"
    if recipe.yes_from is not None:
        return f"an answer of {recipe.yes_from:.15g} or more"
    return _either(recipe.yes)


def _either(labels: list[str]) -> str:
    return " or ".join(f"“{label}”" for label in labels)


def _counted_as_yes(recipe: Recipe) -> str:
    if recipe.yes_from is not None:
        return f"answers of {recipe.yes_from:.15g} or more"
    return f"{_either(recipe.yes)} answers"


def _range_of(numbers: pd.Series) -> tuple[float, float]:
    """One that has some width."""
    low = float(numbers.min())
    high = float(numbers.max())
    return (low, high) if low < high else (low - 1, high + 1)
