"""What a place in the survey decides: its assigned group, its lists, and the order of its parts."""

from dataclasses import dataclass
from functools import cached_property
from random import Random

from experiments.design.materials import Materials, PartMaterials

from .seeded import derived_seed, shuffled


def balanced_orders(count: int) -> list[list[int]]:
    """A Williams design: each thing comes equally often in each position, and straight after each other thing."""
    first = [(step + 1) // 2 if step % 2 else -(step // 2) for step in range(count)]
    orders = [[(thing + shift) % count for thing in first] for shift in range(count)]
    if count % 2:
        orders += [order[::-1] for order in orders]
    return orders


@dataclass(frozen=True)
class Seat:
    """One place, in one experiment. Each group that is asked for has places of its own, counted from 0."""

    materials: Materials
    seed: int  # the experiment's
    place: int
    asked_group: str = ""

    @property
    def turn(self) -> int:
        """How many earlier places are in the same assigned group."""
        return self.place // self.materials.group_count

    @property
    def assigned_group(self) -> str:
        groups = self.materials.design.groups
        return groups[self.place % len(groups)] if groups else ""

    @cached_property
    def lists(self) -> list[int]:
        """A list for each contrast. Every run of as many turns as there are lists has each list once."""
        lists = []
        for index, count in enumerate(self.materials.list_counts):
            run, step = divmod(self.turn, count)
            order = list(range(count))
            # After the first contrast each run is shuffled anew, or one contrast's list would decide another's.
            if index and not self.materials.design.dealing.one_set_each:
                order = shuffled(order, Random(derived_seed(self.seed, "lists", index, run)))
            lists.append(order[step] + 1)
        return lists

    @cached_property
    def parts(self) -> list[PartMaterials]:
        """Those for its groups, in its order."""
        parts = self.materials.parts_for(self.assigned_group, self.asked_group)
        movable = [part for part in parts if part.settings.balanced]
        if not movable:
            return parts
        orders = balanced_orders(len(movable))
        # Adding the two crosses every order with every list, and keeps both even from the first few people on.
        run, step = divmod(self.turn, self.materials.list_counts[0])
        moved = (movable[index] for index in orders[(run + step) % len(orders)])
        return [next(moved) if part.settings.balanced else part for part in parts]
