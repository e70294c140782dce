"""Benchmark validation: four of 335 pairs from 67 phenomena, and one check, until each pair has 20 choices.

Answers are simulated.
"""

from collections import Counter

from playwright.sync_api import expect

from ..conftest import begin, ready_trial
from . import steps

PHENOMENA = [f"phenomenon_{number}" for number in range(1, 68)]
DISPUTED = [f"She saw {number} cats." for number in range(5)]
CHECK = "She asks you to choose this one."


def build(page):
    rows = [["phenomenon", "sentence_good", "sentence_bad"]]
    for number in range(335):
        rows.append([PHENOMENA[number // 5], f"She saw {number} cats.", f"Her saw {number} cats."])
    steps.choose_file(page, rows, "forced-choice")
    steps.look_at(page, "bench-import")
    steps.press(page, "Import")
    page.get_by_role("gridcell").first.wait_for()
    steps.look_at(page, "bench-editor")
    page.get_by_role("button", name="Attention checks").click()
    steps.paste_in_grid(page, f"{CHECK}\t*Do not choose this one.")
    steps.look_at(page, "bench-checks")
    steps.follow(page, "Outline")
    steps.work_out_sample(page, ratings=20, items=4, participants=1675)
    return steps.open_survey(page, "bench")


def good_one(sentences):
    return next(index for index, sentence in enumerate(sentences) if sentence.startswith("She"))


def choose(trial):
    """Everyone prefers the good sentence, except in the five pairs of the first phenomenon."""
    good = good_one(trial["sentences"])
    if trial["sentences"][good] in DISPUTED:
        return {"value": 1 - good}
    return {"value": good}


def test_benchmark_validation(researcher, new_page, site):
    link = build(steps.patient(researcher))

    page = begin(steps.patient(new_page()), link)
    seen = []
    for _ in range(5):
        sentences = ready_trial(page)
        steps.look_at(page, "bench-trial")
        seen.append(sentences[good_one(sentences)])
        page.get_by_role("button", name=sentences[choose({"sentences": sentences})["value"]]).click()
    steps.shows(page, "All your answers are saved")

    crowd = steps.Crowd(site, link)
    crowd.finish(crowd.start_together(99), choose)
    targets = [row for row in steps.judgments(researcher) if row["role"] == "target"]
    assert steps.spread(steps.times_judged(targets, "sentence"), 335) == 1
    crowd.withdraw(crowd.start_together(10))
    [careless] = crowd.start_together(1)
    crowd.finish([careless], lambda trial: {"value": 1 - good_one(trial["sentences"])})
    crowd.finish(crowd.start_together(1575), choose)
    assert crowd.try_to_start().json()["code"] == "full"

    rows = steps.judgments(researcher)
    assert [row["sentence"] for row in rows[:5]] == seen
    assert Counter(row["status"] for row in rows) == {"complete": 1675 * 5, "excluded": 5}
    counts = steps.times_judged(rows, "sentence")
    assert counts.pop(CHECK) == 1675
    assert list(counts.values()) == [20] * 335
    assert len({(row["participant"], row["contrast"]) for row in rows}) == len(rows)
    disagreed = {row["contrast"] for row in rows if row["status"] == "complete" and row["response"] == "0"}
    assert disagreed == {PHENOMENA[0]}

    results = steps.results(researcher, "bench")
    expect(results).to_contain_text("The answers support 66 of the 67 predictions")
    expect(results.locator(".verdict").first).to_contain_text("phenomenon_1 · Against the prediction")
    expect(results).to_contain_text("1,675 participants judged 335 items, with 20 answers for each")
    researcher.locator("summary", has_text="Each item").click()
    for sentence, agreement in (("She saw 0 cats.", "0%"), ("She saw 5 cats.", "100%")):
        expect(results.locator("tr", has_text=sentence).get_by_role("cell", name=agreement, exact=True)).to_be_visible()
