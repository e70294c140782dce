"""Each item's results, and factors of many levels."""

import io
import re

import pandas as pd
import pytest
from scipy import stats

from ..studies import GAP, THAT, design
from .simulated_speakers import LANGUAGE, TRUTH, chooses, rates, rates_words, word_list


@pytest.fixture
def words(simulated):
    parts = [{"name": "words", "contents": ["items"], "sample": 8}]
    return simulated(word_list(12, participants=9, parts=parts)).take(9, rates_words).analyse()


def texts_in_table(page):
    return re.findall(r'<tr><td dir="auto">([^<]*)', page)


def test_a_flat_list_has_means_z_scores_and_intervals(words):
    rows = words.rows
    rows["z"] = rows.groupby("participant").response.transform(stats.zscore, ddof=1)
    assert words.result["contrasts"] == []
    assert [item["text"] for item in words.result["items"]] == [f"word{number}" for number in range(12)]
    for item in words.result["items"]:
        own = rows[rows.sentence == item["text"]]
        lower, upper = stats.ttest_1samp(own.response, 0).confidence_interval()
        assert (item["n"], item["mean"]) == (6, pytest.approx(own.response.mean()))
        assert item["z_score"] == pytest.approx(own.z.mean())
        assert [item["lower"], item["upper"]] == pytest.approx([max(lower, 1), min(upper, 7)])


def test_reliability_and_correlations_agree_with_scipy(words):
    by_item = words.rows.groupby("score").response
    found = words.result["item_lists"][0]
    f_ratio = stats.f_oneway(*(ratings for _, ratings in by_item)).statistic
    assert found["reliability"] == pytest.approx(1 - 1 / f_ratio)
    [correlation] = found["correlations"]
    assert correlation["pearson"] == pytest.approx(stats.pearsonr(range(12), by_item.mean()).statistic)
    assert correlation["spearman"] == pytest.approx(stats.spearmanr(range(12), by_item.mean()).statistic)
    assert "correlated with score at r = ." in words.paragraphs


def test_the_table_sorts_and_pages_and_the_csv_has_every_item(words, monkeypatch):
    monkeypatch.setattr("analysis.web.results_page.ROWS_ON_A_PAGE", 5)
    best_first = [item["text"] for item in sorted(words.result["items"], key=lambda item: -item["mean"])]
    assert texts_in_table(words.html("?items=1&sort=-mean")) == best_first[:5]
    assert texts_in_table(words.html("?items=1&sort=-mean&page=99")) == best_first[10:]
    assert texts_in_table(words.html("?items=1&sort=<x>&page=-1"))[0] == "word0"
    table = pd.read_csv(io.StringIO(words.file("items.csv")))
    assert list(table["mean"]) == pytest.approx([item["mean"] for item in words.result["items"]])
    assert list(table.score) == list(range(12))


def test_the_items_csv_keeps_text_as_text(simulated):
    study = simulated({"items": ["=1+1", "plim"], "participants": 2}).take(2, lambda trial, random: 1).analyse()
    assert study.file("items.csv").splitlines()[1].startswith("'=1+1,2,1.0,")
    wilson = stats.binomtest(2, 2).proportion_ci(method="wilson")
    assert study.result["items"][0]["lower"] == pytest.approx(wilson.low)


def test_groups_are_compared_on_a_flat_list(simulated):
    study = simulated(word_list(8, participants=20, questions=[LANGUAGE]))
    study.take(6, rates_words, l1="English").take(6, lambda trial, random: random.randint(6, 7), l1="Korean").analyse()
    assert study.effects("items")["l1"]["verdict"] == "reliable"
    means = study.rows[study.rows.sentence == "word0"].groupby("about_l1").response.mean()
    assert {group: one["mean"] for group, one in study.result["items"][0]["by_group"].items()} == pytest.approx(
        dict(means)
    )


def test_items_with_options_have_counts_and_no_mean(simulated):
    study = simulated(word_list(3, task="options", scale_labels=TRUTH, participants=3))
    item = study.take(3, lambda trial, random: 1).analyse().result["items"][0]
    assert item["mean"] is None
    assert [one["count"] for one in item["counts"]] == [0, 3, 0]


def test_a_contrasts_sentences_and_fillers_are_items_too(simulated):
    study = simulated(design(fillers=1, task="likert", participants=3)).take(3, rates({})).analyse()
    means = study.rows.groupby("sentence").response.mean()
    assert {item["text"]: item["mean"] for item in study.result["items"]} == pytest.approx(dict(means))


def test_many_levels_are_described_and_not_tested(simulated):
    phenomena = [f"phenomenon {number}" for number in range(30)]
    factors = [
        {"name": "Version", "levels": ["good", "bad"]},
        {"name": "Kind", "levels": phenomena, "between_sets": True},
    ]
    sets = []
    for number in range(60):
        sentences = [None] * 60
        sentences[number % 30] = f"Set {number} version a."
        sentences[30 + number % 30] = f"Set {number} version b."
        sets.append(sentences)
    document = {
        "task": "forced-choice",
        "participants": 45,
        "contrasts": [{"name": "main", "factors": factors, "sets": sets}],
        "parts": [{"name": "pairs", "contents": ["main"], "sample": 4}],
    }
    study = simulated(document).take(45, chooses(a=8, b=2)).analyse()
    found = {one["levels"][0]: one["mean"]["estimate"] for one in study.contrasts["main"]["conditions"]}
    assert found == pytest.approx(dict(study.rows.groupby("Kind").response.mean()))
    assert study.effects() == {}
    assert [item["n"] for item in study.result["items"]] == [3] * 60
    assert "There are 30 conditions, and a model can hold 24, so nothing is tested" in study.text


def test_items_have_shrunken_estimates_in_the_table_and_the_csv(words):
    items = pd.DataFrame(words.result["items"])
    assert items.estimate.std() < items["mean"].std()
    assert ((items.estimate_lower < items.estimate) & (items.estimate < items.estimate_upper)).all()
    assert texts_in_table(words.html("?items=1&sort=estimate")) == list(items.sort_values("estimate").text)
    table = pd.read_csv(io.StringIO(words.file("items.csv")))
    assert list(table.estimate_upper) == pytest.approx(list(items.estimate_upper))
    assert "Schall, R. (1991)" in words.paragraphs


def test_means_are_plotted_against_each_numeric_attribute(words):
    [scatter] = words.result["scatters"]
    [series] = scatter["series"]
    means = words.rows.groupby("score").response.mean()
    line = stats.linregress(means.index, means)
    assert (scatter["x_title"], series["y"]) == ("score", pytest.approx(list(means)))
    assert series["line_y"][0] == pytest.approx(line.intercept)
    assert series["line_upper"][0] == pytest.approx(line.intercept + stats.t.ppf(0.975, 10) * line.intercept_stderr)
    assert "Mean rating by score" in words.text


@pytest.mark.parametrize("factors", [[THAT], [THAT, GAP]])
def test_fillers_are_a_baseline_with_the_good_and_the_bad_apart(simulated, factors):
    document = design(task="likert", factors=factors, participants=4)
    document["fillers"] = [{"text": "Is g.", "expected": "good"}, {"text": "Is z.", "expected": "bad"}, "Is m."]
    study = simulated(document).take(4, rates({"g": 6.5, "z": 1.5})).analyse()
    means = study.rows.groupby("sentence").response.mean()
    found = {one["expected"]: one["mean"] for one in study.contrasts["main"]["baselines"]}
    assert found == pytest.approx({"good": means["Is g."], "": means["Is m."], "bad": means["Is z."]})
    assert f"As a baseline, the mean rating was {means['Is g.']:.2f} for fillers known to be good" in study.paragraphs
    assert "Fillers known to be bad" in study.text  # in a figure
