"""Each item's mean and estimate, how reliable those means are, and how they go with the items' attributes."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from .baselines import baselines, filler_rows
from .descriptions import AnswerCount, Correlation, Expected, ItemList, ItemResult, Summary
from .inputs import Claim
from .intervals import bounds_over_people
from .item_scatters import item_scatter
from .layout import Layout, PartLayout, by_question
from .results import ALPHA
from .scales import AnswerScale
from .scatter import Scatter
from .shrinkage import RatedItems, shrunken
from .study import ranks
from .trial_details import counted, parts_asking, trial_details

FEWEST_ITEMS = 3  # for a reliability or a correlation


class ItemFindings(NamedTuple):
    items: list[ItemResult]
    lists: list[ItemList]
    scatters: list[Scatter]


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


def _numbered(rows: pd.DataFrame, claims: list[Claim]) -> pd.DataFrame:
    """A survey numbers its sentences. In a file, an item is a set in one condition."""
    if "sentence_id" in rows:
        once = rows.drop_duplicates(["participant", "order"])  # Contrasts can share a sentence.
        identity = [name for name in ("sentence_id", "rivals") if name in rows]
    else:
        once = rows[rows["set"].notna() & rows["contrast"].isin([claim.name for claim in claims])]
        identity = ["contrast", "set", *dict.fromkeys(column for claim in claims for column in claim.columns)]
    return once.assign(item=once.groupby(identity, observed=True, dropna=False).ngroup())


def _rated(items: ItemRows, claims: list[Claim], layout: Layout) -> RatedItems:
    """A sentence's kind is its condition, and a filler's is what is known of it. Each role has its own variance."""
    rows = items.answered
    first = rows.drop_duplicates("item").sort_values("item")
    traits = pd.DataFrame({"role": _labels(first, "role", "target"), "expected": _expected(first, layout)})
    for column in ("contrast", *(column for claim in claims for column in claim.columns)):
        traits[column] = _labels(first, column)
    kind = traits.groupby(list(traits.columns)).ngroup().to_numpy()
    pool = np.zeros(kind.max() + 1, int)
    pool[kind] = pd.factorize(traits["role"])[0]
    return RatedItems(
        answer=rows["score"].to_numpy(float),
        item=ranks(rows["item"].to_numpy()),
        rater=pd.factorize(rows["participant"])[0],
        kind=kind,
        pool=pool,
        is_logistic=items.scale.has_shares,
    )


def _shrunken_estimates(items: ItemRows, claims: list[Claim], layout: Layout) -> np.ndarray:
    """[estimate or lower or upper bound, item], as scores."""
    estimates = np.full((3, len(items.first_rows)), np.nan)
    rows = items.answered
    if rows.empty or not items.scale.has_numbers:
        return estimates
    if fit := shrunken(_rated(items, claims, layout)):
        margin = special.ndtri(1 - ALPHA / 2) * fit.error
        found = np.array([fit.estimate, fit.estimate - margin, fit.estimate + margin])
        if items.scale.has_shares:
            found = special.expit(found)
        estimates[:, np.unique(rows["item"])] = np.clip(found, *items.scale.score_range)
    return estimates


def _expected(rows: pd.DataFrame, layout: Layout) -> list[Expected]:
    numbers = rows["sentence_id"].tolist() if "sentence_id" in rows else [0 for _ in range(len(rows))]
    return [layout.expected.get(number, "") for number in numbers]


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
        means = items.scale.as_answers(found["mean"].to_numpy())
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
    means = items.scale.as_answers(items.scores["mean"].to_numpy(float))
    people, mean, variance = items.scores.to_numpy(float).T
    lower, upper = map(items.scale.as_answers, bounds_over_people(people, mean, variance, items.scale))
    estimate, estimate_lower, estimate_upper = map(items.scale.as_answers, _shrunken_estimates(items, claims, layout))
    expected = _expected(first, layout)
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
                estimate=estimate[item],
                estimate_lower=estimate_lower[item],
                estimate_upper=estimate_upper[item],
                expected=expected[item],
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


def _against_attributes(results: list[ItemResult], items: ItemRows) -> dict[str, pd.DataFrame]:
    """For each numeric attribute, its `value` and the `mean` score of each studied item that has both."""
    role = _studied_role(results)
    pairs = defaultdict(list)
    for item, mean in zip(results, items.scores["mean"].tolist(), strict=True):
        for name, value in item.attributes.items():
            if item.role == role and not isinstance(value, str) and not isnan(mean):
                pairs[name].append((value, mean))
    tables = {}
    for name, found in pairs.items():
        # Means that differ only by rounding are ties.
        table = pd.DataFrame(found, columns=["value", "mean"], dtype=float).round(12)
        if len(table) >= FEWEST_ITEMS and table.nunique().min() > 1 and np.isfinite(table.corr().to_numpy()).all():
            tables[name] = table
    return tables


def _correlation(attribute: str, table: pd.DataFrame) -> Correlation:
    pearson = table.corr().to_numpy()[0, 1]
    spearman = table.rank().corr().to_numpy()[0, 1]
    return Correlation(attribute, len(table), float(pearson), float(spearman))


def _studied_role(results: list[ItemResult]) -> str:
    return "item" if any(item.role == "item" for item in results) else "target"


def _item_list(items: ItemRows, results: list[ItemResult], correlations: list[Correlation], layout: Layout) -> ItemList:
    roles = [item.role for item in results]
    role = _studied_role(results)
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
        correlations=correlations,
        groups=[group for grouping in layout.groupings for group in grouping.levels if group in groups],
        details=trial_details(flat_rows.assign(condition=0), 1, [part for part in items.parts if part.has_items]),
        baselines=baselines(filler_rows(items.rows, layout), items.rows, layout, items.scale),
    )


def describe_items(table: pd.DataFrame, claims: list[Claim], layout: Layout) -> ItemFindings:
    """Every item that someone was given, once for each question that was asked of it. The table is scored."""
    found = ItemFindings([], [], [])
    questions = by_question(layout.parts)
    for parts in questions:
        rows = _numbered(table[table["part"].isin([part.name for part in parts])], claims)
        if rows.empty:
            continue
        items = ItemRows(rows, parts)
        results = _item_results(items, claims, layout, len(found.lists))
        tables = _against_attributes(results, items)
        correlations = [_correlation(name, pairs) for name, pairs in tables.items()]
        found.items.extend(results)
        found.lists.append(_item_list(items, results, correlations, layout))
        names = [part.name for part in parts] if len(questions) > 1 else []
        for name, pairs in tables.items():
            x, y = pairs.to_numpy().T
            found.scatters.append(item_scatter(name, x, y, items.scale, names))
    return found
