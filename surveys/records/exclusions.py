"""Leaving participants out of the results: by rules set before opening, or by hand with a reason."""

from statistics import fmean, median
from typing import Any

from django.db import transaction
from django.http import Http404
from rest_framework.exceptions import ValidationError

from experiments.base.errors import Conflict
from experiments.design.document import Role
from experiments.design.materials import Materials
from experiments.design.validation import clean_text

from ..models import Participant
from .scores import LEAST_AGREEMENT, SCORED_FIELDS, scores_of

RULE_REASONS = {
    "screened": "screened out",
    "native": "not a native speaker",
    "checks": "failed attention checks",
    "known": "disagreed with known answers",
    "questions": "failed comprehension questions",
    "speed": "answered too fast",
}


def broken_rule(participant: Participant) -> str:
    """Why a participant who has just finished is excluded, if they are."""
    experiment = participant.experiment
    rules = experiment.design.exclusion_rules
    scores = scores_of(experiment.materials, participant.trials.ended().values_list(*SCORED_FIELDS))
    broken = {
        "screened": participant.on_paper and experiment.questionnaire.screens_out(participant.background),
        "native": rules.non_native and participant.background.get("native") is False,
        "checks": rules.most_failed_checks is not None and scores.checks.count(False) > rules.most_failed_checks,
        "known": rules.known_answers and scores.disagrees_with_known,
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
    in_force = {
        "was not a native speaker": rules.non_native and any(one.key == "native" for one in design.questions),
        f"failed {failed}": most_failed is not None and has_checks,
        "rated sentences known to be bad above those known to be good": rules.known_answers and False in are_binary,
        f"gave under {LEAST_AGREEMENT:.0%} of the known answers": rules.known_answers and True in are_binary,
        f"got under {comprehension:.0%} of the comprehension questions right": comprehension,
        f"had a median response time under {rules.least_median_rt_ms} ms": rules.least_median_rt_ms,
    }
    return [description for description, applies in in_force.items() if applies]


def is_excluded_by_rule(participant: Participant) -> bool:
    # Older records kept the flag when someone was included again and then excluded by hand.
    return participant.excluded_by_rule and participant.exclusion in RULE_REASONS.values()


def is_reinstated(participant: Participant) -> bool:
    """Whether the researcher overruled a rule that excludes them."""
    return participant.excluded_by_rule and not participant.exclusion


def lock(participant: Participant) -> None:
    """Reload, and keep other writers out until the transaction ends."""
    try:
        participant.refresh_from_db(from_queryset=Participant.objects.select_for_update(no_key=True))
    except Participant.DoesNotExist:  # They withdrew meanwhile.
        raise Http404 from None


def _decide(participant: Participant, reason: str, by_rule: bool) -> None:
    participant.exclusion = reason
    participant.excluded_by_rule = by_rule
    participant.save(update_fields=["exclusion", "excluded_by_rule"])


def _rule_broken_if_finished(participant: Participant) -> str:
    return broken_rule(participant) if participant.state == Participant.State.COMPLETE else ""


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
