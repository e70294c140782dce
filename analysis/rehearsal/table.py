"""The table of judgments of a rehearsal."""

from collections.abc import Iterator
from copy import copy

from experiments.models import Experiment
from surveys.models import Participant
from surveys.records.judgments import JudgmentTable, Row

from ..models import Analysis
from .answers import Speaker, acceptability_of
from .people import simulated_people


class SimulatedTable(JudgmentTable):
    """Only the people and their trials differ from a real one. They are made anew each time, and always alike."""

    def __init__(self, experiment: Experiment, rehearsal: str) -> None:
        marked = copy(experiment)
        marked.simulated = True
        self.people = simulated_people(marked)
        super().__init__(marked, self.people)
        has_effect = rehearsal == Analysis.Rehearsal.PREDICTED
        self.acceptability = acceptability_of(self.materials, experiment.seed, has_effect)

    def _trials(self, participants: tuple[Participant, ...]) -> list[Row]:
        return [row for person in participants for row in self._trials_of(person)]

    def _trials_of(self, person: Participant) -> Iterator[Row]:
        for position, trial in enumerate(Speaker(person, self.acceptability).trials(), 1):
            part, shown, outcome, value, rt_ms, replies, display = trial.as_stored()
            yield (person.pk, position, part, shown, outcome, value, replies, display, rt_ms, None)
