"""The methods and results of a recipe with a formula, for a paper."""

from collections.abc import Iterator

from ..stats.fitted_models import IMPLAUSIBLE_SD, FittedModel, FormulaRecord, MarginalMeans, MeansContrast, TermTest
from ..stats.results import Result
from .model_numbers import estimate_test, size_in_words, term_subject
from .model_tables import means_subject
from .model_verdicts import (
    comparison_sentences,
    description,
    evidence,
    omission_sentences,
    overall_statement,
    untested_sentence,
)
from .names import condition_name, named, quoted
from .numbers import count, listed

MOST_CONTRASTS_LISTED = 12
KINDS = {
    "binomial": "a logistic mixed model",
    "ordinal": "an ordinal mixed model (cumulative logit)",
    "gaussian": "a linear mixed model",
}
CODINGS = {
    "treatment": "treatment coding",
    "sum": "sum coding (±1)",
    "half-sum": "sum coding (±0.5)",
    "helmert": "Helmert coding, which sets each level against those before it",
}


def row_sentences(record: FormulaRecord) -> Iterator[str]:
    """Which rows the model has, where that is not simply all of them."""
    if record.other_parts:
        parts = listed(list(map(quoted, record.other_parts)))
        yield f"The rows of {parts} were left out, and each person's answers to an item were paired across parts."
    if record.fillers:
        yield f"The model left out {count(record.fillers, 'row')} of fillers and checks."
    for column, rows in record.incomplete.items():
        yield f"The model left out {count(rows, 'row')} with no value of {named(column)}."
    if record.modelled_fillers:
        yield f"The model included {count(record.modelled_fillers, 'row')} of fillers and checks."
    if record.counted_once:
        yield (
            "An answer to a sentence that served several contrasts was counted once, under the first, which left "
            f"out {count(record.counted_once, 'row')}."
        )
    if record.sets_by_contrast:
        yield "Sets with the same label in different contrasts were taken to be different sets."


def double_counting_sentence(record: FormulaRecord) -> str:
    if not record.counted_twice:
        return ""
    return (
        f"Some sentences serve several contrasts, with different values of the predictors, so {record.counted_twice:,} "
        "of the model's rows repeat an answer. It takes them to be separate answers, which can distort its tests."
    )


def model_methods(result: Result) -> list[str]:
    record = result.formula_record
    if record is None:
        return []
    model = result.models[0]
    sentences = [*row_sentences(record), double_counting_sentence(record), *_model(model, record), *_tests(model)]
    if len(result.models) > 1:
        sentences.append(
            "We compared models on the same rows, fitted by maximum likelihood, by AIC and BIC, and by a "
            "likelihood-ratio test where one was nested in the other."
        )
    sentences += omission_sentences(record)
    if record.fuller_formula:
        sentences.append(f"The formula with that variation would be {named(record.fuller_formula)}.")
    return list(filter(None, sentences))


def _model(model: FittedModel, record: FormulaRecord) -> Iterator[str]:
    method = "restricted maximum likelihood" if model.reml else "maximum likelihood"
    if model.family != "gaussian":
        method += " with the Laplace approximation"
    yield (
        f"We fitted {KINDS[model.family]} to {count(model.rows, 'row')} by {method}. Its formula, in the syntax of "
        f"lme4 (Bates et al. 2015), was {named(' '.join(model.formula.split()))}."
    )
    if model.separated:
        yield "Some conditions had only the highest or the lowest answer, so the estimates come from weak priors."
    if record.outcomes and model.family == "binomial":
        yield f"It modelled the probability of {quoted(record.outcomes[1])}."
    elif record.outcomes:
        yield f"The answers were taken to run in the order {listed(list(map(quoted, record.outcomes)))}."
    if record.levels:
        orders = [_order(column, levels, model) for column, levels in record.levels.items()]
        yield f"Factors had {CODINGS[model.coding]}, with {listed(orders)}."


def _order(column: str, levels: list[str], model: FittedModel) -> str:
    if model.coding == "treatment":
        return f"{quoted(levels[0])} as the reference level of {named(column)}"
    if model.coding == "helmert":
        return f"{named(column)} in the order “{condition_name(levels)}”"
    return f"{quoted(levels[-1])} as the negative level of {named(column)}"


def _tests(model: FittedModel) -> Iterator[str]:
    if model.terms:
        kind = "F test with Satterthwaite's degrees of freedom" if model.family == "gaussian" else "Wald χ² test"
        yield (
            f"Each term had a type III {kind}, averaged over the levels of any other factors and with any other "
            "numeric predictors at their means."
        )
    if model.means:
        yield "Contrasts were between estimated marginal means (Searle et al. 1980), with equal weights for levels."
    if any(means.family_size > 2 for means in model.means):
        yield "Those among more than two means had Tukey's adjustment."


def model_paragraphs(result: Result) -> list[str]:
    record = result.formula_record
    if record is None:
        return []
    model = result.models[0]
    if not model.converged:
        return ["The model did not converge, so we draw no conclusions from it."]
    sentences = []
    if record.is_choice or not model.terms:
        sentences.append(overall_statement(model, record).in_full)
    for test in model.terms:
        sentences += _term(test, model, record)
    if record.omissions:
        sentences.append("These p values may be too low, as the model lacks random effects that the design calls for.")
    if IMPLAUSIBLE_SD in model.notes:
        sentences.append("A random standard deviation was implausibly large, so the estimates may be far too extreme.")
    if model.singular:
        sentences.append("The fit was singular: a variance was estimated as zero, or a correlation as ±1.")
    paragraphs = [" ".join(sentences), *(_contrasts(means, model) for means in model.means)]
    return list(filter(None, [*paragraphs, " ".join(comparison_sentences(result.models))]))


def _term(test: TermTest, model: FittedModel, record: FormulaRecord) -> Iterator[str]:
    if test.verdict is None:
        yield untested_sentence(test, model)
        return
    if described := description(test, model, record):
        yield described
    subject = term_subject(test.term, model)
    name = f"effect of {subject}" if len(test.variables) == 1 else f"{subject} interaction"
    if test.includes:
        name = f"term {subject}, which also covered {listed(list(map(named, test.includes)))},"
    if test.is_partial:
        name = f"testable part of the {name}"
    outcome = "was significant" if test.verdict == "reliable" else "did not reach significance"
    yield f"The {name} {outcome} ({evidence(test, model).replace('The slope for', 'the slope for', 1)})."


def _contrasts(means: MarginalMeans, model: FittedModel) -> str:
    if len(means.contrasts) > MOST_CONTRASTS_LISTED:
        return f"The {len(means.contrasts)} contrasts of {means_subject(means)} are in their table."
    adjustment = ", with Tukey's adjustment," if means.family_size > 2 else ""
    contrasts = "; ".join(_contrast(contrast, model) for contrast in means.contrasts)
    return f"The contrasts of {means_subject(means)}{adjustment} were: {contrasts}."


def _contrast(contrast: MeansContrast, model: FittedModel) -> str:
    words = f"“{condition_name(contrast.first)}” minus “{condition_name(contrast.second)}”"
    if contrast.within:
        words += " when " + listed([f"{named(name)} was {quoted(level)}" for name, level in contrast.within.items()])
    if contrast.value is None:
        return f"{words}, not estimable"
    return f"{words}, {size_in_words(contrast.value, model)}, {estimate_test(contrast.value)}"
