"""Parts, questionnaires, practice and the further kinds of answer, as a participant meets them."""

import pytest
from playwright.sync_api import expect

from experiments.wording import default_wording

from ..studies import csv_rows
from .conftest import begin, expect_finished, ready_trial
from .taking import PHONE, answer, assert_accessible, column, go_on, items_in, type_answer

AGE = {"key": "age", "type": "number", "text": "Your age", "required": True}
TOWN = {"key": "town", "text": "Your town", "required": True}
CONFIDENCE = {"key": "sure", "prompt": "How sure?", "task": "likert", "scale_points": 3}
COMMENT = {"key": "why", "prompt": "Why?", "task": "text", "optional": True}


def test_introductions_and_breaks_come_once_and_a_new_task_is_explained(site, new_page):
    first = {"intro": "Read **this** <script>x</script>", "break_every": 2}
    last = {"contents": [], "intro": "That was all."}
    study = site.survey(items_in(first, {"task": "slider"}, last, items=["One.", "Two.", "Three."]))
    page = begin(new_page(), study.link)
    expect(page.locator("#screen strong")).to_have_text("this")
    page.reload()
    go_on(page, "<script>x</script>")
    ready_trial(page)
    page.reload()
    assert answer(page, 2) == ["One.", "Two."]
    go_on(page, "Take a short break")
    answer(page)
    go_on(page, "Move the slider")
    for _ in range(3):
        page.locator("#slider[data-answer='']:visible").press("End")
        answer(page, key="Enter")
    go_on(page, "That was all.")
    expect_finished(page)
    page.reload()
    expect_finished(page)
    assert column(study, "response") == ["1", "1", "1", "100", "100", "100"]


def test_a_questionnaire_insists_and_its_answers_wait_for_the_connection(site, new_page):
    questionnaire = {"contents": [], "questions": ["age", "town"]}
    study = site.survey(items_in(questionnaire, {}, questions=[AGE, TOWN]))
    page = begin(new_page(), study.link)
    page.on("dialog", lambda dialog: dialog.accept())
    page.route("**/answers/**", lambda route: route.abort())
    page.get_by_label("Your age").fill("31")
    page.get_by_label("Your town").fill(" \x07 ")
    go_on(page, "About you")
    expect(page.get_by_label("Your town")).to_be_focused()
    assert_accessible(page)
    page.get_by_label("Your town").fill("Ulm\x07")
    go_on(page)
    answer(page)
    page.reload()
    assert answer(page) == ["Two."]
    page.unroute("**/answers/**")
    expect_finished(page)
    assert "Ulm" in csv_rows(study.download("participants.csv"))[0].values()
    assert column(study, "about_age") == ["31", "31"]


def test_a_question_that_became_required_meanwhile_can_still_be_skipped(site, new_page):
    study = site.survey(items_in({}, {"contents": [], "questions": ["age"]}, questions=[AGE | {"required": False}]))
    page = begin(new_page(), study.link)
    answer(page, 2)
    assert study.researcher.patch(study.url, json={"questions": [AGE]}).status_code == 200
    go_on(page)
    expect_finished(page)


def test_each_group_gets_only_its_own_parts_and_can_be_previewed(site, new_page, researcher):
    language = {"key": "l1", "type": "choice", "text": "Language", "options": ["Korean", "Thai"], "groups": True}
    parts = [{"group": name, "intro": f"Secret for {name}."} for name in language["options"]]
    study = site.survey(items_in(*parts, questions=[language]))
    page = begin(new_page(), study.link)
    expect(page.get_by_label("Korean")).to_be_focused()
    page.get_by_label("Thai").check()
    with page.expect_response("**/participants/") as reply:
        page.locator("#agree").click()
    go_on(page, "Secret for Thai.")
    assert "Secret for Korean" not in page.content() + reply.value.text()

    researcher.goto(f"/experiments/{study.id}/preview/?list=2")
    expect(researcher.get_by_text("for the group Thai")).to_be_visible()
    researcher.get_by_label("Thai").check()
    researcher.locator("#agree").click()
    go_on(researcher, "Secret for Thai.")
    answer(researcher, 2)
    expect(researcher.get_by_text("end of the preview")).to_be_visible()


def test_a_test_run_has_every_part_and_saves_nothing(site, new_page):
    study = site.survey(items_in({"fixation_ms": 50}, {"contents": [], "questions": ["age"]}, questions=[AGE]))
    page = begin(new_page(), f"{study.link}?test")
    answer(page, 2)
    page.get_by_label("Your age").fill("31")
    go_on(page)
    expect(page.get_by_text("end of the test")).to_be_visible()
    assert csv_rows(study.download("participants.csv")) == []


def test_the_plain_survey_says_when_practice_is_over(site, new_page):
    study = site.survey({"participants": 2, "items": ["One."], "practice": ["Try."]})
    page = begin(new_page(), study.link)
    assert answer(page) == ["Try."]
    go_on(page, "The practice is over")
    ready_trial(page)
    page.reload()
    assert answer(page) == ["One."]
    expect_finished(page)


@pytest.mark.parametrize(("feedback", "attempts"), [("once", 1), ("until-right", 3)])
def test_practice_gives_feedback_and_the_first_answer_is_kept(site, new_page, feedback, attempts):
    warm_up = {"contents": ["practice"], "feedback": feedback}
    study = site.survey(items_in(warm_up, {}, practice=[{"text": "Try.", "expected": "good"}]))
    page = begin(new_page(), study.link)
    for key in "221"[:attempts]:
        answer(page, key=key)
        expect(page.locator("#prompt")).to_contain_text("That's right" if key == "1" else "not the answer")
        page.reload()
        answer(page, key="Enter")
    go_on(page, "The practice is over")
    answer(page, 2)
    expect_finished(page)
    practice = study.rows()[0]
    assert practice["response"] == "0"
    assert practice.get("attempts", "1") == str(attempts)


def test_further_questions_survive_a_reload_and_cant_rate_has_only_the_optional(site, new_page):
    items = [{"text": "One.", "question": "Was it one?", "question_answer": True, "attributes": {"who": "Ann"}}]
    items.append({"text": "Two.", "attributes": {"who": "Bo"}})
    part = {"prompt": "Would {who} say it?", "cant_rate": True, "follow_ups": [CONFIDENCE, COMMENT]}
    study = site.survey(items_in(part, items=items))
    page = begin(new_page(), study.link)
    expect(page.locator("#prompt")).to_have_text("Would Ann say it?")
    answer(page, key="2")
    page.locator("#question").get_by_role("button", name="Yes").click()
    expect(page.locator("#prompt")).to_have_text("How sure?")
    assert answer(page, key="3") == ["One."]
    page.reload()
    type_answer(page, "1 or 0, no")
    expect(page.locator("#prompt")).to_have_text("Would Bo say it?")
    page.get_by_role("button", name="I can't rate this").click()
    page.get_by_role("button", name="Skip").click()
    expect_finished(page)
    found = [(row["response"], row["outcome"], row["reply_sure"], row["reply_why"]) for row in study.rows()]
    assert found == [("0", "answered", "3", "1 or 0, no"), ("", "cant-rate", "", "")]


def test_a_magnitude_is_read_in_any_script_and_nothing_else_can_be_sent(site, new_page):
    items = ["One.", "Two.", "Three.", "Four."]
    study = site.survey({"participants": 2, "task": "magnitude", "reference": "A <i>plain</i> one.", "items": items})
    page = begin(new_page(), study.link)
    expect(page.locator(".reference i")).to_have_text("plain")
    page.wait_for_timeout(400)
    for refused in ("0", "-3", "1,000", "1e3", "9999999999", "many"):
        page.locator("[data-typed]").fill(refused)
        page.keyboard.press("Enter")
        expect(page.locator("[data-typed]")).to_have_value(refused)
    page.locator("[data-typed]").clear()
    for typed in ("2,5", "١٢٫٥", "２００", "७५"):
        type_answer(page, typed)
    expect_finished(page)
    assert [float(response) for response in column(study, "response")] == [2.5, 12.5, 200, 75]


@pytest.mark.parametrize("language", ["de", "ar"])
def test_every_further_control_fits_a_small_phone_and_passes_axe(site, new_page, language):
    options = {"task": "options", "scale_labels": ["True", "False", "There is no way to tell"], "cant_rate": True}
    choice = {"task": "multiple-choice", "contents": ["fillers"]}
    parts = [options, choice, {"task": "magnitude", "reference": "Plain."}, {"task": "text"}]
    study = site.survey(items_in(*parts, items=["One."], fillers=[["A.", "B.", "C."]], language=language))
    texts = default_wording(language)
    page = begin(new_page(**PHONE), study.link)

    def check_and_tap(target):
        ready_trial(page)
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        target.tap()

    check_and_tap(page.get_by_role("button", name="False"))
    go_on(page, texts["instructions_multiple_choice"])
    check_and_tap(page.get_by_role("button", name="C."))
    for task, typed in [("magnitude", "50"), ("text", "Uno.")]:
        go_on(page, texts[f"instructions_{task}"])
        page.get_by_label(texts[f"prompt_{task}"]).fill(typed)
        check_and_tap(page.locator("#next"))
    expect(page.get_by_text(texts["finished"])).to_be_visible()
    option, choice, magnitude, text = study.rows()
    assert option["response"] == "False"
    assert choice["chosen"] == "3"
    assert magnitude["response"] == "50"
    assert text["response"] == "Uno."
