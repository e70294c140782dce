"""The ways of dealing a contrast's sentences to participants, and what each way entails."""

from dataclasses import dataclass

from .base import Task
from .choices import ForcedChoice


@dataclass(frozen=True)
class Distribution:
    name: str
    label: str
    rotates: bool = False  # Each list has one sentence of each set.
    splits_speakers: bool = False  # Each list has one condition.
    one_set_each: bool = False  # Each set is a list, and goes to one participant.
    needs_unanimity: bool = False  # One dissent overturns the claim, and there is no p value.
    is_sealed: bool = False  # Its size and exclusions are fixed before opening, or a dissent could be explained away.
    task: type[Task] | None = None  # the only one that it works with
    study_name: str = ""  # if it brings its own task


ALL = Distribution("all", "Everyone judges every sentence")
LATIN_SQUARE = Distribution("latin-square", "Latin square: one sentence from each set", rotates=True)
BETWEEN = Distribution("between", "Between speakers: one condition each", splits_speakers=True)
SNAP = Distribution(
    "snap",
    "SNAP: one pair each",
    one_set_each=True,
    needs_unanimity=True,
    is_sealed=True,
    task=ForcedChoice,
    study_name="SNAP",
)
DISTRIBUTIONS = {distribution.name: distribution for distribution in (ALL, LATIN_SQUARE, BETWEEN, SNAP)}
# One that brings its own task is chosen as a kind of study, and not in a menu.
DISTRIBUTION_MENU = [(one.name, one.label) for one in DISTRIBUTIONS.values() if one.task is None]
