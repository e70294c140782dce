"""Mixed models of a study: their columns, their formulas as R would write them, and their tables."""

import re
from dataclasses import replace
from itertools import product

import numpy as np

from .inputs import Family
from .mixed import MixedFit
from .mixed.design import Columns, Grouping, ModelDesign
from .results import INTERCEPT, Coefficient, ModelTable, RandomEffects, StudyFactor, UnitName, Variation
from .study import Study, Term, ranks, term_codes

GROUP_NAMES: dict[UnitName, str] = {"speakers": "Speaker", "sets": "Set"}
MOST_CATEGORIES = 11


def column_names(study: Study, term: Term) -> list[str]:
    parts = [_contrast_names(study.factors[factor]) for factor in term]
    return [":".join(names) or INTERCEPT for names in product(*parts)]


def _contrast_names(factor: StudyFactor) -> list[str]:
    """A factor with several levels has a numbered column for each of its contrasts."""
    if len(factor.levels) == 2:
        return [factor.name]
    return [f"{factor.name}[{number}]" for number in range(1, len(factor.levels))]


def condition_columns(study: Study, terms: list[Term]) -> Columns:
    """With a value for each condition, and not yet for each row."""
    names = [name for term in terms for name in column_names(study, term)]
    return Columns(names, np.concatenate([term_codes(study.shape, term) for term in terms]))


def _for_rows(study: Study, columns: Columns) -> Columns:
    return Columns(columns.names, columns.values.take(study.condition, axis=1))


def columns_for(study: Study, terms: list[Term]) -> Columns:
    return _for_rows(study, condition_columns(study, terms))


def random_blocks(study: Study, effects: RandomEffects) -> list[Columns]:
    """By condition. Effects in one block correlate."""
    columns = condition_columns(study, effects.terms)
    blocks = [columns]
    if effects.by_group:
        between = study.between[effects.unit]
        group_of_condition = study.combinations_of(between)
        blocks = []
        for group, levels in enumerate(product(*(study.factors[factor].levels for factor in between))):
            names = [f"{name} ({', '.join(levels)})" for name in columns.names]
            blocks.append(Columns(names, columns.values * (group_of_condition == group)))
    if effects.correlation != "none":
        return blocks
    return [
        Columns([name], values[None])
        for block in blocks
        for name, values in zip(block.names, block.values, strict=True)
    ]


def _grouping(study: Study, effects: RandomEffects) -> Grouping:
    blocks = [_for_rows(study, block) for block in random_blocks(study, effects)]
    rank = 1 if effects.correlation == "through the intercept" else None
    return Grouping(
        GROUP_NAMES[effects.unit], range(study.count(effects.unit)), study.units(effects.unit), blocks, rank
    )


def needs_bins(answers: np.ndarray) -> bool:
    return len(np.unique(answers)) > MOST_CATEGORIES


def ordered_categories(answers: np.ndarray) -> np.ndarray:
    """Each answer's rank among those given. Too many become the two extremes, and nine quantile bins between."""
    if needs_bins(answers):
        is_lowest = answers == answers.min()
        is_highest = answers == answers.max()
        inner_bins = MOST_CATEGORIES - 2
        inner = np.sort(answers[~is_lowest & ~is_highest])
        cuts = inner[(len(inner) - 1) * np.arange(1, inner_bins) // inner_bins]
        answers = np.select([is_lowest, is_highest], [-1, inner_bins], np.searchsorted(cuts, answers))
    return ranks(answers)


def model_design(study: Study, family: Family, random: list[RandomEffects]) -> tuple[ModelDesign, np.ndarray]:
    """The model of every term, and its answers."""
    groupings = [_grouping(study, effects) for effects in random]
    design = ModelDesign(family, columns_for(study, study.model_terms), groupings)
    if family != "ordinal":
        return design, study.scores
    categories = ordered_categories(study.modelled)
    if needs_bins(study.modelled):
        labels = [f"bin {category + 1}" for category in range(categories.max() + 1)]
    else:
        labels = [f"{point:g}" for point in np.unique(study.modelled)]
    return replace(design, scale_points=labels), categories


def without(design: ModelDesign, names: list[str]) -> ModelDesign:
    kept = [index for index, name in enumerate(design.fixed.names) if name not in names]
    return replace(design, fixed=Columns([design.fixed.names[index] for index in kept], design.fixed.values[kept]))


def in_backticks(name: str) -> str:
    """If a formula would need them."""
    return name if re.fullmatch(r"[^\W\d]\w*", name) else f"`{name}`"


def written_terms(study: Study, terms: list[Term]) -> str:
    """As in a formula: F*G for factors that are fully crossed, and otherwise a sum."""
    names = [in_backticks(factor.name) for factor in study.factors]
    factors = sorted({factor for term in terms for factor in term})
    if len(terms) == 2 ** len(factors):
        return "*".join(names[factor] for factor in factors) or "1"
    return " + ".join(":".join(names[factor] for factor in term) for term in terms if term)


def formula_of(study: Study, random: list[RandomEffects], further_terms: str = "") -> str:
    parts = [written_terms(study, study.model_terms)]
    if further_terms:
        parts.append(further_terms)
    for effects in random:
        bar = "||" if effects.correlation == "none" and len(effects.terms) > 1 else "|"
        parts.append(f"({written_terms(study, effects.terms)}{bar}{GROUP_NAMES[effects.unit]})")
    return "Judgment ~ " + " + ".join(parts)


def model_table(fit: MixedFit, formula: str, with_p: bool = True) -> ModelTable:
    values = fit.coefficients.to_numpy()
    coefficients = [
        Coefficient(term, estimate, error, p if with_p else None)
        for term, (estimate, error, _, p, *_) in zip(fit.terms, values.tolist(), strict=True)
    ]
    variations = [Variation(*row) for row in fit.standard_deviations]
    return ModelTable(formula, fit.design.family, fit.log_likelihood, coefficients, variations, fit.fitting_notes)
