"""How often speakers are said to fall into two dialects, and how well the share who have an effect is estimated.

Arguments: the number of studies in each cell (200), then words that a cell's description must contain.
"""

import sys
import zlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.stats.effects import bare_effect
from analysis.stats.evidence import evidence_for
from analysis.stats.headline import Tests
from analysis.stats.own_effects import Cells
from analysis.stats.results import USUAL_SMALLEST_EFFECT, Interval, SpeakerVariation
from analysis.stats.simulation import Population, answers_to, departures, usual_thresholds, with_answers
from analysis.stats.speakers import speaker_variation
from analysis.stats.study import Study, size_weights
from analysis.words.speakers import is_informative

from .calibration import FG, LATIN, Cell, F
from .populations import Even, Fitted

MOST_FALSE_DIALECTS = 0.05
# So many speakers, who each give so many answers in a condition, show what is true of a population.
CENSUS_SPEAKERS = 1000
CENSUS_ANSWERS = 200


@dataclass(frozen=True)
class Dialects(Even):
    """The first condition is bad for some speakers, and as good as the others for the rest."""

    share: float = 0.5  # who have the effect
    cost: float = 5  # in log odds

    def __str__(self) -> str:
        return f"{self.share:.0%} have an effect of {self.cost:g}"

    def study(self, layout: Study, term: tuple[int, ...], generator: np.random.Generator) -> Study:
        speakers = layout.count("speakers")
        has_effect = generator.random(speakers) < self.share
        felt = generator.logistic(2.5 - self.cost * (layout.condition == 0) * has_effect[layout.speaker])
        for unit, variance in (("speakers", 0.5), ("sets", 0.1)):
            covariance = variance + 0.1 * np.eye(layout.conditions)
            felt += departures(covariance, layout.count(unit), generator)[layout.units(unit), layout.condition]
        thresholds = usual_thresholds(7) if layout.task.measurement == "points" else None
        return with_answers(layout, answers_to(felt, layout, Population(np.zeros(1), {}, thresholds)))


@dataclass(frozen=True)
class Guessing(Dialects):
    """Everyone has a large effect, but one in ten answers at random. That looks most like a second dialect."""

    share: float = 1

    def __str__(self) -> str:
        return f"{super().__str__()}, careless speakers"

    def study(self, layout: Study, term: tuple[int, ...], generator: np.random.Generator) -> Study:
        answers = super().study(layout, term, generator).answer
        is_careless = generator.random(layout.count("speakers")) < 0.1
        guesses = generator.choice(np.unique(answers), len(answers))
        return with_answers(layout, np.where(is_careless[layout.speaker], guesses, answers))


@dataclass(frozen=True)
class SpeakersCell(Cell):
    @property
    def has_dialects(self) -> bool:
        return isinstance(self.population, Dialects) and self.population.share < 1

    @cached_property
    def true_effects(self) -> np.ndarray:
        layout = replace(self, distribution="all", speakers=2, sets=1).layout()
        shape = (CENSUS_SPEAKERS, CENSUS_ANSWERS, layout.conditions)
        speaker, sets, condition = np.indices(shape).reshape(3, -1)
        census = replace(layout, speaker=speaker, set=sets, condition=condition, answer=np.zeros(len(sets)))
        answered = self.population.study(census, self.term, np.random.default_rng(0))
        return Cells.of(answered).means @ size_weights(layout.shape, self.term)[0]

    def true_share(self, least_effect: float) -> float:
        return float(np.mean(self.true_effects / least_effect >= 1))


def _cells(population: Even | Fitted, is_interaction: bool, tasks: tuple[str, ...]) -> list[SpeakersCell]:
    term = FG if is_interaction else F
    levels = (2, 2) if is_interaction else (2,)
    return [
        SpeakersCell(task, LATIN, speakers, sets, term, levels, population=population)
        for task in tasks
        for speakers, sets in [(12, 8), (24, 16), (48, 24)]
    ]


BOTH = ("yes-no", "likert")
CELLS = [
    *_cells(Even(0.5, effect=1), False, BOTH),
    *_cells(Even(1.5, intercept=3, effect=2), False, BOTH),
    *_cells(Dialects(share=1), False, BOTH),
    *_cells(Guessing(), False, BOTH),
    *_cells(Fitted("uneven", with_interaction=True), True, BOTH),
    *_cells(Fitted("near-ceiling", with_interaction=True), True, BOTH),
    *_cells(Fitted("uneven", "careless speakers", with_interaction=True), True, BOTH),
    *_cells(Fitted("near-ceiling", "own use of the scale", with_interaction=True), True, ("likert", "slider")),
    *_cells(Dialects(), False, BOTH),
    *_cells(Dialects(share=0.7), False, BOTH),
    *_cells(Dialects(cost=3), False, BOTH),
    *_cells(Dialects(), True, BOTH),
]


def variation_in(study: Study, term: tuple[int, ...]) -> SpeakerVariation:
    tests = Tests.of(study)
    verdict = evidence_for(tests, term, USUAL_SMALLEST_EFFECT)
    main = replace(bare_effect(tests, term, tests.headline(term)), verdict=verdict)
    labels = list(map(str, range(study.count("speakers"))))
    [variation] = speaker_variation(study, labels, main, tests.model)
    return variation


def _covers(share: Interval, truth: float) -> bool:
    """Shares are given to the nearest hundredth."""
    return (share.lower or 0) <= round(truth, 2) <= (share.upper or 0)


def _mean(values: list[bool] | list[float]) -> str:
    return f"{np.mean(values):.3f}" if values else "–"


def measure(cell: SpeakersCell, studies: int) -> tuple[str, bool]:
    generator = np.random.default_rng(zlib.crc32(str(cell).encode()))
    layout = cell.layout()
    found = [variation_in(cell.population.study(layout, cell.term, generator), cell.term) for _ in range(studies)]
    said = [bool(one.dialects) for one in found]
    shares = [(one.share, cell.true_share(one.least_effect)) for one in found if one.share and one.least_effect]
    shown = [(share, truth) for share, truth in shares if is_informative(share)]
    figures = [
        _mean(said),
        f"{len(shown) / studies:.2f}",
        _mean([truth for _, truth in shown]),
        _mean([share.estimate for share, _ in shown]),
        _mean([_covers(share, truth) for share, truth in shares]),
    ]
    margin = 2 * np.sqrt(MOST_FALSE_DIALECTS * (1 - MOST_FALSE_DIALECTS) / studies)
    is_met = cell.has_dialects or np.mean(said) <= MOST_FALSE_DIALECTS + margin
    return f"| {cell} | {' | '.join(figures)} |", bool(is_met)


def main() -> None:
    studies = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    print(
        "| Population | Task | Distribution | Speakers × sets | Effect | Two dialects | Share estimated | True share "
        "| Its estimate | Coverage |"
    )
    print("|---|---|---|---|---|--:|--:|--:|--:|--:|")
    missed = 0
    for cell in CELLS:
        if all(word in str(cell) for word in sys.argv[2:]):
            row, is_met = measure(cell, studies)
            print(row if is_met else f"{row} MISSED", flush=True)
            if not is_met:
                missed += 1
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
