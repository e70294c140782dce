"""The one parser of examples, and the checks that catch what gets past it."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from experiments.design.proposal import propose
from experiments.design.short_forms import document_of
from experiments.files.materials import read_materials
from experiments.models import Experiment
from experiments.storage.corrections import correct_sentence
from experiments.text.examples import leftovers, read_examples
from experiments.text.marks import worse_among
from experiments.text.pasted import pasted_sets, read_paste

from .test_workbench import draft

LABELS = [
    "(1) ", "(1a) ", "(1a)", "(1 a) ", "(1.a) ", "(1-a) ", "(1A) ", "(1a.) ", "(1aii) ", "(104b) ", "(1024) ", "1a. ",
    "1a) ", "1a: ", "1a ", "1.a. ", "1) ", "1a\t", "1\t", "1.\t", "1\ta\t", "(1)\ta.\t", "1. a. ", "1 a. ",
    "(3.1) a. ", "(3-12) ", "(12') ", "(12′) ", "(12b'') ", "(12') a. ", "b'. ", "(iv) ", "iv. ", "ii) ", "(II) ",
    "（1）a. ", "（１ａ）", "（1）　ａ．", "[1] ", "【1】", "① ", "• ", "(1) (a) ", "(1) a. i. ", "a. ", "d.", "b) ",
    "(c) ", "A) ", "b  ", "(1) б. ", "(٣) ", "\u200f(1)\u00a0a.\u00a0", "Example 3: ", "\\ex. ", "\\b. ",
]  # fmt: skip
MARKS = [
    "*", "**", "?", "??", "???", "?*", "*?", "#", "%", "!", "(?)", "(*)", "(?)?", "?/*", "∗", "＊", "？", "（？）",
    "* ", "?? ", "# ", "<sup>?</sup>", "✓", "✓ ", "√", "OK", "(OK)", "ok ", "<sup>OK</sup>", "OK/?",
]  # fmt: skip
SENTENCES = [
    "A man left.", "I left.", "I. M. Pei built it.", "A. Smith left.", "J. R. R. Tolkien wrote.", "a man left",
    "3 dogs barked.", "3 Hunde bellten.", "2020 was long.", "3.5 million left.", "1. FC Köln gewann.",
    "3个学生来了。", "10:30 is late.", "5 p.m. is late.", "3D printers hum.", "3d printers hum.", "3-year-olds sing.",
    "1st prize won.", "5 * 3 is 15.", "3 % of us left.", "50% left.", "% of what?", "%50 indirim var.",
    "#1 fans sing.", "1, 2, go.", "¿Quién vino?", "¡Vete!", "a Juan lo vi", "(S)he left.", "(s)he left.",
    "(I) went home.", "(The) dog left.", "e. e. cummings wrote.", "i.e. nobody left.", "z. B. Hans kam.",
    "d. h. er kam.", "c. 1900 it fell.", "OK, go.", "Okay then.", "Oklahoma won.", "!Kung has clicks.", "???",
    "…and left.", "— Who?", "A: Who left?", "[Who] left?", "[a] is low.", '"Hi," I said.', "Who? Me?", "Qui ? Moi ?",
    "C# is hard.", "Ann saw [her_i] *.", "Item 3 broke.", "Mr. Li left.", "В. Петров ушёл.", "в доме тихо",
    "Plan b. It failed.", "x is odd.", "007 left.", "E. coli grows.",
]  # fmt: skip


def read(line):
    (example,) = read_examples([line])
    return example.mark, example.text


@pytest.mark.parametrize("label", LABELS)
def test_every_label_comes_off_with_every_mark(label):
    for sentence in ("Who left?", "A man left.", "¿Quién vino?", "I. M. Pei left.", "谁走了？"):
        assert read(label + sentence) == ("", sentence)
        assert leftovers([label + sentence]) != [None]
    for mark in MARKS:
        assert read(f"{label}{mark}Who left?") == (mark.strip(), "Who left?")


@pytest.mark.parametrize("mark", MARKS)
def test_a_mark_alone(mark):
    assert read(f"{mark}Who left?") == (mark.strip(), "Who left?")
    assert leftovers([f"{mark}Who left?"])[0].is_mark


@pytest.mark.parametrize("sentence", SENTENCES)
def test_real_beginnings_stay_and_pass_the_check(sentence):
    assert read(sentence) == ("", sentence)
    assert leftovers([sentence, sentence]) == [None, None]


def test_real_beginnings_stay_in_one_list_and_after_a_label_or_star():
    assert [example.text for example in read_examples(SENTENCES)] == SENTENCES
    for sentence in (
        "A man left.",
        "3 dogs barked.",
        "2020 was long.",
        "1. FC Köln gewann.",
        "¿Quién?",
        "taroo-ga kita",
    ):
        assert read(f"(1) a. {sentence}") == ("", sentence)
        assert read(f"*{sentence}") == ("*", sentence)


@pytest.mark.parametrize(
    "lines",
    [
        ["3 dogs barked.", "4 dogs barked.", "5 dogs barked."],
        ["3 Hunde bellten.", "4 Hunde bellten."],
        ["1. FC Köln gewann.", "1. FC Köln hat gewonnen."],
        ["J. Smith left.", "K. Jones left."],
        ["a man left", "a man has left"],
    ],
)
def test_beginnings_that_only_look_like_a_list(lines):
    assert [example.text for example in read_examples(lines)] == lines


@pytest.mark.parametrize(
    "text", ["9. Kettle the boiled.", "*(That) he left is odd.", "#the rock slept", "<i>*Who left?</i>", "“*Who left?”",
             "- *Who left?", "Now ?Who left?", "OK Who left?", "(a) taroo-ga kita", "6b", "Who left? b. Left who?"],
)  # fmt: skip
def test_what_is_doubtful_stays_but_is_caught(text):
    assert read(text) == ("", text)
    assert leftovers([text]) != [None]


def test_the_mildest_mark_of_a_fully_marked_set_is_not_a_prediction():
    assert worse_among(["?", "*"]) == [1]
    assert worse_among(["✓", "?"]) == [1]
    assert worse_among(["", "(?)"]) == [1]
    assert worse_among(["", "?", "*"]) == [1, 2]
    assert worse_among(["*", "*"]) == []


SETS = [["Who left?", "Who that left?"], ["Who sang?", "Who that sang?"]]
LAYOUTS = [
    "(1a) {}\n(1b) *{}\n(2a) {}\n(2b) *{}",
    "(1a) {}\n\n(1b)*{}\n\n(2a) {}\n\n(2b)*{}",
    "(1a) {0}\n(2a) {2}\n(1b) *{1}\n(2b) *{3}",
    "1a\t{}\n1b\t*{}\n2a\t{}\n2b\t*{}",
    "1a {}\n1b *{}\n2a {}\n2b *{}",
    "1\ta\t{}\n1\tb\t*{}\n2\ta\t{}\n2\tb\t*{}",
    "(1)\ta.\t\t{}\n\tb.\t*\t{}\n(2)\ta.\t\t{}\n\tb.\t*\t{}",
    "(3.1) a. {}\n  b.∗{}\n(3.2) a. {}\n  b.∗{}",
    "（1）a. {}\nb. ＊{}\n（2）a. {}\nb. ＊{}",
    "(1)\na. {}\nb. (?){}\n(2)\na. {}\nb. (?){}",
    "(1) Subject gaps\na. {}\nb. #{}\n(2) Another verb\na. {}\nb. #{}",
    "(1) {}\n(1') *{}\n(2) {}\n(2') *{}",
    "a. {}\nb. *{}\na. {}\nb. *{}",
    "(i) {}\n(ii) *{}\n(i) {}\n(ii) *{}",
    "A. {}\nB. *{}\n\nA. {}\nB. *{}",
    "1. {}\n2. *{}\n\n3. {}\n4. *{}",
    "1 {}\n2 *{}\n\n3 {}\n4 *{}",
    "I. {}\nII. *{}\n\nI. {}\nII. *{}",
    "1-1 {}\n1-2 *{}\n\n2-1 {}\n2-2 *{}",
    "S1a: {}\nS1b: *{}\nS2a: {}\nS2b: *{}",
    "a\tb\n{}\t*{}\n{}\t*{}",
    "OK {}\n*{}\n\nOK {}\n*{}",
    "?{}\n*{}\n\n?{}\n*{}",
    "(1a) {}\t(1b) *{}\n(2a) {}\t(2b) *{}",
    "Item\tA\tB\n1\t{}\t*{}\n2\t{}\t*{}",
    "item\tcondition\tsentence\n1\tnull\t{}\n1\tthat\t*{}\n2\tnull\t{}\n2\tthat\t*{}",
    "id\tjudgment\tsentence\n1a\t\t{}\n1b\t*\t{}\n2a\t\t{}\n2b\t*\t{}",
]
FILE_LAYOUTS = [
    "sentence,note\n(1a) {},\n(1b) *{},\n(2a) {},\n(2b) *{},",
    "item,condition,sentence\n1,a,(1a) {}\n1,b,(1b) *{}\n2,a,(2a) {}\n2,b,(2b) *{}",
    "sentence,condition,item\n(1a) {},a,1\n(1b) *{},b,1\n(2a) {},a,2\n(2b) *{},b,2",
    "(1a),{}\n(1b),*{}\n(2a),{}\n(2b),*{}",
    "# x 1 a\n(1a) {}\n# x 1 b\n(1b) *{}\n# x 2 a\n(2a) {}\n# x 2 b\n(2b) *{}",
]


def laid_out(layout):
    return layout.format(*SETS[0], *SETS[1])


def sets_and_stars(contrast):
    sets = [own["sentences"] if isinstance(own, dict) else own for own in contrast["sets"]]
    return sets, [contrast["factors"][0]["levels"].index(level) for (level,) in contrast["starred"]]


@pytest.mark.parametrize("layout", [*LAYOUTS, "(1) a. {} b. *{}\n(2) a. {}  b. *{}"])
def test_the_quick_start_and_the_editor_read_alike(owner, layout):
    owner.post("/new/yes-no/", {"sets": laid_out(layout), "open": ""}, format="multipart")
    experiment = Experiment.objects.get()
    assert sets_and_stars(document_of(experiment.design)["contrasts"][0]) == (SETS, [1])
    assert experiment.state == "open"
    rows = owner.post("/api/examples/", {"text": laid_out(layout)}).json()["rows"]
    assert [[cell["text"] for cell in row] for row in rows] == SETS
    assert [[cell["judged"] == "bad" for cell in row] for row in rows] == [[False, True]] * 2


@pytest.mark.parametrize("layout", LAYOUTS + FILE_LAYOUTS)
def test_a_file_is_read_alike(layout):
    proposal = propose(read_materials(laid_out(layout).encode()), {}, remove_marks=True)
    assert proposal.errors == []
    (contrast,) = proposal.materials.contrasts
    assert [[one.text for one in matched.sentences.values()] for matched in contrast.sets] == SETS
    assert contrast.starred == [1]


def test_letters_give_the_size_of_undivided_sets():
    text = "\n".join(f"({n}{letter}) Set {n} {letter}." for n in range(1, 9) for letter in "abcd")
    assert [len(own) for own in pasted_sets(read_paste(text), None)] == [4] * 8


def test_glosses_between_lettered_lines_are_refused(owner):
    text = "(1) a. Wer kam?\nwho came\nb. *Kam wer?\ncame who"
    assert "“who came” has no letter" in owner.post("/api/examples/", {"text": text}).json()["text"][0]


def test_fillers_lose_their_numbers_and_keep_their_judgments(owner):
    fillers = "(9) *Kettle the boiled.\n(10) ✓It rained.\n11\tIt snowed.\nOf the the.\tbad"
    owner.post("/new/yes-no/", {"sets": "One.\nTwo.", "fillers": fillers, "draft": ""}, format="multipart")
    assert document_of(Experiment.objects.get().design)["fillers"] == [
        {"sentences": ["Kettle the boiled."], "expected": "bad"},
        {"sentences": ["It rained."], "expected": "good"},
        "It snowed.",
        {"sentences": ["Of the the."], "expected": "bad"},
    ]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ({"contrasts": [{"sets": [["Who left?", "∗Left who?"]]}]}, "“∗” in set 1 (b)"),
        ({"contrasts": [{"sets": [["(1a) Who left?", "Left who?"]]}]}, "“(1a)” in set 1 (a)"),
        ({"contrasts": [{"sets": [["A. Who left?", "B. Left who?"]]}]}, "“B.” in set 1 (b)"),
        ({"contrasts": [{"sets": SETS}], "practice": ["9. Kettle the boiled."]}, "“9.” in practice 1"),
    ],
)
def test_a_leftover_keeps_the_survey_a_draft(owner, document, words):
    refusal = owner.post(f"{draft(owner, document)}open/")
    assert refusal.status_code == 400
    assert words in refusal.json()["design"][0]
    assert Experiment.objects.get().is_draft


def test_what_belongs_to_the_sentence_can_be_kept(survey):
    study = survey(contrasts=[{"sets": [["<keep>3.</keep> Mai war kalt.", "<keep>#</keep>metoo spread."]]}])
    assert sorted(html for trial in study.start().json()["trials"] for html in trial["html"].values()) == [
        "#metoo spread.",
        "3. Mai war kalt.",
    ]


def test_an_import_that_is_to_show_its_marks_can_open(owner):
    content = laid_out(LAYOUTS[0]).encode()
    form = {"file": SimpleUploadedFile("a.txt", content), "signature": f"a.txt:{len(content)}", "keep_marks": "on"}
    owner.post("/import/", form | {"accept": ""}, format="multipart")
    assert owner.post(f"/api/experiments/{Experiment.objects.get().pk}/open/").status_code == 200
    assert document_of(Experiment.objects.get().design)["contrasts"][0]["sets"][0] == [
        "Who left?",
        "<keep>*</keep>Who that left?",
    ]


@pytest.mark.parametrize("text", ["*Set 1.", "(1a) Set 1.", "d.*Set 1.", "#Set 1."])
def test_a_correction_may_not_add_one(survey, owner, text):
    study = survey(sets=1)
    refusal = owner.patch(f"{study.url}sentences/1/", {"text": text})
    assert "participants would see" in refusal.json()["text"][0]
    owner.post(f"/experiments/{study.id}/sentences/1/", {"text": text}, format="multipart")
    assert Experiment.objects.get().materials.sentences[1].text == "Set 1 version a."


def test_a_survey_that_opened_with_a_star_can_be_corrected_and_archived(survey, owner):
    study = survey(sets=1)
    study.take()
    correct_sentence(Experiment.objects.get(), 1, {"text": "*Set 1 vresion a."}, author=None)
    assert owner.patch(f"{study.url}sentences/1/", {"text": "*Set 1 version a."}).status_code == 200
    archive = SimpleUploadedFile("old.zip", study.download("archive.zip?answers=1"))
    assert owner.post("/api/archives/", {"file": archive}, format="multipart").json()["state"] == "closed"
