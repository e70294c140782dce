"""How other survey tools have failed their participants, tried in a real browser."""

import pytest
from playwright.sync_api import expect

from ..server import wait_for
from ..studies import csv_rows, design
from ..surveys.test_around_the_trials import PROLIFIC, SONA_URL
from ..surveys.test_places import PROLIFIC_PREVIEW
from .conftest import begin, expect_finished, ready_trial
from .taking import PHONE, answer, assert_accessible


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


@pytest.mark.parametrize("task", ["yes-no", "slider"])
def test_the_page_is_small_all_ours_and_not_to_be_translated(site, new_page, task):
    contrasts = [{"sets": [["Google היא חברה.", "Google חברה היא."]]}]
    study = site.survey({"task": task, "language": "he", "contrasts": contrasts})
    page = new_page()
    responses = []
    page.on("response", lambda response: responses.append(response))
    begin(page, study.link).locator("#stimulus .sentence").wait_for()
    assert all(response.url.startswith(site.url) for response in responses)
    # What went over the wire, headers included.
    sizes = [response.request.sizes() for response in responses]
    assert sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes) <= 25_000
    expect(page.locator("html")).to_have_attribute("translate", "no")
    expect(page.locator("#stimulus")).to_have_attribute("lang", "he")
    expect(page.locator("#stimulus .sentence")).to_have_css("direction", "rtl")


def test_compressed_files_are_not_sent_again_and_replies_with_secrets_are_not_compressed(site):
    styles = site.visitor.get("/static/minijudge.css")
    assert styles.headers["Content-Encoding"] == "gzip"
    assert site.visitor.get(styles.url, headers={"If-None-Match": styles.headers["ETag"]}).status_code == 304
    assert site.visitor.get(styles.url, headers={"Accept-Encoding": "identity"}).content == styles.content
    for reply in (site.survey(design(sets=20)).start(), site.visitor.get("/sign-in/", follow_redirects=True)):
        assert "Content-Encoding" not in reply.headers


def withdraw(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Withdraw").click()


def responses_of(study, count):
    wait_for(lambda: len(study.rows()) == count, 15)
    return [row["response"] for row in study.rows()]


def test_withdrawing_after_anonymising_does_not_claim_a_deletion(site, new_page):
    study = site.survey(design(sets=1))
    staying, returning = pages = [begin(new_page(), study.link) for _ in range(2)]
    for page in pages:
        answer(page, 2)
        expect_finished(page)
    study.researcher.post(f"{study.url}close/")
    assert study.researcher.post(f"{study.url}anonymise/").status_code == 204
    withdraw(staying)
    returning.reload()
    for page in pages:
        expect(page.get_by_text("Anonymous answers are kept")).to_be_visible()
        expect(page.get_by_text("Your answers have been deleted")).to_be_hidden()
        expect(page.get_by_role("button", name="Withdraw")).to_be_hidden()
    assert len(study.rows()) == 4


def test_someone_can_withdraw_from_a_deleted_experiment(site, new_page):
    study = site.survey(design())
    page = begin(new_page(), study.link)
    answer(page)
    responses_of(study, 1)
    study.researcher.delete(study.url)
    page.reload()
    withdraw(page)
    expect(page.get_by_text("Your answers have been deleted")).to_be_visible()
    page.reload()
    expect(page.get_by_text("This survey is not open")).to_be_visible()
    study.researcher.post(f"{study.url}restore/")
    assert study.rows() == []


def test_each_trial_starts_at_its_top_on_a_small_phone(site, new_page):
    sentences = [{"context": "A long story. " * 12, "text": text} for text in ("One.", "Two.")]
    labels = ["Awful", "Bad", "Poor", "So-so", "Fair", "Good", "Perfect"]
    study = site.survey({"task": "likert", "scale_labels": labels, "contrasts": [{"sets": [sentences]}]})
    page = begin(new_page(**PHONE | {"viewport": {"width": 375, "height": 553}}), study.link)
    for _ in range(2):
        ready_trial(page)
        assert page.evaluate("scrollY") == 0
        page.get_by_role("button", name="Perfect").scroll_into_view_if_needed()
        assert page.evaluate("scrollY") > 0
        page.get_by_role("button", name="Perfect").tap()
    expect_finished(page)


def test_every_point_of_a_long_scale_can_be_typed(site, new_page):
    study = site.survey(design(sets=3, task="likert", scale_points=11))
    page = begin(new_page(), study.link)
    for count, keys in enumerate(["10", "11", "1", "1\n", "15", "07"], 1):
        ready_trial(page)
        page.keyboard.type(keys, delay=100)
        responses = responses_of(study, count)
    assert responses == ["10", "11", "1", "1", "5", "7"]


@pytest.mark.parametrize("task", ["yes-no", "slider"])
def test_a_reload_during_a_question_keeps_the_judgment(site, new_page, task):
    sentences = [{"text": text, "question": "Was it short?", "question_answer": True} for text in ("One.", "Two.")]
    study = site.survey({"task": task, "contrasts": [{"sets": [sentences]}]})
    page = begin(new_page(), study.link)
    expect(page.locator("#stimulus")).to_be_visible()
    if task == "slider":
        page.locator("#slider").press("Home")
    answer(page, key="Enter" if task == "slider" else "2")
    expect(page.get_by_text("Was it short?")).to_be_visible()
    page.reload()
    page.locator("#question").get_by_role("button", name="Yes").click()
    assert responses_of(study, 1) == ["0"]
    assert csv_rows(study.download("participants.csv"))[0]["questions_right"] == "1"
    expect(page.locator("#stimulus")).to_be_visible()


@pytest.mark.parametrize(("language", "expected"), [("en", ["100", "53"]), ("ar", ["0", "47"])])
def test_a_slider_follows_a_swipe_on_its_track_and_takes_arrows_at_once(site, new_page, language, expected):
    study = site.survey(design(sets=1, task="slider", language=language))
    page = begin(new_page(**PHONE), study.link)
    expect(page.locator("#slider")).to_be_visible()
    # As on an iPhone, these events come and the browser itself moves nothing.
    for kind, x in [("pointerdown", 40), ("pointermove", 200), ("pointerup", 310)]:
        page.locator("#slider").dispatch_event(kind, {"clientX": x, "pointerType": "touch"})
    answer(page, key="Enter")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    answer(page, key="Enter")
    assert responses_of(study, 2) == expected


def test_a_closed_survey_asks_for_no_consent(site, new_page):
    study = site.survey(design(recruitment=PROLIFIC))
    page = new_page()
    page.goto(f"{study.link}?PROLIFIC_PID=5f3a")
    study.researcher.post(f"{study.url}close/")
    page.locator("#agree").click()
    expect(page.get_by_text("This survey is not open")).to_be_visible()
    page.reload()
    expect(page.get_by_text("This survey is not open")).to_be_visible()
    expect(page.locator("#agree")).to_be_hidden()


def test_a_failure_is_shown_until_things_work_again(site, new_page):
    study = site.survey(design())
    page = begin(new_page(), study.link)
    ready_trial(page)
    page.context.set_offline(True)
    withdraw(page)
    expect(page.get_by_text("That did not work")).to_be_visible()
    page.context.set_offline(False)
    answer(page)
    expect(page.get_by_text("That did not work")).to_be_hidden()


def test_a_sona_link_with_no_id_says_so_before_consent(site, new_page):
    study = site.survey(design(sets=1, recruitment={"platform": "sona", "completion": SONA_URL + "XXXX"}))
    page = new_page()
    page.goto(f"{study.link}?id=%SURVEY_CODE%")
    expect(page.get_by_text("you would get no credit")).to_be_visible()
    expect(page.locator("#agree")).to_be_hidden()
    assert_accessible(page)
    page.get_by_role("button", name="Take part without credit").click()
    page.locator("#agree").click()
    answer(page, 2)
    expect_finished(page)
    expect(page.get_by_role("link", name="Return")).to_be_hidden()


def test_prolifics_preview_runs_the_whole_survey_and_counts_for_nothing(site, new_page):
    study = site.survey(design(sets=1, recruitment=PROLIFIC))
    page = begin(new_page(), study.link + PROLIFIC_PREVIEW)
    expect(page.get_by_text("Test run:")).to_be_visible()
    answer(page, 2)
    expect(page.get_by_text("end of the test")).to_be_visible()
    assert "DONE123" not in page.content()
    assert csv_rows(study.download("participants.csv")) == []


def test_the_overview_leads_to_a_test_run_that_ends_with_the_code(site, researcher):
    study = site.survey(design(sets=1, recruitment=PROLIFIC))
    researcher.goto(f"/experiments/{study.id}/")
    with researcher.expect_popup() as opened:
        researcher.get_by_role("link", name="Test the link").click()
    page = opened.value
    page.locator("#agree").click()
    answer(page, 2)
    expect(page.locator("#code")).to_have_text("DONE123")
    assert_accessible(page)
    assert csv_rows(study.download("participants.csv")) == []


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
    native.get_by_label("anything that you would like").press_sequentially("More.")
    expect(native.get_by_text("Sent. Thank you.")).to_be_hidden()
    native.get_by_role("button", name="Send").click()
    expect(native.get_by_text("Sent. Thank you.")).to_be_visible()
    assert [row["comment"] for row in csv_rows(study.download("participants.csv"))] == ["", "'=fun\n\nMore."]
    native.on("dialog", lambda dialog: dialog.accept())
    native.get_by_role("button", name="Withdraw").click()
    expect(native.get_by_text("have been deleted")).to_be_visible()
    assert study.rows() == []


def test_a_shared_device_goes_on_to_the_next_speaker(site, new_page):
    study = site.survey(design(sets=1))
    page = begin(new_page(), f"{study.link}?shared")
    ready_trial(page)
    expect(page.get_by_role("button", name="Next speaker")).to_be_hidden()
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
