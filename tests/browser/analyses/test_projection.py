"""Projection: one rating predicted from the other, with the predicate as a third grouping factor."""

import pytest
from playwright.sync_api import expect

from ..studies.test_projection import PREDICATES
from .known_effects import chance, fill, on_slider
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

SLOPE = -0.5  # points of certainty, for each point of asking
PREDICATE_SD = 8
SETS = [[f"Did Zoe {predicate} that bus {number} left?" for predicate in PREDICATES] for number in range(20)]
DESIGN = {
    "title": "Projection",
    "task": "slider",
    "distribution": "latin-square",
    "participants": 40,
    "questions": [{"key": "age", "type": "number", "text": "How old are you?"}],
    "contrasts": [{"name": "Predicate", "factors": [{"name": "Predicate", "levels": PREDICATES}], "sets": SETS}],
    "parts": [
        {"name": "Certainty", "contents": ["Predicate"], "prompt": "Is Al certain that Bo left?", "balanced": True},
        {"name": "Asking", "contents": ["Predicate"], "prompt": "Is Al asking whether Bo left?", "balanced": True},
        {"name": "About you", "questions": ["age"]},
    ],
}


def background(person):
    return {"age": 20 + person}  # It has no effect.


def answer(asked):
    label = asked.set
    predicate = asked.sentence.split()[2]
    asking = on_slider(50 + chance(10, "asking", predicate) + chance(14, asked.person, asked.sentence))
    if asked.part == "Asking":
        return {"value": asking, "rt_ms": 2000}
    own_level = 50 + chance(PREDICATE_SD, predicate) + chance(6, asked.person) + chance(4, label)
    own_slope = SLOPE + chance(0.15, "slope", asked.person)
    return {"value": on_slider(own_level + own_slope * (asking - 50) + chance(8, asked)), "rt_ms": 2000}


def test_projection(site, researcher, tmp_path):
    page = researcher
    pk = new_draft(page, DESIGN)
    open_survey(page, pk)
    fill(site, pk, __name__)

    start_analysis(page, pk, "a formula", "Certainty from asking")
    random = "(response_Asking | participant) + (1 | set) + (1 | Predicate)"
    page.get_by_label("Formula", exact=True).fill(f"response ~ response_Asking + about_age + {random}")
    expect(save(page)).to_contain_text("40 speakers · 800 rows")
    expect_verdict(page, "response_Asking", "Reliable")
    assert size_of(page, "response_Asking") == pytest.approx(SLOPE, abs=0.07)
    expect_verdict(page, "about_age", "Not settled")
    variances = table(page, "Random effects")
    assert numbers(variances["SD"][variances["Group"] == "Predicate"]) == pytest.approx([PREDICATE_SD], abs=2.5)
    in_r = run_in_r(page, tmp_path, "coef(summary(model))")
    coefficients = table(page, "Coefficients")
    assert numbers(coefficients["Estimate"]) == pytest.approx(list(in_r["Estimate"]), abs=0.011)
    assert numbers(coefficients["t"]) == pytest.approx(list(in_r["t value"]), abs=0.05)

    start_analysis(page, pk, "menus", "Certainty from asking, by menus")
    page.get_by_role("checkbox", name="response_Asking").check()
    page.get_by_role("group", name="What else was sampled").get_by_label("Predicate").check()
    expect(save(page)).to_contain_text("took the values of Predicate to be a sample")
    expect_verdict(page, "response_Asking", "Reliable")
    line = verdict(page, "response_Asking").locator(".finding").inner_text()
    certainty_at_low, low, certainty_at_high, high = numbers(line)
    assert (certainty_at_high - certainty_at_low) / (high - low) == pytest.approx(SLOPE, abs=0.15)
