"""Two people edit one draft. `mine` saves second, from a copy that was fetched before `theirs` was saved."""

import random
from copy import deepcopy

import pytest

from ..studies import GAP, THAT, design, sets_of

KEYS = ("contrasts", "fillers", "practice", "checks")
A, B, C = sets_of(3, 2)


class Draft:
    def __init__(self, client, document):
        self.client = client
        created = client.post("/api/experiments/", document).json()
        self.url = f"/api/experiments/{created['id']}/"
        self.base = {key: created[key] for key in KEYS}

    def edited(self, **parts):
        document = deepcopy(self.base)
        for key, value in parts.items():
            (document if key in KEYS else document["contrasts"][0])[key] = value
        return document

    def theirs(self, **parts):
        assert self.client.patch(self.url, self.edited(**parts)).status_code == 200

    def mine(self, options=None, **parts):
        body = {"base": self.base, "changes": self.edited(**parts), **(options or {})}
        return self.client.post(f"{self.url}merge/", body)

    def contrasts(self):
        return self.client.get(self.url).json()["contrasts"]


@pytest.fixture
def draft(owner):
    return Draft(owner, design(sets=3, fillers=2))


def choosing(refusal, side):
    return {"choices": {clash["key"]: side for clash in refusal.json()["clashes"]}}


@pytest.mark.parametrize(
    ("theirs", "mine", "merged"),
    [
        ([["T.", A[1]], B, C], [A, B, [C[0], "M."]], [["T.", A[1]], B, [C[0], "M."]]),
        ([A, ["T.", B[1]], C], [A, [B[0], "M."], C], [A, ["T.", "M."], C]),
        ([A, B, C, ["T.", "U."]], [A, B, C, ["M.", "N."]], [A, B, C, ["T.", "U."], ["M.", "N."]]),
        ([B, C], [A, B, ["M.", "N."]], [B, ["M.", "N."]]),
        ([["T.", "U."], A, B, C], [A, ["M.", B[1]], C], [["T.", "U."], A, ["M.", B[1]], C]),
        ([A, [C[0], "T."]], [A, B, ["M.", C[1]]], [A, ["M.", "T."]]),
        ([A, ["T.", B[1]], C], [C, B, A], [C, ["T.", B[1]], A]),
        ([A, B, C, ["Same.", None]], [B, C, ["Same.", None]], [B, C, ["Same.", None]]),
        ([A], [B, C], [[None, None]]),
        (
            [[{"text": A[0], "context": "T."}, A[1]], B, C],
            [["M.", A[1]], B, C],
            [[{"text": "M.", "context": "T."}, A[1]], B, C],
        ),
    ],
)
def test_changes_to_different_things_merge(draft, theirs, mine, merged):
    draft.theirs(sets=theirs)
    answer = draft.mine(sets=mine)
    assert answer.status_code == 200, answer.json()
    assert draft.contrasts()[0]["sets"] == merged
    draft.mine(sets=mine)  # again, as after a lost answer
    assert draft.contrasts()[0]["sets"] == merged


@pytest.mark.parametrize("seed", range(25))
def test_no_edit_to_a_set_of_ones_own_is_lost(owner, seed):
    chance = random.Random(seed)
    sets = sets_of(12, 2)
    draft = Draft(owner, design(sets=12))
    editors = [chance.choice(["theirs", "mine", "nobody"]) for _ in sets]
    outcomes = []
    for number, (first, second) in enumerate(sets):
        retyped = [f"{first} Really.", f"{second} Really."]
        outcomes.append(
            chance.choice([[], [[first, f"New {number}."]], [retyped], [sets[number], [f"{number}!", None]]])
        )

    def edited_by(*names):
        parts = zip(editors, outcomes, sets, strict=True)
        return [one for editor, outcome, old in parts for one in (outcome if editor in names else [old])]

    draft.theirs(sets=edited_by("theirs"))
    assert draft.mine(sets=edited_by("mine")).status_code == 200
    assert sorted(draft.contrasts()[0]["sets"], key=str) == sorted(edited_by("theirs", "mine"), key=str)


@pytest.mark.parametrize(("side", "kept"), [("mine", "M."), ("theirs", "T.")])
def test_a_clash_saves_nothing_until_one_is_chosen(draft, side, kept):
    draft.theirs(sets=[["T.", A[1]], B, ["Also T.", C[1]]])
    mine = [["M.", A[1]], ["Also M.", B[1]], C]
    refusal = draft.mine(sets=mine)
    [clash] = refusal.json()["clashes"]
    assert (refusal.status_code, clash["place"], clash["mine"], clash["theirs"]) == (
        409,
        "main, set 1 (absent)",
        "M.",
        "T.",
    )
    assert draft.contrasts()[0]["sets"][1] == B
    assert draft.mine(choosing(refusal, side), sets=mine).json()["merged"]
    assert [first for first, _ in draft.contrasts()[0]["sets"]] == [kept, "Also M.", "Also T."]


def test_a_choice_does_not_overrule_a_later_change(draft):
    draft.theirs(fillers=["T.", "Filler 1."])
    refusal = draft.mine(fillers=["M.", "Filler 1."])
    draft.theirs(fillers=["Later.", "Filler 1."])
    assert draft.mine(choosing(refusal, "mine"), fillers=["M.", "Filler 1."]).json()["clashes"][0]["theirs"] == "Later."


def test_removing_what_another_edited_is_a_clash(draft):
    draft.theirs(sets=[A, ["T.", B[1]], C])
    [clash] = draft.mine(sets=[A, C]).json()["clashes"]
    assert (clash["mine"], clash["theirs"]) == ("(nothing)", f"T. / {B[1]}")


def test_a_star_follows_a_level_that_another_renamed(draft):
    draft.theirs(name="Renamed", factors=[{"name": "That", "levels": ["no", "yes"]}])
    draft.mine(starred=[["present"]])
    assert [(one["name"], one["starred"]) for one in draft.contrasts()] == [("Renamed", [["yes"]])]


def test_a_sentence_follows_its_column_when_another_adds_a_factor(draft):
    draft.theirs(factors=[THAT, GAP], sets=[[a, None, b, None] for a, b in (A, B, C)])
    draft.mine(sets=[A, [B[0], "M."], C])
    assert draft.contrasts()[0]["sets"][1] == [B[0], None, "M.", None]


def test_an_edit_in_a_column_that_another_removed_can_be_kept_beside_it(draft):
    draft.theirs(factors=[{"name": "That", "levels": ["other", "absent"]}], sets=[[None, a] for a, _ in (A, B, C)])
    mine = [A, [B[0], "M."], C]
    draft.mine(choosing(draft.mine(sets=mine), "both"), sets=mine)
    assert [(one["name"], one["sets"][1]) for one in draft.contrasts()] == [
        ("main", [None, B[0]]),
        ("main (2)", mine[1]),
    ]


def test_two_new_contrasts_of_one_name_are_both_kept(draft):
    draft.theirs(contrasts=[*draft.base["contrasts"], {"name": "Contrast 2", "sets": [["T.", "U."]]}])
    draft.mine(contrasts=[*draft.base["contrasts"], {"name": "Contrast 2", "sets": [["M.", "N."]]}])
    assert [one["sets"][0][0] for one in draft.contrasts()] == [A[0], "T.", "M."]


def test_a_changed_setting_is_no_conflict(draft, owner):
    owner.patch(draft.url, {"distribution": "latin-square"})
    answer = draft.mine(sets=[A, B]).json()
    assert (answer["distribution"], answer["merged"], answer["contrasts"][0]["sets"]) == ("latin-square", False, [A, B])


def test_after_opening_only_rewording_can_be_saved_and_only_when_asked(draft, owner):
    owner.post(f"{draft.url}open/")
    assert draft.mine({"as_corrections": True}, sets=[A, B]).json()["correctable"] is False
    reworded = {"sets": [A, [B[0], "M."], C], "fillers": ["Filler 0.", "N."]}
    assert draft.mine(**reworded).json()["correctable"] is True
    assert draft.contrasts()[0]["sets"] == [A, B, C]
    answer = draft.mine({"as_corrections": True}, **reworded).json()
    assert (answer["contrasts"][0]["sets"], answer["fillers"]) == (reworded["sets"], reworded["fillers"])
    assert f"“{B[1]}”</bdi> (corrected by" in owner.get(f"{draft.url.removeprefix('/api')}sentences/").text


@pytest.mark.parametrize(
    "body",
    [
        [],
        {"changes": {"title": "A"}},
        {"base": {}, "changes": {"title": "A"}},
        {"base": {"nonsense": 1}, "changes": {"nonsense": 2}},
        {"base": {"contrasts": 7}, "changes": {"contrasts": []}},
        {"base": {"title": "A"}, "changes": {"title": "B"}, "choices": {"x": "neither"}},
    ],
)
def test_a_malformed_merge_is_400(draft, owner, body):
    assert owner.post(f"{draft.url}merge/", body).status_code == 400


@pytest.mark.parametrize(
    "part",
    [
        r'"task": "\ud800"',
        r'"questions": [{"key": "a", "text": "A?", "type": "\ud800"}]',
        r'"\ud800": 1',
        r'"wording": {"\ud800": "A"}',
        r'"fillers": [{"\ud800": "A"}]',
        r'"recruitment": {"platform": "\udfff"}',
    ],
)
def test_half_a_surrogate_pair_is_400(draft, owner, part):
    requests = [
        ("POST", "/api/experiments/", f'{{"contrasts": [{{"sets": [["A.", "B."]]}}], {part}}}'),
        ("PATCH", draft.url, f"{{{part}}}"),
        ("POST", f"{draft.url}merge/", f'{{"base": {{{part}}}, "changes": {{{part}}}}}'),
        ("PATCH", f"{draft.url}factors/", f"{{{part}}}"),
    ]
    assert [owner.generic(*request, "application/json").status_code for request in requests] == [400] * 4
