"""The numbers that are analysed: answers, or their logs, and z-scores of those."""

import numpy as np
import pandas as pd

from experiments.tasks import Task

from .layout import Layout
from .study import z_scores

USUAL_MAGNITUDES = (10.0, 1000.0)


def scored(table: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """The table with `score`, `z_score` and `is_answered`. A z-score is within one person's trials on one scale.

    A recipe brings its own z-scores, from before its filters.
    """
    if "part" not in table:
        table = table.assign(part="")
    score = table["response"].to_numpy(float, copy=True)
    z_score = np.full(len(table), np.nan)
    for scale in dict.fromkeys(part.answer_scale for part in layout.parts):
        is_on_scale = table["part"].isin(layout.parts_on(scale)).to_numpy()
        if scale.is_logged:
            score[is_on_scale] = np.log(score[is_on_scale])
        if scale.has_ratings and is_on_scale.any():
            z_score[is_on_scale] = z_scores_in(table[is_on_scale], score[is_on_scale])
    if "z_score" in table:
        z_score = table["z_score"].to_numpy()
    is_answered = ~np.isnan(score)
    if "answer" in table:
        is_answered |= table["answer"].notna().to_numpy()
    return table.assign(score=score, z_score=z_score, is_answered=is_answered)


def z_scores_in(table: pd.DataFrame, score: np.ndarray, is_baseline: pd.Series | None = None) -> np.ndarray:
    """Against all of each person's answers, or only those in the baseline."""
    counted = table["response"].notna()
    if is_baseline is not None:
        counted &= is_baseline
    if "order" in table:  # A sentence that serves two contrasts has two rows, but was judged once.
        trial = ["participant", "order", "response"]
        repeats_another_contrast = table.duplicated(trial) & ~table.duplicated([*trial, "contrast"])
        counted &= ~(repeats_another_contrast & table["order"].notna())
    speaker = pd.factorize(table["participant"])[0]
    return z_scores(speaker, np.nan_to_num(score), counted.to_numpy())


def observed_range(answers: pd.Series, task: type[Task]) -> tuple[float, float]:
    """One that is wide enough to plot the answers in. The scale's own ends may have gone unused."""
    if task.is_binary():
        return (0.0, 1.0)
    low = float(answers.min())
    high = float(answers.max())
    if task.is_logged():
        return _range_of_magnitudes(low, high)
    if task.measurement == "points":
        return (low, high)
    round_end = next((end for end in (1, 10, 100) if high <= end), high)
    return (min(low, 0), round_end)


def _range_of_magnitudes(low: float, high: float) -> tuple[float, float]:
    if np.isnan(low):
        return USUAL_MAGNITUDES
    return (low, high) if low < high else (low / 2, high * 2)
