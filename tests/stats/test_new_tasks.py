"""A task that the statistics have never heard of is analysed, worded, plotted and reproduced from what it says."""

import json
from datetime import date

import pytest

from analysis.exports.documents import Findings, make_file
from analysis.planning.power import PowerStudy
from analysis.stats import DataError, analyze
from analysis.stats.curves import CurvePoint
from experiments.design.document import Factor
from experiments.design.lists import ListPlan
from experiments.tasks import TASKS, Task

from .data import COLUMNS, data_of


class TruthValue(Task):
    name = "truth-value"
    measurement = "binary"
    heading = "Judged true"
    measure = "agreement"
    action = "said whether each {item} was true"


class Funnier(Task):
    name = "funnier"
    compares = True
    measurement = "binary"
    heading = "Picked"
    measure = "the liking for {chosen}"
    action = "picked the funnier {item} of each pair"


class Stars(Task):
    name = "stars"
    measurement = "points"
    heading = "Stars given"
    measure = "the number of stars"
    action = "gave each {item} some stars{range}"


class Dial(Task):
    name = "dial"
    measurement = "continuous"
    heading = "Turned to"
    measure = "the mean angle"
    action = "turned a dial for each {item}{range}"


@pytest.fixture(autouse=True)
def new_tasks(monkeypatch):
    for task in (TruthValue, Funnier, Stars, Dial):
        monkeypatch.setitem(TASKS, task.name, task)


def findings(task, data):
    result = analyze(data_of(data).query("Speaker <= 10"), factors=["F"], task=task, **COLUMNS)
    return Findings("A study", date(2024, 1, 1), result, "judgments.csv")


@pytest.mark.parametrize(
    ("new", "known", "data", "phrases"),
    [
        ("truth-value", "yes-no", "logit_small", ["Judged true", "Agreement was", "whether each item was true"]),
        ("funnier", "forced-choice", "logit_small", ["Picked", "The liking for", "picked the funnier item"]),
        ("stars", "likert", "ordinal_slopes", ["Stars given", ">Number of stars<", "gave each item some stars"]),
        ("dial", "slider", "linear_slopes", ["Turned to", ">Mean angle<", "turned a dial for each item"]),
    ],
)
def test_a_new_task_is_analysed_like_a_known_one_and_reported_in_its_own_words(new, known, data, phrases):
    of_new = findings(new, data)
    of_known = findings(known, data)
    known_json = json.dumps(of_known.result.to_json())
    assert json.dumps(of_new.result.to_json()) == known_json.replace(f'"task": "{known}"', f'"task": "{new}"')
    assert make_file(of_new, "analysis.R") == make_file(of_known, "analysis.R")
    report = make_file(of_new, "report.html")
    for phrase in phrases:
        assert phrase in report


def test_a_new_task_can_be_planned():
    plan = ListPlan([Factor("F", "ab")], "all")
    study = PowerStudy(plan, "stars", [], effect=2.0, scale_points=5)
    assert len(study.population.thresholds) == 4
    assert study.runner()(CurvePoint(speakers=24, sets=4))


def test_an_unknown_task_is_refused_with_the_known_ones():
    with pytest.raises(DataError, match=r"no task called guess\. Use yes-no, .*dial"):
        findings("guess", "logit_small")
