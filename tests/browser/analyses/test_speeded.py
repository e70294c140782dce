"""Speeded: acceptance and response times, with time-outs counted and missing."""

import math
import re

import pytest
from playwright.sync_api import expect

from .known_effects import chance, fill, logistic_noise
from .recipe_steps import (
    expect_verdict,
    new_draft,
    numbers,
    open_survey,
    run_in_r,
    save,
    size_of,
    start_analysis,
    table,
    verdict,
)

DEADLINE_MS = 3000
LOG_ODDS = 3  # by which the plural verb is accepted more
SLOWING = 1.25  # for the singular verb. Order has no effect on anything.
VERB = {"name": "Verb", "levels": ["plural", "singular"]}
SETS = [[f"The keys to door {number} {verb} here." for verb in ("are", "is")] for number in range(24)]
TRIALS = {"fixation_ms": 500, "display": "words", "display_ms": 300, "keys": ["f", "j"], "deadline_ms": DEADLINE_MS}
DESIGN = {
    "title": "Speeded",
    "task": "yes-no",
    "distribution": "latin-square",
    "participants": 32,
    "questions": [],
    "contrasts": [{"name": "Agreement", "factors": [VERB], "starred": [["singular"]], "sets": SETS}],
    "parts": [{"name": "main", "contents": ["Agreement"], "break_every": 40, **TRIALS}],
}


def background(person):
    return {}


def answer(asked):
    label = asked.set
    if label == asked.person // 4:  # once for each person, and as often in each condition
        return {"outcome": "timed-out"}
    log_odds = LOG_ODDS / 2 + chance(0.5, asked.person) + chance(0.3, label)
    rt_ms = 700 * math.exp(chance(0.2, "speed", asked.person) + chance(0.1, "speed", label) + chance(0.2, asked))
    if " is " in asked.sentence:
        log_odds -= LOG_ODDS
        rt_ms *= SLOWING
    return {"value": int(log_odds + logistic_noise("choice", asked) > 0), "rt_ms": round(rt_ms)}


def test_speeded(site, researcher, tmp_path):
    page = researcher
    pk = new_draft(page, DESIGN)
    open_survey(page, pk)
    fill(site, pk, __name__)

    start_analysis(page, pk, "menus", "Acceptance")
    page.get_by_role("checkbox", name="order").check()
    found = save(page)
    expect(found).to_contain_text("This analysis is exploratory")
    expect(found).to_contain_text("736 judgments · 32 missing answers")
    assert numbers(table(page, "Trials with no answer")["Timed out"]) == [16, 16]
    expect_verdict(page, "Verb", "As predicted")
    assert size_of(page, "Verb") == pytest.approx(LOG_ODDS, abs=0.6)
    expect_verdict(page, "order", "Not settled")
    expect_verdict(page, "Verb × order", "Not settled")
    in_r = run_in_r(page, tmp_path, "coef(summary(model1))")
    plain_model = table(page, "Judgment ~ Verb + order")
    assert numbers(plain_model["Estimate"]) == pytest.approx(list(in_r["Estimate"]), abs=0.02)

    start_analysis(page, pk, "a formula", "Response times")
    page.get_by_label("Formula", exact=True).fill("log(rt_ms) ~ Verb + order + (1 | participant) + (1 | set)")
    found = save(page)
    expect(found).to_contain_text("left out 32 rows")
    expect(verdict(page, "Verb")).to_contain_text("log units")
    expect_verdict(page, "Verb", "Reliable")
    assert size_of(page, "Verb") == pytest.approx(-math.log(SLOWING), abs=0.03)
    expect_verdict(page, "order", "Not settled")
    in_r = run_in_r(page, tmp_path, "coef(summary(model))")
    assert numbers(table(page, "Coefficients")["t"]) == pytest.approx(list(in_r["t value"]), abs=0.02)

    start_analysis(page, pk, "menus", "Response times, by menus")
    page.get_by_label("The response", exact=True).select_option("rt_ms")
    expect(page.get_by_role("checkbox", name="rt_ms")).to_have_count(0)  # once the form has been redrawn
    expect(save(page)).to_contain_text("736 judgments · 32 missing answers")
    expect_verdict(page, "Verb", "Reliable")
    ratio = re.search(r"is (\S+) times that for “singular”", verdict(page, "Verb").inner_text())[1]
    assert float(ratio) == pytest.approx(1 / SLOWING, abs=0.03)
