"""Satiation: practice until right, a pre-test, exposure by assigned group, and a post-test, on a slider."""

import random
from collections import Counter

from playwright.sync_api import expect

from ..conftest import begin, expect_finished
from ..taking import go_on
from ..test_main_job import download_csv
from .drafts import NAMES, Draft, by_participant, keep_picture, press_enter, rating, slider_trial

SETS = [
    [
        f"Who do you think {name} met?",
        f"Who do you think that {name} met?",
        f"Who do you think met {name}?",
        f"*Who do you think that met {name}?",
    ]
    for name in NAMES[:16]
]
EXPOSURE = {
    "trained": [f"Who did {name} say that called?" for name in NAMES[:3]],
    "control": [f"{name} said that it rained." for name in NAMES[:3]],
}


def build(draft):
    draft.start("Slider", SETS, {"Gap": ["object", "subject"], "That": ["absent", "present"]}, {"Participants": 16})
    draft.go_to("Sentences")
    draft.paste_sheet("Practice", ["✓The kettle boiled.", "*Kettle the boiled."])
    draft.paste_sheet("Items", EXPOSURE["trained"])
    draft.paste_sheet("Fillers", EXPOSURE["control"])
    draft.go_to("Outline")
    draft.keep_picture("plain")
    draft.edit("Add practice", {"Feedback on practice": "Repeat until right"})
    draft.edit(
        "Edit main",
        {"Name of the part": "Pre-test", "Items": False, "Fillers": False, "Trials for each participant": 8},
    )
    draft.edit("Assign people to groups", {"Assigned groups": "trained\ncontrol"})
    for name, sheet, group in (("Exposure A", "Items", "trained"), ("Exposure B", "Fillers", "control")):
        fields = {"Name of the part": name, sheet: True, "Who gets this part": f"Those assigned to “{group}”"}
        draft.edit("Add things to judge", fields)
    draft.edit(
        "Add things to judge",
        {
            "Name of the part": "Post-test",
            "Introduction": "This is the **last** part.",
            "Gap × That": True,
            "Trials for each participant": 8,
            "Leave out what earlier parts": True,
        },
    )


def slide(page, key):
    sentence = slider_trial(page)
    page.locator("#slider").press(key)
    press_enter(page)
    return sentence


def take(page):
    """Returns the ratings given after practice, by sentence."""
    assert slide(page, "Home") == "The kettle boiled."
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    keep_picture(page, "Satiation-wrong")
    press_enter(page)
    for sentence, key in (("The kettle boiled.", "End"), ("Kettle the boiled.", "Home")):
        assert slide(page, key) == sentence
        page.locator("#prompt.feedback:not(.wrong)").wait_for()
        press_enter(page)
    go_on(page, "The practice is over")
    given = {}
    for number in range(8 + 3 + 8):
        if number == 8 + 3:
            go_on(page, "This is the last part.")
        is_bad = "that met" in slider_trial(page)
        given[slide(page, "Home" if is_bad else "End")] = "0" if is_bad else "100"
    expect_finished(page)
    return given


def test_satiation(site, researcher, new_page):
    draft = Draft(researcher, "Satiation")
    build(draft)
    survey = draft.open(site)
    given = take(begin(new_page(), survey.link))

    generator = random.Random(1)

    def judge(trial):
        if "that met" not in trial["sentences"][0]:
            return rating(generator, 85, 8, 0, 100)
        return rating(generator, 50 if trial["part"] == "Post-test" else 15, 8, 0, 100)

    for _ in range(15):
        survey.simulate(judge)

    results = draft.results()
    rows = download_csv(researcher)
    people = by_participant(rows)
    own = people[0]
    assert [(row["response"], row["attempts"]) for row in own[:2]] == [("0", "2"), ("0", "1")]
    assert {row["sentence"]: row["response"] for row in own[2:]} == given
    assert Counter(person[0]["assigned_group"] for person in people) == {"trained": 8, "control": 8}
    for person in people:
        pre_test = person[2:10]
        exposure = person[10:13]
        post_test = person[13:]
        assert {row["sentence"] for row in exposure} == set(EXPOSURE[person[0]["assigned_group"]])
        assert len({row["set"] for row in pre_test + post_test}) == 16
        for name, part in (("Pre-test", pre_test), ("Post-test", post_test)):
            assert {row["part"] for row in part} == {name}
            assert list(Counter((row["Gap"], row["That"]) for row in part).values()) == [2, 2, 2, 2]
    for group in EXPOSURE:
        expect(results).to_contain_text(f"Gap × That ({group}) · As predicted")
    assert results.inner_text().startswith("The answers support 2 of the 2 predictions")
    expect(results.locator(".item-results")).to_contain_text("8 participants judged 3 items")
