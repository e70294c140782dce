"""Leaving participants out of the results: by rules set before opening, or by hand with a reason."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import Any

from django.db import transaction
from django.http import Http404
from rest_framework.exceptions import ValidationError

from experiments.base.errors import Conflict
from experiments.design.fields import clean_text
from experiments.design.materials import Item, Materials, materials_of
from experiments.design.questions import is_screened_out
from experiments.models import Expected, Experiment, Role

from ..models import Participant

# Mahowald et al. (2016) dropped people who chose the predicted sentence less often than this. That is fair over many
# contrasts and circular over a few, so with fewer than ten only fillers count.
LEAST_AGREEMENT, MANY_CONTRASTS = 0.6, 10
RULE_REASONS = {
    "screened": "screened out",
    "native": "not a native speaker",
    "checks": "failed attention checks",
    "known": "disagreed with known answers",
    "questions": "failed comprehension questions",
    "speed": "answered too fast",
}
ANSWER_FIELDS = ("first", "second", "value", "question_answer", "rt_ms")


@dataclass
class Scores:
    checks: list[bool] = field(default_factory=list)
    questions: list[bool] = field(default_factory=list)
    # Answers to what is known to be good and bad, from 0 to 1.
    known: dict[str, list[float]] = field(default_factory=lambda: {Expected.GOOD: [], Expected.BAD: []})
    times: list[int] = field(default_factory=list)

    @property
    def median_rt_ms(self) -> int | None:
        return round(median(self.times)) if self.times else None


def _expected(materials: Materials, item: Item) -> str:
    if item.contrast is None:
        return "" if item.source.role == Role.PRACTICE else item.source.expected
    starred = materials.contrasts[item.contrast].starred
    if len(materials.contrasts) < MANY_CONTRASTS or not starred:
        return ""
    return Expected.BAD if item.condition in starred else Expected.GOOD


def scores_of(experiment: Experiment, answers: Iterable[tuple[Any, ...]]) -> Scores:
    """From one participant's answered trials, as ANSWER_FIELDS."""
    materials, scores, (low, high) = materials_of(experiment), Scores(), experiment.answer_range
    for first, second, value, question_answer, rt_ms in answers:
        item = materials.items_showing(first, second)[0]
        if item.source.role == Role.PRACTICE:
            continue
        share = (item.response(first, value) - low) / (high - low)
        if expected := _expected(materials, item):
            scores.known[expected].append(share)
            if item.source.role == Role.CHECK:
                scores.checks.append(share > 0.5 if expected == Expected.GOOD else share < 0.5)
        if (right := item.is_right(question_answer)) is not None:
            scores.questions.append(bool(right))
        if rt_ms is not None:
            scores.times.append(rt_ms)
    return scores


def _disagrees(scores: Scores, binary: bool) -> bool:
    good, bad = scores.known[Expected.GOOD], scores.known[Expected.BAD]
    if binary:
        return bool(good or bad) and fmean(good + [1 - share for share in bad]) < LEAST_AGREEMENT
    return bool(good and bad) and fmean(bad) > fmean(good)


def broken_rule(participant: Participant) -> str:
    """Why a participant who has just finished is excluded, if they are."""
    experiment = participant.experiment
    rules, scores = (
        experiment.exclusion_rules,
        scores_of(experiment, participant.trials.exclude(value=None).values_list(*ANSWER_FIELDS)),
    )
    most_failed, fastest = rules["most_failed_checks"], rules["least_median_rt_ms"]
    broken = {
        "screened": participant.on_paper and is_screened_out(experiment, participant.background),
        "native": rules["non_native"] and participant.background.get("native") is False,
        "checks": most_failed is not None and scores.checks.count(False) > most_failed,
        "known": rules["known_answers"] and _disagrees(scores, not experiment.scale_labels),
        "questions": scores.questions and fmean(scores.questions) < (rules["least_comprehension"] or 0),
        "speed": fastest and scores.times and median(scores.times) < fastest,
    }
    return next((RULE_REASONS[rule] for rule, applies in broken.items() if applies), "")


def rule_descriptions(experiment: Experiment) -> list[str]:
    """Each rule in force, to follow “anyone who”."""
    rules, materials = experiment.exclusion_rules, materials_of(experiment)
    most_failed, comprehension = rules["most_failed_checks"], rules["least_comprehension"] or 0
    failed = f"more than {most_failed} of the attention checks" if most_failed else "an attention check"
    known = (
        "rated sentences known to be bad above those known to be good"
        if experiment.scale_labels
        else f"gave under {LEAST_AGREEMENT:.0%} of the known answers"
    )
    in_force = {
        "was not a native speaker": rules["non_native"] and any(one["key"] == "native" for one in experiment.questions),
        f"failed {failed}": most_failed is not None and materials.with_role(Role.CHECK),
        known: rules["known_answers"],
        f"got under {comprehension:.0%} of the comprehension questions right": comprehension,
        f"had a median response time under {rules['least_median_rt_ms']} ms": rules["least_median_rt_ms"],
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
    if participant.experiment.is_snap:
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
