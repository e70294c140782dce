"""Benchmark validation: agreement for each of 335 pairs and 67 phenomena, from 20 simulated choices a pair."""

from statistics import mean

import pytest
from playwright.sync_api import expect

from ...studies import csv_rows
from ..studies import steps
from . import reading_results as reading
from .stored_answers import answered_survey

AGREEMENT = {f"phenomenon_{number}": 0.9 for number in range(1, 68)} | {"phenomenon_7": 0.1, "phenomenon_8": 0.5}
DESIGN = {
    "title": "Benchmark validation (simulated)",
    "task": "forced-choice",
    "participants": 335,  # Each has 20 pairs. The real 1,675 with four each would take longer to enrol.
    "parts": [{"name": "main", "contents": list(AGREEMENT), "sample": 20}],
    "contrasts": [
        {
            "name": name,
            "factors": [{"name": "Sentence", "levels": ["good", "bad"]}],
            "starred": [["bad"]],
            "sets": [[f"{who} saw {pair} cats in {name}" for who in ("She", "Her")] for pair in range(5)],
        }
        for name in AGREEMENT
    ],
}


def speaker(generator):
    def answer(part, sentences):
        good = next(index for index, one in enumerate(sentences) if one.text.startswith("She"))
        agrees = generator.random() < AGREEMENT[sentences[0].text.split()[-1]]
        return {"value": good if agrees else 1 - good}

    return answer


def check_agreement(page, results):
    expect(results).to_contain_text("The answers support 65 of the 67 predictions")
    expect(results.locator(".verdict:visible")).to_have_count(0)
    rows = reading.table(results, "^Agreement")
    assert [row["Contrast"] for row in rows[:2]] == ["phenomenon_7", "phenomenon_8"]
    contrary, even, *others = (row["Verdict"] for row in rows)
    assert contrary == "Against the prediction"
    assert even in reading.NO_CLAIM
    assert others == ["As predicted"] * 65
    shown = {row["Contrast"]: reading.number(row["Agreement"]) / 100 for row in rows}
    assert shown == pytest.approx(AGREEMENT, abs=0.12)

    pairs = csv_rows(steps.download(page, "Items CSV"))
    assert [pair["n"] for pair in pairs] == ["20"] * 335
    for name, share in shown.items():
        assert mean(float(pair["mean"]) for pair in pairs if pair["contrast"] == name) == pytest.approx(share)


def test_benchmark_validation(researcher, site, tmp_path):
    page = researcher
    results = reading.open_results(page, answered_survey(site, DESIGN, speaker), "bench-automatic")
    for summary in ("As a plot", "Each item"):
        results.locator("summary", has_text=summary).click()
    steps.look_at(page, "bench-unfolded")
    check_agreement(page, results)
    results.get_by_role("link", name="phenomenon_7", exact=True).click()
    expect(page.get_by_role("heading", name="phenomenon_7")).to_be_visible(timeout=steps.PATIENCE_MS)
    expect(page.locator(".verdict")).to_contain_text("Against the prediction")

    reading.new_analysis(page, "All phenomena", "a formula")
    formula = page.get_by_label("Formula", exact=True)
    expect(formula).to_have_value("response ~ 1 + (1 | participant) + (1 | contrast) + (1 | set)")
    results = reading.save_and_run(page, "bench-formula")
    assert reading.verdicts(results) == {"Preference": "Reliable"}
    assert reading.number(results.locator(".finding").first.inner_text()) == pytest.approx(90, abs=3)
    ours = reading.coefficients(results)["(Intercept)"]
    assert reading.in_r(page, tmp_path, "unname(fixef(model))") == pytest.approx(ours, abs=0.01)
