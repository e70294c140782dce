"""Fills a survey with simulated answers in one call, inside the server's own Django."""

import math
import random
import re
from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from experiments.models import Experiment
from surveys.models import Outcome, Participant, Trial, numbers_in
from surveys.taking.enrolment import enrol

ROOT = Path(__file__).parents[3]
IN_THE_SERVER = """
import sys
sys.path.insert(0, {root!r})
from {filler} import store_answers
from {study} import answer, background
store_answers({pk}, answer, background)
"""


class Asked(NamedTuple):
    person: int
    about: dict
    group: str  # that was assigned
    part: str
    sentence: str

    @property
    def set(self):
        """Each sentence has its number in it."""
        return int(re.search(r"\d+", self.sentence)[0])


def chance(sd, *source):
    """A normal deviate that is always the same for one source, such as a speaker's slope."""
    return random.Random(repr(source)).gauss(0, sd)


def logistic_noise(*source):
    """With this, a difference in what is felt is one in log odds."""
    share = random.Random(repr(source)).random()
    return math.log(share / (1 - share))


def on_slider(rating):
    return min(max(round(rating), 0), 100)


def fill(site, pk, study):
    """`study` names a module. Its `background(person)` describes each person, and `answer(asked)` ends each trial."""
    ended = site.run("manage", "shell", "-c", IN_THE_SERVER.format(root=str(ROOT), filler=__name__, study=study, pk=pk))
    assert ended.returncode == 0, ended.stderr


@transaction.atomic
def store_answers(pk, answer, background):
    Experiment.objects.filter(pk=pk).update(seed=1)  # so that every run deals the same trials
    experiment = Experiment.objects.get(pk=pk)
    for person in range(experiment.planned_participants):
        about = background(person)
        participant = enrol(experiment, background=about)
        group = participant.seat.assigned_group
        for trial in participant.trials.judgments():
            part = experiment.design.all_parts[trial.part].name
            sentence = experiment.materials.sentences[numbers_in(trial.shown)[0]].text
            ending = {"outcome": Outcome.ANSWERED} | answer(Asked(person, about, group, part, sentence))
            Trial.objects.filter(pk=trial.pk).update(answered_at=timezone.now(), **ending)
    experiment.participants.update(state=Participant.State.COMPLETE)
