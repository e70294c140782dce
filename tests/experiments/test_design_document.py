"""The typed design: what it takes, what it refuses, and what it keeps."""

import jsonschema
import pytest

from experiments.models import Experiment

from ..studies import design

WORDS = {
    "task": "likert",
    "participants": 30,
    "items": [{"text": "blick", "attributes": {"bigram": -3.2, "onset": "bl"}}, "bnick"],
    "practice": ["plim"],
    "parts": [
        {"name": "warm-up", "intro": "First, one to try.", "contents": ["practice"]},
        {"name": "words", "contents": ["items"], "sample": 1},
    ],
}


def with_part(**part):
    return design(parts=[{"name": "one", "contents": ["main"], **part}])


def test_parts_and_items_come_back_as_they_were_sent(owner):
    created = owner.post("/api/experiments/", WORDS).json()
    assert {key: created[key] for key in WORDS} == WORDS
    url = f"/api/experiments/{created['id']}/"
    assert owner.patch(url, created).json() == created
    assert owner.post(f"{url}duplicate/").status_code == 201
    assert Experiment.objects.first().design.parts == Experiment.objects.last().design.parts


@pytest.mark.parametrize("document", [WORDS, design(fillers=2, checks=[{"text": "Say yes.", "expected": "good"}])])
def test_the_schema_allows_what_is_sent_and_what_comes_back(owner, document):
    schema = {"$ref": "#/components/schemas/Design", "components": owner.get("/api/schema/").json()["components"]}
    jsonschema.validate(document, schema)
    jsonschema.validate(owner.post("/api/experiments/", document).json(), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document | {"participants": 0}, schema)


def test_numbers_are_taken_as_names_and_digits_as_numbers(owner):
    document = design(factors=[{"name": "Length", "levels": [1, 2], "between_speakers": "false"}], participants="6")
    created = owner.post("/api/experiments/", document | {"closes_at": "2999-01-01T12:00"}).json()
    assert (created["contrasts"][0]["factors"][0]["levels"], created["participants"]) == (["1", "2"], 6)


def test_each_wrong_key_gets_its_own_message(owner):
    errors = owner.post("/api/experiments/", design(participants="many", exclusion_rules={"speed": 1})).json()
    assert errors == {
        "participants": ["Participants must be a whole number."],
        "exclusion_rules": ["Exclusion rules has no field “speed”."],
    }


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({}, "at least one contrast, or a list of items"),
        (with_part(contents=["mian"]), "Part “one”: There is no “mian”"),
        (with_part(sample=0), "Parts 1, sample must be greater than or equal to 1"),
        (with_part(task="guess"), "no task called “guess”"),
        (with_part(task="options"), "2 to 8 different options"),
        (with_part(task="multiple-choice"), "needs three to eight levels"),
        (with_part(display="words"), "Give a time"),
        (with_part(keys=["f"]), "takes 2 keys"),
        (with_part(keys=["F", "f"]), "Two answers have the key f"),
        (with_part(group="A"), "no group “A”"),
        (with_part(fresh=True), "need a sample"),
        (with_part(questions=["native"]), "Make it two parts"),
        (with_part(follow_ups=[{"key": "x", "prompt": "Which?", "task": "forced-choice"}]), "shows no sentences"),
        (design(questions=[{"key": "native_language", "groups": True}]), "can define groups"),
        ({"items": [{"text": "a", "attributes": {"score": [1]}}]}, "must be text or a number"),
        ({"items": [{"text": "a", "attributes": {"score": 1e300}}]}, "too large a number"),
    ],
)
def test_bad_parts_name_the_cause_and_save_nothing(owner, document, message):
    response = owner.post("/api/experiments/", document)
    assert response.status_code == 400
    assert message in str(response.json())
    assert not Experiment.objects.exists()


@pytest.mark.parametrize(
    ("document", "code"),
    [
        (with_part() | {"fillers": ["Left out."]}, "in-no-part"),
        (with_part(prompt="Is {name} sure?"), "missing-attribute"),
        (with_part(task="magnitude"), "no-reference"),
        (with_part(feedback="once"), "no-feedback"),
    ],
)
def test_an_unfinished_outline_is_saved_but_cannot_open(owner, document, code):
    url = f"/api/experiments/{owner.post('/api/experiments/', document).json()['id']}/"
    assert code in [problem["code"] for problem in owner.get(f"{url}problems/").json() if problem["blocking"]]
    assert owner.post(f"{url}open/").status_code == 400


def test_parts_follow_a_contrast_that_is_renamed(owner):
    created = owner.post("/api/experiments/", with_part()).json()
    renamed = [created["contrasts"][0] | {"name": "islands"}]
    updated = owner.patch(f"/api/experiments/{created['id']}/", {"contrasts": renamed}).json()
    assert updated["parts"][0]["contents"] == ["islands"]


def test_two_people_can_edit_one_part(owner):
    created = owner.post("/api/experiments/", with_part()).json()
    (part,) = created["parts"]
    for change in ({"intro": "Hello."}, {"fixation_ms": 500}):
        edit = {"base": {"parts": [part]}, "changes": {"parts": [part | change]}}
        merged = owner.post(f"/api/experiments/{created['id']}/merge/", edit).json()
    assert merged["parts"] == [part | {"intro": "Hello.", "fixation_ms": 500}]


def test_a_switch_can_be_written_as_a_word(owner):
    factor = {"name": "That", "levels": ["absent", "present"], "between_speakers": "yes", "between_sets": "off"}
    contrast = {"factors": [factor], "sets": [["One.", "Two."]]}
    created = owner.post("/api/experiments/", {"contrasts": [contrast], "exclusion_rules": {"non_native": "y"}}).json()
    assert created["contrasts"][0]["factors"] == [factor | {"between_speakers": True, "between_sets": False}]
    assert created["exclusion_rules"]["non_native"] is True
