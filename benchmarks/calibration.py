"""How often the verdict claims an effect that isn't there, and one that is.

Arguments: the number of studies in each cell (1,000), then words that a cell's description must contain. A cell that
comes within two standard errors of its target gets four times as many studies.
"""

import sys
import zlib
from dataclasses import dataclass, field
from multiprocessing import Pool

import numpy as np

from analysis.planning.layouts import planned_layout
from analysis.stats.headline import Tests
from analysis.stats.power import finds_effect
from analysis.stats.study import Study, Term
from experiments.design.document import Factor
from experiments.design.lists import ListPlan
from experiments.tasks import TASKS

from .populations import FITTED, Even, Fitted, Uneven, scope_of
from .recipe_cells import WithComparison, WithCovariate

MOST_FALSE_POSITIVES = 0.065
LATIN = "latin-square"
F = (0,)
G = (1,)
FG = (0, 1)
FGH = (0, 1, 2)


@dataclass(frozen=True)
class Cell:
    task: str
    distribution: str
    speakers: int | tuple[int, ...]  # or how many are on each list
    sets: int
    term: Term = FG
    levels: tuple[int, ...] = (2, 2)
    between: str = ""  # what the first factor varies between
    population: Even | Fitted | Uneven | WithCovariate | WithComparison = field(default_factory=Even)
    least_power: float | None = None  # where the effect is real
    has_target: bool = True

    def __str__(self) -> str:
        speakers = "+".join(map(str, self.speakers)) if isinstance(self.speakers, tuple) else self.speakers
        tested = ["preference", "main effect", "interaction", "three-way interaction"][len(self.term)]
        if isinstance(self.population, WithCovariate):
            tested = ["slope", "slope by a factor", "slope by an interaction"][len(self.term)]
        if isinstance(self.population, WithComparison):
            tested = "comparison"
        if self.levels:
            tested = f"{'×'.join(map(str, self.levels))} {tested}"
        if self.term == G:
            tested += " of the second factor"
        if self.between:
            tested += f", between {self.between}"
        if self.least_power is not None:
            tested += ", **true effect**"
        return f"{self.population} | {self.task} | {self.distribution} | {speakers} × {self.sets} | {tested}"

    def layout(self) -> Study:
        factors = [Factor(name, "abcd"[:levels]) for name, levels in zip("FGH", self.levels, strict=False)]
        if self.between:
            factors[0] = Factor("F", factors[0].levels, self.between == "speakers", self.between == "sets")
        compares = TASKS[self.task].compares
        if compares:
            factors.insert(0, Factor("Choice", "ab"))
        plan = ListPlan(factors, self.distribution, compares)
        if isinstance(self.speakers, int):
            return planned_layout(plan, self.task, self.speakers, self.sets)
        lists = [number for number, size in enumerate(self.speakers, 1) for _ in range(size)]
        return planned_layout(plan, self.task, lists, self.sets)


POWER = [
    Cell("yes-no", "all", 10, 10, population=Even(0.3, effect=0.6), least_power=0.77),
    Cell("yes-no", LATIN, 24, 16, population=Even(0.3, effect=0.6), least_power=0.91),
    *(
        Cell(task, LATIN, speakers, sets, population=Fitted(name, with_interaction=True), least_power=0)
        for name in ("uneven", "near-ceiling")
        for task, speakers, sets in [("yes-no", 24, 16), ("yes-no", 48, 24), ("likert", 24, 16)]
    ),
]
EVEN = [
    Cell("yes-no", "all", 6, 1, F, (2,)),
    Cell("yes-no", "all", 8, 4),
    Cell("yes-no", "all", 24, 4, population=Even(intercept=2.5)),
    Cell("yes-no", LATIN, (18, 6), 4, F, (2,), population=Even(0)),
    Cell("yes-no", LATIN, 24, 4, population=Even(missing=0.15)),
    Cell("yes-no", "between", 24, 1, F, (2,)),
    Cell("yes-no", "between", 48, 1),
    Cell("yes-no", "between", (9, 3, 6, 6), 6),
    Cell("yes-no", "all", 4, 12),
    Cell("yes-no", "all", 10, 10),
    Cell("yes-no", "all", 10, 10, population=Even(0)),
    Cell("yes-no", LATIN, 8, 8, population=Even(1)),
    Cell("yes-no", LATIN, 24, 16),
    Cell("yes-no", LATIN, (12, 3, 6, 3), 16, population=Even(missing=0.15)),
    Cell("yes-no", LATIN, 24, 16, population=Even(intercept=3)),
    Cell("yes-no", LATIN, 48, 24),
    Cell("yes-no", "all", 8, 16, F, between="speakers"),
    Cell("yes-no", "all", 24, 8, F, between="sets"),
    Cell("yes-no", "between", 12, 12),
    Cell("yes-no", LATIN, 18, 12, F, (3,)),
    Cell("yes-no", "all", 8, 8, FGH, (2, 2, 2)),
    Cell("forced-choice", "all", 12, 4, (), ()),
    Cell("forced-choice", "all", 12, 12, (), ()),
    Cell("forced-choice", "all", 48, 8, (), ()),
    Cell("forced-choice", "all", 32, 24, F, (2,), between="sets"),
    Cell("likert", "all", 12, 2),
    Cell("likert", "between", 16, 4, F, (2,)),
    Cell("likert", "all", 10, 10),
    Cell("likert", LATIN, 48, 8, population=Even(1)),
    Cell("likert", LATIN, 24, 16, population=Even(intercept=4, missing=0.15)),
    Cell("likert", LATIN, 12, 16, F, between="speakers"),
    Cell("slider", LATIN, (9, 3, 3, 3), 4, F),
    Cell("slider", "all", 8, 8, population=Even(0)),
    Cell("slider", LATIN, 24, 16),
    Cell("slider", "all", 48, 8, F, (2,)),
    Cell("slider", LATIN, 16, 16, F, population=Even(intercept=4, missing=0.15)),
    Cell("slider", "all", 8, 12, F, between="speakers"),
    Cell("slider", "all", 24, 8, F, between="sets"),
    Cell("likert", "between", (18, 6), 4, F, (2,), population=Even(spread=2)),
    Cell("slider", "between", (18, 6), 8, F, (2,), population=Even(spread=2)),
]
SIZES = [("all", 6, 1), ("all", 24, 4), (LATIN, 40, 4), ("all", 10, 10), (LATIN, 24, 16), (LATIN, 48, 24)]
LIKE_REAL_STUDIES = [
    Cell(task, *size, population=Fitted(name))
    for name in FITTED
    for task in ("yes-no", "forced-choice", "likert", "slider")
    for size in SIZES
]
HARDER = [
    *(
        Cell(task, LATIN, speakers, sets, population=Fitted(name, twist))
        for twist in ("two dialects", "a rare dialect", "own use of the scale", "careless speakers")
        for name in ("uneven", "near-ceiling")
        for task in (("likert", "slider") if "scale" in twist else ("yes-no", "likert"))
        for speakers, sets in [(40, 4), (32, 16)]
    ),
    Cell("yes-no", "all", 48, 2, population=Fitted("uneven", "careless speakers")),
    Cell("yes-no", "all", 48, 4, population=Fitted("uneven", "careless speakers")),
    *(
        Cell(task, LATIN, 24, sets, term, levels, population=Uneven())
        for task in ("yes-no", "likert")
        for levels, term, sizes in [((2, 3), FG, (6, 12)), ((2, 2, 2), FG, (8,)), ((2, 2, 2), FGH, (16,))]
        for sets in sizes
    ),
    Cell("likert", LATIN, 24, 12, FG, (3, 4), population=Uneven()),
    Cell("yes-no", LATIN, 36, 24, FG, (3, 4), population=Uneven()),
    Cell("yes-no", LATIN, 24, 24, F, (3, 4)),
    Cell("yes-no", LATIN, 24, 24, FGH, (3, 4, 2), population=Even(0.3)),
    *(
        Cell(task, distribution, speakers, sets, between=between, population=Fitted("uneven"))
        for task in ("yes-no", "likert")
        for distribution, speakers, sets, between in [
            ("all", 4, 12, ""),
            ("between", 48, 1, ""),
            ("between", 48, 8, ""),
            (LATIN, 32, 16, "speakers"),
            ("all", 24, 16, "sets"),
        ]
    ),
]
# Groups that are asked for come in any sizes. The first factor stands for them.
UNEQUAL_GROUPS = [
    Cell("likert", LATIN, (3, 3, 12, 12), 4, between="speakers", population=Even(spread=2)),
    Cell("likert", LATIN, (3, 3, 12, 12), 8, between="speakers", population=Even(spread=2)),
    Cell("yes-no", LATIN, (12, 12, 3, 3), 8, between="speakers"),
    Cell("likert", LATIN, (12, 12, 3, 3), 4, G, between="speakers"),
    Cell("likert", LATIN, (12, 12, 3, 3), 8, G, between="speakers"),
    Cell("likert", "all", (24, 3), 4, G, between="speakers"),
    Cell("likert", "all", (24, 3), 8, F, (2,), between="speakers", population=Even(spread=2)),
    Cell("likert", "all", (24, 8, 6), 4, F, (3,), between="speakers", population=Even(spread=2)),
    Cell("likert", "all", (6, 12, 24), 4, FG, (3, 2), between="speakers", population=Even(spread=2)),
]
# With no factors, it is a flat list.
COVARIATES = [
    Cell("likert", LATIN, 24, 16, (), (2,), population=WithCovariate("speakers")),
    Cell("likert", "all", 10, 4, (), (2,), population=WithCovariate("speakers", is_skewed=True)),
    Cell("yes-no", LATIN, 24, 16, (), (2,), population=WithCovariate("speakers", is_skewed=True, is_uneven=True)),
    Cell("likert", LATIN, 24, 16, F, (2,), population=WithCovariate("speakers", intercept=3)),
    Cell("yes-no", "all", 24, 4, F, (2,), population=WithCovariate("speakers", intercept=2.5)),
    Cell("likert", LATIN, 24, 16, F, (2,), population=WithCovariate("speakers", is_skewed=True, is_uneven=True)),
    Cell("likert", LATIN, 24, 16, FG, population=WithCovariate("speakers")),
    Cell("likert", "all", 20, 30, (), (), population=WithCovariate("sets")),
    Cell("likert", "all", 40, 6, (), (), population=WithCovariate("sets", is_skewed=True)),
    Cell("yes-no", "all", 20, 20, (), (), population=WithCovariate("sets", is_skewed=True, is_uneven=True)),
    Cell("likert", LATIN, 24, 16, F, (2,), population=WithCovariate("sets")),
    Cell("likert", LATIN, 24, 16, (), (2,), population=WithCovariate("sentences", is_skewed=True)),
    Cell("yes-no", "all", 24, 4, (), (2,), population=WithCovariate("sentences")),
    Cell("likert", LATIN, 24, 16, (), (2,), population=WithCovariate("trials")),
    Cell("yes-no", LATIN, 24, 16, F, (2,), population=WithCovariate("trials", is_skewed=True)),
    Cell("likert", "all", 8, 4, (), (2,), population=WithCovariate("trials", is_skewed=True)),
    Cell("slider", "all", 16, 24, (), (), population=WithCovariate("trials", sampled=8)),
    Cell("likert", LATIN, 24, 16, (), (2,), population=WithCovariate("speakers", effect=0.7), least_power=0.6),
    Cell("likert", "all", 20, 30, (), (), population=WithCovariate("sets", effect=0.5), least_power=0.6),
]
COMPARISONS = [
    Cell("likert", LATIN, 24, 16, population=WithComparison((0,), (1, 2))),
    Cell("yes-no", LATIN, 24, 16, population=WithComparison((0,), (1, 2, 3), intercept=2.5)),
    Cell("yes-no", "all", 12, 4, population=WithComparison((0,), (1, 2, 3), intercept=2.5)),
    Cell("likert", "all", 8, 2, population=WithComparison((0,), (3,))),
    Cell("likert", "all", (24, 4), 4, between="speakers", population=WithComparison((0,), (2,))),
    Cell("yes-no", "all", (24, 6), 4, between="speakers", population=WithComparison((0, 1), (2,), intercept=2.5)),
]
# Slips put a ceiling on the model's own scale, which the model takes for an interaction. They have no target.
BEYOND_REACH = [
    Cell(task, LATIN, 32, 16, population=Fitted(name, "everyone slips"), has_target=False)
    for name in ("uneven", "near-ceiling")
    for task in ("yes-no", "likert")
]
CELLS = POWER + EVEN + LIKE_REAL_STUDIES + HARDER + UNEQUAL_GROUPS + COVARIATES + COMPARISONS + BEYOND_REACH


def claims(cell: Cell, studies: int, generator: np.random.Generator) -> list[bool]:
    layout = cell.layout()
    simulated = (cell.population.study(layout, cell.term, generator) for _ in range(studies))
    if isinstance(cell.population, WithCovariate | WithComparison):
        effects = (cell.population.effect_in(Tests.of(study), cell.term) for study in simulated)
        return [effect is not None and effect.is_claimed for effect in effects]
    return [finds_effect(Tests.of(study), cell.term) for study in simulated]


def measure(job: tuple[Cell, int]) -> tuple[str, bool]:
    cell, studies = job
    generator = np.random.default_rng(zlib.crc32(str(cell).encode()))
    target = MOST_FALSE_POSITIVES if cell.least_power is None else cell.least_power
    found = claims(cell, studies, generator)
    if cell.has_target and abs(np.mean(found) - target) < 2 * np.sqrt(target * (1 - target) / studies):
        found += claims(cell, 3 * studies, generator)
    rate = float(np.mean(found))
    is_met = rate <= target if cell.least_power is None else rate >= target
    return f"| {cell} | {scope_of(cell.layout())} | {len(found):,} | {rate:.3f} |", is_met or not cell.has_target


def main() -> None:
    studies = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    jobs = [(cell, studies) for cell in CELLS if all(word in str(cell) for word in sys.argv[2:])]
    print("| Population | Task | Distribution | Speakers × sets | Tested | Scope | Studies | Claimed |")
    print("|---|---|---|---|---|---|--:|--:|")
    missed = 0
    with Pool() as pool:
        for row, is_met in pool.imap(measure, jobs):
            print(row if is_met else f"{row} MISSED", flush=True)
            if not is_met:
                missed += 1
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
