"""A survey in a few sentences for each part, as its methods section would tell it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.text import Truncator

from ..tasks import Task
from ..text.passages import files_in
from .document import Design, Part, Question, Role
from .materials import ContrastMaterials, Materials, PartMaterials, Stimulus
from .problems import abbreviated_list, counted
from .questions import group_names, opening_questions, worded_questions

MOST_CONTRASTS_NAMED = 3
ROLE_NAMES = {Role.PRACTICE: "practice item", Role.ITEM: "item", Role.FILLER: "filler", Role.CHECK: "attention check"}
ANSWERS = {
    "binary": "answered yes or no",
    "points": "rated from 1 to {points}",
    "continuous": "rated on a slider",
    "ratio": "given a number against a reference sentence",
    "nominal": "answered with {options}",
    "text": "given a typed answer",
}
DISPLAYS = {
    "timed": "Each is shown for {time}.",
    "words": "Each is shown word by word, at {time} a word{gaps}.",
    "self-paced": "Each is read word by word, at the participant's own pace.",
}
FEEDBACK = {
    "once": "Practice items with a known answer get feedback.",
    "until-right": "Practice items with a known answer get feedback, and are repeated until right.",
}


@dataclass(frozen=True)
class OutlinedPart:
    name: str
    summary: str  # follows the name and a colon
    details: list[str]
    questions: list[Question]


def listed(phrases: Sequence[str], conjunction: str = "and") -> str:
    *earlier, last = phrases
    return f"{', '.join(earlier)} {conjunction} {last}" if earlier else last


def quoted(text: str) -> str:
    return f"“\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}”"  # It may read right to left.


def _quoted_last(text: str) -> str:
    """At the end of a sentence."""
    return quoted(text) if text[-1] in ".?!。？！؟" else f"{quoted(text)}."


def _time(milliseconds: int) -> str:
    return f"{milliseconds} ms" if milliseconds % 500 or milliseconds < 1000 else f"{milliseconds / 1000:g} s"


def _how_answered(task: Task) -> str:
    if task.compares:
        return f"a choice of one sentence from {task.sizes_in_words}"
    options = listed([quoted(label) for label in task.labels], "or") if task.has_options else ""
    return ANSWERS[task.measurement].format(points=task.scale_points, options=options)


def _distinct(stimuli: list[Stimulus]) -> int:
    """Of the targets. Contrasts can share one."""
    return len({stimulus.key for stimulus in stimuli if stimulus.source.role == Role.TARGET})


def _targets(part: PartMaterials) -> str:
    """As in “32 sentences of Gap × That”."""
    names = [contrast.name for contrast in part.contrasts]
    source = listed(names) if len(names) <= MOST_CONTRASTS_NAMED else counted(len(names), "contrast")
    return f"{counted(_distinct(part.stimuli), 'comparison' if part.task.compares else 'sentence')} of {source}"


def _others(stimuli: list[Stimulus]) -> list[str]:
    counts = Counter(stimulus.source.role for stimulus in stimuli)
    return [counted(counts[role], name) for role, name in ROLE_NAMES.items() if counts[role]]


def _plus(amount: str, others: list[Stimulus]) -> str:
    return f"{amount}, plus {listed(_others(others))}" if others else amount


def _everything(part: PartMaterials) -> str:
    if not part.contrasts:
        return listed(_others(part.others))
    own = _distinct(part.first_list)
    if own == _distinct(part.stimuli):
        return _plus(f"the {_targets(part)}", part.others)
    amount = str(own) if all(map(_has_even_lists, part.contrasts)) else f"about {own}"
    return _plus(f"{amount} of the {_targets(part)}", part.others)


def _has_even_lists(contrast: ContrastMaterials) -> bool:
    """They differ in length while sentences are missing."""
    lengths = {len(contrast.by_list.get(number + 1, [])) for number in range(contrast.list_count)}
    return len(lengths) == 1


def _sampled(materials: Materials, part: PartMaterials) -> str:
    always = materials.sharing_a_draw(part)[0].always_given
    given = {stimulus.key for stimulus in always}
    pools = _others([stimulus for stimulus in part.others if stimulus.key not in given])
    if part.contrasts:
        pools.insert(0, _targets(part))
    count = max(materials.trial_count(part) - len(always), 0)
    if len(pools) == 1:
        return _plus(f"{count} of the {pools[0]}", always)
    return _plus(f"{counted(count, 'trial')} drawn from {listed([f'the {pool}' for pool in pools])}", always)


def _summary(materials: Materials, part: PartMaterials) -> str:
    settings = part.settings
    if settings.questions:
        return f"a page of {counted(len(settings.questions), 'question')} about the participant."
    if not settings.contents and settings.intro:
        return "a screen to read, with nothing to answer."
    if not part.stimuli:
        return "nothing to judge yet."
    amount = _sampled(materials, part) if settings.sample or settings.fresh else _everything(part)
    return f"{amount}, each {_how_answered(part.task)}."


def _who_and_when(design: Design, part: Part) -> Iterator[str]:
    if part.group in design.groups:
        yield f"Only for those assigned to {quoted(part.group)}."
    elif part.group:
        yield f"Only for those who answer {quoted(part.group)}."
    partners = [
        quoted(other.name)
        for other in design.parts
        if other.balanced and other is not part and design.can_meet(part, other)
    ]
    if part.balanced and partners:
        yield f"It changes places with {listed(partners)}, in a balanced order."


def _repeats(materials: Materials, part: PartMaterials) -> Iterator[str]:
    chain = materials.left_out_by(part)
    if chain:
        yield f"It leaves out what was sampled for {listed([quoted(link.settings.name) for link in chain])}."
    keys = {stimulus.key for stimulus in part.stimuli}
    sharing = [
        quoted(earlier.settings.name)
        for earlier in materials.parts[: part.index]
        if earlier not in chain
        and materials.design.can_meet(earlier.settings, part.settings)
        and any(stimulus.key in keys for stimulus in earlier.stimuli)
    ]
    if sharing:
        yield f"It shares material with {listed(sharing)}, which a participant may so judge again."


def _intro(part: Part) -> Iterator[str]:
    if not part.intro:
        return
    files = files_in(part.intro)
    media = f", with {abbreviated_list(files)}" if files else ""
    if part.contents or part.questions:
        yield f"It opens with an introduction{media}."
    else:
        yield quoted(Truncator(" ".join(part.intro.split())).chars(140))


def _showing(part: PartMaterials) -> Iterator[str]:
    settings = part.settings
    before = []
    if settings.gap_ms:
        before.append(f"a blank screen for {_time(settings.gap_ms)}")
    if settings.fixation_ms:
        before.append(f"a fixation mark for {_time(settings.fixation_ms)}")
    if before:
        yield f"A trial starts with {', then '.join(before)}."
    if settings.context_ms and any(one.context for stimulus in part.stimuli for one in stimulus.sentences):
        yield f"A context is shown alone for {_time(settings.context_ms)}."
    if settings.display in DISPLAYS:
        gaps = f", with {_time(settings.word_gap_ms)} between words" if settings.word_gap_ms else ""
        yield DISPLAYS[settings.display].format(time=_time(settings.display_ms or 0), gaps=gaps)


def _asking(design: Design, part: PartMaterials) -> Iterator[str]:
    settings = part.settings
    if settings.prompt:
        yield f"The question is {_quoted_last(settings.prompt)}"
    if part.task.needs_reference and (settings.reference or design.reference):
        yield f"The reference is {_quoted_last(settings.reference or design.reference)}"
    manner = []
    if settings.keys:
        manner.append(f"with the keys {listed([key.capitalize() for key in settings.keys])}")
    if settings.deadline_ms:
        manner.append(f"within {_time(settings.deadline_ms)}")
    if manner:
        yield f"Answers are given {', '.join(manner)}."
    if settings.cant_rate:
        yield "A participant can say that they can't rate one."
    for follow_up in settings.follow_ups:
        optional = ", optional" if follow_up.optional else ""
        yield f"Then comes {quoted(follow_up.prompt)} ({_how_answered(part.follow_up_tasks[follow_up.key])}{optional})."
    if settings.feedback and part.task.has_right_answers:
        yield FEEDBACK[settings.feedback]


def _pacing(materials: Materials, part: PartMaterials) -> Iterator[str]:
    settings = part.settings
    roles = {stimulus.source.role for stimulus in part.stimuli}
    is_all_practice = roles == {Role.PRACTICE}
    if Role.PRACTICE in roles and not is_all_practice:
        yield "Practice comes first."
    if is_all_practice or not settings.shuffled:
        yield "The order is as written."
    if settings.break_every and settings.break_every < materials.trial_count(part):
        yield f"There is a break after every {counted(settings.break_every, 'trial')}."


def outlined_parts(materials: Materials) -> list[OutlinedPart]:
    design = materials.design
    questions = {question.key: question for question in worded_questions(design)}
    outline = []
    for part in materials.parts:
        settings = part.settings
        details = [*_who_and_when(design, settings), *_intro(settings)]
        if part.stimuli:
            details += [*_repeats(materials, part), *_showing(part), *_asking(design, part), *_pacing(materials, part)]
        asked = [questions[key] for key in settings.questions]
        outline.append(OutlinedPart(settings.name, _summary(materials, part), details, asked))
    return outline


def welcome(design: Design) -> OutlinedPart:
    questions = opening_questions(design)
    steps = ["instructions", "consent"]
    if questions:
        steps.append(f"{counted(len(questions), 'question')} about the participant")
    return OutlinedPart("Welcome", f"{listed(steps)}.", [], questions)


def what_is_assigned(materials: Materials) -> list[str]:
    sentences = []
    if groups := materials.design.groups:
        sentences.append(f"Participants are put in {listed([quoted(group) for group in groups], 'or')} in turn.")
    factors = [
        contrast.plan.factors[index] for contrast in materials.contrasts for index in contrast.plan.between_speakers
    ]
    for factor in factors:
        levels = listed([quoted(level) for level in factor.levels], "or")
        sentences.append(f"Each participant is given one level of {factor.name}, {levels}, whoever they are.")
    return list(dict.fromkeys(sentences))


def what_is_asked(design: Design) -> list[str]:
    question = next((question for question in worded_questions(design) if question.groups), None)
    if question is None:
        return []
    groups = [
        f"{quoted(name)} (at most {question.quotas[name]})" if name in question.quotas else quoted(name)
        for name in group_names(question)
    ]
    return [
        f"Their own answer to {quoted(question.text)} puts each participant in {listed(groups, 'or')}.",
        "Lists are balanced within each of these groups.",
    ]
