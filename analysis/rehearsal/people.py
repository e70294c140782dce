"""Who takes part in a rehearsal. The same design always gives the same people."""

from collections import Counter
from random import Random
from typing import Any

from experiments.design.document import Design, Question
from experiments.design.questions import Background, group_name
from experiments.models import Experiment
from surveys.assignment.seats import Seat
from surveys.assignment.seeded import derived_seed
from surveys.models import Participant

MOST_JUDGMENTS = 100_000
USUAL_NUMBERS = (18, 60)  # for a question that admits any number


def trials_each(experiment: Experiment) -> int:
    """At most, since some parts may be for one group."""
    materials = experiment.materials
    return max(sum(map(materials.trial_count, materials.parts)), 1)


def rehearsed_count(experiment: Experiment) -> int:
    """As many people as are planned, unless they would give too many answers."""
    return min(experiment.planned_participants, max(MOST_JUDGMENTS // trials_each(experiment), 2))


def _asked_groups(experiment: Experiment) -> list[str]:
    """Each person's. A group with a quota gets that share, and the others share the rest equally."""
    question = experiment.design.grouping_question
    quotas = question.quotas if question else {}
    groups = experiment.materials.asked_groups
    without_quota = [group for group in groups if group not in quotas]
    left = experiment.planned_participants - sum(quotas.values())
    sizes = {group: quotas.get(group) or left / len(without_quota) for group in groups}
    open_groups = [group for group in groups if sizes[group] > 0]
    filled: Counter[str] = Counter()
    asked = []
    for _ in range(rehearsed_count(experiment)):
        emptiest = min(open_groups, key=lambda group: filled[group] / sizes[group])
        filled[emptiest] += 1
        asked.append(emptiest)
    return asked


def _answer(question: Question, group: str, generator: Random) -> Any:
    """One that screens nobody out."""
    if question.type == "number":
        lowest, highest = question.admit or USUAL_NUMBERS
        number = generator.uniform(lowest, highest)
        return round(number) if lowest <= round(number) <= highest else number
    answers = question.admit or question.options or [True, False]
    if question.groups:
        return next(answer for answer in answers if group_name(answer) == group)
    return generator.choice(answers)


def _background(design: Design, seat: Seat, generator: Random) -> Background:
    later = {key for part in design.parts for key in part.questions}
    reached = {key for part in seat.parts for key in part.settings.questions}
    background = {}
    for question in design.questions:
        if question.type != "text" and question.key not in later - reached:
            background[question.key] = _answer(question, seat.asked_group, generator)
    if design.exclusion_rules.non_native and "native" in background:
        background["native"] = True
    return background


def simulated_people(experiment: Experiment) -> list[Participant]:
    """Each has the seat that a real person would get, and finishes."""
    taken: Counter[str] = Counter()
    people = []
    for number, group in enumerate(_asked_groups(experiment), 1):
        seat = Seat(experiment.materials, experiment.seed, taken[group], group)
        taken[group] += 1
        seed = derived_seed(experiment.seed, "rehearsal", number)
        person = Participant(
            pk=number,
            experiment=experiment,
            number=number,
            place=seat.place,
            asked_group=group,
            lists=seat.lists,
            seed=seed,
            revision=experiment.revision,
            background=_background(experiment.design, seat, Random(derived_seed(seed, "background"))),
            state=Participant.State.COMPLETE.value,
        )
        people.append(person)
    return people
