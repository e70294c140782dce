"""Consent, questions, recruitment, endings and erasure."""

import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from analysis.models import Analysis
from experiments.wording import FOLDER, default_wording
from surveys.models import Participant, Trial

from ..studies import GAP, THAT, csv_rows, design

PROLIFIC = {"platform": "prolific", "completion": "DONE123", "screen_out": "OUT456", "no_consent": "NO789"}
SONA_URL = "https://uni.sona-systems.com/webstudy_credit.aspx?experiment_id=1&credit_token=secret&survey_code="


def test_every_language_has_every_text_and_says_how_it_was_made():
    files = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in FOLDER.glob("*.toml")}
    assert set(files) == {"en", "zh-Hant", "zh-Hans", "es", "de", "fr", "ja", "ar"}
    for code, file in files.items():
        assert (set(file["texts"]), file["model_translated"]) == (set(files["en"]["texts"]), code != "en")
    assert default_wording("zh-TW") == files["zh-Hant"]["texts"]


def test_the_consent_text_that_was_shown_is_the_one_recorded(survey, owner, visitor):
    study = survey()
    shown = visitor.get(study.link).context["setup"]["consentVersion"]
    study.start(consent_version=shown)
    owner.patch(study.url, {"wording": {"consent": "New terms."}})
    assert study.start(consent_version=shown).json()["code"] == "outdated"
    study.start()
    assert [one.consent.text[:9] for one in Participant.objects.all()] == ["This surv", "New terms"]
    assert csv_rows(study.download("participants.csv"))[0]["consent_version"] == shown


def test_the_completion_code_is_nowhere_before_completion(survey, visitor):
    study = survey(recruitment=PROLIFIC)
    session = study.start(platform_id="p1").json()
    replies = [visitor.get(study.link + "?PROLIFIC_PID=p1").content.decode(), session]
    replies += [study.answer(session, position, 1).json() for position in (4, 2, 1)]
    replies += [visitor.get(f"/api/participants/{session['token']}/").json(), study.start(platform_id="p1").json()]
    assert "DONE123" not in str(replies)
    assert study.answer(session, 3, 1).json()["ending"] == {
        "code": "DONE123",
        "url": "https://app.prolific.com/submissions/complete?cc=DONE123",
    }


def test_sona_gets_the_persons_code_and_its_secret_stays_out_of_copies(survey, owner):
    study = survey(sets=1, recruitment={"platform": "sona", "completion": f"{SONA_URL}XXXX"})
    session = study.start(platform_id="30&x=1").json()
    assert [study.answer(session, position, 1).json() for position in (1, 2)][1]["ending"] == {
        "url": f"{SONA_URL}30%26x%3D1"
    }
    assert "secret" not in str(
        owner.get(f"/api/experiments/{owner.post(f'{study.url}duplicate/').json()['id']}/").json()
    )
    assert owner.patch(study.url, {"recruitment": {"completion": "javascript:alert(1)"}}).status_code == 400


def test_another_platform_gets_a_code_for_each_person(survey):
    study = survey(sets=1, recruitment={"platform": "other"})
    codes = [
        study.answer(session, 1, 1 - ("b." in str(session["trials"][0]))).json()["ending"]["code"]
        for session in study.take(people=2)
    ]
    assert codes == [row["completion_code"] for row in csv_rows(study.download("participants.csv"))]
    assert len(set(codes)) == 2


def test_a_repeated_id_resumes_or_is_refused_and_stays_out_of_downloads(survey, owner):
    study = survey(recruitment=PROLIFIC)
    first = study.finish(study.start(platform_id="5f3a").json())
    assert study.start(platform_id="5f3a").json()["token"] == first["token"]
    assert len({study.start(platform_id="{{%PROLIFIC_PID%}}").json()["token"] for _ in range(2)}) == 2
    owner.patch(study.url, {"recruitment": PROLIFIC | {"repeats": "refuse"}})
    assert study.start(platform_id="5f3a").json()["code"] == "repeat"
    for name in ("judgments.csv", "participants.csv"):
        assert b"5f3a" not in study.download(name)
        assert csv_rows(study.download(f"{name}?platform_ids=1"))[0]["platform_id"] == "5f3a"


def test_screening_turns_away_only_a_wrong_answer_and_takes_no_place(survey):
    questions = [{"key": "age", "type": "number", "text": "Age?", "admit": [18, 99]}]
    study = survey(participants=2, questions=questions, recruitment=PROLIFIC)
    for age in (17, 30):  # Trying again with another age changes nothing.
        refusal = study.start(platform_id="p1", background={"age": age})
        assert (refusal.status_code, refusal.json()["ending"]["code"]) == (409, "OUT456")
    assert study.start(background={"age": "old"}).json() == {"background": ["age needs a number."]}
    assert [study.start(background=answers).status_code for answers in ({"age": 18}, {})] == [201, 201]
    assert [(row["status"], row["about_age"]) for row in csv_rows(study.download("participants.csv"))][:2] == [
        ("screened-out", "17"),
        ("unfinished", "18"),
    ]


def test_pause_closing_date_and_reopening(survey, owner):
    study = survey()
    owner.post(f"{study.url}pause/")
    assert study.start().json()["code"] == "paused"
    owner.post(f"{study.url}open/")
    assert (
        owner.patch(study.url, {"closes_at": "2020-01-01T00:00Z"}).json()["state"]
        == study.start().json()["code"]
        == "closed"
    )
    owner.post(f"{study.url}open/")
    assert study.start().status_code == 201


def test_withdrawal_deletes_answers_and_the_results_made_from_them(survey, visitor, results):
    study = survey(participants=2)
    sessions = study.take(people=2)
    results(study)
    visitor.delete(f"/api/participants/{sessions[0]['token']}/")
    assert ({row["participant"] for row in study.rows()}, Trial.objects.count(), Analysis.objects.count()) == (
        {"2"},
        4,
        0,
    )
    assert study.start().status_code == 201


def test_anonymising_does_what_it_says(survey, owner, visitor, results):
    study = survey()
    session = study.finish(
        study.start(
            platform_id="5f3a", start_key="k" * 20, background={"native": True, "native_language": "Basque"}
        ).json()
    )
    visitor.put(f"/api/participants/{session['token']}/comment/", {"comment": "I am Ane."})
    assert b"I am Ane." in study.download("participants.csv")
    assert owner.post(f"{study.url}anonymise/").status_code == 409
    owner.post(f"{study.url}close/")
    owner.post(f"{study.url}anonymise/")
    stored = str([*Participant.objects.values(), *Trial.objects.values()])
    assert not any(trace in stored for trace in ("5f3a", "kkkk", "Basque", "Ane.", "datetime", session["token"]))
    assert (results(study)["participants"], Participant.objects.get().background) == (1, {"native": True})


def test_a_judgment_takes_three_queries(survey, django_assert_num_queries):
    study = survey()
    session = study.start().json()
    with django_assert_num_queries(3):
        study.answer(session, 1, 1)


@pytest.mark.parametrize("page", ["/", "/experiments/{}/", "/experiments/{}/participants/"])
def test_the_dashboards_queries_do_not_grow_with_the_data(survey, owner, page):
    study = survey(design(sets=1))
    counts = []
    for people in (1, 8):
        study.take(people=people)
        survey()
        with CaptureQueriesContext(connection) as queries:
            assert owner.get(page.format(study.id)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_paper_sheets_hold_places_and_join_the_analysis(survey, owner, results):
    study = survey(sets=2, distribution="latin-square", participants=3)
    paper = f"/experiments/{study.id}/paper/"

    def post(path="", **fields):
        return owner.post(paper + path, fields, format="multipart")

    assert b"not that many places" in post(count=4).content
    post(count=3)
    Participant.objects.update(started_at="2020-01-01T00:00Z")
    assert study.start().status_code == 409
    assert owner.get(f"{paper}print/").content.count(b" version ") == 6
    assert "Item 2: “7” is not an answer" in post("1/", **{"value-1": "y", "value-2": "7"}).content.decode()
    assert study.rows() == []
    post("1/", **{"value-1": "1", "value-2": "2"})
    post("2/", **{"value-1": "y", "value-2": "-"})
    post(discard=3)
    study.take()
    assert [results(study)["contrasts"][0][key] for key in ("participants", "judgments", "missing")] == [3, 5, 1]
    post("2/", **{"value-1": "y", "value-2": "n"})
    assert results(study)["contrasts"][0]["judgments"] == 6


def test_sheets_are_not_answering_now_and_can_be_entered_after_closing(survey, owner):
    study = survey()
    owner.post(f"{study.url}sheets/", {"count": 2})
    study.start()
    owner.post(f"{study.url}close/")
    page = owner.get(f"/experiments/{study.id}/").text
    assert "1 answering now · 2 paper sheets to type in" in page
    assert f'href="/experiments/{study.id}/paper/">On paper' in page


def test_someone_screened_out_has_not_left_unfinished(survey, owner):
    study = survey(questions=[{"key": "native", "type": "yes-no", "admit": [True]}])
    study.start(background={"native": False})
    Participant.objects.update(exclusion="by the researcher")
    assert "left unfinished" not in owner.get(f"/experiments/{study.id}/").text


@pytest.mark.parametrize(
    ("options", "summary"),
    [
        ({"sets": 1}, "2 conditions (That), 1 set, 1 list: each speaker judges 2 test sentences."),
        (
            {"sets": 8, "factors": [THAT, GAP], "distribution": "latin-square", "fillers": 3, "practice": ["Try."]},
            "2 × 2 (That × Gap), 8 sets, a Latin square of 4 lists: "
            "each speaker judges 8 test sentences, 3 fillers and 1 practice item.",
        ),
        (
            {"distribution": "between"},
            "2 conditions (That between speakers), 2 sets, 2 lists: each speaker judges 2 test sentences.",
        ),
        (
            {"task": "forced-choice", "distribution": "latin-square"},
            "2 conditions (That), 2 sets, 1 list: each speaker judges 2 test pairs.",
        ),
        ({"sets": 5, "distribution": "snap"}, "2 conditions (That), 5 sets: each speaker judges 1 test pair."),
        (
            {"contrasts": [{"name": "x", "sets": [["A.", "B."]]}, {"name": "y", "sets": [["A.", "C."]]}]},
            "2 contrasts (2 conditions), 2 sets, 1 list: each speaker judges 3 test sentences.",
        ),
        (
            {"contrasts": [{"factors": [THAT], "sets": [["A.", None]]}], "distribution": "latin-square"},
            "2 conditions (That), 1 set, a Latin square of 2 lists: each speaker judges 0 to 1 test sentence.",
        ),
    ],
)
def test_the_overview_states_the_design_in_one_line(owner, options, summary):
    draft = owner.post("/api/experiments/", design(**options)).json()["id"]
    page = owner.get(f"/experiments/{draft}/").text
    assert summary in re.sub("[\u2068\u2069]", "", page)


def test_a_second_comment_is_added_and_a_repeated_one_is_not(survey, visitor):
    url = f"/api/participants/{survey().take()[0]['token']}/comment/"
    for comment in ("First.", "First.", "Second.\n\nThird.", "Second.\n\nThird.", ""):
        assert visitor.put(url, {"comment": comment}).status_code == 200
    assert Participant.objects.get().comment == "First.\n\nSecond.\n\nThird."
    assert [visitor.put(url, {"comment": letter * 5000}).status_code for letter in "abcdef"] == [200] * 5 + [400]


def test_a_comment_racing_a_withdrawal_is_stored_or_not_found(site):
    study = site.survey(design(sets=1, participants=30))
    urls = [f"/api/participants/{study.start().json()['token']}/" for _ in range(30)]
    with ThreadPoolExecutor(4) as pool:
        comments = []
        for url in urls:
            withdrawal = pool.submit(site.visitor.delete, url)
            comments += [pool.submit(site.visitor.put, f"{url}comment/", json={"comment": text}) for text in "abc"]
            assert withdrawal.result().status_code == 200
    assert {comment.result().status_code for comment in comments} <= {200, 404}
    assert csv_rows(study.download("participants.csv")) == []


def test_a_clock_set_back_gives_no_minutes(survey):
    study = survey()
    session = study.start().json()
    Participant.objects.update(started_at=timezone.now() + timedelta(hours=1))
    study.finish(session)
    assert csv_rows(study.download("participants.csv"))[0]["minutes"] == ""


def test_a_deleted_experiments_page_asks_nobody_for_consent(survey, owner, visitor):
    study = survey(wording={"consent": "Our own terms."})
    owner.delete(study.url)
    for query in ("", "?test"):
        page = visitor.get(study.link + query)
        assert (page.status_code, page.context["setup"]["refusal"]) == (404, "closed")
        assert "Our own terms." not in page.text
    assert study.start().status_code == 404


def test_an_id_that_was_typed_or_can_be_guessed_opens_nobodys_record(survey):
    study = survey(recruitment={"platform": "sona", "completion": SONA_URL + "XXXX"})
    session = study.start(platform_id="42").json()
    assert study.start(platform_id="42", id_was_typed=True).json()["code"] == "repeat"
    assert study.start(platform_id="42").json()["token"] == session["token"]
    study.finish(session)
    assert study.start(platform_id="42").json()["code"] == "repeat"


def test_screening_applies_on_paper_too(survey, owner):
    study = survey(questions=[{"key": "native", "type": "yes-no", "admit": [True]}])
    owner.post(f"{study.url}sheets/", {"count": 1})
    for native, status in [(False, "excluded"), (True, "complete")]:
        entry = {"answers": list("yyyy"), "background": {"native": native}}
        assert owner.put(f"{study.url}sheets/1/", entry).json()["status"] == status
