"""Speeded: a fixation mark, 300 ms a word, F or J within 3 s, “too slow”, and breaks. A reload cuts one trial short."""

import random
from collections import Counter

from playwright.sync_api import expect

from ..conftest import begin, expect_finished
from ..taking import go_on
from ..test_main_job import download_csv
from ..test_timed_trials import NOTE_WHAT_IS_SHOWN
from .drafts import NAMES, PATIENCE_MS, Draft, by_participant, keep_picture, press_enter

SETS = [[f"{name}'s keys are here.", f"*{name}'s keys is here."] for name in NAMES[:8]]
# A key that is sent from outside the page could miss the deadline on a busy machine.
PRESS_WHEN_ASKED = """
() => {
  const observer = new MutationObserver(() => {
    if (!document.querySelector("#trial:not([hidden], .showing) [aria-disabled=false]")) return;
    const key = shown.slice(shown.lastIndexOf("+")).includes("are") ? "f" : "j";
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  });
  observer.observe(document, { subtree: true, attributeFilter: ["aria-disabled"] });
  window.stopPressing = () => observer.disconnect();
}
"""
# In the middle of the next sentence, so that the reload falls there however long it takes.
FREEZE_AFTER_A_TIME_OUT = """
() => {
  const stimulus = document.querySelector("#stimulus");
  let hasTimedOut = false;
  new MutationObserver(() => {
    hasTimedOut ||= Boolean(stimulus.querySelector(".too-slow"));
    if (!hasTimedOut || !stimulus.innerText.includes("keys")) return;
    window.requestAnimationFrame = () => {};
    document.body.dataset.frozen = "";
  }).observe(stimulus, { subtree: true, childList: true, attributes: true, characterData: true });
}
"""


def build(draft):
    draft.start("Yes or no", SETS, {"Verb": ["plural", "singular"]}, {"Participants": 12})
    draft.go_to("Outline")
    draft.edit(
        "Edit main",
        {
            "Trials between breaks": 3,
            "Keys": "f j",
            "Deadline": 3000,
            "Fixation mark": 500,
            "How a sentence is shown": "Word by word, at a set pace",
            "Time for each word": 300,
        },
    )
    draft.edit(
        "Add a questionnaire",
        {},
        [{"Wording": "How old are you?", "Kind of answer": "Number", "Column name": "age", "It must be": True}],
    )


def take(page):
    """Answers three trials, lets the fourth run out, reloads in the fifth, and answers the rest."""
    expect(page.locator(".key-list li")).to_have_text(["FYes", "JNo"])
    keep_picture(page, "Speeded-keys")
    page.evaluate(PRESS_WHEN_ASKED)
    go_on(page)
    page.get_by_text("Take a short break").wait_for()
    keep_picture(page, "Speeded-break")
    shown = [text for text in page.evaluate("shown") if text]
    page.evaluate("stopPressing()")
    page.evaluate(FREEZE_AFTER_A_TIME_OUT)
    press_enter(page)
    page.locator("body[data-frozen]").wait_for(timeout=PATIENCE_MS)
    assert any(text.startswith("Too slow") for text in page.evaluate("shown"))
    page.reload()
    page.evaluate(PRESS_WHEN_ASKED)
    go_on(page, "when you are ready")
    page.get_by_text("Take a short break").wait_for()
    press_enter(page)
    page.get_by_label("How old are you?").fill("31")
    page.reload()
    expect(page.get_by_label("How old are you?")).to_have_value("31")
    go_on(page)
    expect_finished(page)
    return shown


def test_speeded(site, researcher, new_page):
    draft = Draft(researcher, "Speeded")
    build(draft)
    expect(researcher.locator(".steps")).to_contain_text("at 300 ms a word")
    expect(researcher.locator(".steps")).to_contain_text("with the keys F and J, within 3 s")
    survey = draft.open(site)
    page = new_page()
    page.add_init_script(NOTE_WHAT_IS_SHOWN)
    shown = take(begin(page, survey.link))

    generator = random.Random(1)

    def judge(trial):
        if trial["sentences"][0].startswith("Ann"):
            return {"outcome": "timed-out"}
        is_good = " are " in trial["sentences"][0]
        accepts = generator.random() < (0.9 if is_good else 0.1)
        return {"value": int(accepts), "rt_ms": generator.randint(400, 700) + (0 if is_good else 300)}

    for _ in range(11):
        survey.simulate(judge, {"age": 20})

    results = draft.results()
    rows = download_csv(researcher)
    own = by_participant(rows)[0]
    assert shown == [piece for row in own[:3] for piece in ["+", *row["sentence"].split()]]
    assert [row["outcome"] for row in own] == ["answered"] * 3 + ["timed-out", "interrupted"] + ["answered"] * 3
    assert {(row["response"], row["rt_ms"]) for row in own[3:5]} == {("", "")}
    for row in own[:3] + own[5:]:
        assert row["response"] == {"plural": "1", "singular": "0"}[row["Verb"]]
        assert int(row["rt_ms"]) <= 3000
        assert len(row["shown_ms"].split()) == 4
        assert float(row["fixation_ms"]) > 0
        assert row["about_age"] == "31"
    assert set(Counter(row["sentence"] for row in rows).values()) == {6}
    expect(results.locator(".verdict.main")).to_contain_text("As predicted")
    expect(results).to_contain_text("83 judgments · 13 missing answers")
    expect(results).to_contain_text("Response times, in milliseconds")
