"""Truth value: two to five options by group, and one logistic model across the groups. Answers are simulated."""

import pytest
from playwright.sync_api import expect

from ..studies.test_truth_value import OPTIONS
from . import reading_results as reading
from .stored_answers import answered_survey, chance_effect, logistic_noise

# The log odds of “Right”. Having more options changes nothing.
RIGHT = {"Some": 1.0, "All": -1.0}
DESIGN = {
    "title": "Truth value (simulated)",
    "task": "options",
    "scale_labels": OPTIONS["two"],
    "distribution": "latin-square",
    "participants": 64,
    "groups": list(OPTIONS),
    "parts": [
        {"name": f"{group} options", "contents": ["Quantifier"], "group": group, "scale_labels": options, "sample": 12}
        for group, options in OPTIONS.items()
    ],
    "contrasts": [
        {
            "name": "Quantifier",
            "factors": [{"name": "Quantifier", "levels": ["some", "all"]}],
            "starred": [["all"]],
            "sets": [[f"{word} of the dots in picture {number} are red." for word in RIGHT] for number in range(16)],
        }
    ],
}


def speaker(generator):
    lenience = generator.gauss(0, 0.6)

    def answer(part, sentences):
        options = OPTIONS[part.split()[0]]
        quantifier, picture = sentences[0].text.split(" ", 1)
        felt = RIGHT[quantifier] + lenience + chance_effect(picture, 0.4) + logistic_noise(generator)
        if felt > 0:
            return {"value": options.index("Right")}
        return {"value": generator.randrange(len(options) - 1)}

    return answer


def make_binary(page):
    page.get_by_label("What is done to it").select_option("binary")
    page.get_by_role("group", name="Answers that count as 1").get_by_label("Right", exact=True).check()


def check_verdicts(results, group):
    verdicts = reading.verdicts(results)
    assert verdicts["Quantifier"] == "Reliable"
    assert reading.size_of(results, "Quantifier") == pytest.approx(RIGHT["Some"] - RIGHT["All"], abs=0.5)
    assert verdicts[group] in reading.NO_CLAIM
    assert verdicts[f"Quantifier × {group}"] in reading.NO_CLAIM


def test_truth_value(researcher, site, tmp_path):
    page = researcher
    results = reading.open_results(page, answered_survey(site, DESIGN, speaker), "truth-automatic")
    assert list(reading.verdicts(results)) == [f"Quantifier ({group} options)" for group in OPTIONS]
    expect(results).to_contain_text("To compare them in one model, add an analysis")

    reading.new_analysis(page, "Right or not", "menus")
    make_binary(page)
    results = reading.save_and_run(page, "truth-menus")
    check_verdicts(results, "group")
    verdict = reading.verdict_on(results, "Quantifier")
    expect(verdict).to_contain_text("The share of “Right” answers was higher when Quantifier was “some”")
    assert verdict.inner_text().count("a third of the average") == 1
    expect(results).to_contain_text("(“two options”, “three options”, “four options” and “five options”)")

    reading.new_analysis(page, "Intercepts only", "a formula")
    formula = page.get_by_label("Formula", exact=True)
    assert formula.input_value().startswith("response ~ Quantifier * assigned_group + (Quantifier | participant)")
    formula.fill("response ~ Quantifier * assigned_group + (1|participant) + (1|set)")
    page.get_by_text("Z-score the response, or make it binary").click()
    make_binary(page)
    results = reading.save_and_run(page, "truth-formula")
    check_verdicts(results, "assigned_group")
    verdict = reading.verdict_on(results, "Quantifier")
    expect(verdict).to_contain_text("The estimated probability of “Right” was")
    expect(verdict).to_contain_text("leaves out some variation between speakers and sentence sets")
    assert reading.coefficients_in_r(page, tmp_path) == pytest.approx(reading.coefficients(results), abs=0.01)
