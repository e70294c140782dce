"""Parts with their own tasks, and every way that a trial can end, from the API to the CSV and through an archive."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from experiments.design.checks import design_problems
from experiments.design.materials import Materials
from experiments.design.reading import read_design
from surveys.records.exclusions import rule_descriptions

from ..studies import csv_rows, design

AGE = {"key": "age", "type": "number", "text": "Your age?", "required": True}
FOLLOW_UPS = [
    {"key": "sure", "prompt": "How sure?", "task": "options", "scale_labels": ["a little", "very"]},
    {"key": "why", "prompt": "Why?", "task": "text", "optional": True},
]


def one_item(**part):
    item = {"text": "blick", "attributes": {"bigram": -3.2, "onset": "=bl", "order": "x"}}
    return {"items": [item], "parts": [{"name": "words", "contents": ["items"], **part}]}


def only_row(study, value, **extra):
    response = study.answer(study.start().json(), 1, value, **extra)
    assert response.status_code == 200, response.json()
    (row,) = study.rows()
    return row


def test_an_item_keeps_its_columns(survey):
    study = survey(one_item())
    study.finish(study.start(background={"native": True, "native_language": "Welsh"}).json(), lambda sentences: 1)
    (row,) = study.rows()
    assert list(row.items())[-8:] == [
        ("part", "words"),
        ("bigram", "-3.2"),
        ("onset", "'=bl"),
        ("order_attribute", "x"),
        ("about_native", "True"),
        ("about_training", ""),
        ("outcome", "answered"),
        ("tab_hidden", "0"),
    ]
    assert (row["role"], row["order"]) == ("item", "1")


def test_a_factor_called_part_keeps_its_column(survey):
    study = survey(factors=[{"name": "part", "levels": ["a", "b"]}])
    study.take()
    assert {(row["part"], row["part_of_survey"]) for row in study.rows()} == {("a", "main"), ("b", "main")}


@pytest.mark.parametrize(
    ("part", "value", "response", "refused"),
    [
        ({"task": "likert", "scale_points": 4}, 4, "4", 5),
        ({"task": "magnitude", "reference": "A dog."}, 12.5, "12.5", 0),
        ({"task": "text"}, " =1+1\x00 ", "'=1+1", " "),
        ({"task": "options", "scale_labels": ["True", "False", "Can't tell"]}, 2, "Can't tell", 3),
    ],
)
def test_a_part_has_its_own_kind_of_answer(survey, part, value, response, refused):
    study = survey(one_item(**part))
    session = study.start().json()
    assert study.answer(session, 1, refused).status_code == 400
    assert study.answer(session, 1, value).json()["complete"]
    assert study.answer(session, 1, value).status_code == 200
    assert study.rows()[0]["response"] == response


def test_a_choice_among_three_records_which_was_chosen(survey):
    factor = {"name": "Order", "levels": ["SVO", "SOV", "VSO"]}
    document = design(sets=3, factors=[factor], task="multiple-choice", participants=6)
    document["contrasts"][0]["predicted"] = "SOV"
    study = survey(document)
    sessions = study.take(lambda sentences: [one[-2] for one in sentences].index("c"), people=3)
    assert {(row["Order"], row["response"], row["chosen"]) for row in study.rows()} == {("SOV", "0", "3")}
    first_shown = [trial["sentences"][0][-2] for session in sessions for trial in session["trials"]]
    assert sorted(first_shown) == list("aaabbbccc")


@pytest.mark.parametrize(
    ("part", "outcome"),
    [({"cant_rate": True}, "cant-rate"), ({"deadline_ms": 3000}, "timed-out"), ({"context_ms": 500}, "interrupted")],
)
def test_a_trial_can_end_unanswered_only_where_its_part_allows(survey, part, outcome):
    row = only_row(survey(one_item(**part)), None, outcome=outcome)
    assert (row["outcome"], row["response"], row["status"]) == (outcome, "", "complete")
    plain = survey(one_item())
    assert plain.answer(plain.start().json(), 1, None, outcome=outcome).status_code == 400


def test_a_time_out_cannot_be_replaced_by_an_answer(survey):
    study = survey(one_item(deadline_ms=3000))
    session = study.start().json()
    study.answer(session, 1, None, outcome="timed-out")
    assert study.answer(session, 1, 1).json()["code"] == "answered"


def test_a_part_with_no_introduction_warns_of_its_pace(survey):
    (part,) = survey(one_item(display="words", display_ms=300, deadline_ms=2500)).start().json()["parts"]
    assert "a word at a time" in part["intro"]
    assert "for each answer: 2.5" in part["intro"]


def test_what_was_really_shown_is_recorded(survey):
    study = survey(one_item(display="words", display_ms=300, fixation_ms=500))
    row = only_row(study, 1, display={"hidden": True, "fixation_ms": 500.1, "shown_ms": [300, 316.7]})
    assert (row["tab_hidden"], row["fixation_ms"], row["shown_ms"]) == ("1", "500.1", "300.0 316.7")


def test_anonymising_erases_comments_on_items_and_keeps_other_replies(survey, owner):
    study = survey(one_item(follow_ups=FOLLOW_UPS))
    row = only_row(study, 1, replies={"sure": 1, "why": "I am Ann."})
    assert (row["reply_sure"], row["reply_why"]) == ("very", "I am Ann.")
    owner.post(f"{study.url}close/")
    owner.post(f"{study.url}anonymise/")
    assert [(row["reply_sure"], row["reply_why"]) for row in study.rows()] == [("very", "")]


def test_a_closing_questionnaire_is_part_of_finishing(survey):
    document = one_item() | {"questions": [AGE]}
    document["parts"].append({"name": "about", "questions": ["age"]})
    study = survey(document)
    session = study.start().json()
    assert len(session["trials"]) == 1
    assert study.answer(session, 1, 1).json() == {"complete": False}
    assert study.answer(session, 2, None, background={}).json() == {"background": ["age needs an answer."]}
    assert study.answer(session, 2, None, background={"age": 30}).json()["complete"]
    assert study.answer(session, 2, None, background={"age": 30}).status_code == 200
    assert study.answer(session, 2, None, background={"age": 31}).status_code == 409
    assert [row["about_age"] for row in study.rows()] == ["30"]


def test_an_archive_keeps_all_of_it_but_comments(survey, owner):
    document = one_item(follow_ups=FOLLOW_UPS, deadline_ms=900) | {"questions": [AGE], "groups": ["A", "B"]}
    document["parts"].append({"name": "about", "questions": ["age"]})
    study = survey(document)
    first = study.start().json()
    second = study.start().json()
    study.answer(first, 1, 1, replies={"sure": 0, "why": "I am Ann."}, display={"hidden": True})
    study.answer(first, 2, None, background={"age": 30})
    study.answer(second, 1, None, outcome="timed-out")
    archive = SimpleUploadedFile("study.zip", study.download("archive.zip?answers=1"))
    opened = owner.post("/api/archives/", {"file": archive}, format="multipart").json()
    download = owner.get(f"/api/experiments/{opened['id']}/judgments.csv")
    expected = [row | {"answered_at": "", "reply_why": ""} for row in study.rows()]
    assert csv_rows(b"".join(download.streaming_content)) == expected
    assert "I am Ann." not in study.archived("data/type-judgments_data.csv")


def test_paper_says_what_it_cannot_do(survey, owner):
    study = survey(one_item(deadline_ms=900, cant_rate=True))
    refusal = owner.post(f"{study.url}sheets/", {"count": 1}).json()["detail"]
    assert refusal == "A survey with timed displays or deadlines, or with “can't rate” can't be printed."


def test_a_sample_can_be_printed(survey, owner):
    study = survey({"items": list("abcd"), "parts": [{"name": "some", "contents": ["items"], "sample": 2}]})
    sheets = owner.post(f"{study.url}sheets/", {"count": 2}).json()
    assert sorted(trial["sentences"][0] for sheet in sheets for trial in sheet["trials"]) == list("abcd")


def test_storing_an_answer_takes_three_queries(survey, django_assert_num_queries):
    study = survey()
    session = study.start().json()
    with django_assert_num_queries(3):
        study.answer(session, 1, 1)


@pytest.mark.parametrize(("task", "highest"), [("likert", ">7</button>"), ("slider", "<span>100</span>")])
def test_a_further_question_does_not_borrow_the_labels_of_naturalness(survey, task, highest):
    study = survey(one_item(task=task, follow_ups=[{"key": "sure", "prompt": "How sure are you?", "task": task}]))
    [part] = study.start().json()["parts"]
    assert "Completely natural" in part["control"]
    assert "natural" not in part["follow_ups"][0]["control"]
    assert highest in part["follow_ups"][0]["control"]


def test_a_question_that_became_required_holds_up_nobody_who_had_started(survey):
    parts = [{"name": "words", "contents": ["items"]}, {"name": "about", "questions": ["age"]}]
    study = survey({"items": ["blick"], "questions": [AGE | {"required": False}], "parts": parts})
    session = study.finish(study.start().json())
    assert study.researcher.patch(study.url, {"questions": [AGE]}).status_code == 200
    assert study.answer(session, 2, None, background={}).json()["complete"]


@pytest.mark.parametrize(
    ("outcome", "status"), [("timed-out", "excluded"), ("cant-rate", "excluded"), ("interrupted", "complete")]
)
def test_an_attention_check_is_not_passed_by_giving_no_answer(survey, outcome, status):
    part = {"name": "all", "contents": ["items", "checks"], "deadline_ms": 3000, "cant_rate": True}
    study = survey({"items": ["blick"], "checks": [{"text": "Press yes.", "expected": "good"}], "parts": [part]})
    session = study.start().json()
    for trial in session["trials"]:
        study.answer(session, trial["position"], None, outcome=outcome)
    assert {row["status"] for row in study.rows()} == {status}


def test_checks_that_nobody_can_fail_are_warned_of_and_not_reported_as_a_rule():
    document = {"task": "text", "items": ["blick"], "checks": [{"text": "Type yes.", "expected": "good"}]}
    materials = Materials(read_design(document))
    assert "unscored-check" in [problem.code for problem in design_problems(materials)]
    assert rule_descriptions(materials) == []


def test_an_archive_opens_after_the_prompt_was_reworded_to_quote_a_missing_attribute(survey):
    study = survey({"items": [{"text": "blick", "attributes": {"onset": "bl"}}, "bnick"]})
    assert study.researcher.patch(study.url, {"wording": {"prompt_yes_no": "Is {onset} good?"}}).status_code == 200
    file = SimpleUploadedFile("archive.zip", study.download("archive.zip?answers=1"))
    assert study.researcher.post("/api/archives/", {"file": file}, format="multipart").status_code == 201
