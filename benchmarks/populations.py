"""Populations to simulate studies from. Each is a function from a layout and a generator to a study with answers.

populations.json has three whose effects, thresholds and covariances are rounded from maximal fits to real studies.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy import optimize, special

from analysis.stats.headline import Tests
from analysis.stats.results import Term, UnitName
from analysis.stats.scope import units_of
from analysis.stats.simulation import (
    Population,
    acceptability,
    answers_to,
    independent_slopes,
    usual_thresholds,
    with_answers,
)
from analysis.stats.study import Study, term_codes

FITTED = json.loads(Path(__file__).with_name("populations.json").read_text())
CODES = np.concatenate([term_codes((2, 2), term) for term in [(), (0,), (1,), (0, 1)]])
STARRED = np.array([1, 0, 0, 0])  # the condition that both factors count against


def _population(
    layout: Study, means: np.ndarray, covariances: dict[UnitName, np.ndarray], thresholds: np.ndarray
) -> Population:
    """The thresholds apply only to a scale of points."""
    if layout.task.measurement == "points":
        return Population(means, covariances, thresholds)
    return Population(means, covariances)


def scope_of(layout: Study) -> str:
    return Tests.of(layout).wanted_scope


@dataclass(frozen=True)
class Even:
    """Every condition varies alike. The tested term is null on the headline's own scale, unless it has an effect."""

    slopes: float = 0.5
    intercept: float = 0.3
    missing: float = 0
    spread: float = 0  # extra variation between the speakers of the last list
    effect: float = 0

    def __str__(self) -> str:
        remarks = [f"slope SD {self.slopes}"]
        if self.intercept > 2:
            remarks.append("ceiling")
        if self.missing:
            remarks.append(f"{self.missing:.0%} missing")
        if self.spread:
            remarks.append("the small group more varied")
        return ", ".join(remarks)

    def study(self, layout: Study, term: Term, generator: np.random.Generator) -> Study:
        scope = scope_of(layout)
        slopes = {other: self.slopes for other in layout.terms if other}
        sds: dict[UnitName, dict[Term, float]] = {
            "speakers": {(): 1.0, **slopes},
            "sets": {(): 1.0 if layout.task.compares else 0.5, **slopes},
        }
        sizes = {(): self.intercept, **{(factor,): 0.5 for factor in range(len(layout.shape))}, term: self.effect}
        if scope != "speakers and sets" and len(term) > 1:
            if self.intercept < 2:
                sizes[0,] = 0  # With no effect of F, the interaction is null on every scale.
            else:
                sds["sets"] = {(): 0}
                sizes[term] = _null_in_percentage_points(self.intercept, self.slopes)

        means = sum(size * term_codes(layout.shape, other).sum(axis=0) for other, size in sizes.items())
        covariances = {unit: independent_slopes(layout.shape, sds[unit]) for unit in units_of(scope)}
        population = _population(layout, means, covariances, usual_thresholds(7))
        felt = acceptability(layout, population, generator)
        for unit in sds.keys() - covariances.keys():
            felt += _averaging_zero(layout, unit, sds[unit], term, generator)
        felt += generator.normal(0, self.spread, layout.count("speakers"))[layout.speaker] * (layout.condition > 0)
        study = with_answers(layout, answers_to(felt, layout, population))
        return study.rows(np.flatnonzero(generator.random(len(felt)) >= self.missing))


@cache
def _null_in_percentage_points(intercept: float, slopes: float) -> float:
    """The interaction in log odds that leaves none in the share of yeses."""
    speakers = np.sqrt(1 + 3 * slopes**2) * special.ndtri((np.arange(2000) + 0.5) / 2000)

    def in_shares(size: float) -> float:
        means = np.array([intercept, 0.5, 0.5, size]) @ CODES
        return float(CODES[3] @ special.expit(means[:, None] + speakers).mean(axis=1))

    return optimize.brentq(in_shares, -2, 2)


def _averaging_zero(
    layout: Study, unit: UnitName, sds: dict[Term, float], tested: Term, generator: np.random.Generator
) -> np.ndarray:
    """A claim about these units is null only if they average zero. So pairs mirror its first factor."""
    pair, is_second = np.divmod(layout.units(unit), 2)
    shift = np.zeros(len(pair))
    for term, sd in sds.items():
        is_mirrored = not tested or tested[0] in term
        if is_mirrored and layout.count(unit) == 1:
            continue
        draws = generator.normal(0, sd, pair.max() + 1)[pair]
        if is_mirrored:
            draws *= 1 - 2 * is_second
        shift += draws * term_codes(layout.shape, term)[0, layout.condition]
    return shift


@dataclass(frozen=True)
class Fitted:
    """One of populations.json, with its interaction or with none. A twist breaks an assumption of the model."""

    name: str
    twist: str = ""
    with_interaction: bool = False

    def __str__(self) -> str:
        return ", ".join(filter(None, [f"`{self.name}`", self.twist]))

    def population(self, layout: Study) -> Population:
        given = FITTED[self.name]
        yes_above = given["thresholds"][2]
        interaction = given["F:G"] if self.with_interaction else 0
        means = np.array([given["intercept"] - yes_above, given["F"], given["G"], interaction]) @ CODES
        covariances = {}
        for unit in ("speakers", "sets"):
            sds = np.array(given[unit]["sd"])
            if unit == "sets" and unit not in scope_of(layout):
                sds[1:] = 0  # The verdict speaks only of these sentences,
            elif unit not in scope_of(layout):
                sds[3] = 0  # or these speakers.
            covariances[unit] = CODES.T @ (np.array(given[unit]["correlation"]) * np.outer(sds, sds)) @ CODES
        thresholds = np.array(given["thresholds"]) - yes_above
        return _population(layout, means, covariances, thresholds)

    def study(self, layout: Study, term: Term, generator: np.random.Generator) -> Study:
        population = self.population(layout)
        speakers = layout.count("speakers")
        felt = acceptability(layout, population, generator)
        if self.twist == "two dialects":  # One likes the starred sentences more than the other does, and F less.
            difference = 4 * STARRED - 1.5 * CODES[1]
            felt += difference[layout.condition] * ((generator.random(speakers) < 0.5) - 0.5)[layout.speaker]
        elif self.twist == "a rare dialect":  # One in ten finds the starred sentences fine.
            felt += 5 * STARRED[layout.condition] * ((generator.random(speakers) < 0.1) - 0.1)[layout.speaker]
        elif self.twist == "own use of the scale":  # Some keep to the middle, and some to the ends.
            felt *= generator.lognormal(0, 0.5, speakers)[layout.speaker]
        if layout.task.measurement == "continuous":
            felt *= 1.2  # twelve points to the unit
        answers = answers_to(felt, layout, population)

        low, high = layout.task.with_scale().answer_range
        guesses = generator.integers(low, high + 1, len(felt))
        if self.twist == "careless speakers":  # One in ten answers at random.
            answers = np.where((generator.random(speakers) < 0.1)[layout.speaker], guesses, answers)
        elif self.twist == "everyone slips":  # One answer in twenty is random.
            answers = np.where(generator.random(len(felt)) < 0.05, guesses, answers)
        return with_answers(layout, answers)


@dataclass(frozen=True)
class Uneven:
    """For any design: costs that add up, and speakers who differ three times as much on good sentences as on bad."""

    def __str__(self) -> str:
        return "uneven variances"

    def study(self, layout: Study, term: Term, generator: np.random.Generator) -> Study:
        levels = np.indices(layout.shape).reshape(len(layout.shape), -1)  # [factor, condition]
        costs = 2 * levels / levels.max(axis=1, keepdims=True) - 1
        means = 2 + np.array([2.0, 1.2, 0.8])[: len(costs)] @ costs
        sds = np.interp(means, (means.min(), means.max()), (1.2, 3.6))
        correlations = 0.5 + 0.3 * (costs[0][:, None] == costs[0]) + 0.2 * np.eye(layout.conditions)
        set_sds = {other: 0.5 / (1 + len(other)) for other in layout.model_terms}
        if "sets" not in scope_of(layout):
            set_sds = {(): 0.5}
        covariances = {"speakers": correlations * np.outer(sds, sds), "sets": independent_slopes(layout.shape, set_sds)}
        population = _population(layout, means, covariances, usual_thresholds(7) + 1)
        felt = acceptability(layout, population, generator)
        return with_answers(layout, answers_to(felt, layout, population))
