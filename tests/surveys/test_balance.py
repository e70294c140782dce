"""Lists, sides and orders over many random designs."""

import random
from collections import Counter
from itertools import pairwise

import pytest

from experiments.design.materials import Materials
from experiments.design.reading import read_design
from surveys.assignment.dealing import arranged
from surveys.assignment.ordering import in_order
from surveys.assignment.seats import Seat

from ..studies import THAT, sets_of


def random_materials(generator):
    paired = generator.random() < 0.3
    contrasts = []
    for number in range(generator.randint(1, 3)):
        shape = [2] * paired + [generator.choice([2, 2, 3]) for _ in range(generator.randint(1 - paired, 2 - paired))]
        factors = [{"name": f"F{index}", "levels": list("abc"[:levels])} for index, levels in enumerate(shape)]
        conditions = shape[0] * (shape[1] if len(shape) > 1 else 1)
        contrasts.append(
            {
                "name": str(number),
                "factors": factors,
                "sets": sets_of(generator.randint(1, 9), conditions, f"{number} "),
            }
        )

    def items(name, most):
        return [
            {"sentences": [f"{name} {n} {side}" for side in "ab"[: 1 + paired]], "expected": "good"}
            for n in range(generator.randint(0, most))
        ]

    document = {
        "task": "forced-choice" if paired else "yes-no",
        "distribution": generator.choice(["all", "latin-square", "between"]),
        "contrasts": contrasts,
        "fillers": items("Filler", generator.choice([0, 4, 60])),
        "practice": items("Practice", 2),
        "checks": items("Check", 2),
    }
    return Materials(read_design(document))


@pytest.mark.parametrize("seed", range(60))
def test_orders_keep_every_rule_that_the_materials_allow(seed):
    materials = random_materials(random.Random(seed))
    for place in range(4):
        items = list(arranged(Seat(materials, seed, place), materials.parts[0]))
        order = in_order(items, place)
        assert order == in_order(items, place)
        assert sorted(item.key for item in order) == sorted(item.key for item in items)
        roles = [item.source.role for item in order]
        count = Counter(roles)
        assert set(roles[: count["practice"]]) <= {"practice"}
        assert not count["filler"] or roles[count["practice"]] == "filler"
        spacers = max(count["filler"] + count["check"] - 1, 0)
        assert sum(pair == ("target", "target") for pair in pairwise(roles)) == max(count["target"] - 1 - spacers, 0)
        largest = max(Counter(id(item.source) for item in order if item.contrast is not None).values())
        unavoidable = max(2 * largest - count["target"] - 1 - spacers, 0)
        assert sum(one.source is other.source for one, other in pairwise(order)) == unavoidable


@pytest.mark.parametrize("seed", range(60))
def test_sentences_conditions_and_sides_are_balanced(seed):
    materials = random_materials(random.Random(seed))
    (part,) = materials.parts
    dealt = [arranged(Seat(materials, seed, place), part) for place in range(72)]
    for contrast in materials.contrasts:
        own = [{one: shown for one, shown in trials.items() if one.contrast == contrast.index} for trials in dealt]
        firsts = Counter(shown[0] for trials in own for shown in trials.values())
        assert set(firsts.values()) == {72 // contrast.list_count // part.task.sentences_shown}
        for trials in own:
            conditions = Counter(stimulus.condition for stimulus in trials).values()
            assert max(conditions) - min(conditions) <= 1
            predicted_first = sum(shown[0] < shown[-1] for shown in trials.values())
            assert not part.task.compares or abs(2 * predicted_first - len(trials)) <= 1


def test_one_contrasts_list_says_nothing_about_anothers():
    contrasts = [{"name": str(n), "factors": [THAT], "sets": sets_of(2, 2, str(n))} for n in range(3)]
    materials = Materials(read_design({"distribution": "latin-square", "contrasts": contrasts}))
    combinations = Counter(tuple(Seat(materials, 1, place).lists) for place in range(1600))
    assert len(combinations) == 8
    assert max(combinations.values()) < 240
