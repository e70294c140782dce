"""How long a survey takes."""

from statistics import fmean

from ..text.words import word_spans
from .document import Part
from .materials import Materials, PartMaterials, Stimulus

LETTERS_PER_SECOND = 18  # counted in bytes, so that a Chinese character weighs as much as three letters
SECONDS_TO_START = 60
SECONDS_TO_DECIDE = 2
SECONDS_TO_PLAY = 4
SECONDS_FOR_A_QUESTION = 6
SECONDS_FOR_A_BREAK = 20


def _reading(text: str) -> float:
    return len(text.encode()) / LETTERS_PER_SECOND


def _showing(part: Part, text: str) -> float:
    if part.display == "words":
        return len(word_spans(text)) * ((part.display_ms or 0) + (part.word_gap_ms or 0)) / 1000
    return part.display_ms / 1000 if part.display_ms else _reading(text)


def _trial_seconds(part: Part, stimulus: Stimulus) -> float:
    seconds = SECONDS_TO_DECIDE + ((part.gap_ms or 0) + (part.fixation_ms or 0)) / 1000
    for sentence in stimulus.sentences:
        seconds += part.context_ms / 1000 if part.context_ms and sentence.context else _reading(sentence.context)
        seconds += _showing(part, sentence.text)
        if sentence.question:
            seconds += _reading(sentence.question) + SECONDS_TO_DECIDE
        if sentence.audio or sentence.video:
            seconds += SECONDS_TO_PLAY
    return seconds + SECONDS_TO_DECIDE * len(part.follow_ups)


def _part_seconds(materials: Materials, part: PartMaterials) -> float:
    settings = part.settings
    seconds = _reading(settings.intro) + SECONDS_FOR_A_QUESTION * len(settings.questions)
    if trials := materials.trial_count(part):
        seconds += trials * fmean(_trial_seconds(settings, stimulus) for stimulus in part.first_list[:2000])
        if settings.break_every:
            seconds += SECONDS_FOR_A_BREAK * ((trials - 1) // settings.break_every)
    return seconds


def estimated_minutes(materials: Materials) -> int:
    """For the group that has most to do."""
    by_group: dict[str, float] = {}
    for part in materials.parts:
        by_group[part.settings.group] = by_group.get(part.settings.group, 0) + _part_seconds(materials, part)
    for_everyone = by_group.pop("", 0)
    return round((SECONDS_TO_START + for_everyone + max(by_group.values(), default=0)) / 60)
