"""Each speaker's own size of an effect, in the answers as given, with its sampling error."""

from dataclasses import dataclass, replace

import numpy as np

from .shrinkage import RatedItems, shrunken
from .study import Study, Term, mean_table, null_mean, ranks, size_weights

# A speaker's few answers say little about their noise, so everyone's counts as this many more (Smyth 2004).
PRIOR_DF = 8


def _cell_numbers(study: Study) -> np.ndarray:
    return study.speaker * study.conditions + study.condition


@dataclass(frozen=True)
class Cells:
    """[speaker, condition], of the speakers who answered in every condition."""

    speaker: np.ndarray  # which they are
    means: np.ndarray
    counts: np.ndarray
    squares: np.ndarray  # summed, about the mean

    @staticmethod
    def of(study: Study, doubt: np.ndarray | float = 0) -> Cells:
        """`doubt` is any further variance in each answer."""
        cell = _cell_numbers(study)
        means = mean_table(study.speaker, study.condition, study.answer, study.conditions)
        counts = np.bincount(cell, minlength=means.size)
        squared = (study.answer - means.ravel()[cell]) ** 2 + doubt * (1 - 1 / counts[cell])
        squares = np.bincount(cell, squared, means.size).reshape(means.shape)
        speaker = np.flatnonzero(np.isfinite(means).all(axis=1))
        return Cells(speaker, means[speaker], counts.reshape(means.shape)[speaker], squares[speaker])

    @property
    def df(self) -> np.ndarray:
        return self.counts - 1

    @property
    def usual_noise(self) -> np.ndarray:
        """By condition, the variance of one speaker's answers."""
        return self.squares.sum(axis=0) / self.df.sum(axis=0)


@dataclass(frozen=True)
class OwnEffects:
    cells: Cells
    weights: np.ndarray  # on the conditions
    size: np.ndarray  # zero for no effect, in a preference too
    error: np.ndarray
    df: np.ndarray


def _cells_without_sentences(study: Study) -> Cells:
    """What is peculiar to each sentence is taken out, or the lists of a Latin square would pass for dialects."""
    sentence = ranks(study.set * study.conditions + study.condition)
    condition = np.zeros(sentence.max() + 1, int)
    condition[sentence] = study.condition
    one_pool = np.zeros(study.conditions, int)
    sentences = shrunken(RatedItems(study.answer, sentence, ranks(_cell_numbers(study)), condition, one_pool))
    if sentences is None:
        return Cells.of(study)
    adjusted = replace(study, answer=study.answer - sentences.departure[sentence])
    return Cells.of(adjusted, sentences.departure_variance[sentence])


def own_effects(study: Study, term: Term) -> OwnEffects | None:
    """No factor may vary between speakers. None where too few answers are repeated to tell a speaker from noise."""
    if not study.has_every_condition or study.is_sparse:
        return None
    cells = _cells_without_sentences(study)
    if len(cells.speaker) < 2 or not cells.df.any(axis=0).all():
        return None
    prior_df = PRIOR_DF / study.conditions
    noise = (cells.squares + prior_df * cells.usual_noise) / (cells.df + prior_df)
    weights = size_weights(study.shape, term)[0]
    return OwnEffects(
        cells=cells,
        weights=weights,
        size=cells.means @ weights - null_mean(term),
        error=np.sqrt((noise / cells.counts) @ weights**2),
        df=cells.df.sum(axis=1) + PRIOR_DF,
    )
