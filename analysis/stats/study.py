"""One contrast's judgments as arrays, and the design that they show."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import combinations

import numpy as np

from experiments.tasks import Task

from .inputs import Family
from .results import INTERCEPT, Scale, StudyFactor, Term, UnitName


def level_codes(levels: int) -> np.ndarray:
    """Helmert contrasts with mean square 1, a row each. Two levels give Myers' +1 and −1."""
    codes = np.triu(-np.ones((levels - 1, levels)), 1)
    np.fill_diagonal(codes, np.arange(levels - 1, 0, -1))
    return codes / np.sqrt((codes**2).mean(axis=1, keepdims=True))


@cache
def term_codes(shape: tuple[int, ...], term: Term) -> np.ndarray:
    """[contrast, condition], the last factor varying fastest."""
    parts = [level_codes(levels) if factor in term else np.ones((1, levels)) for factor, levels in enumerate(shape)]
    codes: np.ndarray = np.ones((1, 1))
    for part in parts:
        codes = np.kron(codes, part)
    codes.setflags(write=False)
    return codes


def size_weights(shape: tuple[int, ...], term: Term) -> np.ndarray:
    """Weights on condition means that give a difference, or a difference of differences."""
    codes = term_codes(shape, term)
    return codes * 2 ** len(term) / codes.shape[1]


def ranks(values: np.ndarray) -> np.ndarray:
    """Each value's place among the distinct values: from 0, with no gaps."""
    return np.unique(values, return_inverse=True)[1]


def is_constant_within(unit: np.ndarray, values: np.ndarray) -> bool:
    """Whether each unit has a single value."""
    one_row = np.zeros(unit.max() + 1, int)
    one_row[unit] = np.arange(len(unit))
    return bool((values[one_row][unit] == values).all())


def null_mean(term: Term) -> float:
    """What the term's weighted answers come to with no effect. For a preference, that is an even split."""
    return 0 if term else 0.5


def mean_table(rows: np.ndarray, columns: np.ndarray, values: np.ndarray, width: int) -> np.ndarray:
    """The mean value in each cell of a two-way table; NaN where there is none."""
    index = rows * width + columns
    size = (rows.max() + 1) * width
    counts = np.bincount(index, minlength=size)
    return (np.bincount(index, values, size) / np.where(counts, counts, np.nan)).reshape(-1, width)


@dataclass(frozen=True)
class Study:
    task: type[Task]
    factors: list[StudyFactor]
    speaker: np.ndarray  # from 0, with no gaps; so is set
    set: np.ndarray
    condition: np.ndarray
    answer: np.ndarray
    z_score: np.ndarray | None = None  # for ratings, unless raw ones must be used
    added: tuple[str, ...] = ()  # the names of the factors that stand for parts or groups
    # What a recipe can add.
    covariates: dict[str, np.ndarray] = field(default_factory=dict)
    sampled: dict[str, np.ndarray] = field(default_factory=dict)  # further grouping factors, numbered like sets
    given: np.ndarray | None = None  # the answers as given, where `answer` has their z-scores
    unit: Scale = "scale points"

    @property
    def modelled(self) -> np.ndarray:
        """What a cumulative-logit model takes. Z-scores would hide the scale's floor and ceiling from it."""
        return self.answer if self.given is None else self.given

    @property
    def binary(self) -> bool:
        return self.task.is_binary()

    @property
    def family(self) -> Family:
        """Of the model of the underlying acceptability."""
        return "binomial" if self.binary else "ordinal"

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(factor.levels) for factor in self.factors)

    @cached_property
    def conditions(self) -> int:
        return int(np.prod(self.shape))

    @cached_property
    def levels(self) -> np.ndarray:
        """[factor, row]."""
        if not self.shape:
            return np.zeros((0, len(self.set)), int)
        return np.array(np.unravel_index(self.condition, self.shape))

    @cached_property
    def terms(self) -> list[Term]:
        """Those that are tested. Where a task compares, the intercept is the preference, and so is one of them."""
        lowest_order = 0 if self.task.compares else 1
        orders = range(lowest_order, len(self.factors) + 1)
        return [term for order in orders for term in combinations(range(len(self.factors)), order)]

    @cached_property
    def model_terms(self) -> list[Term]:
        """The intercept, then the rest."""
        return list(dict.fromkeys([(), *self.terms]))

    def name(self, term: Term) -> str:
        return ":".join(self.factors[factor].name for factor in term) or INTERCEPT

    def units(self, name: UnitName) -> np.ndarray:
        return self.speaker if name == "speakers" else self.set

    def count(self, name: UnitName) -> int:
        return int(self.units(name).max()) + 1

    @cached_property
    def between(self) -> dict[UnitName, Term]:
        """The factors of which each speaker, or each set, has a single level."""
        return {"speakers": self._constant_within(self.speaker), "sets": self._constant_within(self.set)}

    def names_between(self, unit: UnitName) -> list[str]:
        return [self.factors[factor].name for factor in self.between[unit]] if len(self.answer) else []

    def _constant_within(self, unit: np.ndarray) -> Term:
        return tuple(factor for factor, level in enumerate(self.levels) if is_constant_within(unit, level))

    @property
    def own_factors(self) -> Term:
        """Those that don't stand for parts or groups."""
        return tuple(index for index, factor in enumerate(self.factors) if factor.name not in self.added)

    @cached_property
    def sentence(self) -> np.ndarray:
        """Each row's set and condition, whatever its part and group, as one number."""
        return ranks(self.set * self.conditions + self.combinations_of(self.own_factors)[self.condition])

    def combinations_of(self, factors: Term) -> np.ndarray:
        """For each condition, the number of its combination of these factors' levels."""
        number = np.zeros(self.conditions, int)
        for factor in factors:
            levels = np.unravel_index(np.arange(self.conditions), self.shape)[factor]
            number = number * self.shape[factor] + levels
        return number

    def groups(self, name: UnitName) -> np.ndarray:
        """For each unit, its combination of the factors that vary between units."""
        group = np.zeros(self.count(name), int)
        group[self.units(name)] = self.combinations_of(self.between[name])[self.condition]
        return group

    def group_sizes(self, name: UnitName) -> np.ndarray:
        return np.bincount(self.groups(name))

    @property
    def scores(self) -> np.ndarray:
        """The numbers that means and differences are taken of."""
        return self.answer if self.z_score is None else self.z_score

    @property
    def scale(self) -> Scale:
        return self.scale_of_answers if self.z_score is None else "z-score units"

    @property
    def scale_of_answers(self) -> Scale:
        if self.binary:
            return "percentage points"
        return "log units" if self.task.is_logged() else self.unit

    @property
    def has_every_condition(self) -> bool:
        return bool(np.bincount(self.condition, minlength=self.conditions).all())

    @cached_property
    def is_sparse(self) -> bool:
        """Whether a speaker mostly gives a condition a single answer, which can't tell their own view from noise."""
        cells = np.count_nonzero(np.bincount(self.speaker * self.conditions + self.condition))
        return bool(len(self.answer) < 1.5 * cells)

    @cached_property
    def is_unanimous(self) -> bool:
        one_answer = np.zeros(self.conditions)
        one_answer[self.condition] = self.answer
        return bool((one_answer[self.condition] == self.answer).all())

    def standardised(self, z_score: np.ndarray) -> Study:
        """The study on z-scores, unless they would erase a factor between speakers and weren't asked for."""
        would_erase = self.between["speakers"] and self.given is None
        return replace(self, z_score=None if would_erase else z_score)

    def conditions_with(self, kept: dict[int, list[int]]) -> np.ndarray:
        """The conditions that have one of the given levels of each given factor."""
        choices = [kept.get(factor, list(range(levels))) for factor, levels in enumerate(self.shape)]
        return np.arange(self.conditions).reshape(self.shape)[np.ix_(*choices)].ravel()

    def factors_with(self, kept: dict[int, list[int]]) -> list[StudyFactor]:
        """The factors with only the given levels. One that is left with a single level is dropped."""
        factors = [
            StudyFactor(factor.name, [factor.levels[level] for level in kept[index]]) if index in kept else factor
            for index, factor in enumerate(self.factors)
        ]
        return [factor for factor in factors if len(factor.levels) > 1]

    def restricted(self, kept: dict[int, list[int]]) -> Study:
        return self.recast(self.factors_with(kept), self.conditions_with(kept))

    def recast(self, factors: list[StudyFactor], conditions: np.ndarray) -> Study:
        """The study of only these conditions, which become in order those of the new factors."""
        renumbered = np.full(self.conditions, -1)
        renumbered[conditions] = np.arange(len(conditions))
        condition = renumbered[self.condition]
        return replace(self, factors=factors, condition=condition).rows(np.flatnonzero(condition >= 0))

    def rows(self, kept: np.ndarray) -> Study:
        speaker = ranks(self.speaker[kept])
        sets = ranks(self.set[kept])
        z_score = None if self.z_score is None else self.z_score[kept]
        return replace(
            self,
            speaker=speaker,
            set=sets,
            condition=self.condition[kept],
            answer=self.answer[kept],
            z_score=z_score,
            covariates={name: values[kept] for name, values in self.covariates.items()},
            sampled={name: ranks(level[kept]) for name, level in self.sampled.items()},
            given=None if self.given is None else self.given[kept],
        )


def z_scores(speaker: np.ndarray, answer: np.ndarray, counted: np.ndarray | None = None) -> np.ndarray:
    """Each answer against its speaker's counted answers; zero for a speaker with no spread."""
    weights = np.ones(len(answer)) if counted is None else counted.astype(float)
    counts = np.bincount(speaker, weights)
    with np.errstate(invalid="ignore", divide="ignore"):
        centred = answer - (np.bincount(speaker, answer * weights) / counts)[speaker]
        spread = np.sqrt(np.bincount(speaker, centred**2 * weights) / (counts - 1))
        return centred / np.where(spread > 1e-9 * np.abs(answer).max(), spread, np.inf)[speaker]
