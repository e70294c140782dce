"""What a researcher designs."""

import secrets
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import models
from django.urls import reverse
from django.utils import timezone

from .design.lists import FactorPlan, ListPlan
from .task_kinds import Task, answer_range

USUAL_SMALLEST_EFFECT = 0.5  # as for imported results; a test holds the two together
UNDO_PERIOD = timedelta(days=30)  # for deleting an experiment


class Access(models.TextChoices):
    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"


class Distribution(models.TextChoices):
    ALL = "all", "Everyone judges every sentence"
    LATIN_SQUARE = "latin-square", "Latin square: one sentence from each set"
    BETWEEN = "between", "Between speakers: one condition each"
    SNAP = "snap", "SNAP: one pair each"


# SNAP is chosen as a kind of study, and not in a menu.
USUAL_DISTRIBUTIONS = [choice for choice in Distribution.choices if choice[0] != Distribution.SNAP]


class Role(models.TextChoices):
    TARGET = "target"
    FILLER = "filler"
    PRACTICE = "practice"
    CHECK = "check"


class Expected(models.TextChoices):
    """What a filler or check is known to be. In forced choice, what the pair's first sentence is."""

    GOOD = "good"
    BAD = "bad"


def new_slug() -> str:
    return "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(14))


def new_seed() -> int:
    return secrets.randbits(52)


class ExperimentQuerySet(models.QuerySet["Experiment"]):
    def _open_to(self, user: Any) -> Any:
        access = models.Case(
            models.When(owner=user, then=models.Value(Access.OWNER)),
            models.When(owner=None, then=models.Value(Access.OWNER if user.is_admin else Access.VIEWER)),
            default=Share.objects.filter(experiment=models.OuterRef("pk"), user=user).values("access"),
            output_field=models.CharField(),
        )
        return self.annotate(access=access).filter(access__isnull=False)

    def visible_to(self, user: Any) -> ExperimentQuerySet:
        return self._open_to(user).filter(deleted_at=None)

    def owned_by(self, user: Any) -> ExperimentQuerySet:
        """With those that are deleted, and can still be restored."""
        not_erased = models.Q(deleted_at=None) | models.Q(deleted_at__gt=timezone.now() - UNDO_PERIOD)
        return self._open_to(user).filter(not_erased, access=Access.OWNER)

    def made_from_form(self, user: Any, digest: str) -> Experiment | None:
        """Inside a transaction. A second click waits here until the first has been stored."""
        get_user_model().objects.select_for_update(no_key=True).get(pk=user.pk)
        still_being_opened = models.Q(deleted_at__lte=timezone.now() - UNDO_PERIOD)  # as from an archive
        return self.filter(models.Q(deleted_at=None) | still_being_opened, owner=user, form_digest=digest).first()

    def deleted_by(self, user: Any) -> ExperimentQuerySet:
        return self.owned_by(user).exclude(deleted_at=None)


class Experiment(models.Model):
    """One survey."""

    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    # Simulated examples have no owner, and every researcher sees them.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="experiments")
    title = models.CharField(max_length=200)
    task = models.CharField(max_length=20, choices=Task)
    distribution = models.CharField(max_length=20, choices=Distribution)
    scale_labels = models.JSONField(default=list)  # one for each Likert point, or a slider's two ends
    language = models.CharField(max_length=35, default="en")
    wording = models.JSONField(default=dict)  # replaces participants' default texts, among them the public title
    planned_participants = models.PositiveIntegerField()
    exclusion_rules = models.JSONField(default=dict)
    smallest_effect = models.FloatField(default=USUAL_SMALLEST_EFFECT)  # of interest, in log odds
    questions = models.JSONField(default=list)  # about the participant
    earlier_questions = models.JSONField(default=list)  # as they stood before each edit since opening, oldest first
    recruitment = models.JSONField(default=dict)  # Its endings are secret from participants until they earn them.
    closes_at = models.DateTimeField(null=True)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    slug = models.CharField(max_length=30, unique=True, default=new_slug)
    seed = models.BigIntegerField(default=new_seed)
    revision = models.PositiveIntegerField(default=0)  # rises with every change to the sentences
    participants_started = models.PositiveIntegerField(default=0)  # so that no number is ever given twice
    imported = models.BooleanField(default=False)  # results from a file, with no design or survey
    simulated = models.BooleanField(default=False)
    form_digest = models.CharField(max_length=64, blank=True)  # of the form that made it, which may be sent twice
    created_at = models.DateTimeField(auto_now_add=True)
    opened_at = models.DateTimeField(null=True)
    deleted_at = models.DateTimeField(null=True)

    objects = ExperimentQuerySet.as_manager()
    access = ""  # of the user for whom `visible_to` fetched it

    class Meta:
        ordering = ["-id"]

    def get_absolute_url(self) -> str:
        return reverse("results" if self.imported else "experiment", args=[self.pk])

    @property
    def can_edit(self) -> bool:
        return self.access in (Access.EDITOR, Access.OWNER)

    @property
    def is_own(self) -> bool:
        return self.access == Access.OWNER

    @property
    def erased_at(self) -> datetime | None:
        return self.deleted_at and self.deleted_at + UNDO_PERIOD

    @property
    def is_draft(self) -> bool:
        return self.state == self.State.DRAFT

    @property
    def is_forced_choice(self) -> bool:
        return self.task == Task.FORCED_CHOICE

    @property
    def is_snap(self) -> bool:
        return self.distribution == Distribution.SNAP

    @property
    def kind(self) -> str:
        return "SNAP" if self.is_snap else self.get_task_display()

    @property
    def answer_range(self) -> tuple[int, int]:
        return answer_range(self.task, self.scale_labels)

    @property
    def current_state(self) -> str:
        """The state, which is closed once the closing date has passed."""
        is_over = not self.is_draft and self.closes_at is not None and self.closes_at <= timezone.now()
        return self.State.CLOSED if is_over else self.state

    def lock(self) -> None:
        """Reload, and keep other writers out until the transaction ends."""
        self.refresh_from_db(from_queryset=Experiment.objects.select_for_update(no_key=True))


class Share(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="shares")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    access = models.CharField(max_length=10, choices=Access)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment", "user"], name="one_share_per_user")]


class Contrast(models.Model):
    """One claim. Its prediction is the conditions that a linguist would star."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="contrasts")
    position = models.PositiveIntegerField()
    name = models.CharField(max_length=200)
    starred = models.JSONField(default=list)
    generator = models.JSONField(null=True)  # the first set's segments, from which other sets are made

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["experiment", "name"], name="one_contrast_per_name")]

    def plan(self) -> ListPlan:
        factors = [FactorPlan(f.name, f.levels, f.between_speakers, f.between_sets) for f in self.factors.all()]
        return ListPlan(factors, self.experiment.distribution, self.experiment.is_forced_choice)


class Factor(models.Model):
    contrast = models.ForeignKey(Contrast, models.CASCADE, related_name="factors")
    position = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=60)
    levels = models.JSONField()
    between_speakers = models.BooleanField(default=False)
    between_sets = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]


class Recording(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="recordings")
    name = models.CharField(max_length=200)
    key = models.CharField(max_length=30, default=new_slug)  # A file's name could give its condition away.
    digest = models.CharField(max_length=64)  # names the stored file, which copies of an experiment share
    content_type = models.CharField(max_length=40)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment", "name"], name="one_recording_per_name")]


class Sentence(models.Model):
    """Something to judge. It is judged once, however many contrasts it serves."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="sentences")
    number = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    context = models.TextField(blank=True)
    recording = models.ForeignKey(Recording, models.RESTRICT, null=True, related_name="+")
    question = models.TextField(blank=True)  # a yes/no comprehension question
    question_answer = models.BooleanField(null=True)
    # For papers, and never shown to participants.
    transliteration = models.TextField(blank=True)
    gloss = models.TextField(blank=True)
    translation = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment", "number"], name="one_sentence_per_number")]


class SentenceSet(models.Model):
    """A contrast's matched sentences; or, with no contrast, one filler, practice item or check."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="sets")
    contrast = models.ForeignKey(Contrast, models.CASCADE, null=True, related_name="sets")
    role = models.CharField(max_length=10, choices=Role)
    position = models.PositiveIntegerField()
    label = models.CharField(max_length=60)
    expected = models.CharField(max_length=4, choices=Expected, blank=True)
    substitutes = models.JSONField(default=list)  # for the generator's segments

    class Meta:
        ordering = ["position"]


class Cell(models.Model):
    """A sentence's place in a set, and the list that gets it there."""

    set = models.ForeignKey(SentenceSet, models.CASCADE, related_name="cells")
    condition = models.PositiveSmallIntegerField()
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="cells")
    list_number = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["set", "condition"], name="one_sentence_per_condition")]


class Correction(models.Model):
    """A sentence's wording before a change. Participants who started before this revision saw that wording."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="corrections")
    revision = models.PositiveIntegerField()
    earlier_text = models.TextField(blank=True)
    earlier_context = models.TextField(blank=True)
    earlier_question = models.TextField(blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["revision"]


class SetAside(models.Model):
    """All of a draft's sentences, as they were when something replaced them."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="set_aside")
    document = models.JSONField()  # its contrasts, fillers, practice items and checks
    sentence_count = models.PositiveIntegerField()
    first_sentence = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
