"""The record from which an archived experiment is restored. Later versions must keep reading this one."""

from typing import Annotated, Any, Literal

import msgspec

FORMAT = 1
RECORD = "materials/minijudge.json"
AUDIO_FOLDER = "materials/audio/"

Count = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]
Seed = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class Header(msgspec.Struct):
    """All that every format has in common."""

    format: Any = None


# There can be millions, and the garbage collector would stop every request while it looked through them.
class ArchivedTrial(msgspec.Struct, array_like=True, gc=False):
    first: Count  # sentence numbers
    second: Count | None
    value: int | None
    question_answer: bool | None
    rt_ms: Count | None


class ArchivedParticipant(msgspec.Struct):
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
    trials: list[ArchivedTrial]


class ArchivedCorrection(msgspec.Struct):
    sentence: Count
    text: str
    context: str
    question: str | None = None  # None in archives from before a question could be corrected


class Record(msgspec.Struct):
    format: int
    design: dict[str, Any]  # with the wording that it opened with
    recordings: dict[str, str]  # each one's name, and its file in the audio folder
    seed: Seed
    simulated: bool
    corrections: list[ArchivedCorrection]
    participants: list[ArchivedParticipant] | None  # None if the answers were left out
    earlier_questions: list[dict[str, Any]] = []  # background questions as they were put before an edit
