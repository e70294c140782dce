"""Whether one model is a special case of another, whatever their terms are called and however they are coded."""

import numpy as np

from .design import Columns, Grouping, ModelDesign


def has_same_rows(first: ModelDesign, second: ModelDesign) -> bool:
    """Equal answers can still come from different rows of one table."""
    if first.family != second.family:
        return False
    if first.source is None or second.source is None or len(first.source.is_used) != len(second.source.is_used):
        return True
    return np.array_equal(first.source.is_used, second.source.is_used)


def is_nested(small: ModelDesign, large: ModelDesign) -> bool:
    if not spans(large.fixed, small.fixed):
        return False
    for grouping in small.groupings:
        wider = [block for other in large.groupings if _groups_alike(grouping, other) for block in other.blocks]
        # Effects that may correlate in the small model must be free to do so in the large one.
        if not all(any(spans(other, block) for other in wider) for block in grouping.blocks):
            return False
    return True


def _groups_alike(first: Grouping, second: Grouping) -> bool:
    pairs = np.unique(first.level.astype(int) * len(second.labels) + second.level)
    return len(pairs) == len(first.labels) == len(second.labels)


def spans(wide: Columns, narrow: Columns) -> bool:
    """Whether each narrow column is a weighted sum of the wide ones."""
    basis = _of_unit_length(wide.values).T
    targets = _of_unit_length(narrow.values).T
    weights = np.linalg.lstsq(basis, targets)[0]
    return bool(np.linalg.norm(basis @ weights - targets, axis=0).max() < 1e-7)


def _of_unit_length(columns: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(columns, axis=1, keepdims=True)
    return columns / np.where(lengths > 0, lengths, 1)
