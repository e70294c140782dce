"""What is wrong with a design, and how to mend it. A blocking problem keeps the survey from opening."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..models import Experiment, Role
from .cell_checks import cell_problems
from .hints import setting_doubts
from .materials import ContrastMaterials, Item, Materials, Text, materials_of
from .mismatches import mismatched_sets
from .problems import Problem, some
from .recordings import awaited_names

SNAP_PARTICIPANTS = 5
# Counted in bytes, so that a Chinese character weighs as much as three letters.
LETTERS_PER_SECOND, SECONDS_TO_DECIDE = 18, 2


def design_problems(experiment: Experiment, materials: Materials | None = None) -> list[Problem]:
    """Materials that are not stored yet can be given."""
    materials = materials or materials_of(experiment)
    problems = []
    for contrast in materials.contrasts:
        prefix = f"{contrast.name}: " if len(materials.contrasts) > 1 else ""
        found = [problem for check in CONTRAST_CHECKS for problem in check(contrast, experiment)]
        problems += [replace(problem, message=prefix + problem.message) for problem in found]
    for check_of_all in (cell_problems, _repeats, _shared_across_lists, _fillers, _unsure_checks):
        problems += check_of_all(materials)
    for doubt in setting_doubts(experiment, materials):
        problems.append(Problem(doubt.code, f"{doubt.observation} {doubt.action}.", setting=doubt.setting))
    if experiment.pk and (awaited := awaited_names(experiment)):
        message = f"Upload {some(awaited)}. In the editor, choose Recordings from the menu above the grid."
        problems.append(Problem("missing-recording", message, blocking=True))
    if experiment.is_snap:
        problems += _snap(experiment, materials)
    return sorted(problems, key=lambda problem: not problem.blocking)


def _gaps(contrast: ContrastMaterials, experiment: Experiment) -> Iterator[Problem]:
    plan, lacking, mixed, alike = contrast.plan, defaultdict(list), [], []
    for matched in contrast.sets:
        wanted = plan.conditions_of_kind(plan.set_kind(min(matched.sentences, default=0)))
        for condition in set(wanted) - set(matched.sentences):
            lacking[condition].append(matched.label)
        if set(matched.sentences) - set(wanted):
            mixed.append(matched.label)
        shown = [(one.text, one.context, one.audio) for one in matched.sentences.values() if one.text or one.audio]
        if len(set(shown)) < len(shown):
            alike.append(matched.label)
    for condition, labels in sorted(lacking.items()):
        message = (
            f"Set {some(labels)} has no sentence for “{', '.join(plan.labels(condition))}”. "
            "Write one, or remove the set."
        )
        yield Problem("missing-cell", message, blocking=True)
    if mixed:
        names = " and ".join(plan.factors[index].name for index in plan.between_sets)
        message = f"{names} varies between sets, but set {some(mixed)} has more than one level of it. Empty the others."
        yield Problem("mixed-set", message, blocking=True)
    used = {condition for matched in contrast.sets for condition in matched.sentences}
    if not lacking and (unused := sorted(set(range(len(plan.conditions))) - used)):
        yield Problem(
            "missing-cell", f"No set has a sentence for “{', '.join(plan.labels(unused[0]))}”. Add one.", True
        )
    if alike:
        yield Problem("duplicate", f"Set {some(alike)} has the same sentence in two conditions. Change one of them.")


def _balance(contrast: ContrastMaterials, experiment: Experiment) -> Iterator[Problem]:
    plan, lists, participants = contrast.plan, contrast.list_count, experiment.planned_participants
    if plan.distribution == "snap":
        return
    turns = plan.combinations(plan.rotated)
    kinds = Counter(plan.set_kind(min(matched.sentences, default=0)) for matched in contrast.sets)
    if uneven := [count for count in kinds.values() if count % turns]:
        advice = f"Add {-uneven[0] % turns} more, so that everyone judges each condition equally often."
        yield Problem("uneven-sets", f"{uneven[0]} sets don't divide among {turns} lists. {advice}")
    if participants < lists:
        yield Problem("too-few-participants", f"There are {lists} lists, so plan at least {lists} participants.", True)
    elif participants % lists:
        rounded = participants + -participants % lists
        yield Problem(
            "uneven-participants", f"{participants} participants don't divide among {lists} lists. Plan {rounded}."
        )


def _mismatches(contrast: ContrastMaterials, experiment: Experiment) -> Iterator[Problem]:
    if odd := mismatched_sets(contrast.sets):
        places = some([f"{label} ({first} against {second})" for label, first, second in odd])
        yield Problem(
            "mismatch", f"Set {places} differs where the other sets don't. Look for a typo or an extra change."
        )


def _located(materials: Materials) -> Iterator[tuple[str, Text]]:
    for contrast in materials.contrasts:
        within = f" of {contrast.name}" if len(materials.contrasts) > 1 else ""
        for matched in contrast.sets:
            yield from ((f"set {matched.label}{within}", sentence) for sentence in matched.sentences.values())
    for other in materials.others:
        yield from ((other.label.replace("-", " "), sentence) for sentence in other.sentences.values())


def _repeats(materials: Materials) -> Iterator[Problem]:
    """Contrasts that share a sentence are no repeat: it is judged once."""
    places: dict[tuple[str, str, str | None], dict[int, str]] = defaultdict(dict)
    for place, sentence in _located(materials):
        if sentence.text or sentence.audio:
            places[sentence.text, sentence.context, sentence.audio].setdefault(sentence.id, place)
    repeated = [(shown, list(where.values())) for shown, where in places.items() if len(set(where.values())) > 1]
    for (text, _, audio), where in repeated[:5]:
        yield Problem(
            "duplicate", f"“{text or audio}” is in {some(where)}, so it would be judged twice. Change or remove one."
        )
    if len(repeated) > 5:
        yield Problem("duplicate", f"{len(repeated) - 5} more sentences are repeated.")


def _shared_across_lists(materials: Materials) -> Iterator[Problem]:
    """Each contrast deals its lists by itself, so another can bring a sentence that this one's list keeps back."""
    contrasts_with: dict[int, list[str]] = defaultdict(list)
    for contrast in materials.contrasts:
        for matched in contrast.sets:
            for sentence in matched.sentences.values():
                contrasts_with[sentence.id].append(contrast.name)
    exposed = [
        (contrast.name, matched.label, sentence)
        for contrast in materials.contrasts
        for matched in contrast.sets
        if len(set(matched.lists.values())) > 1
        for sentence in matched.sentences.values()
        if len(contrasts_with[sentence.id]) > 1
    ]
    if exposed:
        name, _, sentence = exposed[0]
        other = next(one for one in contrasts_with[sentence.id] if one != name)
        sets = some(list(dict.fromkeys(f"set {label} of {own}" for own, label, _ in exposed)))
        message = (
            f"Some people would judge two sentences of {sets}. “{sentence.text or sentence.audio}” is in both {name} "
            f"and {other}, and each contrast is dealt to lists by itself. "
            "Join the contrasts into one with more levels, or give each its own sentences."
        )
        yield Problem("shared-sentence", message)


def _unsure_checks(materials: Materials) -> Iterator[Problem]:
    if unsure := [f"“{check.sentences[0].text}”" for check in materials.with_role(Role.CHECK) if not check.expected]:
        yield Problem(
            "unsure-check", f"An attention check needs its right answer. Mark as good or bad: {some(unsure)}.", True
        )


def first_list(materials: Materials) -> list[Item]:
    targets = {item.key: item for by_list in materials.target_items for item in by_list.get(1, [])}
    return [*targets.values(), *materials.other_items]


def _fillers(materials: Materials) -> Iterator[Problem]:
    roles = Counter(item.source.role for item in first_list(materials))
    targets, spacers = roles[Role.TARGET], roles[Role.FILLER] + roles[Role.CHECK]
    if roles[Role.FILLER] and spacers < targets:
        message = (
            f"Keeping {targets} targets apart takes {targets} fillers. "
            f"Add {targets - spacers}, or some will be neighbours."
        )
        yield Problem("few-fillers", message)


def estimated_minutes(materials: Materials) -> int:
    """A minute to start; then time to read each sentence, or hear it, and to decide."""
    sentences = [sentence for item in first_list(materials) for sentence in item.sentences]
    letters = sum(len((one.context + one.text + one.question).encode()) for one in sentences)
    pauses = len(first_list(materials)) + sum(bool(one.question) + 2 * bool(one.audio) for one in sentences)
    return round(1 + (letters / LETTERS_PER_SECOND + pauses * SECONDS_TO_DECIDE) / 60)


# The analysis app adds to these.
CONTRAST_CHECKS = [_gaps, _balance, _mismatches]


def _snap(experiment: Experiment, materials: Materials) -> Iterator[Problem]:
    planned, pairs = experiment.planned_participants, min(len(contrast.sets) for contrast in materials.contrasts)
    if planned > pairs:
        message = (
            f"In SNAP each participant judges a different pair. Write {planned} pairs, or plan {pairs} participants."
        )
        yield Problem("too-few-pairs", message, blocking=True)
    elif planned < SNAP_PARTICIPANTS:
        message = (
            f"SNAP calls for five pairs and five participants. {planned} will do in fieldwork, with a weaker bound."
        )
        yield Problem("small-snap", message)
    if experiment.pk and (earlier := earlier_snap_studies(experiment)):
        message = (
            f"These sentences were already in a SNAP study, made on {earlier[0].created_at:%Y-%m-%d}. "
            "Repeat SNAP often enough and everyone agrees by chance, so run a full experiment instead."
        )
        yield Problem("repeated-snap", message)


def earlier_snap_studies(experiment: Experiment) -> list[Experiment]:
    """The owner's other SNAP studies, deleted ones too, in which someone judged any of these target sentences."""
    texts = experiment.sentences.filter(cells__set__role="target").exclude(text="").values("text")
    others = Experiment.objects.filter(owner=experiment.owner_id, distribution="snap", participants_started__gt=0)
    if experiment.opened_at:
        others = others.filter(opened_at__lt=experiment.opened_at)
    return list(others.filter(sentences__text__in=texts, sentences__cells__set__role="target").distinct())
