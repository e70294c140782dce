"""The small print under a verdict."""

from collections.abc import Iterator

from ..stats.results import ALPHA, INTERCEPT, ContrastResult, Effect, Result
from .findings import comparison_phrase, ratio_sentences
from .names import LABELS, named, quoted
from .numbers import listed, number, p_phrase, percent, proportion, size_number, size_phrase
from .recipe_effects import unconfirmed_remarks
from .speakers import says_more_of_speakers, speaker_remarks

MOST_COMPARISONS_LISTED = 6


def remarks_on(effect: Effect, contrast: ContrastResult, result: Result) -> list[str]:
    return [
        *ratio_sentences(effect),
        *within_remarks(effect),
        *dissent_remarks(effect, contrast),
        *unconfirmed_remarks(effect, contrast),
        *_room_left(effect),
        *_underlying_scale(effect, contrast),
        *_no_p_value(effect),
        *_comparisons(effect),
        *_other_tests(effect, contrast),
        *_averaged_over(effect, contrast),
        *_several_contrasts(effect, result),
    ]


def several_answers_remarks(effect: Effect, contrast: ContrastResult) -> Iterator[str]:
    """Why the verdict quotes this option or rival, of several."""
    tested = len(contrast.by_answer)
    if tested < 2:
        return
    if contrast.choice and effect.term == INTERCEPT:
        predicted = quoted(contrast.choice.levels[0])
        if effect.verdict == "as-predicted":
            yield f"{predicted} beat each of its {tested} rivals, and this was the weakest of those tests."
        else:
            yield f"A preference for {predicted} is claimed only if it beats each of its {tested} rivals."
        return
    if contrast.choice:
        yield f"This is the clearest of the tests against {tested} rivals, and p is corrected for making them all."
    else:
        yield f"This is the clearest of {tested} options, each set against the rest. p is corrected for testing all."
    others = [
        quoted(one.answer)
        for one in contrast.by_answer
        if one.answer != effect.answer and any(own.term == effect.term and own.is_claimed for own in one.effects)
    ]
    if others:
        yield f"The effect is also reliable for {listed(others)}."


def within_remarks(effect: Effect) -> Iterator[str]:
    for factor in dict.fromkeys(one.factor for one in effect.within):
        verdicts = [
            f"{quoted(one.level)}, {LABELS[one.verdict].lower()} ({p_phrase(one.p_holm)})"
            for one in effect.within
            if one.factor == factor
        ]
        yield f"At each level of {named(factor)} alone, with Holm's correction: {'; '.join(verdicts)}."


def dissent_remarks(effect: Effect, contrast: ContrastResult) -> Iterator[str]:
    yield from speaker_remarks(effect, contrast)
    for dissent in effect.dissent:
        if dissent.unit == "speakers" and says_more_of_speakers(effect, contrast):
            continue  # This share takes speakers' effects to be normal, so it could contradict those remarks.
        if effect.is_claimed:
            yield (
                f"{dissent.unit.capitalize()} differ: the model estimates that about {percent(dissent.share)} of "
                f"{dissent.unit} would go the other way."
            )
        elif effect.verdict == "negligible":
            yield f"{dissent.unit.capitalize()} differ, so some may show an effect, in either direction."


def _room_left(effect: Effect) -> Iterator[str]:
    test = effect.headline
    if effect.verdict != "not-settled" or effect.p is None:
        return
    if test.smallest_p >= ALPHA:
        yield "With so few answers, not even a unanimous result could have been significant."
    elif test.detectable is not None:
        size = f"{size_number(test.detectable, test.scale)} {test.scale}"
        yield f"A study like this would usually find an effect of {size} or more. A smaller one may be there."
    else:
        yield "An effect too small for this study to find may still be there."


def _underlying_scale(effect: Effect, contrast: ContrastResult) -> Iterator[str]:
    """The test on the scale that the headline didn't use, where the verdict turns on it."""
    if effect.verdict == "negligible" and effect.significant:
        yield "It is significant, yet smaller than the smallest effect of interest."
    if effect.verdict not in ("depends-on-scale", "negligible"):
        return
    underlying = f"underlying {contrast.answer_scale.underlying}"
    if not effect.rests_on_model and effect.model:
        size = f"{size_phrase(effect.model.size, effect.model.scale)}; " if effect.model.size else ""
        yield f"The {effect.model.method} of the {underlying} gives {size}{p_phrase(effect.model.p)}."
        if effect.verdict == "depends-on-scale" and effect.model.significant and effect.scales_agree:
            needed = proportion(contrast.analyses[0].scale_check_alpha)
            yield f"With so few yeses and noes from each speaker, it would have to be under {needed}."
    elif effect.own_scale and effect.own_scale.significant:
        yield f"In {effect.own_scale.scale}, the {effect.own_scale.method} gives {p_phrase(effect.own_scale.p)}."
    if effect.verdict == "depends-on-scale" and effect.is_negligible:
        yield f"In the {underlying} it is negligible, within ±{number(effect.negligible_below)} log odds."


def _no_p_value(effect: Effect) -> Iterator[str]:
    if effect.p is not None:
        return
    reason = "No other table of answers has the same totals, so the exact conditional test has no p value."
    if effect.comparisons:
        yield f"{reason} Fisher's tests of each factor at each level of the other take its place."
    else:
        yield f"{reason} See the comparisons given with the interaction."


def _comparisons(effect: Effect) -> Iterator[str]:
    reliable = [comparison_phrase(comparison) for comparison in effect.comparisons if comparison.significant]
    is_of_interest = effect.is_claimed or effect.verdict == "depends-on-scale" or effect.p is None
    if reliable and is_of_interest and len(reliable) <= MOST_COMPARISONS_LISTED:
        yield f"Reliable after Holm's correction: {listed(reliable)}."


def _other_tests(effect: Effect, contrast: ContrastResult) -> Iterator[str]:
    if effect.rests_on_model and effect.verdict == "not-settled":
        if effect.kind != "covariate" and effect.exact.significant and not effect.headline.significant:
            limit = "speaks only of these sentences, and not of others like them"
            if any(record.covariates for record in contrast.analyses):
                limit = "allows for no covariate, and speaks only of these sentences"
            yield f"The {effect.exact.method} does find it ({p_phrase(effect.exact.p)}), but that {limit}."
        if not effect.scales_agree and effect.headline.size and abs(effect.headline.size.estimate) >= 0.005:
            yield "The means don't lean the way that the model does, as can happen when an effect is in doubt."
    if effect.plain and effect.main:
        size = f"{size_phrase(effect.plain.size, effect.plain.scale)}; " if effect.plain.size else ""
        yield f"Plain {effect.plain.method}, gives {size}{p_phrase(effect.plain.p)}."


def _averaged_over(effect: Effect, contrast: ContrastResult) -> Iterator[str]:
    wider = [other for other in contrast.effects if other.is_claimed and set(effect.factors) < set(other.factors)]
    others = dict.fromkeys(named(name) for other in wider for name in other.factors if name not in effect.factors)
    if others:
        yield f"This is an average: it depends on {listed(list(others))}."


def _several_contrasts(effect: Effect, result: Result) -> Iterator[str]:
    if result.tally and effect.is_claimed and effect.p_holm is not None and effect.p_holm >= ALPHA:
        tested = f"{result.tally.claims} contrasts"
        yield f"Allowing for testing {tested}, it could be chance (Holm {p_phrase(effect.p_holm)})."
