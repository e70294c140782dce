"""A row about each participant, for the page, the API and the CSV."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from experiments.models import Experiment

from ..models import Participant, Trial, consent_version
from .scores import SCORED_FIELDS, scores_of

FEWEST_TO_VARY = 8  # Fewer answers can all be the same by chance.


def described(experiment: Experiment, participants: Sequence[Participant]) -> list[dict[str, Any]]:
    answers = defaultdict(list)
    trials = Trial.objects.ended().filter(participant__in=participants)
    for pk, *answer in trials.values_list("participant", *SCORED_FIELDS):
        answers[pk].append(tuple(answer))
    versions = {pk: consent_version(text) for pk, text in experiment.consent_texts.values_list("pk", "text")}
    rows = []
    for one in participants:
        scores = scores_of(experiment.materials, answers[one.pk])
        given = [answer[SCORED_FIELDS.index("value")] for answer in answers[one.pk]]
        values = [value for value in given if value is not None]
        rows.append(
            {
                "number": one.number,
                "status": one.status,
                "list": one.lists[0],
                "answered": len(values),
                "minutes": one.minutes,
                "median_rt_ms": scores.median_rt_ms,
                "checks_passed": sum(scores.checks),
                "checks": len(scores.checks),
                "questions_right": sum(scores.questions),
                "questions": len(scores.questions),
                "exclusion": one.exclusion,
                "on_paper": one.on_paper,
                "consent_version": versions[one.consent_id],
                "completion_code": one.completion_code,
                "comment": one.comment,
                "background": one.background,
                "never_varied": len(values) >= FEWEST_TO_VARY and len(set(values)) == 1,
                "assigned_group": "" if one.state == Participant.State.SCREENED_OUT else one.seat.assigned_group,
            }
        )
    return rows
