import pytest

from experiments.models import Experiment
from minijudge_web.accounts.models import ApiToken

from ..studies import GAP, THAT, design


def contrast(**changes):
    return {"contrasts": [{"factors": [THAT], "sets": [["A.", "B."]], **changes}]}


def test_a_token_signs_in(owner, visitor):
    assert visitor.get("/api/experiments/").status_code == 401
    token = ApiToken.issue(owner.user, "test")
    assert visitor.get("/api/experiments/", headers={"Authorization": f"Token {token}"}).status_code == 200
    assert (
        visitor.get(
            "/api/experiments/", headers={"Authorization": f"Token {ApiToken.objects.get().digest}"}
        ).status_code
        == 401
    )


def test_what_is_fetched_can_be_sent_back(owner):
    document = design(
        factors=[THAT, GAP], fillers=2, practice=[{"text": "Try.", "context": "Say:", "expected": "good"}]
    )
    first = owner.post("/api/experiments/", document).json()
    second = owner.post("/api/experiments/", first).json()
    assert {key for key in first if first[key] != second[key]} == {"id", "slug", "created_at"}
    assert first["contrasts"][0]["sets"] == document["contrasts"][0]["sets"]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (contrast(sets=[["A.", "B."], ["C."]]), "Set 2 needs 2 sentences"),
        (contrast(sets=[["A.", " "]]), "can't be blank"),
        (contrast(sets=[["A.", 7]]), "must be text"),
        (contrast(sets=[["A.", "B\x00"]]), "U+0000"),
        (contrast(sets=[["A.", "B" * 2001]]), "at most 2,000"),
        (contrast(sets=[["A.", "B."]] * 30_001), "60,002 sentences"),
        (contrast(factors=[THAT, THAT]), "Two factors are called"),
        (contrast(factors=[{"name": "F", "levels": ["a", "a"]}]), "twice"),
        (contrast(factors=[{"name": n, "levels": list("abc")} for n in "FGH"]), "27 conditions"),
        (contrast(predicted="maybe"), "no level"),
        (contrast() | {"task": "yes-no", "distribution": "snap"}, "always forced choice"),
        (contrast() | {"task": "forced-choice", "fillers": ["Alone."]}, "a pair of sentences"),
        (contrast() | {"participant": 6}, "Unknown field"),
        (contrast() | {"participants": 0}, "greater than or equal to 1"),
        ([], "Expected a dictionary"),
    ],
)
def test_bad_designs_name_the_cause_and_save_nothing(owner, document, message):
    response = owner.post("/api/experiments/", document)
    assert response.status_code == 400
    assert message in str(response.json())
    assert not Experiment.objects.exists()


def test_a_draft_with_a_gap_cannot_open_until_it_is_mended(owner):
    url = f"/api/experiments/{owner.post('/api/experiments/', contrast(sets=[['A.', None]])).json()['id']}/"
    assert "Set 1 has no sentence for “present”" in owner.post(f"{url}open/").json()["design"][0]
    assert owner.patch(url, contrast()).status_code == owner.post(f"{url}open/").status_code == 200


def test_opening_fixes_the_design_but_not_the_settings(survey, owner):
    study = survey()
    assert owner.patch(study.url, contrast()).status_code == 409
    assert owner.patch(study.url, owner.get(study.url).json() | {"participants": 30}).json()["participants"] == 30


def test_deleting_ends_the_survey_and_can_be_undone(survey, owner):
    study = survey()
    study.take()
    owner.delete(study.url)
    assert study.start().status_code == owner.get(study.url).status_code == 404
    owner.post(f"/experiments/{study.id}/restore/")
    assert len(study.rows()) == 4


def test_repeating_snap_on_the_same_sentences_is_flagged(survey, owner):
    first = survey(sets=5, distribution="snap")
    first.take()
    second = survey(sets=5, distribution="snap")
    assert [[p["code"] for p in owner.get(f"{s.url}problems/").json()] for s in (first, second)] == [
        [],
        ["repeated-snap"],
    ]


def test_saving_a_draft_takes_no_query_for_each_sentence(owner, django_assert_max_num_queries):
    url = f"/api/experiments/{owner.post('/api/experiments/', design(sets=100)).json()['id']}/"
    with django_assert_max_num_queries(70):
        assert owner.patch(url, {"fillers": ["One more."]}).status_code == 200
