"""Projection: 20 predicates, two questions in balanced order, and a questionnaire. It is taken by keyboard alone."""

import random
import re
from collections import Counter

from playwright.sync_api import expect

from ..conftest import expect_finished
from ..test_main_job import download_csv
from .drafts import NAMES, Draft, by_participant, keep_picture, press_enter, rating, slider_trial

FACTIVES = ["know", "discover", "see", "hear", "notice", "realize", "learn", "reveal", "regret", "forget"]
OTHERS = ["think", "say", "suggest", "pretend", "claim", "announce", "admit", "confess", "confirm", "prove"]
PREDICATES = FACTIVES + OTHERS
CLAUSES = [f"{name} moved away" for name in reversed(NAMES)]
SETS = [
    [f"{name} asks: Did Zoe {predicate} that {clause}?" for predicate in PREDICATES]
    for name, clause in zip(NAMES, CLAUSES, strict=True)
]
PROMPTS = {"Certainty": "Is {name} certain that {clause}?", "Asking": "Is {name} asking whether {clause}?"}


def build(draft):
    page = draft.page
    draft.start("Slider", SETS, {"Predicate": PREDICATES}, {"Participants": 40})
    draft.go_to("Sentences")
    page.get_by_text("Attributes", exact=True).click()
    for attribute in ("name", "clause"):
        page.get_by_label("Name of a new attribute").fill(attribute)
        page.get_by_role("button", name="Add the attribute").click()
    draft.paste([f"{name}\t{clause}" for name, clause in zip(NAMES, CLAUSES, strict=True)], column=20)
    draft.keep_picture("grid")
    draft.go_to("Outline")
    for link, (name, prompt) in zip(("Edit main", "Add things to judge"), PROMPTS.items(), strict=True):
        fields = {
            "Name of the part": name,
            "Introduction": "Read what each person asks, and answer the question about them.",
            "Predicate": True,
            "Labels on the scale": "No\nYes",
            "Question on each trial": prompt,
            "Balance its order": True,
        }
        draft.edit(link, fields)
    questions = [
        {"Wording": "How old are you?", "Kind of answer": "Number", "Column name": "age", "It must be": True},
        {"Wording": "Did you grow up with English?", "Column name": "english"},
    ]
    draft.edit("Add a questionnaire", {}, questions)


def tab_to(page, control):
    control.wait_for()
    for _ in range(10):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {control}")


def take(page):
    """Returns each trial's sentence, question and rating."""
    tab_to(page, page.locator("#agree"))
    keep_picture(page, "Projection-welcome")
    expect(page.locator("#welcome")).not_to_contain_text("how natural")
    page.keyboard.press("Enter")
    trials = []
    for _ in PROMPTS:
        page.get_by_text("Read what each person asks").wait_for()
        keep_picture(page, "Projection-intro")
        press_enter(page)
        for _ in PREDICATES:
            sentence = slider_trial(page)
            is_factive = sentence.split()[4] in FACTIVES
            trials.append((sentence, page.locator("#prompt").inner_text(), "100" if is_factive else "49"))
            page.keyboard.press("ArrowLeft")
            if is_factive:
                page.keyboard.press("End")
            if len(trials) == 1:
                expect(page.locator("#prompt")).to_have_css("font-weight", "600")
                keep_picture(page, "Projection-trial")
            press_enter(page)
    tab_to(page, page.get_by_label("How old are you?"))
    page.keyboard.type("44")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    keep_picture(page, "Projection-questions")
    page.keyboard.press("Tab")
    press_enter(page)
    expect_finished(page)
    return trials


def test_projection(site, researcher, new_page):
    draft = Draft(researcher, "Projection")
    build(draft)
    survey = draft.open(site)
    page = new_page()
    page.goto(survey.link)
    trials = take(page)

    generator = random.Random(1)

    def judge(trial):
        predicate = trial["sentences"][0].split()[4]
        certainty = {"know": 95, "pretend": 10}.get(predicate, 65 if predicate in FACTIVES else 40)
        return rating(generator, certainty if trial["part"] == "Certainty" else 100 - certainty, 8, 0, 100)

    for _ in range(39):
        survey.simulate(judge, {"age": 20, "english": False})

    results = draft.results()
    rows = download_csv(researcher)
    people = by_participant(rows)
    own = people[0]
    assert trials == [(row["sentence"], PROMPTS[row["part"]].format_map(row), row["response"]) for row in own]
    assert all(row["sentence"] == "{name} asks: Did Zoe {Predicate} that {clause}?".format_map(row) for row in rows)
    assert {(row["about_age"], row["about_english"]) for row in own} == {("44", "True")}
    assert len({(person[0]["list"], person[0]["part"]) for person in people}) == 20 * 2
    for person in people:
        first = person[:20]
        second = person[20:]
        assert sorted(row["Predicate"] for row in first) == sorted(PREDICATES)
        assert {row["sentence"] for row in first} == {row["sentence"] for row in second}
    assert set(Counter((row["part"], row["sentence"]) for row in rows).values()) == {2}
    for part, ends in (("Certainty", "“pretend” to .* “know”"), ("Asking", "“know” to .* “pretend”")):
        expect(results.locator(".verdict", has_text=f"Predicate ({part}) · Reliable")).to_contain_text(re.compile(ends))
