"""Storing an import as an experiment, and replacing its mapping. This loads pandas."""

from typing import Any

from django.db import transaction

from experiments.base.errors import Conflict
from experiments.design.validation import clean_text
from experiments.models import Experiment
from experiments.tasks.distributions import ALL

from .importing.imported import Imported
from .importing.storage import packed
from .jobs.requesting import forget_results
from .models import Dataset

LONGEST_TITLE = 200


@transaction.atomic
def create_import(owner: Any, file_name: str, imported: Imported) -> Experiment:
    title = clean_text(file_name.rpartition(".")[0] or file_name, "The file's name")
    experiment = Experiment.objects.create(
        owner=owner,
        title=title[:LONGEST_TITLE],
        task=imported.mapping.task,
        distribution=ALL.name,
        planned_participants=imported.rows["participant"].nunique(),
        state=Experiment.State.CLOSED,
        imported=True,
    )
    Dataset.objects.create(experiment=experiment, content=packed(imported), row_count=len(imported.rows))
    return experiment


def replace_mapping(experiment: Experiment, imported: Imported, seen_revision: int | None) -> Dataset:
    content = packed(imported)  # before the lock, as it can take seconds
    with transaction.atomic():
        experiment.lock()
        dataset = Dataset.objects.get(experiment=experiment)
        if content == bytes(dataset.content):  # Nothing was changed, or the form was sent twice.
            return dataset
        if dataset.revision != seen_revision:
            raise Conflict(
                "The mapping was changed elsewhere in the meantime, so this change was not saved. "
                "Reload to see how it now stands."
            )
        dataset.content = content
        dataset.row_count = len(imported.rows)
        dataset.revision += 1
        dataset.save()
        experiment.task = imported.mapping.task
        experiment.planned_participants = imported.rows["participant"].nunique()
        experiment.save(update_fields=["task", "planned_participants"])
        forget_results(experiment)
    return dataset
