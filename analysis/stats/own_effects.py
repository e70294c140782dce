"""Each speaker's own size of an effect, in the answers as given, with its sampling error."""

from dataclasses import dataclass, replace

import numpy as np

from .shrinkage import RatedItems, shrunken
from .study import Study, Term, mean_table, null_mean, ranks, size_weights

# A speaker's few answers say little about their noise, so everyone's counts as this many more (Smyth 2004).
PRIOR_DF = 8


@dataclass(frozen=True)
class OwnEffects:
    """Of the speakers who answered in every condition."""

    speaker: np.ndarray
    size: np.ndarray  # zero for no effect, in a preference too
    error: np.ndarray
    df: np.ndarray


def own_sizes(study: Study, term: Term) -> np.ndarray:
    """NaN for a speaker who lacks a condition."""
    means = mean_table(study.speaker, study.condition, study.answer, study.conditions)
    return means @ size_weights(study.shape, term)[0] - null_mean(term)


def _cells(study: Study) -> np.ndarray:
    """A cell is one speaker's answers in one condition."""
    return study.speaker * study.conditions + study.condition


def _without_sentences(study: Study) -> tuple[Study, np.ndarray]:
    """The study less what is peculiar to each sentence, or lists would pass for dialects. Also the doubt that leaves."""
    sentence = ranks(study.set * study.conditions + study.condition)
    condition = np.zeros(sentence.max() + 1, int)
    condition[sentence] = study.condition
    one_pool = np.zeros(study.conditions, int)
    sentences = shrunken(RatedItems(study.answer, sentence, ranks(_cells(study)), condition, one_pool))
    if sentences is None:
        return study, np.zeros(len(sentence))
    adjusted = replace(study, answer=study.answer - sentences.departure[sentence])
    return adjusted, sentences.departure_variance[sentence]


def own_effects(study: Study, term: Term) -> OwnEffects | None:
    """No factor may vary between speakers. None where too few answers are repeated to tell a speaker from noise."""
    if not study.has_every_condition or study.is_sparse:
        return None
    study, sentence_doubt = _without_sentences(study)
    cell = _cells(study)
    shape = (study.count("speakers"), study.conditions)
    counts = np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape)
    df = np.maximum(counts - 1, 0)
    speaker = np.flatnonzero(counts.all(axis=1))
    if len(speaker) < 2 or not df.any(axis=0).all():
        return None

    means = mean_table(study.speaker, study.condition, study.answer, study.conditions)
    squares = (study.answer - means.flat[cell]) ** 2 + sentence_doubt * (df / np.maximum(counts, 1)).flat[cell]
    squares = np.bincount(cell, squares, counts.size).reshape(shape)
    usual_noise = squares.sum(axis=0) / df.sum(axis=0)
    prior_df = PRIOR_DF / study.conditions
    noise = (squares + prior_df * usual_noise) / (df + prior_df)
    weights = size_weights(study.shape, term)[0]
    error = np.sqrt((noise[speaker] / counts[speaker]) @ weights**2)
    return OwnEffects(speaker, own_sizes(study, term)[speaker], error, df[speaker].sum(axis=1) + PRIOR_DF)
