"""Reads an archive of format 1, which was released. Nothing here may change its meaning."""

from collections import Counter
from typing import Any

import msgspec

from .format import ArchivedParticipant, ArchivedTrial, Count, ParticipantFacts, Record, RecordFacts


class TrialOne(msgspec.Struct, array_like=True, gc=False):
    first: Count  # sentence numbers
    second: Count | None
    value: int | None
    question_answer: bool | None
    rt_ms: Count | None


class ParticipantOne(ParticipantFacts):
    trials: list[TrialOne]


class RecordOne(RecordFacts, kw_only=True):
    participants: list[ParticipantOne] | None


def _sentences_of(row: Any) -> list[Any]:
    """Of a set or an item, in any of the forms that format 1 wrote."""
    if isinstance(row, dict):
        return row.get("sentences", [row])
    return row if isinstance(row, list) else [row]


def _numbers(design: dict[str, Any]) -> list[int]:
    """Format 1 left its sentences' numbers to be worked out like this."""
    numbers = []
    shared: dict[tuple[Any, ...], int] = {}
    for contrast in design["contrasts"]:
        uses: Counter[tuple[Any, ...]] = Counter()
        for sentence in (one for matched in contrast["sets"] for one in _sentences_of(matched) if one):
            fields = sentence if isinstance(sentence, dict) else {"text": sentence}
            shown = tuple(fields.get(key) or "" for key in ("text", "context", "audio", "question"))
            uses[shown] += 1
            numbers.append(shared.setdefault((shown, uses[shown]), len(shared) + 1))
    others = sum(len(_sentences_of(item)) for key in ("fillers", "practice", "checks") for item in design.get(key, []))
    return numbers + list(range(len(shared) + 1, len(shared) + others + 1))


def _trial(old: TrialOne, is_complete: bool) -> ArchivedTrial:
    outcome = "answered"
    if old.value is None:
        outcome = "blank" if is_complete else "pending"
    shown = (old.first,) if old.second is None else (old.first, old.second)
    replies = None if old.question_answer is None else {"question": old.question_answer}
    return ArchivedTrial(0, shown, outcome, old.value, old.rt_ms, replies, None)


def _participant(old: ParticipantOne) -> ArchivedParticipant:
    trials = [_trial(trial, old.state == "complete") for trial in old.trials]
    fields = msgspec.structs.asdict(old)
    fields["trials"] = trials
    return ArchivedParticipant(**fields)


def read_format_1(stored: bytes) -> Record:
    old = msgspec.json.decode(stored, type=RecordOne)
    participants = None if old.participants is None else [_participant(one) for one in old.participants]
    try:
        numbers = _numbers(old.design)
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError("its design is malformed") from error
    fields = msgspec.structs.asdict(old)
    fields["participants"] = participants
    return Record(**fields, numbers=numbers)
