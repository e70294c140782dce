"""Counts and means by condition: of answers that are not numbers, missing answers, further questions and times."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from .descriptions import AnswerCount, Replies, Summary, TrialDetails
from .layout import FollowUpLayout, PartLayout
from .results import ALPHA
from .scales import AnswerScale

MOST_TYPED_ANSWERS = 5  # the commonest, of each condition or item


def counted(answers: Sequence[str], offered: Sequence[str]) -> list[AnswerCount]:
    """Each answer that was offered; or with none, the commonest, whatever their letter case and spacing."""
    if offered:
        counts = Counter(answers)
        return [AnswerCount(answer, counts[answer]) for answer in offered]
    spellings: dict[str, Counter[str]] = {}
    for answer in answers:
        spaced = " ".join(answer.split())
        spellings.setdefault(spaced.casefold(), Counter())[spaced] += 1
    found = [AnswerCount(same.most_common(1)[0][0], same.total()) for same in spellings.values()]
    return sorted(found, key=lambda one: -one.count)[:MOST_TYPED_ANSWERS]


def _by_condition(rows: pd.DataFrame, column: str, conditions: int) -> list[pd.Series]:
    """Each condition's values, without the missing ones."""
    values = rows[column]
    positions = rows.groupby("condition").indices
    return [values.take(positions.get(condition, [])).dropna() for condition in range(conditions)]


def answer_counts(rows: pd.DataFrame, column: str, conditions: int, offered: Sequence[str]) -> list[Summary]:
    by_condition = _by_condition(rows, column, conditions)
    return [Summary(len(answers), counts=counted(answers.tolist(), offered)) for answers in by_condition]


def _numbers(values: pd.Series, is_logged: bool = False) -> Summary:
    if values.empty:
        return Summary(0)
    numbers = values.to_numpy(float)
    mean = np.exp(np.log(numbers).mean()) if is_logged else numbers.mean()
    return Summary(len(numbers), float(mean), float(np.median(numbers)))


def _reply_summaries(rows: pd.DataFrame, column: str, conditions: int, scale: AnswerScale) -> list[Summary]:
    if scale.task_class.has_options:
        return answer_counts(rows, column, conditions, scale.labels)
    by_condition = _by_condition(rows, column, conditions)
    if scale.has_numbers:
        return [_numbers(replies, scale.is_logged) for replies in by_condition]
    return [Summary(len(replies)) for replies in by_condition]


def parts_asking(parts: list[PartLayout]) -> dict[FollowUpLayout, list[str]]:
    """Two parts can use one key for different questions."""
    names: dict[FollowUpLayout, list[str]] = {}
    for part in parts:
        for follow_up in part.follow_ups:
            names.setdefault(follow_up, []).append(part.name)
    return names


def _replies(rows: pd.DataFrame, conditions: int, parts: list[PartLayout]) -> list[Replies]:
    replies = []
    for follow_up, names in parts_asking(parts).items():
        asked = rows[rows["part"].isin(names)]
        summaries = _reply_summaries(asked, follow_up.column, conditions, follow_up.answer_scale)
        replies.append(Replies(follow_up.key, follow_up.prompt, follow_up.answer_scale, summaries))
    return replies


def _outcomes(rows: pd.DataFrame, conditions: int) -> list[Summary]:
    if "outcome" not in rows or rows["is_answered"].all():
        return []
    return answer_counts(rows, "outcome", conditions, sorted(set(rows.loc[~rows["is_answered"], "outcome"])))


def missing_differ(outcomes: list[Summary]) -> bool:
    """Pearson's χ², of answered against missing. It takes trials as independent, and so warns readily."""
    trials = np.array([summary.n for summary in outcomes if summary.n])
    missing = np.array([sum(one.count for one in summary.counts) for summary in outcomes if summary.n])
    if len(trials) < 2 or missing.sum() == trials.sum():
        return False
    share = missing.sum() / trials.sum()
    statistic = ((missing - share * trials) ** 2 / (trials * share * (1 - share))).sum()
    return bool(special.chdtrc(len(trials) - 1, statistic) < ALPHA)


def _times(rows: pd.DataFrame, conditions: int, parts: list[PartLayout]) -> list[Summary]:
    speeded = [part.name for part in parts if part.has_deadline]
    if not speeded:
        return []
    answered = rows[rows["is_answered"] & rows["part"].isin(speeded)]
    return [_numbers(times) for times in _by_condition(answered, "rt_ms", conditions)]


def trial_details(rows: pd.DataFrame, conditions: int, parts: list[PartLayout]) -> TrialDetails:
    if rows.empty:
        return TrialDetails()
    outcomes = _outcomes(rows, conditions)
    return TrialDetails(
        outcomes=outcomes,
        missing_differ=missing_differ(outcomes),
        replies=_replies(rows, conditions, parts),
        times=_times(rows, conditions, parts),
    )
