"""The items' own results, as sentences and as the columns of a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from experiments.text.markup import without_markup

from ..stats.descriptions import Baseline, ItemList, ItemResult, Summary
from ..stats.results import Result
from ..stats.scales import AnswerScale
from .detail_tables import commonest, missing_sentence, share_of
from .names import condition_name, named, quoted
from .numbers import answer, count, listed, number, proportion

MOST_ATTRIBUTES_SHOWN = 4


@dataclass(frozen=True)
class ItemColumn:
    key: str  # in an address
    heading: str
    shown: Callable[[ItemResult], str]
    number: Callable[[ItemResult], float | None] | None = None  # to sort by; a column with none is text


def items_in(result: Result, index: int) -> list[ItemResult]:
    return [item for item in result.items if item.item_list == index]


def list_title(item_list: ItemList, result: Result) -> str:
    if len(result.item_lists) == 1:
        return "Each item"
    return f"Each item of {listed(list(map(quoted, item_list.parts)))}"


def _place(item: ItemResult) -> str:
    """In the design."""
    if not item.contrast:
        return ", ".join(filter(None, [item.set or item.role, item.expected and f"known to be {item.expected}"]))
    return ", ".join(filter(None, [condition_name(item.levels), f"set {named(item.set)}"]))


def _attribute_column(index: int, name: str, items: list[ItemResult]) -> ItemColumn:
    def as_number(item: ItemResult) -> float | None:
        value = item.attributes.get(name)
        return None if isinstance(value, str) else value

    is_text = any(isinstance(item.attributes.get(name), str) for item in items)
    key = f"attribute-{index}"
    return ItemColumn(key, name, lambda item: str(item.attributes.get(name, "")), None if is_text else as_number)


def _summary_of(item: ItemResult) -> Summary:
    return Summary(item.n, counts=item.counts)


def _option_column(index: int, option: str) -> ItemColumn:
    def share(item: ItemResult) -> float | None:
        return _summary_of(item).count_of(option) / item.n if item.n else None

    return ItemColumn(f"option-{index}", option, lambda item: share_of(_summary_of(item), option), share)


def _group_column(index: int, group: str, item_list: ItemList) -> ItemColumn:
    def summary(item: ItemResult) -> Summary:
        return item.by_group.get(group, Summary(0))

    key = f"group-{index}"
    scale = item_list.answer_scale
    if not scale.has_numbers:
        return ItemColumn(key, group, lambda item: commonest(summary(item), 2))
    return ItemColumn(key, group, lambda item: answer(summary(item).mean, scale), lambda item: summary(item).mean)


def _span(lower: float | None, upper: float | None, scale: AnswerScale) -> str:
    return "–" if lower is None else f"{answer(lower, scale)} to {answer(upper, scale)}"


def has_estimates(items: list[ItemResult]) -> bool:
    return any(item.estimate is not None for item in items)


def _estimate_columns(scale: AnswerScale) -> Iterator[ItemColumn]:
    def interval(item: ItemResult) -> str:
        return _span(item.estimate_lower, item.estimate_upper, scale)

    yield ItemColumn("estimate", "Estimate", lambda item: answer(item.estimate, scale), lambda item: item.estimate)
    yield ItemColumn("estimate-lower", "Its 95% interval", interval, lambda item: item.estimate_lower)


def _answer_columns(item_list: ItemList) -> Iterator[ItemColumn]:
    scale = item_list.answer_scale

    def interval(item: ItemResult) -> str:
        return _span(item.lower, item.upper, scale)

    if scale.has_numbers:
        yield ItemColumn("mean", scale.heading, lambda item: answer(item.mean, scale), lambda item: item.mean)
        yield ItemColumn("lower", "95% interval", interval, lambda item: item.lower)
    if scale.has_ratings:
        yield ItemColumn("z", "z-score", lambda item: number(item.z_score), lambda item: item.z_score)
    if scale.task_class.has_options:
        yield from (_option_column(index, option) for index, option in enumerate(scale.labels, 1))
    elif scale.task_class.tested_as != "whole":
        yield ItemColumn("answers", "Commonest answers", lambda item: commonest(_summary_of(item)))


def attribute_names(items: list[ItemResult]) -> list[str]:
    return sorted({name for item in items for name in item.attributes})


def item_columns(item_list: ItemList, items: list[ItemResult]) -> list[ItemColumn]:
    """Those of text come first."""
    columns = [ItemColumn("text", "Item", lambda item: without_markup(item.text))]
    if len({item.contrast for item in items} - {""}) > 1:
        columns.append(ItemColumn("contrast", "Contrast", lambda item: item.contrast))
    if any(item.role != "item" and item.sentence_id for item in items):
        columns.append(ItemColumn("place", "Condition and set", _place))
    columns.append(ItemColumn("n", "Answers", lambda item: f"{item.n:,}", lambda item: item.n))
    if any(item.missing for item in items):
        columns.append(ItemColumn("missing", "Missing", lambda item: f"{item.missing:,}", lambda item: item.missing))
    columns += _answer_columns(item_list)
    if has_estimates(items):
        columns += _estimate_columns(item_list.answer_scale)
    columns += [_group_column(index, group, item_list) for index, group in enumerate(item_list.groups, 1)]
    names = attribute_names(items)[:MOST_ATTRIBUTES_SHOWN]
    columns += [_attribute_column(index, name, items) for index, name in enumerate(names, 1)]
    return sorted(columns, key=lambda column: column.number is not None)


def table_notes(item_list: ItemList, items: list[ItemResult]) -> Iterator[str]:
    scale = item_list.answer_scale
    if scale.task_class.compares:
        yield "An item is a choice, named by its predicted or first sentence. The share is that sentence's."
    if scale.has_numbers:
        yield "Each person counts once in a mean, and its interval is over people."
    if has_estimates(items):
        yield (
            "The estimate is the better guide to what new speakers would say: it allows for lenient and strict raters, "
            "and draws an item with few answers towards others of its kind."
        )
    if len(item_list.groups) > 1:
        yield "Each group has a column of its own. The other columns take everyone together."
    if len(item_list.parts) > 1:
        yield f"The parts {listed(list(map(quoted, item_list.parts)))} are taken together."


def _coefficient(value: float) -> str:
    return number(value).replace("0.", ".")


def baseline_label(baseline: Baseline, baselines: list[Baseline]) -> str:
    if baseline.expected:
        return f"fillers known to be {baseline.expected}"
    return "other fillers" if len(baselines) > 1 else "fillers"


def baseline_sentences(baselines: list[Baseline], scale: AnswerScale) -> Iterator[str]:
    means = [f"{answer(one.mean, scale)} for {baseline_label(one, baselines)}" for one in baselines]
    if means:
        yield f"As a baseline, {scale.measure()} was {listed(means)}."


def item_sentences(item_list: ItemList, items: list[ItemResult]) -> Iterator[str]:
    """About the items that were studied, and not fillers or checks."""
    studied = [item for item in items if item.role == item_list.role]
    if not studied:
        return
    scale = item_list.answer_scale
    fewest = min(item.n for item in studied)
    most = max(item.n for item in studied)
    each = count(most, "answer") if fewest == most else f"{fewest:,} to {most:,} answers"
    people = count(item_list.participants, "participant")
    yield f"In all, {people} judged {count(len(studied), 'item')}, with {each} for each."
    if missing := missing_sentence(item_list.details):
        yield missing
    if not scale.has_numbers:
        return
    means = [item.mean for item in studied if item.mean is not None]
    if len(means) > 1:
        measure = scale.measure("an item's first sentence")
        yield f"Across items, {measure} ran from {answer(min(means), scale)} to {answer(max(means), scale)}."
    yield from baseline_sentences(item_list.baselines, scale)
    if item_list.reliability is None:
        yield "There are too few answers, or too few differences between items, to estimate reliability."
    else:
        yield f"The reliability of the items' means, as ICC(1,k), was {proportion(item_list.reliability)}."
    for one in item_list.correlations:
        correlated = "log means" if scale.is_logged else "means"
        yield (
            f"Over {count(one.items, 'item')}, the {correlated} correlated with {named(one.attribute)} at "
            f"r = {_coefficient(one.pearson)} (Spearman's ρ = {_coefficient(one.spearman)})."
        )


def flat_list_paragraphs(result: Result) -> Iterator[str]:
    for index, item_list in enumerate(result.item_lists):
        if item_list.role == "item":
            sentences = list(item_sentences(item_list, items_in(result, index)))
            if len(result.item_lists) > 1:
                sentences.insert(0, f"{listed(list(map(named, item_list.parts)))}.")
            if len(item_list.groups) > 1:
                sentences.append("These figures take the groups together.")
            yield " ".join(sentences)
