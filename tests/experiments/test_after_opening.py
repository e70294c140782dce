"""Corrections to questions and names, and what later edits leave of background answers."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from surveys.models import Participant
from surveys.taking.paper import enter_sheet

from ..conftest import signed_in
from ..studies import GAP, THAT, csv_rows, design

REGION = {"key": "region", "type": "choice", "text": "Where?", "options": ["Nroth", "South"]}
AGE = {"key": "age", "type": "number", "text": "Age?"}
TOWN = {"key": "town", "type": "text", "text": "Town?"}
ASKED = {"text": "Ann left.", "question": "Did Ann laeve?", "question_answer": True}


def reopened(study):
    """The address of a copy that has been through an archive."""
    archive = SimpleUploadedFile("a.zip", study.download("archive.zip?answers=1"))
    answer = study.researcher.post("/api/archives/", {"file": archive}, format="multipart")
    assert answer.status_code == 201, answer.json()
    return f"/api/experiments/{answer.json()['id']}/"


def test_a_questions_typo_is_corrected_for_those_who_start_later(survey, owner, visitor):
    study = survey({"contrasts": [{"sets": [[ASKED, "Left Ann."]]}]})
    early = study.start().json()
    assert owner.patch(f"{study.url}sentences/1/", {"question": "Did Ann leave?"}).status_code == 200
    assert "Did Ann leave?" in str(study.start().json())
    assert visitor.get(f"/api/participants/{early['token']}/").json() == early
    assert b"Did Ann leave?" in study.download("materials.csv")
    assert owner.get(reopened(study)).json()["contrasts"][0]["sets"][0][0]["question"] == "Did Ann leave?"
    for number, question in ((1, ""), (2, "New?")):
        assert owner.patch(f"{study.url}sentences/{number}/", {"question": question}).status_code == 400


def test_a_stale_correction_undoes_no_other_and_keeps_what_was_typed(survey, owner):
    study = survey({"contrasts": [{"sets": [[ASKED, "Left Ann."]]}]})
    form = {prefix + key: ASKED[key] for prefix in ("", "shown_") for key in ("text", "question")}
    address = f"/experiments/{study.id}/sentences/1/"
    owner.post(address, form | {"text": "Anne left."}, format="multipart")
    owner.post(address, form | {"question": "Did she?"}, format="multipart")
    page = owner.post(address, form | {"text": "Annie left."}, format="multipart").text
    assert "corrected to “Anne left.”" in page
    assert "Annie left.</textarea>" in page
    assert owner.get(study.url).json()["contrasts"][0]["sets"][0][0] == ASKED | {
        "text": "Anne left.",
        "question": "Did she?",
    }


def test_new_names_reach_the_csv_the_results_and_the_archive(survey, owner, results):
    document = design(sets=4)
    document["contrasts"][0] |= {"name": "", "starred": [["present"]]}
    study = survey(document)
    study.take(people=4)
    before = results(study)["contrasts"][0]["effects"][0]
    renaming = {"factor": "That", "name": "Comp", "levels": {"present": "overt"}}
    assert owner.patch(f"{study.url}factors/", renaming).json()["contrasts"][0]["starred"] == [["overt"]]
    assert {(row["contrast"], row["Comp"], row["response"]) for row in study.rows()} == {
        ("Comp", "absent", "1"),
        ("Comp", "overt", "0"),
    }
    after = results(study)["contrasts"][0]["effects"][0]
    assert (before["term"], after["term"], after["p"]) == ("That", "Comp", before["p"])
    assert owner.get(reopened(study)).json()["contrasts"] == owner.get(study.url).json()["contrasts"]


@pytest.mark.parametrize(
    "renaming",
    [{"name": "Gap"}, {"name": "A:B"}, {"name": ""}, {"levels": {"absent": "present"}}, {"levels": {"x": "y"}}],
)
def test_names_that_would_confuse_are_refused(survey, owner, renaming):
    study = survey(factors=[THAT, GAP])
    before = owner.get(study.url).json()
    assert owner.patch(f"{study.url}factors/", {"factor": "That", **renaming}).status_code == 400
    assert owner.get(study.url).json() == before


def test_a_renaming_sent_twice_is_no_error(survey, owner):
    study = survey()
    form = {"factor": "That", "name": "Comp", "shown_level": THAT["levels"], "level": ["null", "overt"]}
    address = f"/experiments/{study.id}/rename/"
    assert [owner.post(address, form, format="multipart").status_code for _ in range(2)] == [302, 302]
    assert owner.get(study.url).json()["contrasts"][0]["factors"][0]["levels"] == ["null", "overt"]


def test_a_viewer_of_a_draft_is_told_that_it_is_one(owner):
    pk = owner.post("/api/experiments/", design()).json()["id"]
    viewer = signed_in("viewer@example.org")
    owner.post(f"/api/experiments/{pk}/shares/", {"email": "viewer@example.org", "access": "viewer"})
    page = viewer.get(f"/experiments/{pk}/sentences/").text
    assert "This is a draft" in page
    assert "has opened" not in page


@pytest.mark.parametrize(
    "questions",
    [
        [REGION | {"options": ["North", "South"]}, AGE, TOWN],
        [REGION | {"key": "area"}, AGE | {"key": "years"}, TOWN | {"key": "city"}],
        [REGION | {"type": "text", "options": []}, AGE | {"type": "text"}, REGION | {"key": "town"}],
        [],
    ],
)
def test_no_edit_erases_background_answers_and_typed_ones_still_go(survey, owner, questions):
    study = survey(questions=[REGION, AGE, TOWN])
    study.finish(study.start(background={"region": "Nroth", "age": 30, "town": "12 Elm Street"}).json())
    assert owner.patch(study.url, {"questions": questions}).status_code == 200
    assert csv_rows(study.download("participants.csv"))[0]["about_town"] == "12 Elm Street"
    copy = reopened(study)
    owner.post(f"{study.url}close/")
    for url in (copy, study.url):
        assert owner.post(f"{url}anonymise/").status_code == 204
        assert owner.get(f"{url}participants/").json()["results"][0]["background"] == {"region": "Nroth", "age": 30}


def test_a_page_from_before_a_correction_is_screened_by_what_it_offered(survey, owner):
    study = survey(questions=[REGION | {"admit": ["Nroth"]}])
    owner.patch(study.url, {"questions": [REGION | {"options": ["North", "South"], "admit": ["North"]}]})
    statuses = [study.start(background={"region": one}).status_code for one in ("Nroth", "North", "South", "West")]
    assert statuses == [201, 201, 409, 400]


def test_saving_a_sheet_again_keeps_answers_that_its_form_no_longer_offers(survey, owner):
    study = survey(sets=1, questions=[REGION, AGE])
    owner.post(f"{study.url}sheets/", {"count": 1})
    sheet = Participant.objects.get()
    typed = {1: ("y", ""), 2: ("n", "")}
    enter_sheet(sheet, typed, {"region": "Nroth", "age": 30})
    owner.patch(study.url, {"questions": [REGION | {"options": ["North", "South"]}]})
    enter_sheet(Participant.objects.get(), typed, {})
    assert Participant.objects.get().background == {"region": "Nroth", "age": 30}
