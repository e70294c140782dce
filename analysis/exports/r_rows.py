"""The start of a recipe's R script, which leaves the analysed rows in `d`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..recipe import Recipe, RowFilter
from ..stats.preparation import Preparation
from ..stats.results import Result
from .r_text import literal

RESERVED_WORD = re.compile(r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA|NA_.*")
# A spreadsheet would run a cell that starts with one of these signs, so the CSV has an apostrophe before it.
AS_TYPED = r"""as_typed <- function(text) sub("^'('*[-=+@\t\r\n\uff1d\uff0b\uff0d\uff20])", "\\1", text)"""


def is_plain_name(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name)) and not RESERVED_WORD.fullmatch(name)


def column(name: str) -> str:
    """One of `d`'s, as R source."""
    return f"d${name}" if is_plain_name(name) else f"d[[{literal(name)}]]"


def preparation_lines(
    result: Result,
    file_name: str,
    participants: Sequence[int] | None,
    used: Iterable[str] = (),
    before_filters: Iterable[str] = (),
) -> list[str]:
    """`used` names the columns that the rest of the script reads. Each is numbers or text, and NA where blank."""
    recipe = result.recipe
    record = result.preparation
    assert recipe
    assert record
    used = list(dict.fromkeys([recipe.response, *(wanted.column for wanted in recipe.rows), *used]))
    return [
        *_reading(result, file_name, participants),
        *_other_parts(record, used),
        *_numbers(record, used),
        *before_filters,
        *(z_score_lines(recipe, record) if recipe.transform.startswith("z-score") else []),
        *(line for wanted in recipe.rows for line in _filter(wanted, record)),
        *_transform(recipe, record),
    ]


def _reading(result: Result, file_name: str, participants: Sequence[int] | None) -> Iterator[str]:
    yield f"# MiniJudge {result.version} wrote this script. Put the judgments CSV beside it and run it,"
    yield "# or: Rscript this-file.R judgments.csv"
    if result.simulated:
        yield "# The answers are simulated."
    yield f"file <- if (length(commandArgs(TRUE))) commandArgs(TRUE)[1] else {literal(file_name)}"
    yield 'd <- read.csv(file, colClasses = "character", check.names = FALSE, encoding = "UTF-8", na.strings = "")'
    yield f"{AS_TYPED}  # undoes the guard for spreadsheets"
    yield 'names(d) <- c("participant", as_typed(names(d)[-1]))'
    yield "d[] <- lapply(d, as_typed)"
    if participants is not None:
        yield f'd <- d[d$participant %in% {_runs(participants)} & d$role != "practice", ]'


def _runs(numbers: Sequence[int]) -> str:
    """As in c(1:12, 14:48)."""
    present = set(numbers)
    starts = sorted(number for number in present if number - 1 not in present)
    ends = sorted(number for number in present if number + 1 not in present)
    runs = [str(start) if start == end else f"{start}:{end}" for start, end in zip(starts, ends, strict=True)]
    return f"c({', '.join(runs)})"


def _other_parts(record: Preparation, used: list[str]) -> Iterator[str]:
    wanted = {name: part for name, part in record.part_responses.items() if name in used}
    if wanted:
        yield "person_and_item <- paste(d$participant, d$sentence_id)"
    for name, part in wanted.items():
        yield f"in_part <- {column(record.part_column)} %in% {literal(part)}"
        yield f"{column(name)} <- d$response[in_part][match(person_and_item, person_and_item[in_part])]"


def _numbers(record: Preparation, used: list[str]) -> Iterator[str]:
    for name in used:
        if name in record.numeric_columns:
            yield f"{column(name)} <- as.numeric({column(name)})"
    if record.has_outcomes and "rt_ms" in used:
        yield 'd$rt_ms[d$outcome != "answered"] <- NA'


def z_score_lines(recipe: Recipe, record: Preparation) -> Iterator[str]:
    """They add the column .z_score."""
    score = column(recipe.response)
    if recipe.response not in record.numeric_columns:
        score = f"suppressWarnings(as.numeric({score}))"
    yield f"score <- {score}"
    if record.logged_parts:
        in_parts = f"{column(record.part_column)} %in% {literal(record.logged_parts)}"
        yield f"logged <- {in_parts if record.parts_by_scale else 'TRUE'}"
        yield "score[logged] <- log(ifelse(score[logged] > 0, score[logged], NA))"
    yield "person <- d$participant"
    for number, parts in enumerate(record.parts_by_scale, 1):
        yield f"on_scale <- {column(record.part_column)} %in% {literal(parts)}"
        yield f"person[on_scale] <- paste(person[on_scale], {number})"
    yield "# A sentence that serves two contrasts has two rows, but was judged once."
    yield "trial <- paste(person, d$order, score)"
    yield "counts <- is.na(d$order) | !duplicated(trial) | duplicated(paste(trial, d$contrast))"
    if recipe.transform == "z-score-of-targets":
        yield 'counts <- counts & d$role %in% c("target", "item")'
    yield "by_person <- function(f) ave(ifelse(counts, score, NA), person, FUN = function(x) f(x, na.rm = TRUE))"
    yield "z_score <- (score - by_person(mean)) / by_person(sd)"
    yield "d$.z_score <- ifelse(is.finite(z_score) | is.na(score), z_score, 0)  # 0 for one answer throughout"


def _is_among(name: str, labels: list[str], record: Preparation) -> str:
    values = literal([label or None for label in labels])
    if name in record.numeric_columns:
        values = literal([float(label) if label else None for label in labels if not label or _is_number(label)])
    return f"{column(name)} %in% {values}"


def _is_number(label: str) -> bool:
    return bool(re.fullmatch(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?\s*", label))


def as_number(name: str, record: Preparation) -> str:
    return column(name) if name in record.numeric_columns else f"as.numeric({column(name)})"


def _filter(wanted: RowFilter, record: Preparation) -> Iterator[str]:
    if wanted.keep:
        yield f"d <- d[{_is_among(wanted.column, wanted.keep, record)}, ]"
    if wanted.drop:
        yield f"d <- d[!{_is_among(wanted.column, wanted.drop, record)}, ]"
    if wanted.lowest is not None:
        yield f"d <- d[which({as_number(wanted.column, record)} >= {wanted.lowest!r}), ]"
    if wanted.highest is not None:
        yield f"d <- d[which({as_number(wanted.column, record)} <= {wanted.highest!r}), ]"


def _transform(recipe: Recipe, record: Preparation) -> Iterator[str]:
    response = column(recipe.response)
    number = as_number(recipe.response, record)
    if recipe.transform.startswith("z-score"):
        yield f"{response} <- d$.z_score"
    elif recipe.transform == "log":
        yield f"{response} <- log({number})"
    elif recipe.yes_from is not None:
        yield f"{response} <- as.numeric({number} >= {recipe.yes_from!r})"
    elif recipe.yes:
        is_yes = _is_among(recipe.response, recipe.yes, record)
        yield f"{response} <- ifelse(is.na({response}), NA, as.numeric({is_yes}))"
    elif recipe.response not in record.numeric_columns:
        yield f"{response} <- type.convert({response}, as.is = TRUE, na.strings = character())"
