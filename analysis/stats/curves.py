"""How often a study of each size finds an effect. A curve is built up a little at a time, and can be stored between."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from .results import Interval

WANTED_POWER = 0.8
USUAL_RUNS = 200
UNANIMOUS_RUNS = 50
RUNS_HELP = f"Simulated studies for each size. The default is {USUAL_RUNS}, or {UNANIMOUS_RUNS} if those all agree."
THREADS = min(os.cpu_count() or 1, 8)
# Cohen's d of the underlying acceptability: one from each of the bands that Mahowald et al. use.
EFFECT_SIZES = {"small": 0.3, "medium": 0.65, "large": 1.0}


@dataclass
class CurvePoint:
    speakers: int
    sets: int
    scope: str = ""
    runs: int = 0
    hits: int = 0
    rate: Interval | None = None  # with its simulation error


@dataclass
class Curve:
    points: list[CurvePoint]
    runs: int  # wanted at each point
    term: str = ""
    further_speakers: tuple[int, ...] = ()  # tried in turn, while no size is enough
    unanimous_runs: int = 0  # If so many of a point's first runs all agree, they will do.
    against_prediction: bool = False  # whether the simulated effect, a pilot's, runs the other way

    @staticmethod
    def of(points: list[CurvePoint], runs: int | None, term: str) -> Curve:
        if runs:
            return Curve(points, runs, term)
        return Curve(points, USUAL_RUNS, term, unanimous_runs=UNANIMOUS_RUNS)

    def _wanted(self, point: CurvePoint) -> int:
        if self.unanimous_runs and point.hits in (0, point.runs):
            return self.unanimous_runs
        return self.runs

    @property
    def _unfinished(self) -> list[CurvePoint]:
        return [point for point in self.points if point.runs < self._wanted(point)]

    @property
    def progress(self) -> float:
        return 1 - sum(self.runs - point.runs for point in self._unfinished) / (self.runs * len(self.points))

    @property
    def set_counts(self) -> list[int]:
        return sorted({point.sets for point in self.points})

    def fewest_speakers(self, sets: int, rate: float) -> CurvePoint | None:
        """The smallest study that reaches the rate, as do all larger ones."""
        enough = None
        for point in sorted((point for point in self.points if point.sets == sets), key=lambda point: -point.speakers):
            if point.rate is None or point.rate.estimate < rate:
                break
            enough = point
        return enough

    def _extend(self) -> None:
        for sets in self.set_counts:
            largest = max(point.speakers for point in self.points if point.sets == sets)
            untried = [speakers for speakers in self.further_speakers if speakers > largest]
            if untried and not self.fewest_speakers(sets, WANTED_POWER):
                self.points.append(CurvePoint(untried[0], sets))
        self.points.sort(key=lambda point: (point.sets, point.speakers))

    def advance(self, run: Callable[[CurvePoint], bool], seconds: float) -> None:
        """Make runs at every point in turn, until they are all made or the time is up."""
        from .intervals import wilson_bounds  # Web processes read curves, and load no SciPy.

        deadline = time.monotonic() + seconds
        with ThreadPoolExecutor(THREADS) as pool:
            while self._unfinished:
                point = min(self._unfinished, key=lambda point: point.runs)
                # A run's number seeds it, so the threads don't change the outcome.
                numbers = range(point.runs, min(point.runs + 2 * THREADS, self._wanted(point)))
                batch = [replace(point, runs=number) for number in numbers]
                point.hits += sum(map(bool, pool.map(run, batch)))
                point.runs += len(batch)
                point.scope = batch[-1].scope
                if time.monotonic() > deadline:
                    break
        for point in self.points:
            if point.runs:
                point.rate = Interval(point.hits / point.runs, *wilson_bounds(point.hits, point.runs))
        if self.progress >= 1:
            self._extend()
