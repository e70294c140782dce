"""Which answer is the headline. The design decides, never the p value."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .across_units import UnitTable, allowing_for_unequal_groups, exact_test
from .headline_model import HeadlineModel
from .results import Scope, Test, UnitName
from .scope import FEWEST_JUDGMENTS, scope_of, units_of
from .study import Study, Term, size_weights


@dataclass(frozen=True)
class Tests:
    """A study's tests, each made only when it is asked for."""

    study: Study
    wanted_scope: Scope
    _unit_tables: dict[UnitName, UnitTable] = field(default_factory=dict)
    _exact: dict[tuple[Term, UnitName], Test] = field(default_factory=dict)

    @staticmethod
    def of(study: Study) -> Tests:
        scope = scope_of(study.count("speakers"), study.count("sets"), bool(study.between["speakers"]))
        if scope == "speakers and sets" and len(study.answer) < FEWEST_JUDGMENTS:
            scope = "speakers"
        return Tests(study, scope)

    @cached_property
    def model(self) -> HeadlineModel | None:
        return HeadlineModel.of(self.study, self.wanted_scope)

    @cached_property
    def scope(self) -> Scope:
        if self.wanted_scope == "speakers and sets" and not self.study.is_unanimous and self.model is None:
            return "speakers"
        return self.wanted_scope

    @cached_property
    def headline_model(self) -> HeadlineModel | None:
        """The model, if it gives the headline. With no variation in any condition it would rest on its priors alone."""
        if self.wanted_scope == "speakers and sets" and not self.study.is_unanimous:
            return self.model
        return None

    def unit_table(self, unit: UnitName) -> UnitTable:
        if unit not in self._unit_tables:
            self._unit_tables[unit] = UnitTable.of(self.study, unit)
        return self._unit_tables[unit]

    @property
    def units(self) -> UnitTable:
        """Those of the exact test that is always shown."""
        return self.unit_table(units_of(self.wanted_scope)[0])

    def exact(self, term: Term, unit: UnitName | None = None) -> Test:
        unit = unit or self.units.name
        if (term, unit) not in self._exact:
            self._exact[term, unit] = exact_test(self.unit_table(unit), term)
        return self._exact[term, unit]

    def on_own_scale(self, term: Term) -> Test:
        """The test of the answers as they were given. To hold for speakers and sets, it must pass across each."""
        tests = [
            allowing_for_unequal_groups(self.exact(term, unit), self.unit_table(unit), term)
            for unit in units_of(self.scope)
        ]
        return max(tests, key=lambda test: test.p or 1)

    def underlying(self, term: Term) -> Test | None:
        """The model's test."""
        return self.model.test(size_weights(self.study.shape, term)) if self.model else None

    def headline(self, term: Term) -> Test:
        if self.headline_model:
            return self.headline_model.test(size_weights(self.study.shape, term))
        return self.on_own_scale(term)

    def difference(self, factor: int, levels: tuple[int, int], fixed: dict[int, int]) -> Test:
        """The headline test of two levels of a factor, at fixed levels of some others and averaged over the rest."""
        study = self.study
        kept = {other: [level] for other, level in fixed.items()}
        if self.headline_model:
            weights = np.zeros(study.conditions)
            for level, sign in zip(levels, (1, -1), strict=True):
                conditions = study.conditions_with(kept | {factor: [level]})
                weights[conditions] = sign / len(conditions)
            return self.headline_model.test(weights[None])
        part = study.restricted(kept | {factor: list(levels)})
        position = factor - sum(other < factor for other in fixed)
        return Tests(part, self.scope).on_own_scale((position,))
