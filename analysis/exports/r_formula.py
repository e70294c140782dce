"""A short R script for a recipe with a formula."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..stats.fitted_models import FittedModel, FormulaRecord, MarginalMeans
from ..stats.formulas.syntax import Formula, parse_formula
from ..stats.formulas.writing import written
from ..stats.results import Result
from .r_rows import column, is_plain_name, preparation_lines
from .r_text import literal

CONTRASTS = {"sum": "contr.sum", "half-sum": "contr.half", "helmert": "contr.helmert"}
PACKAGES = {"binomial": "lme4", "ordinal": "ordinal", "gaussian": "lmerTest"}


def formula_script(result: Result, file_name: str, participants: Sequence[int] | None) -> str:
    record = result.formula_record
    assert record
    assert result.preparation
    model = result.models[0]
    names = _names_in_r(record.columns)
    lines = preparation_lines(result, file_name, participants, record.columns)
    lines += _rows(record, result.preparation.part_column)
    lines += ["", *_columns(result, record, names)]
    lines += ["", f"library({PACKAGES[model.family]})", "library(emmeans)", *_options(model)]
    lines += ["", *_cautions(model), f"model <- {_fit(model, names)}", "print(summary(model))"]
    lines += _term_tests(model, record, names)
    for number, means in enumerate(model.means, 1):
        lines += ["", *_means(means, f"means{number}", model, names)]
    for number, other in enumerate(result.models[1:], 2):
        lines += ["", *_comparison(other, f"model{number}", names)]
    return "\n".join(lines) + "\n"


def _names_in_r(columns: list[str]) -> dict[str, str]:
    """Only a plain name can go into a formula, as source code. The other columns get a copy with such a name."""
    names = {}
    for number, name in enumerate(columns, 1):
        names[name] = name
        if not is_plain_name(name):
            names[name] = f"column{number}"
            while names[name] in columns:
                names[name] += "_"
    return names


def _rows(record: FormulaRecord, part_column: str) -> Iterator[str]:
    if record.other_parts:
        yield f"d <- d[!{column(part_column)} %in% {literal(record.other_parts)}, ]"
    yield f"d <- d[complete.cases(d[{literal(record.columns)}]), ]"
    if record.counted_once:
        yield "# A sentence that serves two contrasts has two rows, but was judged once."
        yield f"trial <- d[{literal(record.trial_columns)}]"
        yield "d <- d[!duplicated(trial) | duplicated(cbind(trial, d$contrast)), ]"
    if record.sets_by_contrast:
        yield 'd$set <- paste0(ifelse(is.na(d$contrast), d$role, d$contrast), ": ", d$set)'


def _columns(result: Result, record: FormulaRecord, names: dict[str, str]) -> Iterator[str]:
    formulas = [parse_formula(model.formula) for model in result.models]
    response = formulas[0].response
    groups = {name for formula in formulas for name in formula.group_columns}
    variables = [variable for formula in formulas for variable in formula.variables]
    # A number may be a predictor in one place and a label in another. R then makes a factor of it where it must.
    numbers = {
        one.column for one in variables if one.column not in record.levels or one.outermost not in ("", "factor")
    }
    for name in record.columns:
        value = f"as.numeric({column(name)})" if name in record.numbers else column(name)
        if name == response and record.outcomes:
            value = f"factor({value}, levels = {literal(record.outcomes)})"
        elif name == response and result.models[0].family == "ordinal":
            value = f"factor({value})"
        elif name in record.levels and name not in numbers:
            value = f"factor({value}, levels = {literal(record.levels[name])})"
        elif name in groups and name not in numbers:
            value = f"factor({value})"
        if value != column(names[name]):
            yield f"{column(names[name])} <- {value}"


def _options(model: FittedModel) -> Iterator[str]:
    if model.coding == "half-sum":
        yield "contr.half <- function(...) contr.sum(...) / 2"
    if model.coding in CONTRASTS:
        yield f'options(contrasts = c("{CONTRASTS[model.coding]}", "contr.poly"))'
    if model.family == "gaussian":
        yield 'emm_options(lmer.df = "satterthwaite", lmerTest.limit = nrow(d))'


def _cautions(model: FittedModel) -> Iterator[str]:
    if model.separated:
        yield "# Some conditions have only one answer. MiniJudge then uses weak priors, and R's estimates will differ."
    if model.singular or not model.converged:
        yield "# The fit is singular or hard to find, so R may warn, or end at slightly different estimates."


def _fit(model: FittedModel, names: dict[str, str]) -> str:
    text = written(_without_single_levels(parse_formula(model.formula), model), names.__getitem__)
    if model.family == "ordinal":
        return f"clmm({text}, data = d)"
    if model.family == "binomial":
        return f'glmer({text}, data = d, family = binomial,\n  control = glmerControl("bobyqa"))'
    checks = ', check.nobs.vs.nlev = "warning", check.nobs.vs.nRE = "warning"' if model.unidentified else ""
    return f'lmer({text}, data = d, REML = {literal(model.reml)},\n  control = lmerControl("bobyqa"{checks}))'


def _without_single_levels(formula: Formula, model: FittedModel) -> Formula:
    return replace(formula, random=tuple(block for block in formula.random if ":".join(block.group) in model.groups))


def _term_tests(model: FittedModel, record: FormulaRecord, names: dict[str, str]) -> Iterator[str]:
    if record.is_choice or not model.terms:
        yield 'print(summary(emmeans(model, ~ 1), infer = TRUE, type = "response"))'
    if not model.terms:
        return
    yield ""
    if model.family != "gaussian":
        yield "# Each term's chi-squared is its F.ratio times df1."
    elif any(test.df > 1 for test in model.terms):
        yield "# Where df1 is above 1, MiniJudge's df2 is found as in anova(model), and can differ a little from these."
    held = list(_held_values(model, names))
    if any("near(" in one for one in held):
        yield "near <- function(x, n) mean(x) + seq(-1, 1, length.out = n) * sd(x) / 50  # holds a number at its mean"
    at = f", at = list({', '.join(held)})" if held else ""
    yield f"tests <- joint_tests(model{at})"
    yield "print(tests)"


def _held_values(model: FittedModel, names: dict[str, str]) -> Iterator[str]:
    """joint_tests averages a number over its mean ± 1, which is the same as at its mean only for a straight line."""
    variables = [variable for term in parse_formula(model.formula).fixed for variable in term]
    for predictor in {one.column: one for one in model.predictors if not one.is_factor}.values():
        name = names[predictor.column]
        calls = [call for variable in variables if variable.column == predictor.column for call in variable.calls]
        if len(predictor.settings) == 2:
            yield f"{name} = range({column(name)})"
        elif any(call.function != "scale" for call in calls):
            yield f"{name} = near({column(name)}, {max(call.degree for call in calls) + 1})"


def _means(means: MarginalMeans, variable: str, model: FittedModel, names: dict[str, str]) -> Iterator[str]:
    request = " * ".join(names[name] for name in means.compared)
    if means.within:
        request += " | " + " * ".join(names[name] for name in means.within)
    # Left to itself, emmeans would take one factor to be nested in another, and give other means than were asked for.
    may_nest = any(test.includes or test.is_partial or not test.df for test in model.terms)
    yield f"{variable} <- emmeans(model, ~ {request}{', nesting = NULL' if may_nest else ''})"
    yield f"print({variable})"
    yield f"print(pairs({variable}, infer = TRUE))"
    if model.response_scale in ("probability", "geometric mean"):
        yield f'print(summary({variable}, type = "response"))'
        yield f'print(pairs({variable}, infer = TRUE, type = "response"))'


def _comparison(other: FittedModel, variable: str, names: dict[str, str]) -> Iterator[str]:
    assert other.comparison
    yield f"{variable} <- {_fit(other, names)}"
    both = f"refitML(model), refitML({variable})" if other.reml else f"model, {variable}"
    if not other.comparison.obstacle:
        yield f"print(anova(model, {variable}))"
    yield f"print(cbind(AIC({both}), BIC = BIC({both})$BIC))"
