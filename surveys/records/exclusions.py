"""Leaving participants out of the results: by rules set before opening, or by hand with a reason."""

from statistics import fmean, median
from typing import Any

from django.db import transaction
from django.http import Http404
from rest_framework.exceptions import ValidationError

from experiments.base.errors import Conflict
from experiments.design.document import ExclusionRules, Role
from experiments.design.materials import Materials
from experiments.design.validation import clean_text

from ..models import RELATIVE_REASONS, Participant
from .outliers import judge_sample, lock_sample, relative_reason
from .scores import LEAST_AGREEMENT, Scores, scores_of_participant

RULE_REASONS = {
    "screened": "screened out",
    "native": "not a native speaker",
    "checks": "failed attention checks",
    "known": "disagreed with known answers",
    "questions": "failed comprehension questions",
    "speed": "answered too fast",
}
ALL_RULE_REASONS = (*RULE_REASONS.values(), *RELATIVE_REASONS.values())
MEASURE_NAMES = {"known": "known answers", "questions": "comprehension questions"}


def _fails_known_answers(scores: Scores, rules: ExclusionRules) -> bool:
    if rules.least_known_answers is None:
        return rules.known_answers and scores.disagrees_with_known
    return scores.accuracy.get("known", 1) < rules.least_known_answers


def broken_rule(participant: Participant) -> str:
    """Why a participant who has just finished is excluded for their own answers, if they are."""
    experiment = participant.experiment
    rules = experiment.design.exclusion_rules
    scores = scores_of_participant(participant)
    broken = {
        "screened": participant.on_paper and experiment.questionnaire.screens_out(participant.background),
        "native": rules.non_native and participant.background.get("native") is False,
        "checks": rules.most_failed_checks is not None and scores.checks.count(False) > rules.most_failed_checks,
        "known": _fails_known_answers(scores, rules),
        "questions": scores.questions and fmean(scores.questions) < (rules.least_comprehension or 0),
        "speed": scores.times and median(scores.times) < (rules.least_median_rt_ms or 0),
    }
    return next((RULE_REASONS[rule] for rule, applies in broken.items() if applies), "")


def rule_descriptions(materials: Materials) -> list[str]:
    """Each rule in force, to follow “anyone who”."""
    design = materials.design
    rules = design.exclusion_rules
    most_failed = rules.most_failed_checks
    comprehension = rules.least_comprehension or 0
    failed = f"more than {most_failed} of the attention checks" if most_failed else "an attention check"
    scored = [part for part in materials.parts if part.stimuli and part.task.has_right_answers]
    are_binary = [part.task.is_binary() for part in scored]
    has_checks = any(other.source.role == Role.CHECK for part in scored for other in part.others)
    has_usual_standard = rules.known_answers and rules.least_known_answers is None
    least_known = rules.least_known_answers or 0
    right_half = " (a rating had to be on the right half of the scale)" if False in are_binary else ""
    in_force = {
        "was not a native speaker": rules.non_native and any(one.key == "native" for one in design.questions),
        f"failed {failed}": most_failed is not None and has_checks,
        "rated sentences known to be bad above those known to be good": has_usual_standard and False in are_binary,
        f"gave under {LEAST_AGREEMENT:.0%} of the known answers": has_usual_standard and True in are_binary,
        f"got under {100 * least_known:g}% of the known answers right{right_half}": least_known and scored,
        f"got under {comprehension:.0%} of the comprehension questions right": comprehension,
        f"had a median response time under {rules.least_median_rt_ms} ms": rules.least_median_rt_ms,
    }
    sample = "everyone in their group" if design.groups or design.grouping_question else "everyone"
    relative = [
        f"scored, on the {MEASURE_NAMES[measure]}, more than {sds:g} SD below the mean of {sample} who finished"
        for measure, sds in rules.relative_limits.items()
    ]
    return [description for description, applies in in_force.items() if applies] + relative


def is_excluded_by_rule(participant: Participant) -> bool:
    # Older records kept the flag when someone was included again and then excluded by hand.
    return participant.excluded_by_rule and participant.exclusion in ALL_RULE_REASONS


def is_reinstated(participant: Participant) -> bool:
    """Whether the researcher overruled a rule that excludes them."""
    return participant.excluded_by_rule and not participant.exclusion


def lock(participant: Participant) -> None:
    """Reload, and keep other writers out until the transaction ends."""
    lock_sample(participant.experiment)
    try:
        participant.refresh_from_db(from_queryset=Participant.objects.select_for_update(no_key=True))
    except Participant.DoesNotExist:  # They withdrew meanwhile.
        raise Http404 from None


def _decide(participant: Participant, reason: str, by_rule: bool) -> None:
    participant.exclusion = reason
    participant.excluded_by_rule = by_rule
    participant.save(update_fields=["exclusion", "excluded_by_rule"])


def _rule_broken_if_finished(participant: Participant) -> str:
    if participant.state != Participant.State.COMPLETE:
        return ""
    return broken_rule(participant) or relative_reason(participant)


def _refuse_if_changed(participant: Participant, seen: str | None, wanted: str) -> None:
    """`seen` is the exclusion that the researcher's page showed. A colleague or a rule may have decided since."""
    if seen is None or participant.exclusion in (seen, wanted):
        return
    now = f"excluded (“{participant.exclusion}”)" if participant.exclusion else "included again"
    raise Conflict(f"Participant {participant.number} was {now} after your page loaded. That decision stands.")


def judge_again(participant: Participant) -> None:
    """After a correction to their answers. What the researcher decided by hand stands."""
    is_undecided = not participant.exclusion and not is_reinstated(participant)
    if is_undecided or is_excluded_by_rule(participant):
        reason = broken_rule(participant)
        _decide(participant, reason, by_rule=bool(reason))
    participant.accuracy = None
    participant.save(update_fields=["accuracy"])
    judge_sample(participant.experiment)
    participant.refresh_from_db(fields=["exclusion", "excluded_by_rule"])


@transaction.atomic
def exclude(participant: Participant, reason: Any, seen: str | None = None) -> str:
    """Returns the earlier reason, if this one replaced it."""
    if participant.experiment.dealing.is_sealed:
        raise Conflict(
            "In SNAP only rules set before opening can exclude anyone, or any dissent could be explained away."
        )
    reason = " ".join(clean_text(reason or "", "The reason", 200).split())
    if not reason:
        raise ValidationError({"reason": ["Give a reason. It goes into the report."]})
    lock(participant)
    if participant.state == Participant.State.SCREENED_OUT:
        raise Conflict(
            f"Participant {participant.number} was screened out, and has no answers to exclude.", "screened-out"
        )
    _refuse_if_changed(participant, seen, reason)
    earlier = participant.exclusion
    if reason == earlier:
        return ""
    _decide(participant, reason, by_rule=False)
    return earlier


@transaction.atomic
def include(participant: Participant, seen: str | None = None) -> str:
    """Returns the reason for which they were excluded, if they were."""
    lock(participant)
    _refuse_if_changed(participant, seen, "")
    earlier = participant.exclusion
    if earlier:
        overrules = is_excluded_by_rule(participant) or bool(_rule_broken_if_finished(participant))
        _decide(participant, "", by_rule=overrules)
    return earlier


@transaction.atomic
def apply_rules_again(participant: Participant) -> None:
    """Undoes the overruling of a rule. SNAP allows this, as the rule was set before opening."""
    lock(participant)
    if is_reinstated(participant):
        reason = _rule_broken_if_finished(participant)
        _decide(participant, reason, by_rule=bool(reason))
