"""What an analysis finds. Pages, reports, JSON and the command line all render these and compute nothing."""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from experiments.tasks import TASKS, Task

from ..recipe import Recipe
from ..version import VERSION
from .descriptions import Baseline, ItemList, ItemResult, Summary, TrialDetails
from .fitted_models import FittedModel, FormulaRecord
from .preparation import Preparation
from .scales import AnswerScale
from .scatter import Scatter

if TYPE_CHECKING:
    import pandas as pd

ALPHA = 0.05
DIALECT_ALPHA = 0.025  # stricter, as the one population that it tests is only estimated
USUAL_SMALLEST_EFFECT = 0.5  # of interest, in log odds
INTERCEPT = "(Intercept)"
# What one model can hold.
MOST_FACTORS = 3
MOST_CONDITIONS = 24
Term = tuple[int, ...]  # which factors; () is the intercept, or where a task compares, the preference
UnitName = Literal["speakers", "sets"]
Scope = Literal["speakers", "sets", "speakers and sets"]
Scale = Literal["percentage points", "log odds", "z-score units", "scale points", "log units", "raw units"]
Described = Literal["speakers", "sets", "sentences", "trials"]  # by a covariate
TestKind = Literal[
    "model",
    "plain model",
    "sign flip",
    "mcnemar",
    "fisher",
    "conditional",
    "permutation",
    "welch",
    "sign",
    "likelihood ratio",
    "snap",
    "jackknife",
]
Verdict = Literal[
    "as-predicted",
    "partly-as-predicted",
    "against-prediction",
    "reliable",
    "depends-on-scale",
    "negligible",
    "not-settled",
]
CLAIMING_VERDICTS = ("as-predicted", "partly-as-predicted", "against-prediction", "reliable")
# Why a contrast is analysed in several portions.
Separation = Literal["other question", "other audience", "no room", "empty cell", "small group"]
Untested = Literal["", "typed answers", "many conditions"]


@dataclass(frozen=True)
class StudyFactor:
    name: str
    levels: list[str]


# Tests and effects


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% interval, where one can be given."""

    estimate: float
    lower: float | None = None
    upper: float | None = None

    @property
    def excludes_zero(self) -> bool:
        return self.lower is not None and self.upper is not None and self.lower * self.upper > 0

    def lies_within(self, limit: float) -> bool:
        return self.lower is not None and self.upper is not None and -limit < self.lower and self.upper < limit


@dataclass(frozen=True)
class Test:
    """One answer about one effect.

    The size is the first level minus the second, or for an interaction the difference of such differences. For a
    preference it is the distance from an even split. A joint test of several levels has no size.
    """

    kind: TestKind
    method: str
    p: float | None
    scale: Scale
    size: Interval | None = None
    detectable: float | None = None  # the size that the study would find four times in five
    statistic: float | None = None
    df: float | None = None
    contrasts: int = 1  # a joint test's numerator degrees of freedom
    smallest_p: float = 0.0  # the lowest that any answers could have given

    @property
    def significant(self) -> bool:
        return self.p is not None and self.p < ALPHA


@dataclass(frozen=True)
class LevelComparison:
    """Two levels of a factor, overall or at one level of another factor."""

    factor: str
    levels: list[str]
    where: dict[str, str]  # the other factor, if any, and its level
    test: Test
    p_holm: float | None

    @property
    def significant(self) -> bool:
        return self.p_holm is not None and self.p_holm < ALPHA


@dataclass(frozen=True)
class Dissent:
    """Speakers, or sets, differ enough that many would go against the average effect."""

    unit: UnitName
    share: float


@dataclass(frozen=True)
class LevelVerdict:
    """On a contrast's main effect, within one group or part."""

    factor: str
    level: str
    verdict: Verdict
    test: Test
    p_holm: float | None  # across the factor's levels


@dataclass(frozen=True)
class Effect:
    term: str
    verdict: Verdict
    estimate: float | None
    p: float | None
    exact_p: float | None
    scope: Scope
    method: str
    factors: list[str]
    levels: list[list[str]]  # of each factor, as far as they were compared
    headline: Test
    exact: Test
    model: Test | None = None
    plain: Test | None = None  # by maximum likelihood
    own_scale: Test | None = None  # of an interaction in the answers as given, for the same scope
    further: list[Test] = field(default_factory=list)  # shown in the table, and never the headline
    means: list[float] = field(default_factory=list)  # of the answers, for each combination of the term's levels
    comparisons: list[LevelComparison] = field(default_factory=list)
    negligible_below: float | None = None  # the smallest effect of interest, in log odds, for a size of this kind
    is_negligible: bool = False  # on the model's scale, whatever the verdict
    scales_agree: bool = True  # whether the model's effect goes the way that the means do
    dissent: list[Dissent] = field(default_factory=list)
    main: bool = False  # whether this is the effect that the contrast is about
    as_predicted: bool | None = None  # whether it goes the predicted way, significant or not
    p_holm: float | None = None  # across the predictions of several contrasts
    ratio: float | None = None  # of magnitudes: the first geometric mean over the second, or a ratio of such ratios
    answer: str = ""  # the option or rival that it is about, where each has an analysis
    is_corrected: bool = False  # If so, `p` allows for testing each of those, and the headline's own does not.
    within: list[LevelVerdict] = field(default_factory=list)
    kind: Literal["factor", "covariate", "comparison"] = "factor"
    covariate_sd: float | None = None  # A covariate's size is for this much of it.
    weights: list[float] = field(default_factory=list)  # of a comparison, on its analysis's conditions

    def after_correction(self, p: float | None) -> Effect:
        """A claim lapses unless the corrected p value is significant too."""
        corrected = replace(self, p=p, is_corrected=True)
        if self.verdict == "negligible" or corrected.significant:
            return corrected
        return replace(corrected, verdict="not-settled", dissent=[])

    @property
    def significant(self) -> bool:
        return self.p is not None and self.p < ALPHA

    @property
    def is_claimed(self) -> bool:
        return self.verdict in CLAIMING_VERDICTS

    @property
    def rests_on_model(self) -> bool:
        return self.headline.kind == "model"


@dataclass(frozen=True)
class Snap:
    n: int
    agreed: int
    mean: float | None
    lower_95: float | None
    lower_99: float | None
    wilson_95: float | None
    dissenting_sets: list[str]


# Descriptions of the answers


@dataclass(frozen=True)
class Condition:
    levels: list[str]
    judgments: int
    mean: Interval | None
    counts: list[int]  # of each scale point, or each tenth of a continuous scale
    by_order: list[float | None]


@dataclass(frozen=True)
class Unit:
    """One speaker or set."""

    label: str
    means: list[float | None]  # by condition
    score: float | None  # its own size of the main effect
    odd: bool = False


@dataclass(frozen=True)
class OwnEffect:
    """One speaker's size of the main effect, in the answers as given, or their logs. A preference is a share."""

    speaker: str
    size: Interval


@dataclass(frozen=True)
class Dialect:
    speakers: list[str]
    mean_effect: float


@dataclass(frozen=True)
class SpeakerVariation:
    """How the main effect differs between the speakers of one group, or of a contrast that has no groups."""

    group: list[str]  # its level of each factor that varies between speakers
    own_effects: list[OwnEffect]
    scale: Scale  # of the sizes, though percentage points are stored as shares
    share: Interval | None = None  # of speakers in general, whose true effect reaches `least_effect`
    least_effect: float | None = None
    dialects_were_sought: bool = False
    dialects: list[Dialect] = field(default_factory=list)  # two or none, the stronger effect first
    dialects_p: float | None = None


# Models, and the record of what was run


@dataclass(frozen=True)
class Coefficient:
    term: str
    estimate: float
    se: float
    p: float | None


@dataclass(frozen=True)
class Variation:
    group: str
    term: str
    sd: float


@dataclass(frozen=True)
class ModelTable:
    formula: str
    family: str
    log_likelihood: float
    coefficients: list[Coefficient]
    variations: list[Variation]
    notes: list[str]
    sentences_p: float | None = None  # against the same model without (1|Sentence)


@dataclass(frozen=True)
class RandomEffects:
    """What a model lets vary between speakers, or between sets."""

    unit: UnitName
    terms: list[Term]
    correlation: Literal["all", "through the intercept", "none"]
    by_group: bool = False  # whether each group of a factor between these units has variances of its own


@dataclass(frozen=True)
class Covariate:
    name: str
    describes: Described
    mean: float  # over the judgments, as is the standard deviation
    sd: float
    terms: list[Term]  # that it is crossed with, starting with the intercept
    scope: Scope

    def scaled(self, values: Any) -> Any:
        return (values - self.mean) / self.sd


@dataclass(frozen=True)
class Slope:
    """A term of the factors, times a covariate if one is named."""

    covariate: str
    term: Term


@dataclass(frozen=True)
class ModelRecord:
    formula: str
    random: list[RandomEffects]
    # These correlate with nothing.
    further: dict[str, list[Slope]] = field(default_factory=dict)  # covariates' slopes, by Speaker and Set
    sampled: dict[str, list[Slope]] = field(default_factory=dict)  # by each further grouping factor


@dataclass(frozen=True)
class PriorsRecord:
    coefficient_sd: float  # normal
    sd_shape: float  # gamma
    sd_rate: float


@dataclass(frozen=True)
class AnalysisRecord:
    """What was run on a contrast, or on the part of one that has no empty cell. Paragraphs and R's script read it."""

    factors: list[StudyFactor]
    conditions: list[int]  # the contrast's, in the order in which these factors cross them
    terms: list[str]
    scope: Scope
    z_scores: bool  # whether the exact tests used them
    bins: int | None  # how many the models' answers were put into, if any
    model: ModelRecord | None
    second_model: ModelRecord | None  # which gave the sets' variation
    plain_model: ModelRecord | None
    df: float | None
    priors: PriorsRecord
    scale_check_alpha: float  # what the model must reach to confirm an exact test's interaction
    covariates: list[Covariate] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # why, for each covariate or grouping factor


# A contrast, and a whole study


@dataclass(frozen=True)
class Exposure:
    """How much of a contrast each participant was given, counted from the judgments."""

    items: int  # sentences, or pairs where a task compares
    fewest: int
    most: int
    one_per_set: bool  # whether nobody had two of a set


@dataclass(frozen=True)
class RatingEffect:
    """Mahowald et al.'s measures of an effect on ratings."""

    term: str
    difference: float | None
    cohens_d: float | None
    likelihood_ratio: Test | None


@dataclass(frozen=True)
class Ratings:
    scale: Scale
    effects: list[RatingEffect]
    model: ModelTable | None
    differences_in_differences: Interval | None
    by_speaker: dict[str, float]  # differences-in-differences scores


@dataclass(frozen=True)
class ContrastDesign:
    """A contrast over all its parts and groups, as its judgments show it."""

    name: str
    participants: int
    sets: int
    factors: list[StudyFactor]
    compares: bool
    choice: StudyFactor | None
    between_speakers: list[str]
    between_sets: list[str]
    exposure: Exposure | None
    has_every_condition: bool


@dataclass(frozen=True)
class Coverage:
    """Which judgments an analysis covers, by the columns of the judgments CSV."""

    contrast: str  # its name in the design; empty for the items that are in no contrast
    where: dict[str, list[str]] = field(default_factory=dict)  # the values that are kept
    added: dict[str, str] = field(default_factory=dict)  # the column of each factor that stands for parts or groups
    group_factors: list[str] = field(default_factory=list)  # those of them that stand for groups
    groups: list[str] = field(default_factory=list)  # that all of its speakers are in
    separations: list[Separation] = field(default_factory=list)
    scale_parts: list[str] = field(default_factory=list)  # all the parts on its scale, where there are several parts
    group_parts: dict[str, str] = field(default_factory=dict)  # the group of each part of the survey that has one
    has_chosen_speakers: bool = False  # whether a recipe's filters left out some people altogether
    conditions: list[int] = field(default_factory=list)  # the design's, if a recipe's filters left only some
    has_sampled_factor: bool = False  # If so, each of its conditions is several of the design's.

    @property
    def is_flat_list(self) -> bool:
        return not self.contrast


@dataclass(frozen=True)
class ContrastResult:
    """One analysis. A contrast has several where its parts or groups can't be factors."""

    name: str
    participants: int
    sets: int
    judgments: int
    effects: list[Effect]
    snap: Snap | None
    factors: list[StudyFactor]
    answer_scale: AnswerScale
    coverage: Coverage
    missing: int = 0
    between_speakers: list[str] = field(default_factory=list)
    between_sets: list[str] = field(default_factory=list)
    choice: StudyFactor | None = None  # where a task compares, with the predicted level first
    preference: Interval | None = None  # where a task compares, the share choosing the predicted sentence
    conditions: list[Condition] = field(default_factory=list)
    interval_scope: Scope = "speakers"  # what the conditions' intervals are computed over
    order_bins: list[float] = field(default_factory=list)
    by_speaker: list[Unit] = field(default_factory=list)
    by_set: list[Unit] = field(default_factory=list)
    exposure: Exposure | None = None
    starred: list[int] = field(default_factory=list)  # the conditions predicted to be worse
    analyses: list[AnalysisRecord] = field(default_factory=list)
    model: ModelTable | None = None
    plain_model: ModelTable | None = None
    myers_models: list[ModelTable] = field(default_factory=list)
    ratings: Ratings | None = None
    published_percentile: float | None = None
    notes: list[str] = field(default_factory=list)
    untested: Untested = ""
    answers: list[Summary] = field(default_factory=list)  # by condition, where answers are counted and not averaged
    by_answer: list[ContrastResult] = field(default_factory=list)  # an analysis for each option or rival
    answer: str = ""  # in one of those, its option or rival
    details: TrialDetails = field(default_factory=TrialDetails)
    baselines: list[Baseline] = field(default_factory=list)
    speaker_variation: list[SpeakerVariation] = field(default_factory=list)

    @property
    def task_class(self) -> type[Task]:
        return self.answer_scale.task_class

    @property
    def binary(self) -> bool:
        return self.answer_scale.has_shares

    @property
    def condition_levels(self) -> list[list[str]]:
        return [list(levels) for levels in product(*(factor.levels for factor in self.factors))]

    @property
    def shares_of_answers(self) -> dict[str, float]:
        """Of each option or sentence, over all conditions."""
        offered = [one.answer for one in self.answers[0].counts]
        return {answer: sum(one.count_of(answer) for one in self.answers) / self.judgments for answer in offered}

    @property
    def tested(self) -> list[ContrastResult]:
        """The analyses that hold its tests and models."""
        return self.by_answer or [self]

    def source_of(self, effect: Effect) -> ContrastResult:
        return next(one for one in self.tested if one.answer == effect.answer)

    @property
    def main_effect(self) -> Effect | None:
        return next((effect for effect in self.effects if effect.main), None)

    @property
    def has_prediction(self) -> bool:
        return bool(self.starred or self.choice)

    @property
    def size_among_published(self) -> float | None:
        """The main effect in z-scores, positive if as predicted."""
        main = self.main_effect
        if self.answer_scale.quantity or (main and main.kind != "factor"):
            return None
        if not (main and self.ratings and self.ratings.scale == "z-score units" and main.estimate is not None):
            return None
        difference = next(effect.difference for effect in self.ratings.effects if effect.term == main.term)
        size = abs(difference or 0.0)
        return -size if main.as_predicted is False else size


@dataclass(frozen=True)
class ClaimCount:
    """How many of several predictions held, and the chance of so many if none were true."""

    claims: int
    supported: int
    p: float
    predicted: bool  # False where no contrast has a prediction, and those with a reliable effect are counted


@dataclass(frozen=True)
class Result:
    task: str  # its name; a part may have another
    contrasts: list[ContrastResult]
    participants: int
    answer_range: list[float]
    smallest_effect: float  # of interest, in log odds
    tally: ClaimCount | None = None
    version: str = VERSION
    range_is_stated: bool = True  # False where it is only that of the answers given
    planned: int | None = None
    interim: bool = False
    simulated: bool = False
    left_out: dict[str, int] = field(default_factory=dict)  # participants, by reason
    notes: list[str] = field(default_factory=list)  # on how a file was read
    reinstated: int = 0  # excluded by a rule, and included again by hand
    standing: Literal["", "planned", "exploratory"] = ""  # of a recipe that the site ran
    planned_on: str | None = None  # the date on which a planned one was saved
    outliers: int = 0  # of those left out: by a rule relative to the sample, which leaves their places filled
    designs: list[ContrastDesign] = field(default_factory=list)
    items: list[ItemResult] = field(default_factory=list)
    item_lists: list[ItemList] = field(default_factory=list)
    scatters: list[Scatter] = field(default_factory=list)
    models: list[FittedModel] = field(default_factory=list)  # of a formula, then of those compared with it
    formula_record: FormulaRecord | None = None
    recipe: Recipe | None = None
    preparation: Preparation | None = None  # unless it is the analysis that the design implies

    @property
    def task_class(self) -> type[Task]:
        return TASKS[self.task]

    @property
    def has_untested(self) -> bool:
        """Whether the items are all that there is to show of something."""
        has_no_tests = not self.contrasts and not self.models
        return has_no_tests or any(contrast.untested for contrast in self.contrasts)

    @property
    def effects(self) -> pd.DataFrame:
        """Indexed by term, or by contrast and term where there are several contrasts."""
        import pandas as pd

        columns = ["term", "estimate", "p", "exact_p", "scope", "method", "verdict"]
        rows = [
            [contrast.name, *(getattr(effect, name) for name in columns)]
            for contrast in self.contrasts
            for effect in contrast.effects
        ]
        table = pd.DataFrame(rows, columns=["contrast", *columns])
        table = table.astype({"estimate": float, "p": float, "exact_p": float})
        if len(self.contrasts) > 1:
            return table.set_index(["contrast", "term"])
        return table.drop(columns="contrast").set_index("term")

    def to_json(self) -> dict[str, Any]:
        return msgspec.json.decode(msgspec.json.encode(self, enc_hook=lambda number: number.item()))

    @staticmethod
    def from_json(data: Any) -> Result:
        return msgspec.convert(data, Result)
