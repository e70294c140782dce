"""What a design of a given size can speak of."""

from .results import Scope, UnitName

FEWEST_FOR_MODEL = 8
FEWEST_FOR_EXACT = 6  # Five unanimous speakers give p = .0625.
FEWEST_JUDGMENTS = 32  # for a model to stand by itself (Myers 2009, §3.3)


def scope_of(speakers: int, sets: int, between_speakers: bool) -> Scope:
    if min(speakers, sets) >= FEWEST_FOR_MODEL:
        return "speakers and sets"
    # Across sets, a factor that varies between a few speakers can't be told from those speakers' own leniency.
    if speakers < FEWEST_FOR_EXACT <= sets and not between_speakers:
        return "sets"
    return "speakers"


def units_of(scope: Scope) -> list[UnitName]:
    """Those that it generalises over."""
    return ["speakers", "sets"] if scope == "speakers and sets" else [scope]
