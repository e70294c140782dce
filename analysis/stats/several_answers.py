"""One verdict for each effect, from a two-way analysis of each option, or of each rival to the predicted sentence."""

from dataclasses import replace

from .comparisons import holm
from .results import INTERCEPT, ContrastResult, Effect


def with_correction(by_answer: list[ContrastResult]) -> list[ContrastResult]:
    """Holm's, across the answers, since finding an effect in any one of them is a claim.

    A preference for the predicted sentence needs none: it is claimed only if every test finds it.
    """
    terms = dict.fromkeys(effect.term for one in by_answer for effect in one.effects)
    adjusted = {}
    for term in terms:
        effects = [_effect_named(one, term) for one in by_answer]
        adjusted[term] = holm([effect.p if effect else None for effect in effects])
    corrected = []
    for index, one in enumerate(by_answer):
        own = [replace(effect, answer=one.answer) for effect in one.effects]
        if len(by_answer) > 1:
            own = [_corrected(effect, adjusted[effect.term][index]) for effect in own]
        corrected.append(replace(one, effects=own, published_percentile=None))
    return corrected


def _effect_named(contrast: ContrastResult, term: str) -> Effect | None:
    return next((effect for effect in contrast.effects if effect.term == term), None)


def _corrected(effect: Effect, p: float | None) -> Effect:
    if effect.term == INTERCEPT and effect.as_predicted:
        return effect
    return effect.after_correction(p)


def combined_effects(by_answer: list[ContrastResult]) -> list[Effect]:
    """For each term, the effect of the one answer that decides its verdict."""
    combined = []
    for term in dict.fromkeys(effect.term for one in by_answer for effect in one.effects):
        effects = [effect for one in by_answer if (effect := _effect_named(one, term))]
        deciding = _against_closest_rival(effects) if term == INTERCEPT else min(effects, key=_strongest_first)
        needs_every_answer = deciding.verdict in ("as-predicted", "negligible")
        if needs_every_answer and len(effects) < len(by_answer):
            deciding = replace(deciding, verdict="not-settled", dissent=[])
        combined.append(deciding)
    return combined


def _p_or_one(effect: Effect) -> float:
    return 1.0 if effect.headline.p is None else effect.headline.p


def _strongest_first(effect: Effect) -> tuple[bool, bool, float]:
    """So a term is negligible only if it is so for every answer."""
    return (not effect.is_claimed, effect.verdict == "negligible", _p_or_one(effect))


def _against_closest_rival(effects: list[Effect]) -> Effect:
    if lost := [effect for effect in effects if effect.verdict == "against-prediction"]:
        return min(lost, key=_p_or_one)
    if unbeaten := [effect for effect in effects if effect.verdict != "as-predicted"]:
        return min(unbeaten, key=lambda effect: effect.means[0])
    weakest = max(effects, key=_p_or_one)
    narrower = [effect.scope for effect in effects if effect.scope != "speakers and sets"]
    return replace(weakest, scope=narrower[0]) if narrower else weakest
