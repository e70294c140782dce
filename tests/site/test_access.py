"""Every route and method, as the owner, an editor, a viewer, a stranger and someone signed out."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import get_resolver

from analysis.jobs.running import run_job
from analysis.models import Analysis
from experiments.models import Experiment
from minijudge_web.accounts.models import ApiToken

from ..conftest import signed_in
from ..studies import WAVE, design

RANKS = ["anonymous", "stranger", "viewer", "editor", "owner"]
# The least that each route asks for. METHOD:name asks it for that method alone.
NEEDS = {
    "anonymous": "health sign-in session first-account ask-for-link set-password survey api-participants api-session "
    "api-answer api-audio api-test-audio api-comment api-schema api-docs manual",
    "stranger": "home sign-out account new-experiment new-experiment-reading api-experiments import-new api-segments "
    "import-results api-imports open-archive api-archives tokens api-tokens api-pasted-examples api-levels",
    "viewer": "experiment progress qr-code preview roster lists classroom checks sentences duplicate sharing results "
    "results-job plan plan-job api-experiment api-problems api-duplicate api-materials api-recordings api-recording "
    "api-judgments api-judgments-xlsx api-roster api-participants-csv api-analyses api-analysis api-analysis-file "
    "api-examples api-myers api-plans api-archive api-shares api-mapping",
    "editor": "settings open pause close import correct change-participant paper printable enter-sheet api-open "
    "api-pause api-close api-materials-file api-sentence api-exclusion api-sheets api-sheet PATCH:api-experiment "
    "put-back rename api-factors api-merge POST:api-recordings mapping PATCH:api-mapping",
    "owner": "delete restore anonymise api-restore api-participant api-anonymise api-share api-token "
    "DELETE:api-experiment POST:api-shares POST:sharing",
    "administrator": "people change-person",
}
LEAST = {name: rank for rank, names in NEEDS.items() for name in names.split()}


def routes(patterns=None):
    for pattern in patterns or get_resolver().url_patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns)
        else:
            yield pattern.name, str(pattern.pattern)


@pytest.fixture
def team(survey, owner, stranger, visitor):
    """A survey with something at every address, and a client for each rank."""
    study = survey(
        recruitment={"platform": "sona", "completion": "https://sona.example/?token=SECRET&survey_code=XXXX"}
    )
    owner.post(f"{study.url}sheets/", {"count": 1})
    session = study.finish(study.start(platform_id="PRIVATE").json())
    experiment = Experiment.objects.get(pk=study.id)
    draft = owner.post("/api/experiments/", design()).json()["id"]
    owner.post(f"/api/experiments/{draft}/recordings/", {"files": SimpleUploadedFile("a.wav", WAVE)}, "multipart")
    Experiment.objects.get(pk=draft).recordings.update(experiment=experiment)
    run_job(job := owner.post(f"{study.url}analyses/").json()["id"])
    ApiToken.issue(owner.user, "Laptop")
    study.clients = {"anonymous": visitor, "stranger": stranger, "owner": owner}
    for name, access in [("viewer", "viewer"), ("editor", "editor"), ("x", "viewer")]:
        study.clients.setdefault(access, signed_in(email := f"{name}@example.org"))
        assert owner.post(f"{study.url}shares/", {"email": email, "access": access}).status_code == 200
    study.parts = {
        **{"pk": study.id, "job": job, "kind": "snap", "number": 1, "position": 1, "name": "report.html"},
        **{"slug": study.slug, "token": session["token"], "key": experiment.recordings.get().key},
        **{"email": "x@example.org", "token_id": ApiToken.objects.get().pk, "person": stranger.user.pk},
        **{"secret": "guess"},
    }
    return study


def test_every_route_is_classified():
    assert {name for name, _ in routes()} == {name.rpartition(":")[2] for name in LEAST}


@pytest.mark.parametrize(("name", "route"), list(routes()))
def test_each_rank_gets_what_it_should_and_no_more(name, route, team):
    if name.endswith("restore"):
        team.researcher.delete(team.url)
    if name == "plan-job":
        Analysis.objects.update(kind="power", result=None)
    if name == "manual":
        team.parts["name"] = "tutorial.md"
    url = "/" + re.sub(r"<\w+:(\w+)>", lambda found: str(team.parts[found[1]]), route)
    worked = False
    for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
        least = LEAST.get(f"{method}:{name}") or LEAST[name]
        for rank, client in team.clients.items():
            with transaction.atomic():  # Undone, so that each request meets the same state.
                cookies = client.cookies.output(attrs=[], header="", sep=";")
                response = client.generic(method, url)
                transaction.set_rollback(True)
            client.cookies.load(cookies)
            status, sent_away = response.status_code, response.get("Location", "").startswith("/sign-in/?next")
            assert response["Content-Security-Policy"].startswith("default-src 'none'")
            if least in RANKS[: RANKS.index(rank) + 1]:
                assert status not in (401, 403, 404), (method, rank)
                assert not sent_away
                worked |= status != 405
            elif rank == "anonymous":
                assert status == 401 or sent_away, method
            else:
                assert status in (403, 404, 405), (method, rank)
                assert rank != "stranger" or status != 403 or least == "administrator", "It tells what exists."
    assert worked or least == "administrator"


def test_a_viewer_gets_no_platform_id_or_completion_secret(team):
    viewer, editor = team.clients["viewer"], team.clients["editor"]
    assert "SECRET" in editor.get(team.url).text
    for page in (team.url, f"{team.url}participants/", *(f"/experiments/{team.id}/{tab}" for tab in ("", "preview/"))):
        assert not re.search("SECRET|PRIVATE", viewer.get(page).text)
    assert "SECRET" not in viewer.get(f"/api/experiments/{viewer.post(f'{team.url}duplicate/').json()['id']}/").text
    for download in ("judgments.csv", "participants.csv"):
        assert viewer.get(f"{team.url}{download}?platform_ids=1").status_code == 403
        assert b"PRIVATE" in editor.get(f"{team.url}{download}?platform_ids=1").getvalue()
    roster = f"/experiments/{team.id}/participants/"
    asked = [(viewer, "?ids=1"), (editor, ""), (editor, "?ids=1")]
    assert ["PRIVATE" in client.get(roster + query).text for client, query in asked] == [False, False, True]
    change = f"{roster}2/"
    assert editor.post(change, {"delete": ""}, format="multipart").status_code == 403


def test_lists_show_only_what_is_shared(team):
    for rank, client in team.clients.items():
        listed = {one["id"]: one["access"] for one in client.get("/api/experiments/").json().get("results", [])}
        assert listed.get(team.id) == (rank if rank in RANKS[2:] else None)
        assert ("Secret hypothesis" in client.get("/").text) == (rank in RANKS[2:])


def test_sharing_ends_and_ownership_passes(team):
    owner, viewer, editor = (team.clients[rank] for rank in ("owner", "viewer", "editor"))
    shares = f"{team.url}shares/"
    assert "no account" in owner.post(shares, {"email": "nobody@example.org", "access": "viewer"}).text
    assert owner.post(shares, {"email": "owner@example.org", "access": "viewer"}).status_code == 409
    assert viewer.delete(f"{shares}viewer@example.org/").status_code == 204
    assert viewer.get(team.url).status_code == 404
    assert owner.post(shares, {"email": "Editor@example.org", "access": "owner"}).json() == [
        {"email": "editor@example.org", "access": "owner"},
        {"email": "x@example.org", "access": "viewer"},
        {"email": "owner@example.org", "access": "editor"},
    ]
    assert owner.delete(team.url).status_code == 403
    assert editor.delete(f"{shares}owner@example.org/").status_code == 204
    assert owner.get(team.url).status_code == 404
