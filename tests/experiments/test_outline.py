import re
from collections import Counter

import pytest

from experiments.design.materials import Materials
from experiments.design.reading import read_design
from experiments.tasks import TASKS
from surveys.assignment.dealing import trials_at
from surveys.assignment.seats import Seat

from ..clients import signed_in
from ..studies import GAP, THAT, design, sets_of
from .outline_steps import Draft, Form, readable
from .test_settings_page import Page

LANGUAGE = {"key": "l1", "type": "choice", "text": "First language?", "options": ["Korean", "Spanish"]}
BREAK = {"name": "rest", "intro": "Rest."}
MAIN = {"name": "test", "contents": ["main", "fillers"]}
EVERY_FIELD = {
    "name": "test",
    "intro": "# Hello\n\nRead *this*.",
    "contents": ["fillers", "main"],
    "sample": 3,
    "shuffled": False,
    "balanced": True,
    "group": "a",
    "break_every": 2,
    "task": "likert",
    "scale_points": 3,
    "scale_labels": ["Bad", "Middling", "Good"],
    "prompt": "Well?",
    "cant_rate": True,
    "keys": ["f", "space", "j"],
    "deadline_ms": 3000,
    "feedback": "once",
    "follow_ups": [
        {"key": "sure", "prompt": "Sure?", "task": "options", "scale_labels": ["Very", "Not"]},
        {"key": "why", "prompt": "Why?", "task": "text", "optional": True},
    ],
    "gap_ms": 200,
    "fixation_ms": 500,
    "context_ms": 1500,
    "display": "words",
    "display_ms": 300,
    "word_gap_ms": 50,
}


def test_the_implicit_part_is_told_and_stays_implicit_until_it_is_edited(owner):
    draft = Draft(owner, sets=8, factors=[GAP, THAT], fillers=3, task="slider", distribution="latin-square")
    assert "8 of the 32 sentences of main, plus 3 fillers, each rated on a slider." in draft.text()
    before = draft.stored()
    assert draft.form("part/?name=main").save()
    assert draft.form("task/").save()
    assert draft.stored() == before
    assert draft.form("part/?name=main").save(name="Pre-test", sample=5)
    assert "5 trials drawn from the 32 sentences of main and the 3 fillers" in draft.text()


def test_every_field_survives_a_save_and_is_told(owner):
    draft = Draft(owner, fillers=2, groups=["a", "b"], parts=[EVERY_FIELD])
    assert draft.form("part/?name=test").save(name="renamed")
    assert draft.stored()["parts"] == [EVERY_FIELD | {"name": "renamed"}]
    for sentence in (
        "each rated from 1 to 3.",
        "Only for those assigned to “a”.",
        "a blank screen for 200 ms, then a fixation mark for 500 ms.",
        "at 300 ms a word, with 50 ms between words.",
        "with the keys F, Space and J, within 3 s.",
        "“Sure?” (answered with “Very” or “Not”).",
        "The order is as written. There is a break after every 2 trials.",
    ):
        assert sentence in draft.text()
    assert "A context is shown" not in draft.text()  # No sentence has one.


def test_what_no_longer_applies_is_dropped(owner):
    draft = Draft(owner, groups=["a", "b"], parts=[EVERY_FIELD, MAIN | {"name": "other"}])
    assert draft.form("part/?name=test").save(task="slider", display="whole", scale_labels="", word_ms="nonsense")
    assert not {"keys", "scale_points", "display_ms", "word_gap_ms"} & set(draft.stored()["parts"][0])
    assert draft.form("part/?name=test").save(kind="screen")
    assert set(draft.stored()["parts"][0]) == {"name", "intro", "group", "balanced"}


def test_two_tabs_keep_each_others_first_edits_and_a_double_submit_adds_once(owner):
    draft = Draft(owner, practice=["Try this."])
    editing = draft.form("part/?name=main")
    resting = draft.form("part/?add=screen")
    practising = draft.form("part/?add=practice")
    assert editing.save(fixation_ms=500)
    for _ in range(2):
        assert resting.save(intro="Rest.")
        assert practising.save()
    assert draft.names() == ["Practice", "main", "Break"]
    main = draft.stored()["parts"][1]
    assert main["fixation_ms"] == 500
    assert "practice" not in main["contents"]


def test_a_contrast_that_was_added_meanwhile_stays_in_the_implicit_part(owner):
    draft = Draft(owner)
    form = draft.form("part/?name=main")
    added = {"name": "other", "factors": [GAP], "sets": sets_of(2, 2, "Other ")}
    owner.patch(draft.url, {"contrasts": [*draft.stored()["contrasts"], added]})
    assert form.save(intro="Hello.")
    assert "other" in draft.stored()["parts"][0]["contents"]


def test_one_field_changed_twice_shows_both(owner):
    draft = Draft(owner, parts=[MAIN])
    first = draft.form("part/?name=test")
    second = draft.form("part/?name=test")
    first.save(intro="First.")
    assert not second.save(intro="Second.", gap_ms=100)
    assert "Part “test”, introduction" in second.text
    assert second.save(**{re.search(r'name="(keep-\w+)"', second.text)[1]: "theirs"})
    assert draft.stored()["parts"] == [MAIN | {"intro": "First.", "gap_ms": 100}]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"keys": "f"}, "This task takes 2 keys"),
        ({"display": "words"}, "needs a time"),
        ({"contents": []}, "Tick at least one"),
        ({"task": "options"}, "2 to 8 different options"),
        ({"fresh": "on"}, "earlier parts with the same contents need a sample"),
        ({"intro": "![](absent.png)"}, "No file called “absent.png”"),
        ({"task": "multiple-choice"}, "change the factors of “main” on the Sentences tab"),
    ],
)
def test_an_error_saves_nothing_and_keeps_what_was_typed(owner, typed, message):
    draft = Draft(owner, fillers=2)
    before = draft.stored()
    form = draft.form("part/?name=main")
    assert not form.save(prompt="<b>Typed</b>", **typed)
    assert message in form.text
    assert "<b>Typed</b></textarea>" in form.text
    assert draft.stored() == before


def test_parts_move_and_are_duplicated_and_removed_once_however_often_it_is_sent(owner):
    draft = Draft(owner, parts=[MAIN, BREAK, {"name": "end", "questions": ["native"]}])
    for button, names in [
        ({"up": "end"}, ["test", "end", "rest"]),
        ({"down": "test"}, ["end", "test", "rest"]),
        ({"duplicate": "end"}, ["end", "end (2)", "test", "rest"]),
        ({"remove": "rest"}, ["end", "end (2)", "test"]),
    ]:
        press = draft.buttons()
        press(**button)
        assert "The outline is saved" in press(**button)
        assert draft.names() == names
    assert draft.stored()["parts"][1]["questions"] == ["native_2"]
    assert "needs a part with something to judge" in draft.buttons()(remove="test")


def test_a_part_that_a_colleague_has_changed_is_not_removed_unseen(owner):
    draft = Draft(owner, parts=[MAIN, BREAK])
    press = draft.buttons()
    draft.form("part/?name=rest").save(intro="A long text.")
    assert "changed somewhere else" in press(remove="rest")
    assert draft.names() == ["test", "rest"]


@pytest.mark.parametrize("task", TASKS)
def test_every_task_can_be_chosen_and_no_filler_is_lost(owner, task):
    levels = {"name": "Order", "levels": list("abc"[: max(TASKS[task].sizes.start, 2)])}
    draft = Draft(owner, factors=[levels], fillers=2, task="likert")
    assert draft.form("task/").save(task=task, options="True\r\nFalse", reference="A reference.", rearrange="on")
    assert draft.stored()["task"] == task
    assert draft.stored()["parts"] == []
    assert draft.form("task/").save(task="yes-no", rearrange="on")
    assert draft.stored()["fillers"] == ["Filler 0.", "Filler 1."]


def test_a_part_can_change_from_pairs_to_single_sentences(owner):
    draft = Draft(owner, fillers=1, task="forced-choice")
    form = draft.form("part/?name=main")
    assert not form.save(task="slider")
    assert "Rearrange them when I save" in form.text
    assert form.save(rearrange="on")
    assert "The sheet of fillers was rearranged" in draft.text()
    assert draft.stored()["fillers"] == ["Filler 0 a.", "Filler 0 b."]
    form = draft.form("part/?add=judging")
    assert not form.save(contents=["fillers"])
    assert "can't both have “fillers”" in form.text


def test_a_questionnaire_makes_and_takes_questions_and_follows_their_keys(owner):
    draft = Draft(owner, parts=[MAIN, {"name": "first", "questions": ["native", "training"]}])
    form = draft.form("part/?add=questionnaire")
    assert not form.save()
    new = {"new-questions-0-text": "Your age?", "new-questions-0-type": "number", "new-questions-0-required": "on"}
    assert form.save(questions=["training"], **new)
    assert form.save(questions=["training"], **new)
    assert [part.get("questions") for part in draft.stored()["parts"]] == [None, ["native"], ["training", "your_age"]]
    assert draft.stored()["questions"][-1]["required"]
    assert draft.form("question/?key=your_age").save(key="age")
    assert draft.form("question/?key=training").save(remove="")
    assert draft.stored()["parts"][2]["questions"] == ["age"]
    assert Page(owner, draft.url).save(**{"questions-2-key": "years"})
    assert draft.stored()["parts"][2]["questions"] == ["years"]


def test_asked_groups_get_quotas_that_can_change_after_opening(owner, visitor):
    draft = Draft(owner, groups=["a", "b"])
    form = draft.form("question/?groups")
    assert not form.save(text="First language?", key="l1", options="Korean; Spanish", quotas="many")
    assert "as in Korean: 20" in form.text
    assert form.save(quotas="korean: 8; Spanish: 4")
    assert draft.stored()["participants"] == 12
    assert "“Korean” (at most 8) or “Spanish” (at most 4)" in draft.text()
    slug = owner.post(f"{draft.url}open/").json()["slug"]
    assert Page(owner, draft.url).save(**{"questions-3-quotas": "10"})
    assert draft.stored()["participants"] == 20
    assert draft.stored()["questions"][3]["quotas"] == {"Korean": 10, "Spanish": 10}
    visitor.post(f"/api/surveys/{slug}/participants/", {"consent": True, "background": {"l1": "Spanish"}})
    roster = owner.get(draft.outline.replace("outline", "participants")).text
    assert "<td><bdi>Spanish</bdi></td><td><bdi>a</bdi></td>" in roster


def test_assigned_groups_are_renamed_in_parts_and_never_stand_for_answers(owner):
    draft = Draft(owner, groups=["a", "b"], questions=[LANGUAGE], parts=[MAIN, BREAK | {"group": "b"}])
    form = draft.form("groups/")
    assert not form.save(groups="korean\nSpanish")
    assert "let it define groups" in form.text
    assert not form.save(groups="")
    assert "“rest” is only for “b”" in form.text
    assert form.save(groups="a\r\ncontrol\r\n")
    assert draft.stored()["parts"][1]["group"] == "control"


WORDS = {"task": "likert", "items": [f"word{number}" for number in range(100)]}
SQUARE = design(12, [GAP, THAT], fillers=7, distribution="latin-square")


@pytest.mark.parametrize(
    ("document", "items", "participants"),
    [
        (WORDS, 20, 50),
        (WORDS, 100, 10),
        (WORDS | {"checks": [{"text": "Check.", "expected": "good"}]}, 30, 34),
        (WORDS | {"groups": ["a", "b", "c"]}, 20, 51),
        (WORDS | {"groups": ["a", "b"], "parts": [{"name": "main", "contents": ["items"], "group": "b"}]}, 20, 100),
        (WORDS | {"questions": [LANGUAGE | {"groups": True}]}, 20, 100),
        (SQUARE, 8, 96),
        (SQUARE | {"groups": ["a", "b"]}, 19, 40),
    ],
)
def test_the_participants_for_a_sample_really_give_ten_ratings_an_item(owner, document, items, participants):
    draft = Draft(owner, document)
    before = draft.stored()
    form = draft.form("sample/")
    form.save(part="main", items=items, calculate="")
    assert f"<strong>{participants} participants</strong>" in form.text
    assert draft.stored() == before
    assert form.save()
    materials = Materials(read_design(draft.stored()))
    assert materials.design.participants == participants
    places = participants // len(materials.asked_groups)
    seats = [Seat(materials, 1, place, materials.asked_groups[0]) for place in range(places)]
    ratings = Counter(trial.stimulus.key for seat in seats for trial in trials_at(seat, 1))
    assert len(ratings) == len(materials.sentences)
    assert min(ratings.values()) >= 10


def test_a_sample_larger_than_the_pool_is_refused(owner):
    form = Draft(owner, WORDS).form("sample/")
    assert not form.save(part="main", items=101)
    assert "only 100" in form.text


def test_viewers_and_opened_surveys_only_read(owner):
    draft = Draft(owner)
    viewer = signed_in("viewer@example.org")
    owner.post(f"{draft.url}shares/", {"email": "viewer@example.org", "access": "viewer"})
    assert "Add practice" in draft.text()
    assert "Add practice" not in readable(viewer.get(draft.outline))
    form = Form(owner, f"{draft.outline}part/?name=main")
    owner.post(f"{draft.url}open/")
    assert "Add practice" not in draft.text()
    assert not form.save(intro="Too late.")
    assert "its outline is fixed" in form.text
    assert "Too late.</textarea>" in form.text
    assert draft.stored()["parts"] == []


def test_new_practice_is_like_the_part_that_it_leaves(owner):
    timed = {"task": "slider", "fixation_ms": 500}
    draft = Draft(owner, practice=["Try."], parts=[{"name": "test", "contents": ["main", "practice"], **timed}])
    assert draft.form("part/?add=practice").save()
    assert draft.stored()["parts"] == [
        {"name": "Practice", "contents": ["practice"], **timed},
        {"name": "test", "contents": ["main"], **timed},
    ]


def test_questions_that_start_alike_get_different_columns(owner):
    draft = Draft(owner)
    wording = "How would you rate your own English in {}?"
    typed = {"new-questions-0-text": wording.format("reading"), "new-questions-1-text": wording.format("writing")}
    assert draft.form("part/?add=questionnaire").save(**typed)
    assert draft.form("question/").save(text=wording.format("speech"), asked_in="Questionnaire")
    assert len(set(draft.stored()["parts"][1]["questions"])) == 3


def test_a_snap_study_is_told_too(owner):
    told = Draft(owner, sets=5, distribution="snap").text()
    assert "1 of the 5 comparisons of main, each a choice of one sentence from two." in told
    assert "Assign people" not in told


def test_first_language_as_a_factor_is_called_assigned_and_doubted(owner):
    factor = {"name": "First language", "levels": ["English", "Korean"], "between_speakers": True}
    told = Draft(owner, factors=[THAT, factor]).text()
    assert "one level of First language, “English” or “Korean”, whoever they are." in told
    assert "remove the factor, and in the outline ask a question" in told


def test_a_post_test_need_not_tick_an_empty_sheet_and_is_told_what_else_it_lacks(owner):
    pre_test = {"name": "pre", "contents": ["main", "fillers", "checks"], "sample": 2}
    draft = Draft(owner, sets=4, fillers=2, parts=[pre_test])
    form = draft.form("part/?add=judging")
    assert not form.save(contents=["main"], fresh="on")
    assert "what “pre” sampled, this part needs the same contents: main, fillers, checks." in form.text
    assert form.save(contents=["main", "fillers"], fresh="on")
    assert draft.stored()["parts"][1]["contents"] == pre_test["contents"]
