import pytest

from experiments.design.short_forms import document_of
from experiments.models import Experiment
from experiments.text.pasted import pasted_sets, read_paste

from ..studies import sets_of

SETS = [["A, b.", "C."], ['"Hi," I said.', "E."]]


@pytest.mark.parametrize(
    "text",
    [
        'A, b.\nC.\n\n"Hi," I said.\nE.',
        '\r\n\r\nA, b.\r\nC.\r\n \r\n\r\n"Hi," I said.\r\nE.\r\n',
        'A, b.\nC.\n"Hi," I said.\nE.',
        'A, b.\tC.\t\n\t\t\n"Hi," I said.\tE.\t\n',
        'A, b.\tC.\n"""Hi,"" I said."\tE.',
        '\tA, b.\n\tC.\n\n\t"Hi," I said.\n\tE.',
        '1a. A, b.\n1b. C.\n\n2a. "Hi," I said.\n2b. E.',
        'Item\tGood\tBad\n1\tA, b.\tC.\n2\t"Hi," I said.\tE.',
        '(1) a. A, b.\n    b. C.\n\n(2a) "Hi," I said.\n(2b) E.',
        '(1)\ta.\tA, b.\n\tb.\tC.\n\n(2)\ta.\t"Hi," I said.\n\tb.\tE.',
    ],
)
def test_ways_of_typing_and_pasting_sets(text):
    assert [[example.text for example in own] for own in pasted_sets(read_paste(text), 2)] == SETS


def submit(client, kind, **fields):
    return client.post(f"/new/{kind}/", {"open": "", **fields}, format="multipart")


def test_a_pasted_two_by_two_needs_nothing_else(owner):
    submit(owner, "yes-no", sets="A.\tB.\tC.\t*D.")
    experiment = Experiment.objects.get()
    document = document_of(experiment.design)
    assert experiment.state == "open"
    assert (document["contrasts"][0]["sets"], document["contrasts"][0]["starred"]) == (
        [["A.", "B.", "C.", "D."]],
        [["A2", "B2"]],
    )


def test_a_mistake_keeps_what_was_typed_and_saves_nothing(owner):
    page = submit(owner, "yes-no", sets="A.\nB.\n\nC.\nD.\n\nLonely <one>.").content.decode()
    assert page.count("Set 3 needs 2 sentences") == 1
    assert "Lonely &lt;one&gt;." in page
    assert not Experiment.objects.exists()


def test_snap_asks_for_the_expectation_of_unanimity(owner):
    assert b"expect everyone to agree" in submit(owner, "snap", sets="A.\tB.").content
    assert not Experiment.objects.exists()


def test_settings_page_changes_what_participants_read(survey, owner, visitor):
    study = survey()
    form = owner.get(f"/experiments/{study.id}/settings/").context["form"]
    values = {
        field.html_name: field.value()
        for part in (form, form.questions.management_form, *form.questions)
        for field in part
        if field.value() not in (None, False)
    }
    owner.post(f"/experiments/{study.id}/settings/", values | {"text_title": "Sätze <3"}, format="multipart")
    assert [question.key for question in Experiment.objects.get().design.questions] == [
        "native",
        "native_language",
        "training",
    ]
    assert Experiment.objects.get().design.wording == {"title": "Sätze <3"}
    assert "Sätze &lt;3" in visitor.get(study.link).content.decode()


def test_pairs_in_different_orders_are_not_read_as_one_contrast(owner):
    assert b"Sets 1 and 2 star different sentences" in submit(owner, "forced-choice", sets="A.\t*B.\n*C.\tD.").content


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"participants": "10", "distribution": "latin-square"}, "10 participants don&#x27;t divide among 4 lists"),
        ({"language": "ru"}, "no texts in the language “ru”"),
        ({"sets": "三个学生来了。\n有三个学生来了。"}, "instructions in English"),
        ({"fillers": "9. Kettle the boiled."}, "“9.” in filler 1"),
    ],
)
def test_a_doubt_is_shown_while_typing_and_keeps_the_survey_a_draft(owner, fields, words):
    fields = {"sets": "\n".join(map("\t".join, sets_of(8, 4)))} | fields
    assert words in owner.post("/new/yes-no/reading/", fields, format="multipart").content.decode()
    assert words in owner.get(submit(owner, "yes-no", **fields).url).content.decode()
    assert Experiment.objects.get().is_draft
