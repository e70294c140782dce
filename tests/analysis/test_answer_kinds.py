"""Magnitudes, choices among several, options, typed text and missing answers, on simulated answers."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.stats import DataError, analyze
from analysis.stats.results import CLAIMING_VERDICTS

from ..studies import GAP, THAT, design
from .simulated_speakers import CHOICE, TRUTH, chooses, estimates, part, picks_option, rates, starring, version


def test_magnitudes_have_geometric_means_and_a_ratio(simulated):
    document = starring(design(sets=8, task="magnitude", reference="A sentence.", participants=10), ["present"])
    study = simulated(document).take(10, estimates(a=120, b=40)).analyse()
    expected = study.rows.groupby("That").response.agg(stats.gmean)
    effect = study.effects()["That"]
    assert effect["verdict"] == "as-predicted"
    assert effect["means"] == pytest.approx(list(expected))
    assert effect["ratio"] == pytest.approx(expected["absent"] / expected["present"])
    assert [one["mean"]["estimate"] for one in study.contrasts["main"]["conditions"]] == pytest.approx(list(expected))
    assert f"is {effect['ratio']:.2f} times that for “present”" in study.text
    assert "analysed as logarithms" in study.paragraphs
    assert study.file("figure-1-conditions.svg")


def test_magnitudes_are_z_scored_as_logs_so_one_huge_answer_decides_nothing():
    generator = np.random.default_rng(1)
    data = pd.MultiIndex.from_product([range(7), range(4), ["a", "b"]], names=["who", "set", "F"]).to_frame(index=False)
    data["answer"] = np.where(data.F == "a", 200, 50) * generator.lognormal(0, 0.2, len(data))
    data.loc[1, "answer"] = 20_000
    result = analyze(data, response="answer", participant="who", set="set", factors=["F"], task="magnitude")
    z_scores = np.log(data.answer).groupby(data.who).transform(stats.zscore, ddof=1).groupby(data.F).mean()
    assert data.groupby("F").answer.mean().idxmax() == "b"
    assert result.effects.estimate["F"] == pytest.approx(z_scores["a"] - z_scores["b"])
    assert result.effects.verdict["F"] == "reliable"
    with pytest.raises(DataError, match="above zero"):
        analyze(data.assign(answer=0), response="answer", participant="who", factors=["F"], task="magnitude")


def choice_study(simulated, predicted="SVO", **weights):
    document = design(sets=10, factors=[CHOICE], task="multiple-choice", participants=20)
    document["contrasts"][0]["predicted"] = predicted
    return simulated(document).take(20, chooses(**weights)).analyse()


def test_a_sentence_that_beats_every_rival_is_preferred_though_under_half_chose_it(simulated):
    factor = {"name": "Order", "levels": list("pqrst")}
    document = design(sets=12, factors=[factor], task="multiple-choice", participants=20)
    study = simulated(document).take(20, chooses(a=44, b=14, c=14, d=14, e=14)).analyse()
    contrast = study.contrasts["main"]
    counts = study.rows.chosen.value_counts().sort_index()
    assert counts[1] < counts.sum() / 2
    assert [one["count"] for one in contrast["answers"][0]["counts"]] == list(counts)
    assert [one["judgments"] for one in contrast["by_answer"]] == [counts[1] + counts[rival] for rival in (2, 3, 4, 5)]
    assert contrast["effects"][0]["verdict"] == "as-predicted"
    assert contrast["effects"][0]["p"] == max(one["effects"][0]["p"] for one in contrast["by_answer"])
    assert "beat each of its 4 rivals" in study.text


def test_beating_one_rival_is_not_a_preference(simulated):
    study = choice_study(simulated, a=48, b=48, c=4)
    effect = study.contrasts["main"]["effects"][0]
    assert study.contrasts["main"]["by_answer"][1]["effects"][0]["verdict"] == "as-predicted"
    assert effect["answer"] == "SOV"
    assert effect["verdict"] not in CLAIMING_VERDICTS
    assert "claimed only if it beats each of its 2 rivals" in study.text


def test_the_predicted_sentence_need_not_be_written_first(simulated):
    study = choice_study(simulated, predicted="VSO", a=10, b=70, c=20)
    effect = study.contrasts["main"]["effects"][0]
    assert (effect["answer"], effect["verdict"]) == ("SOV", "against-prediction")
    assert study.contrasts["main"]["choice"]["levels"] == ["VSO", "SVO", "SOV"]


def test_a_rival_and_a_prediction_that_nobody_chose(simulated):
    study = choice_study(simulated, a=0, b=0, c=1)
    assert study.contrasts["main"]["effects"][0]["verdict"] == "against-prediction"


def test_each_option_is_tested_against_the_rest_with_holms_correction(simulated):
    document = starring(design(sets=8, task="options", scale_labels=TRUTH, participants=12), ["present"])
    study = simulated(document).take(12, picks_option(a=[70, 10, 20], b=[15, 65, 20])).analyse()
    contrast = study.contrasts["main"]
    effects = [one["effects"][0] for one in contrast["by_answer"]]
    assert [effect["verdict"] for effect in effects] == ["reliable", "reliable", "not-settled"]
    assert contrast["effects"][0]["p"] == pytest.approx(3 * min(effect["headline"]["p"] for effect in effects))
    shares = pd.crosstab(study.rows.That, study.rows.response, normalize="index")
    assert [effect["means"] for effect in effects] == [pytest.approx(list(shares[option])) for option in TRUTH]
    assert "no prediction is tested" in study.text


def test_two_options_are_one_test_as_yes_and_no_would_be(simulated):
    study = simulated(sets=3, task="options", scale_labels=["Fine", "Odd"], participants=9)
    study.take(9, picks_option(a=[8, 2], b=[3, 7])).analyse()
    rows = study.rows.assign(fine=lambda rows: rows.response == "Fine")
    expected = analyze(rows, response="fine", participant="participant", set="set", factors=["That"])
    assert len(study.contrasts["main"]["by_answer"]) == 1
    assert study.effects()["That"]["p"] == expected.effects.p["That"]


def test_typed_answers_are_counted_and_not_tested(simulated):
    typed = {"a": ["<b>Who</b> left", "<b>who</b>  LEFT"], "b": ["=1+1"]}
    study = simulated(sets=2, task="text", participants=4)
    study.take(4, lambda trial, random: random.choice(typed[version(trial)])).analyse()
    contrast = study.contrasts["main"]
    assert contrast["effects"] == []
    assert [[one["count"] for one in summary["counts"]] for summary in contrast["answers"]] == [[8], [8]]
    assert "typed text, so nothing is tested" in study.text
    assert "<b>" not in study.html() + study.file("report.html")


def test_follow_ups_have_means_or_shares_and_no_comment_is_stored(simulated):
    follow_ups = [
        {"key": "sure", "prompt": "How sure?", "task": "likert"},
        {"key": "why", "prompt": "Why?", "task": "options", "scale_labels": ["Form", "Meaning"]},
        {"key": "note", "prompt": "Any comment?", "task": "text", "optional": True},
    ]

    def respond(trial, random):
        replies = {"sure": random.randint(1, 7), "why": int(version(trial) == "b"), "note": "I am Jo Bloggs"}
        return {"value": random.randint(0, 1), "replies": replies}

    study = simulated(sets=3, participants=4, parts=[part("one", follow_ups=follow_ups)]).take(4, respond).analyse()
    sure, why, note = (one["by_condition"] for one in study.contrasts["main"]["details"]["replies"])
    assert [one["mean"] for one in sure] == pytest.approx(list(study.rows.groupby("That").reply_sure.mean()))
    assert [[count["count"] for count in one["counts"]] for one in why] == [[12, 0], [0, 12]]
    assert [one["n"] for one in note] == [12, 12]
    assert "Bloggs" not in json.dumps(study.result)
    assert "Further question: “How sure?”" in study.text


def test_time_outs_are_missing_and_counted_with_a_warning_and_response_times(simulated):
    def respond(trial, random):
        if version(trial) == "d" and random.random() < 0.5:
            return {"outcome": "timed-out", "rt_ms": 3000}
        return {"value": random.randint(0, 1), "rt_ms": random.randint(400, 2000)}

    study = simulated(sets=4, factors=[THAT, GAP], participants=7, parts=[part("fast", deadline_ms=3000)])
    study.take(7, respond).analyse()
    contrast = study.contrasts["main"]
    answered = study.rows.dropna(subset="response").groupby(["That", "Gap"])
    assert [one["counts"][0]["count"] for one in contrast["details"]["outcomes"]] == list(28 - answered.size())
    assert [one["mean"]["estimate"] for one in contrast["conditions"]] == pytest.approx(list(answered.response.mean()))
    assert [one["median"] for one in contrast["details"]["times"]] == list(answered.rt_ms.median())
    assert "no answer differs between conditions" in study.text
    assert "no answer differs between conditions" in study.paragraphs


def test_cant_rate_alike_in_every_condition_draws_no_warning(simulated):
    def respond(trial, random):
        return {"outcome": "cant-rate"} if trial["sentences"][0].startswith("Set 1") else rates({})(trial, random)

    study = simulated(sets=3, task="likert", participants=4, parts=[part("one", cant_rate=True)])
    study.take(4, respond).analyse()
    assert study.contrasts["main"]["missing"] == 8
    assert "Can't rate" in study.text
    assert "differs between conditions" not in study.text


@pytest.mark.parametrize("people", [0, 1, 2])
@pytest.mark.parametrize(
    ("options", "value"),
    [
        ({"task": "magnitude", "reference": "A sentence."}, 100),
        ({"task": "multiple-choice", "factors": [CHOICE, GAP]}, 0),
        ({"task": "options", "scale_labels": TRUTH}, 2),
        ({"task": "text"}, "1"),
    ],
)
@pytest.mark.parametrize("cant_rate", [False, True])
def test_next_to_no_answers_claim_nothing(simulated, options, value, people, cant_rate):
    study = simulated(participants=4, parts=[part("one", cant_rate=True)], **options)
    study.take(people, lambda trial, random: {"outcome": "cant-rate"} if cant_rate else value).analyse()
    assert {effect["verdict"] for effect in study.effects().values()} <= {"not-settled"}
