"""A power curve or a resampling in words and as a table."""

from typing import cast

from ..stats.curves import WANTED_POWER, Curve, CurvePoint
from ..stats.results import INTERCEPT, Scope
from .coverage import SCOPES
from .numbers import count, percent
from .text_table import TextTable


def _scope_in_words(point: CurvePoint) -> str:
    return SCOPES[cast(Scope, point.scope)]  # It has one once it has a rate.


def power_sentences(curve: Curve) -> list[str]:
    sentences = []
    if curve.against_prediction:
        sentences.append("The pilot's effect runs the other way from your prediction.")
    quoted_points = [_point_to_quote(curve, sets) for sets in curve.set_counts]
    scopes = {_scope_in_words(point) for point in quoted_points if point.rate}
    for point in quoted_points:
        if point.rate:
            sentence = _chance_sentence(curve, point, point.rate.estimate)
            if len(scopes) > 1:
                sentence += f" That would hold for {_scope_in_words(point)}."
            sentences.append(sentence)
    if len(scopes) == 1:
        sentences.append(f"The result would hold for {scopes.pop()}.")
    some_size_is_enough = any(curve.fewest_speakers(sets, WANTED_POWER) for sets in curve.set_counts)
    if not some_size_is_enough and len(curve.points) > 1:
        sentences.append("Try more sets: where the curve flattens, more speakers can't make up for too few.")
    return sentences


def _point_to_quote(curve: Curve, sets: int) -> CurvePoint:
    """The smallest study that is enough, or else the largest that was tried."""
    largest = max((point for point in curve.points if point.sets == sets), key=lambda point: point.speakers)
    return curve.fewest_speakers(sets, WANTED_POWER) or largest


def _chance_sentence(curve: Curve, point: CurvePoint, rate: float) -> str:
    effect = "the opposite effect" if curve.against_prediction else "the effect"
    chance = f"{count(point.speakers, 'speaker')} would find {effect} {percent(rate)} of the time"
    if rate < WANTED_POWER:
        chance += f", short of the usual {percent(WANTED_POWER)}"
    return f"With {count(point.sets, 'set')}, {chance}."


def resampling_sentence(curve: Curve) -> str:
    enough = curve.fewest_speakers(curve.set_counts[0], 0.5 + 1e-9)
    if enough is None or enough.rate is None:
        return "The effect is not reliable with all the speakers, so no smaller group can be said to be enough."
    return (
        f"{enough.speakers} speakers would have been enough to find the effect more often than not: it showed in "
        f"{percent(enough.rate.estimate)} of {enough.runs:,} random groups of that size."
    )


def curve_table(curve: Curve) -> TextTable:
    rows = []
    for point in curve.points:
        if point.rate:
            error = f"{percent(point.rate.lower or 0)} to {percent(point.rate.upper or 0)}"
            rows.append([point.scope, str(point.sets), str(point.speakers), percent(point.rate.estimate), error])
    header = ["Generalises over", "Sets", "Speakers", "Found", "Simulation error (95%)"]
    effect = curve.term.replace(":", " × ").replace(INTERCEPT, "the preference")
    return TextTable(f"Finding {effect}", header, rows)
