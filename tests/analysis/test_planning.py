import json
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from scipy import stats
from threadpoolctl import threadpool_limits

from analysis.jobs import plans
from analysis.jobs.running import run_job
from analysis.planning.layouts import planned_layout
from analysis.planning.power import PowerStudy
from analysis.stats import curves
from analysis.stats.headline import Tests as StudyTests
from analysis.stats.power import assumed_population, finds_effect
from analysis.stats.simulation import Population, simulate
from experiments.design.document import Factor
from experiments.design.lists import ListPlan

from ..stats.test_headline import answered
from ..studies import GAP, THAT, design, noisy


def plan(study, **options):
    return study.researcher.post(f"{study.url}plans/", options).json()


def completed(study, job):
    while (job := study.researcher.get(job["url"]).json())["state"] == "queued":
        run_job(job["id"])
    return job


def test_simulated_power_matches_the_sign_tests_own():
    study = PowerStudy(ListPlan([Factor("F", "ab")], "all", True), "forced-choice", [], 1.0)
    study.__dict__["population"] = Population(np.array([stats.logistic.ppf(0.85)]), {})
    curve = study.curve([12], [1], 1500)
    curve.advance(study.runner(), 60)
    assert curve.points[0].rate.estimate == pytest.approx(stats.binom.sf(9, 12, 0.85), abs=0.035)


@pytest.mark.parametrize(("needed", "tried"), [(20, [12, 24]), (40, [12, 24, 48]), (500, [12, 24, 48, 96])])
def test_a_curve_grows_until_a_size_is_enough(needed, tried):
    curve = curves.Curve([curves.CurvePoint(12, 8), curves.CurvePoint(24, 8)], runs=10, further_speakers=(48, 96))
    while curve.progress < 1:
        curve.advance(lambda point: point.speakers >= needed, 60)
    assert [(point.speakers, point.runs) for point in curve.points] == [(speakers, 10) for speakers in tried]


@pytest.mark.parametrize(("asked", "made"), [(None, [50, 200, 50]), (200, [200, 200, 200])])
def test_only_by_default_does_a_unanimous_size_stop_early(asked, made):
    curve = curves.Curve.of([curves.CurvePoint(speakers, 8) for speakers in (0, 49, 999)], asked, "")
    curve.advance(lambda point: point.runs < point.speakers, 60)
    assert ([point.runs for point in curve.points], curve.progress) == (made, 1)


@pytest.mark.parametrize("task", ["yes-no", "likert", "slider"])
def test_models_fitted_side_by_side_give_the_same_answers(task):
    layout = planned_layout(ListPlan([Factor("F", "ab"), Factor("G", "ab")], "latin-square"), task, 16, 8)

    def p_value(seed):
        study = simulate(layout, assumed_population(layout, (0, 1), 0.65, 7), np.random.default_rng(seed))
        return StudyTests.of(study).headline((0, 1)).p

    # As `minijudge` runs. The last digits depend on how many threads BLAS has, and that is one setting for all fits.
    with threadpool_limits(1), ThreadPoolExecutor(8) as pool:
        assert list(pool.map(p_value, range(32))) == list(map(p_value, range(32)))


def test_a_long_job_takes_turns_and_can_be_cancelled_and_carried_on(survey, monkeypatch, sent):
    monkeypatch.setattr(plans, "TURN_SECONDS", 0)
    study = survey(sets=4)
    options = {"speakers": [6, 24], "sets": [4], "runs": 20, "effect": "large"}
    job = plan(study, **options)
    run_job(job["id"])
    assert 0 < study.researcher.get(job["url"]).json()["progress"] <= 0.5
    assert sent == [job["id"]]
    study.researcher.delete(job["url"])
    assert completed(study, job)["state"] == "cancelled"
    interrupted = completed(study, plan(study, **options))["result"]
    monkeypatch.setattr(plans, "TURN_SECONDS", 60)
    monkeypatch.setattr(curves, "THREADS", 1)
    other = survey(sets=4)
    assert completed(other, plan(other, **options))["result"] == interrupted
    assert interrupted["points"][0]["hits"] < interrupted["points"][1]["hits"]
    assert (
        b"With 4 sets, 24 speakers would find the effect"
        in study.researcher.get(f"/experiments/{study.id}/plan/").content
    )


@pytest.mark.parametrize("task", ["yes-no", "likert", "slider", "forced-choice"])
def test_a_pilot_gives_the_effect(survey, task, command, tmp_path):
    pilot = survey(sets=6, task=task, fillers=1)
    pilot.take(noisy(task, strength=3), people=10)
    job = completed(pilot, plan(pilot, pilot=pilot.id, speakers=[24], sets=[12], runs=20))
    assert job["result"]["points"][0]["hits"] >= 12
    (tmp_path / "pilot.csv").write_bytes(pilot.download())
    _, output = command(
        "power",
        "--task",
        task,
        "--pilot",
        tmp_path / "pilot.csv",
        "--speakers",
        24,
        "--sets",
        12,
        "--runs",
        20,
        "--json",
    )
    assert json.loads(output.out)["points"][0]["hits"] == pytest.approx(job["result"]["points"][0]["hits"], abs=2)


def crossed_pilot(survey, factors, accepts):
    """A 2×2 whose speakers mostly accept a sentence if `accepts` does, given its levels by factor."""
    conditions = [
        dict(zip([one["name"] for one in factors], levels, strict=True))
        for levels in product(*(one["levels"] for one in factors))
    ]
    generator = random.Random(1)
    pilot = survey(sets=4, factors=factors)
    pilot.take(lambda shown: int(accepts(conditions["abcd".index(shown[0][-2])]) ^ (generator.random() < 0.1)), 12)
    return pilot


@pytest.mark.parametrize("pilot_factors", [[GAP, THAT], [THAT | {"levels": ["present", "absent"]}, GAP]])
@pytest.mark.parametrize(("good", "against"), [("absent", False), ("present", True)])
def test_a_pilots_factors_and_levels_are_matched_by_name(survey, pilot_factors, good, against):
    pilot = crossed_pilot(survey, pilot_factors, lambda levels: levels["That"] == good)
    document = design(4, [THAT, GAP])
    document["contrasts"][0]["predicted"] = "absent"
    study = survey(document)
    result = completed(study, plan(study, pilot=pilot.id, speakers=[24], sets=[4], runs=20))["result"]
    assert (result["points"][0]["hits"], result["against_prediction"]) == (20, against)
    text = study.researcher.get(f"/experiments/{study.id}/plan/").text
    assert ("runs the other way from your prediction" in text) == against
    assert ("would find the effect" in text) != against


def test_a_forced_choice_pilot_that_predicted_the_other_sentence_is_turned_round(survey):
    documents = [design(4, task="forced-choice"), design(4, task="forced-choice")]
    documents[0]["contrasts"][0]["predicted"] = "present"
    pilot, study = map(survey, documents)
    pilot.take(noisy("forced-choice"), 16)
    for planned, against in ((study, False), (pilot, True)):
        job = completed(planned, plan(planned, pilot=pilot.id, speakers=[12], sets=[4], runs=20))
        assert job["result"]["against_prediction"] == against


def test_a_pilot_must_be_ones_own_and_fit(survey, stranger):
    study = survey()
    other = survey(factors=[THAT, GAP])
    assert "same numbers of factors" in completed(study, plan(study, pilot=other.id))["error"]
    theirs = stranger.post("/api/experiments/", design()).json()["id"]
    assert plan(study, pilot=theirs) == {"pilot": ["You have no such experiment."]}


def test_resampling_finds_that_six_unanimous_speakers_are_enough(survey):
    study = survey(sets=1)
    study.take(people=10)
    job = completed(study, plan(study, kind="resampling", runs=20))
    assert {point["speakers"]: point["hits"] for point in job["result"]["points"]} == {
        5: 0,
        **dict.fromkeys(range(6, 11), 20),
    }
    assert (
        b"6 speakers would have been enough"
        in study.researcher.get(f"/experiments/{study.id}/plan/?job={job['id']}").content
    )


@pytest.mark.parametrize(
    ("distribution", "factors", "sets"),
    [("all", 1, 1), ("between", 1, 1), ("between", 1, 3), ("between", 2, 1), ("all", 2, 6)],
)
def test_the_design_warning_agrees_with_the_best_possible_answers(owner, distribution, factors, sets):
    list_plan = ListPlan([Factor(name, "ab") for name in "FG"[:factors]], distribution)
    for speakers in (4, 5, 6, 7, 8, 12):
        document = design(sets, [THAT, GAP][:factors], distribution=distribution, participants=speakers)
        problems = owner.get(
            f"/api/experiments/{owner.post('/api/experiments/', document).json()['id']}/problems/"
        ).json()
        best = answered(planned_layout(list_plan, "yes-no", speakers, sets), [0, 3])
        assert finds_effect(StudyTests.of(best), best.terms[-1]) != ("out-of-reach" in str(problems)), speakers


def test_the_command_prints_and_draws_a_curve(command, tmp_path):
    code, output = command("power", "--design", "2x2", "--sets", 4, "--runs", 10, "--figure", tmp_path / "curve.svg")
    assert (code, output.out[:12]) == (0, "With 4 sets,")
    assert "4 sets" in (tmp_path / "curve.svg").read_text()
    assert command("power", "--effect", "huge")[0] == command("power", "--design", "5x5")[0] == 2


def test_the_plan_form_keeps_what_was_typed_after_a_typo_and_after_cancelling(survey):
    study = survey()
    address = f"/experiments/{study.id}/plan/"
    typed = {"effect": "large", "speakers": "12, 2o", "sets": "4", "runs": "30"}
    refused = study.researcher.post(address, typed, format="multipart").text
    started = study.researcher.post(address, typed | {"speakers": "12, 20"}, format="multipart")
    cancelled = study.researcher.post(f"{address}{started.url.rpartition('=')[2]}/", follow=True).text
    assert "Cancelled at" in cancelled
    for page, speakers in ((refused, "12, 2o"), (cancelled, "12, 20")):
        assert f'name="speakers" value="{speakers}"' in page
        assert 'name="runs" value="30"' in page
        assert '<option value="large" selected>' in page
