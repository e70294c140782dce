"""Covariates, further grouping factors and planned comparisons, in words."""

from collections.abc import Iterator

from ..stats.results import AnalysisRecord, ContrastResult, Covariate, Described, Effect
from .names import named
from .numbers import listed, number, p_phrase, significant_figures

DESCRIBED: dict[Described, str] = {
    "speakers": "speakers",
    "sets": "sets of items",
    "sentences": "items",
    "trials": "trials",
}


def _is_adjusted(record: AnalysisRecord) -> bool:
    return bool(record.covariates or (record.model and record.model.sampled))


def adjustment_notes(contrast: ContrastResult) -> Iterator[str]:
    record = next((one.analyses[0] for one in contrast.tested if one.analyses), None)
    if record is None:
        return
    for name, reason in record.left_out.items():
        yield f"This analysis leaves out {named(name)}, because {reason}."
    if record.covariates and record.terms:
        names = listed([named(covariate.name) for covariate in record.covariates])
        yield (
            f"The mixed model allows for {names}, and gives the factors' effects where each covariate is at its mean. "
            "The conditions' means, the exact tests, Myers' models and Mahowald et al.'s measures don't."
        )


def unconfirmed_remarks(effect: Effect, contrast: ContrastResult) -> Iterator[str]:
    """Why an effect with a significant p value is not claimed."""
    if effect.verdict != "not-settled" or not effect.headline.significant:
        return
    if effect.kind == "covariate":
        yield (
            f"The model finds it ({p_phrase(effect.headline.p)}), but the {effect.exact.method} doesn't "
            f"({p_phrase(effect.exact.p)}), so it may rest on a few speakers or items."
        )
    elif effect.significant and effect.model and any(map(_is_adjusted, contrast.analyses)):
        doubt = p_phrase(effect.model.p) if effect.scales_agree else "it goes the other way there"
        yield f"The model that allows for all that the recipe adds doesn't confirm it ({doubt})."


def _covariate_sentence(covariate: Covariate, record: AnalysisRecord) -> str:
    crossed = dict.fromkeys(named(record.factors[factor].name) for term in covariate.terms for factor in term)
    mean = number(covariate.mean) if abs(covariate.mean) < 1e-9 else significant_figures(abs(covariate.mean))
    sign = "−" if covariate.mean < -1e-9 else ""
    interactions = f", and crossed with {listed(list(crossed))}" if crossed else ""
    sd = significant_figures(covariate.sd)
    described = DESCRIBED[covariate.describes] if record.factors or covariate.describes != "sets" else "items"
    return (
        f"The covariate {named(covariate.name)}, which described {described}, was centred on its "
        f"mean ({sign}{mean}) and divided by its standard deviation ({sd}){interactions}."
    )


def adjustment_methods(record: AnalysisRecord, contrast: ContrastResult) -> Iterator[str]:
    if record.model and record.model.sampled:
        names = listed(list(map(named, record.model.sampled)))
        yield f"The model also took the values of {names} to be a sample, which limited its degrees of freedom."
    yield from (_covariate_sentence(covariate, record) for covariate in record.covariates)
    effects = [effect for effect in contrast.effects if effect.kind == "covariate"]
    if record.covariates and effects:
        degrees = listed(list(dict.fromkeys(f"{round(effect.headline.df or 0, 1):g}" for effect in effects)), "or")
        yield (
            f"Covariates were tested in that model, on {degrees} degrees of freedom. We claimed an effect of one only "
            "if a least-squares regression of the answers found it too, with standard errors from leaving out each "
            "speaker or set in turn (MacKinnon et al. 2023), and degrees of freedom from their effective number "
            "(Carter et al. 2017). Two standard deviations of a covariate counted as a "
            "factor's two levels in judging what was negligible."
        )
    if _is_adjusted(record) and any(not effect.rests_on_model for effect in contrast.effects):
        yield "We claimed what an exact test found only if that model found it too."


def comparison_methods(contrast: ContrastResult) -> Iterator[str]:
    effects = [effect for effect in contrast.effects if effect.kind == "comparison"]
    if not effects:
        return
    tests = listed(list(dict.fromkeys(f"the {effect.method}" for effect in effects)), "or")
    correction = ", with a correction across them (Holm 1979)" if len(effects) > 1 else ""
    made = f"{len(effects)} comparisons" if len(effects) > 1 else "one comparison"
    yield f"We made {made} of chosen conditions by {tests}{correction}. The conditions on each side weighed equally."
