"""Which figures a result gets, and what goes in each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple, replace

from ..stats.curves import Curve
from ..stats.published import PRIOR_AGREEING, PRIOR_DISSENTING, published_differences
from ..stats.results import ContrastResult, Effect, Interval, Result, Unit
from ..words.agreement import is_about_agreement, lowest_agreement_first
from ..words.names import named, quoted, subject_of
from ..words.numbers import count, listed, percent, significant_figures
from .axes import Axis
from .charts import Point, density_chart, histograms_chart, lines_chart, ranked_chart, rows_chart, strips_chart
from .conditions import answer_axis, answer_noun, condition_label, conditions_figure, even_split, points_with_fillers
from .figure import Figure
from .speakers import speaker_figures


def figures_for(contrast: ContrastResult) -> list[Figure]:
    if contrast.choice and contrast.answers:
        return list(_choices(contrast))
    if len(contrast.by_answer) == 1:
        return figures_for(contrast.by_answer[0])
    if contrast.by_answer:
        return list(_each_option(contrast))
    if not any(condition.mean for condition in contrast.conditions):
        return []
    if contrast.snap:
        return [_snap(contrast)]
    if contrast.untested:
        return [conditions_figure(contrast)]
    return [
        conditions_figure(contrast),
        *_speakers(contrast),
        *_beside_fillers(contrast),
        *_units("sets", "set", contrast.by_set, contrast),
        *_order(contrast),
        *_distribution(contrast),
        *_published(contrast),
    ]


def _choices(contrast: ContrastResult) -> Iterator[Figure]:
    title = "Each sentence's share"
    points = [Point(named(level), Interval(share)) for level, share in contrast.shares_of_answers.items()]
    chart = rows_chart(title, points, Axis(0, 1, "Chosen", percent), even_split(contrast))
    yield Figure("shares", title, "Of all choices. The dashed line is chance.", chart)
    if contrast.factors:
        yield conditions_figure(contrast)


def _each_option(contrast: ContrastResult) -> Iterator[Figure]:
    for number, option in enumerate(contrast.by_answer, 1):
        figure = conditions_figure(option)
        name = figure.name if number == 1 else f"{figure.name}-{number}"
        yield replace(figure, name=name, title=f"{quoted(option.answer)}, by condition")


def _snap(contrast: ContrastResult) -> Figure:
    snap = contrast.snap
    assert snap is not None
    if snap.mean is None or not contrast.effects[0].is_claimed:
        points = [
            Point(f"Pair {unit.label}", Interval(unit.means[0] or 0), not unit.means[0]) for unit in contrast.by_set
        ]
        title = "Each pair"
        caption = "The choices of those who finished."
    else:
        bounds = {"95%": snap.lower_95, "99%": snap.lower_99}
        points = [Point(f"{level} bound", Interval(snap.mean, bound, 1)) for level, bound in bounds.items()]
        points.append(Point("95%, no prior", Interval(1, snap.wilson_95, 1), True))
        title = "What a full experiment would find"
        caption = "The expected share, with its one-sided lower bounds."
    return Figure("conditions", title, caption, rows_chart(title, points, answer_axis(contrast), 0.5))


def _size_label(effect: Effect) -> str:
    return " − ".join(map(named, effect.levels[0])) if len(effect.factors) == 1 else subject_of(effect)


def _speakers(contrast: ContrastResult) -> Iterator[Figure]:
    main = contrast.main_effect
    if main and contrast.speaker_variation:
        return speaker_figures(contrast, _size_label(main) if main.factors else "")
    return _units("speakers", "speaker", contrast.by_speaker, contrast)


def _beside_fillers(contrast: ContrastResult) -> Iterator[Figure]:
    """With one factor, the fillers are already in the figure of the conditions."""
    if contrast.baselines and len(contrast.factors) > 1:
        title = "Beside the fillers"
        chart = rows_chart(title, points_with_fillers(contrast), answer_axis(contrast))
        yield Figure("baseline", title, "Means with 95% intervals. The fillers' are over speakers.", chart)


def _units(name: str, noun: str, units: list[Unit], contrast: ContrastResult) -> Iterator[Figure]:
    """Each unit's own effect; or, where most lack the conditions for one, its mean in each condition that it has."""
    main = contrast.main_effect
    if len(units) < 2 or main is None:
        return
    title = f"By {noun}"
    axis = answer_axis(contrast)
    scored = [(unit, unit.score) for unit in units if unit.score is not None]
    if 2 * len(scored) <= len(units):
        chart = strips_chart(title, _means_by_condition(noun, units, contrast), axis)
        yield Figure(name, title, f"Each dot is one {noun}'s mean.", chart)
        return
    reference = 0.5  # A preference stays on the answers' own axis.
    if main.factors:
        reference = 0
        scale = "log units" if contrast.answer_scale.is_logged else "scale points"
        if contrast.binary:
            scale = "percentage points"
            scored = [(unit, score * 100) for unit, score in scored]
        axis = Axis.around([score for _, score in scored], f"{_size_label(main)}, in {scale}")
    points = [Point(f"{noun} {unit.label}", Interval(score), unit.odd) for unit, score in scored]
    chart = ranked_chart(title, points, f"{name.capitalize()}, from lowest to highest", axis, reference)
    yield Figure(name, title, _own_effects_caption(noun, units, main), chart)


def _means_by_condition(noun: str, units: list[Unit], contrast: ContrastResult) -> dict[str, list[Point]]:
    points: dict[str, list[Point]] = defaultdict(list)
    for unit in units:
        for condition, mean in zip(contrast.conditions, unit.means, strict=True):
            if mean is not None:
                points[condition_label(condition)].append(Point(f"{noun} {unit.label}", Interval(mean)))
    return points


def _own_effects_caption(noun: str, units: list[Unit], main: Effect) -> str:
    caption = f"Each dot is one {noun}'s own effect."
    if main.factors and main.estimate and main.scales_agree:
        side = "above" if main.estimate > 0 else "below"
        caption += f" Those {side} zero go the same way as the overall one."
    odd = [named(unit.label) for unit in units if unit.odd]
    if odd:
        caption += f" Set {listed(odd)} stands out from the rest: reread its sentences."
    return caption


def _order(contrast: ContrastResult) -> Iterator[Figure]:
    if len(contrast.order_bins) > 1 and len(contrast.conditions) <= 8:
        series = {
            condition_label(condition): [None if mean is None else Interval(mean) for mean in condition.by_order]
            for condition in contrast.conditions
        }
        title = "Across the survey"
        labels = [f"{position:.0f}" for position in contrast.order_bins]
        chart = lines_chart(
            title, labels, "Position in the survey", series, answer_axis(contrast), even_split(contrast)
        )
        caption = "A line that rises or falls suggests that answers changed as the survey went on."
        if len(series) > 1:
            caption = "Lines that draw together suggest satiation."
        if len(series) > 1 and contrast.myers_models:
            caption += " Myers' models test it."
        yield Figure("order", title, caption, chart)


def _distribution(contrast: ContrastResult) -> Iterator[Figure]:
    if contrast.binary:
        return
    low, high = contrast.answer_scale.answer_range
    bins = len(contrast.conditions[0].counts)
    step = 1.0
    first_centre = low
    if contrast.task_class.measurement == "continuous":
        step = (high - low) / bins
        first_centre = low + step / 2
    labels = [f"{first_centre + step * index:.3g}" for index in range(bins)]
    if contrast.answer_scale.is_logged:
        labels = [significant_figures(low * (high / low) ** ((index + 0.5) / bins)) for index in range(bins)]
    rows = {condition_label(condition): condition.counts for condition in contrast.conditions}
    noun = answer_noun(contrast)
    title = f"The {noun}s"
    caption = "Two peaks in one condition suggest two groups of speakers, or two readings."
    yield Figure("distribution", title, caption, histograms_chart(title, rows, labels, noun.capitalize()))


def _published(contrast: ContrastResult) -> Iterator[Figure]:
    if contrast.published_percentile is None:
        return
    title = "Among published contrasts"
    caption = (
        f"Stronger than {contrast.published_percentile:.0f}% of the 100 English contrasts of Mahowald et al. (2016)."
    )
    size = contrast.size_among_published
    if size is not None:
        sizes = published_differences()
        points = [*(Point("", Interval(other)) for other in sizes), Point("This contrast", Interval(size), True)]
        chart = ranked_chart(
            title, points, "Contrasts, weakest to strongest", Axis.around([*sizes, size], "Difference in z-scores"), 0
        )
    else:

        def density(share: float) -> float:
            return share ** (PRIOR_AGREEING - 1) * (1 - share) ** (PRIOR_DISSENTING - 1)

        chart = density_chart(
            title, density, contrast.effects[0].means[0], Axis(0, 1, "Chose the predicted sentence", percent)
        )
    yield Figure("published", title, caption, chart)


def _agreement(result: Result) -> Figure:
    title = "Agreement with each prediction"
    contrasts = [result.contrasts[index] for index in lowest_agreement_first(result)]
    points = [Point(named(one.name), one.preference, not one.effects[0].is_claimed) for one in contrasts]
    chart = rows_chart(title, points, Axis(0, 1, "Chose the predicted sentence", percent), 0.5)
    caption = "Estimates with 95% intervals. The dashed line is chance, and squares mark those that are not claimed."
    return Figure("forest-1", title, caption, chart)


def forest_figures(result: Result) -> list[Figure]:
    """A figure for each scale in use: of the claims if each is a prediction, and otherwise of every effect."""
    if len(result.contrasts) < 2:
        return []
    if is_about_agreement(result):
        return [_agreement(result)]
    all_predicted = all(contrast.has_prediction for contrast in result.contrasts)
    title = "The predictions" if all_predicted else "All effects"
    by_scale: dict[str, list[Point]] = defaultdict(list)
    for contrast in result.contrasts:
        for effect in contrast.effects:
            size = effect.headline.size
            if size and effect.p is not None and (effect.main or not all_predicted):
                label = named(contrast.name)
                if effect.factors and _size_label(effect) != label:
                    label += f": {_size_label(effect)}"
                if effect.answer:
                    label += f" ({named(effect.answer)})"
                by_scale[effect.headline.scale].append(Point(label, size, not effect.is_claimed))
    figures: list[Figure] = []
    for scale, points in by_scale.items():
        bounds = [bound for point in points if point.value for bound in astuple(point.value)]
        chart = rows_chart(title, points, Axis.around(bounds, f"Size, in {scale}"), 0)
        caption = "Effects with the 95% intervals of their headline tests. Squares mark those that are not claimed."
        figures.append(Figure(f"forest-{len(figures) + 1}", title, caption, chart))
    return figures


def curve_figure(curve: Curve, target: float) -> Figure:
    rates = {(point.sets, point.speakers): point.rate for point in curve.points}
    sizes = sorted({point.speakers for point in curve.points})
    series = {count(sets, "set"): [rates.get((sets, size)) for size in sizes] for sets in curve.set_counts}
    speakers = list(map(str, sizes))
    title = "Chance of finding the effect"
    chart = lines_chart(title, speakers, "Speakers", series, Axis(0, 1, "Found", percent), target)
    return Figure("curve", title, "The bars show the simulation error, as 95% intervals.", chart)
