"""A sample of a part's trials for each place.

A pool is shuffled and read round and round, each place taking the next stretch. So the places that are filled judge
every item equally often, to within one. No count is kept, and whoever takes a drop-out's place gets the same items.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from heapq import merge
from itertools import islice
from math import ceil, gcd
from random import Random
from typing import NamedTuple

from experiments.design.materials import ContrastMaterials, Materials, PartMaterials, Stimulus

from .seats import Seat
from .seeded import derived_seed, shuffled


class PoolEntry(NamedTuple):
    """A position on every list of a contrast, or among the part's other stimuli."""

    contrast: ContrastMaterials | None
    position: int


@dataclass(frozen=True, eq=False)
class Pool:
    """Entries that have the same number of lists. A run of places reads one stretch, and so covers each list."""

    list_count: int
    strata: list[list[PoolEntry]]  # by condition or role
    size: int


@lru_cache(maxsize=32)
def _pools(part: PartMaterials) -> list[Pool]:
    strata: dict[int, dict[Hashable, list[PoolEntry]]] = defaultdict(lambda: defaultdict(list))
    for contrast in part.contrasts:
        for position, stimulus in enumerate(contrast.by_list.get(1, [])):
            if part.showing(stimulus.key)[0] is stimulus:  # One that contrasts share is in the pool once.
                strata[contrast.list_count][contrast.index, stimulus.condition].append(PoolEntry(contrast, position))
    always = set(part.always_given)
    for position, stimulus in enumerate(part.others):
        if stimulus not in always:
            strata[1][stimulus.source.role].append(PoolEntry(None, position))
    return [Pool(lists, list(own.values()), sum(map(len, own.values()))) for lists, own in strata.items()]


@lru_cache(maxsize=64)
def _interleaved(pool: Pool, seed: int) -> list[PoolEntry]:
    """Shuffled so that any stretch has each condition, and the fillers, in proportion."""
    generator = Random(seed)
    placed = []
    for stratum in pool.strata:
        offset = generator.random()
        placed += [((rank + offset) / len(stratum), entry) for rank, entry in enumerate(shuffled(stratum, generator))]
    placed.sort(key=lambda pair: pair[0])
    return [entry for _, entry in placed]


def _shares(pools: list[Pool], count: int) -> list[int]:
    """In proportion to the pools' sizes, and adding up to the count. A larger count never gives a pool less."""

    def turns(pool: Pool) -> Iterator[tuple[float, Pool]]:
        return (((rank + 0.5) / pool.size, pool) for rank in range(pool.size))

    in_turn = merge(*map(turns, pools), key=lambda turn: turn[0])
    taken = Counter(pool for _, pool in islice(in_turn, count))
    return [taken[pool] for pool in pools]


def _stretch(seat: Seat, parts: list[PartMaterials], pool: Pool, length: int) -> list[PoolEntry]:
    """`parts` are those that share it."""
    reader = seat.turn // pool.list_count
    is_for_one_group = bool(seat.assigned_group) and all(part.settings.group == seat.assigned_group for part in parts)
    if not is_for_one_group:
        reader = reader * seat.materials.group_count + seat.place % seat.materials.group_count
    # It is shuffled again whenever a stretch ends exactly where the pool does, so that items keep no fixed company.
    round_number, step = divmod(reader, pool.size // gcd(pool.size, length))
    seed = derived_seed(seat.seed, "sample", sorted(parts[0].settings.contents), seat.asked_group, round_number)
    order = _interleaved(pool, seed)
    return [order[(step * length + offset) % pool.size] for offset in range(length)]


def sampled(seat: Seat, part: PartMaterials) -> list[Stimulus]:
    """Parts that must not repeat each other share one stretch, and each takes its own piece of it."""
    pieces = seat.materials.pieces
    sharing = seat.materials.sharing_a_draw(part)
    first = sharing[0]
    pools = _pools(first)
    lengths = _shares(pools, max(pieces[other].stop for other in sharing))
    starts = _shares(pools, pieces[part].start)
    stops = _shares(pools, pieces[part].stop)
    stimuli = list(first.always_given)
    for pool, length, start, stop in zip(pools, lengths, starts, stops, strict=True):
        for contrast, position in _stretch(seat, sharing, pool, length)[start:stop]:
            listed = contrast.by_list.get(seat.lists[contrast.index], []) if contrast else first.others
            stimuli += listed[position : position + 1]  # A draft's list may have a gap there.
    return stimuli


def places_needed(materials: Materials, part: PartMaterials, judgments: int) -> int | None:
    """For each trial of a part that shares no stretch to be judged so often. None if the sample never reaches some."""
    pools = _pools(part)
    shares = _shares(pools, materials.trial_count(part) - len(part.always_given))
    if not all(shares):
        return None
    places = 0
    for pool, share in zip(pools, shares, strict=True):
        readers = ceil(judgments * pool.size / share)
        if part.settings.group not in materials.design.groups:
            readers = ceil(readers / materials.group_count)
        places = max(places, readers * pool.list_count * materials.group_count)
    return places
