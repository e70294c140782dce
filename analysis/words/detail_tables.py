"""Tables by condition: of answers that are counted, missing answers, further questions and response times."""

from ..stats.descriptions import Replies, Summary, TrialDetails
from ..stats.results import ContrastResult
from .names import named, quoted
from .numbers import answer, count, listed, number, percent
from .text_table import TextTable

OUTCOME_NAMES = {"cant-rate": "Can't rate", "timed-out": "Timed out", "interrupted": "Interrupted", "blank": "Blank"}
LONGEST_ANSWER_SHOWN = 80
Labels = list[list[str]]  # a heading for each factor, and then each condition's levels


def condition_labels(contrast: ContrastResult) -> Labels:
    return [[factor.name for factor in contrast.factors], *contrast.condition_levels]


def _table(title: str, labels: Labels, header: list[str], cells: list[list[str]], note: str = "") -> TextTable:
    headings, *conditions = labels
    rows = [[*levels, *own] for levels, own in zip(conditions, cells, strict=True)]
    return TextTable(title, [*headings, *header], rows, len(headings), [note] if note else [])


def share_of(summary: Summary, wanted: str) -> str:
    return percent(summary.count_of(wanted) / summary.n) if summary.n else "–"


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_ANSWER_SHOWN else f"{text[:LONGEST_ANSWER_SHOWN]}…"


def commonest(summary: Summary, most: int | None = None) -> str:
    ranked = sorted((one for one in summary.counts if one.count), key=lambda one: -one.count)
    return ", ".join(f"{quoted(_shortened(one.answer))} ({one.count:,})" for one in ranked[:most]) or "–"


def _shares_table(title: str, labels: Labels, summaries: list[Summary], note: str = "") -> TextTable:
    offered = [one.answer for one in summaries[0].counts]
    cells = [[f"{summary.n:,}", *(share_of(summary, one) for one in offered)] for summary in summaries]
    return _table(title, labels, ["Answers", *offered], cells, note)


def answers_table(contrast: ContrastResult) -> TextTable:
    labels = condition_labels(contrast)
    if contrast.task_class.is_typed_text:
        rows = [
            [*levels, commonest(summary), f"{summary.n:,}"]
            for levels, summary in zip(labels[1:], contrast.answers, strict=True)
        ]
        header = [*labels[0], "Commonest answers", "Answers"]
        notes = ["Answers that differ only in letter case or spacing count as one."]
        return TextTable("What people typed", header, rows, len(header) - 1, notes)
    note = f"By chance, each would get 1 in {len(contrast.choice.levels)}." if contrast.choice else ""
    return _shares_table("What people chose", labels, contrast.answers, note)


def _missing_in(summary: Summary) -> int:
    return sum(one.count for one in summary.counts)


def _outcomes_table(labels: Labels, outcomes: list[Summary]) -> TextTable:
    names = [OUTCOME_NAMES.get(one.answer, one.answer) for one in outcomes[0].counts]
    cells = []
    for summary in outcomes:
        share = percent(_missing_in(summary) / summary.n) if summary.n else "–"
        cells.append([f"{summary.n:,}", *(f"{one.count:,}" for one in summary.counts), share])
    return _table("Trials with no answer", labels, ["Trials", *names, "Missing"], cells, "No mean or test counts them.")


def _replies_table(labels: Labels, replies: Replies) -> TextTable:
    title = f"Further question: {quoted(replies.prompt)}"
    scale = replies.answer_scale
    summaries = replies.by_condition
    if scale.task_class.has_options:
        return _shares_table(title, labels, summaries, "These are not tested.")
    if not scale.has_numbers:
        cells = [[f"{summary.n:,}"] for summary in summaries]
        return _table(title, labels, ["Answers"], cells, f"What people typed is in the CSV, as reply_{replies.key}.")
    heading = "Yes" if scale.has_shares else scale.task_class.heading
    cells = [[f"{summary.n:,}", answer(summary.mean, scale)] for summary in summaries]
    return _table(title, labels, ["Answers", heading], cells, "These are not tested.")


def _times_table(labels: Labels, times: list[Summary]) -> TextTable:
    cells = [[f"{summary.n:,}", number(summary.median, 0), number(summary.mean, 0)] for summary in times]
    note = "Only answers that met a deadline count, so slow conditions look faster than they are. These are not tested."
    return _table("Response times, in milliseconds", labels, ["Answers", "Median", "Mean"], cells, note)


def details_tables(details: TrialDetails, labels: Labels) -> list[TextTable]:
    tables = [_outcomes_table(labels, details.outcomes)] if details.outcomes else []
    if details.times:
        tables.append(_times_table(labels, details.times))
    return tables + [_replies_table(labels, replies) for replies in details.replies]


def described_tables(contrast: ContrastResult) -> list[TextTable]:
    tables = [answers_table(contrast)] if contrast.answers else []
    return tables + details_tables(contrast.details, condition_labels(contrast))


def missing_sentence(details: TrialDetails) -> str:
    if not details.outcomes:
        return ""
    kinds = []
    for one in details.outcomes[0].counts:
        total = sum(summary.count_of(one.answer) for summary in details.outcomes)
        kinds.append(f"{OUTCOME_NAMES.get(one.answer, one.answer).lower()}: {total:,}")
    trials = sum(summary.n for summary in details.outcomes)
    missing = sum(map(_missing_in, details.outcomes))
    return f"Of {count(trials, 'trial')}, {missing:,} had no answer ({'; '.join(kinds)})."


def missing_warning(contrast: ContrastResult) -> str:
    if not contrast.details.missing_differ:
        return ""
    shares = [
        (_missing_in(summary) / summary.n, ", ".join(map(named, levels)))
        for levels, summary in zip(contrast.condition_levels, contrast.details.outcomes, strict=True)
        if summary.n
    ]
    ends = listed([f"{percent(share)} for “{name}”" for share, name in (min(shares), max(shares))], "to")
    return (
        f"The share of trials with no answer differs between conditions, from {ends}. "
        "The answers that remain may make an effect look larger or smaller than it is."
    )
