"""Sign language: a 2×2 on the first question, and then on confidence. Text stands for video. Answers are simulated."""

import pytest
from playwright.sync_api import expect

from ...studies import sets_of
from ..studies import steps
from . import reading_results as reading
from .stored_answers import answered_survey, chance_effect, logistic_noise, rating

# In log odds, for SVO with raised and neutral brows, and then OSV. Confidence depends on the order alone.
ACCEPTABILITY = {"a": 1, "b": 1, "c": 0.5, "d": -1.5}
INTERACTION = -2  # (a − b) − (c − d)
CONFIDENCE = {"a": 0.75, "b": 0.75, "c": -0.75, "d": -0.75}
FOLLOW_UPS = [
    {"key": "confidence", "prompt": "How sure are you?", "task": "likert", "scale_points": 5},
    {"key": "comment", "prompt": "Any comment?", "task": "text", "optional": True},
]
DESIGN = {
    "title": "Sign language (simulated)",
    "task": "likert",
    "distribution": "latin-square",
    "participants": 24,
    "parts": [{"name": "main", "contents": ["Topics"], "follow_ups": FOLLOW_UPS}],
    "contrasts": [
        {
            "name": "Topics",
            "factors": [
                {"name": "Order", "levels": ["SVO", "OSV"]},
                {"name": "Brows", "levels": ["raised", "neutral"]},
            ],
            "starred": [["OSV", "neutral"]],
            "sets": sets_of(16, 4),
        }
    ],
}


def speaker(generator):
    lenience = generator.gauss(0, 0.7)
    boldness = generator.gauss(0, 0.7)

    def answer(part, sentences):
        matched, version = sentences[0].text.removesuffix(".").split(" version ")
        felt = ACCEPTABILITY[version] + lenience + chance_effect(matched, 0.4) + logistic_noise(generator)
        sure = CONFIDENCE[version] + boldness + logistic_noise(generator)
        replies = {"confidence": rating(sure, [-2.5, -1, 0.5, 2])}
        if generator.random() < 0.05:
            replies["comment"] = "The brows rise late, I think."
        return {"value": rating(felt, [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5]), "replies": replies}

    return answer


def check_confidence(results):
    verdicts = reading.verdicts(results)
    assert verdicts["Order"] == "Reliable"
    assert verdicts["Brows"] in reading.NO_CLAIM
    assert verdicts["Order × Brows"] in reading.NO_CLAIM


def import_results(page, content):
    page.goto("/analyse/")
    page.locator("input[type=file]").set_input_files(steps.as_uploads({"signs.csv": content}))
    steps.shows(page, "The design, as read")
    page.get_by_text("Keep further columns").click()
    page.get_by_label("reply_confidence", exact=True).check()
    steps.press(page, "Analyse")
    return reading.finished_results(page, "sign-imported")


def test_sign_language(researcher, site, tmp_path):
    page = researcher
    results = reading.open_results(page, answered_survey(site, DESIGN, speaker), "sign-automatic")
    assert reading.verdicts(results)["Order × Brows"] == "As predicted"
    interaction = reading.size_of(results, "Order × Brows")
    assert interaction == pytest.approx(INTERACTION, abs=0.8)

    reading.new_analysis(page, "Confidence", "menus")
    reading.choose_response(page, "reply_confidence")
    results = reading.save_and_run(page, "sign-menus")
    check_confidence(results)
    assert reading.size_of(results, "Order") == pytest.approx(CONFIDENCE["a"] - CONFIDENCE["c"], abs=0.5)
    expect(page.locator("#methods-text")).to_contain_text("“How sure are you?”, on a scale from 1 to 5.")

    # A file's levels are in alphabetical order, so OSV and neutral come first.
    results = import_results(page, steps.download(page, "Download CSV"))
    assert reading.size_of(results, "Order × Brows") == interaction
    reading.new_analysis(page, "Acceptability", "a formula")
    page.get_by_label("Formula", exact=True).fill("response ~ Order * Brows + (1|participant) + (1|set)")
    results = reading.save_and_run(page, "sign-formula")
    assert 4 * reading.coefficients(results)["Order1:Brows1"] == pytest.approx(INTERACTION, abs=0.8)
    assert reading.coefficients_in_r(page, tmp_path) == pytest.approx(reading.coefficients(results), abs=0.01)

    reading.new_analysis(page, "Confidence", "a formula")
    page.get_by_label("Formula", exact=True).fill("reply_confidence ~ Order * Brows + (1|participant)")
    results = reading.save_and_run(page, "sign-confidence")
    check_confidence(results)
    assert reading.coefficients_in_r(page, tmp_path) == pytest.approx(reading.coefficients(results), abs=0.01)
