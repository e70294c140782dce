"""A model from a formula, as results store it and `minijudge fit --json` prints it. Web processes read this."""

from typing import Literal

from msgspec import Struct

TermVerdict = Literal["reliable", "not-settled"]
ResponseScale = Literal["", "probability", "expected rating", "geometric mean"]

IMPLAUSIBLE_SD = (
    "A random standard deviation is implausibly large for so few answers, so the estimates can be far too extreme. "
    "Leave out the random effects that have it, or analyse with menus, whose weak priors prevent this."
)


class Estimate(Struct, frozen=True, omit_defaults=True):
    """With its test against zero and its 95% interval."""

    estimate: float
    se: float
    statistic: float  # t if there are degrees of freedom, and otherwise z
    p: float
    lower: float
    upper: float
    df: float | None = None


class BackTransformed(Struct, frozen=True):
    estimate: float
    lower: float
    upper: float


class VarianceComponent(Struct, frozen=True):
    group: str
    term: str
    sd: float
    variance: float


class RandomCorrelation(Struct, frozen=True):
    group: str
    terms: tuple[str, str]
    correlation: float


class ModelPredictor(Struct, frozen=True):
    """A variable among the fixed effects."""

    label: str  # as in the formula, such as scale(age)
    column: str
    is_factor: bool
    settings: list[str]  # a factor's levels; the value at which a number is held, or both if it has only two
    codes: dict[str, list[float]]  # for each column that codes a factor, its value at each level


class MarginalMean(Struct, frozen=True):
    levels: dict[str, str]  # by column
    value: Estimate | None  # on the model's scale; None if it depends on a combination that has no rows
    response: BackTransformed | None  # a probability, an expected rating or a geometric mean


class MeansContrast(Struct, frozen=True):
    """The first mean minus the second. Its p value and interval have Tukey's adjustment."""

    first: list[str]  # levels of the compared columns
    second: list[str]
    within: dict[str, str]
    value: Estimate | None
    ratio: BackTransformed | None  # of odds, or of geometric means


class MarginalMeans(Struct, frozen=True):
    compared: list[str]  # columns
    within: list[str]
    averaged_over: list[str]
    held_at: dict[str, float]
    means: list[MarginalMean]
    family_size: int  # how many means are compared at a time
    contrasts: list[MeansContrast]


class TermTest(Struct, frozen=True):
    """A Wald test of a whole term, averaged over other factors and with other numbers at their means."""

    term: str
    variables: list[str]  # labels of predictors
    df: int  # 0 if the data can't tell the term from the others
    statistic: float | None = None  # F if there are denominator degrees of freedom, and otherwise χ²
    denominator_df: float | None = None
    p: float | None = None
    verdict: TermVerdict | None = None  # None if there is no test, or the fit has not converged
    size: Estimate | None = None  # if it is one number: a slope, a first level minus a second, or a difference of these
    is_partial: bool = False  # whether empty cells leave only some of it to be tested
    includes: list[str] = []  # simpler terms that the formula lacks, and that this one so stands for as well
    means: list[MarginalMean] = []  # for each combination of its levels, if it has only factors and few of them


class ModelComparison(Struct, frozen=True):
    """Of a further model with the first, by likelihood ratio."""

    statistic: float | None = None
    df: int | None = None
    p: float | None = None
    is_simpler: bool = False  # than the first
    tests_variances: bool = False  # If so, the p value is too high, since a variance can't be below zero.
    obstacle: Literal["", "not nested", "not converged"] = ""


class FittedModel(Struct, frozen=True):
    log_likelihood: float
    coefficients: dict[str, Estimate]
    variance_components: list[VarianceComponent]
    rows: int
    converged: bool
    singular: bool
    separated: bool
    notes: list[str]
    formula: str
    family: Literal["binomial", "gaussian", "ordinal"]
    reml: bool
    coding: str
    parameters: int
    aic: float | None  # These two are by maximum likelihood, even for a REML fit. A fit with priors has neither.
    bic: float | None
    unidentified: list[str]  # grouping factors with a variance that the design can't measure
    groups: dict[str, int]  # how many levels each grouping factor has
    correlations: list[RandomCorrelation]
    predictors: list[ModelPredictor]
    response_scale: ResponseScale
    overall: MarginalMean  # over all levels of all factors
    terms: list[TermTest]
    means: list[MarginalMeans] = []
    comparison: ModelComparison | None = None


class Omission(Struct, frozen=True):
    """Variation that the design calls for, and the formula leaves out."""

    group: str
    units: str  # what its levels are, if that is known: speakers, sentence sets or items
    is_absent: bool  # whether the formula lacks the grouping factor altogether
    slopes: list[str]
    terms: list[str]  # whose tests are at risk


class FormulaRecord(Struct, frozen=True):
    """What was done to a recipe's rows for its formulas. Paragraphs and R's script read it."""

    columns: list[str]  # that any of the formulas names
    levels: dict[str, list[str]]  # of the columns that are factors, in the order coded
    numbers: list[str]  # columns of labels such as “1” to “5”, which were read as numbers
    outcomes: list[str]  # if the response is labels: from the lowest to the highest
    is_choice: bool  # whether the response is a choice between two sentences, so that a half is chance
    other_parts: list[str]  # whose rows are left out, as their answers came in as a column response_PART
    fillers: int  # rows of fillers and checks that are left out, for lack of a value that the model needs
    incomplete: dict[str, int]  # other such rows, by the first column that they lack
    modelled_fillers: int
    trial_columns: list[str]  # Rows of different contrasts that agree in these were counted once.
    counted_once: int
    counted_twice: int  # answers with several rows, which differ in a predictor
    sets_by_contrast: bool  # whether sets with the same label in different contrasts were told apart
    counted_as_one: str = "a yes"  # where the response is 0 or 1: what a 1 stands for, in words
    omissions: list[Omission] = []
    fuller_formula: str = ""  # without those omissions
