"""Wordlikeness: 50 of 600 nonce words each, and ratings against a bigram score. Scores and answers are simulated."""

import math
from statistics import correlation, mean

import pytest
from playwright.sync_api import expect

from ...studies import csv_rows
from ..studies import steps
from ..studies.test_wordlikeness import WORDS
from . import reading_results as reading
from .stored_answers import answered_survey, chance_effect

BIGRAMS = {word: round(-5 + chance_effect(f"bigram {word}", 1), 2) for word in WORDS}
FREQUENCIES = {word: round(chance_effect(f"frequency {word}", 1), 2) for word in WORDS}  # These have no effect.
SLOPE = 0.5  # scale points for a unit of the bigram score
WORD_SD = 0.5
NOISE_SD = 0.9
DESIGN = {
    "title": "Wordlikeness (simulated)",
    "task": "likert",
    "participants": 60,
    "parts": [{"name": "main", "contents": ["items"], "sample": 50}],
    "items": [
        {"text": word, "attributes": {"bigram": BIGRAMS[word], "frequency": FREQUENCIES[word]}} for word in WORDS
    ],
}


def true_mean(word):
    return 4 + SLOPE * (BIGRAMS[word] + 5) + chance_effect(word, WORD_SD)


def speaker(generator):
    lenience = generator.gauss(0, 0.5)

    def answer(part, sentences):
        felt = generator.gauss(true_mean(sentences[0].text) + lenience, NOISE_SD)
        return {"value": min(7, max(1, round(felt)))}

    return answer


def check_items(page, results, folder):
    items = csv_rows(steps.download(page, "Items CSV"))
    truth = [true_mean(item["text"]) for item in items]
    means = [float(item["mean"]) for item in items]
    estimates = [float(item["estimate"]) for item in items]
    assert len(items) == len(WORDS)
    assert math.dist(estimates, truth) < math.dist(means, truth)
    covered = [
        float(item["estimate_lower"]) < true_mean(item["text"]) < float(item["estimate_upper"]) for item in items
    ]
    assert mean(covered) > 0.9

    finding = results.locator(".finding").first.inner_text()
    reliability = reading.number(finding.partition("ICC(1,k), was")[2])
    assert reliability == pytest.approx(correlation(means, truth) ** 2, abs=0.06)
    pearson = correlation(means, [BIGRAMS[item["text"]] for item in items])
    assert reading.number(finding.partition("with bigram at r")[2]) == pytest.approx(pearson, abs=0.006)
    in_r = {row["what"]: row["R"] for row in reading.in_r(page, folder, "comparison")}
    assert in_r["reliability of items"] == pytest.approx(reliability, abs=0.006)
    assert in_r["mean of items"] == pytest.approx(mean(means), abs=0.001)


def check_verdicts(results):
    verdicts = reading.verdicts(results)
    assert verdicts["bigram"] == "Reliable"
    assert verdicts["frequency"] in reading.NO_CLAIM


def test_wordlikeness(researcher, site, tmp_path):
    page = researcher
    results = reading.open_results(page, answered_survey(site, DESIGN, speaker), "words-automatic")
    check_items(page, results, tmp_path)
    assert results.locator("figure").first.bounding_box()["y"] < results.locator("table").first.bounding_box()["y"]

    reading.new_analysis(page, "Scores", "menus")
    page.get_by_role("group", name="Covariates").get_by_label("bigram").check()
    page.get_by_role("group", name="Covariates").get_by_label("frequency").check()
    results = reading.save_and_run(page, "words-menus")
    check_verdicts(results)
    expect(reading.verdict_on(results, "bigram")).to_contain_text("for items like these")
    expect(results).to_contain_text("60 speakers · 600 items")
    expect(results.locator("figure:visible")).to_contain_text(["Mean by bigram", "Mean by frequency"])
    expect(results.locator("figure:visible")).to_have_count(2)

    reading.new_analysis(page, "Linear", "a formula")
    page.get_by_label("Formula", exact=True).fill("response ~ bigram + frequency + (1|participant) + (1|sentence)")
    page.get_by_label("Kind of model").select_option("gaussian")
    results = reading.save_and_run(page, "words-formula")
    check_verdicts(results)
    assert reading.size_of(results, "bigram") == pytest.approx(SLOPE, abs=0.06)
    expect(reading.verdict_on(results, "frequency")).not_to_contain_text("as frequency rose")
    assert reading.coefficients_in_r(page, tmp_path) == pytest.approx(reading.coefficients(results), abs=0.01)
