"""Every route and method, as the owner, an editor, a viewer, a stranger and someone signed out."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from analysis.jobs.running import run_job
from analysis.models import Analysis
from experiments.models import Experiment
from minijudge_web.accounts.models import ApiToken

from ..clients import signed_in
from ..studies import WAVE, design
from .routes import routes

RANKS = ["anonymous", "stranger", "viewer", "editor", "owner", "administrator"]
MEMBERS = ["viewer", "editor", "owner"]
# The least that each route asks for. METHOD:name asks it for that method alone.
NEEDS = {
    "anonymous": "health sign-in session first-account ask-for-link set-password survey api-participants api-session "
    "api-answer api-audio api-test-audio api-comment api-schema api-docs manual",
    "stranger": "home sign-out account new-experiment new-experiment-reading api-experiments import-new api-segments "
    "import-results api-imports open-archive api-archives tokens api-tokens api-pasted-examples api-levels "
    "starting-point new-items",
    "viewer": "experiment progress qr-code preview roster lists classroom checks sentences duplicate sharing results "
    "results-job plan plan-job api-experiment api-problems api-duplicate api-materials api-recordings api-recording "
    "api-judgments api-judgments-xlsx api-roster api-participants-csv api-analyses api-analysis api-analysis-file "
    "api-examples api-myers api-plans api-archive api-shares api-mapping outline recipes recipe-results rehearsal "
    "recipe-rehearsal api-recipes api-recipe api-recipe-analyses api-preregistration figure",
    "editor": "settings open pause close import correct change-participant paper printable enter-sheet api-open "
    "api-pause api-close api-materials-file api-sentence api-exclusion api-sheets api-sheet PATCH:api-experiment "
    "put-back rename api-factors api-merge POST:api-recordings mapping PATCH:api-mapping "
    "outline-arrange outline-groups outline-part outline-question outline-sample outline-task "
    "new-recipe edit-recipe copy-recipe delete-recipe POST:api-recipes PUT:api-recipe DELETE:api-recipe",
    "owner": "delete restore anonymise api-restore api-participant api-anonymise api-share api-token "
    "DELETE:api-experiment POST:api-shares POST:sharing",
    "administrator": "people change-person",
}
LEAST = {name: rank for rank, names in NEEDS.items() for name in names.split()}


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
    job = owner.post(f"{study.url}analyses/").json()["id"]
    run_job(job)
    ApiToken.issue(owner.user, "Laptop")
    study.clients = {"anonymous": visitor, "stranger": stranger, "owner": owner}
    for name, access in [("viewer", "viewer"), ("editor", "editor"), ("x", "viewer")]:
        email = f"{name}@example.org"
        study.clients.setdefault(access, signed_in(email))
        assert owner.post(f"{study.url}shares/", {"email": email, "access": access}).status_code == 200
    study.parts = {
        "pk": study.id,
        "job": job,
        "recipe": owner.post(f"{study.url}recipes/", {"covariates": ["order"]}, format="json").json()["id"],
        "effect": "predicted",
        "contrast": 1,
        "figure": "conditions",
        "kind": "snap",
        "number": 1,
        "position": 1,
        "name": "report.html",
        "slug": study.slug,
        "token": session["token"],
        "key": experiment.recordings.get().key,
        "email": "x@example.org",
        "token_id": ApiToken.objects.get().pk,
        "person": stranger.user.pk,
        "secret": "guess",
    }
    return study


def request_and_undo(client, method, url):
    """So that each request meets the same state."""
    cookies = client.cookies.output(attrs=[], header="", sep=";")
    with transaction.atomic():
        response = client.generic(method, url)
        transaction.set_rollback(True)
    client.cookies.load(cookies)
    return response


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
            response = request_and_undo(client, method, url)
            status = response.status_code
            sent_away = response.get("Location", "").startswith("/sign-in/?next")
            assert response["Content-Security-Policy"].startswith("default-src 'none'")
            if RANKS.index(rank) >= RANKS.index(least):
                assert status not in (401, 403, 404), (method, rank)
                assert not sent_away
                if status != 405:
                    worked = True
            elif rank == "anonymous":
                assert status == 401 or sent_away, method
            else:
                assert status in (403, 404, 405), (method, rank)
                if rank == "stranger" and least != "administrator":
                    assert status != 403, "It tells what exists."
    assert worked or least == "administrator"


def test_a_viewer_gets_no_platform_id_or_completion_secret(team):
    viewer = team.clients["viewer"]
    editor = team.clients["editor"]
    assert "SECRET" in editor.get(team.url).text
    overview = f"/experiments/{team.id}/"
    for page in (team.url, f"{team.url}participants/", overview, f"{overview}preview/"):
        assert not re.search("SECRET|PRIVATE", viewer.get(page).text)
    duplicate = viewer.post(f"{team.url}duplicate/").json()["id"]
    assert "SECRET" not in viewer.get(f"/api/experiments/{duplicate}/").text
    for download in ("judgments.csv", "participants.csv"):
        assert viewer.get(f"{team.url}{download}?platform_ids=1").status_code == 403
        assert b"PRIVATE" in editor.get(f"{team.url}{download}?platform_ids=1").getvalue()
    roster = f"/experiments/{team.id}/participants/"
    assert "PRIVATE" not in viewer.get(f"{roster}?ids=1").text
    assert "PRIVATE" not in editor.get(roster).text
    assert "PRIVATE" in editor.get(f"{roster}?ids=1").text
    change = f"{roster}2/"
    assert editor.post(change, {"delete": ""}, format="multipart").status_code == 403


def test_lists_show_only_what_is_shared(team):
    for rank, client in team.clients.items():
        listed = {one["id"]: one["access"] for one in client.get("/api/experiments/").json().get("results", [])}
        assert listed.get(team.id) == (rank if rank in MEMBERS else None)
        assert ("Secret hypothesis" in client.get("/").text) == (rank in MEMBERS)


def test_sharing_ends_and_ownership_passes(team):
    owner = team.clients["owner"]
    viewer = team.clients["viewer"]
    editor = team.clients["editor"]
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
