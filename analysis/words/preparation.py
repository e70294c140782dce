"""What a recipe did to the rows and the response, for the methods paragraph."""

from collections.abc import Iterator

from ..recipe import Recipe, RowFilter
from ..stats.preparation import Preparation
from ..stats.results import Result
from .names import named, quoted
from .numbers import count, listed

RESPONSES = {
    "rt_ms": "the time taken to answer, in milliseconds",
    "question_correct": "whether the comprehension question was answered rightly",
}


def preparation_sentences(result: Result) -> list[str]:
    if result.recipe is None or result.preparation is None:
        return []
    return [
        *_rows(result.recipe, result.preparation),
        *_response(result.recipe, result.preparation),
        *_predictors(result.recipe, result.preparation),
    ]


def _plain_number(value: float) -> str:
    return f"{value:.15g}".replace("-", "−")


def _labels(labels: list[str]) -> str:
    return listed([quoted(label) if label else "blank" for label in labels], "or")


def _demands(wanted: RowFilter) -> Iterator[str]:
    column = named(wanted.column)
    if wanted.keep:
        yield f"{column} was {_labels(wanted.keep)}"
    if wanted.drop:
        yield f"{column} was not {_labels(wanted.drop)}"
    if wanted.lowest is not None:
        yield f"{column} was at least {_plain_number(wanted.lowest)}"
    if wanted.highest is not None:
        yield f"{column} was at most {_plain_number(wanted.highest)}"


def _rows(recipe: Recipe, record: Preparation) -> Iterator[str]:
    if demands := [demand for wanted in recipe.rows for demand in _demands(wanted)]:
        yield (
            f"We kept the rows in which {listed(demands)}, which left {record.rows_after:,} of "
            f"{count(record.rows_before, 'row')}."
        )


def _response(recipe: Recipe, record: Preparation) -> Iterator[str]:
    if record.prompt:
        scale = ""
        if record.prompt_range:
            lowest, highest = map(_plain_number, record.prompt_range)
            scale = f", on a scale from {lowest} to {highest}"
        yield f"The response was the answer to the further question {quoted(record.prompt)}{scale}."
    elif recipe.response != "response":
        yield f"The response was {RESPONSES.get(recipe.response, named(recipe.response))}."
    if recipe.response == "rt_ms" and record.has_outcomes:
        yield "A trial that timed out, or had no answer for another reason, had no time."
    if record.is_logged:
        yield "We took the response's natural logarithm."
    if recipe.transform == "binary":
        yes = _labels(recipe.yes) if recipe.yes_from is None else f"{_plain_number(recipe.yes_from)} or more"
        yield f"The response was made binary: an answer of {yes} counted as 1, and any other as 0."
    if recipe.transform.startswith("z-score"):
        baseline = "target items" if recipe.transform == "z-score-of-targets" else "items but practice"
        scale = " on the same scale" if record.parts_by_scale else ""
        timing = ", before any rows were left out" if recipe.rows else ""
        yield f"The response was z-scored within each participant, over all their {baseline}{scale}{timing}."
        if not recipe.formula:
            yield "Cumulative-logit models took the answers before z-scoring, as they allow for each speaker's own use."
    if recipe.transform == "raw" and not recipe.formula:
        yield "The answers were not z-scored."


def _predictors(recipe: Recipe, record: Preparation) -> Iterator[str]:
    for part in record.predicting_parts:
        yield f"A participant's response to the same item in the part {quoted(part)} was a covariate of the others."
    if not recipe.formula and (names := [*(recipe.groups or []), *recipe.covariates, *recipe.random]):
        yield f"Any judgment with no value of {listed(list(map(named, names)), 'or')} was left out."
    if record.pooled_groups:
        yield f"Speakers were pooled across the design's groups by {listed(list(map(named, record.pooled_groups)))}."
