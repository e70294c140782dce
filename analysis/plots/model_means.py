"""Figures of a model's estimated means."""

from collections import defaultdict
from functools import partial

from msgspec.structs import replace

from ..stats.fitted_models import FittedModel, FormulaRecord, MarginalMean
from ..stats.results import MOST_CONDITIONS, MOST_FACTORS, Interval, Result, StudyFactor
from ..words.findings import sentence_case
from ..words.model_numbers import as_read, measure_name
from ..words.names import named, quoted
from ..words.numbers import percent
from .arrangement import arranged
from .axes import Axis
from .charts import Point, rows_chart
from .figure import Figure
from .options import FigureOptions

CAPTION = "The model's means with 95% intervals, for a typical speaker and item."


def means_figures(result: Result) -> list[Figure]:
    """Of the means that were asked for; or else of each term that has only factors and is in no wider such term."""
    record = result.formula_record
    if record is None or not result.models[0].converged:
        return []
    model = result.models[0]
    tables = [asked.means for asked in model.means]
    if not tables:
        terms = [test for test in model.terms if _can_be_drawn(test.means)]
        widest = [test for test in terms if not any(set(test.variables) < set(other.variables) for other in terms)]
        tables = [test.means for test in widest]
    figures: list[Figure] = []
    for table in filter(_can_be_drawn, tables):
        axis = _axis(table, model, record)
        for where, means in _divided(table).items():
            figures.append(_figure(means, where, axis, len(figures) + 1, FigureOptions()))
    return figures


def _divided(means: list[MarginalMean]) -> dict[str, list[MarginalMean]]:
    """An axis, colours and panels hold three factors, so each level of a fourth has a figure of its own."""
    *others, last = means[0].levels
    if len(others) < MOST_FACTORS:
        return {"": means}
    by_level = defaultdict(list)
    for mean in means:
        where = f", where {named(last)} is {quoted(mean.levels[last])}"
        by_level[where].append(replace(mean, levels={column: mean.levels[column] for column in others}))
    return {where: own for where, own in by_level.items() if any(map(as_read, own))}


def _can_be_drawn(means: list[MarginalMean]) -> bool:
    return any(map(as_read, means)) and len(means) <= MOST_CONDITIONS and len(means[0].levels) <= MOST_FACTORS + 1


def _interval(mean: MarginalMean) -> Interval | None:
    value = as_read(mean)
    return Interval(value.estimate, value.lower, value.upper) if value else None


def _axis(means: list[MarginalMean], model: FittedModel, record: FormulaRecord) -> Axis:
    title = sentence_case(measure_name(model, record))
    if model.response_scale == "probability":
        return Axis(0, 1, title, percent)
    values = filter(None, map(as_read, means))
    return Axis.spanning([limit for value in values for limit in (value.lower, value.upper)], title)


def _figure(means: list[MarginalMean], where: str, axis: Axis, number: int, options: FigureOptions) -> Figure:
    columns = list(means[0].levels)
    title = f"Estimated means of {' × '.join(map(named, columns))}{where}"
    name = f"means-{number}"
    if len(columns) == 1:
        points = [Point(named(mean.levels[columns[0]]), _interval(mean)) for mean in means]
        return Figure(name, title, CAPTION, rows_chart(title, points, axis), options)
    factors = [StudyFactor(column, list(dict.fromkeys(mean.levels[column] for mean in means))) for column in columns]
    arrangement = arranged(factors, options)
    by_cell = {tuple(mean.levels[column] for column in columns): _interval(mean) for mean in means}
    chart = arrangement.means_chart(title, by_cell, axis)
    remake = partial(_figure, means, where, axis, number)
    return Figure(name, title, CAPTION, chart, arrangement.recorded_in(options), factors=columns, remake=remake)
