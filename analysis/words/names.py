"""Researchers' own names and labels, set into English sentences."""

import unicodedata

from ..stats.results import Effect, Verdict

ISOLATE = "\u2068"
END_ISOLATE = "\u2069"
LABELS: dict[Verdict, str] = {
    "as-predicted": "As predicted",
    "partly-as-predicted": "Partly as predicted",
    "against-prediction": "Against the prediction",
    "reliable": "Reliable",
    "depends-on-scale": "Depends on the scale",
    "negligible": "Negligible",
    "not-settled": "Not settled",
}


def named(text: str) -> str:
    """Right-to-left text is isolated, or the quotation marks and numbers around it would change places."""
    if any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in text):
        return f"{ISOLATE}{text}{END_ISOLATE}"
    return text


def quoted(text: str) -> str:
    return f"“{named(text)}”"


def condition_name(levels: list[str]) -> str:
    return ", ".join(map(named, levels))


def subject_of(effect: Effect) -> str:
    return " × ".join(map(named, effect.factors)) or "Preference"


def effect_name(effect: Effect) -> str:
    """To follow “the”."""
    if not effect.factors:
        return "preference"
    if effect.kind == "comparison":
        return f"comparison {quoted(effect.term)}"
    if len(effect.factors) == 1:
        return f"effect of {subject_of(effect)}"
    return f"{subject_of(effect)} interaction"


def subtraction(levels: list[str]) -> str:
    """The direction of every size: the first level minus the second."""
    return f"{quoted(levels[0])} minus {quoted(levels[1])}"
