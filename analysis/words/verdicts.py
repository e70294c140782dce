"""What each effect comes to: whether it is there, whether it fits the prediction, and what it holds for."""

from dataclasses import dataclass
from typing import Literal

from ..stats.results import ALPHA, ContrastResult, Effect, Result, Snap, Verdict
from ..stats.scope import FEWEST_FOR_MODEL
from .coverage import scope_phrase, untested_sentence
from .findings import dependence, description, evidence_line, sentence_case
from .names import LABELS, condition_name, effect_name, named, quoted, subject_of
from .numbers import answer, count, listed, number, p_phrase, percent, proportion
from .remarks import remarks_on, several_answers_remarks

Tone = Literal["found", "contrary", "unclear"]
TONES: dict[Verdict, Tone] = {
    "as-predicted": "found",
    "partly-as-predicted": "unclear",
    "against-prediction": "contrary",
    "reliable": "found",
    "depends-on-scale": "unclear",
    "negligible": "found",
    "not-settled": "unclear",
}


@dataclass(frozen=True)
class Statement:
    """A verdict in words."""

    subject: str
    label: str
    tone: Tone
    sentence: str
    remarks: list[str]
    main: bool = True
    evidence: str = ""  # the size, its interval and the p value

    @property
    def in_full(self) -> str:
        return " ".join(filter(None, [self.sentence, self.evidence, *self.remarks]))


def main_effect_first(contrast: ContrastResult) -> list[Effect]:
    return sorted(contrast.effects, key=lambda effect: not effect.main)


def statements(contrast: ContrastResult, result: Result) -> list[Statement]:
    if contrast.snap and contrast.snap.n:
        return [_snap_statement(contrast, contrast.snap, result)]
    if contrast.untested:
        return [Statement("Answers", "Not tested", "unclear", untested_sentence(contrast), [])]
    return [_statement(effect, contrast, result) for effect in main_effect_first(contrast)]


def _statement(effect: Effect, whole: ContrastResult, result: Result) -> Statement:
    contrast = whole.source_of(effect)
    return Statement(
        subject=subject_of(effect),
        label=LABELS[effect.verdict],
        tone=TONES[effect.verdict],
        sentence=description(effect, contrast) + _conclusion(effect, contrast),
        remarks=[*several_answers_remarks(effect, whole), *remarks_on(effect, contrast, result)],
        main=effect.main,
        evidence="" if effect.p is None else evidence_line(effect, contrast),
    )


def _conclusion(effect: Effect, contrast: ContrastResult) -> str:
    """It follows the description, so it starts with a comma or a full stop."""
    compares_groups = any(factor in contrast.coverage.group_factors for factor in effect.factors)
    scope = scope_phrase(effect.scope, contrast, is_average=not compares_groups)
    if effect.is_claimed:
        claim = f". So {dependence(effect)}" if len(effect.factors) > 1 else ""
        return f"{claim}{_fit_with_prediction(effect)}. On average, this holds for {scope}."
    if effect.verdict == "depends-on-scale":
        return f". {scale_explanation(effect, contrast)}"
    if effect.verdict == "negligible":
        return f". On average, the {effect_name(effect)} is negligible for {scope}: {bound_phrase(effect)}."
    lean = " So far the answers lean against the prediction." if leans_against(effect) else ""
    if len(effect.factors) > 1:
        return f". Whether {dependence(effect)} stays open for {scope}.{lean}"
    doubt = "that could be chance"
    if effect.factors and len({answer(mean, contrast.answer_scale) for mean in effect.means}) == 1:
        doubt = "that leaves room for a difference"
    return f", but {doubt}. The question stays open for {scope}.{lean}"


def _fit_with_prediction(effect: Effect) -> str:
    if effect.verdict == "against-prediction":
        return ", against the prediction"
    if effect.verdict == "partly-as-predicted" and any(one.verdict == "against-prediction" for one in effect.within):
        return ", as predicted on average, though not in every group or part"
    if effect.verdict == "partly-as-predicted":
        return ", though not every unstarred condition is clearly better than every starred one"
    if effect.verdict == "reliable":
        return ""
    # Among several conditions, the stars say nothing of how the unstarred ones differ.
    return ". As predicted, the starred sentences fared worst" if len(effect.means) > 2 else ", as predicted"


def scale_explanation(effect: Effect, contrast: ContrastResult) -> str:
    underlying = contrast.answer_scale.underlying
    if effect.model and effect.model.significant and not effect.scales_agree:
        return (
            f"The mean answers and the model of the {underlying} behind them disagree about which way this effect "
            "goes, as can happen near the top or bottom of the answer scale."
        )
    return (
        f"The interaction shows in the answers as given but is not established in the {underlying} behind them, so it "
        "may be only separate effects that run into the top or bottom of the answer scale."
    )


def bound_phrase(effect: Effect) -> str:
    intervals = "its 95% interval lies" if effect.headline.size else "the 95% interval of every difference lies"
    return f"{intervals} within the smallest effect of interest, ±{number(effect.negligible_below)} log odds"


def leans_against(effect: Effect) -> bool:
    """A tie is not as predicted, but neither is it against the prediction."""
    differs = len(set(effect.means)) > 1 if effect.estimate is None else abs(effect.estimate) > 1e-6
    return effect.as_predicted is False and differs


def _snap_statement(contrast: ContrastResult, snap: Snap, result: Result) -> Statement:
    better = "the predicted sentence"
    if contrast.choice:
        better += f" ({quoted(contrast.choice.levels[0])})"
    if snap.mean is None or snap.lower_95 is None or snap.lower_99 is None or snap.wilson_95 is None:
        sentence = f"{snap.agreed} of {count(snap.n, 'speaker')} chose {better}, so there is no SNAP claim."
        remarks = [
            f"The dissent was on pair {listed(list(map(named, snap.dissenting_sets)))}. That does not show that the "
            "contrast is false, only that it is not unanimous. A full experiment can measure how strong it is."
        ]
        return Statement("SNAP", "No SNAP claim", "contrary", sentence, remarks)
    everyone = f"All {snap.n} speakers" if snap.n > 1 else "The one speaker"
    bound = f"with 95% confidence at least {percent(snap.lower_95)}"
    if result.interim and not contrast.effects[0].is_claimed:
        sentence = f"{everyone} so far chose {better}. The verdict waits for all {result.planned}."
        return Statement("SNAP", "Unanimous so far", "unclear", sentence, [])
    if not contrast.effects[0].is_claimed:
        sentence = (
            f"{everyone} chose {better}, but the survey closed short of the planned {result.planned}, so the planned "
            "verdict can no longer come."
        )
        remarks = [f"A study planned for {snap.n} would put agreement at about {percent(snap.mean)}, and {bound}."]
        return Statement("SNAP", LABELS["not-settled"], "unclear", sentence, remarks)
    sentence = (
        f"{everyone} chose {better}. In a full experiment about {percent(snap.mean)} of choices would agree, "
        f"and {bound}."
    )
    remarks = [
        f"The posterior mean is {proportion(snap.mean, 3)}, "
        f"with one-sided lower bounds of {proportion(snap.lower_95, 3)} "
        f"(95%) and {proportion(snap.lower_99, 3)} (99%). SNAP has no p value.",
        "The prior comes from 100 published English contrasts. Without it, the one-sided 95% Wilson bound is "
        f"{proportion(snap.wilson_95, 3)}.",
    ]
    return Statement("SNAP", LABELS["as-predicted"], "found", sentence, remarks)


def empty_cells_sentence(contrast: ContrastResult) -> str:
    """Which conditions have no answers, and what was compared instead."""
    empty = [f"“{condition_name(one.levels)}”" for one in contrast.conditions if not one.judgments]
    if not empty:
        return ""
    if len(empty) > 4:
        empty = [*empty[:3], f"{len(empty) - 3} other conditions"]
    gap = f"There are no answers for {listed(empty, 'or')}"
    if contrast.untested:
        return f"{gap}."
    analyses = max((one.analyses for one in contrast.tested), key=len)
    if not analyses:
        return f"{gap}, so nothing can be compared."
    compared = []
    for analysis in analyses:
        if any(factor.name not in [own.name for own in contrast.factors] for factor in analysis.factors):
            compared.append(f"the {len(analysis.conditions)} conditions that have answers are compared side by side")
        else:
            factors = [f"{named(factor.name)} ({condition_name(factor.levels)})" for factor in analysis.factors]
            compared.append(f"the factors are tested on the complete part, {' × '.join(factors)}")
    untested = " The prediction is not tested." if contrast.starred else ""
    return f"{gap}. {sentence_case(', and '.join(compared))}.{untested}"


def to_generalise(contrast: ContrastResult) -> str:
    """What it would take to speak of the construction in general."""
    if contrast.snap or not contrast.effects or contrast.effects[0].scope == "speakers and sets":
        return ""
    lacking = [
        f"at least {FEWEST_FOR_MODEL} {noun}s (this has {have})"
        for noun, have in (("speaker", contrast.participants), ("sentence set", contrast.sets))
        if have < FEWEST_FOR_MODEL
    ]
    return f"To speak of the construction in general, a study needs {listed(lacking)}." if lacking else ""


def tally_sentence(result: Result) -> str:
    tally = result.tally
    if not tally:
        return ""
    chance = f" If none were true, so many would be unlikely ({p_phrase(tally.p)})." if tally.p < ALPHA else ""
    if tally.predicted:
        return f"The answers support {tally.supported} of the {tally.claims} predictions.{chance}"
    return f"There is a reliable effect in {tally.supported} of the {tally.claims} contrasts.{chance}"


def caveats(result: Result) -> list[str]:
    """What must be read before any verdict."""
    found = []
    if result.simulated:
        found.append("These answers are simulated. No person gave them.")
    if result.standing == "planned":
        found.append(f"This analysis was planned: it was saved on {result.planned_on}, before the survey opened.")
    if result.standing == "exploratory":
        found.append("This analysis is exploratory: it was not saved in MiniJudge before data collection began.")
    if result.interim:
        found.append(
            f"Interim: {result.participants} of the {result.planned} planned participants count so far. Stopping "
            "because a result looks good makes a false one more likely."
        )
    return found
