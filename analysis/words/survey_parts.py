"""The methods paragraph's account of a survey that has parts or groups."""

from collections.abc import Iterator

from experiments.design.document import Part, Role
from experiments.tasks.typed import REFERENCE_VALUE

from .names import quoted
from .numbers import count, listed
from .procedure import Asking, PartRecord, Procedure

OTHER_NOUNS = {Role.FILLER: "filler", Role.PRACTICE: "practice item", Role.CHECK: "attention check"}


def group_sentences(procedure: Procedure) -> Iterator[str]:
    if procedure.assigned_groups:
        names = listed([quoted(name) for name in procedure.assigned_groups])
        yield f"Participants were assigned in turn to the groups {names}."
    if procedure.grouping_question:
        question = quoted(procedure.grouping_question)
        yield f"Their answer to {question} put participants in groups, and lists were dealt within each."


def _contents(part: PartRecord, noun: str) -> str:
    nouns = {Role.TARGET: f"test {'choice' if part.asking.task.compares else noun}", Role.ITEM: "item", **OTHER_NOUNS}
    pool = listed([count(part.pool[role], name) for role, name in nouns.items() if part.pool.get(role)])
    if part.trials == sum(part.pool.values()):
        return pool
    sample = f"{count(part.trials, 'trial')}, sampled in rotation from {pool}"
    if part.has_lists:
        sample += " on their list"
    return f"{sample}, with no test item repeated from an earlier part" if part.settings.fresh else sample


def _asked(asking: Asking, noun: str) -> Iterator[str]:
    task = asking.task
    lowest, highest = task.answer_range
    action = task.action.format(item=noun, range=f" from {lowest} to {highest}")
    yield f"They {action}, in answer to the question {quoted(asking.prompt)}."
    if task.has_options:
        yield f"The answers were {listed([quoted(label) for label in task.labels])}."
    elif asking.labels:
        labels = [f"{point} was labelled {quoted(label)}" for point, label in asking.labels.items()]
        yield f"On the scale, {listed(labels)}."
    if task.needs_reference:
        yield f"The reference, worth {REFERENCE_VALUE}, was {quoted(asking.reference)}."


def _steps(settings: Part, has_contexts: bool, noun: str) -> Iterator[str]:
    before = []
    if settings.gap_ms:
        before.append(f"a blank screen for {settings.gap_ms} ms")
    if settings.fixation_ms:
        before.append(f"a fixation mark for {settings.fixation_ms} ms")
    if before:
        yield f"Each trial began with {' and then '.join(before)}."
    if has_contexts and settings.context_ms:
        yield f"Any context was shown alone for {settings.context_ms} ms."
    elif has_contexts:
        yield f"A context was shown with each {noun} that had one."
    if settings.display == "timed":
        yield f"Each {noun} was shown for {settings.display_ms} ms."
    if settings.display == "words":
        gaps = f", with gaps of {settings.word_gap_ms} ms" if settings.word_gap_ms else ""
        yield f"Words or phrases were shown one at a time for {settings.display_ms} ms each{gaps}."
    if settings.display == "self-paced":
        yield "Words or phrases were shown one at a time, at the participant's own pace."


def _answering(part: PartRecord) -> Iterator[str]:
    settings = part.settings
    if settings.keys:
        yield f"They answered with the keys {listed([quoted(key) for key in settings.keys])}, or with buttons."
    if settings.deadline_ms:
        yield f"An answer was due within {settings.deadline_ms} ms, and was otherwise recorded as missing."
    if settings.cant_rate:
        yield "They could also say that they could not rate it."
    for follow_up in settings.follow_ups:
        skippable = ", which they could skip" if follow_up.optional else ""
        yield f"They were then asked {quoted(follow_up.prompt)}{skippable}."
    if settings.feedback == "once":
        yield "Practice items with a known answer were followed by feedback."
    if settings.feedback == "until-right":
        yield "Practice items with a known answer were followed by feedback, and repeated until right."
    if settings.break_every and part.trials > settings.break_every:
        yield f"A break was offered after every {count(settings.break_every, 'trial')}."


def _part(part: PartRecord, earlier: PartRecord | None, noun: str, is_alone: bool) -> Iterator[str]:
    settings = part.settings
    people = f"those in the group {quoted(settings.group)}" if settings.group else "participants"
    subject = people[0].upper() + people[1:] if is_alone else f"In {quoted(settings.name)}, {people}"
    if settings.questions:
        yield f"{subject} were asked {count(len(settings.questions), 'question')} about themselves."
        return
    if not part.trials:
        yield f"{subject} had a screen with nothing to judge."
        return
    order = "in their own random order" if settings.shuffled else "in a fixed order"
    is_ordered = part.trials > 1 and set(part.pool) != {Role.PRACTICE}
    yield f"{subject} were given {_contents(part, noun)}{f', {order}' if is_ordered else ''}."
    if earlier and earlier.asking == part.asking:
        yield f"The task was as in {quoted(earlier.settings.name)}."
    else:
        yield from _asked(part.asking, noun)
    if part.media:
        which = "Each item" if part.has_media_throughout else "Some items"
        yield f"{which} came with {listed(part.media, 'or')}."
    yield from _steps(settings, part.has_contexts, noun)
    yield from _answering(part)


def part_sentences(procedure: Procedure) -> Iterator[str]:
    parts = procedure.parts
    if len(parts) > 1:
        yield f"The survey had {count(len(parts), 'part')}."
    earlier = None
    for part in parts:
        yield from _part(part, earlier, procedure.item, is_alone=len(parts) == 1)
        if part.trials and not (earlier and earlier.asking == part.asking):  # Only there is the task described.
            earlier = part
    balanced = [quoted(part.settings.name) for part in parts if part.settings.balanced]
    if procedure.has_balanced_order:
        yield f"The order of {listed(balanced)} was balanced across participants."
    if any(part.trials and part.asking.task.compares for part in parts):
        yield "The positions of the alternatives were balanced."
