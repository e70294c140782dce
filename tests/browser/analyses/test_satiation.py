"""Satiation: Gap × That × part on a slider's raw ratings, and whether that differs by exposure group."""

import pytest
from playwright.sync_api import expect

from ...studies import GAP, THAT
from .known_effects import chance, fill, on_slider
from .recipe_steps import (
    expect_verdict,
    new_draft,
    numbers,
    open_survey,
    run_in_r,
    save,
    show_analysis,
    size_of,
    start_analysis,
    table,
)

PENALTY = 40  # points, for a subject gap after “that”
RECOVERY = {"trained": 24, "control": 0}  # of those points, in the post-test
BY_GROUP = "Gap × That × part × assigned_group"
SETS = [
    [
        f"Who do you think Ann{number} met?",
        f"Who do you think that Ann{number} met?",
        f"Who do you think met Ann{number}?",
        f"Who do you think that met Ann{number}?",
    ]
    for number in range(16)
]
DESIGN = {
    "title": "Satiation",
    "task": "slider",
    "distribution": "latin-square",
    "participants": 48,
    "groups": ["trained", "control"],
    "questions": [],
    "contrasts": [{"name": "Gap × That", "factors": [GAP, THAT], "starred": [["subject", "present"]], "sets": SETS}],
    "practice": [{"text": "The 2 kettles boiled.", "expected": "good"}],
    "items": ["Who did Bo1 say that called?", "Who did Bo2 say that left?"],
    "fillers": ["Bo1 said that it rained.", "Bo2 said that it snowed."],
    "parts": [
        {"name": "Practice", "contents": ["practice"], "feedback": "until-right"},
        {"name": "Pre-test", "contents": ["Gap × That"], "sample": 8},
        {"name": "Exposure A", "contents": ["items"], "group": "trained"},
        {"name": "Exposure B", "contents": ["fillers"], "group": "control"},
        {"name": "Post-test", "contents": ["Gap × That"], "sample": 8, "fresh": True},
    ],
}


def background(person):
    return {}


def answer(asked):
    rating = 72 + chance(6, asked.person) + chance(3, asked.set) + chance(7, asked)
    if "that met" in asked.sentence:
        rating -= PENALTY
        if asked.part == "Post-test":
            rating += RECOVERY[asked.group]
    return {"value": on_slider(rating), "rt_ms": 2000}


def test_satiation(site, researcher, tmp_path):
    page = researcher
    pk = new_draft(page, DESIGN)
    start_analysis(page, pk, "a formula", "Satiation by group")
    formula = page.get_by_label("Formula", exact=True)
    fixed, _ = formula.input_value().split(" + ", 1)
    assert fixed == "response ~ Gap * That * part * assigned_group"
    formula.fill(f"{fixed} + (1 | participant) + (1 | set)")
    page.get_by_label("Estimated means").fill("part | Gap * That * assigned_group")
    expect(save(page)).to_contain_text("These answers are simulated")
    expect_verdict(page, "Gap × That", "Reliable")

    open_survey(page, pk)
    fill(site, pk, __name__)
    found = show_analysis(page, pk, "Satiation by group")
    expect(found).to_contain_text("This analysis was planned")
    expect(found).to_contain_text("A linear mixed model · 48 speakers · 768 rows")
    expect(found.locator(".verdict").first).to_contain_text(f"{BY_GROUP} · Reliable")
    assert size_of(page, BY_GROUP) == pytest.approx(-RECOVERY["trained"], abs=7)
    expect_verdict(page, "Gap × That × part", "Reliable")
    assert size_of(page, "Gap × That × part") == pytest.approx(-RECOVERY["trained"] / 2, abs=4)
    expect(found.locator("figure")).to_have_count(2)

    changes = table(page, "Contrasts of part")
    is_starred = (changes["Gap"] == "subject") & (changes["That"] == "present")
    trained, control = changes[is_starred].to_dict("records")
    assert numbers(trained["Estimate"]) == pytest.approx([-RECOVERY["trained"]], abs=3)
    assert numbers(control["p"])[0] > 0.05

    in_r = run_in_r(page, tmp_path, "rbind(coef(summary(model))[, 1:2], as.matrix(summary(pairs(means1))[5:6]))")
    coefficients = table(page, "Coefficients")
    for place, heading in enumerate(("Estimate", "SE")):
        ours = numbers([*coefficients[heading], *changes[heading]])
        assert ours == pytest.approx(list(in_r.iloc[:, place]), abs=0.011)
