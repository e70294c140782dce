from typing import Any

import msgspec
from django.db import models

from experiments.base.fields import OrderedJSONField
from experiments.models import Experiment

from .recipe import Recipe

# These load pandas, which few requests need.
lazy from .importing.imported import Imported
lazy from .importing.storage import unpacked


class Dataset(models.Model):
    """The judgments of an imported results file: only the columns that were chosen."""

    experiment = models.OneToOneField(Experiment, models.CASCADE, related_name="dataset")
    content = models.BinaryField()  # a StoredImport, as compressed JSON
    row_count = models.PositiveIntegerField(default=0)
    revision = models.PositiveIntegerField(default=0)  # rises with every remapping

    def unpacked(self) -> Imported:
        return unpacked(bytes(self.content))


class SavedRecipe(models.Model):
    """An analysis that a researcher has set up. It is planned if it was saved before opening, or else exploratory."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="recipes")
    document = models.JSONField()  # a Recipe
    planned_on = models.DateField(null=True)  # when it was last saved, if that was before opening
    revision = models.PositiveIntegerField(default=1)  # rises with every change
    form_digest = models.CharField(max_length=64, blank=True)  # of the form that made it, which may be sent twice

    class Meta:
        ordering = ["id"]

    @property
    def recipe(self) -> Recipe:
        return msgspec.convert(self.document, Recipe)

    @property
    def name(self) -> str:
        return self.document["name"]

    @property
    def standing(self) -> str:
        return "planned" if self.planned_on else "exploratory"

    @property
    def is_fixed(self) -> bool:
        return self.planned_on is not None and not self.experiment.is_draft


class Analysis(models.Model):
    """A job and its result. This row is the truth about the job; the broker only carries reminders."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"  # a plan or a recipe by its user, or any job by its experiment's deletion
        SUPERSEDED = "superseded"  # results for which later ones stand; never shown

    class Kind(models.TextChoices):
        RESULTS = "results"
        POWER = "power"
        RESAMPLING = "resampling"

    class Rehearsal(models.TextChoices):
        PREDICTED = "predicted", "the predicted effect"
        NO_EFFECT = "no-effect", "no effect"

    PENDING = (State.QUEUED, State.RUNNING)

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="analyses")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.RESULTS)
    # Results with none of these three are the automatic analysis of the real answers.
    saved_recipe = models.ForeignKey(SavedRecipe, models.CASCADE, null=True, related_name="jobs")
    unsaved_recipe = models.TextField(blank=True)  # a Recipe as JSON, with its keys in order
    rehearsal = models.CharField(max_length=10, choices=Rehearsal, blank=True)
    options = models.JSONField(default=dict)
    fingerprint = models.CharField(max_length=64)  # of the kind, the options, the data and the code
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    is_long = models.BooleanField(default=False)  # A worker runs one such job at a time.
    lease_until = models.DateTimeField()  # An unfinished job is sent again after this.
    claims = models.PositiveIntegerField(default=0)  # tells the present holder of the lease from an earlier one
    interruptions = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    result: Any = OrderedJSONField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment", "fingerprint"], name="one_analysis_per_input")]
        indexes = [models.Index(fields=["state"])]

    @property
    def is_pending(self) -> bool:
        return self.state in self.PENDING

    @property
    def has_recipe(self) -> bool:
        return bool(self.saved_recipe_id or self.unsaved_recipe)

    @property
    def can_be_cancelled(self) -> bool:
        """The automatic results are always wanted."""
        return self.kind != self.Kind.RESULTS or self.has_recipe
