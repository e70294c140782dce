"""A short R script for a recipe without a formula."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..stats.results import AnalysisRecord, ContrastResult, Effect, ModelRecord, Result, Slope, Term
from .r_rows import column, is_plain_name, preparation_lines, z_score_lines
from .r_text import literal
lazy from ..judgments.frame import survey_column

OWN_NAMES = ("y", "rating", "participant", "set", "Judgment", "rows")  # in the script's table
GROUPS = {"speakers": "participant", "sets": "set", "Speaker": "participant", "Set": "set"}
INTRODUCTION = """\
# The headline model has weak priors, which lme4 and ordinal lack. This fits the plain maximum-likelihood model that
# stands beside it, which can take R some minutes. Its z tests give smaller p values than the headline's t tests.
# It leaves out corrections for several tests, and the jackknifed errors of any fitted lines."""


def menu_script(result: Result, file_name: str, columns: dict[str, str], participants: Sequence[int] | None) -> str:
    recipe = result.recipe
    record = result.preparation
    assert recipe
    assert record
    tested = [one for contrast in result.contrasts for one in contrast.tested if one.analyses]
    analyses = [(one, analysis) for one in tested for analysis in one.analyses]
    predictors = [*(recipe.groups or []), *recipe.covariates, *recipe.random]
    needs_z_scores = any(_exact_effects(one, analysis) and analysis.z_scores for one, analysis in analyses)
    keeps_given = recipe.transform.startswith("z-score")

    before_filters = list(z_score_lines(recipe, record)) if needs_z_scores and not keeps_given else []
    if keeps_given:
        before_filters = [f"d$.given <- suppressWarnings(as.numeric({column(recipe.response)}))"]
    lines = preparation_lines(result, file_name, participants, predictors, before_filters)
    lines += [f"d <- d[!{column(record.part_column)} %in% {literal(part)}, ]" for part in record.predicting_parts]
    lines.append(f"d <- d[complete.cases(d[{literal([recipe.response, *predictors])}]), ]")
    lines += ["whole <- d", "", INTRODUCTION]
    if any(analysis.bins for _, analysis in analyses):
        lines += ["", _shared_source("# Too many different ratings", "refit <-")]
    if any(_exact_effects(one, analysis) for one, analysis in analyses):
        lines += ["", "set.seed(2009)", "draws <- 20000", _shared_source("# Helmert contrasts", "# Too many different")]
    for number, (contrast, analysis) in enumerate(analyses, 1):
        lines += ["", *_analysis(result, contrast, analysis, columns, number)]
    if not analyses:
        lines.append(f"print(tapply({column(recipe.response)}, d$set, summary))  # Nothing was tested.")
    return "\n".join(lines) + "\n"


def _shared_source(start: str, end: str) -> str:
    """Functions of the usual script's."""
    source = Path(__file__).with_name("reproduce.R").read_text()
    return source[source.index(start) : source.index(end)].strip()


def _in_r(name: str, analysis: AnalysisRecord) -> str:
    """What the script's table calls a factor, a covariate or a grouping factor. Only the script's own have a dot."""
    names = [factor.name for factor in analysis.factors] + [covariate.name for covariate in analysis.covariates]
    names += analysis.plain_model.sampled if analysis.plain_model else []
    return name if is_plain_name(name) and name not in OWN_NAMES else f"column.{names.index(name) + 1}"


def _factor_names(analysis: AnalysisRecord) -> list[str]:
    return [_in_r(factor.name, analysis) for factor in analysis.factors]


def _exact_effects(contrast: ContrastResult, analysis: AnalysisRecord) -> list[Effect]:
    """The factors' effects whose headline is an exact test."""
    effects = [effect for effect in contrast.effects if effect.kind == "factor" and effect.term in analysis.terms]
    return [effect for effect in effects if not effect.rests_on_model]


def _analysis(
    result: Result, contrast: ContrastResult, analysis: AnalysisRecord, columns: dict[str, str], number: int
) -> Iterator[str]:
    title = f"{contrast.name}: {contrast.answer}" if contrast.answer else contrast.name
    yield f'cat("\\n==", {literal(title)}, "==\\n")'
    yield "d <- whole"
    yield from _rows(contrast, columns)
    whole = next(one for one in result.contrasts if any(own is contrast for own in one.tested))
    if contrast.answer and whole.choice:
        rival = whole.choice.levels.index(contrast.answer) + 1
        yield f"d <- d[{column(survey_column('chosen', columns))} %in% c(1, {rival}), ]"
    yield from _table(result, contrast, analysis, columns)
    factors = _factor_names(analysis)
    means = "function(y) exp(mean(y))" if contrast.answer_scale.is_logged else "mean"
    yield f"print(aggregate(y ~ {' + '.join(factors) or '1'}, x, {means}))"
    if _exact_effects(contrast, analysis):
        yield from _exact_tests(contrast, analysis, number)
    yield from _coding(analysis)
    if analysis.covariates:
        yield f"print(coef(lm(y ~ {' + '.join(_fixed_terms(analysis))}, x)))  # the fitted lines"
    if analysis.plain_model is None:
        yield "# There is no plain model: the answers are too few or too uniform for one."
        return
    yield from _model(result, contrast, analysis, number)


def _rows(contrast: ContrastResult, columns: dict[str, str]) -> Iterator[str]:
    coverage = contrast.coverage
    if coverage.contrast:
        yield f"d <- d[d$contrast %in% {literal(coverage.contrast)} & !is.na(d$set), ]"
    for name, values in coverage.where.items():
        yield f"d <- d[{column(survey_column(name, columns))} %in% {literal(values)}, ]"


def _table(
    result: Result, contrast: ContrastResult, analysis: AnalysisRecord, columns: dict[str, str]
) -> Iterator[str]:
    """`x`, whose columns have names that any formula can take."""
    assert result.recipe
    response = column(result.recipe.response)
    if contrast.answer and not contrast.choice:
        response = f"as.numeric({response} == {literal(contrast.answer)})"
    elif contrast.answer_scale.is_logged and result.recipe.transform != "log":
        response = f"log(as.numeric({response}))"
    else:
        response = f"as.numeric({response})"

    names = columns | {factor: survey_column(own, columns) for factor, own in contrast.coverage.added.items()}
    sources = {factor.name: column(names.get(factor.name, factor.name)) for factor in contrast.factors}
    side_by_side = f'paste({", ".join(sources.values())}, sep = ", ")'
    if analysis.factors != contrast.factors:  # Some conditions have no answers.
        kept = [", ".join(contrast.condition_levels[condition]) for condition in analysis.conditions]
        yield f"d <- d[{side_by_side} %in% {literal(kept)}, ]"
    yield f"x <- data.frame(y = {response}, participant = factor(d$participant), set = factor(d$set))"
    for own, factor in zip(_factor_names(analysis), analysis.factors, strict=True):
        yield f"x${own} <- factor({sources.get(factor.name, side_by_side)}, {literal(factor.levels)})"
    for covariate in analysis.covariates:
        yield f"x${_in_r(covariate.name, analysis)} <- as.vector(scale(as.numeric({column(covariate.name)})))"
    for name in analysis.plain_model.sampled if analysis.plain_model else []:
        yield f"x${_in_r(name, analysis)} <- factor({column(name)})"


def _exact_tests(contrast: ContrastResult, analysis: AnalysisRecord, number: int) -> Iterator[str]:
    factors = _factor_names(analysis)
    unit = "set" if analysis.scope == "sets" else "participant"
    yield f"binary <- {literal(contrast.binary)}"
    yield f"x$Judgment <- {'d$.z_score' if analysis.z_scores else 'x$y'}"
    yield f"codes <- c(lapply(x[{_vector(factors)}], as.integer), list(rows = seq_len(nrow(x))))"
    yield f"shape <- {_vector([len(factor.levels) for factor in analysis.factors])}"
    yield f"between <- Filter(function(f) all(ave(codes[[f]], x${unit}) == codes[[f]]), seq_along(shape))"
    yield f"exact{number} <- c("
    names = [factor.name for factor in analysis.factors]
    effects = _exact_effects(contrast, analysis)
    for effect in effects:
        term = [names.index(name) for name in effect.factors]
        label = ".".join(factors[factor] for factor in term) or "preference"
        call = f'exact_test(x, codes, shape, {_vector([factor + 1 for factor in term])}, "{unit}", between)'
        comma = "" if effect is effects[-1] else ","
        yield f"  {label} = {call}{comma}  # MiniJudge: {_shown(effect.exact_p)}"
    yield ")"
    yield f"print(exact{number})  # p values"


def _vector(values: list[str] | list[int]) -> str:
    return literal(values) if values else "integer()"


def _shown(value: float | None) -> str:
    return "none" if value is None else f"{value:.6g}"


def _codes(analysis: AnalysisRecord, slope: Slope) -> list[str]:
    """A slope's columns. With numbers for factors, each can have a variance by itself."""
    names = [""]
    for factor in slope.term:
        count = len(analysis.factors[factor].levels) - 1
        own = [f"{_factor_names(analysis)[factor]}.c{place if count > 1 else ''}" for place in range(1, count + 1)]
        names = [f"{earlier}:{name}" for earlier in names for name in own]
    if slope.covariate:
        names = [f"{name}:{_in_r(slope.covariate, analysis)}" for name in names]
    return [name.removeprefix(":") or "1" for name in names]


def _of_terms(analysis: AnalysisRecord, terms: list[Term], covariate: str = "") -> list[str]:
    return [name for term in terms for name in _codes(analysis, Slope(covariate, term))]


def _crossed(analysis: AnalysisRecord) -> str:
    each_factor = [_codes(analysis, Slope("", (factor,))) for factor in range(len(analysis.factors))]
    return " * ".join(f"({' + '.join(names)})" if len(names) > 1 else names[0] for names in each_factor) or "1"


def _apart(names: list[str], group: str) -> list[str]:
    return [f"(1 | {group})" if name == "1" else f"(0 + {name} | {group})" for name in names]


def _random_terms(analysis: AnalysisRecord, model: ModelRecord) -> Iterator[list[str]]:
    for effects in model.random:
        names = _of_terms(analysis, effects.terms)
        group = GROUPS[effects.unit]
        yield _apart(names, group) if effects.correlation == "none" else [f"({' + '.join(names)} | {group})"]
    groups = [GROUPS[name] for name in model.further] + [_in_r(name, analysis) for name in model.sampled]
    for group, slopes in zip(groups, [*model.further.values(), *model.sampled.values()], strict=True):
        yield _apart([name for slope in slopes for name in _codes(analysis, slope)], group)


def _coding(analysis: AnalysisRecord) -> Iterator[str]:
    for index, (own, factor) in enumerate(zip(_factor_names(analysis), analysis.factors, strict=True)):
        names = _codes(analysis, Slope("", (index,)))
        if len(factor.levels) == 2:
            yield f"x${names[0]} <- c(1, -1)[x${own}]"
        else:
            yield f"helmert <- apply(contr.helmert({len(factor.levels)}), 2, rev)[, {len(names)}:1]"
            yield f"x[{literal(names)}] <- scale(helmert, FALSE, sqrt(colMeans(helmert^2)))[x${own}, ]"


def _fixed_terms(analysis: AnalysisRecord) -> list[str]:
    slopes = [name for one in analysis.covariates for name in _of_terms(analysis, one.terms, one.name)]
    return [_crossed(analysis), *slopes]


def _model(result: Result, contrast: ContrastResult, analysis: AnalysisRecord, number: int) -> Iterator[str]:
    assert analysis.plain_model
    assert result.recipe
    fixed = _fixed_terms(analysis)
    terms = " +\n    ".join(" + ".join(line) for line in (fixed, *_random_terms(analysis, analysis.plain_model)))

    if contrast.binary:
        control = 'lme4::glmerControl("bobyqa")'
        yield f"model{number} <- lme4::glmer(\n  y ~ {terms},\n  x, binomial, control = {control})"
    else:
        ratings = "d$.given" if result.recipe.transform.startswith("z-score") else "x$y"
        yield f"x$rating <- {'categories' if analysis.bins else 'ordered'}({ratings})"
        yield f"model{number} <- ordinal::clmm(\n  rating ~ {terms},\n  data = x)"
    yield f"print(summary(model{number}))"
    if analysis is contrast.analyses[0] and contrast.plain_model:
        yield f"# MiniJudge's log likelihood: {contrast.plain_model.log_likelihood:.2f}"
    if analysis is contrast.analyses[-1]:
        yield from _comparisons(contrast, analysis, number)


def _comparisons(contrast: ContrastResult, analysis: AnalysisRecord, number: int) -> Iterator[str]:
    effects = [effect for effect in contrast.effects if effect.kind == "comparison"]
    if not effects:
        return
    factors = _factor_names(analysis)
    yield f"cells <- x[!duplicated(x[{literal(factors)}]), ]"
    yield f"cells <- model.matrix(~ {_crossed(analysis)}, cells[order({', '.join(f'cells${x}' for x in factors)}), ])"
    yield "weights <- rbind("
    for effect in effects:
        weights = ", ".join(f"{weight:.12g}" for weight in effect.weights)
        yield f"  c({weights}){'' if effect is effects[-1] else ','}"
    yield ") %*% cells[, -1, drop = FALSE]"
    yield "own <- colnames(weights)"
    yield f"size <- drop(weights %*% coef(summary(model{number}))[own, 1])"
    yield f"error <- sqrt(diag(weights %*% as.matrix(vcov(model{number}))[own, own] %*% t(weights)))"
    names = literal([effect.term for effect in effects])
    yield f"comparisons{number} <- data.frame(name = {names}, size, error, p = 2 * pnorm(-abs(size / error)))"
    yield f"print(comparisons{number})"
