"""A power curve or a resampling in words and as a table."""

from ..stats.curves import WANTED_POWER, Curve
from .numbers import count, percent
from .tables import Table
from .verdicts import SCOPES


def power_sentences(curve: Curve) -> list[str]:
    sentences, scopes = [], {}
    for sets in curve.set_counts:
        enough = curve.fewest_speakers(sets, WANTED_POWER)
        point = enough or max((one for one in curve.points if one.sets == sets), key=lambda one: one.speakers)
        if point.rate:
            effect = "the opposite effect" if curve.against_prediction else "the effect"
            chance = (
                f"{count(point.speakers, 'speaker')} would find {effect} {percent(point.rate.estimate)} of the time"
            )
            short = "" if enough else f", short of the usual {percent(WANTED_POWER)}"
            sentences.append(f"With {count(sets, 'set')}, {chance}{short}.")
            scopes[sets] = SCOPES[point.scope]
    if len(set(scopes.values())) == 1:
        sentences.append(f"The result would hold for {scopes.popitem()[1]}.")
    else:
        sentences = [
            f"{one} That would hold for {scope}." for one, scope in zip(sentences, scopes.values(), strict=True)
        ]
    if not any(curve.fewest_speakers(sets, WANTED_POWER) for sets in curve.set_counts) and len(curve.points) > 1:
        sentences.append("Try more sets: where the curve flattens, more speakers can't make up for too few.")
    if curve.against_prediction:
        sentences.insert(0, "The pilot's effect runs the other way from your prediction.")
    return sentences


def resampling_sentence(curve: Curve) -> str:
    enough = curve.fewest_speakers(curve.set_counts[0], 0.5 + 1e-9)
    if enough is None or enough.rate is None:
        return "The effect is not reliable with all the speakers, so no smaller group can be said to be enough."
    return (
        f"{enough.speakers} speakers would have been enough to find the effect more often than not: it showed in "
        f"{percent(enough.rate.estimate)} of {enough.runs:,} random groups of that size."
    )


def curve_table(curve: Curve) -> Table:
    rows = [
        [
            point.scope,
            str(point.sets),
            str(point.speakers),
            percent(rate.estimate),
            f"{percent(rate.lower or 0)} to {percent(rate.upper or 0)}",
        ]
        for point in curve.points
        if (rate := point.rate)
    ]
    header = ["Generalises over", "Sets", "Speakers", "Found", "Simulation error (95%)"]
    return Table(f"Finding {curve.term.replace(':', ' × ').replace('(Intercept)', 'the preference')}", header, rows)
