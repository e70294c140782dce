"""The rules that exclude someone for doing far worse than the rest of the sample.

Their outcome depends only on the answers of those who have finished: not on the order in which they did, nor on who is
excluded for any other reason. So everyone is judged again whenever those answers change.
"""

from collections import defaultdict
from statistics import mean, stdev

from experiments.models import Experiment

from ..models import RELATIVE_REASONS, Participant
from .scores import scores_of_participant


def lock_sample(experiment: Experiment) -> None:
    """Take this before any participant's lock. Two who finish together would otherwise each miss the other."""
    if experiment.design.exclusion_rules.relative_limits:
        experiment.lock()


def _finished(experiment: Experiment) -> list[Participant]:
    """Each one's accuracy is worked out once, so that a finish need not read everyone's trials."""
    fields = ("experiment", "place", "asked_group", "accuracy", "exclusion", "excluded_by_rule")
    finished = list(experiment.participants.filter(state=Participant.State.COMPLETE).only(*fields))
    for participant in finished:
        if participant.accuracy is None:
            participant.accuracy = scores_of_participant(participant).accuracy
            participant.save(update_fields=["accuracy"])
    return finished


def _far_below(shares: dict[int, float], sds: float) -> list[int]:
    if len(shares) < 2:
        return []
    # These functions are exact, so the order of the shares can't tip anyone over the line. Nor can rounding.
    least = mean(shares.values()) - sds * stdev(shares.values())
    return [pk for pk, share in shares.items() if share < least - 1e-9]


def _reasons(experiment: Experiment, finished: list[Participant]) -> dict[int, str]:
    """Each group is a sample of its own, or learners would be excluded for not being natives."""
    groups = defaultdict(list)
    for participant in finished:
        groups[participant.asked_group, participant.seat.assigned_group].append(participant)
    reasons: dict[int, str] = {}
    for measure, sds in experiment.design.exclusion_rules.relative_limits.items():
        for members in groups.values():
            shares = {one.pk: one.accuracy[measure] for one in members if one.accuracy and measure in one.accuracy}
            for pk in _far_below(shares, sds):
                reasons.setdefault(pk, RELATIVE_REASONS[measure])
    return reasons


def relative_reason(participant: Participant) -> str:
    """Why the sample as it stands would exclude them, if it would."""
    experiment = participant.experiment
    if not experiment.design.exclusion_rules.relative_limits:
        return ""
    return _reasons(experiment, _finished(experiment)).get(participant.pk, "")


def judge_sample(experiment: Experiment) -> None:
    """Under `lock_sample`. Other rules' exclusions stand, and so does whatever the researcher decided."""
    if not experiment.design.exclusion_rules.relative_limits:
        return
    finished = _finished(experiment)
    reasons = _reasons(experiment, finished)
    for participant in finished:
        is_undecided = not participant.exclusion and not participant.excluded_by_rule
        reason = reasons.get(participant.pk, "")
        if (is_undecided or participant.is_outlier) and reason != participant.exclusion:
            participant.exclusion = reason
            participant.excluded_by_rule = bool(reason)
            participant.save(update_fields=["exclusion", "excluded_by_rule"])
