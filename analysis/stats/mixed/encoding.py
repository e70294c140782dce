"""Turns a design into the kernel's problem, in coordinates where every parameter has about the same scale.

The kernel has no ordinal family, because none is needed. With F the logistic function and thresholds a > b,
F(a − η) − F(b − η) = F(a − η) · (1 − F(b − η)) · (1 − exp(b − a)). So a rating is a no at the threshold above it,
a yes at the threshold below it, and a factor that depends only on the gap between the two.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..inputs import DataError
from .design import Columns, Grouping, ModelDesign
from .islands import Placement, island_places
from .kernel.problem import FittingProblem
from .kernel.setup import orthogonalise

MOST_NARROW_EFFECTS = 5_000
MOST_CROSSINGS = 50_000_000
MOST_RANDOM_TERMS = 64


@dataclass(frozen=True)
class Priors:
    """Weak priors: normal on each coefficient, and gamma on each random standard deviation.

    A linear model takes only the second, on standard deviations relative to the residual one.
    """

    coefficient_sd: float | None = 2.5
    sd_rate: float | None = 2.0
    sd_shape: float = 2.0

    def __post_init__(self) -> None:
        if not self.sd_shape > 1:
            raise DataError("The gamma prior's shape must be above 1, to keep a standard deviation above zero.")


@dataclass(frozen=True)
class Encoding:
    problem: FittingProblem
    names: list[str]  # of the coefficients that can be estimated
    aliased: list[str]  # of those that can't
    thresholds: int  # how many of the names are thresholds; they come first
    point_counts: np.ndarray  # how often each used scale point was chosen
    to_coefficients: np.ndarray  # times the kernel's β
    groupings: list[Grouping]  # the wide one, then the narrow ones
    places: list[np.ndarray]  # where the kernel has each of their levels
    term_ranges: dict[str, slice]  # by grouping factor, its rows of Λ
    term_scales: np.ndarray  # what each random term's column was divided by
    blocks: list[slice]  # of Λ

    def root(self, parameters: np.ndarray) -> np.ndarray:
        entries = self.problem.entries
        terms = len(self.term_scales)
        root = np.zeros((terms, terms))
        root[entries[:, 0], entries[:, 1]] = parameters[: len(entries)]
        return root


class _RandomLayout(NamedTuple):
    """Where the random terms stand in the kernel's vectors and in Λ. The problem and `Encoding` define the fields."""

    factor: list[int]
    term_ranges: dict[str, slice]
    offsets: list[int]
    entries: list[tuple[int, int]]
    pairs: list[tuple[int, int]]
    blocks: list[slice]


def _lay_out_terms(groupings: list[Grouping], sizes: list[int]) -> _RandomLayout:
    factor: list[int] = []
    term_ranges = {}
    offsets = [0]
    entries: list[tuple[int, int]] = []
    pairs: list[tuple[int, int]] = []
    blocks = []
    for position, grouping in enumerate(groupings):
        term_ranges[grouping.name] = slice(len(factor), len(factor) + len(grouping.terms))
        for block in grouping.blocks:
            first = len(offsets) - 1
            terms = range(first, first + len(block.names))
            blocks.append(slice(terms.start, terms.stop))
            triangle = [(row, column) for row in terms for column in range(first, row + 1)]
            shared = terms[: grouping.rank]
            pairs += triangle
            entries += [(row, column) for row, column in triangle if row == column or column in shared]
            for _ in terms:
                factor.append(position)
                offsets.append(offsets[-1] + sizes[position])
    return _RandomLayout(factor, term_ranges, offsets, entries, pairs, blocks)


def _slots(narrow_offsets: list[int], islands: int) -> np.ndarray:
    """Each island has an equal share of every narrow term's effects."""
    if islands == 1:
        return np.arange(narrow_offsets[0], narrow_offsets[-1])[None]
    shares = [np.arange(start, stop).reshape(islands, -1) for start, stop in pairwise(narrow_offsets)]
    return np.concatenate(shares, axis=1)


def encode(design: ModelDesign, answers: np.ndarray, priors: Priors | None, reml: bool) -> Encoding:
    groupings = sorted(design.groupings, key=lambda grouping: -len(grouping.labels) * len(grouping.terms))
    islands, places, sizes = _place_levels(groupings)
    level = np.array([own[grouping.level] for grouping, own in zip(groupings, places, strict=True)], np.uint32)
    z = np.concatenate([block.values for grouping in groupings for block in grouping.blocks])
    term_scales = np.sqrt(np.einsum("ij,ij->i", z, z) / z.shape[1])
    term_scales[term_scales == 0] = 1
    z /= term_scales[:, None]

    layout = _lay_out_terms(groupings, sizes)
    wide_terms = len(groupings[0].terms)

    fixed = design.fixed
    y = answers
    counts = np.zeros(0)
    if design.family == "ordinal":
        fixed, y, rows, counts = _as_yes_no(design, answers)
        z = z.take(rows, axis=1)
        level = level.take(rows, axis=1)
    island_level = level
    if islands > 1:
        island_level = level % (np.array(sizes, np.uint32)[:, None] // islands)
    thresholds = max(len(counts) - 1, 0)
    x, to_coefficients, kept = orthogonalise(fixed.values)
    if fixed.names and not len(x):
        raise DataError("Every fixed effect's column is zero throughout.")

    precision = np.zeros((len(x), len(x)))
    if priors and priors.coefficient_sd and design.family != "gaussian":
        precision = _prior_precision(to_coefficients, thresholds, priors.coefficient_sd)
    sd_rate = priors.sd_rate if priors and priors.sd_rate else 0.0
    problem = FittingProblem(
        linear=design.family == "gaussian",
        reml=reml,
        y=y,
        x=x,
        z=z,
        factor=np.array(layout.factor, dtype=np.int64),
        level=level,
        island_level=island_level,
        islands=islands,
        slots=_slots(layout.offsets[wide_terms:], islands),
        wide_terms=wide_terms,
        offsets=np.array(layout.offsets, dtype=np.int64),
        entries=np.array(layout.entries, dtype=np.int64),
        pairs=np.array(layout.pairs, dtype=np.int64),
        precision=precision,
        sd_rates=sd_rate / term_scales,
        sd_power=float(priors.sd_shape - 1) if priors else 0.0,
        gaps=to_coefficients[1:thresholds] - to_coefficients[: max(thresholds - 1, 0)],
        gap_counts=counts[1:-1],
    )
    return Encoding(
        problem=problem,
        names=[name for name, keep in zip(fixed.names, kept, strict=True) if keep],
        aliased=[name for name, keep in zip(fixed.names, kept, strict=True) if not keep],
        thresholds=thresholds,
        point_counts=counts,
        to_coefficients=to_coefficients,
        groupings=groupings,
        places=places,
        term_ranges=layout.term_ranges,
        term_scales=term_scales,
        blocks=layout.blocks,
    )


def _place_levels(groupings: list[Grouping]) -> Placement:
    """Where the kernel has each factor's levels. A model past the limits is refused here, before any costly step."""
    terms = sum(len(grouping.terms) for grouping in groupings)
    if terms > MOST_RANDOM_TERMS:
        raise DataError(
            f"A model can have at most {MOST_RANDOM_TERMS} random intercepts and slopes, and this has {terms}. "
            "Leave out the slopes of a factor with many levels. If those levels are a sample, as twenty verbs are, "
            "write (1 | Verb) in place of the factor."
        )
    counts = [len(grouping.labels) for grouping in groupings]
    placement = island_places([grouping.level for grouping in groupings], counts)
    effects = [size * len(grouping.terms) for grouping, size in zip(groupings, placement.sizes, strict=True)]
    slots = sum(effects[1:]) // placement.islands
    if slots > MOST_NARROW_EFFECTS or effects[0] * slots > MOST_CROSSINGS:
        others = " and ".join(grouping.name for grouping in groupings[1:])
        raise DataError(
            f"The model is too large: {effects[0]:,} random effects of {groupings[0].name} are crossed with {slots:,} "
            f"of {others}. The second number can be at most {MOST_NARROW_EFFECTS:,}, and their product "
            f"{MOST_CROSSINGS:,}. Leave out a slope or a grouping factor."
        )
    return placement


def _as_yes_no(design: ModelDesign, answers: np.ndarray) -> tuple[Columns, np.ndarray, np.ndarray, np.ndarray]:
    """The logistic model's columns and answers, the rating behind each of its rows, and each used point's count."""
    used, point, counts = np.unique(answers.astype(int), return_inverse=True, return_counts=True)
    if len(used) < 2:
        raise DataError("Every answer is the same scale point, so there is nothing for an ordinal model to explain.")
    above_lowest = np.flatnonzero(point > 0)
    below_highest = np.flatnonzero(point < len(used) - 1)
    rows = np.concatenate([above_lowest, below_highest])
    threshold = np.concatenate([point[above_lowest] - 1, point[below_highest]])
    y = (np.arange(len(rows)) < len(above_lowest)).astype(float)
    labels = [design.scale_points[index] for index in used]
    names = [f"{labels[index]}|{labels[index + 1]}" for index in range(len(used) - 1)]
    threshold_columns = -1.0 * (threshold == np.arange(len(names))[:, None])
    values = np.concatenate([threshold_columns, design.fixed.values[1:].take(rows, 1)])
    return Columns(names + design.fixed.names[1:], values), y, rows, counts.astype(float)


def _prior_precision(to_coefficients: np.ndarray, thresholds: int, sd: float) -> np.ndarray:
    scaled = to_coefficients / sd
    # Thresholds lie far apart on a long scale, so their prior is only wide enough to keep them finite.
    scaled[:thresholds] /= max(thresholds, 1)
    return scaled.T @ scaled
