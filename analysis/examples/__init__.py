"""Example experiments. Their sentences are model-written and their answers simulated, and they are marked so."""

import math
import tomllib
from pathlib import Path
from random import Random
from typing import Any

from django.db import transaction
from django.utils import timezone

from experiments.lifecycle import open_survey
from experiments.models import Experiment
from experiments.storage.saving import create_experiment
from surveys.models import Outcome, Participant, Trial, numbers_in
from surveys.taking.enrolment import enrol


@transaction.atomic
def add_examples() -> None:
    """Add those that are not there yet."""
    for path in sorted(Path(__file__).parent.glob("*.toml"), reverse=True):
        example = tomllib.loads(path.read_text("utf-8"))
        if not Experiment.objects.filter(owner=None, deleted_at=None, title=example["design"]["title"]).exists():
            _add(example["design"], example["acceptability"])


def _add(design: dict[str, Any], acceptability: list[list[float]]) -> None:
    experiment = create_experiment(None, design)
    generator = Random(design["title"])
    Experiment.objects.filter(pk=experiment.pk).update(seed=1)
    open_survey(experiment)
    materials = experiment.materials
    low, high = materials.design.main_task.answer_range
    log_odds = dict.fromkeys(materials.sentences, 1.5)
    for filler in materials.others:
        if filler.expected == "bad":
            log_odds[filler.sentences[0].number] = -3
    for contrast, by_condition in zip(materials.contrasts, acceptability, strict=True):
        for matched in contrast.sets:
            for condition, sentence in matched.sentences.items():
                log_odds[sentence.number] = by_condition[condition] + generator.gauss(0, 0.4)

    for _ in range(experiment.planned_participants):
        participant = enrol(experiment)
        leniency = generator.gauss(0, 0.7)
        trials = list(participant.trials.order_by("position"))
        for trial in trials:
            first, *rivals = (log_odds[number] + leniency for number in numbers_in(trial.shown))
            chance = generator.random()
            felt = first + math.log(chance / (1 - chance))
            if rivals:
                trial.value = int(felt < rivals[0])
            else:
                trial.value = low + round((high - low) / (1 + math.exp(-felt / 1.5)))
            trial.outcome = Outcome.ANSWERED
            trial.rt_ms = round(generator.lognormvariate(7.7, 0.4))
            trial.answered_at = timezone.now()
        Trial.objects.bulk_update(trials, ["outcome", "value", "rt_ms", "answered_at"])
    experiment.participants.update(state=Participant.State.COMPLETE, finished_at=timezone.now())
    Experiment.objects.filter(pk=experiment.pk).update(simulated=True, state=Experiment.State.CLOSED)
