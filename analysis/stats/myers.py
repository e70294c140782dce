"""The mixed models of Myers (2009, Appendix A6). They assume that an effect is the same for every speaker and set."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from .inputs import DataError
from .mixed import fit_design
from .mixed.design import Columns, Grouping, ModelDesign
from .model_terms import columns_for, model_table, written_terms
from .results import INTERCEPT, ModelTable
from .scope import FEWEST_JUDGMENTS
from .study import Study, ranks


def myers_models(study: Study, order: np.ndarray | None) -> list[ModelTable]:
    """Without order, with it, and crossed with it; each by speaker, then by speaker and sentence.

    Ratings get the same formulas as linear models.
    """
    rows = len(study.answer)
    if rows < FEWEST_JUDGMENTS or not 1 < study.count("speakers") < rows:
        return []
    sentence = ranks(study.set * study.conditions + study.condition)
    sentences = sentence.max() + 1
    intercept = [columns_for(study, [()])]
    by_speaker = Grouping("Speaker", range(study.count("speakers")), study.speaker, intercept)
    by_sentence = Grouping("Sentence", range(sentences), sentence, intercept)
    tables = []
    for text, fixed in _fixed_parts(study, order).items():
        design = ModelDesign("binomial" if study.binary else "gaussian", fixed, [by_speaker])
        formula = f"Judgment ~ {text} + (1|Speaker)"
        with suppress(DataError):  # Ratings with no noise at all have no such model.
            simple = fit_design(design, study.scores)
            tables.append(model_table(simple, formula))
            if study.conditions < sentences < rows:
                crossed = fit_design(replace(design, groupings=[by_speaker, by_sentence]), study.scores)
                table = model_table(crossed, f"{formula} + (1|Sentence)")
                tables.append(replace(table, sentences_p=crossed.compare(simple).p))
    return tables


def _fixed_parts(study: Study, order: np.ndarray | None) -> dict[str, Columns]:
    """By how each is written in a formula."""
    plain = columns_for(study, study.model_terms)
    factors = written_terms(study, study.model_terms)
    parts = {factors: plain}
    if order is None or np.ptp(order) == 0:
        return parts
    name = "Position" if "Order" in plain.names else "Order"
    names = plain.names + [name if term == INTERCEPT else f"{term}:{name}" for term in plain.names]
    values = np.concatenate([plain.values, plain.values * order])
    up_to_order = len(plain.names) + 1
    parts[f"{factors} + {name}"] = Columns(names[:up_to_order], values[:up_to_order])
    if study.factors:
        parts[f"{factors}*{name}"] = Columns(names, values)
    return parts
