"""The record from which an archived experiment is restored. Later versions must keep reading this one."""

from datetime import date
from typing import Annotated, Any, Literal

import msgspec

FORMAT = 2
RECORD = "materials/minijudge.json"
AUDIO_FOLDER = "materials/audio/"

Count = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]
Seed = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class Header(msgspec.Struct):
    """All that every format has in common."""

    format: Any = None


# There can be millions, and the garbage collector would stop every request while it looked through them.
class ArchivedTrial(msgspec.Struct, array_like=True, gc=False):
    part: Count
    shown: tuple[Count, ...]  # sentence numbers
    outcome: str
    value: Any
    rt_ms: Count | None
    replies: dict[str, Any] | None
    display: dict[str, Any] | None


class ParticipantFacts(msgspec.Struct):
    """As in format 1, which is read through this too."""

    number: Count
    place: Count
    lists: list[Count]
    seed: Seed
    corrections_seen: Count
    consent: str
    state: Literal["started", "complete", "screened-out"]
    exclusion: str
    excluded_by_rule: bool
    on_paper: bool
    background: dict[str, Any]


class ArchivedParticipant(ParticipantFacts):
    trials: list[ArchivedTrial]
    asked_group: str = ""


class ArchivedCorrection(msgspec.Struct):
    sentence: Count
    text: str
    context: str
    question: str | None = None  # None in archives from before a question could be corrected


class ArchivedRecipe(msgspec.Struct):
    recipe: dict[str, Any]  # as the API gives it
    planned_on: date | None  # None if it is exploratory


class RecordFacts(msgspec.Struct, kw_only=True):
    """As in format 1, which is read through this too."""

    format: int
    design: dict[str, Any]  # as the API gives it, with the wording that it opened with
    recordings: dict[str, str]  # each one's name, and its file in the audio folder
    seed: Seed
    simulated: bool
    corrections: list[ArchivedCorrection]
    earlier_questions: list[dict[str, Any]] = []  # background questions as they were put before an edit


class Record(RecordFacts, kw_only=True):
    numbers: list[Count]  # of the design's sentences, in the order written
    participants: list[ArchivedParticipant] | None  # None if the answers were left out
    recipes: list[ArchivedRecipe] = []
