"""Which parts and sentences a place in the survey gets, and on which sides."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from experiments.design.materials import Materials, PartMaterials, Shown, Stimulus

from .ordering import as_written, in_order
from .sampling import sampled
from .seats import Seat
from .seeded import derived_seed, shuffled


class Dealt(NamedTuple):
    """One trial, before it is stored."""

    part: PartMaterials
    stimulus: Stimulus
    shown: Shown


@dataclass(frozen=True)
class _Batch:
    """Stimuli whose sides are balanced together."""

    stimuli: list[Stimulus]
    index: int
    list_number: int
    run: int  # how many earlier places had this list


def _batches(seat: Seat, part: PartMaterials) -> list[_Batch]:
    contrasts = seat.materials.contrasts
    if part.is_sampled:
        return [_Batch(sampled(seat, part), len(contrasts), 1, seat.place)]
    batches = []
    for contrast in part.contrasts:
        number = seat.lists[contrast.index]
        run = seat.turn // contrast.list_count
        batches.append(_Batch(contrast.by_list.get(number, []), contrast.index, number, run))
    return [*batches, _Batch(part.others, len(contrasts), 1, seat.turn)]


def arranged(seat: Seat, part: PartMaterials) -> dict[Stimulus, Shown]:
    """Everything that the seat is shown in this part, each once, with its sentences in the order shown."""
    arrangement: dict[Stimulus, Shown] = {}
    seen: set[Shown] = set()
    for batch in _batches(seat, part):
        unseen = list({one.key: one for one in batch.stimuli if one.key not in seen}.values())
        first_side = len(seen) + batch.run + batch.list_number + seat.seed
        seen.update(stimulus.key for stimulus in unseen)
        if part.task.compares:
            # Sides take turns within each condition, and the next person on the list gets the next side.
            sides = Random(derived_seed(seat.seed, "sides", batch.index, batch.list_number, batch.run // 2))
            unseen = shuffled(unseen, sides)
            unseen.sort(key=lambda stimulus: (stimulus.source.role, stimulus.condition))
        for turn, stimulus in enumerate(unseen):
            shift = (first_side + turn) % len(stimulus.numbers)
            arrangement[stimulus] = stimulus.numbers[shift:] + stimulus.numbers[:shift]
    return arrangement


def trials_at(seat: Seat, order_seed: int) -> list[Dealt]:
    trials = []
    for part in seat.parts:
        arrangement = arranged(seat, part)
        seed = derived_seed(order_seed, "part", part.index) if part.index else order_seed
        ordered = in_order(list(arrangement), seed) if part.settings.shuffled else as_written(list(arrangement))
        trials += [Dealt(part, stimulus, arrangement[stimulus]) for stimulus in ordered]
    return trials


def seat_for_list(materials: Materials, seed: int, list_number: int) -> Seat:
    """For a preview. Lists are counted through each assigned group, and then through each group that is asked."""
    asked, place = divmod(list_number - 1, materials.version_count // len(materials.asked_groups))
    return Seat(materials, seed, place, materials.asked_groups[asked])
