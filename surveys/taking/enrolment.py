"""Gives a consenting person a place, a number and their trials."""

import hashlib
from datetime import timedelta
from typing import Any

from django.db import transaction
from rest_framework.exceptions import Throttled

from experiments.base.errors import Conflict
from experiments.design.materials import Item, materials_of
from experiments.design.questions import is_screened_out
from experiments.design.recruitment import PLATFORMS
from experiments.models import Experiment
from experiments.rates import counting
from experiments.wording import wording_of

from ..assignment.dealing import items_at, lists_at
from ..assignment.ordering import in_order
from ..assignment.seeded import derived_seed
from ..models import NewTrial, Participant
from .places import extra_place, free_place, quietest_place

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
    experiment: Experiment, *, gives_way: bool = False, has_id: bool = False, on_paper: bool = False
) -> int | str:
    """A place, or the key in REFUSALS of why there is none.

    A platform keeps its own count, and has promised pay or credit to whoever it sends. It sends one more than there
    are places when someone has given up, or when the researcher has ordered more.
    """
    if refusal := refusal_by_state(experiment):
        return refusal
    platform = PLATFORMS[experiment.recruitment["platform"]]
    is_sent = has_id if platform.id_parameter else platform.rewards and not on_paper
    place = free_place(experiment, gives_way)
    if place is None and is_sent:
        place = quietest_place(experiment)
    # With no ID, nothing but the cap keeps one person from finishing again and again for more codes.
    if place is None and is_sent and platform.id_parameter:
        place = extra_place(experiment)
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
    will_have_id = bool(platform_id) or PLATFORMS[experiment.recruitment["platform"]].id_can_be_typed
    place = place_or_refusal(experiment, has_id=will_have_id)
    return place if isinstance(place, str) else None


def trial_items(experiment: Experiment, place: int, seed: int) -> list[Item]:
    return in_order(items_at(materials_of(experiment), experiment.seed, place), seed)


def consent_version(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _earlier(experiment: Experiment, start_key: str, platform_id: str, id_was_typed: bool) -> Participant | None:
    if start_key and (same_browser := experiment.participants.filter(start_key=start_key).first()):
        return same_browser
    same_person = experiment.participants.filter(platform_id=platform_id).first() if platform_id else None
    if same_person is None:
        return None
    # Whoever resumes can withdraw the record. Two people may type the same ID, and SONA's can be guessed.
    is_exposed = experiment.recruitment["platform"] == "sona" and same_person.state == Participant.State.COMPLETE
    if id_was_typed or is_exposed or experiment.recruitment["repeats"] == "refuse":
        raise Conflict("This ID has already been used for this survey.", "repeat")
    return same_person


def _count_start(experiment: Experiment, source: str) -> bool:
    """Whether this start gives way to other sources. A class behind one address still keeps to the cap and lists."""
    starts, planned = counting.count(timedelta(days=1), "start", experiment.pk, source), experiment.planned_participants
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
    background: dict[str, Any] | None = None,
    accepted_version: str = "",
    on_paper: bool = False,
    source: str = "",
) -> Participant:
    """Someone who has started before gets their own record back. Someone screened out is recorded, with no place."""
    # The lock makes simultaneous starters queue, so that none takes another's place or passes the cap.
    experiment.lock()
    if earlier := _earlier(experiment, start_key, platform_id, id_was_typed):
        return earlier
    gives_way = bool(source) and _count_start(experiment, source)  # A refusal below undoes the count.
    place = place_or_refusal(experiment, gives_way=gives_way, has_id=bool(platform_id), on_paper=on_paper)
    if isinstance(place, str):
        raise Conflict(REFUSALS[place], place)
    consent = wording_of(experiment)["consent"]
    if accepted_version not in ("", consent_version(consent)):
        raise Conflict("The consent text has changed since it was shown.", "outdated")

    screened_out = is_screened_out(experiment, background or {})
    experiment.participants_started += 1
    experiment.save(update_fields=["participants_started"])
    participant = experiment.participants.create(
        number=experiment.participants_started,
        start_key=start_key,
        platform_id=platform_id,
        background=background or {},
        on_paper=on_paper,
        gives_way=gives_way,
        state=Participant.State.SCREENED_OUT if screened_out else Participant.State.STARTED,
        place=place,
        lists=lists_at(materials_of(experiment), experiment.seed, place),
        seed=derived_seed(experiment.seed, "order", experiment.participants_started),
        revision=experiment.revision,
        consent=experiment.consent_texts.get_or_create(text=consent)[0],
    )
    if not screened_out:
        participant.add_trials(
            NewTrial(item.sentences[0].id, item.sentences[1].id if experiment.is_forced_choice else None)
            for item in trial_items(experiment, place, participant.seed)
        )
    return participant
