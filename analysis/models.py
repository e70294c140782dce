from django.db import models

from experiments.models import Experiment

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


class Analysis(models.Model):
    """A job and its result. This row is the truth about the job; the broker only carries reminders."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"  # a plan by its user, or any job by its experiment's deletion
        SUPERSEDED = "superseded"  # results for which later ones stand; never shown

    class Kind(models.TextChoices):
        RESULTS = "results"
        POWER = "power"
        RESAMPLING = "resampling"

    PENDING = (State.QUEUED, State.RUNNING)

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="analyses")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.RESULTS)
    options = models.JSONField(default=dict)
    fingerprint = models.CharField(max_length=64)  # of the kind, the options, the data and the code
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    is_long = models.BooleanField(default=False)  # A worker runs one such job at a time.
    lease_until = models.DateTimeField()  # An unfinished job is sent again after this.
    claims = models.PositiveIntegerField(default=0)  # tells the present holder of the lease from an earlier one
    interruptions = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment", "fingerprint"], name="one_analysis_per_input")]
        indexes = [models.Index(fields=["state"])]

    @property
    def is_pending(self) -> bool:
        return self.state in self.PENDING
