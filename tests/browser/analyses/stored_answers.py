"""Simulated answers, written straight into a real server's database. Requests would take minutes."""

import math
import random
from pathlib import Path

SEED = 2  # With any seed, one null term in twenty is significant by chance. With this one, none of the tests' is.
ROOT = Path(__file__).parents[3]
IN_THE_SHELL = """
import sys
sys.path.insert(0, {root!r})
from {module} import {speaker} as speaker
from {here} import store_answers
store_answers({pk}, speaker)
"""


def answered_survey(site, document, speaker):
    """`speaker(generator)` makes up one person: a function from a part's name and its sentences to a Trial's fields."""
    survey = site.survey(document)
    code = IN_THE_SHELL.format(
        root=str(ROOT), module=speaker.__module__, speaker=speaker.__name__, here=__name__, pk=survey.id
    )
    ended = site.run("manage", "shell", "-c", code)
    assert ended.returncode == 0, ended.stderr
    return survey


def store_answers(pk, speaker):
    """This runs in the server's shell, which is why it imports Django's side so late."""
    from django.db import transaction
    from django.utils import timezone

    from experiments.models import Experiment
    from surveys.models import Trial, numbers_in
    from surveys.taking.enrolment import enrol

    # The experiment's own seed deals the trials, so it is fixed too.
    Experiment.objects.filter(pk=pk).update(seed=1)
    experiment = Experiment.objects.get(pk=pk)
    parts = experiment.design.all_parts
    sentences = experiment.materials.sentences
    generator = random.Random(SEED)
    with transaction.atomic():
        for _ in range(experiment.planned_participants):
            answer = speaker(generator)
            for trial in enrol(experiment).trials.order_by("position"):
                fields = answer(parts[trial.part].name, [sentences[number] for number in numbers_in(trial.shown)])
                Trial.objects.filter(pk=trial.pk).update(outcome="answered", answered_at=timezone.now(), **fields)
        experiment.participants.update(state="complete")


def chance_effect(name, sd):
    """The same for everyone who asks by this name."""
    return random.Random(name).gauss(0, sd)


def logistic_noise(generator):
    return math.log(1 / generator.random() - 1)


def rating(felt, thresholds):
    return 1 + sum(felt > threshold for threshold in thresholds)
