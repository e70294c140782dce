"""Power curves for a planned design, and Myers' resampling of a finished one. Needs no Django."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from experiments.design.lists import ListPlan
from experiments.tasks.distributions import DISTRIBUTIONS, Distribution

from ..stats import DataError
from ..stats.curves import Curve, CurvePoint
from ..stats.headline import Tests
from ..stats.power import assumed_population, finds_effect, pilot_population, with_fewer_speakers
from ..stats.predictions import main_term
from ..stats.results import USUAL_SMALLEST_EFFECT
from ..stats.scope import FEWEST_FOR_MODEL
from ..stats.simulation import Population, simulate
from ..stats.study import Study, Term, term_codes
from .layouts import planned_layout
from .pilots import arranged_like

USUAL_SPEAKERS = (6, 12, 18, 24, 36, 48)
FURTHER_SPEAKERS = (72, 96)
MOST_JUDGMENTS = 200_000  # in one simulated study
RESAMPLING_POINTS = 12
Run = Callable[[CurvePoint], bool]


def _rounded_up(number: int, step: int) -> int:
    return math.ceil(number / step) * step


def _generator(seed: int, point: CurvePoint) -> np.random.Generator:
    """Each run has its own, so a curve is the same however often it is interrupted."""
    return np.random.default_rng([seed, point.speakers, point.sets, point.runs])


@dataclass(frozen=True)
class PowerStudy:
    plan: ListPlan
    task: str
    starred: list[int]
    effect: float | Study  # Cohen's d, or a pilot
    scale_points: int = 7
    seed: int = 1
    smallest_effect: float = USUAL_SMALLEST_EFFECT

    @property
    def _distribution(self) -> Distribution:
        return DISTRIBUTIONS[self.plan.distribution]

    @cached_property
    def _smallest(self) -> Study:
        return planned_layout(self.plan, self.task, 1, 1)

    @cached_property
    def term(self) -> Term:
        return main_term(self._smallest, self.starred)[0]

    @cached_property
    def population(self) -> Population:
        if not isinstance(self.effect, Study):
            return assumed_population(self._smallest, self.term, self.effect, self.scale_points)
        return pilot_population(arranged_like(self.effect, self._smallest))

    @cached_property
    def direction(self) -> float:
        """The sign of the population's effect; zero for a term of several contrasts, which has none."""
        codes = term_codes(self._smallest.shape, self.term)
        return float(np.sign(codes[0] @ self.population.means)) if len(codes) == 1 else 0

    @cached_property
    def pilot_goes_against_prediction(self) -> bool:
        if not isinstance(self.effect, Study):
            return False
        predicted = np.ones(1) if self.plan.compares else main_term(self._smallest, self.starred)[1]
        sizes = term_codes(self._smallest.shape, self.term) @ self.population.means
        return predicted is not None and bool(sizes @ predicted < 0)

    def usual_sizes(self, speakers: int, sets: int) -> tuple[list[int], list[int]]:
        """Numbers of speakers and sets around the planned ones that fill the lists evenly."""
        if self._distribution.one_set_each:
            return [speakers], [sets]
        step = self.plan.combinations(self.plan.rotated + self.plan.between_sets)
        more_sets = _rounded_up(max(2 * FEWEST_FOR_MODEL, min(2 * sets, sets + 24)), step)
        # The planned number is a cap, which may be far above what anyone expects.
        people = {min(speakers, 5 * max(USUAL_SPEAKERS))}
        people |= {_rounded_up(number, self.plan.list_count(sets)) for number in USUAL_SPEAKERS}
        return sorted(people), [sets, more_sets]

    def usual_curve(
        self, planned: tuple[int, int], speakers: Sequence[int], sets: Sequence[int], runs: int | None
    ) -> Curve:
        """Around the planned speakers and sets, where no sizes are asked for."""
        usual_speakers, usual_sets = self.usual_sizes(*planned)
        curve = self.curve(speakers or usual_speakers, sets or usual_sets, runs)
        if not speakers and not self._distribution.one_set_each:
            most_sets = max(curve.set_counts)
            further = [_rounded_up(number, self.plan.list_count(most_sets)) for number in FURTHER_SPEAKERS]
            curve.further_speakers = tuple(number for number in further if self._is_within_limit(number, most_sets))
        return curve

    def _is_within_limit(self, speakers: int, sets: int) -> bool:
        return speakers * sets * len(self.plan.conditions) <= MOST_JUDGMENTS * self.plan.list_count(sets)

    def curve(self, speakers: Sequence[int], sets: Sequence[int], runs: int | None) -> Curve:
        if not self._is_within_limit(max(speakers), max(sets)):
            raise DataError(
                f"A simulated study can have at most {MOST_JUDGMENTS:,} judgments. Ask about a smaller one."
            )
        points = [CurvePoint(people, count) for count in sorted(set(sets)) for people in sorted(set(speakers))]
        curve = Curve.of(points, runs, self._smallest.name(self.term))
        curve.against_prediction = self.pilot_goes_against_prediction
        return curve

    def runner(self) -> Run:
        layouts: dict[tuple[int, int], Study] = {}

        def run(point: CurvePoint) -> bool:
            size = (point.speakers, point.sets)
            if size not in layouts:
                layouts[size] = planned_layout(self.plan, self.task, *size)
            tests = Tests.of(simulate(layouts[size], self.population, _generator(self.seed, point)))
            if self._distribution.needs_unanimity:
                point.scope = "speakers and sets"
                return bool(tests.study.answer.all())
            point.scope = tests.wanted_scope
            return finds_effect(tests, self.term, self.direction, self.smallest_effect)

        return run


def resampling(study: Study, starred: list[int], runs: int | None, smallest_effect: float) -> tuple[Curve, Run]:
    """An empty curve over smaller numbers of the study's own speakers, and what fills it."""
    if not len(study.answer) or not study.has_every_condition or study.count("speakers") < 3:
        raise DataError("Resampling needs at least three speakers, and answers in every condition.")
    whole = Tests.of(study)
    term = main_term(study, starred)[0]
    speakers = study.count("speakers")
    size = whole.headline(term).size
    sizes = np.unique(np.geomspace(min(5, speakers - 1), speakers, RESAMPLING_POINTS).round().astype(int)).tolist()

    def run(point: CurvePoint) -> bool:
        tests = with_fewer_speakers(whole, point.speakers, _generator(0, point))
        point.scope = tests.wanted_scope
        return finds_effect(tests, term, size.estimate if size else 0, smallest_effect)

    points = [CurvePoint(people, study.count("sets")) for people in sizes]
    return Curve.of(points, runs, study.name(term)), run
