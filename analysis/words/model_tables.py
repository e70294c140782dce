"""The tables of a model that was fitted from a formula."""

from collections.abc import Iterator

from ..stats.fitted_models import BackTransformed, Estimate, FittedModel, MarginalMeans
from .findings import sentence_case
from .model_numbers import places_for, plain_df, term_statistic, term_subject, with_interval
from .names import condition_name, named, quoted
from .numbers import count, listed, number, p_number
from .text_table import TextTable

INTERVAL = "95% interval"
RATIOS = {"probability": "Odds ratio", "geometric mean": "Ratio"}
SCALES = {
    "probability": "Estimates are in log odds, and the probabilities are those of a typical speaker and item.",
    "geometric mean": "Estimates are of natural logarithms.",
    "expected rating": (
        "Estimates are in log odds, on the underlying scale, where zero is the mean of the thresholds. The expected "
        "ratings are those estimates and their limits, read off the thresholds."
    ),
}
OBSTACLES = {
    "not nested": "has no test, as neither it nor model 1 is a simpler version of the other",
    "not converged": "has no test, as a fit did not converge",
}


def _test_header(model: FittedModel) -> list[str]:
    return ["Estimate", INTERVAL, "SE", *(["df", "t"] if model.family == "gaussian" else ["z"]), "p"]


def _test_cells(value: Estimate | None, model: FittedModel) -> list[str]:
    if value is None:
        return ["–"] * len(_test_header(model))
    places = places_for(value.se)
    cells = [*with_interval(value, places), number(value.se, places)]
    if value.df is not None:
        cells.append(plain_df(value.df))
    return [*cells, number(value.statistic), p_number(value.p)]


def _cells_with_interval(value: Estimate | BackTransformed | None) -> list[str]:
    if value is None:
        return ["–", "–"]
    return with_interval(value, places_for((value.upper - value.lower) / 4))


def terms_table(model: FittedModel) -> TextTable:
    rows = [
        [term_subject(test.term, model), term_statistic(test) if test.df else "–", p_number(test.p)]
        for test in model.terms
    ]
    note = (
        "Each is a Wald test of the whole term, averaged over the levels of other factors and with other numbers at "
        "their means. These tests don't depend on the coding."
    )
    return TextTable("Tests of terms", ["Term", "Test", "p"], rows, notes=[note])


def coefficients_table(model: FittedModel) -> TextTable:
    rows = [[named(term), *_test_cells(value, model)] for term, value in model.coefficients.items()]
    return TextTable("Coefficients", ["Term", *_test_header(model)], rows, notes=list(_coding_notes(model)))


def _coding_notes(model: FittedModel) -> Iterator[str]:
    factors = [predictor for predictor in model.predictors if predictor.is_factor]
    if model.coding == "treatment" and factors:
        references = [f"{quoted(factor.settings[0])} for {named(factor.label)}" for factor in factors]
        yield f"The reference {'level is' if len(factors) == 1 else 'levels are'} {listed(references)}."
        if any(len(test.variables) > 1 for test in model.terms):
            yield (
                "Beside an interaction, a simpler term's coefficient is its effect at the other factor's reference "
                "level, or where the other number is zero. The tests of terms give the average effects."
            )
        return
    for factor in factors:
        for name, codes in factor.codes.items():
            coded = [(code, level) for code, level in zip(codes, factor.settings, strict=True) if code]
            values = [f"{code:+g} for ".replace("-", "−") + quoted(level) for code, level in coded]
            if name in model.coefficients:
                yield f"{named(name)} is {listed(values)}."


def variance_tables(model: FittedModel) -> list[TextTable]:
    rows = [
        [named(one.group), named(one.term), *(number(size, places_for(size / 3)) for size in (one.sd, one.variance))]
        for one in model.variance_components
    ]
    sizes = listed([f"{count(levels, 'level')} of {named(group)}" for group, levels in model.groups.items()])
    note = f"There are {sizes}. The log likelihood is {number(model.log_likelihood)}."
    tables = [TextTable("Random effects", ["Group", "Term", "SD", "Variance"], rows, 2, [note])]
    if model.correlations:
        rows = [[named(one.group), *map(named, one.terms), number(one.correlation)] for one in model.correlations]
        tables.append(TextTable("Correlations of random effects", ["Group", "Term", "With", "r"], rows, 3))
    return tables


def means_subject(means: MarginalMeans) -> str:
    subject = " × ".join(map(named, means.compared))
    return f"{subject} within {' × '.join(map(named, means.within))}" if means.within else subject


def means_tables(model: FittedModel) -> list[TextTable]:
    return [table(means, model) for means in model.means for table in (_means_table, _contrasts_table)]


def _means_table(means: MarginalMeans, model: FittedModel) -> TextTable:
    columns = [*means.within, *means.compared]
    header = [*map(named, columns), "Estimate", INTERVAL, "SE"]
    if model.response_scale:
        header += [sentence_case(model.response_scale), INTERVAL]
    rows = []
    for mean in means.means:
        row = [*(named(mean.levels[column]) for column in columns), *_test_cells(mean.value, model)[:3]]
        if model.response_scale:
            row += _cells_with_interval(mean.response)
        rows.append(row)
    return TextTable(
        f"Estimated means of {means_subject(means)}", header, rows, len(columns), _means_notes(means, model)
    )


def _means_notes(means: MarginalMeans, model: FittedModel) -> list[str]:
    notes = [SCALES[model.response_scale]] if model.response_scale else []
    if means.averaged_over:
        notes.append(f"The levels of {listed(list(map(named, means.averaged_over)))} count equally.")
    for column, value in means.held_at.items():
        notes.append(f"{named(column)} is held at its mean, {number(value, places_for(abs(value) / 10))}.")
    if any(mean.value is None for mean in means.means):
        notes.append("A dash marks a mean that can't be estimated, as it needs a combination that has no answers.")
    return notes


def _contrasts_table(means: MarginalMeans, model: FittedModel) -> TextTable:
    header = [*map(named, means.within), "Contrast", *_test_header(model)]
    ratio = RATIOS.get(model.response_scale)
    if ratio:
        header += [ratio, INTERVAL]
    rows = []
    for contrast in means.contrasts:
        pair = f"{quoted(condition_name(contrast.first))} minus {quoted(condition_name(contrast.second))}"
        row = [*map(named, contrast.within.values()), pair, *_test_cells(contrast.value, model)]
        if ratio:
            row += _ratio_cells(contrast.ratio)
        rows.append(row)
    notes = []
    if means.family_size > 2:
        notes.append(f"The p values and intervals have Tukey's adjustment for comparing {means.family_size} means.")
    return TextTable(f"Contrasts of {means_subject(means)}", header, rows, len(means.within) + 1, notes)


def _ratio_cells(ratio: BackTransformed | None) -> list[str]:
    return ["–", "–"] if ratio is None else with_interval(ratio, places_for(ratio.estimate / 3))


def comparison_table(models: list[FittedModel]) -> TextTable:
    rows = []
    notes = [f"Model {position}: {named(model.formula)}" for position, model in enumerate(models, 1)]
    for position, model in enumerate(models, 1):
        row = [str(position), str(model.parameters), number(model.aic, 1), number(model.bic, 1)]
        test = model.comparison
        if test is None or test.obstacle:
            rows.append([*row, "–", "–", "–"])
        else:
            rows.append([*row, number(test.statistic), str(test.df), p_number(test.p)])
        if test and test.obstacle:
            notes.append(f"Model {position} {OBSTACLES[test.obstacle]}.")
        if test:
            notes += [f"Model {position}: {note}" for note in model.notes]
    notes.append(
        "All are fitted to the same rows by maximum likelihood, and each is tested against model 1. A lower AIC or "
        "BIC is better."
    )
    return TextTable("Comparison of models", ["Model", "Parameters", "AIC", "BIC", "χ²", "df", "p"], rows, 1, notes)


def all_tables(models: list[FittedModel]) -> list[TextTable]:
    return [coefficients_table(models[0]), *variance_tables(models[0]), *further_tables(models)]


def further_tables(models: list[FittedModel]) -> list[TextTable]:
    """Beyond the coefficients and the variances."""
    tables = [terms_table(models[0])] if models[0].terms else []
    tables += means_tables(models[0])
    if len(models) > 1:
        tables.append(comparison_table(models))
    return tables
