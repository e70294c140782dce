"""The analysis that suits a portion's kind of answer."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from experiments.tasks import ForcedChoice, YesNo

from .contrast import analyse_contrast, describe_contrast, with_each_added_level
from .magnitudes import in_magnitudes
from .placing import Judgments, judgments_in
from .portions import Portion
from .results import MOST_CONDITIONS, ContrastResult, StudyFactor
from .scales import AnswerScale
from .scoring import observed_range
from .several_answers import combined_effects, with_correction
from .trial_details import answer_counts, trial_details

Progress = Callable[[float], None]


def analyse_portion(portion: Portion, smallest_effect: float, progress: Progress) -> ContrastResult:
    scale = portion.answer_scale
    task = scale.task_class
    if scale.is_logged:
        scale = replace(scale, answer_range=observed_range(portion.rows["response"], task))
    if not scale.has_numbers:  # Such answers have no order, so none is worse.
        portion = replace(portion, claim=replace(portion.claim, starred=[]))
    claim = portion.claim
    judgments = judgments_in(portion.rows, claim, task)
    result = replace(
        describe_contrast(claim, judgments, scale, portion.coverage),
        details=trial_details(portion.rows, claim.conditions, portion.parts),
    )
    if not result.judgments:
        return result
    if task.tested_as != "whole":
        result = _with_answer_counts(result, portion)

    if task.tested_as == "nothing":
        result = replace(result, untested="typed answers")
    elif claim.conditions > MOST_CONDITIONS:
        result = replace(result, untested="many conditions")
    elif task.tested_as == "whole":
        result = analyse_contrast(result, claim, judgments, smallest_effect, progress)
        result = with_each_added_level(result, judgments.study, smallest_effect)
    else:
        result = _answer_by_answer(result, portion, smallest_effect, progress)
    return in_magnitudes(result) if scale.is_logged else result


def _with_answer_counts(result: ContrastResult, portion: Portion) -> ContrastResult:
    rows = portion.rows
    offered = list(portion.answer_scale.labels)
    if choice := portion.claim.choice:
        offered = choice.levels
        rows = rows.assign(answer=rows["chosen"].map(dict(enumerate(offered, 1))))
    return replace(result, answers=answer_counts(rows, "answer", portion.claim.conditions, offered))


def _each_option(portion: Portion, whole: ContrastResult) -> Iterator[tuple[ContrastResult, Judgments]]:
    """Against the rest. Of two, the second's test would be the first's."""
    options = portion.answer_scale.labels
    rows = portion.rows
    for option in options[:1] if len(options) == 2 else options:
        is_option = (rows["answer"] == option).astype(float)
        judgments = judgments_in(rows.assign(score=is_option), portion.claim, YesNo)
        described = describe_contrast(portion.claim, judgments, AnswerScale(YesNo.name), whole.coverage)
        yield replace(described, answer=option, answer_scale=whole.answer_scale), judgments


def _each_rival(portion: Portion, whole: ContrastResult) -> Iterator[tuple[ContrastResult, Judgments]]:
    """Against the predicted sentence, in the trials where one of the two was chosen. There, chance is a half."""
    choice = portion.claim.choice
    assert choice
    predicted, *rivals = choice.levels
    rows = portion.rows
    for number, rival in enumerate(rivals, 2):
        claim = replace(portion.claim, choice=StudyFactor(choice.name, [predicted, rival]))
        judgments = judgments_in(rows[rows["chosen"].isin([1, number])], claim, ForcedChoice)
        described = describe_contrast(claim, judgments, AnswerScale(ForcedChoice.name), whole.coverage)
        yield replace(described, answer=rival), judgments


def _answer_by_answer(
    result: ContrastResult, portion: Portion, smallest_effect: float, progress: Progress
) -> ContrastResult:
    split = _each_rival if portion.answer_scale.task_class.tested_as == "each rival" else _each_option
    questions = list(split(portion, result))
    by_answer = []
    for described, judgments in questions:
        claim = replace(portion.claim, choice=described.choice)
        analysed = described
        if described.judgments:
            analysed = analyse_contrast(described, claim, judgments, smallest_effect, lambda _: None)
        if len(questions) == 1:
            analysed = with_each_added_level(analysed, judgments.study, smallest_effect)
        by_answer.append(analysed)
        progress(len(by_answer) / len(questions))
    by_answer = with_correction(by_answer)
    notes = dict.fromkeys(note for one in by_answer if one.judgments for note in one.notes)
    return replace(result, by_answer=by_answer, effects=combined_effects(by_answer), notes=list(notes))
