"""A formula's estimates, tests and scales in words."""

import math

from ..stats.fitted_models import BackTransformed, Estimate, FittedModel, FormulaRecord, MarginalMean, TermTest
from .names import named, quoted
from .numbers import number, p_phrase, percent

MOST_PLACES = 10
UNITS = {"binomial": " log odds", "ordinal": " log odds", "gaussian": ""}


def places_for(size: float) -> int:
    """Two decimal places, or as many as suit a size that is much smaller or larger than one."""
    if size >= 10:
        return 0 if size >= 100 else 1
    if not 0 < size < 0.03:
        return 2
    return min(1 - math.floor(math.log10(size)), MOST_PLACES)


def with_interval(value: Estimate | BackTransformed, places: int) -> list[str]:
    """Two cells of a table."""
    return [number(value.estimate, places), f"{number(value.lower, places)} to {number(value.upper, places)}"]


def size_in_words(value: Estimate, model: FittedModel) -> str:
    estimate, interval = with_interval(value, places_for(value.se))
    units = " log units" if model.response_scale == "geometric mean" else UNITS[model.family]
    return f"{estimate}{units}, 95% interval {interval}"


def plain_df(df: float) -> str:
    return f"{round(df, 1):g}"


def estimate_test(value: Estimate) -> str:
    name = "z" if value.df is None else f"t({plain_df(value.df)})"
    return f"{name} = {number(value.statistic)}, {p_phrase(value.p)}"


def term_statistic(test: TermTest) -> str:
    if test.denominator_df is None:
        return f"χ²({test.df}) = {number(test.statistic)}"
    return f"F({test.df}, {plain_df(test.denominator_df)}) = {number(test.statistic)}"


def term_subject(term: str, model: FittedModel) -> str:
    variables = next((test.variables for test in model.terms if test.term == term), [term])
    return " × ".join(map(named, variables))


def as_read(mean: MarginalMean) -> Estimate | BackTransformed | None:
    """On the scale of the answers, where the model has another."""
    return mean.response or mean.value


def mean_in_words(mean: MarginalMean, model: FittedModel) -> str:
    value = as_read(mean)
    if value is None:
        return "–"
    if model.response_scale == "probability":
        return percent(value.estimate)
    return number(value.estimate, places_for((value.upper - value.lower) / 4))


def measure_name(model: FittedModel, record: FormulaRecord) -> str:
    """What a mean is called, to follow “the”."""
    if record.is_choice:
        return "estimated probability of choosing the predicted sentence"
    if model.response_scale == "probability":
        return f"estimated probability of {quoted(record.outcomes[1]) if record.outcomes else record.counted_as_one}"
    if model.response_scale == "expected rating":
        return model.response_scale
    return f"estimated {model.response_scale or 'mean'}"
