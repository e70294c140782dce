"""Imports remove nothing unasked, and a repeated request does nothing again."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from experiments.models import Experiment, SetAside

from ..studies import design


def file_of(word, items=(1, 2), conditions="ab"):
    rows = [f"{item},{condition},{word} {item} {condition}." for item in items for condition in conditions]
    content = "\n".join(["item,condition,sentence", *rows, f"9,filler,{word} filler."])
    return SimpleUploadedFile(f"{word}.csv", content.encode())


@pytest.fixture
def draft(owner):
    owner.post("/import/", {"file": file_of("First"), "accept": ""}, format="multipart")
    return Experiment.objects.get()


def texts(draft):
    draft.refresh_from_db()
    return sorted(sentence.text for sentence in draft.materials.sentences.values())


def by_page(owner, draft, file, **fields):
    return owner.post(f"/experiments/{draft.pk}/import/", {"file": file, "accept": "", **fields}, format="multipart")


def by_api(owner, draft, file):
    return owner.post(f"/api/experiments/{draft.pk}/materials/", {"file": file}, format="multipart")


@pytest.mark.parametrize("send", [by_page, by_api])
@pytest.mark.parametrize(
    ("items", "sizes"), [((1, 2), {"Condition": 2, "Condition (2)": 2}), ((3, 4), {"Condition": 4})]
)
def test_a_second_file_is_added_once_and_removes_nothing(owner, draft, send, items, sizes):
    before = texts(draft)
    for _ in range(2):
        assert send(owner, draft, file_of("Second", items)).status_code == 200
        assert {contrast.name: len(contrast.sets) for contrast in Experiment.objects.get().design.contrasts} == sizes
        assert texts(draft)[:5] == before
        assert len(texts(draft)) == 10


def test_added_sets_go_under_their_own_conditions(owner, draft):
    by_page(owner, draft, file_of("One", conditions=("good", "odd")), replace="on")
    answer = by_api(owner, draft, file_of("Two", (3, 4), ("odd", "good"))).json()
    assert answer["contrasts"][0]["sets"][2] == ["Two 3 good.", "Two 3 odd."]


def test_replace_all_can_be_undone_and_so_can_that(owner, draft):
    first = texts(draft)
    for _ in range(2):
        by_page(owner, draft, file_of("Second"), replace="on")
    second = texts(draft)
    assert not set(first) & set(second)
    for expected in (first, second):
        version = SetAside.objects.get().pk
        for _ in range(2):
            owner.post(f"/experiments/{draft.pk}/put-back/", {"version": version}, format="multipart")
            assert texts(draft) == expected


def test_a_use_set_by_hand_outlasts_a_change_of_encoding(owner):
    upload = file_of("First")
    form = {"signature": f"{upload.name}:{upload.size}", "encoding_was": "", "encoding": "cp1252"}
    form |= {"was-0-0": "set", "use-0-0": "context"}
    page = owner.post("/import/", {"file": upload, **form}, format="multipart")
    assert page.context["reading"].columns[0].use == "context"


def test_a_form_sent_twice_makes_one_experiment(owner, draft):
    owner.post("/import/", {"file": file_of("First"), "accept": ""}, format="multipart")
    assert Experiment.objects.count() == 1
    for address, form in (("/new/yes-no/", {"sets": "A.\n*B."}), (f"/experiments/{draft.pk}/duplicate/", {})):
        pages = ("one", "one", "another")
        made = [owner.post(address, form | {"csrfmiddlewaretoken": page}, format="multipart").url for page in pages]
        assert made[0] == made[1] != made[2]


def test_deleting_or_restoring_twice_is_no_error(owner):
    pk = owner.post("/api/experiments/", design()).json()["id"]
    owner.post(f"/experiments/{pk}/delete/")
    assert owner.post(f"/experiments/{pk}/delete/", follow=True).text.count("is deleted") == 1
    assert [owner.post(f"/experiments/{pk}/restore/").url for _ in range(2)] == [f"/experiments/{pk}/"] * 2
