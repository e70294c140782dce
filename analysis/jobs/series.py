"""Which results are meant: those of which recipe, on real or simulated answers."""

from dataclasses import dataclass
from typing import Any, Self

import msgspec
from django.db.models import QuerySet

from experiments.models import Experiment

from ..models import Analysis, SavedRecipe
from ..recipe import Recipe


@dataclass(frozen=True)
class Series:
    """The jobs that supersede one another as answers come in. With no recipe, those of the automatic analysis."""

    experiment: Experiment
    saved: SavedRecipe | None = None
    unsaved: Recipe | None = None  # one that a script sent
    rehearsal: str = ""  # which effect is simulated

    @classmethod
    def of(cls, job: Analysis) -> Self:
        unsaved = msgspec.json.decode(job.unsaved_recipe, type=Recipe) if job.unsaved_recipe else None
        return cls(job.experiment, job.saved_recipe, unsaved, job.rehearsal)

    @property
    def recipe(self) -> Recipe | None:
        return self.saved.recipe if self.saved else self.unsaved

    @property
    def fields(self) -> dict[str, Any]:
        """What its jobs have in common, and keep when they are superseded."""
        unsaved = msgspec.json.encode(self.unsaved, order="deterministic").decode() if self.unsaved else ""
        return {"saved_recipe": self.saved, "unsaved_recipe": unsaved, "rehearsal": self.rehearsal}

    def jobs(self) -> QuerySet[Analysis]:
        """Those that are not superseded: at most a finished one, and a later one that is not."""
        return results_jobs(self.experiment).filter(**self.fields)


def results_jobs(experiment: Experiment) -> QuerySet[Analysis]:
    """Those of every series that are not superseded."""
    return experiment.analyses.filter(kind=Analysis.Kind.RESULTS).exclude(state=Analysis.State.SUPERSEDED)
