"""How other survey tools have failed their participants, tried in a real browser."""

import gzip

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ..server import wait_for
from ..studies import csv_rows, design
from ..surveys.test_around_the_trials import PROLIFIC
from .conftest import begin, expect_finished, ready_trial

PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}


def answer(page, times=1, key="1"):
    seen = []
    for _ in range(times):
        seen += ready_trial(page)
        page.keyboard.press(key)
    return seen


def assert_accessible(page):
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()


def test_offline_answers_survive_a_reload_and_the_code_waits_for_the_server(site, new_page):
    study = site.survey(design(recruitment=PROLIFIC))
    page = begin(new_page(), f"{study.link}?PROLIFIC_PID=5f3a&STUDY_ID=1")
    page.on("dialog", lambda dialog: dialog.accept())
    ready_trial(page)
    # As on a Wi-Fi network that answers everything with its sign-in page.
    page.route("**/answers/**", lambda route: route.fulfill(body="<html>Sign in</html>"))
    seen = answer(page, 2)
    expect(page.get_by_text("not sent yet")).to_be_visible()
    page.reload()
    seen += answer(page, 2)
    expect(page.get_by_text("Saving your answers")).to_be_visible()
    assert ("DONE123" in page.content(), study.rows()) == (False, [])
    page.unroute("**/answers/**")
    expect_finished(page)
    expect(page.get_by_role("link", name="Return")).to_have_attribute(
        "href", "https://app.prolific.com/submissions/complete?cc=DONE123"
    )
    assert [(row["sentence"], row["platform_id"]) for row in study.rows("?platform_ids=1")] == [
        (one, "5f3a") for one in seen
    ]
    page.wait_for_url("https://app.prolific.com/submissions/complete?cc=DONE123")
    expect_finished(begin(new_page(), f"{study.link}?PROLIFIC_PID=5f3a"))


def test_a_double_tap_and_a_held_key_give_one_answer_each(site, new_page):
    study = site.survey(design())
    page = begin(new_page(), study.link)
    ready_trial(page)
    page.locator("#trial").get_by_role("button", name="Yes").dblclick(delay=30)
    ready_trial(page)
    for _ in range(12):
        page.keyboard.down("2")
        page.wait_for_timeout(60)
    rows = wait_for(lambda: study.rows()[1:] and study.rows())
    assert [row["response"] for row in rows] == ["1", "0"]


def test_two_tabs_share_one_record_and_never_answer_for_each_other(site, new_page):
    study = site.survey(design())
    first = begin(new_page(), study.link)
    ready_trial(first)
    second = first.context.new_page()
    second.goto(study.link)
    given = {}
    for page, other, key in [(first, second, "1"), (second, first, "2")] * 2:
        given[sentence := answer(page, key=key)[0]] = "1" if key == "1" else "0"
        expect(other.locator("#stimulus").get_by_text(sentence)).to_be_hidden()
    for page in (first, second):
        expect_finished(page)
    assert {row["sentence"]: row["response"] for row in study.rows()} == given


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"task": "forced-choice"},
        {"task": "slider"},
        {"task": "likert", "scale_points": 11},
        {"task": "likert", "scale_labels": ["Bad", "So-so", "Good"], "language": "ar"},
    ],
)
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_task_fits_a_small_phone_and_passes_axe(site, new_page, options, scheme):
    study = site.survey(design(sets=1, **options))
    page = new_page(**PHONE, color_scheme=scheme)
    page.goto(study.link)
    page.locator("#agree").wait_for()
    assert_accessible(page)
    page.locator("#agree").tap()
    while page.locator("#finished").is_hidden():
        if options.get("task") == "slider":
            page.locator("#slider").tap(position={"x": 280, "y": 20})
        ready_trial(page)
        assert_accessible(page)
        for button in page.locator("#trial button").all():
            box = button.bounding_box()
            assert (box["x"] >= 0, box["x"] + box["width"] <= 320, box["width"] >= 24) == (True, True, True)
            assert button.evaluate("one => parseFloat(getComputedStyle(one).fontSize)") >= 16
        with page.expect_response("**/answers/**") as reply:
            page.locator("#trial button").last.tap()
        if reply.value.json()["complete"]:
            page.locator("#finished").wait_for()
    assert_accessible(page)
    top = {"slider": 90, "likert": options.get("scale_points", 3)}.get(options.get("task"), 0)
    assert min(int(row["response"]) for row in study.rows()) >= top


def test_the_page_is_small_all_ours_and_not_to_be_translated(site, new_page):
    study = site.survey({"language": "he", "contrasts": [{"sets": [["Google היא חברה.", "Google חברה היא."]]}]})
    page, responses = new_page(), []
    page.on("response", lambda response: responses.append(response))
    ready_trial(begin(page, study.link))
    assert all(response.url.startswith(site.url) for response in responses)
    assert sum(len(gzip.compress(response.body())) for response in responses) < 25_000
    expect(page.locator("html")).to_have_attribute("translate", "no")
    expect(page.locator("#stimulus")).to_have_attribute("lang", "he")
    expect(page.locator("#stimulus .sentence")).to_have_css("direction", "rtl")


def test_declining_screening_commenting_and_withdrawing(site, new_page):
    study = site.survey(
        design(sets=1, recruitment=PROLIFIC, questions=[{"key": "native", "type": "yes-no", "admit": [True]}])
    )
    decliner, learner, native = pages = [new_page() for _ in range(3)]
    for number, page in enumerate(pages):
        page.goto(f"{study.link}?PROLIFIC_PID={number}")
    decliner.get_by_role("button", name="I do not agree").click()
    expect(decliner.locator("main")).to_contain_text("return your submission")
    for page, reply in ((learner, "No"), (native, "Yes")):
        page.get_by_label(reply, exact=True).check()
        page.locator("#agree").click()
    expect(learner.locator("#code")).to_have_text("OUT456")
    answer(native, 2)
    native.get_by_label("anything that you would like").fill("=fun")
    native.get_by_role("button", name="Send").click()
    expect(native.get_by_text("Sent. Thank you.")).to_be_visible()
    assert [row["comment"] for row in csv_rows(study.download("participants.csv"))] == ["", "'=fun"]
    native.on("dialog", lambda dialog: dialog.accept())
    native.get_by_role("button", name="Withdraw").click()
    expect(native.get_by_text("have been deleted")).to_be_visible()
    assert study.rows() == []


def test_a_shared_device_goes_on_to_the_next_speaker(site, new_page):
    study = site.survey(design(sets=1))
    page = begin(new_page(), f"{study.link}?shared")
    answer(page, 2)
    expect_finished(page)
    page.get_by_role("button", name="Next speaker").click()
    page.locator("#agree").click()
    answer(page, 2, "2")
    expect_finished(page)
    assert {(row["participant"], row["response"]) for row in study.rows()} == {("1", "1"), ("2", "0")}


def test_paper_sheets_are_typed_in_without_the_mouse(site, researcher):
    study = site.survey(design(task="likert", scale_points=11))
    researcher.goto(f"/experiments/{study.id}/paper/")
    researcher.get_by_role("button", name="Add").click()
    researcher.get_by_role("link", name="Sheet 1").click()
    expect(researcher.get_by_label("1.")).to_be_focused()
    researcher.wait_for_load_state()
    researcher.keyboard.type("711-1\n" + "--\n-" + "\n")
    expect(researcher.get_by_role("heading", name="Sheet 2")).to_be_visible()
    assert [row["response"] for row in study.rows()] == ["7", "11", "", "1"]
