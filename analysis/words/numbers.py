"""Numbers as a paper would print them."""

import math

from ..stats.results import ALPHA, Interval, Scale
from ..stats.scales import AnswerScale

NO_BREAK = "\u00a0"


def number(value: float | None, places: int = 2) -> str:
    if value is None:
        return "–"
    return f"{round(value, places) + 0.0:,.{places}f}".replace("-", "−")


def significant_figures(value: float) -> str:
    """At least three, of a number above zero."""
    return number(value, max(2 - math.floor(math.log10(value)), 0))


def proportion(value: float, places: int = 2) -> str:
    return f"{value:.{places}f}".removeprefix("0")


def percent(share: float) -> str:
    """Only all or none is ever shown as 100% or 0%."""
    if 0.995 <= share < 1 - 1e-9:
        return "over 99%"
    if 1e-9 < share <= 0.005:
        return "under 1%"
    return f"{100 * share:.0f}%"


def p_number(p: float | None) -> str:
    if p is None:
        return "–"
    if p < 0.001:
        return f"<{NO_BREAK}.001"
    if p > 0.99:
        return f">{NO_BREAK}.99"
    if p < ALPHA <= round(p, 3):  # Rounding must not carry it across the threshold.
        return proportion(math.floor(p * 1e4) / 1e4, 4)
    return proportion(p, 3)


def p_phrase(p: float | None) -> str:
    if p is None:
        return "no p value"
    text = p_number(p)
    if not text.startswith(("<", ">")):
        text = f"={NO_BREAK}{text}"
    return f"p{NO_BREAK}{text}"


def size_number(value: float | None, scale: Scale) -> str:
    return number(value, 0 if scale == "percentage points" else 2)


def size_phrase(size: Interval, scale: Scale) -> str:
    estimate = f"{size_number(size.estimate, scale)} {scale}"
    if size.lower is None or size.upper is None:
        return estimate
    return f"{estimate}, 95% interval {size_number(size.lower, scale)} to {size_number(size.upper, scale)}"


def answer(mean: float | None, scale: AnswerScale) -> str:
    if mean is None:
        return "–"
    if scale.has_shares:
        return percent(mean)
    if scale.is_logged:
        return significant_figures(mean)
    places = 1 if scale.answer_range[1] > 20 else 2
    return number(mean, places)


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listed(parts: list[str], word: str = "and") -> str:
    if len(parts) < 3:
        return f" {word} ".join(parts)
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}"
