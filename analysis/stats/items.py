"""Each item's mean, how reliable those means are, and how they go with the items' attributes."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from math import isnan

import numpy as np
import pandas as pd
from scipy import special

from .descriptions import AnswerCount, Correlation, ItemList, ItemResult, Summary
from .inputs import Claim
from .layout import Layout, PartLayout, by_question
from .results import ALPHA
from .scales import AnswerScale
from .trial_details import counted, parts_asking, trial_details

FEWEST_ITEMS = 3  # for a reliability or a correlation


def _optional(values: np.ndarray) -> list[float | None]:
    return [None if isnan(value) else value for value in values.tolist()]


@dataclass(frozen=True)
class ItemRows:
    """The judgments of the parts that asked one question, with each row's `item`, counted from 0."""

    rows: pd.DataFrame
    parts: list[PartLayout]

    @property
    def scale(self) -> AnswerScale:
        return self.parts[0].answer_scale

    @cached_property
    def first_rows(self) -> pd.DataFrame:
        """One for each item, in order."""
        return self.rows.drop_duplicates("item").sort_values("item")

    @cached_property
    def answered(self) -> pd.DataFrame:
        return self.rows[self.rows["is_answered"]]

    @cached_property
    def by_person(self) -> pd.DataFrame:
        """Someone who judged an item twice counts once."""
        return self.answered.groupby(["item", "participant"], observed=True)[["score", "z_score"]].mean()

    @cached_property
    def scores(self) -> pd.DataFrame:
        """For each item, the count, mean and variance of people's scores."""
        summary = self.by_person["score"].groupby("item").agg(["count", "mean", "var"])
        return summary.reindex(range(len(self.first_rows)))

    def for_each_item(self, values: pd.Series) -> np.ndarray:
        return values.reindex(range(len(self.first_rows))).to_numpy(float)

    def as_answers(self, scores: np.ndarray) -> list[float | None]:
        return _optional(np.exp(scores) if self.scale.is_logged else scores)


def _numbered(rows: pd.DataFrame, claims: list[Claim]) -> pd.DataFrame:
    """A survey numbers its sentences. In a file, an item is a set in one condition."""
    if "sentence_id" in rows:
        once = rows.drop_duplicates(["participant", "order"])  # Contrasts can share a sentence.
        identity = [name for name in ("sentence_id", "rivals") if name in rows]
    else:
        once = rows[rows["set"].notna() & rows["contrast"].isin([claim.name for claim in claims])]
        identity = ["contrast", "set", *dict.fromkeys(column for claim in claims for column in claim.columns)]
    return once.assign(item=once.groupby(identity, observed=True, dropna=False).ngroup())


def _bounds(items: ItemRows) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's for a share, and otherwise a t interval, over people."""
    people, mean, variance = items.scores.to_numpy(float).T
    with np.errstate(invalid="ignore", divide="ignore"):
        if items.scale.has_shares:
            z = special.ndtri(1 - ALPHA / 2)
            centre = (mean * people + z**2 / 2) / (people + z**2)
            margin = z * np.sqrt(people * mean * (1 - mean) + z**2 / 4) / (people + z**2)
        else:
            centre = mean
            error = np.where(variance > 1e-20, np.sqrt(variance / people), np.nan)
            margin = special.stdtrit(people - 1, 1 - ALPHA / 2) * error
    low, high = items.scale.answer_range
    if items.scale.is_logged:
        low, high = np.log([1e-12, 1e12])
    return np.maximum(centre - margin, low), np.minimum(centre + margin, high)


def _answers_of(rows: pd.DataFrame, keys: list[str]) -> dict[tuple[object, ...], list[str]]:
    answers = defaultdict(list)
    for *key, answer in zip(*(rows[name].tolist() for name in (*keys, "answer")), strict=True):
        answers[tuple(key)].append(answer)
    return answers


def _counts(items: ItemRows) -> dict[object, list[AnswerCount]]:
    if items.scale.task_class.tested_as == "whole":
        return {}
    by_item = _answers_of(items.answered, ["item"])
    return {item: counted(answers, items.scale.labels) for (item,), answers in by_item.items()}


def _by_group(items: ItemRows, layout: Layout) -> dict[object, dict[str, Summary]]:
    summaries: dict[object, dict[str, Summary]] = defaultdict(dict)
    for grouping in layout.groupings:
        keys = ["item", grouping.column]
        if not items.scale.has_numbers:
            for (item, group), answers in _answers_of(items.answered, keys).items():
                summaries[item][str(group)] = Summary(len(answers), counts=counted(answers, items.scale.labels))
            continue
        found = items.answered.groupby(keys, observed=True)["score"].agg(["count", "mean"])
        means = items.as_answers(found["mean"].to_numpy())
        for (item, group), count, mean in zip(found.index, found["count"].tolist(), means, strict=True):
            summaries[item][group] = Summary(count, mean)
    return summaries


def _mean_replies(items: ItemRows) -> dict[object, dict[str, float]]:
    asking = parts_asking(items.parts)
    keys = [follow_up.key for follow_up in asking]
    means: dict[object, dict[str, float]] = defaultdict(dict)
    for follow_up, names in asking.items():
        scale = follow_up.answer_scale
        if not scale.has_numbers or keys.count(follow_up.key) > 1:
            continue
        asked = items.rows[items.rows["part"].isin(names)].dropna(subset=follow_up.column)
        replies = asked[follow_up.column].astype(float)
        if scale.is_logged:
            found = replies.apply(np.log).groupby(asked["item"]).mean().apply(np.exp)
        else:
            found = replies.groupby(asked["item"]).mean()
        for item, mean in found.items():
            means[item][follow_up.key] = float(mean)
    return means


def _labels(rows: pd.DataFrame, column: str, otherwise: str = "") -> list[str]:
    if column not in rows:
        return [otherwise for _ in range(len(rows))]
    return rows[column].astype(object).fillna("").astype(str).tolist()


def _item_results(items: ItemRows, claims: list[Claim], layout: Layout, item_list: int) -> list[ItemResult]:
    first = items.first_rows
    columns_of = {claim.name: claim.columns for claim in claims}
    levels_in = {column: _labels(first, column) for claim in claims for column in claim.columns}
    texts = _labels(first, "sentence")
    roles = _labels(first, "role", "target")
    sets = _labels(first, "set")
    numbers = first["sentence_id"].tolist() if "sentence_id" in first else [None for _ in texts]
    shown = np.bincount(items.rows["item"]).tolist()
    answered = np.bincount(items.answered["item"], minlength=len(first)).tolist()
    means = items.as_answers(items.scores["mean"].to_numpy(float))
    lower, upper = map(items.as_answers, _bounds(items))
    z_scores = _optional(items.for_each_item(items.by_person["z_score"].groupby("item").mean()))
    counts = _counts(items)
    by_group = _by_group(items, layout)
    replies = _mean_replies(items)

    results = []
    for item, contrast in enumerate(_labels(first, "contrast")):
        levels = [levels_in[column][item] for column in columns_of.get(contrast, [])]
        results.append(
            ItemResult(
                text=texts[item] or ", ".join([f"set {sets[item]}", *levels]),
                n=answered[item],
                mean=means[item],
                lower=lower[item],
                upper=upper[item],
                z_score=z_scores[item],
                missing=shown[item] - answered[item],
                item_list=item_list,
                role=roles[item],
                sentence_id=numbers[item],
                contrast=contrast,
                set=sets[item],
                levels=levels,
                counts=counts.get(item, []),
                by_group=by_group.get(item, {}),
                replies=replies.get(item, {}),
                attributes=dict(layout.attributes.get(numbers[item] or 0, {})),
            )
        )
    return results


def reliability(scores: pd.DataFrame) -> float | None:
    """ICC(1,k): the share of the variance in items' means that is not noise, by a one-way analysis of variance."""
    scores = scores[scores["count"] > 0]
    people, mean, variance = scores.fillna(0).to_numpy(float).T
    if len(scores) < FEWEST_ITEMS or people.sum() == len(scores):
        return None
    within = ((people - 1) * variance).sum() / (people.sum() - len(scores))
    between = (people * (mean - np.average(mean, weights=people)) ** 2).sum() / (len(scores) - 1)
    return max(float(1 - within / between), 0.0) if between > 1e-20 else None


def _correlations(results: list[ItemResult], means: pd.Series) -> list[Correlation]:
    """Over the items that have a number for the attribute."""
    pairs = defaultdict(list)
    for item, mean in zip(results, means.tolist(), strict=True):
        for name, value in item.attributes.items():
            if not isinstance(value, str) and not isnan(mean):
                pairs[name].append((value, mean))
    correlations = []
    for name, found in pairs.items():
        table = pd.DataFrame(found, dtype=float).round(12)  # Means that differ only by rounding are ties.
        if len(table) >= FEWEST_ITEMS and table.nunique().min() > 1:
            pearson = table.corr().to_numpy()[0, 1]
            spearman = table.rank().corr().to_numpy()[0, 1]
            if np.isfinite(pearson):
                correlations.append(Correlation(name, len(table), float(pearson), float(spearman)))
    return correlations


def _item_list(items: ItemRows, results: list[ItemResult], layout: Layout) -> ItemList:
    roles = [item.role for item in results]
    role = "item" if "item" in roles else "target"
    scores = items.scores[np.array(roles) == role]
    groups = {group for item in results for group in item.by_group}
    own_rows = items.rows[items.rows["role"] == role] if "role" in items.rows else items.rows
    flat_rows = own_rows if role == "item" else items.rows.head(0)
    return ItemList(
        parts=[part.name for part in items.parts],
        answer_scale=items.scale,
        role=role,
        participants=own_rows["participant"].nunique(),
        reliability=reliability(scores),
        correlations=_correlations([item for item in results if item.role == role], scores["mean"]),
        groups=[group for grouping in layout.groupings for group in grouping.levels if group in groups],
        details=trial_details(flat_rows.assign(condition=0), 1, [part for part in items.parts if part.has_items]),
    )


def describe_items(table: pd.DataFrame, claims: list[Claim], layout: Layout) -> tuple[list[ItemResult], list[ItemList]]:
    """Every item that someone was given, once for each question that was asked of it. The table is scored."""
    all_results: list[ItemResult] = []
    lists: list[ItemList] = []
    for parts in by_question(layout.parts):
        rows = _numbered(table[table["part"].isin([part.name for part in parts])], claims)
        if rows.empty:
            continue
        items = ItemRows(rows, parts)
        results = _item_results(items, claims, layout, len(lists))
        all_results += results
        lists.append(_item_list(items, results, layout))
    return all_results, lists
