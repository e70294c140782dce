"""What a design implies for a recipe: the conditions that can be compared, and a formula to start from."""

from dataclasses import dataclass
from itertools import product

from experiments.design.materials import ContrastMaterials, Materials
from experiments.models import Experiment
from surveys.records.columns import factor_columns

from ..recipe import FEWEST_SAMPLED_LEVELS, Recipe, RowFilter
from ..sources.designs import parts_with
from ..stats.formulas.writing import as_in_formula
from .columns import OfferedColumn

# These load pandas, which a survey's recipes don't need.
lazy from ..importing.imported import Imported
lazy from ..judgments.frame import survey_column

Condition = dict[str, str]  # a level of some or all factors, by column


@dataclass(frozen=True)
class Predictor:
    column: str
    levels: list[str]
    varies_within_speakers: bool
    varies_within_sets: bool


def _groupings(materials: Materials) -> list[Predictor]:
    design = materials.design
    levels = {}
    if question := design.grouping_question:
        name = f"about_{question.key}" if question.options else "asked_group"  # The question's own has True for yes.
        levels[name] = materials.asked_groups
    if design.groups:
        levels["assigned_group"] = design.groups
    columns = factor_columns(materials)
    return [Predictor(survey_column(name, columns), groups, False, True) for name, groups in levels.items()]


def own_groups(experiment: Experiment) -> list[str]:
    """The columns of the groups that a survey's design declares."""
    return [grouping.column for grouping in _groupings(experiment.materials)]


def _of_contrast(experiment: Experiment, contrast: ContrastMaterials) -> list[Predictor]:
    """Its factors; then its parts and groups, as the automatic analysis adds them."""
    materials = experiment.materials
    columns = factor_columns(materials)
    plan = contrast.plan
    predictors = [
        Predictor(columns[factor.name], factor.levels, index not in plan.between_speakers, not factor.between_sets)
        for index, factor in enumerate(plan.factors)
    ]
    if plan.compares:
        del predictors[0]  # The choice is the response.
    parts = parts_with(materials, contrast)
    for_everyone = [part.settings.name for part in parts if not part.settings.group]
    is_on_one_scale = len({part.task for part in parts}) == 1
    if is_on_one_scale and len(for_everyone) == len(parts) > 1:
        predictors.append(Predictor(survey_column("part", columns), for_everyone, True, True))
    can_be_joined = is_on_one_scale or all(part.task.has_options for part in parts)  # by making the answer binary
    if can_be_joined and (for_everyone or len(parts) > 1):
        predictors += _groupings(materials)
    return [predictor for predictor in predictors if len(predictor.levels) > 1]


def _of_import(imported: Imported) -> dict[str, list[Predictor]]:
    def varies_within(contrast: str, unit: str, column: str) -> bool:
        rows = imported.rows[imported.rows["contrast"] == contrast]
        return bool(rows.groupby(unit, observed=True)[column].nunique().max() > 1)

    predictors: dict[str, list[Predictor]] = {}
    for claim in imported.claims:
        predictors[claim.name] = []
        for factor, column in zip(claim.factors, claim.columns, strict=True):
            within_speakers = varies_within(claim.name, "participant", column)
            within_sets = varies_within(claim.name, "set", column)
            predictors[claim.name].append(Predictor(column, factor.levels, within_speakers, within_sets))
    return predictors


def predictors_of(experiment: Experiment) -> dict[str, list[Predictor]]:
    """By contrast."""
    if experiment.imported:
        return _of_import(experiment.dataset.unpacked())
    return {contrast.name: _of_contrast(experiment, contrast) for contrast in experiment.materials.contrasts}


def comparable_conditions(predictors: dict[str, list[Predictor]]) -> list[Condition]:
    """Each level of each factor, and then each of their combinations."""
    singly: list[Condition] = []
    combined: list[Condition] = []
    for own in predictors.values():
        singly += [{predictor.column: level} for predictor in own for level in predictor.levels]
        names = [predictor.column for predictor in own]
        combined += [dict(zip(names, levels, strict=True)) for levels in product(*(one.levels for one in own))]
    distinct = {tuple(condition.items()): condition for condition in singly + combined if condition}
    return list(distinct.values())


def _crossed(predictors: list[Predictor]) -> str:
    return " * ".join(as_in_formula(predictor.column) for predictor in predictors) or "1"


def implied_recipe(predictors: dict[str, list[Predictor]], columns: dict[str, OfferedColumn]) -> Recipe:
    """For the first contrast, with every slope that its design calls for. Many plain choices are taken together."""
    if len(predictors) >= FEWEST_SAMPLED_LEVELS and not any(predictors.values()):
        formula = "response ~ 1 + (1 | participant) + (1 | contrast) + (1 | set)"
        return Recipe(formula=formula, rows=_if_needed(RowFilter("role", keep=["target"]), columns), coding="sum")
    contrast = next(iter(predictors), "")
    own = predictors.get(contrast, [])
    by_speaker = _crossed([one for one in own if one.varies_within_speakers])
    by_set = _crossed([one for one in own if one.varies_within_sets])
    formula = f"response ~ {_crossed(own)} + ({by_speaker} | participant) + ({by_set} | set)"
    only = RowFilter("contrast", keep=[contrast]) if contrast else RowFilter("role", keep=["item"])
    return Recipe(formula=formula, rows=_if_needed(only, columns), coding="sum")


def _if_needed(only: RowFilter, columns: dict[str, OfferedColumn]) -> list[RowFilter]:
    has_other_rows = only.column in columns and columns[only.column].describes != "nothing"
    return [only] if has_other_rows else []
