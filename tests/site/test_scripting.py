import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ..requirements import needs
from ..studies import design
from .routes import routes

MANUAL = (Path(__file__).parents[2] / "docs/interfaces.md").read_text("utf-8")


def test_a_token_works_until_it_is_revoked(owner, stranger, visitor):
    made = owner.post("/api/tokens/", {"name": "Laptop"}, format="json").json()
    header = {"Authorization": f"Token {made['token']}"}
    assert stranger.delete(f"/api/tokens/{made['id']}/").status_code == 404
    listed = visitor.get("/api/tokens/", headers=header)
    assert "Laptop" in listed.text
    assert made["token"] not in listed.text
    assert owner.delete(f"/api/tokens/{made['id']}/").status_code == 204
    assert visitor.get("/api/tokens/", headers=header).status_code == 401


def test_the_schema_has_every_route_and_its_page_no_other_host(visitor):
    schema = visitor.get("/api/schema/?format=json").json()
    wanted = [route for name, route in routes() if route.startswith("api/") and name not in ("api-schema", "api-docs")]
    described = {re.sub(r"\{\w+\}", "_", path) for path in schema["paths"]}
    assert described == {"/" + re.sub(r"<.+?>", "_", route) for route in wanted}
    assert not re.search(r'(src|href)="(https?:)?//', visitor.get("/api/docs/").text)


def test_options_is_refused_without_a_fault(owner):
    assert owner.options("/api/experiments/").status_code == 405


def test_a_file_of_sentences_is_added_to_a_draft(owner):
    draft = owner.post("/api/experiments/", design(), format="json").json()["id"]
    url = f"/api/experiments/{draft}/materials/"
    file = SimpleUploadedFile("more.csv", b"item,condition,sentence\n1,filler,The kettle boiled.\n")
    assert owner.post(url, {"file": file}, format="multipart").json()["fillers"] == ["The kettle boiled."]
    assert "file" in owner.post(url, {}, format="multipart").json()


@pytest.mark.parametrize(
    ("language", "program", "count"),
    [
        ("python", [sys.executable, "-c"], "print(len(judgments), judgments.columns[0])"),
        ("r", ["Rscript", "-e"], "cat(nrow(judgments), names(judgments)[1])"),
    ],
)
def test_the_manuals_examples_fetch_judgments(site, language, program, count):
    needs(shutil.which(program[0]), "R is not installed")
    study = site.survey(design(distribution="all"))
    study.take(people=2)
    example = re.search(rf"## From R and pandas.*?```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]
    example = example.replace("http://127.0.0.1:8000/api/experiments/1/", site.url + study.url)
    token = study.researcher.headers["Authorization"].split()[1]
    done = subprocess.run(
        [*program, example + count],
        env={**os.environ, "MINIJUDGE_TOKEN": token, "no_proxy": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert done.stdout.split() == ["8", "participant"], done.stderr


def test_paper_sheets_are_entered_and_a_deletion_undone(survey, owner):
    study = survey(distribution="all")
    [sheet] = owner.post(f"{study.url}sheets/", {"count": 1}).json()
    url = f"{study.url}sheets/{sheet['participant']}/"
    assert owner.put(url, {"answers": ["y"]}).json() == {"answers": ["This sheet has 4 items."]}
    assert owner.put(url, {"answers": ["y", "n", "-", "1"]}).json()["status"] == "complete"
    assert owner.delete(study.url).status_code == 204
    assert owner.post(f"{study.url}restore/").status_code == 200
    assert [row["response"] for row in study.rows()] == ["1", "0", "", "1"]
