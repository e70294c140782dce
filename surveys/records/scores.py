"""How a participant did on what has a known answer, and how fast."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import Any

from experiments.design.document import Role
from experiments.design.materials import Materials, Stimulus
from experiments.design.part_rules import COMPREHENSION

from ..models import Outcome, Participant, numbers_in

# Mahowald et al. (2016) dropped people who chose the predicted sentence less often than this. That is fair over many
# contrasts and circular over a few, so with fewer than ten only fillers count.
LEAST_AGREEMENT = 0.6
MANY_CONTRASTS = 10
SCORED_FIELDS = ("part", "shown", "outcome", "value", "replies", "rt_ms")
# An attention check that ends so is failed, or giving no answers would pass them all.
EVASIONS = (Outcome.TIMED_OUT, Outcome.CANT_RATE)


@dataclass
class Scores:
    checks: list[bool] = field(default_factory=list)
    questions: list[bool] = field(default_factory=list)
    known: list[bool] = field(default_factory=list)  # whether each binary answer was the known one
    all_known: list[bool] = field(default_factory=list)  # the same, with whether each rating was on the right half
    # Ratings of what is known to be good and bad, from 0 to 1.
    rated: dict[str, list[float]] = field(default_factory=lambda: {"good": [], "bad": []})
    times: list[int] = field(default_factory=list)

    @property
    def median_rt_ms(self) -> int | None:
        return round(median(self.times)) if self.times else None

    @property
    def accuracy(self) -> dict[str, float]:
        """The share right, on each measure that they were tested on."""
        measures = {"known": self.all_known, "questions": self.questions}
        return {measure: fmean(answers) for measure, answers in measures.items() if answers}

    @property
    def disagrees_with_known(self) -> bool:
        if self.known and fmean(self.known) < LEAST_AGREEMENT:
            return True
        good = self.rated["good"]
        bad = self.rated["bad"]
        return bool(good and bad) and fmean(bad) > fmean(good)


def _expected(materials: Materials, stimulus: Stimulus) -> str:
    if stimulus.contrast is None:
        return stimulus.source.expected
    starred = materials.contrasts[stimulus.contrast].starred
    if len(materials.contrasts) < MANY_CONTRASTS or not starred:
        return ""
    return "bad" if stimulus.condition in starred else "good"


def scores_of(materials: Materials, answers: Iterable[tuple[Any, ...]]) -> Scores:
    """From one participant's ended trials, as SCORED_FIELDS."""
    scores = Scores()
    for part_index, shown, outcome, value, replies, rt_ms in answers:
        part = materials.parts[part_index]
        numbers = numbers_in(shown)
        stimulus = part.showing(numbers)[0]
        if outcome in EVASIONS and stimulus.source.role == Role.CHECK and part.task.has_right_answers:
            scores.checks.append(False)
        if outcome != Outcome.ANSWERED or stimulus.source.role == Role.PRACTICE:
            continue
        expected = _expected(materials, stimulus)
        if expected and part.task.has_right_answers:
            response = part.task.response(value, stimulus.order_of(numbers))
            is_right = part.task.is_right(response, expected)
            scores.all_known.append(is_right)
            if part.task.is_binary():
                scores.known.append(is_right)
            else:
                scores.rated[expected].append(part.task.approval(response))
            if stimulus.source.role == Role.CHECK:
                scores.checks.append(is_right)
        reply = (replies or {}).get(COMPREHENSION)
        right_reply = stimulus.questioned.question_answer if stimulus.questioned else None
        if reply is not None and right_reply is not None:
            scores.questions.append(reply == right_reply)
        if rt_ms is not None:
            scores.times.append(rt_ms)
    return scores


def scores_of_participant(participant: Participant) -> Scores:
    return scores_of(participant.experiment.materials, participant.trials.ended().values_list(*SCORED_FIELDS))
