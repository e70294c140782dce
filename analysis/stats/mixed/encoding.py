"""Turns a design into the kernel's problem, in coordinates where every parameter has about the same scale.

The kernel has no ordinal family, because none is needed. With F the logistic function and thresholds a > b,
F(a − η) − F(b − η) = F(a − η) · (1 − F(b − η)) · (1 − exp(b − a)). So a rating is a no at the threshold above it,
a yes at the threshold below it, and a factor that depends only on the gap between the two.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..inputs import DataError
from .design import Columns, Design, Grouping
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
    groupings: list[Grouping]  # wide, then narrow
    places: list[np.ndarray]  # where the kernel has each of their levels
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

    offsets: list[int]
    entries: list[tuple[int, int]]
    pairs: list[tuple[int, int]]
    blocks: list[slice]


def _lay_out_terms(groupings: list[Grouping], sizes: list[int]) -> _RandomLayout:
    offsets = [0]
    entries: list[tuple[int, int]] = []
    pairs: list[tuple[int, int]] = []
    blocks = []
    for grouping, size in zip(groupings, sizes, strict=True):
        for block in grouping.blocks:
            first = len(offsets) - 1
            terms = range(first, first + len(block.names))
            blocks.append(slice(terms.start, terms.stop))
            triangle = [(row, column) for row in terms for column in range(first, row + 1)]
            shared = terms[: grouping.rank]
            pairs += triangle
            entries += [(row, column) for row, column in triangle if row == column or column in shared]
            for _ in terms:
                offsets.append(offsets[-1] + size)
    return _RandomLayout(offsets, entries, pairs, blocks)


def encode(design: Design, answers: np.ndarray, priors: Priors | None, reml: bool) -> Encoding:
    groupings = sorted(design.groupings, key=lambda grouping: -len(grouping.labels) * len(grouping.terms))
    level, (islands, places, sizes) = _arrange_levels(groupings)
    z = np.concatenate([block.values for grouping in groupings for block in grouping.blocks])
    term_scales = np.sqrt(np.einsum("ij,ij->i", z, z) / z.shape[1])
    term_scales[term_scales == 0] = 1
    z /= term_scales[:, None]

    layout = _lay_out_terms(groupings, sizes)
    wide_terms = len(groupings[0].terms)
    narrow_effects = np.arange(layout.offsets[wide_terms], layout.offsets[-1])
    slots = narrow_effects.reshape(-1, islands, sizes[-1] // islands).swapaxes(0, 1)

    fixed = design.fixed
    y = answers
    counts = np.zeros(0)
    if design.family == "ordinal":
        fixed, y, rows, counts = _as_yes_no(design, answers)
        z = z.take(rows, axis=1)
        level = level.take(rows, axis=1)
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
        level=level,
        islands=islands,
        slots=np.ascontiguousarray(slots).reshape(islands, -1),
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
        term_scales=term_scales,
        blocks=layout.blocks,
    )


def _arrange_levels(groupings: list[Grouping]) -> tuple[np.ndarray, Placement]:
    """The kernel's levels for each row, and where the factors' levels were put."""
    if sum(len(grouping.terms) for grouping in groupings) > MOST_RANDOM_TERMS:
        raise DataError(f"A model can have at most {MOST_RANDOM_TERMS} random intercepts and slopes.")
    if len(groupings) == 1:
        count = len(groupings[0].labels)
        level = groupings[0].level.astype(np.uint32)[None].repeat(3, axis=0)
        return level, Placement(islands=1, places=[np.arange(count)], sizes=[count])
    wide, narrow = groupings
    placement = island_places(wide.level, narrow.level, (len(wide.labels), len(narrow.labels)))
    wide_size, narrow_size = placement.sizes
    wide_effects = wide_size * len(wide.terms)
    slots = narrow_size * len(narrow.terms) // placement.islands
    if slots > MOST_NARROW_EFFECTS or wide_effects * slots > MOST_CROSSINGS:
        raise DataError(
            f"The model is too large, with {wide_effects:,} random effects crossed with {slots:,}. The smaller number "
            f"can be at most {MOST_NARROW_EFFECTS:,}, and their product {MOST_CROSSINGS:,}."
        )
    wide_places, narrow_places = placement.places
    within_island = narrow_places % (narrow_size // placement.islands)
    level = np.array([wide_places[wide.level], narrow_places[narrow.level], within_island[narrow.level]], np.uint32)
    return level, placement


def _as_yes_no(design: Design, answers: np.ndarray) -> tuple[Columns, np.ndarray, np.ndarray, np.ndarray]:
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
