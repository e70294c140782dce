"""A fitted mixed model, and what can be asked of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy import special

from ..fitted_models import IMPLAUSIBLE_SD
from ..formulas.syntax import parse_formula
from ..inputs import Coding, DataError, Family
from .design import ModelDesign, build_design
from .encoding import Encoding, Priors, encode
from .identification import Unidentified, find_unidentified
from .kernel.problem import FittingProblem
from .kernel.search import Optimum
from .nesting import has_same_rows, is_nested
from .optimum import find_optimum, is_singular
from .separation import is_separated
from .uncertainty import Uncertainty, measure_uncertainty, uncertainty_given_variances

_COLUMNS = ("estimate", "se", "statistic", "p", "lower", "upper")
_LINEAR_COLUMNS = (*_COLUMNS, "df")
_index = lru_cache(128)(pd.Index)  # Making one takes as long as a small fit's search.
IMPLAUSIBLE_LOG_ODDS_SD = 8


@dataclass(frozen=True)
class LikelihoodRatioTest:
    statistic: float
    df: int
    p: float


@dataclass(frozen=True, repr=False, eq=False)
class MixedFit:
    design: ModelDesign
    answers: np.ndarray
    priors: Priors | None
    reml: bool
    log_likelihood: float
    separated: bool  # If so, the estimates come from weak priors, and the log likelihood is its upper limit.
    _encoding: Encoding
    _problem: FittingProblem
    _optimum: Optimum
    _baseline: np.ndarray | float  # A linear model is fitted to least-squares residuals, which keeps rounding small.

    @cached_property
    def estimates(self) -> np.ndarray:
        return self._encoding.to_coefficients @ (self._optimum.beta + self._baseline)

    @cached_property
    def uncertainty(self) -> Uncertainty:
        # To give R's standard errors, this follows lme4 2.0 in when it takes the variances as known.
        plain_logistic = self.design.family == "binomial" and not self.priors and not self.separated
        large = len(self.answers) >= 10_000 or self.parameter_count >= 20
        if plain_logistic and (large or self.singular):
            return uncertainty_given_variances(self._problem, self._optimum, self._encoding.to_coefficients)
        return measure_uncertainty(self._problem, self._optimum, self._encoding.to_coefficients)

    @property
    def terms(self) -> list[str]:
        return self._encoding.names

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """By term: estimate, se, statistic (z or t), p, a 95% interval from lower to upper, and df if linear."""
        estimates = self.estimates
        errors = np.sqrt(self.uncertainty.covariance.diagonal())
        statistics = estimates / errors
        if self._problem.linear:
            df = self.uncertainty.degrees_of_freedom(np.eye(len(estimates)))
            p = 2 * special.stdtr(df, -np.abs(statistics))
            margin = special.stdtrit(df, 0.975) * errors
            values = [estimates, errors, statistics, p, estimates - margin, estimates + margin, df]
            columns = _index(_LINEAR_COLUMNS)
        else:
            p = 2 * special.ndtr(-np.abs(statistics))
            margin = special.ndtri(0.975) * errors
            values = [estimates, errors, statistics, p, estimates - margin, estimates + margin]
            columns = _index(_COLUMNS)
        index = _index(tuple(self.terms))
        return pd.DataFrame(np.array(values).T, index.view(), columns.view(), copy=False)

    @property
    def residual_sd(self) -> float | None:
        return float(np.sqrt(self._optimum.variance)) if self._problem.linear else None

    @cached_property
    def _root(self) -> np.ndarray:
        root = self._encoding.root(self._optimum.parameters)
        return root * np.sqrt(self._optimum.variance) / self._encoding.term_scales[:, None]

    def covariance_of(self, grouping_name: str) -> np.ndarray:
        root = self._root[self._encoding.term_ranges[grouping_name]]
        return root @ root.T

    @cached_property
    def random_covariances(self) -> dict[str, pd.DataFrame]:
        """By grouping factor, the covariance matrix of its random effects."""
        return {
            grouping.name: pd.DataFrame(self.covariance_of(grouping.name), grouping.terms, grouping.terms)
            for grouping in self.design.groupings
        }

    @cached_property
    def standard_deviations(self) -> list[tuple[str, str, float]]:
        """The group, term and standard deviation of each random effect, then of a linear model's residual."""
        sds = np.sqrt((self._root**2).sum(axis=1))
        ranges = self._encoding.term_ranges
        rows = [
            (grouping.name, term, float(sd))
            for grouping in self.design.groupings
            for term, sd in zip(grouping.terms, sds[ranges[grouping.name]], strict=True)
        ]
        if self.residual_sd is not None:
            rows.append(("Residual", "", self.residual_sd))
        return rows

    @cached_property
    def variance_components(self) -> pd.DataFrame:
        """The sd and variance of each random effect, indexed by group and term."""
        table = pd.DataFrame(self.standard_deviations, columns=["group", "term", "sd"]).set_index(["group", "term"])
        return table.assign(variance=table["sd"] ** 2)

    @cached_property
    def random_effects(self) -> dict[str, pd.DataFrame]:
        """By grouping factor, each level's most probable departure from the fixed effects."""
        offsets = self._problem.offsets
        ranges = self._encoding.term_ranges
        tables = {}
        for grouping, places in zip(self._encoding.groupings, self._encoding.places, strict=True):
            terms = ranges[grouping.name]
            effects = self._optimum.effects[offsets[terms, None] + places].T / self._encoding.term_scales[terms]
            tables[grouping.name] = pd.DataFrame(effects, list(grouping.labels), grouping.terms)
        return tables

    @property
    def converged(self) -> bool:
        return bool(self._optimum.converged)

    @property
    def evaluations(self) -> int:
        return self._optimum.evaluations

    @property
    def singular(self) -> bool:
        return is_singular(self._encoding, self._optimum.parameters)

    @property
    def parameter_count(self) -> int:
        count = len(self._problem.x) + len(self._problem.entries)
        if self._problem.linear:
            count += 1  # the residual variance
        return count

    @cached_property
    def unidentified(self) -> list[Unidentified]:
        """The variances that this design can't measure. With priors, their estimates come largely from those."""
        return find_unidentified(self.design)

    @property
    def notes(self) -> list[str]:
        """Whatever a reader of the estimates should know."""
        return self.fitting_notes + [finding.note for finding in self.unidentified]

    @property
    def fitting_notes(self) -> list[str]:
        """The notes, less the advice on random effects, which is for someone who chose them."""
        notes = list(self.design.notes)
        if aliased := self._encoding.aliased:
            notes.append(f"Left out, because the other terms already determine them: {', '.join(aliased)}.")
        if self.separated:
            notes.append(
                "Some conditions have only the highest or only the lowest answer, so plain estimates would be "
                "infinite. These come from weak priors; the log likelihood is still the plain one."
            )
        elif self.singular:
            notes.append("The fit is singular: a variance is estimated as zero, or a correlation as ±1.")
        largest_sd = np.abs(self._encoding.root(self._optimum.parameters)).max()
        if not self._problem.linear and largest_sd > IMPLAUSIBLE_LOG_ODDS_SD:
            notes.append(IMPLAUSIBLE_SD)
        if not self.converged:
            notes.append("The search did not converge, so these estimates may not be the best. Try a simpler model.")
        return notes

    @property
    def aic(self) -> float:
        return 2 * self.parameter_count - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return float(np.log(len(self.answers)) * self.parameter_count - 2 * self.log_likelihood)

    def simulate(self, generator: np.random.Generator) -> np.ndarray:
        """Answers to the same design from new speakers and sets, coded as `answers` is."""
        thresholds = self._encoding.thresholds
        fixed = self.design.fixed
        columns = [fixed.names.index(name) for name in self.terms[thresholds:]]
        predictor = self.estimates[thresholds:] @ fixed.values[columns]
        ranges = self._encoding.term_ranges
        for grouping in self.design.groupings:
            root = self._root[ranges[grouping.name], ranges[grouping.name]]
            effects = root @ generator.standard_normal((len(root), len(grouping.labels)))
            z = np.concatenate([block.values for block in grouping.blocks])
            predictor += np.einsum("ij,ij->j", z, effects[:, grouping.level])
        if self._problem.linear:
            return generator.normal(predictor, np.sqrt(self._optimum.variance))
        latent = generator.logistic(predictor)
        if not thresholds:
            return (latent > 0).astype(float)
        return np.unique(self.answers)[np.searchsorted(self.estimates[:thresholds], latent)]

    def refit(self, answers: np.ndarray) -> MixedFit:
        """The same model for other answers, coded as `answers` is. Reuses the set-up, and starts from this fit."""
        answers = np.ascontiguousarray(answers, dtype=float)
        allowed = {"binomial": 2, "ordinal": len(self.design.scale_points)}.get(self.design.family)
        if answers.shape != self.answers.shape or not np.isfinite(answers).all():
            raise DataError(f"A refit needs one answer for each of the {len(self.answers)} rows that were fitted.")
        if allowed and (answers.min() < 0 or answers.max() >= allowed or (answers != answers.round()).any()):
            raise DataError(f"A refit of this model needs whole answers from 0 to {allowed - 1}.")
        encoding = self._encoding
        if self.design.family == "ordinal" or self.separated:
            encoding = encode(self.design, answers, self.priors, self.reml)
        near = self._optimum if encoding.names == self.terms and not self.separated else None
        return _solve(self.design, answers, self.priors, encoding, near)

    def compare(self, other: MixedFit) -> LikelihoodRatioTest:
        """The likelihood-ratio test between this model and one that it contains or is contained in."""
        small, large = sorted([self, other], key=lambda fit: fit.parameter_count)
        if not has_same_rows(self.design, other.design) or not np.array_equal(self.answers, other.answers):
            raise DataError("Models can be compared only when they are fitted to the same answers.")
        same_fixed = np.array_equal(self.design.fixed.values, other.design.fixed.values)
        if (self.reml or other.reml) and (self.reml != other.reml or not same_fixed):
            raise DataError("REML fits with different fixed effects can't be compared. Fit both with reml=False.")
        if self.priors != other.priors:
            raise DataError("Models can be compared only when they have the same priors.")
        df = large.parameter_count - small.parameter_count
        if not df or not is_nested(small.design, large.design):
            raise DataError("A likelihood-ratio test needs one model to be a simpler version of the other.")
        statistic = max(2 * (large.log_likelihood - small.log_likelihood), 0.0)
        return LikelihoodRatioTest(statistic, df, float(special.chdtrc(df, statistic)))

    def __repr__(self) -> str:
        heading = (
            f"{self.design.family} mixed model, {len(self.answers)} rows, log likelihood {self.log_likelihood:.3f}"
        )
        tables = [
            table.to_string(float_format="{:.4g}".format) for table in (self.coefficients, self.variance_components)
        ]
        return "\n\n".join([heading, *tables, *self.notes])


def fit_mixed(
    formula: str,
    data: pd.DataFrame,
    family: Family = "gaussian",
    *,
    reml: bool = False,
    priors: Priors | bool | None = None,
    coding: Coding = "treatment",
    reference: Mapping[str, object] | None = None,
) -> MixedFit:
    """Fit a mixed model written in lme4's syntax, by maximum likelihood unless REML or priors are asked for."""
    design, answers = build_design(parse_formula(formula), data, family, coding, reference)
    if priors is True:
        priors = Priors()
    return fit_design(design, answers, reml=reml, priors=priors or None)


def fit_design(
    design: ModelDesign, answers: np.ndarray, *, reml: bool = False, priors: Priors | None = None
) -> MixedFit:
    if reml and design.family != "gaussian":
        raise DataError("REML is only for the gaussian family.")
    answers = np.array(answers, dtype=float)
    return _solve(design, answers, priors, encode(design, answers, priors, bool(reml)), None)


def _solve(
    design: ModelDesign, answers: np.ndarray, priors: Priors | None, encoding: Encoding, near: Optimum | None
) -> MixedFit:
    problem = encoding.problem
    baseline = 0.0
    if problem.linear:
        baseline = problem.x @ answers / len(answers)
        problem = problem._replace(y=answers - baseline @ problem.x)
        if not problem.y @ problem.y > 1e-20 * (answers @ answers):
            raise DataError("The fixed effects predict every answer exactly, so there is no variation left to model.")
    elif not encoding.thresholds:
        problem = problem._replace(y=answers)
    optimum = find_optimum(encoding, problem, near)
    has_no_residual = problem.linear and optimum.variance < 1e-9 * (problem.y @ problem.y) / len(answers)
    if has_no_residual or not np.isfinite(optimum.value):
        raise DataError("The model predicts every answer exactly, so there is no residual variation. Simplify it.")
    log_likelihood = -optimum.value
    if problem.reml:  # REML depends on the scale of the columns, which the encoding changed.
        log_likelihood += float(np.log(encoding.to_coefficients.diagonal()).sum())
    separated = not (priors and priors.coefficient_sd) and is_separated(problem, optimum.beta)
    if separated:
        weak_priors = Priors(sd_rate=priors.sd_rate) if priors and priors.sd_rate else Priors()
        encoding = encode(design, answers, weak_priors, reml=False)
        problem = encoding.problem
        optimum = find_optimum(encoding, problem)
    return MixedFit(
        design=design,
        answers=answers,
        priors=priors,
        reml=problem.reml,
        log_likelihood=log_likelihood,
        separated=separated,
        _encoding=encoding,
        _problem=problem,
        _optimum=optimum,
        _baseline=baseline,
    )
