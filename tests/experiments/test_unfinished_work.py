"""What is typed into a draft is kept or refused aloud, and one unfinished cell doesn't stop the rest from saving."""

import pytest

from experiments.files.materials import read_materials

from ..studies import design
from .test_import import proposed
from .test_workbench import draft


def with_answer(answer):
    return {"contrasts": [{"sets": [[{"text": "Er kam.", "question": "Kam er?", "question_answer": answer}, "Kam."]]}]}


@pytest.mark.parametrize(("typed", "answer"), [("ja", True), ("Oui.", True), ("はい", True), ("nein", False)])
def test_answers_are_read_in_many_languages(owner, typed, answer):
    stored = owner.post("/api/experiments/", with_answer(typed)).json()
    assert stored["contrasts"][0]["sets"][0][0]["question_answer"] is answer


def test_an_answer_that_is_neither_is_refused(owner):
    assert "“today” for “Kam er?”" in str(owner.post("/api/experiments/", with_answer("today")).json())


def test_a_file_says_which_answers_it_could_not_read():
    content = "item,condition,sentence,question,answer\n1,a,Er kam.,Kam er denn?,ja\n1,b,Kam er.,Wer kam denn?,Hans"
    assert [one.question_answer for one in proposed(content).materials.sentences.values()] == [True, None]
    assert read_materials(content.encode()).notes[0].startswith("Row 3 (“Hans”): the answer is neither")


@pytest.mark.parametrize(
    ("typed", "levels"),
    [
        ("object/subject", ["object", "subject"]),
        ("object vs. subject", ["object", "subject"]),
        ("主语、宾语", ["主语", "宾语"]),
        ("he/she, they", ["he/she", "they"]),
        ("yes, but; no", ["yes, but", "no"]),
    ],
)
def test_levels(owner, typed, levels):
    assert owner.post("/api/levels/", {"typed": [typed]}).json() == {"levels": [levels]}


def test_new_sets_take_numbers_that_are_free(owner):
    url = draft(owner, {"contrasts": [{"sets": [{"label": n, "sentences": [f"A{n}.", f"B{n}."]} for n in "1245"]}]})
    (contrast,) = owner.get(url).json()["contrasts"]
    contrast["sets"] += [["C.", "D."], ["E.", "F."]]
    sets = owner.patch(url, {"contrasts": [contrast]}).json()["contrasts"][0]["sets"]
    assert [own["label"] for own in sets[2:]] == ["4", "5", "6", "7"]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ({"contrasts": [{"sets": [["One.", {"context": "So."}]]}]}, "set 1 (b) (it has only a context)"),
        (design() | {"fillers": [{"text": "", "question": "Who?"}]}, "filler 1 (it has only a question)"),
        (design(task="forced-choice") | {"fillers": [["One.", {}]]}, "filler 1 (b)"),
    ],
)
def test_a_cell_with_no_sentence_yet_is_saved_and_named(owner, document, words):
    url = draft(owner, document)
    stored = owner.get(url).json()
    assert owner.patch(url, stored | {"scale_labels": ["x", "y"]}).json()["fillers"] == stored["fillers"]
    assert words in owner.post(f"{url}open/").json()["design"][0]
    pages = [url.removeprefix("/api") + page for page in ("", "sentences/", "lists/", "preview/", "plan/")]
    for address in pages + [url + name for name in ("materials.csv", "examples.tex", "archive.zip")]:
        assert owner.get(address).status_code == 200, address


def test_an_answer_typed_before_its_question_is_kept(owner):
    url = draft(owner, {"contrasts": [{"sets": [[{"text": "One.", "question_answer": "no"}, "Two."]]}]})
    assert owner.get(url).json()["contrasts"][0]["sets"][0][0]["question_answer"] is False
    assert "no question in set 1 (a)" in owner.get(f"{url}problems/").json()[0]["message"]
