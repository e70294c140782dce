"""How the answers were analysed, from each contrast's record of what was run, with the source of each method."""

from collections.abc import Iterator

from ..stats.results import AnalysisRecord, ContrastResult, Effect, Result, StudyFactor, TestKind
from .coverage import scope_phrase
from .names import named, quoted
from .numbers import NO_BREAK, listed, number, proportion
from .recipe_effects import adjustment_methods, comparison_methods
from .speakers import speaker_methods

EXACT_SOURCES: dict[TestKind, str] = {
    "sign flip": "Fisher 1935",
    "mcnemar": "McNemar 1947, as in Myers 2009",
    "fisher": "as in Myers 2009",
    "conditional": "as in Myers 2009",
    "permutation": "Pitman 1937",
    "welch": "Welch 1947",
}


def coding_sentence(factors: list[StudyFactor]) -> str:
    codings = []
    if any(len(factor.levels) == 2 for factor in factors):
        codings.append("factors of two levels were coded +1 for the first and −1 for the second")
    if any(len(factor.levels) > 2 for factor in factors):
        codings.append(
            "factors of more than two levels had Helmert contrasts, scaled to a mean square of 1, that set each level "
            "against those after it"
        )
    return f"In the models, {', and '.join(codings)}." if codings else ""


def _shared(words_by_name: dict[str, str]) -> list[str]:
    """Analyses that were made alike share their sentences."""
    names_by_words: dict[str, list[str]] = {}
    for name, words in words_by_name.items():
        names_by_words.setdefault(words, []).append(name)
    if len(names_by_words) == 1:
        return [words for words in names_by_words if words]
    return [f"For {listed(names)}: {words}" for words, names in names_by_words.items() if words]


def _name_of(one: ContrastResult) -> str:
    return f"{quoted(one.name)} ({named(one.answer)})" if one.answer else quoted(one.name)


def analysis_sentences(result: Result) -> list[str]:
    answered = [contrast for contrast in result.contrasts if contrast.judgments]
    tested = [one for contrast in result.contrasts for one in contrast.tested if one.effects]
    sentences = _shared({_name_of(contrast): " ".join(_treatment(contrast)) for contrast in answered})
    sentences += _shared({_name_of(one): " ".join(_contrast_method(one)) for one in tested})
    modelled = [record for one in tested for record in one.analyses if record.model]
    if modelled:
        sentences += _about_every_model(modelled, result)
    if result.tally:
        claims = "predictions" if result.tally.predicted else "contrasts"
        sentences.append(f"We also report p values corrected across the {result.tally.claims} {claims} (Holm 1979).")
    return [*sentences, *speaker_methods(result), *_about_items(result)]


def _treatment(contrast: ContrastResult) -> Iterator[str]:
    """What was done with the answers before any test."""
    task = contrast.task_class
    if contrast.details.outcomes:
        yield "Trials with no answer were left out."
    if task.is_logged():
        answers = "The responses" if contrast.answer_scale.quantity else "Magnitudes"
        yield f"{answers} were analysed as logarithms, and we report geometric means."
    if contrast.untested:
        yield "We describe the answers, and made no test."
    elif task.tested_as == "each rival":
        yield (
            "We tested the predicted sentence against each rival, in the trials where one of the two was chosen, and "
            "claimed a preference only if it beat them all. Other tests were corrected across the rivals (Holm 1979)."
        )
    elif len(contrast.by_answer) > 1:
        yield "We tested each option against the rest, and corrected across the options (Holm 1979)."
    elif contrast.by_answer:
        yield f"We analysed whether the answer was {quoted(contrast.by_answer[0].answer)}."
    for name in contrast.coverage.added:
        kind = "The speakers' group" if name in contrast.coverage.group_factors else "The part of the survey"
        yield f"{kind} was a further factor, {quoted(name)}, whose levels weighed equally."
    if any(effect.within for effect in contrast.effects):
        yield "We also tested the main effect at each such level, with a correction across the levels (Holm 1979)."
    if contrast.coverage.separations:
        yield "Some parts or groups were analysed separately, as their names show."


def _about_items(result: Result) -> Iterator[str]:
    if len({one.answer_scale for one in result.item_lists if one.answer_scale.has_ratings}) > 1:
        yield "Any z-scores were computed separately for each task and scale."
    flat_lists = [one for one in result.item_lists if one.role == "item"]
    if any(one.answer_scale.is_logged for one in flat_lists):
        yield "Items' means of magnitudes are geometric."
    if any(one.reliability is not None for one in flat_lists):
        yield "The reliability of the items' means is the one-way intraclass correlation of averages, ICC(1,k)."
    if any(item.role == "item" and item.estimate is not None for item in result.items):
        yield (
            "Items' shrunken estimates come from a mixed model with crossed intercepts for items and participants, "
            "logistic for binary answers, fitted by Schall's (1991) algorithm."
        )


def _contrast_method(contrast: ContrastResult) -> Iterator[str]:
    if contrast.snap and contrast.effects:
        yield "A unanimous result updates a Beta(5.9, 1.1) prior, and we report the posterior's one-sided lower bounds."
    for record in contrast.analyses:
        effects = [effect for effect in contrast.effects if effect.kind == "factor" and effect.term in record.terms]
        if record is not contrast.analyses[0]:
            yield "We also compared all the conditions as levels of one factor."
        if not effects or effects[0].rests_on_model:
            yield from _model_headline(record, effects, contrast)
        else:
            yield from _exact_headline(record, effects, contrast)
        if record is contrast.analyses[0]:
            yield from adjustment_methods(record, contrast)
        if record.plain_model:
            function = "lme4's glmer" if contrast.binary else "ordinal's clmm"
            formula = named(record.plain_model.formula)
            yield f"We also report {formula} by plain maximum likelihood with Wald tests, as {function} gives it."
    yield from comparison_methods(contrast)


def _model_name(record: AnalysisRecord, contrast: ContrastResult) -> str:
    assert record.model
    name = "a logistic mixed model" if contrast.binary else "a cumulative-logit mixed model (Liddell & Kruschke 2018)"
    return f"{name}, {named(record.model.formula)}"


def _model_details(record: AnalysisRecord, contrast: ContrastResult) -> Iterator[str]:
    assert record.model
    if record.bins:
        answer = "response" if contrast.answer_scale.quantity else "rating"
        yield (
            f"For the model, {answer}s were put into {record.bins} ordered bins: the lowest {answer}, the highest, and "
            "quantiles of those between."
        )
    for effects in record.model.random:
        if effects.correlation == "through the intercept" and len(effects.terms) > 1:
            yield f"The {effects.unit}' slopes correlated only through their intercept."
        if effects.by_group:
            yield f"Each group of {effects.unit} had variances of its own, with Bessel's correction (Welch 1947)."
    if record.second_model:
        yield (
            f"The sets' variances came from a second model, {named(record.second_model.formula)}, and their share of "
            "each effect's error was added to the speakers', as in Clark's (1973) quasi-F."
        )
    priors = record.priors
    yield (
        "The fit maximised the Laplace approximation to the likelihood with weak priors (Chung et al. 2013): "
        f"normal(0, {priors.coefficient_sd:g}) on coefficients, and gamma with shape {priors.sd_shape:g} and rate "
        f"{priors.sd_rate:g} on random standard deviations."
    )
    if record.terms:
        tested = "The factors' effects" if record.covariates else "Its effects"
        yield f"{tested} had two-tailed Wald t or F tests on {round(record.df or 0, 1):g} degrees of freedom."


def _model_headline(record: AnalysisRecord, effects: list[Effect], contrast: ContrastResult) -> Iterator[str]:
    model = _model_name(record, contrast)
    yield f"We fitted {model}, with the random slopes that the design calls for (Barr et al. 2013)."
    yield from _model_details(record, contrast)
    if any(len(effect.factors) > 1 for effect in effects):
        scores = "z-scores" if record.z_scores else "answers"
        yield (
            f"An interaction that exact tests found in the {scores}, but the model did not, was taken to depend on the "
            "scale (Loftus 1978; Wagenmakers et al. 2012)."
        )


def _exact_headline(record: AnalysisRecord, effects: list[Effect], contrast: ContrastResult) -> Iterator[str]:
    if record.z_scores:
        yield f"{'Responses' if contrast.answer_scale.quantity else 'Ratings'} were z-scored within participants."
    tests = dict.fromkeys(f"{effect.method} ({EXACT_SOURCES[effect.headline.kind]})" for effect in effects)
    yield f"We used the two-tailed {listed(list(tests))}, to speak of {scope_phrase(record.scope, contrast)}."
    if record.scope == "speakers and sets":
        yield "Every condition was unanimous, so we took the weaker of the tests across speakers and across sets."
    if not record.model:
        return
    yield f"We also fitted {_model_name(record, contrast)}."
    yield from _model_details(record, contrast)
    if any(len(effect.factors) > 1 for effect in effects):
        yield (
            "As a floor or ceiling can mimic an interaction (Loftus 1978; Wagenmakers et al. 2012), we claimed one "
            f"only if the model found it too, at p{NO_BREAK}<{NO_BREAK}{proportion(record.scale_check_alpha)}, or if "
            "everyone gave each condition the same one of two answers."
        )


def _about_every_model(records: list[AnalysisRecord], result: Result) -> Iterator[str]:
    if coding := coding_sentence([factor for record in records for factor in record.factors]):
        yield coding
    has_interaction = any(len(record.factors) > 1 for record in records)
    doubled = ", doubled for each further factor in an interaction" if has_interaction else ""
    yield (
        "We call an effect negligible if its 95% interval lies within a smallest effect of interest (Lakens 2017) of "
        f"±{number(result.smallest_effect)} log odds{doubled}."
    )
