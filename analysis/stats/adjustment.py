"""What covariates and further grouping factors add to a study's models. The design decides, never the answers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .inputs import Family
from .mixed.design import Columns, Grouping, ModelDesign
from .model_terms import GROUP_NAMES, columns_for, formula_of, in_backticks, model_design
from .random_effects import welch_degrees
from .results import Covariate, Described, ModelRecord, RandomEffects, Scope, Slope, UnitName
from .scope import units_of
from .study import Study, Term, is_constant_within

FEWEST_SAMPLED = 3  # levels of a further grouping factor


@dataclass(frozen=True)
class Adjustment:
    study: Study
    design_scope: Scope
    covariates: list[Covariate]
    sampled: dict[str, np.ndarray]  # each row's level, by grouping factor
    left_out: dict[str, str]  # why, for each column that these rows can't use

    @staticmethod
    def of(study: Study, scope: Scope) -> Adjustment:
        adjustment = Adjustment(study, scope, [], {}, {})
        for name, level in study.sampled.items():
            adjustment = adjustment._with_sampled(name, level)
        for name, values in study.covariates.items():
            adjustment = adjustment._with_covariate(name, values)
        return adjustment

    @property
    def is_empty(self) -> bool:
        return not self.covariates and not self.sampled

    def _without(self, name: str, reason: str) -> Adjustment:
        return replace(self, left_out=self.left_out | {name: reason})

    def _with_sampled(self, name: str, level: np.ndarray) -> Adjustment:
        study = self.study
        if level.max() + 1 < FEWEST_SAMPLED:
            return self._without(name, f"it has fewer than {FEWEST_SAMPLED} values")
        if level.max() + 1 == len(level):
            return self._without(name, "each of its values has only one answer")
        others = {"participants": study.speaker, "sets": study.set} | self.sampled
        for other, own in others.items():
            if is_constant_within(level, own) and is_constant_within(own, level):
                return self._without(name, f"it divides the answers just as {other} do, and the model has those")
        if is_constant_within(study.condition, level):
            return self._without(name, "the factors already tell its values apart")
        return replace(self, sampled=self.sampled | {name: level})

    def _with_covariate(self, name: str, values: np.ndarray) -> Adjustment:
        study = self.study
        if np.ptp(values) == 0:
            return self._without(name, f"it is {values[0]:g} in every row")
        describes = _described_by(study, values)
        scope = _scope_for(describes, self.design_scope)
        covariate = Covariate(name, describes, float(values.mean()), float(values.std(ddof=1)), [], scope)
        known = self.fixed_columns.values
        for term in _crossed_terms(study, describes):
            wider = np.concatenate([known, _slope_columns(study, covariate, term).values])
            if np.linalg.matrix_rank(wider @ wider.T, rtol=1e-10) == len(wider):
                known = wider
                covariate = replace(covariate, terms=[*covariate.terms, term])
            elif not term:
                return self._without(name, self._what_determines(values))
        widened = replace(self, covariates=[*self.covariates, covariate])
        for unit in units_of(scope):
            if widened.degrees_across(unit) < 1:
                return self._without(name, f"there are too few {unit} to test it")
        return widened

    def _what_determines(self, values: np.ndarray) -> str:
        study = self.study
        for factor, levels in zip(study.factors, study.levels, strict=True):
            if is_constant_within(levels, values):
                return f"it says no more than the factor {factor.name}"
        if is_constant_within(study.condition, values):
            return "it says no more than the conditions"
        return "it says no more than the factors and the covariates before it"

    @property
    def scope(self) -> Scope:
        """What the model must generalise over, for any of its effects."""
        scopes = {self.design_scope, *(covariate.scope for covariate in self.covariates)}
        return self.design_scope if len(scopes) == 1 else "speakers and sets"

    @property
    def slopes(self) -> list[Slope]:
        """The fixed effects that follow the factors' own."""
        return [Slope(covariate.name, term) for covariate in self.covariates for term in covariate.terms]

    def covariate_named(self, name: str) -> Covariate:
        return next(covariate for covariate in self.covariates if covariate.name == name)

    def columns(self, slope: Slope) -> Columns:
        if not slope.covariate:
            return columns_for(self.study, [slope.term])
        return _slope_columns(self.study, self.covariate_named(slope.covariate), slope.term)

    @cached_property
    def fixed_columns(self) -> Columns:
        parts = [columns_for(self.study, self.study.model_terms), *map(self.columns, self.slopes)]
        return Columns([name for part in parts for name in part.names], np.concatenate([one.values for one in parts]))

    @cached_property
    def added_columns(self) -> int:
        return sum(len(self.columns(slope).names) for slope in self.slopes)

    def weights(self, slope: Slope, coefficients: int) -> np.ndarray:
        """On a model's coefficients, for the slope or a difference of slopes. The covariates' come last."""
        widths = [len(self.columns(one).names) for one in self.slopes]
        place = self.slopes.index(slope)
        start = coefficients - sum(widths[place:])
        return np.eye(coefficients)[start : start + widths[place]] * 2 ** len(slope.term)

    def degrees_across(self, unit: UnitName) -> float:
        own_covariates = sum(covariate.describes == unit for covariate in self.covariates)
        return welch_degrees(self.study.group_sizes(unit)) - own_covariates

    def degrees_of_freedom(self, scope: Scope) -> float:
        """Those of whatever was sampled least."""
        degrees = [self.degrees_across(unit) for unit in units_of(scope)]
        for level in self.sampled.values():
            constant = sum(is_constant_within(level, column) for column in self.fixed_columns.values)
            degrees.append(float(level.max() + 1 - constant))
        return max(min(degrees), 1.0)

    def _varying_within(self, level: np.ndarray, slopes: list[Slope]) -> list[Slope]:
        study = self.study
        constant = [one.name for one in self.covariates if is_constant_within(level, study.covariates[one.name])]
        between = {factor for factor, own in enumerate(study.levels) if is_constant_within(level, own)}
        return [slope for slope in slopes if slope.covariate not in constant and not between & set(slope.term)]

    def record(self, random: list[RandomEffects]) -> ModelRecord:
        """A model with these random effects for the factors, and every further slope that it can have beside them."""
        further = {}
        for effects in random:
            wanted = [
                slope
                for slope in self.slopes
                if slope.term in effects.terms and effects.unit in units_of(self.covariate_named(slope.covariate).scope)
            ]
            if varying := self._varying_within(self.study.units(effects.unit), wanted):
                further[GROUP_NAMES[effects.unit]] = varying
        of_factors = [Slope("", term) for term in self.study.model_terms]
        sampled = {name: self._varying_within(level, of_factors + self.slopes) for name, level in self.sampled.items()}
        return ModelRecord(self._formula(random, further, sampled), random, further, sampled)

    def _written(self, slopes: list[Slope]) -> str:
        def written(slope: Slope) -> str:
            names = [*(self.study.factors[factor].name for factor in slope.term), slope.covariate]
            return ":".join(in_backticks(name) for name in names if name) or "1"

        return " + ".join(map(written, slopes))

    def _formula(
        self, random: list[RandomEffects], further: dict[str, list[Slope]], sampled: dict[str, list[Slope]]
    ) -> str:
        parts = [formula_of(self.study, random, self._written(self.slopes))]
        parts += [f"(0 + {self._written(slopes)}||{group})" for group, slopes in further.items()]
        parts += [f"({self._written(slopes)}||{in_backticks(name)})" for name, slopes in sampled.items()]
        return " + ".join(parts)

    def _uncorrelated(self, slopes: list[Slope]) -> list[Columns]:
        return [
            Columns([name], values[None])
            for columns in map(self.columns, slopes)
            for name, values in zip(columns.names, columns.values, strict=True)
        ]

    def design(self, family: Family, random: list[RandomEffects]) -> tuple[ModelDesign, np.ndarray]:
        design, answers = model_design(self.study, family, random)
        if self.is_empty:
            return design, answers
        record = self.record(random)
        groupings = [
            replace(grouping, blocks=grouping.blocks + self._uncorrelated(record.further.get(grouping.name, [])))
            for grouping in design.groupings
        ]
        for name, slopes in record.sampled.items():
            level = self.sampled[name]
            distinct = f"`{name}`" if name in GROUP_NAMES.values() else name
            groupings.append(Grouping(distinct, range(level.max() + 1), level, self._uncorrelated(slopes)))
        return replace(design, fixed=self.fixed_columns, groupings=groupings), answers


def _slope_columns(study: Study, covariate: Covariate, term: Term) -> Columns:
    scaled = covariate.scaled(study.covariates[covariate.name])
    if not term:
        return Columns([covariate.name], scaled[None])
    factors = columns_for(study, [term])
    return Columns([f"{name}:{covariate.name}" for name in factors.names], factors.values * scaled)


def _described_by(study: Study, values: np.ndarray) -> Described:
    if is_constant_within(study.speaker, values):
        return "speakers"
    if is_constant_within(study.set, values):
        return "sets"
    return "sentences" if is_constant_within(study.sentence, values) else "trials"


def _scope_for(describes: Described, design_scope: Scope) -> Scope:
    """However few they are, the speakers or the items that a covariate describes are its sample."""
    own_unit = "sets" if describes == "sentences" else describes
    return design_scope if own_unit in ("trials", design_scope) else "speakers and sets"


def _crossed_terms(study: Study, describes: Described) -> list[Term]:
    """The intercept, and the effects that the things described can each have."""
    uncrossed: dict[Described, Term] = {
        "speakers": study.between["speakers"],
        "sets": study.between["sets"],
        "sentences": study.own_factors,
        "trials": tuple(factor for factor in range(len(study.factors)) if factor not in study.own_factors),
    }
    return [term for term in study.model_terms if not set(uncrossed[describes]) & set(term)]
