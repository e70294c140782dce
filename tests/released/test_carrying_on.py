"""Work that was under way at the release can go on. The tests share a server, and pass in any order."""

import json

import pytest

from .stored import (
    IMPORTS,
    INDEX,
    TABLES,
    address_of,
    assert_contains,
    assert_same_data_analysed,
    assert_same_table,
    download,
    finished_job,
    released,
    released_json,
    rows_of,
    rows_of_participant,
    succeeded,
    upgraded,
    without,
)


@pytest.fixture(scope="module", params=["data folder", "backup on PostgreSQL"])
def server(request):
    with upgraded(request.param) as started:
        yield started


def start(server, slug):
    return succeeded(server.visitor.post(f"/api/surveys/{slug}/participants/", json={"consent": True})).json()


def finish(server, session):
    """Answers 1 to every trial that is left, and yes to its question. Doing so twice is harmless."""
    for trial in session["trials"]:
        if trial["position"] in session["answered"]:
            continue
        answer = {"value": 1, "rt_ms": 900}
        if "question" in trial:
            answer["question_answer"] = True
        url = f"/api/participants/{session['token']}/answers/{trial['position']}/"
        reply = succeeded(server.visitor.put(url, json=answer)).json()
    assert reply["complete"]


@pytest.mark.parametrize("name", INDEX["half_finished"])
def test_a_half_finished_participant_can_finish(server, name):
    number = INDEX["half_finished"][name]["participant"]
    session = INDEX["half_finished"][name]["session"]
    finish(server, session)
    rows = rows_of_participant(server.owner, name, number)
    assert [int(row["order"]) for row in rows] == [trial["position"] for trial in session["trials"]]
    assert {row["status"] for row in rows} == {"complete"}
    for row, trial in zip(rows, session["trials"], strict=True):
        assert row["sentence"] in trial["sentences"]  # as they saw it, though it may have been corrected since
    earlier_rows = [row for row in rows_of(released(f"{name}/judgments.csv")) if row["participant"] == str(number)]
    assert_contains(rows[: len(session["answered"])], [without(row, "status") for row in earlier_rows])


@pytest.mark.parametrize("name", INDEX["next_trials"])
def test_a_new_participant_gets_the_trials_that_the_release_would_have_given(server, name):
    if name in INDEX["half_finished"]:  # Otherwise the clock would decide whether their place is free.
        finish(server, INDEX["half_finished"][name]["session"])
    session = start(server, released_json(f"{name}/document.json")["slug"])
    earlier = json.dumps(INDEX["next_trials"][name]).replace("TOKEN", session["token"])
    assert_contains(session["trials"], json.loads(earlier))
    finish(server, session)


def test_the_printed_sheet_can_be_entered(server):
    sheet = INDEX["unentered_sheet"]
    # It passes its checks, and so keeps its place.
    answers = ["1" if trial["sentences"] == ["Barked dog a the."] else "5" for trial in sheet["trials"]]
    url = f"{address_of('likert')}sheets/{sheet['participant']}/"
    entered = succeeded(server.owner.put(url, json={"answers": answers})).json()
    assert entered["status"] == "complete"
    assert_contains(entered["trials"], sheet["trials"])
    rows = rows_of_participant(server.owner, "likert", sheet["participant"])
    printed = {(trial["sentences"][0], answer) for trial, answer in zip(sheet["trials"], answers, strict=True)}
    assert {(row["sentence"], row["response"]) for row in rows} == printed


def test_the_draft_can_be_edited_and_opened(server):
    address = address_of("draft")
    assert not server.owner.post(f"{address}open/").is_success
    document = server.owner.get(address).json()
    sets = document["contrasts"][1]["sets"]
    sets[0][1] = "Who do you think that met Ann?"
    sets[1]["sentences"] = ["Who do you hope met Ann?", "Who do you hope that met Ann?"]
    edited = succeeded(server.owner.patch(address, json=document)).json()
    assert_contains(edited["contrasts"], document["contrasts"])
    session = start(server, succeeded(server.owner.post(f"{address}open/")).json()["slug"])
    assert len(session["trials"]) == 12
    finish(server, session)


def test_the_deleted_experiment_can_be_restored(server):
    address = address_of("deleted")
    assert server.owner.get(address).status_code == 404
    succeeded(server.owner.post(f"{address}restore/"))
    assert_contains(server.owner.get(address).json(), without(released_json("deleted/document.json"), "link", "state"))
    for table in TABLES:
        assert_same_table(download(server.owner, address, table), released(f"deleted/{table}"))


@pytest.mark.parametrize("name", IMPORTS)
def test_an_import_can_be_remapped(server, name):
    address = address_of(name)
    succeeded(server.owner.patch(f"{address}mapping/", json={"mapping": {"smallest_effect": 0.25}}))
    job = finished_job(server.owner, address)
    assert job["result"]["smallest_effect"] == 0.25
    assert_same_data_analysed(job["result"], name)
    found = succeeded(server.owner.get(f"{job['url']}judgments.csv")).content
    assert_same_table(found, released(f"{name}/judgments.csv"), dropped=["role"])  # test_opening.py says why
