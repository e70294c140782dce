"""The figures of each speaker's own effect, with its interval."""

from collections.abc import Iterator
from dataclasses import astuple

from ..stats.results import ContrastResult, Interval, SpeakerVariation
from ..words.names import condition_name
from .axes import Axis
from .charts import Point, ranked_chart
from .conditions import answer_axis
from .figure import Figure


def _in_percentage_points(size: Interval) -> Interval:
    lower, upper = (None if bound is None else 100 * bound for bound in (size.lower, size.upper))
    return Interval(100 * size.estimate, lower, upper)


def _figure(name: str, variation: SpeakerVariation, contrast: ContrastResult, size_label: str) -> Figure:
    sizes = [own.size for own in variation.own_effects]
    axis = answer_axis(contrast)  # A preference stays on the answers' own axis.
    reference = 0.5
    if size_label:
        if contrast.binary:
            sizes = list(map(_in_percentage_points, sizes))
        axis = Axis.around([bound for size in sizes for bound in astuple(size)], f"{size_label}, in {variation.scale}")
        reference = 0
    weaker = set(variation.dialects[1].speakers) if variation.dialects else set()
    points = [
        Point(f"speaker {own.speaker}", size, own.speaker in weaker)
        for own, size in zip(variation.own_effects, sizes, strict=True)
    ]
    title = f"By speaker: {condition_name(variation.group)}" if variation.group else "By speaker"
    caption = "Each dot is one speaker's own effect, allowing for which sentences they were given."
    if any(size.lower is not None for size in sizes):
        caption += (
            " The lines are 95% intervals. A speaker whose line crosses the dashed one may still have the effect."
        )
    chart = ranked_chart(title, points, "Speakers, from lowest to highest", axis, reference, "The second dialect")
    return Figure(name, title, caption, chart)


def speaker_figures(contrast: ContrastResult, size_label: str) -> Iterator[Figure]:
    """One for each group. A preference has no `size_label`."""
    for number, variation in enumerate(contrast.speaker_variation, 1):
        yield _figure("speakers" if number == 1 else f"speakers-{number}", variation, contrast, size_label)
