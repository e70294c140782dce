"""Second language: dependency × environment × first language, with proficiency as a covariate."""

import re

import pytest
from playwright.sync_api import expect

from .known_effects import chance, fill, logistic_noise
from .recipe_steps import (
    expect_verdict,
    interval_of,
    new_draft,
    numbers,
    open_survey,
    run_in_r,
    save,
    show_analysis,
    size_of,
    start_analysis,
    table,
    verdict,
)

# In log odds.
ISLAND_PENALTY = {"English": 4, "Korean": 1}  # for a gap in an island
PER_POINT_OF_PROFICIENCY = -0.3
PROFICIENCY_SD = 2.46
THRESHOLDS = (-3, -1.5, 0, 1.5, 3)
FACTORS = [{"name": "Dependency", "levels": ["gap", "pronoun"]}, {"name": "Environment", "levels": ["plain", "island"]}]
SETS = [
    [f"Book {number}, which I {verb} Ann {end}" for end in ("read.", "read it.") for verb in ("think", "wonder why")]
    for number in range(16)
]
LANGUAGE = {"key": "L1", "type": "choice", "text": "What is your first language?", "options": list(ISLAND_PENALTY)}
DESIGN = {
    "title": "Second language",
    "task": "likert",
    "scale_points": 6,
    "distribution": "latin-square",
    "participants": 40,
    "questions": [
        LANGUAGE | {"groups": True, "quotas": {"English": 20, "Korean": 20}},
        {"key": "proficiency", "type": "number", "text": "How good is your English, from 1 to 10?"},
    ],
    "contrasts": [{"name": "Islands", "factors": FACTORS, "starred": [["gap", "island"]], "sets": SETS}],
    "parts": [
        {"name": "main", "contents": ["Islands"], "cant_rate": True},
        {"name": "About you", "questions": ["proficiency"]},
    ],
}


def background(person):
    if person % 2:
        return {"L1": "Korean", "proficiency": 2 + person // 2 % 8}
    return {"L1": "English", "proficiency": 7 + person // 2 % 4}


def answer(asked):
    label = asked.set
    if asked.person < 10 and label == 0:
        return {"outcome": "cant-rate"}
    felt = 1 + PER_POINT_OF_PROFICIENCY * (asked.about["proficiency"] - 7)
    felt += chance(0.5, asked.person) + chance(0.4, label) + logistic_noise(asked)
    if "why" in asked.sentence and asked.sentence.endswith("read."):
        felt -= ISLAND_PENALTY[asked.about["L1"]]
    return {"value": 1 + sum(felt > threshold for threshold in THRESHOLDS), "rt_ms": 2000}


def test_second_language(site, researcher, tmp_path):
    page = researcher
    pk = new_draft(page, DESIGN)
    start_analysis(page, pk, "menus", "With proficiency")
    expect(page.get_by_role("checkbox", name="about_L1")).to_be_checked()
    page.get_by_role("checkbox", name="about_proficiency").check()
    expect(save(page)).to_contain_text("These answers are simulated")
    expect_verdict(page, "Dependency × Environment", "As predicted")

    open_survey(page, pk)
    fill(site, pk, __name__)
    found = show_analysis(page, pk, "With proficiency")
    expect(found).to_contain_text("This analysis was planned")
    expect(found).to_contain_text("630 judgments · 10 missing answers")
    difference = ISLAND_PENALTY["English"] - ISLAND_PENALTY["Korean"]
    expect_verdict(page, "Dependency × Environment", "As predicted")
    expect(found).to_contain_text("but that allows for no covariate")
    expect_verdict(page, "Dependency × Environment × L1", "Reliable")
    lowest, highest = interval_of(page, "Dependency × Environment × L1")
    assert 0 < lowest < difference < highest
    by_language = verdict(page, "Dependency × Environment × L1").locator(".finding")
    expect(by_language).to_contain_text(re.compile(r"was \d.\d+ when L1 was “English” and \d.\d+ when L1 was “Korean”"))
    expect_verdict(page, "about_proficiency", "Reliable")
    lowest, highest = interval_of(page, "about_proficiency")
    assert lowest < PER_POINT_OF_PROFICIENCY * PROFICIENCY_SD < highest < 0
    expect_verdict(page, "Dependency × Environment × about_proficiency", "Not settled")

    # R takes many minutes over all the slopes that the menus chose, so it gets a smaller model.
    start_analysis(page, pk, "a formula", "Intercepts only")
    fixed = "Dependency * Environment * about_L1 + about_proficiency"
    page.get_by_label("Formula", exact=True).fill(f"response ~ {fixed} + (1 | participant) + (1 | set)")
    expect(save(page)).to_contain_text("An ordinal mixed model")
    assert size_of(page, "Dependency × Environment × about_L1") == pytest.approx(difference, abs=0.8)
    assert size_of(page, "about_proficiency") == pytest.approx(PER_POINT_OF_PROFICIENCY, abs=0.12)
    in_r = run_in_r(page, tmp_path, "coef(summary(model))")
    coefficients = table(page, "Coefficients")
    assert numbers(coefficients["Estimate"]) == pytest.approx(list(in_r["Estimate"]), abs=0.02)
    assert numbers(coefficients["SE"]) == pytest.approx(list(in_r["Std. Error"]), abs=0.02)
