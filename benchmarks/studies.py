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
from surveys.models import numbers_in
from surveys.taking.enrolment import enrol
experiment = Experiment.objects.get(pk={pk})
generator = random.Random({seed})
low, high = experiment.design.main_task.answer_range
sentences = experiment.materials.sentences
means = {{number: generator.gauss(1.2 * one.text.endswith(("a.", "a?")), 0.6) for number, one in sentences.items()}}
with transaction.atomic(), connection.cursor() as cursor:
    for _ in range(experiment.planned_participants):
        lenient = generator.gauss(0, 0.8)
        keen = generator.gauss(1, 0.4)
        rows = []
        for pk, shown in enrol(experiment).trials.values_list("pk", "shown"):
            first, *rivals = (means[number] for number in numbers_in(shown))
            felt = keen * (rivals[0] - first) if rivals else keen * first + lenient
            felt += generator.gauss(0, 1.7)
            rows.append((str(low + round((high - low) / (1 + 2.7 ** -felt))), timezone.now(), pk))
        update = "UPDATE surveys_trial SET outcome = 'answered', value = %s, answered_at = %s WHERE id = %s"
        cursor.executemany(update, rows)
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
