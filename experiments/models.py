"""What a researcher designs."""

import secrets
from collections import defaultdict
from datetime import datetime, timedelta
from threading import Lock
from typing import Any

import msgspec
from cachetools import LRUCache, cached
from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import models
from django.urls import reverse
from django.utils import timezone

from .base.fields import OrderedJSONField
from .design.document import Design, Question, VersionedDesign
from .design.materials import EarlierWording, Materials
from .design.questions import Questionnaire
from .tasks import TASKS
from .tasks.distributions import DISTRIBUTIONS, Distribution

UNDO_PERIOD = timedelta(days=30)  # for deleting an experiment


class Access(models.TextChoices):
    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"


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
    # These five are copied from the design whenever it is saved, so that lists and queries need not read it.
    title = models.CharField(max_length=200)
    task = models.CharField(max_length=20)
    distribution = models.CharField(max_length=20)
    planned_participants = models.PositiveIntegerField()
    closes_at = models.DateTimeField(null=True)

    stamp = models.CharField(max_length=30, default="")  # new whenever the design is saved, so that it can be cached
    earlier_questions = models.JSONField(default=list)  # as they stood before each edit since opening, oldest first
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
    def materials(self) -> Materials:
        """Imported results have none."""
        return materials_at(self.pk, self.stamp)

    @property
    def design(self) -> Design:
        return self.materials.design

    @property
    def questionnaire(self) -> Questionnaire:
        return Questionnaire(self.design.questions, msgspec.convert(self.earlier_questions, list[Question]))

    @property
    def dealing(self) -> Distribution:
        return DISTRIBUTIONS[self.distribution]

    @property
    def kind(self) -> str:
        return self.dealing.study_name or TASKS[self.task].label

    @property
    def kind_by_parts(self) -> str:
        """Parts can have tasks of their own. This reads the design, so it is not for lists of experiments."""
        if self.imported or not self.design.parts:
            return self.kind
        tasks = dict.fromkeys(part.task or self.task for part in self.design.parts if part.contents)
        if self.dealing.study_name or not tasks:
            return self.kind
        return ", ".join(TASKS[task].label for task in tasks)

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


class StoredDesign(models.Model):
    """A table of its own, as a design can be megabytes, and each start updates the experiment's row."""

    experiment = models.OneToOneField(Experiment, models.CASCADE, primary_key=True, related_name="+")
    document = models.TextField()  # a VersionedDesign, as JSON


class Recording(models.Model):
    """An uploaded sound, image or video."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="recordings")
    name = models.CharField(max_length=200)
    key = models.CharField(max_length=30, default=new_slug)  # A file's name could give its condition away.
    digest = models.CharField(max_length=64)  # names the stored file, which copies of an experiment share
    content_type = models.CharField(max_length=40)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment", "name"], name="one_recording_per_name")]


class Correction(models.Model):
    """A sentence's wording before a change. Participants who started before this revision saw that wording."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="corrections")
    sentence_number = models.PositiveIntegerField()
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
    document: Any = OrderedJSONField()  # its contrasts and its lists of items
    sentence_count = models.PositiveIntegerField()
    first_sentence = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]


@cached(LRUCache(32), lock=Lock())
def materials_at(experiment: int, stamp: str) -> Materials:
    document = StoredDesign.objects.values_list("document", flat=True).get(experiment=experiment)
    design = msgspec.json.decode(document, type=VersionedDesign).design
    corrections = defaultdict(list)
    for change in Correction.objects.filter(experiment=experiment):
        earlier = EarlierWording(change.revision, change.earlier_text, change.earlier_context, change.earlier_question)
        corrections[change.sentence_number].append(earlier)
    return Materials(design, dict(corrections))
