"""What is wrong with a design, and how to mend it. A blocking problem keeps the survey from opening."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from .cell_checks import cell_problems
from .document import Design, Role, Sentence
from .hints import setting_doubts
from .materials import ContrastMaterials, Materials
from .mismatches import mismatched_sets
from .part_checks import part_problems
from .problems import Problem, abbreviated_list

SNAP_PARTICIPANTS = 5
MOST_REPEATS_NAMED = 5


def design_problems(materials: Materials) -> list[Problem]:
    design = materials.design
    problems = []
    for contrast in materials.contrasts:
        prefix = f"{contrast.name}: " if len(materials.contrasts) > 1 else ""
        found = [problem for check in CONTRAST_CHECKS for problem in check(contrast, design)]
        problems += [replace(problem, message=prefix + problem.message) for problem in found]
    for check_of_all in (cell_problems, _repeats, _shared_across_lists, _fillers, _unsure_checks, part_problems):
        problems += check_of_all(materials)
    for doubt in setting_doubts(materials):
        problems.append(Problem(doubt.code, f"{doubt.observation} {doubt.action}.", setting=doubt.setting))
    if design.dealing.one_set_each:
        problems += _one_set_each(materials)
    return sorted(problems, key=lambda problem: not problem.blocking)


def _missing_cells(contrast: ContrastMaterials, design: Design) -> Iterator[Problem]:
    plan = contrast.plan
    lacking = defaultdict(list)
    mixed = []
    for matched in contrast.sets:
        wanted = plan.conditions_of_kind(plan.set_kind(min(matched.sentences, default=0)))
        for condition in set(wanted) - set(matched.sentences):
            lacking[condition].append(matched.label)
        if set(matched.sentences) - set(wanted):
            mixed.append(matched.label)
    for condition, labels in sorted(lacking.items()):
        message = (
            f"Set {abbreviated_list(labels)} has no sentence for “{', '.join(plan.labels(condition))}”. "
            "Write one, or remove the set."
        )
        yield Problem("missing-cell", message, blocking=True)
    if mixed:
        names = " and ".join(plan.factors[index].name for index in plan.between_sets)
        message = (
            f"{names} varies between sets, but set {abbreviated_list(mixed)} has more than one level of it. "
            "Empty the others."
        )
        yield Problem("mixed-set", message, blocking=True)
    used = {condition for matched in contrast.sets for condition in matched.sentences}
    unused = sorted(set(range(len(plan.conditions))) - used)
    if unused and not lacking:
        message = f"No set has a sentence for “{', '.join(plan.labels(unused[0]))}”. Add one."
        yield Problem("missing-cell", message, blocking=True)


def _alike_in_a_set(contrast: ContrastMaterials, design: Design) -> Iterator[Problem]:
    alike = []
    for matched in contrast.sets:
        shown = [sentence.appearance for sentence in matched.sentences.values() if sentence.caption]
        if len(set(shown)) < len(shown):
            alike.append(matched.label)
    if alike:
        message = f"Set {abbreviated_list(alike)} has the same sentence in two conditions. Change one of them."
        yield Problem("duplicate", message)


def _balance(contrast: ContrastMaterials, design: Design) -> Iterator[Problem]:
    plan = contrast.plan
    if plan.dealing.one_set_each:
        return
    turns = plan.combinations(plan.rotated)
    kinds = Counter(plan.set_kind(min(matched.sentences, default=0)) for matched in contrast.sets)
    if uneven := [count for count in kinds.values() if count % turns]:
        advice = f"Add {-uneven[0] % turns} more, so that everyone judges each condition equally often."
        sets = "1 set doesn't" if uneven[0] == 1 else f"{uneven[0]} sets don't"
        yield Problem("uneven-sets", f"{sets} divide among {turns} lists. {advice}")
    lists = contrast.list_count
    participants = design.participants or 0
    if participants < lists:
        message = f"There are {lists} lists, so plan at least {lists} participants."
        yield Problem("too-few-participants", message, blocking=True)
    elif participants % lists:
        rounded = participants + -participants % lists
        message = f"{participants} participants don't divide among {lists} lists. Plan {rounded}."
        yield Problem("uneven-participants", message)


def _mismatches(contrast: ContrastMaterials, design: Design) -> Iterator[Problem]:
    if odd := mismatched_sets(contrast.sets):
        places = abbreviated_list([f"{label} ({first} against {second})" for label, first, second in odd])
        message = f"Set {places} differs where the other sets don't. Look for a typo or an extra change."
        yield Problem("mismatch", message)


# The analysis app adds to these.
CONTRAST_CHECKS = [_missing_cells, _alike_in_a_set, _balance, _mismatches]


def _located(materials: Materials) -> Iterator[tuple[str, Sentence]]:
    for contrast in materials.contrasts:
        within = f" of {contrast.name}" if len(materials.contrasts) > 1 else ""
        for matched in contrast.sets:
            yield from ((f"set {matched.label}{within}", sentence) for sentence in matched.sentences.values())
    for other in materials.others:
        yield from ((other.label.replace("-", " "), sentence) for sentence in other.sentences.values())


def _repeats(materials: Materials) -> Iterator[Problem]:
    """Contrasts that share a sentence are no repeat: it is judged once."""
    places: dict[tuple[str, ...], dict[int, str]] = defaultdict(dict)
    for place, sentence in _located(materials):
        if sentence.caption:
            places[sentence.appearance].setdefault(sentence.number, place)
    repeated = [by_number for by_number in places.values() if len(set(by_number.values())) > 1]
    for by_number in repeated[:MOST_REPEATS_NAMED]:
        caption = materials.sentences[min(by_number)].caption
        where = abbreviated_list(list(by_number.values()))
        yield Problem("duplicate", f"“{caption}” is in {where}, so it would be judged twice. Change or remove one.")
    if len(repeated) > MOST_REPEATS_NAMED:
        yield Problem("duplicate", f"{len(repeated) - MOST_REPEATS_NAMED} more sentences are repeated.")


def _shared_across_lists(materials: Materials) -> Iterator[Problem]:
    """Each contrast deals its lists by itself, so another can bring a sentence that this one's list keeps back."""
    contrasts_with: dict[int, list[str]] = defaultdict(list)
    for contrast in materials.contrasts:
        for matched in contrast.sets:
            for sentence in matched.sentences.values():
                contrasts_with[sentence.number].append(contrast.name)
    exposed = [
        (contrast.name, matched.label, sentence)
        for contrast in materials.contrasts
        for matched in contrast.sets
        if len(set(matched.lists.values())) > 1
        for sentence in matched.sentences.values()
        if len(contrasts_with[sentence.number]) > 1
    ]
    if exposed:
        name, _, sentence = exposed[0]
        other = next(one for one in contrasts_with[sentence.number] if one != name)
        sets = abbreviated_list(list(dict.fromkeys(f"set {label} of {own}" for own, label, _ in exposed)))
        message = (
            f"Some people would judge two sentences of {sets}. “{sentence.caption}” is in both {name} "
            f"and {other}, and each contrast is dealt to lists by itself. "
            "Join the contrasts into one with more levels, or give each its own sentences."
        )
        yield Problem("shared-sentence", message)


def _unsure_checks(materials: Materials) -> Iterator[Problem]:
    if unsure := [f"“{check.sentences[0].caption}”" for check in materials.with_role(Role.CHECK) if not check.expected]:
        message = f"An attention check needs its right answer. Mark as good or bad: {abbreviated_list(unsure)}."
        yield Problem("unsure-check", message, blocking=True)


def _fillers(materials: Materials) -> Iterator[Problem]:
    for part in materials.parts:
        roles = Counter(stimulus.source.role for stimulus in part.first_list)
        targets = roles[Role.TARGET]
        spacers = roles[Role.FILLER] + roles[Role.CHECK] + roles[Role.ITEM]
        if roles[Role.FILLER] and spacers < targets:
            message = (
                f"Keeping {targets} targets apart takes {targets} fillers. "
                f"Add {targets - spacers}, or some will be neighbours."
            )
            yield Problem("few-fillers", message)
            return


def _one_set_each(materials: Materials) -> Iterator[Problem]:
    planned = materials.design.participants or 0
    pairs = min(len(contrast.sets) for contrast in materials.contrasts)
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
