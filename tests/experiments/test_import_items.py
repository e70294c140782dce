"""Materials files with flat lists, attributes, media and wide choices. The sentences are model-written."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.exports.latex import examples_document
from experiments.design.proposal import propose
from experiments.design.short_forms import document_of
from experiments.files.materials import read_materials
from experiments.storage.saving import create_experiment

from ..studies import design
from .test_import import LONG, as_csv, as_xlsx, proposed
from .test_workbench import draft

WORDS = [
    ["id", "word", "bigram", "onset", "length"],
    ["007", "blick", "-3.2", "bl", "5"],
    ["008", "bnick", "-7.25", "bn", "5"],
    ["009", "blorp", "-4", "bl", "5"],
    ["010", "blafe", "NA", "bl", "5"],
    ["011", "blun", "-3.2", "bl", "4"],
    ["012", "bnassow", "0", "bn", "7"],
]


def items_of(proposal):
    assert proposal.errors == []
    assert proposal.materials.design.contrasts == []
    return [item.sentences[0] for item in proposal.materials.design.items]


@pytest.mark.parametrize(
    "content",
    [as_csv(WORDS), as_csv(WORDS, ";").replace(".", ","), as_csv([["Nonce words"], *WORDS], "\t")],
    ids=["commas", "decimal commas", "title"],
)
def test_a_table_with_no_factors_is_a_flat_list_that_keeps_its_columns(content):
    items = items_of(proposed(content))
    assert [item.text for item in items] == [row[1] for row in WORDS[1:]]
    assert items[1].attributes == {"id": "008", "bigram": -7.25, "onset": "bn", "length": 5}
    assert "bigram" not in items[3].attributes


def test_a_workbook_of_recordings_needs_no_text():
    items = items_of(proposed(as_xlsx(Words=[["audio", "score"], ["a.wav", "3"], ["b.wav", "4"]])))
    assert [(item.audio, item.attributes) for item in items] == [("a.wav", {"score": 3}), ("b.wav", {"score": 4})]


def test_a_comma_that_could_mark_thousands_stays_text_and_is_remarked_on():
    reading = read_materials(b"word\tcount\ncat\t1,234\ndog\t12")
    assert reading.entries[0].attributes == {"count": "1,234"}
    assert "decimals or thousands" in reading.notes[0]


@pytest.mark.parametrize("odd", ["(3.2)", "1,204.5", "#DIV/0!"])
def test_text_among_numbers_is_remarked_on(odd):
    reading = read_materials(f"word\tscore\ncat\t{odd}\ndog\t1.5\nhen\t2".encode())
    assert f"“{odd}” stays text" in reading.notes[0]


def test_a_short_list_with_a_name_for_each_sentence_is_not_one_set():
    content = "sentence,name,prior\nAnn knows it rained.,Ann,0.25\nBo thinks it did.,Bo,0.5\nCy says so too.,Cy,0.7"
    assert len(items_of(proposed(content))) == 3
    assert len(items_of(proposed(f"{content}\nDi doubts it all.,Di,0.5"))) == 4


def test_a_pool_of_verbs_in_frames_is_flat():
    rows = [
        [f"Someone verb{verb} in frame {frame}.", f"v{verb}", f"f{frame}"] for verb in range(30) for frame in range(30)
    ]
    assert len(items_of(proposed(as_csv([["sentence", "verb", "frame"], *rows])))) == 900


def test_a_word_far_down_a_list_is_no_heading():
    words = ["blick", "plim", "strope", "fep", "picture", "dax", "wug", "zav", "tiv", "gorp"]
    assert [item.text for item in items_of(proposed("\n".join(words)))] == words


def test_a_list_joins_a_draft_with_contrasts_as_fillers_unless_told_otherwise(owner):
    url = draft(owner, design())
    page = f"{url.removeprefix('/api')}import/"

    def post(**fields):
        file = SimpleUploadedFile("words.csv", as_csv(WORDS).encode())
        return owner.post(page, {"file": file, **fields}, format="multipart")

    preview = post()
    assert "6 × filler" in preview.text
    post(accept="", plain_list="item", signature=preview.context["signature"])
    assert len(owner.get(url).json()["items"]) == 6
    assert "Already here, and not added again: 6 items" in post().text


def test_a_column_that_would_make_one_sentence_two_is_left_unused():
    rows = [["contrast", "item", "condition", "sentence", "list", "verb"]]
    rows += [["One", "1", "a", "Ann left.", "1", "leave"], ["One", "1", "b", "Left Ann.", "2", "leave"]]
    rows += [["Two", "1", "a", "Ann left.", "3", "leave"], ["Two", "1", "b", "Ann leaved.", "4", "leave"]]
    materials = proposed(as_csv(rows)).materials
    assert materials.attribute_names == ["verb"]
    assert len(materials.sentences) == 3


def test_sheets_that_share_a_sentence_still_share_it():
    heading = ["item", "condition", "sentence", "note"]
    one = [heading, ["1", "a", "Ann left.", "baseline"], ["1", "b", "Left Ann.", "order"]]
    two = [heading, ["1", "a", "Ann left.", "as before"], ["1", "b", "Ann leaved.", "tense"]]
    assert len(proposed(as_xlsx(One=one, Two=two)).materials.sentences) == 3


def test_a_sentence_that_the_draft_has_is_still_shared_with_a_new_contrast():
    current = {"contrasts": [{"name": "One", "sets": [["Ann left.", "Left Ann."]]}]}
    table = b"item,condition,sentence,verb\n1,a,Ann left.,leave\n1,b,Ann leaved.,leave"
    assert len(propose(read_materials(table), current).materials.sentences) == 3


def test_a_file_imported_before_attributes_were_kept_is_not_added_again():
    with_verbs = as_csv([[*row, "verb" if row is LONG[0] else "x"] for row in LONG]).encode()
    current = proposed(as_csv(LONG)).document
    assert len(propose(read_materials(with_verbs), current).materials.sentences) == 9


def test_a_glossary_beside_the_sentences_is_passed_over():
    reading = read_materials(as_xlsx(Items=LONG, Glossary=[["word", "meaning"], ["wen", "whom"], ["mag", "likes"]]))
    assert len(reading.entries) == 9
    assert reading.notes == ["The sheet Glossary is passed over: it has no column of sentences."]


def test_targets_that_are_called_items_stay_targets():
    content = "type,set,sentence\nitem,1,Ann left.\nitem,1,Left Ann.\nfiller,2,It rained."
    assert len(proposed(content).materials.contrasts[0].sets) == 1


def test_picture_can_still_be_a_factor():
    content = "item,picture,sentence\n1,match,Ann left.\n1,mismatch,Ann stayed."
    assert proposed(content).materials.design.contrasts[0].factors[0].name == "picture"


def test_a_factor_between_sets_can_have_67_levels():
    rows = [["family", "good", "bad"]]
    rows += [[f"p{number % 67}", f"She saw {number} cats.", f"Her saw {number} cats."] for number in range(335)]
    reading = read_materials(as_csv(rows).encode(), uses={"0-0": "factor"})
    [contrast] = propose(reading, {"task": "forced-choice"}).materials.design.contrasts
    assert [(len(factor.levels), factor.between_sets) for factor in contrast.factors] == [(2, False), (67, True)]
    assert len(contrast.sets) == 335


AWKWARD = {"set": 0, "role": "filler", "code": "007", "digits": "12", "minus": "-3", "n": -3.25e-7, "none": "NA"}
AWKWARD |= {"=sum": "=1+1", "quoted": '"12"', "comma": "3,5", "mark": "*", "level 1": "x", "a (attribute)": 1}
DOCUMENTS = {
    "flat": {
        "items": [
            {"text": "blick", "attributes": AWKWARD | {"onset": "bl"}},
            {"image": "a.png", "video": "b", "attributes": {"onset": "bn", "digits": 12}},
            {"text": "blick", "attributes": {"clause": "that the dog has left the house."}},
        ],
        "practice": ["plim"],
    },
    "one item": {"items": ["blick"]},
    "beside a contrast": design(2) | {"items": [{"text": "Ann left.", "attributes": {"n": 1}}, "Bo left."]},
    "choices": {
        "task": "multiple-choice",
        "contrasts": [
            {
                "name": "Order",
                "factors": [{"name": "Order", "levels": ["SVO", "SOV", "VSO"]}],
                "predicted": "SOV",
                "sets": [[{"text": "A b c.", "attributes": {"n": 1}}, "A c b.", "B a c."]],
            }
        ],
        "items": [list("abc"), list("defghijk")],
        "checks": [{"sentences": list("lmno"), "expected": "good"}],
    },
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_an_export_reads_back_identically(owner, name):
    experiment = create_experiment(owner.user, DOCUMENTS[name])
    exported = b"".join(owner.get(f"/api/experiments/{experiment.pk}/materials.csv").streaming_content)
    proposal = proposed(exported, experiment.task)
    assert proposal.errors == []
    for key in ("contrasts", "items", "fillers", "practice", "checks"):
        assert document_of(proposal.materials.design)[key] == document_of(experiment.design)[key]


def test_a_choice_of_the_wrong_size_is_named():
    errors = proposed("role,set,sentence\nitem,item-1,A b.\nitem,item-1,B a.", "multiple-choice").errors
    assert errors == ["Row 2: each item must be three to eight sentences to choose among, but set item-1 has 2."]


def test_the_command_shows_attributes_and_takes_a_set_size(command, tmp_path):
    (tmp_path / "words.csv").write_text(as_csv(WORDS))
    first = json.loads(command("materials", tmp_path / "words.csv", "--json")[1].out)["sentences"][0]
    assert (first["role"], first["attributes"]["bigram"]) == ("item", -3.2)
    (tmp_path / "lines.txt").write_text("".join(f"Ann saw {number} cats.\n" for number in range(12)))
    printed = json.loads(command("materials", tmp_path / "lines.txt", "--set-size", "3", "--json")[1].out)
    assert [sentence["set"] for sentence in printed["sentences"]] == list("111222333444")


def test_items_are_among_the_latex_examples():
    materials = proposed("word,score\n50% blick,1\nbnick,2").materials
    assert r"\ex[]{50\% blick}" in examples_document(materials, "en")
