"""Second language: six points or “can't rate”, with a quota and balanced lists in each language, on a phone."""

import random
from collections import Counter

from playwright.sync_api import expect

from ..conftest import expect_finished, ready_trial
from ..taking import PHONE
from ..test_main_job import download_csv
from .drafts import NAMES, PATIENCE_MS, Draft, by_participant, keep_picture, rating

SETS = [
    [
        f"This is the book that I think {name} read.",
        f"*This is the book that I wonder why {name} read.",
        f"This is the book that I think {name} read it.",
        f"This is the book that I wonder why {name} read it.",
    ]
    for name in NAMES[:8]
]
FACTORS = {"Dependency": ["gap", "pronoun"], "Environment": ["plain", "island"]}
PROFICIENCY = "How good is your English, from 1 to 10?"


def build(draft):
    draft.start("Rating scale", SETS, FACTORS, {"Points on the scale": 6, "Participants": 20})
    draft.go_to("Outline")
    draft.edit("Edit main", {"Offer “can't rate”": True})
    draft.edit(
        "Ask a question that defines groups",
        {"Wording": "What is your first language?", "Options": "English; Korean", "Quotas": 8, "Column name": "L1"},
    )
    question = {"Wording": PROFICIENCY, "Kind of answer": "Number", "Column name": "proficiency", "It must be": True}
    draft.edit("Add a questionnaire", {}, [question])


def arrive(page, link, language):
    page.goto(link)
    page.get_by_role("group", name="Did you grow up speaking").get_by_label("No").tap()
    page.get_by_label(language).tap()
    keep_picture(page, "Second language-welcome")
    page.get_by_role("button", name="I agree").tap()
    return page


def take(page):
    """Can't rate the first sentence. Returns what the CSV should say of each."""
    given = [(ready_trial(page)[0], "cant-rate", "")]
    keep_picture(page, "Second language-trial")
    page.get_by_role("button", name="can't rate").tap()
    for point in "6543456":
        given.append((ready_trial(page)[0], "answered", point))
        page.locator(".scale").get_by_role("button", name=point).tap()
    page.get_by_label(PROFICIENCY).fill("7")
    page.locator("#screen [aria-disabled=false]").tap()
    expect_finished(page)
    keep_picture(page, "Second language-end")
    return given


def test_second_language(site, researcher, new_page):
    draft = Draft(researcher, "Second language")
    build(draft)
    survey = draft.open(site)
    expect(researcher.locator("#progress")).to_contain_text("send the link to speakers")
    given = take(arrive(new_page(**PHONE), survey.link, "Korean"))

    generator = random.Random(1)

    def learner(trial):
        is_island_gap = "why" in trial["sentences"][0] and trial["sentences"][0].endswith("read.")
        return rating(generator, 2 if is_island_gap else 5, 0.7, 1, 6)

    def native(trial):
        if trial["sentences"][0].endswith("it."):
            return rating(generator, 2, 0.7, 1, 6)
        return learner(trial)

    # They arrive by turns, which would give each language only half of the lists if these were dealt regardless.
    for _ in range(7):
        survey.simulate(native, {"L1": "English", "proficiency": 10})
        survey.simulate(learner, {"L1": "Korean", "proficiency": generator.randint(3, 9)})
    latecomer = arrive(new_page(**PHONE), survey.link, "Korean")
    expect(latecomer.locator("#full")).to_be_visible()
    keep_picture(latecomer, "Second language-full")
    expect(researcher.locator("#progress")).to_contain_text("Korean: 8 of 8", timeout=PATIENCE_MS)
    survey.simulate(native, {"L1": "English", "proficiency": 10})

    results = draft.results()
    rows = download_csv(researcher)
    people = by_participant(rows)
    own = people[0]
    assert [(row["sentence"], row["outcome"], row["response"]) for row in own] == given
    assert {(row["about_L1"], row["about_proficiency"]) for row in own} == {("Korean", "7")}
    seats = Counter((person[0]["about_L1"], person[0]["list"]) for person in people)
    assert seats == {(language, number): 2 for language in ("English", "Korean") for number in "1234"}
    assert {row["exclusion"] for row in rows} == {""}
    expect(results.locator(".verdict.main")).to_contain_text("Dependency × Environment · As predicted")
    expect(results).to_contain_text("Dependency × L1 · Reliable")
    expect(results).to_contain_text("16 speakers · 8 sets · 127 judgments · 1 missing answer")
