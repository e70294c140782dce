"""The design checks that look at parts, samples and groups."""

import re
from collections.abc import Iterator
from itertools import product

from ..limits import MOST_TRIALS_EACH
from ..text.prompts import slots_in
from ..wording import wording_of
from .document import ITEM_KEYS, Design, Role
from .materials import Materials, PartMaterials
from .problems import Problem, abbreviated_list
from .questions import group_names

# Words in a factor's name which suggest that it describes the participant.
_TRAIT = re.compile(r"\b(L1|language|tongue|native(ness)?|dialect|proficiency|age|population)\b", re.IGNORECASE)


def _left_out(design: Design) -> Iterator[Problem]:
    written = [contrast.name for contrast in design.contrasts] + [key for key in ITEM_KEYS if design.items_under(key)]
    used = {name for part in design.all_parts for name in part.contents}
    if unused := [f"“{name}”" for name in written if name not in used]:
        message = f"No part has {abbreviated_list(unused)}, so nobody would see it. Add it to a part in the outline."
        yield Problem("in-no-part", message, blocking=True)


def _contents(part: PartMaterials) -> Iterator[Problem]:
    settings = part.settings
    if not part.stimuli and not part.contrasts and not settings.intro and not settings.questions:
        yield Problem("empty-part", "It is empty. Give it something to judge or to read, or remove it.", blocking=True)
    knows_answers = any(other.source.role == Role.PRACTICE and other.source.expected for other in part.others)
    if settings.feedback and not knows_answers:
        yield Problem("no-feedback", "Feedback needs practice items that are marked as good or bad.", blocking=True)
    if settings.feedback and not part.task.has_right_answers:
        yield Problem("no-feedback", "Its task has no right answers, so it can give no feedback.", blocking=True)
    if not part.task.has_right_answers and any(other.source.role == Role.CHECK for other in part.others):
        yield Problem("unscored-check", "Its task has no right answers, so nobody can fail its attention checks.")
    wordless = [one.caption for stimulus in part.stimuli for one in stimulus.sentences if not one.text]
    if wordless and settings.display in ("words", "self-paced"):
        yield Problem("no-words", f"“{wordless[0]}” has no text to show word by word.", blocking=True)


def _sample_size(materials: Materials, part: PartMaterials) -> Iterator[Problem]:
    always = len(materials.sharing_a_draw(part)[0].always_given)
    own = part.settings.sample or always + 1
    wanted = materials.pieces[part].start + own
    available = len(part.first_list)
    if wanted > available:
        message = f"Its sample takes {wanted} trials, but there are only {available}. Add more, or take fewer."
        yield Problem("sample-too-large", message, blocking=True)
    elif own <= always:
        message = f"Its checks and practice items fill its sample. Take more than {always}."
        yield Problem("sample-too-small", message, blocking=True)


def _sampled_lists(part: PartMaterials) -> Iterator[Problem]:
    """A sample is the same positions on every list, so each position must hold a trial of its own on each."""
    for contrast in part.contrasts:
        plan = contrast.plan
        has_own_sets = set(plan.between_sets) & set(plan.between_speakers)
        if has_own_sets and len({len(listed) for listed in contrast.by_list.values()}) > 1:
            message = f"To be sampled, {contrast.name} needs the same number of sets for each group of speakers."
            yield Problem("sample-uneven", message, blocking=True)
    for stimulus in part.stimuli:
        if stimulus.contrast is not None and len(sharers := part.showing(stimulus.key)) > 1:
            indices = {sharer.contrast for sharer in sharers}
            if any(contrast.list_count > 1 for contrast in part.contrasts if contrast.index in indices):
                message = (
                    f"“{stimulus.sentences[0].caption}” is in two contrasts that are dealt to lists, so a sample could "
                    "draw it twice. Join the contrasts, give each its own sentences, or take no sample."
                )
                yield Problem("sample-uneven", message, blocking=True)
                return


def _samples(materials: Materials, part: PartMaterials) -> Iterator[Problem]:
    if part.is_sampled:
        yield from _sample_size(materials, part)
        yield from _sampled_lists(part)


def _workloads(materials: Materials) -> Iterator[Problem]:
    """Someone with nothing to judge could never finish."""
    counts = {part: materials.trial_count(part) for part in materials.parts}
    most = 0
    for groups in product(materials.design.groups or [""], materials.asked_groups):
        trials = sum(counts[part] for part in materials.parts_for(*groups))
        most = max(most, trials)
        if not trials and any(counts.values()):
            names = " and ".join(f"“{group}”" for group in groups if group)
            yield Problem("idle-group", f"Those in {names} would have nothing to judge. Give them a part.", True)
    if most > MOST_TRIALS_EACH:
        message = f"One person would get {most:,} trials; the most is {MOST_TRIALS_EACH:,}. Give each a sample."
        yield Problem("too-many-trials", message, blocking=True)


def _prompts(design: Design, part: PartMaterials) -> Iterator[Problem]:
    if part.stimuli and part.task.needs_reference and not (part.settings.reference or design.reference):
        yield Problem("no-reference", "Magnitude estimation needs a reference sentence.", True, setting="reference")
    slots = [slot for follow_up in part.settings.follow_ups for slot in slots_in(follow_up.prompt)]
    slots += slots_in(part.settings.prompt)
    if not part.settings.prompt and any(stimulus.attributes for stimulus in part.stimuli):
        slots += slots_in(wording_of(design.language, design.wording)[part.task.wording_key("prompt")])
    for slot in dict.fromkeys(slots):
        if lacking := [one.sentences[0].caption for one in part.stimuli if slot not in one.attributes]:
            message = f"Its question uses {{{slot}}}, but “{lacking[0]}” has no attribute of that name."
            yield Problem("missing-attribute", message, blocking=True)


def _groups(materials: Materials) -> Iterator[Problem]:
    design = materials.design
    planned = design.participants or 0
    if sum(part.balanced for part in design.parts) == 1:
        yield Problem("lone-balanced", "Only one part is in a balanced order, so it has none to change places with.")
    if design.groups and planned % len(design.groups):
        message = f"{planned} participants don't divide among {len(design.groups)} groups."
        yield Problem("uneven-participants", message, blocking=planned < len(design.groups), setting="participants")
    question = design.grouping_question
    if question and (total := sum(question.quotas.values())):
        covers_all = len(question.quotas) == len(group_names(question))
        if total > planned or (covers_all and total < planned):
            message = f"The quotas come to {total}, but {planned} participants are planned. Make them agree."
            yield Problem("quotas", message, blocking=True, setting="participants")
    offered = [{option.casefold() for option in question.options} for question in design.questions]
    for contrast in materials.contrasts:
        for factor in (contrast.plan.factors[index] for index in contrast.plan.between_speakers):
            levels = {level.casefold() for level in factor.levels}
            if any(levels <= options for options in offered):
                message = (
                    f"{factor.name} is assigned at random, yet its levels are the answers to a background question. "
                    "People would be labelled with a level that is not theirs. "
                    "Remove the factor, and let the question define groups."
                )
                yield Problem("asked-not-assigned", message, blocking=True)
            elif _TRAIT.search(factor.name):
                message = (
                    f"{factor.name} is assigned at random, whoever a person is. If it is something that people already "
                    "are, remove the factor, and in the outline ask a question that defines groups."
                )
                yield Problem("asked-not-assigned", message)


def part_problems(materials: Materials) -> Iterator[Problem]:
    yield from _left_out(materials.design)
    yield from _groups(materials)
    yield from _workloads(materials)
    for part in materials.parts:
        prefix = f"Part “{part.settings.name}”: " if materials.design.parts else ""
        for problem in (*_contents(part), *_samples(materials, part), *_prompts(materials.design, part)):
            yield Problem(problem.code, prefix + problem.message, problem.blocking, problem.setting)
