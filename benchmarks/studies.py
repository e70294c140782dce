"""Studies with newly generated sentences and simulated answers."""

import random
from typing import Any

from tests.server import Server
from tests.studies import GAP, THAT

FILL = """
import random
from django.db import connection, transaction
from django.utils import timezone
from experiments.models import Experiment
from surveys.taking.enrolment import enrol
experiment, generator = Experiment.objects.get(pk={pk}), random.Random({seed})
materials, (low, high) = experiment.materials, experiment.answer_range
means = {{pk: generator.gauss(1.2 * text.text.endswith(("a.", "a?")), 0.6) for pk, text in materials.sentences.items()}}
with transaction.atomic(), connection.cursor() as cursor:
    for _ in range(experiment.planned_participants):
        lenient, keen, rows = generator.gauss(0, 0.8), generator.gauss(1, 0.4), []
        for pk, first, second in enrol(experiment).trials.values_list("pk", "first", "second"):
            felt = keen * (means[second] - means[first] if second else means[first]) + generator.gauss(0, 1.7)
            felt += 0 if second else lenient
            rows.append((low + round((high - low) / (1 + 2.7 ** -felt)), timezone.now(), pk))
        cursor.executemany("UPDATE surveys_trial SET value = %s, answered_at = %s WHERE id = %s", rows)
    experiment.participants.update(state="complete")
"""


def answered(server: Server, document: dict[str, Any], seed: int = 1) -> Any:
    study = server.survey(document)
    ended = server.run("manage", "shell", "-c", FILL.format(pk=study.id, seed=seed))
    assert ended.returncode == 0, ended.stderr
    return study


def island_study(generator: random.Random, sets: int, people: int) -> dict[str, Any]:
    """A 2×2 rating study in a Latin square, with twice as many fillers as sets."""

    def words(count: int) -> str:
        return " ".join("".join(generator.choices("aeioubdklmnrst", k=generator.randint(3, 8))) for _ in range(count))

    frames = [(words(4), words(3)) for _ in range(sets)]
    matched = [
        [f"Who {start} {middle} {end} {middle[-1]}?" for middle in ("aa", "bb", "cc", "dd")] for start, end in frames
    ]
    return {
        "task": "likert",
        "distribution": "latin-square",
        "participants": people,
        "contrasts": [{"factors": [THAT, GAP], "starred": [["present", "subject"]], "sets": matched}],
        "fillers": [f"The {words(7)}." for _ in range(2 * sets)],
    }
