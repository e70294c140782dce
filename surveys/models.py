"""Who took part, what they were shown, and what they answered."""

import hashlib
import json
import secrets
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import connection, models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from experiments.design.materials import Shown
from experiments.models import Experiment

from .assignment.seats import Seat
from .assignment.seeded import derived_seed

# A place is held this long for the first answer, this long for each later one, and no longer than this in all.
FIRST_ANSWER_WITHIN = timedelta(minutes=10)
IDLE_AFTER = timedelta(minutes=30)
LONGEST_HOLD = timedelta(hours=2)
QUESTIONNAIRE = ""  # what a trial shows if it is a page of questions about the person
# Why a rule that is relative to the sample excludes someone, by its measure.
RELATIVE_REASONS = {
    "known": "far below the others on known answers",
    "questions": "far below the others on comprehension questions",
}


class Outcome(models.TextChoices):
    PENDING = "pending"
    ANSWERED = "answered"
    TIMED_OUT = "timed-out"
    CANT_RATE = "cant-rate"
    BLANK = "blank"  # on a paper sheet
    INTERRUPTED = "interrupted"  # A reload cut a timed trial short, and it is not shown twice.


def numbers_in(shown: str) -> Shown:
    return tuple(map(int, shown.split()))


def consent_version(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def new_token() -> str:
    return secrets.token_hex(20)


def counted() -> Q:
    """Participants whose answers enter the results."""
    return Q(state=Participant.State.COMPLETE, exclusion="")


def filling_place() -> Q:
    """Finished participants who need no replacement.

    An outlier may count again once others have finished. Replacing them would make the sample depend on who came first.
    """
    is_outlier = Q(state=Participant.State.COMPLETE, exclusion__in=RELATIVE_REASONS.values(), excluded_by_rule=True)
    return counted() | is_outlier


def unfinished() -> Q:
    """Participants whose answers would enter the results if they finished."""
    return Q(state=Participant.State.STARTED, exclusion="")


def answering() -> Q:
    """Participants who are still at it. A printed sheet never goes idle."""
    now = timezone.now()
    answers = Trial.objects.filter(participant=OuterRef("pk"), answered_at__gt=now - IDLE_AFTER)
    has_just_started = Q(started_at__gt=now - FIRST_ANSWER_WITHIN)
    has_answered_lately = Q(Exists(answers), started_at__gt=now - LONGEST_HOLD)
    return unfinished() & (has_just_started | has_answered_lately | Q(on_paper=True))


class NewTrial(NamedTuple):
    part: int
    shown: Shown
    outcome: str = Outcome.PENDING.value
    value: Any = None
    rt_ms: int | None = None
    replies: dict[str, Any] | None = None
    display: dict[str, Any] | None = None

    def as_stored(self) -> tuple[Any, ...]:
        def encoded(value: Any) -> str | None:
            return None if value is None else json.dumps(value)

        shown = " ".join(map(str, self.shown))
        return (
            self.part,
            shown,
            self.outcome,
            encoded(self.value),
            self.rt_ms,
            encoded(self.replies),
            encoded(self.display),
        )


class Participant(models.Model):
    class State(models.TextChoices):
        STARTED = "started"
        COMPLETE = "complete"
        SCREENED_OUT = "screened-out"  # has no trials, and holds no place

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="participants")
    number = models.PositiveIntegerField()  # never changes, and is never given again
    token = models.CharField(max_length=40, unique=True, default=new_token)
    start_key = models.CharField(max_length=64, blank=True)  # from the browser, so that a repeated start is harmless
    platform_id = models.CharField(max_length=200, blank=True)
    place = models.PositiveIntegerField()  # decides the lists and sides; a drop-out's goes to someone else
    asked_group = models.CharField(max_length=200, blank=True)  # their answer to the question that defines groups
    lists = models.JSONField()  # the list, from 1, of each contrast
    seed = models.BigIntegerField()  # decides the order
    revision = models.PositiveIntegerField()  # of the experiment, which fixes the wording that they saw
    consent = models.ForeignKey("ConsentText", models.RESTRICT, related_name="participants")
    background = models.JSONField(default=dict)  # answers to the background questions, by key
    comment = models.TextField(blank=True)
    on_paper = models.BooleanField(default=False)
    # Their source had already started as many as were planned, so they keep nobody from elsewhere out.
    over_address_quota = models.BooleanField(default=False)
    state = models.CharField(max_length=20, choices=State, default=State.STARTED)
    exclusion = models.CharField(max_length=200, blank=True)  # why their answers don't count
    excluded_by_rule = models.BooleanField(default=False)
    # Their shares right, by measure, once a rule that is relative to the sample has needed them.
    accuracy = models.JSONField(null=True)
    started_at = models.DateTimeField(default=timezone.now, null=True)  # Anonymising erases times.
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(
                fields=["experiment", "platform_id"], condition=~Q(platform_id=""), name="one_per_id"
            ),
            models.UniqueConstraint(fields=["experiment", "number"], name="one_participant_per_number"),
            models.UniqueConstraint(
                fields=["experiment", "start_key"], condition=~Q(start_key=""), name="one_per_start"
            ),
        ]

    @property
    def status(self) -> str:
        if self.exclusion:
            return "excluded"
        return "unfinished" if self.state == self.State.STARTED else self.state

    @property
    def is_outlier(self) -> bool:
        """Whether a rule that is relative to the sample now excludes them."""
        return self.excluded_by_rule and self.exclusion in RELATIVE_REASONS.values()

    @property
    def seat(self) -> Seat:
        return Seat(self.experiment.materials, self.experiment.seed, self.place, self.asked_group)

    @property
    def completion_code(self) -> str:
        """Each person's own, where the researcher gave no code for all."""
        recruitment = self.experiment.design.recruitment
        if recruitment.platform != "other" or recruitment.completion or not self.finished_at:
            return ""
        return f"{derived_seed(self.seed, 'code'):012X}"[:8]

    @property
    def minutes(self) -> float | None:
        """From consent to the last answer, where that is known."""
        if self.on_paper or not self.started_at or not self.finished_at:
            return None
        if self.finished_at < self.started_at:  # The server's clock was set back meanwhile.
            return None
        return round((self.finished_at - self.started_at).total_seconds() / 60, 1)

    def add_trials(self, trials: Iterable[NewTrial]) -> None:
        """In SQL, as bulk_create takes several times as long, and a lecture hall queues behind each start."""
        columns = ("participant_id", "position", *NewTrial._fields)
        places = ", ".join(["%s"] * len(columns))
        with connection.cursor() as cursor:
            cursor.executemany(
                f"INSERT INTO {Trial._meta.db_table} ({', '.join(columns)}) VALUES ({places})",
                [(self.pk, position, *trial.as_stored()) for position, trial in enumerate(trials, 1)],
            )


class ConsentText(models.Model):
    """A version of the consent text that someone accepted."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="consent_texts")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)


class TrialQuerySet(models.QuerySet["Trial"]):
    def judgments(self) -> TrialQuerySet:
        return self.exclude(shown=QUESTIONNAIRE)

    def ended(self) -> TrialQuerySet:
        return self.judgments().exclude(outcome=Outcome.PENDING)

    def answered(self) -> TrialQuerySet:
        return self.judgments().filter(outcome=Outcome.ANSWERED)


class Trial(models.Model):
    """Anything that takes an answer. Pages of questions are numbered after all the judgments, wherever they come."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trials", db_index=False)
    position = models.PositiveIntegerField()  # from 1
    part = models.PositiveSmallIntegerField()  # its index in the design
    shown = models.CharField(max_length=80)  # the sentences' numbers, in the order shown, with spaces between
    outcome = models.CharField(max_length=12, default=Outcome.PENDING.value)
    value = models.JSONField(null=True)  # as the part's task read it
    rt_ms = models.PositiveIntegerField(null=True)
    replies = models.JSONField(null=True)  # to further questions, by key
    display = models.JSONField(null=True)  # what the browser really showed
    answered_at = models.DateTimeField(null=True)

    objects = TrialQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "position"], name="one_trial_per_position")]
