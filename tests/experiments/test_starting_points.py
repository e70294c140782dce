import pytest

from experiments.models import Experiment
from experiments.starting_points import starting_points

from ..studies import design
from .outline_steps import readable


def test_the_home_page_offers_six(owner):
    assert " ".join(starting_points()) == "islands satiation speeded truth-value wordlikeness second-language"
    assert owner.get("/").text.count('name="point"') == 6


@pytest.mark.parametrize("point", starting_points())
def test_each_is_made_once_passes_the_checks_and_opens(owner, point):
    for _ in range(2):
        page = owner.post("/start/", {"point": point}, format="multipart", follow=True)
    assert "has model-written sentences" in page.text
    assert page.context["problems"] == []
    pk = Experiment.objects.get().pk
    assert owner.get(f"/experiments/{pk}/preview/").status_code == 200
    assert owner.post(f"/api/experiments/{pk}/open/").status_code == 200
    assert "has model-written sentences" in owner.get(f"/experiments/{pk}/").text


def test_the_mark_goes_with_the_sentences(owner):
    owner.post("/start/", {"point": "islands"}, format="multipart")
    pk = Experiment.objects.get().pk
    assert owner.patch(f"/api/experiments/{pk}/", design(practice=[], checks=[])).status_code == 200
    assert "model-written" not in owner.get(f"/experiments/{pk}/").text


def paste(owner, items, **options):
    return owner.post("/start/items/", {"items": items, "task": "likert"}, format="multipart", follow=True, **options)


def test_columns_become_attributes(owner):
    table = "id\tWord\tbigram\tcontext\r\n007\tblick\t−3.2\t\r\n\r\n8\t*bnick\t\tA noun.\r\n"
    assert "2 items, with the attributes" in paste(owner, table, headers={"HX-Request": "true"}).text
    assert not Experiment.objects.exists()
    paste(owner, table)
    overview = paste(owner, table)
    assert "2 items: each speaker judges 2 items." in overview.text
    first, second = Experiment.objects.get().design.items
    assert first.sentences[0].attributes == {"id": "007", "bigram": -3.2}
    assert (second.sentences[0].text, second.sentences[0].context, second.expected) == ("bnick", "A noun.", "bad")


def test_a_plain_list_has_no_header(owner):
    paste(owner, "(1)\tWho left?\n(2)\tWho stayed?")
    assert [one.text for one in Experiment.objects.get().design.sentences()] == ["Who left?", "Who stayed?"]


@pytest.mark.parametrize(
    ("items", "message"),
    [
        (" \n", "at least one item"),
        ("blick\t-3.2\nbnick\t-5", "Add a row above it"),
        ("word\tx\nblick\ta\tb", "Column 3 has no heading"),
        ("word\tx\tX\nblick\ta\tb", "Two columns"),
        ("word\tx\n\ta", "Row 1 under the headings"),
        ("a" * 2001, "at most 2,000"),
    ],
    ids=range(6),
)
def test_a_bad_list_says_why_and_keeps_the_text(owner, items, message):
    page = readable(paste(owner, items))
    assert message in page
    assert f"{items}</textarea>" in page
    assert not Experiment.objects.exists()
