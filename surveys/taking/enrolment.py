"""Gives a consenting person a place, a number and their trials."""

from datetime import timedelta

from django.db import transaction
from rest_framework.exceptions import Throttled

from experiments.base.errors import Conflict
from experiments.design.questions import Background
from experiments.design.recruitment import PLATFORMS
from experiments.models import Experiment
from experiments.rates import counting
from experiments.wording import wording_of

from ..assignment.dealing import trials_at
from ..assignment.seats import Seat
from ..assignment.seeded import derived_seed
from ..models import NewTrial, Participant, consent_version
from .places import Places

# In a day, one source can start this many, and two more for each planned participant.
SPARE_STARTS = 1_000
REFUSALS = {"closed": "This survey is not open.", "paused": "This survey is paused.", "full": "This survey is full."}


def refusal_by_state(experiment: Experiment) -> str | None:
    """The key in REFUSALS of why nobody at all can start."""
    if experiment.deleted_at:
        return "closed"
    if experiment.current_state == Experiment.State.OPEN:
        return None
    return "paused" if experiment.current_state == Experiment.State.PAUSED else "closed"


def place_or_refusal(
    experiment: Experiment,
    group: str,
    *,
    over_address_quota: bool = False,
    has_id: bool = False,
    on_paper: bool = False,
) -> int | str:
    """A place, or the key in REFUSALS of why there is none.

    A platform keeps its own count, and has promised pay or credit to whoever it sends. It sends one more than there
    are places when someone has given up, or when the researcher has ordered more.
    """
    if refusal := refusal_by_state(experiment):
        return refusal
    platform = PLATFORMS[experiment.design.recruitment.platform]
    is_sent = has_id if platform.id_parameter else platform.rewards and not on_paper
    places = Places(experiment, group)
    place = places.free(over_address_quota)
    if place is None and is_sent:
        place = places.quietest()
    # With no ID, nothing but the cap keeps one person from finishing again and again for more codes.
    if place is None and is_sent and platform.id_parameter:
        place = places.extra()
    return "full" if place is None else place


def refusal_for_visitor(experiment: Experiment, platform_id: str = "") -> str | None:
    """Why someone who has only opened the link could neither start nor resume."""
    if refusal := refusal_by_state(experiment):
        has_started = platform_id and experiment.participants.filter(platform_id=platform_id).exists()
        return None if has_started and not experiment.deleted_at else refusal
    if experiment.participants_started < experiment.planned_participants:
        return None  # A lecture hall opens the link at once, and there is no need to count places for each.
    if platform_id and experiment.participants.filter(platform_id=platform_id).exists():
        return None
    will_have_id = bool(platform_id) or PLATFORMS[experiment.design.recruitment.platform].id_can_be_typed
    for group in experiment.materials.asked_groups:
        if isinstance(place_or_refusal(experiment, group, has_id=will_have_id), int):
            return None
    return "full"


def _new_trials(seat: Seat, order_seed: int) -> list[NewTrial]:
    judgments = [NewTrial(trial.part.index, trial.shown) for trial in trials_at(seat, order_seed)]
    return judgments + [NewTrial(part.index, ()) for part in seat.parts if part.settings.questions]


def _earlier(experiment: Experiment, start_key: str, platform_id: str, id_was_typed: bool) -> Participant | None:
    if start_key and (same_browser := experiment.participants.filter(start_key=start_key).first()):
        return same_browser
    same_person = experiment.participants.filter(platform_id=platform_id).first() if platform_id else None
    if same_person is None:
        return None
    # Whoever resumes can withdraw the record. Two people may type the same ID, and SONA's can be guessed.
    is_exposed = experiment.design.recruitment.platform == "sona" and same_person.state == Participant.State.COMPLETE
    if id_was_typed or is_exposed or experiment.design.recruitment.repeats == "refuse":
        raise Conflict("This ID has already been used for this survey.", "repeat")
    return same_person


def _count_start(experiment: Experiment, source: str) -> bool:
    """Whether its source has started more than were planned."""
    starts = counting.count(timedelta(days=1), "start", experiment.pk, source)
    planned = experiment.planned_participants
    if starts > SPARE_STARTS + 2 * planned:
        raise Throttled(detail="Too many people have started this survey from your network today.")
    return starts > planned


@transaction.atomic
def enrol(
    experiment: Experiment,
    *,
    start_key: str = "",
    platform_id: str = "",
    id_was_typed: bool = False,
    background: Background | None = None,
    accepted_version: str = "",
    on_paper: bool = False,
    source: str = "",
) -> Participant:
    """Someone who has started before gets their own record back. Someone screened out is recorded, with no place."""
    # The lock makes simultaneous starters queue, so that none takes another's place or passes the cap.
    experiment.lock()
    if earlier := _earlier(experiment, start_key, platform_id, id_was_typed):
        return earlier
    over_address_quota = bool(source) and _count_start(experiment, source)  # A refusal below undoes the count.
    background = background or {}
    screened_out = experiment.questionnaire.screens_out(background)
    group = experiment.questionnaire.group_of(background)
    if screened_out and group:  # Their answer may be one that has no places.
        place = refusal_by_state(experiment) or 0
    else:
        place = place_or_refusal(
            experiment, group, over_address_quota=over_address_quota, has_id=bool(platform_id), on_paper=on_paper
        )
    if isinstance(place, str):
        raise Conflict(REFUSALS[place], place)
    consent = wording_of(experiment.design.language, experiment.design.wording)["consent"]
    if accepted_version not in ("", consent_version(consent)):
        raise Conflict("The consent text has changed since it was shown.", "outdated")

    seat = Seat(experiment.materials, experiment.seed, place, group)
    experiment.participants_started += 1
    experiment.save(update_fields=["participants_started"])
    participant = experiment.participants.create(
        number=experiment.participants_started,
        start_key=start_key,
        platform_id=platform_id,
        background=background,
        on_paper=on_paper,
        over_address_quota=over_address_quota,
        state=Participant.State.SCREENED_OUT if screened_out else Participant.State.STARTED,
        place=place,
        asked_group=group,
        lists=seat.lists,
        seed=derived_seed(experiment.seed, "order", experiment.participants_started),
        revision=experiment.revision,
        consent=experiment.consent_texts.get_or_create(text=consent)[0],
    )
    if not screened_out:
        participant.add_trials(_new_trials(seat, participant.seed))
    return participant
