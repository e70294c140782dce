"""What a recipe without a formula can ask for and not get. Each refusal says what to change."""

from ..judgments.frame import JudgmentFrame
from ..recipe import FEWEST_SAMPLED_LEVELS, Recipe
from ..stats.inputs import DataError
from ..stats.layout import Layout
from ..stats.planned_comparisons import name_of
from ..stats.results import Result


def refuse_options_of_formulas(recipe: Recipe) -> None:
    usual = Recipe()
    for name in ("family", "reml", "coding", "reference", "means", "compare_with"):
        if getattr(recipe, name) != getattr(usual, name):
            raise DataError(f"The option “{name}” is only for an analysis with a formula. Give one, or leave it out.")


def refuse_repeats(judgments: JudgmentFrame, recipe: Recipe) -> None:
    """A column can have only one use. A factor that is sampled stops being a factor."""
    factors = map(judgments.factor_column, judgments.factors)
    uses = {name: "a factor" for name in factors if name not in recipe.random}
    uses[recipe.response] = "the response"
    wanted = {"make groups": recipe.groups or [], "be a covariate": recipe.covariates, "be sampled": recipe.random}
    for use, names in wanted.items():
        for name in names:
            if name in uses:
                raise DataError(f"The column {name} is already {uses[name]}, so it can't also {use}. Remove it there.")
            uses[name] = "in the recipe"


def refuse_if_unmet(result: Result, layout: Layout) -> None:
    """What a recipe asks for may not suit every contrast, but must suit one."""
    extras = layout.extras
    tested = [one for contrast in result.contrasts for one in contrast.tested if one.analyses]
    if result.designs and not result.contrasts and not any(item.role == "item" for item in result.items):
        raise DataError(
            "No factor varies from one of these answers to another, so there is nothing to compare. "
            "Keep more rows, or add groups or a covariate."
        )
    for name in (*extras.covariates, *extras.sampled):
        reasons = [one.analyses[0].left_out.get(name) for one in tested]
        if all(reasons):
            use = "a covariate" if name in extras.covariates else "a further grouping factor"
            reason = reasons[0] if reasons else "this study has no factor or covariate that can be tested"
            raise DataError(f"The column {name} can't be {use}, because {reason}. {_remedy(name, result, layout)}")
    made = {effect.term for one in tested for effect in one.effects if effect.kind == "comparison"}
    for name in map(name_of, extras.comparisons):
        if name not in made:
            factors = {f"{one.name} ({', '.join(one.levels)})": "" for own in result.contrasts for one in own.factors}
            raise DataError(
                f"The comparison “{name}” names a condition that no contrast has answers to. "
                f"The factors are: {'; '.join(factors) or 'none'}."
            )


def _remedy(name: str, result: Result, layout: Layout) -> str:
    """A covariate gets a slope at each level of a factor, so many levels can be more than a model can hold."""
    factors = [factor for contrast in result.contrasts for factor in contrast.factors]
    large = next((factor for factor in factors if len(factor.levels) >= FEWEST_SAMPLED_LEVELS), None)
    if large and name in layout.extras.covariates:
        return f"Remove it, or if the levels of {large.name} are a sample, tick that under “What else was sampled”."
    return "Remove it from the recipe."
