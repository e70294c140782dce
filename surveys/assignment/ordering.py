"""The order of one participant's trials. It is built directly, so it can neither hang nor break its rules."""

from collections import Counter, defaultdict
from random import Random

from experiments.design.document import Role
from experiments.design.materials import MatchedSet, Stimulus

from .seeded import shuffled


def _with_role(stimuli: list[Stimulus], *roles: Role) -> list[Stimulus]:
    return [stimulus for stimulus in stimuli if stimulus.source.role in roles]


def as_written(stimuli: list[Stimulus]) -> list[Stimulus]:
    return sorted(stimuli, key=lambda stimulus: (stimulus.source.role != Role.PRACTICE, stimulus.key))


def in_order(stimuli: list[Stimulus], seed: int) -> list[Stimulus]:
    """Practice first. Then a filler, with targets apart and a set's sentences apart as far as the materials allow."""
    generator = Random(seed)
    ordered = as_written(_with_role(stimuli, Role.PRACTICE))
    targets = _sets_apart(_with_role(stimuli, Role.TARGET), generator)
    spacers = shuffled(_with_role(stimuli, Role.FILLER, Role.CHECK, Role.ITEM), generator)
    opener = next(iter(_with_role(spacers, Role.FILLER)), None)
    spacers.sort(key=lambda stimulus: stimulus is not opener)

    # Gap n comes before target n. The opening gap is filled first, then those inside a set, then the rest.
    inner = shuffled(range(1, len(targets)), generator)
    inner.sort(key=lambda gap: targets[gap].source is not targets[gap - 1].source)
    spare = [int(generator.random() * (len(targets) + 1)) for _ in spacers]
    in_gap = defaultdict(list)
    for gap, spacer in zip([0, *inner, *spare], spacers, strict=False):
        in_gap[gap].append(spacer)
    for gap, target in enumerate(targets):
        ordered += [*in_gap[gap], target]
    return ordered + in_gap[len(targets)]


def _spread(targets: list[Stimulus], sizes: Counter[MatchedSet], generator: Random) -> list[Stimulus]:
    """Each set over the whole survey: its kth sentence of n falls somewhere in the kth nth. The last comes first."""
    seen: Counter[MatchedSet] = Counter()
    places = {}
    for target in shuffled(targets, generator):
        places[target] = (seen[target.source] + generator.random()) / sizes[target.source]
        seen[target.source] += 1
    return sorted(places, key=lambda target: -places[target])


def _sets_apart(targets: list[Stimulus], generator: Random) -> list[Stimulus]:
    left = Counter(target.source for target in targets)
    largest = max(left.values(), default=0)
    waiting = _spread(targets, left, generator)
    ordered: list[Stimulus] = []
    while waiting:
        previous = ordered[-1].source if ordered else None
        # A set with more than half of what is left must take every other turn from now on.
        crowded = None
        if len(waiting) < 2 * largest:
            crowded = next((source for source, count in left.items() if 2 * count > len(waiting)), None)
        chosen = len(waiting) - 1
        for index in reversed(range(len(waiting))):
            source = waiting[index].source
            if source is not previous and crowded in (None, source, previous):
                chosen = index
                break
        ordered.append(waiting.pop(chosen))
        left[ordered[-1].source] -= 1
    return ordered
