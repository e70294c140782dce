"""The released data folder and backup open whole. No test here changes a design or an answer."""

import pytest

from .stored import (
    IMPORTS,
    INDEX,
    SURVEYS,
    TABLES,
    address_of,
    assert_contains,
    assert_same_data_analysed,
    assert_same_recordings,
    assert_same_table,
    client_with,
    download,
    finished_job,
    released,
    released_json,
    rows_of,
    succeeded,
    upgraded,
    without,
)


@pytest.fixture(scope="module", params=["data folder", "backup on SQLite", "backup on PostgreSQL"])
def server(request):
    with upgraded(request.param) as started:
        yield started


def test_the_same_experiments_are_listed(server):
    listed = succeeded(server.owner.get("/api/experiments/")).json()["results"]
    assert_contains(listed, [without(summary, "link") for summary in INDEX["listing"]])  # A link has the port in it.


@pytest.mark.parametrize("name", [*SURVEYS, "draft"])
def test_a_document_means_the_same(server, name):
    document = succeeded(server.owner.get(address_of(name))).json()
    assert_contains(document, without(released_json(f"{name}/document.json"), "link"))


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("name", SURVEYS)
def test_a_table_has_the_same_values(server, name, table):
    assert_same_table(download(server.owner, address_of(name), table), released(f"{name}/{table}"))


def test_the_draft_has_the_same_materials(server):
    assert_same_table(download(server.owner, address_of("draft"), "materials.csv"), released("draft/materials.csv"))


@pytest.mark.parametrize("name", ["listening", "draft"])
def test_recordings_are_served(server, name):
    assert_same_recordings(server.owner, address_of(name), name)


@pytest.mark.parametrize("name", [*SURVEYS, *IMPORTS])
def test_results_can_be_worked_out(server, name):
    assert_same_data_analysed(finished_job(server.owner, address_of(name))["result"], name)


@pytest.mark.parametrize("name", ["likert", "snap", "likert-import"])
def test_the_address_of_stored_results_still_gives_a_report(server, name):
    report = succeeded(server.owner.get(INDEX["experiments"][name]["stored_results"] + "report.html"))
    assert "simulated" in report.text.lower()


@pytest.mark.parametrize("name", IMPORTS)
def test_an_import_has_the_same_values(server, name):
    job = finished_job(server.owner, address_of(name))
    found = succeeded(server.owner.get(f"{job['url']}judgments.csv")).content
    earlier = released(f"{name}/judgments.csv")
    assert_same_table(found, earlier, dropped=["role"])
    # The one exception: the release called every row a target, even those that its notes counted as fillers.
    roles = ["target" if row["Gap"] else "filler" for row in rows_of(earlier)]
    assert [row["role"] for row in rows_of(found)] == roles
    assert list(rows_of(found)[0]) == list(rows_of(earlier)[0])


def test_a_viewer_can_still_only_view_what_was_shared(server):
    assert_contains(server.owner.get(f"{address_of('likert')}shares/").json(), INDEX["shares"])
    with client_with(server, INDEX["viewer_token"]) as viewer:
        assert viewer.get(address_of("likert")).json()["access"] == "viewer"
        assert viewer.patch(address_of("likert"), json={"title": "Mine"}).status_code == 403
        assert viewer.get(address_of("slider")).status_code == 404


@pytest.mark.parametrize("name", INDEX["half_finished"])
def test_a_half_finished_participant_gets_the_same_trials(server, name):
    earlier = INDEX["half_finished"][name]["session"]
    assert_contains(succeeded(server.visitor.get(f"/api/participants/{earlier['token']}/")).json(), earlier)


def test_audio_is_at_the_addresses_that_a_participant_already_has(server):
    recordings = INDEX["experiments"]["listening"]["recordings"]
    trials = INDEX["half_finished"]["listening"]["session"]["trials"]
    urls = [url for trial in trials for url in trial.get("audio", [])]
    assert len(urls) == len(recordings)
    for recording in recordings:
        [url] = [url for url in urls if recording["key"] in url]
        assert succeeded(server.visitor.get(url)).content == released(f"listening/audio/{recording['name']}")
