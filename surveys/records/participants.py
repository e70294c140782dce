"""A row about each participant, for the page, the API and the CSV."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from experiments.models import Experiment

from ..models import Participant, Trial
from ..taking.enrolment import consent_version
from ..taking.session import completion_code
from .exclusions import ANSWER_FIELDS, scores_of

FEWEST_TO_VARY = 8  # Fewer answers can all be the same by chance.


def described(experiment: Experiment, participants: Sequence[Participant]) -> list[dict[str, Any]]:
    answers = defaultdict(list)
    trials = Trial.objects.filter(participant__in=participants, value__isnull=False)
    for pk, *answer in trials.values_list("participant", *ANSWER_FIELDS):
        answers[pk].append(tuple(answer))
    rows, versions = [], {pk: consent_version(text) for pk, text in experiment.consent_texts.values_list("pk", "text")}
    for one in participants:
        scores = scores_of(experiment, answers[one.pk])
        rows.append(
            {
                "number": one.number,
                "status": one.status,
                "list": one.lists[0],
                "answered": len(answers[one.pk]),
                "minutes": one.minutes,
                "median_rt_ms": scores.median_rt_ms,
                "checks_passed": sum(scores.checks),
                "checks": len(scores.checks),
                "questions_right": sum(scores.questions),
                "questions": len(scores.questions),
                "exclusion": one.exclusion,
                "on_paper": one.on_paper,
                "consent_version": versions[one.consent_id],
                "completion_code": completion_code(one),
                "comment": one.comment,
                "background": one.background,
                "never_varied": len(answers[one.pk]) >= FEWEST_TO_VARY
                and len({row[2] for row in answers[one.pk]}) == 1,
            }
        )
    return rows
