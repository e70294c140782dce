"""The figure of a contrast's conditions: their means, or how the ratings were distributed."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import batched, pairwise, product

from ..stats.results import MOST_CONDITIONS, MOST_FACTORS, Condition, ContrastResult, Interval
from ..words.findings import chosen_answer, sentence_case
from ..words.items import baseline_label
from ..words.names import condition_name
from ..words.numbers import percent, significant_figures
from ..words.tables import interval_basis
from .arrangement import Arrangement, arranged
from .axes import Axis, LogAxis
from .canvas import Chart
from .charts import Point, rows_chart, shares_chart
from .figure import Figure
from .options import FigureOptions

TITLE = "By condition"
MOST_STRETCHES = 11  # of a bar


def answer_axis(contrast: ContrastResult) -> Axis:
    task = contrast.task_class
    low, high = contrast.answer_scale.answer_range
    if task.is_logged():
        return LogAxis(low, high, contrast.answer_scale.heading)
    if not contrast.binary:
        return Axis(low, high, sentence_case(contrast.answer_scale.measure().removeprefix("the ")))
    if task.compares or task.has_options:
        return Axis(0, 1, f"Chose {chosen_answer(contrast)}", percent)
    return Axis(0, 1, contrast.answer_scale.heading, percent)


def even_split(contrast: ContrastResult) -> float | None:
    if contrast.choice:
        return 1 / len(contrast.choice.levels)
    return 0.5 if contrast.task_class.compares else None


def answer_noun(contrast: ContrastResult) -> str:
    """A recipe may have put z-scores or times in place of the ratings."""
    return "value" if contrast.answer_scale.quantity else "rating"


def condition_label(condition: Condition) -> str:
    return condition_name(condition.levels) or "All items"


def conditions_figure(contrast: ContrastResult, options: FigureOptions | None = None) -> Figure:
    options = options or FigureOptions()
    arrangement = None
    if 1 <= len(contrast.factors) <= MOST_FACTORS and len(contrast.conditions) <= MOST_CONDITIONS:
        arrangement = arranged(contrast.factors, options)
        options = arrangement.recorded_in(options)
    if options.show == "distribution":
        caption = f"Each bar is one condition's {answer_noun(contrast)}s, from the lowest on the left to the highest."
        chart = _shares(contrast, arrangement)
    else:
        caption = f"Means with 95% intervals, {interval_basis(contrast)}."
        chart = _means(contrast, arrangement)
        if arrangement and arrangement.has_lines_to_compare(answer_axis(contrast), options):
            caption += " Lines that aren't parallel suggest an interaction."
    figure = Figure("conditions", TITLE, caption, chart, options, remake=partial(conditions_figure, contrast))
    if arrangement:
        figure = replace(figure, factors=[factor.name for factor in contrast.factors])
    if contrast.answer_scale.has_ratings and all(condition.counts for condition in contrast.conditions):
        views = {"means": "Means with intervals", "distribution": f"The distribution of {answer_noun(contrast)}s"}
        figure = replace(figure, views=views)
    return figure


def _means(contrast: ContrastResult, arrangement: Arrangement | None) -> Chart:
    axis = answer_axis(contrast)
    if arrangement and len(contrast.factors) > 1:
        means = {tuple(condition.levels): condition.mean for condition in contrast.conditions}
        return arrangement.means_chart(TITLE, means, axis, even_split(contrast))
    return rows_chart(TITLE, points_with_fillers(contrast), axis, even_split(contrast))


def points_with_fillers(contrast: ContrastResult) -> list[Point]:
    """The conditions' means, and then the baselines."""
    points = [Point(condition_label(condition), condition.mean) for condition in contrast.conditions if condition.mean]
    for one in contrast.baselines:
        label = sentence_case(baseline_label(one, contrast.baselines))
        points.append(Point(label, Interval(one.mean, one.lower, one.upper), highlighted=True))
    return points


def _shares(contrast: ContrastResult, arrangement: Arrangement | None) -> Chart:
    """The ratings take the colours, so the levels of the factor in colour become neighbouring bars."""
    together = math.ceil(len(contrast.conditions[0].counts) / MOST_STRETCHES)
    counts = {
        tuple(condition.levels): [sum(some) for some in batched(condition.counts, together, strict=False)]
        for condition in contrast.conditions
    }
    if arrangement:
        bars = list(product(arrangement.levels("axis"), arrangement.levels("colour")))
        labels = [condition_name([level for level in bar if level]) for bar in bars]
        panels = {
            arrangement.heading("panels", panel): [counts[arrangement.cell(*bar, panel)] for bar in bars]
            for panel in arrangement.levels("panels")
        }
    else:
        labels = [condition_label(condition) for condition in contrast.conditions]
        panels = {"": list(counts.values())}
    ranges = batched(_counted_ranges(contrast), together, strict=False)
    answers = [_range_name(some[0][0], some[-1][1]) for some in ranges]
    return shares_chart(TITLE, labels, panels, answers, f"Share of the {answer_noun(contrast)}s")


def _counted_ranges(contrast: ContrastResult) -> Sequence[tuple[str, str]]:
    """The lowest and the highest rating that each of a condition's counts covers."""
    low, high = contrast.answer_scale.answer_range
    bins = len(contrast.conditions[0].counts)
    if contrast.answer_scale.is_logged:
        return list(pairwise(significant_figures(low * (high / low) ** (edge / bins)) for edge in range(bins + 1)))
    if contrast.task_class.measurement == "continuous":
        return list(pairwise(_short(low + (high - low) * edge / bins) for edge in range(bins + 1)))
    return [(_short(low + point), _short(low + point)) for point in range(bins)]


def _short(value: float) -> str:
    rounded = round(value) if abs(value) >= 100 else float(f"{value:.3g}")
    return f"{rounded:g}".replace("-", "−")


def _range_name(lowest: str, highest: str) -> str:
    return lowest if lowest == highest else f"{lowest} to {highest}"
