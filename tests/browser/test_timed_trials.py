"""Timed displays and deadlines. Durations are only roughly checked here, and measured in benchmarks/timing.py."""

from playwright.sync_api import expect

from .conftest import begin, expect_finished, ready_trial
from .taking import PHONE, answer, assert_accessible, column, go_on, items_in

NOTE_WHAT_IS_SHOWN = """
window.shown = [];
(function look() {
  const text = document.querySelector("#trial:not([hidden]) #stimulus")?.innerText.trim() ?? "";
  if (text !== (shown.at(-1) ?? "")) shown.push(text);
  requestAnimationFrame(look);
})();
"""
ANSWER_AT_ONCE = """
new MutationObserver(() => {
  if (!document.querySelector("#trial:not([hidden], .showing) [aria-disabled=false]")) return;
  setTimeout(() => document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "1", bubbles: true })));
}).observe(document, { subtree: true, attributeFilter: ["aria-disabled"] });
"""


def started(site, page, part, **settings):
    study = site.survey(items_in(part, **settings))
    begin(page, study.link)
    return study


def test_the_steps_come_in_order_and_their_durations_are_recorded(site, new_page):
    page = new_page()
    page.add_init_script(NOTE_WHAT_IS_SHOWN)
    part = {"fixation_ms": 200, "context_ms": 300, "display": "words", "display_ms": 150, "word_gap_ms": 50}
    items = [{"context": "A story.", "text": "Who | <i>left</i> early?"}]
    study = started(site, page, part | {"keys": ["F", "j"]}, items=items)
    expect(page.locator(".key-list li")).to_have_text(["FYes", "JNo"])
    assert_accessible(page)
    go_on(page)
    assert answer(page, key="1") == [""]
    page.keyboard.press("j")
    expect_finished(page)
    assert page.evaluate("shown") == ["+", "A story.", "Who", "", "left early?", ""]
    [row] = study.rows()
    assert row["response"] == "0"
    durations = [row["fixation_ms"], row["context_ms"], *row["shown_ms"].split()]
    for duration, asked in zip(durations, [200, 300, 150, 150], strict=True):
        assert asked - 35 < float(duration) < asked + 300


def test_an_answer_straight_after_a_short_display_is_taken_and_timed_from_its_end(site, new_page):
    page = new_page()
    page.add_init_script(ANSWER_AT_ONCE)
    study = started(site, page, {"display": "timed", "display_ms": 50})
    go_on(page)
    expect_finished(page)
    assert min(map(int, column(study, "rt_ms"))) < 100


def test_a_time_out_is_recorded_and_three_in_a_row_pause_the_survey(site, new_page):
    page = new_page()
    study = started(site, page, {"deadline_ms": 100}, items=["One.", "Two.", "Three.", "Four."])
    go_on(page)
    expect(page.get_by_text("Too slow")).to_be_visible()
    page.locator("#screen").wait_for()
    go_on(page, "when you are ready")
    expect_finished(page)
    assert column(study, "outcome") == ["timed-out"] * 4


def test_a_reload_never_shows_a_timed_trial_twice_and_keeps_a_judgment(site, new_page):
    page = new_page()
    items = ["One.", {"text": "Two.", "question": "Was it two?", "question_answer": True}]
    study = started(site, page, {"deadline_ms": 60_000}, items=items)
    go_on(page)
    assert ready_trial(page) == ["One."]
    page.reload()
    go_on(page, "when you are ready")
    assert answer(page) == ["Two."]
    page.reload()
    page.locator("#question").get_by_role("button", name="Yes").click()
    expect_finished(page)
    assert [(row["outcome"], row["response"]) for row in study.rows()] == [("interrupted", ""), ("answered", "1")]


def test_timed_trials_run_in_one_tab_at_a_time(site, new_page):
    first = new_page()
    study = started(site, first, {"deadline_ms": 60_000}, items=["One.", "Two.", "Three."])
    go_on(first)
    ready_trial(first)
    second = first.context.new_page()
    second.goto(study.link)
    expect(second.get_by_text("when you are ready")).to_be_visible()
    assert answer(first) == ["One."]
    assert ready_trial(first) == ["Two."]
    go_on(second)
    expect(first.get_by_text("when you are ready")).to_be_visible()
    assert answer(second) == ["Three."]
    for page in (first, second):
        expect_finished(page)
    assert column(study, "outcome") == ["answered", "interrupted", "answered"]


def test_self_paced_reading_goes_by_tap_or_space_from_right_to_left(site, new_page):
    page = new_page(**PHONE)
    study = started(site, page, {"display": "self-paced"}, items=["ذهب الولد"], language="ar")
    go_on(page)
    first = page.locator(".masked > span").nth(0)
    second = page.locator(".masked > span").nth(1)
    page.locator(".masked").first.tap()
    expect(first).to_be_visible()
    expect(second).to_be_hidden()
    right = first.bounding_box()["x"]
    page.wait_for_timeout(300)
    page.keyboard.press("Space")
    expect(second).to_be_visible()
    expect(first).to_be_hidden()
    assert second.bounding_box()["x"] < right
    page.locator("#stimulus").tap()
    answer(page)
    page.locator("#finished").wait_for()
    first_ms, _ = study.rows()[0]["shown_ms"].split()
    assert float(first_ms) >= 300


def test_a_trial_during_which_the_tab_was_hidden_is_flagged(site, new_page):
    page = new_page()
    study = started(site, page, {"deadline_ms": 60_000})
    go_on(page)
    ready_trial(page)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    answer(page, 2)
    expect_finished(page)
    assert column(study, "tab_hidden") == ["1", "0"]


def test_chosen_keys_work_by_their_place_and_only_in_their_own_part(site, new_page):
    study = site.survey(items_in({"keys": ["f", "j"]}, {}, items=["One."]))
    page = begin(new_page(), study.link)
    go_on(page)
    ready_trial(page)
    page.locator("#stimulus").dispatch_event("keydown", {"key": "ت", "code": "KeyJ"})
    answer(page, key="1")
    expect_finished(page)
    assert column(study, "response") == ["0", "1"]


def test_a_timed_choice_leaves_numbered_buttons_and_a_timed_slider_starts_unset(site, new_page):
    timed = {"display": "timed", "display_ms": 100}
    choice = timed | {"task": "forced-choice", "contents": ["fillers"]}
    study = site.survey(items_in(choice, timed | {"task": "slider"}, fillers=[["A.", "B."]]))
    page = begin(new_page(), study.link)
    go_on(page)
    assert ready_trial(page) == ["", ""]
    page.get_by_role("button", name="2").click()
    go_on(page, "Move the slider")
    for key in ("ArrowRight", "ArrowLeft"):
        page.locator("#slider[data-answer='']:visible").wait_for()
        page.keyboard.press(key)
        answer(page, key="Enter")
    expect_finished(page)
    assert column(study, "response")[1:] == ["51", "49"]
