"""What a researcher can ask of an analysis. Columns have the names that the judgments CSV gives them.

Web processes read this, so it imports nothing heavy. Recipes are stored, so a new field needs a default.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

ColumnName = Annotated[str, Meta(min_length=1, max_length=200)]
Label = Annotated[str, Meta(max_length=2000)]
Labels = Annotated[list[Label], Meta(max_length=1000)]
FormulaText = Annotated[str, Meta(max_length=2000)]

FEWEST_SAMPLED_LEVELS = 5  # for a column to be offered as a sample


class RecipeStruct(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A misspelt key would otherwise leave a default in force without a word."""


class RowFilter(RecipeStruct, frozen=True):
    """A row stays if it meets all that is given here."""

    column: ColumnName
    keep: Labels = []
    drop: Labels = []
    lowest: float | None = None
    highest: float | None = None


class PlannedComparison(RecipeStruct, frozen=True):
    """The mean of some conditions against that of others. A condition gives the levels of some or all factors."""

    these: Annotated[list[dict[ColumnName, Label]], Meta(min_length=1, max_length=100)]
    against: Annotated[list[dict[ColumnName, Label]], Meta(min_length=1, max_length=100)]
    name: Label = ""


class Recipe(RecipeStruct, frozen=True):
    """With nothing given, it is the analysis that the design implies."""

    name: Annotated[str, Meta(max_length=200)] = ""
    rows: Annotated[list[RowFilter], Meta(max_length=20)] = []
    response: Annotated[
        ColumnName, Meta(description="response, rt_ms, question_correct, reply_KEY, or another column.")
    ] = "response"
    transform: Annotated[
        Literal["usual", "raw", "z-score", "z-score-of-targets", "binary", "log"],
        Meta(description="What is done to the response. Z-scores are within each participant."),
    ] = "usual"
    yes: Annotated[Labels, Meta(description="When it is made binary: the answers that count as 1.")] = []
    yes_from: Annotated[float | None, Meta(description="Or the lowest number that counts as 1.")] = None

    # With menus. MiniJudge chooses the random effects.
    groups: Annotated[
        Annotated[list[ColumnName], Meta(max_length=3)] | None,
        Meta(description="Columns that put participants in groups. Without it, the design's own groups."),
    ] = None
    covariates: Annotated[
        list[ColumnName], Meta(max_length=8, description="Numbers that describe a participant, an item or a trial.")
    ] = []
    random: Annotated[
        list[ColumnName], Meta(max_length=2, description="What else was sampled, beside participants and sets.")
    ] = []
    comparisons: Annotated[list[PlannedComparison], Meta(max_length=20)] = []

    # With a formula, in lme4's syntax.
    formula: FormulaText = ""
    family: Annotated[
        Literal["", "binomial", "ordinal", "gaussian"], Meta(description="Without it, the one that suits the response.")
    ] = ""
    reml: Annotated[bool, Meta(description="Fit a gaussian model by REML, not maximum likelihood.")] = False
    coding: Literal["treatment", "sum", "half-sum", "helmert"] = "treatment"
    reference: Annotated[dict[ColumnName, Label], Meta(description="The reference level, by column.")] = {}
    means: Annotated[
        list[FormulaText], Meta(max_length=10, description="Estimated means and their contrasts, as in “F | G”.")
    ] = []
    compare_with: Annotated[list[FormulaText], Meta(max_length=5, description="Other formulas for the same rows.")] = []


def response_conflict(chosen: str, in_formula: str) -> str:
    """Empty unless a recipe names one response and its formula another."""
    if chosen in (Recipe().response, in_formula):
        return ""
    return f"The response is {chosen}, but the formula starts with {in_formula}. Make them the same."
