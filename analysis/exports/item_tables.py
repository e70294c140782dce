"""The items' results laid out: a sorted page of them for reading, and all of them as CSV."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from experiments.text.spreadsheets import as_text, csv_chunks

from ..stats.descriptions import ItemResult, Summary
from ..stats.results import Result
from ..words.detail_tables import commonest, details_tables
from ..words.items import ItemColumn, attribute_names, item_columns, item_sentences, items_in, list_title, table_notes
from ..words.text_table import TextTable

ROWS_ON_A_PAGE = 100
ROWS_IN_A_DOCUMENT = 1000
CSV_HEADER = [
    "text",
    "n",
    "mean",
    "lower",
    "upper",
    "z_score",
    "missing",
    "part",
    "role",
    "sentence_id",
    "contrast",
    "set",
    "condition",
]
ESTIMATE_HEADER = ["estimate", "estimate_lower", "estimate_upper", "expected"]


@dataclass(frozen=True)
class ItemView:
    """Which of a list's rows to show."""

    sort: str = ""  # a column's key, after a minus sign for the highest first
    page: int = 1
    rows: int = ROWS_IN_A_DOCUMENT


@dataclass(frozen=True)
class Heading:
    text: str
    is_number: bool
    order: str  # as aria-sort has it, if the table is sorted by this column
    next_sort: str


@dataclass(frozen=True)
class ItemsSection:
    number: int
    is_flat_list: bool
    comes_first: bool  # and unfolded, where it would bury no verdict
    sentences: list[str]
    table: TextTable
    headings: list[Heading]
    sort: str
    page: int
    pages: int
    details: list[TextTable]


def _sorted(items: list[ItemResult], column: ItemColumn, descending: bool) -> list[ItemResult]:
    """Those with no value come last, either way."""
    value = column.number
    if value is None:
        return sorted(items, key=lambda item: column.shown(item).casefold(), reverse=descending)
    known = [item for item in items if value(item) is not None]
    unknown = [item for item in items if value(item) is None]
    return sorted(known, key=lambda item: value(item) or 0, reverse=descending) + unknown


def _heading(column: ItemColumn, sort: str) -> Heading:
    order = {column.key: "ascending", f"-{column.key}": "descending"}.get(sort, "")
    next_sort = f"-{column.key}" if order == "ascending" else column.key
    return Heading(column.heading, column.number is not None, order, next_sort)


def items_section(result: Result, index: int, view: ItemView) -> ItemsSection:
    item_list = result.item_lists[index]
    items = items_in(result, index)
    columns = item_columns(item_list, items)
    sort = ""
    for column in columns:
        if column.key == view.sort.removeprefix("-"):
            sort = view.sort
            items = _sorted(items, column, descending=sort.startswith("-"))
    pages = ceil(len(items) / view.rows)
    page = min(max(view.page, 1), pages)
    start = (page - 1) * view.rows
    shown = items[start : start + view.rows]

    notes = list(table_notes(item_list, items))
    if pages > 1:
        notes.append(
            f"These are rows {start + 1:,} to {start + len(shown):,} of {len(items):,}. The items CSV has all."
        )
    table = TextTable(
        title=list_title(item_list, result),
        header=[column.heading for column in columns],
        rows=[[column.shown(item) for column in columns] for item in shown],
        text_columns=sum(column.number is None for column in columns),
        notes=[" ".join(notes)] if notes else [],
    )
    return ItemsSection(
        number=index + 1,
        is_flat_list=item_list.role == "item",
        comes_first=item_list.role == "item" and not result.contrasts,
        sentences=list(item_sentences(item_list, items)),
        table=table,
        headings=[_heading(column, sort) for column in columns],
        sort=sort,
        page=page,
        pages=pages,
        details=details_tables(item_list.details, [[], []]),
    )


def document_items(result: Result) -> list[ItemsSection]:
    return [items_section(result, index, ItemView()) for index in range(len(result.item_lists))]


def _group_cell(summary: Summary | None) -> float | str | None:
    if summary is None:
        return None
    return commonest(summary) if summary.counts else summary.mean


def _csv_rows(result: Result) -> Iterator[list[object]]:
    lists = result.item_lists
    options = dict.fromkeys(
        option for one in lists if one.answer_scale.task_class.has_options for option in one.answer_scale.labels
    )
    groups = dict.fromkeys(group for one in lists for group in one.groups)
    replies = sorted({key for item in result.items for key in item.replies})
    attributes = attribute_names(result.items)
    header = [
        *CSV_HEADER,
        "commonest",
        *(f"chose_{option}" for option in options),
        *(f"group_{group}" for group in groups),
        *(f"reply_{key}" for key in replies),
        *ESTIMATE_HEADER,
    ]
    yield [*header, *(f"{name}_attribute" if name in header else name for name in attributes)]
    for item in result.items:
        counts = {one.answer: one.count for one in item.counts}
        yield [
            *(item.text, item.n, item.mean, item.lower, item.upper, item.z_score, item.missing),
            ", ".join(lists[item.item_list].parts),
            *(item.role, item.sentence_id, item.contrast, item.set),
            ", ".join(item.levels),
            commonest(Summary(item.n, counts=item.counts)) if item.counts else None,
            *map(counts.get, options),
            *(_group_cell(item.by_group.get(group)) for group in groups),
            *map(item.replies.get, replies),
            *(item.estimate, item.estimate_lower, item.estimate_upper, item.expected),
            *map(item.attributes.get, attributes),
        ]


def items_csv(result: Result) -> str:
    return b"".join(csv_chunks(map(as_text, row) for row in _csv_rows(result))).decode()
