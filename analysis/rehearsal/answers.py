"""How simulated people answer. Every kind of answer rests on how good a sentence feels, in log odds."""

import math
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any

from experiments.design.materials import Materials
from experiments.design.part_rules import COMPREHENSION
from experiments.tasks import Task
from experiments.tasks.typed import REFERENCE_VALUE
from surveys.assignment.dealing import Dealt, trials_at
from surveys.assignment.seeded import derived_seed
from surveys.models import NewTrial, Outcome, Participant

USUAL_ACCEPTABILITY = 0.5
KNOWN_ACCEPTABILITY = {"good": 3.0, "bad": -3.0}
COST_OF_A_STAR = 2.0
COST_FOR_UNANIMITY = 12.0  # Such a study predicts that nobody dissents.
SD_OF_SETS = 0.5
SD_OF_ITEMS = 1.2  # those in no contrast
SD_OF_SENTENCES = 0.25
SD_OF_SPEAKERS = 0.7
SD_OF_SPEAKERS_CONDITIONS = 0.3
USUAL_RT_MS = 2000
SHARE_UNRATED = 0.02  # where a participant can say that they can't rate an item
SHARE_UNDERSTOOD = 0.9
TYPED_ANSWER = "simulated answer"


def acceptability_of(materials: Materials, seed: int, has_effect: bool) -> dict[int, float]:
    """By sentence number. Sets and sentences differ by chance, whether or not a star costs anything."""
    generator = Random(derived_seed(seed, "rehearsed sentences"))
    cost = COST_FOR_UNANIMITY if materials.design.dealing.needs_unanimity else COST_OF_A_STAR
    acceptability = {}
    starred = set()
    for contrast in materials.contrasts:
        for matched in contrast.sets:
            of_set = generator.gauss(USUAL_ACCEPTABILITY, SD_OF_SETS)
            for condition, sentence in matched.sentences.items():
                acceptability[sentence.number] = generator.gauss(of_set, SD_OF_SENTENCES)
                if has_effect and condition in contrast.starred:
                    starred.add(sentence.number)
    for number in starred:
        acceptability[number] -= cost
    for other in materials.others:
        for place, sentence in other.sentences.items():
            acceptability[sentence.number] = generator.gauss(0, SD_OF_ITEMS)
            if other.expected and place == 0:
                acceptability[sentence.number] = KNOWN_ACCEPTABILITY[other.expected]
    return acceptability


class Speaker:
    """One simulated person, with a leniency and a taste for each condition."""

    def __init__(self, person: Participant, acceptability: dict[int, float]) -> None:
        self.person = person
        self.acceptability = acceptability
        self.generator = Random(derived_seed(person.seed, "answers"))
        self.leniency = self.generator.gauss(0, SD_OF_SPEAKERS)
        self.slowness = self.generator.lognormvariate(0, 0.2)
        self.tastes: dict[tuple[int | None, int], float] = defaultdict(
            lambda: self.generator.gauss(0, SD_OF_SPEAKERS_CONDITIONS)
        )

    def trials(self) -> Iterator[NewTrial]:
        return map(self._trial, trials_at(self.person.seat, self.person.seed))

    def _trial(self, dealt: Dealt) -> NewTrial:
        settings = dealt.part.settings
        deadline = settings.deadline_ms or math.inf
        usual_ms = min(USUAL_RT_MS, deadline / 2.2)
        rt_ms = math.ceil(usual_ms * self.slowness * self.generator.lognormvariate(0, 0.35))
        if rt_ms > deadline:
            return NewTrial(dealt.part.index, dealt.shown, Outcome.TIMED_OUT.value)
        if settings.cant_rate and self.generator.random() < SHARE_UNRATED:
            return NewTrial(dealt.part.index, dealt.shown, Outcome.CANT_RATE.value, rt_ms=rt_ms)
        value = self._answer(dealt.part.task, self._felt(dealt))
        return NewTrial(dealt.part.index, dealt.shown, Outcome.ANSWERED.value, value, rt_ms, self._replies(dealt))

    def _felt(self, dealt: Dealt) -> list[float]:
        """For each sentence, in the order shown."""
        stimulus = dealt.stimulus
        felt = {number: self.acceptability[number] + self.leniency for number in dealt.shown}
        felt[stimulus.numbers[0]] += self.tastes[stimulus.contrast, stimulus.condition]
        return list(felt.values())

    def _replies(self, dealt: Dealt) -> dict[str, Any] | None:
        replies = {key: self._answer(task, [self.leniency]) for key, task in dealt.part.follow_up_tasks.items()}
        if questioned := dealt.stimulus.questioned:
            is_understood = self.generator.random() < SHARE_UNDERSTOOD
            replies[COMPREHENSION] = bool(questioned.question_answer) == is_understood
        return replies or None

    def _choice(self, appeals: list[float]) -> int:
        return self.generator.choices(range(len(appeals)), [math.exp(appeal) for appeal in appeals])[0]

    def _answer(self, task: Task, felt: list[float]) -> Any:
        """As the task would store it."""
        if task.compares:
            return self._choice(felt)
        lowest, highest = task.answer_range
        chance = self.generator.uniform(1e-9, 1 - 1e-9)
        noisy = felt[0] + math.log(chance / (1 - chance))
        match task.measurement:
            case "text":
                return TYPED_ANSWER
            case "nominal":  # The better a sentence, the likelier the first option.
                return self._choice([felt[0], *[0.0] * (highest - lowest)])
            case "ratio":
                return max(round(REFERENCE_VALUE * math.exp(noisy / 4)), 1)
            case _:
                share = 1 / (1 + math.exp(-noisy / 1.4))
                return min(lowest + int(share * (highest - lowest + 1)), highest)
