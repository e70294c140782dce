"""The mixed models of Myers (2009, Appendix A6). They assume that an effect is the same for every speaker and set."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from .inputs import DataError
from .mixed import fit_design
from .mixed.design import Columns, Design, Grouping
from .model_terms import columns_for, model_table, written_terms
from .results import INTERCEPT, ModelTable
from .scope import FEWEST_JUDGMENTS
from .study import Study


def myers_models(study: Study, order: np.ndarray | None) -> list[ModelTable]:
    """Without order, with it, and crossed with it; each by speaker, then by speaker and sentence.

    Ratings get the same formulas as linear models.
    """
    rows = len(study.answer)
    if rows < FEWEST_JUDGMENTS or not 1 < study.count("speakers") < rows:
        return []
    plain = columns_for(study, study.model_terms)
    factors = written_terms(study, study.model_terms)
    fixed_parts = {factors: plain}
    if order is not None and np.ptp(order) > 0:
        name = "Position" if "Order" in plain.names else "Order"
        names = plain.names + [name if term == INTERCEPT else f"{term}:{name}" for term in plain.names]
        values, added = np.concatenate([plain.values, plain.values * order]), len(plain.names) + 1
        fixed_parts[f"{factors} + {name}"] = Columns(names[:added], values[:added])
        if study.factors:
            fixed_parts[f"{factors}*{name}"] = Columns(names, values)

    sentence = np.unique(study.set * study.conditions + study.condition, return_inverse=True)[1]
    intercept = [columns_for(study, [()])]
    by_speaker = Grouping("Speaker", range(study.count("speakers")), study.speaker, intercept)
    by_sentence = Grouping("Sentence", range(sentence.max() + 1), sentence, intercept)
    tables = []
    for text, fixed in fixed_parts.items():
        design, formula = (
            Design("binomial" if study.binary else "gaussian", fixed, [by_speaker]),
            f"Judgment ~ {text} + (1|Speaker)",
        )
        with suppress(DataError):  # Ratings with no noise at all have no such model.
            simple = fit_design(design, study.scores)
            tables.append(model_table(simple, formula))
            if study.conditions < sentence.max() + 1 < rows:
                crossed = fit_design(replace(design, groupings=[by_speaker, by_sentence]), study.scores)
                table = model_table(crossed, f"{formula} + (1|Sentence)")
                tables.append(replace(table, sentences_p=crossed.compare(simple).p))
    return tables
