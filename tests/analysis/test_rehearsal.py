import tomllib
from collections import Counter
from pathlib import Path

import pytest

import experiments
from experiments.tasks import TASKS
from surveys.models import Participant

from ..studies import GAP, THAT, csv_rows, design

STARTING_POINTS = sorted((Path(experiments.__file__).parent / "starting_points").glob("*.toml"))
PREDICTED = "analyses/?rehearse=predicted"


def starred(**options):
    document = design(**options)
    document["contrasts"][0]["starred"] = [["present"]]
    return document


def rehearsed_rows(recipes, job):
    return csv_rows(recipes.client.get(job["url"] + "judgments.csv").getvalue())


def test_a_rehearsal_has_the_predicted_effect_or_none_and_stores_nobody(draft, owner):
    recipes = draft(starred(task="likert", sets=12, participants=20, distribution="latin-square"))
    job = recipes.run(PREDICTED)
    assert job["result"]["contrasts"][0]["effects"][0]["verdict"] == "as-predicted"
    without = recipes.run("analyses/?rehearse=no-effect")["result"]
    assert without["contrasts"][0]["effects"][0]["verdict"] in ("not-settled", "negligible")
    assert not Participant.objects.exists()

    rows = rehearsed_rows(recipes, job)
    assert {row["simulated"] for row in rows} == {"1"}
    assert Counter(row["list"] for row in rows) == {"1": 120, "2": 120}
    shown = [condition["mean"]["estimate"] for condition in job["result"]["contrasts"][0]["conditions"]]
    absent = [int(row["response"]) for row in rows if row["That"] == "absent"]
    assert sum(absent) / len(absent) == pytest.approx(shown[0])
    for name in ("report.html", "paragraphs.txt", "tables.tex", "analysis.R", "figure-1-conditions.svg"):
        file = owner.get(job["url"] + name)
        assert "simulated" in file["Content-Disposition"]
        assert "simulated" in file.text.lower()


def test_a_rehearsal_follows_the_design_and_ends_with_opening(draft, owner):
    recipes = draft(participants=6)
    saved = recipes.save(name="Times", response="rt_ms", transform="log")
    page = recipes.page(f"analyses/{saved['id']}/")
    assert "A rehearsal, on simulated answers" in page
    assert "Take it away" in page
    job = recipes.run(PREDICTED)
    owner.patch(recipes.url, {"participants": 7}, format="json")
    assert owner.get(job["url"] + "report.html").status_code == 409
    assert recipes.run(PREDICTED)["result"]["participants"] == 7
    recipes.post("open/")
    assert recipes.post(PREDICTED).status_code == 409
    assert "Nobody has finished yet" in recipes.page("rehearsal/predicted/")
    assert "No answers count yet" in recipes.page(f"rehearsal/predicted/{saved['id']}/")


def test_an_unfinished_design_is_neither_rehearsed_nor_registered(draft, owner):
    document = design()
    document["contrasts"][0]["sets"][0][1] = None
    recipes = draft(document)
    assert "The design is not finished" in recipes.page("rehearsal/predicted/")
    assert owner.get(f"{recipes.url}preregistration.txt").status_code == 409


@pytest.mark.parametrize("task", TASKS)
def test_every_task_can_be_rehearsed(draft, task):
    levels = ["a", "b", "c"][: max(TASKS[task].sizes.start, 2)]
    scale = {"options": {"scale_labels": ["True", "False", "Unsure"]}, "magnitude": {"reference": "A cat sat."}}
    recipes = draft(task=task, factors=({"name": "F", "levels": levels},), participants=6, **scale.get(task, {}))
    assert "Take it away" in recipes.page("rehearsal/predicted/")
    assert all(row["response"] for row in rehearsed_rows(recipes, recipes.run(PREDICTED)))


def test_a_rehearsed_snap_study_is_unanimous_as_predicted(draft):
    recipes = draft(distribution="snap", sets=7)
    assert {row["response"] for row in rehearsed_rows(recipes, recipes.run(PREDICTED))} == {"1"}


def test_simulated_people_keep_to_quotas_screening_and_their_groups_parts(draft):
    questions = [
        {"key": "l1", "type": "choice", "text": "L1?", "options": ["en", "ko"], "groups": True, "quotas": {"ko": 2}},
        {"key": "age", "type": "number", "text": "Age?", "admit": [30, 35]},
    ]
    parts = [{"name": "all", "contents": ["main"]}, {"name": "more", "contents": ["items"], "sample": 2, "group": "ko"}]
    recipes = draft(participants=6, questions=questions, parts=parts, items=["a", "b", "c", "d"])
    rows = rehearsed_rows(recipes, recipes.run(PREDICTED))
    assert Counter((row["part"], row["about_l1"]) for row in rows) == {
        ("all", "en"): 16,
        ("all", "ko"): 8,
        ("more", "ko"): 4,
    }
    assert all(30 <= int(row["about_age"]) <= 35 for row in rows)


@pytest.mark.parametrize("path", STARTING_POINTS, ids=lambda path: path.stem)
def test_each_starting_point_can_be_rehearsed_and_registered(draft, owner, path):
    recipes = draft(tomllib.loads(path.read_text("utf-8"))["design"])
    assert recipes.send("new/", recipes.form("new/?formula=1").values).status_code == 302
    assert "Take it away" in recipes.page("rehearsal/predicted/")
    assert "5. Planned analyses" in owner.get(f"{recipes.url}preregistration.txt").text


def test_a_preregistration_tells_the_design_and_only_planned_analyses(draft, owner):
    document = design(task="likert", factors=(THAT, GAP), sets=8, participants=24, distribution="latin-square")
    document["contrasts"][0]["starred"] = [["present", "subject"]]
    recipes = draft(document | {"exclusion_rules": {"least_median_rt_ms": 400}})
    recipes.save(name="Binary", transform="binary", yes_from=5)
    text = owner.get(f"{recipes.url}preregistration.txt").text
    for sentence in (
        "(That = present, Gap = subject) will be judged worse",
        "will cross That (absent, present) and Gap (object, subject), in 8 sets",
        "into 4 lists by a Latin square",
        "24 participants",
        "median response time under 400 ms",
        "We will also run “Binary”",
        "with 5 or more as 1",
    ):
        assert sentence in text
    recipes.post("open/")
    recipes.save(name="Afterthought")
    text = owner.get(f"{recipes.url}preregistration.txt").text
    assert "had already opened" in text
    assert "Afterthought" not in text
