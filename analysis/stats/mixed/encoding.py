"""Turns a design into the kernel's problem, in coordinates where every parameter has about the same scale.

The kernel has no ordinal family, because none is needed. With F the logistic function and thresholds a > b,
F(a − η) − F(b − η) = F(a − η) · (1 − F(b − η)) · (1 − exp(b − a)). So a rating is a no at the threshold above it,
a yes at the threshold below it, and a factor that depends only on the gap between the two.
"""

from dataclasses import dataclass

import numpy as np

from ..inputs import DataError
from .design import Columns, Design, Grouping
from .islands import island_places
from .kernel.problem import Problem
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
    problem: Problem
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
        root = np.zeros((len(self.term_scales),) * 2)
        root[entries[:, 0], entries[:, 1]] = parameters[: len(entries)]
        return root


def encode(design: Design, answers: np.ndarray, priors: Priors | None, reml: bool) -> Encoding:
    groupings = sorted(design.groupings, key=lambda grouping: -len(grouping.labels) * len(grouping.terms))
    level, islands, places, sizes = _arrange_levels(groupings)
    z = np.concatenate([block.values for grouping in groupings for block in grouping.blocks])
    term_scales = np.sqrt(np.einsum("ij,ij->i", z, z) / z.shape[1])
    term_scales[term_scales == 0] = 1
    z /= term_scales[:, None]

    offsets = [0]
    entries: list[tuple[int, int]] = []
    pairs: list[tuple[int, int]] = []
    blocks = []
    for grouping, size in zip(groupings, sizes, strict=True):
        for block in grouping.blocks:
            terms = range(len(offsets) - 1, len(offsets) - 1 + len(block.names))
            blocks.append(slice(terms.start, terms.stop))
            triangle = [(row, column) for row in terms for column in range(terms.start, row + 1)]
            shared = terms[: grouping.rank]
            pairs += triangle
            entries += [(row, column) for row, column in triangle if row == column or column in shared]
            offsets += [offsets[-1] + size * (index + 1) for index in range(len(terms))]
    wide_terms = len(groupings[0].terms)
    slots = np.arange(offsets[wide_terms], offsets[-1]).reshape(-1, islands, sizes[-1] // islands).swapaxes(0, 1)

    fixed, y, counts = design.fixed, answers, np.zeros(0)
    if design.family == "ordinal":
        fixed, y, rows, counts = _as_yes_no(design, answers)
        z, level = z.take(rows, axis=1), level.take(rows, axis=1)
    thresholds = max(len(counts) - 1, 0)
    x, to_coefficients, kept = orthogonalise(fixed.values)
    if fixed.names and not len(x):
        raise DataError("Every fixed effect's column is zero throughout.")

    precision = np.zeros((len(x), len(x)))
    if priors and priors.coefficient_sd and design.family != "gaussian":
        precision = _prior_precision(to_coefficients, thresholds, priors.coefficient_sd)
    problem = Problem(
        linear=design.family == "gaussian",
        reml=reml,
        y=y,
        x=x,
        z=z,
        level=level,
        islands=islands,
        slots=np.ascontiguousarray(slots).reshape(islands, -1),
        wide_terms=wide_terms,
        offsets=np.array(offsets, dtype=np.int64),
        entries=np.array(entries, dtype=np.int64),
        pairs=np.array(pairs, dtype=np.int64),
        precision=precision,
        sd_rates=((priors.sd_rate or 0.0) if priors else 0.0) / term_scales,
        sd_power=float(priors.sd_shape - 1) if priors else 0.0,
        gaps=to_coefficients[1:thresholds] - to_coefficients[: max(thresholds - 1, 0)],
        gap_counts=counts[1:-1],
    )
    names = [name for name, keep in zip(fixed.names, kept, strict=True) if keep]
    aliased = [name for name, keep in zip(fixed.names, kept, strict=True) if not keep]
    return Encoding(
        problem, names, aliased, thresholds, counts, to_coefficients, groupings, places, term_scales, blocks
    )


def _arrange_levels(groupings: list[Grouping]) -> tuple[np.ndarray, int, list[np.ndarray], list[int]]:
    """The kernel's levels for each row, the number of islands, and each factor's places and their padded number."""
    if sum(len(grouping.terms) for grouping in groupings) > MOST_RANDOM_TERMS:
        raise DataError(f"A model can have at most {MOST_RANDOM_TERMS} random intercepts and slopes.")
    if len(groupings) == 1:
        count = len(groupings[0].labels)
        return groupings[0].level.astype(np.uint32)[None].repeat(3, axis=0), 1, [np.arange(count)], [count]
    wide, narrow = groupings
    islands, places, sizes = island_places(wide.level, narrow.level, (len(wide.labels), len(narrow.labels)))
    wide_effects, slots = sizes[0] * len(wide.terms), sizes[1] * len(narrow.terms) // islands
    if slots > MOST_NARROW_EFFECTS or wide_effects * slots > MOST_CROSSINGS:
        raise DataError(
            f"The model is too large, with {wide_effects:,} random effects crossed with {slots:,}. The smaller number "
            f"can be at most {MOST_NARROW_EFFECTS:,}, and their product {MOST_CROSSINGS:,}."
        )
    level = [places[0][wide.level], places[1][narrow.level], (places[1] % (sizes[1] // islands))[narrow.level]]
    return np.array(level, dtype=np.uint32), islands, places, sizes


def _as_yes_no(design: Design, answers: np.ndarray) -> tuple[Columns, np.ndarray, np.ndarray, np.ndarray]:
    """The logistic model's columns and answers, the rating behind each of its rows, and each used point's count."""
    used, point, counts = np.unique(answers.astype(int), return_inverse=True, return_counts=True)
    if len(used) < 2:
        raise DataError("Every answer is the same scale point, so there is nothing for an ordinal model to explain.")
    above_lowest, below_highest = np.flatnonzero(point > 0), np.flatnonzero(point < len(used) - 1)
    rows = np.concatenate([above_lowest, below_highest])
    threshold = np.concatenate([point[above_lowest] - 1, point[below_highest]])
    y = (np.arange(len(rows)) < len(above_lowest)).astype(float)
    labels = [design.scale_points[index] for index in used]
    names = [f"{labels[index]}|{labels[index + 1]}" for index in range(len(used) - 1)]
    values = np.concatenate(
        [-1.0 * (threshold == np.arange(len(names))[:, None]), design.fixed.values[1:].take(rows, 1)]
    )
    return Columns(names + design.fixed.names[1:], values), y, rows, counts.astype(float)


def _prior_precision(to_coefficients: np.ndarray, thresholds: int, sd: float) -> np.ndarray:
    scaled = to_coefficients / sd
    # Thresholds lie far apart on a long scale, so their prior is only wide enough to keep them finite.
    scaled[:thresholds] /= max(thresholds, 1)
    return scaled.T @ scaled
