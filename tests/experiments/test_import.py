"""Materials files in the shapes that people bring. Every file here is our own."""

import csv
import io
import json
import zipfile

import pytest
import xlsxwriter
from django.core.files.uploadedfile import SimpleUploadedFile

from experiments.design.proposal import propose
from experiments.design.short_forms import document_of
from experiments.files.materials import read_materials
from experiments.models import Experiment
from experiments.storage.saving import create_experiment

from ..studies import GAP, THAT

SETS = [
    [f"{name} weiß, wen die Köchin {verb}." for verb in ("grüßt", "mag", "ruft", "hört")] for name in ("Jörg", "Uwe")
]
CONDITIONS = ["null_obj", "null_subj", "that_obj", "that_subj"]
FILLER = 'Sie sagte: "Schön, dass du da bist."'
LONG = [
    ["item", "condition", "sentence"],
    *([str(11 + n), condition, SETS[n][c]] for n in range(2) for c, condition in enumerate(CONDITIONS)),
    ["1", "filler", FILLER],
]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, [int(cell) if cell.isdigit() else cell for cell in row])
    return file.getvalue()


def as_ods(rows, repeat=False):
    cell_repeats = 'table:number-columns-repeated="16000"' if repeat else ""
    row_repeats = 'table:number-rows-repeated="1000000"' if repeat else ""
    cell = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'
    body = ""
    for row in rows:
        cells = "".join(cell.format(cell_repeats, text) for text in row)
        body += f"<table:table-row {row_repeats}>{cells}</table:table-row>"
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="Items">{body}</table:table>'
        archive.writestr(
            "content.xml",
            f"<office:document-content><office:spreadsheet>{table}</office:spreadsheet></office:document-content>",
        )
    return file.getvalue()


def proposed(content, task="yes-no"):
    if isinstance(content, str):
        content = content.encode()
    return propose(read_materials(content), {"task": task})


def texts(proposal):
    assert proposal.errors == []
    sets = [
        [one.text for one in matched.sentences.values()]
        for contrast in proposal.materials.contrasts
        for matched in contrast.sets
    ]
    return sets, [one.text for other in proposal.materials.others for one in other.sentences.values()]


LONG_FORMS = {
    "plain": as_csv(LONG),
    "semicolons in a Windows code page": as_csv(LONG, ";").replace("\n", "\r\n").encode("cp1252"),
    "tabs in UTF-16": as_csv(LONG, "\t").encode("utf-16"),
    "tabs with no quoting": "\n".join("\t".join(row) for row in LONG),
    "old Mac": as_csv(LONG).replace("\n", "\r").encode("mac-roman"),
    "title, comment and empty rows": "\ufeffStudy 2, sentences,,\n# item list\n,,\n"
    + as_csv(LONG).replace("\n", "\n,,\n\n"),
    "capitals": as_csv([[cell.upper() for cell in LONG[0]], *LONG[1:5], *([n, c.upper(), s] for n, c, s in LONG[5:])]),
    "merged set cells": as_csv([[n if c in ("condition", "null_obj", "filler") else "", c, s] for n, c, s in LONG]),
    "no header": as_csv(LONG[1:]),
    "factor columns": as_csv(
        [
            ["List", "Set", "That", "Gap", "Text", ""],
            *(["1", n, *(c.split("_") if "_" in c else ["NA", ""]), s, ""] for n, c, s in LONG[1:]),
        ]
    ),
    "xlsx": as_xlsx(
        Notes=[["Made for the pilot study."]], Items=[["Study 2"], [], [], *LONG[:-1]], Fillers=[["Sentence"], [FILLER]]
    ),
    "ods": as_ods(LONG),
    "turkolizer": "".join(f"# {'filler' if c == 'filler' else 'trace'} {n} {c}\n{s}\n\n" for n, c, s in LONG[1:]),
}


@pytest.mark.parametrize("form", LONG_FORMS)
def test_every_form_of_a_long_table_reads_alike(form):
    proposal = proposed(LONG_FORMS[form])
    assert texts(proposal) == (SETS, [FILLER])
    assert [factor.levels for factor in proposal.materials.contrasts[0].plan.factors] == [
        ["null", "that"],
        ["obj", "subj"],
    ]


@pytest.mark.parametrize(
    "content",
    [
        as_csv([["id", *CONDITIONS], *([str(n), *row] for n, row in enumerate(SETS))]),
        as_csv([["My sets"], CONDITIONS, *SETS], ";"),
        as_csv(SETS),
        as_csv(SETS, "\t"),
        "\n\n".join("\n".join(row) for row in SETS),
        "Pilot items\n\n\n" + "\n\n".join(as_csv([[one] for one in row]) for row in SETS),
    ],
)
def test_wide_tables_and_blocks(content):
    assert texts(proposed(content)) == (SETS, [])


@pytest.mark.parametrize("encoding", ["big5", "gb18030", "utf-8"])
def test_chinese(encoding):
    pairs = [["有三個學生在教室裡唱歌。", "三個學生在教室裡唱歌。"], ["有兩位客人打破了杯子。", "兩位客人打破了杯子。"]]
    proposal = proposed(as_csv([["Good", "Bad"], *pairs]).encode(encoding), "forced-choice")
    assert texts(proposal) == (pairs, [])
    assert proposal.materials.contrasts[0].starred == [1]


def test_questions_and_their_answers():
    pcibex = (
        "item,condition,sentence,question,F_answer,J_answer,correct_answer\n1,a,Ann left.,Did "
        "Ann go?,YES,NO,F\n1,b,Ann stayed.,Did Ann go?,YES,NO,J"
    )
    for content in (pcibex, "# x 1 a\nAnn left.\n? Did Ann go? Y\n# x 1 b\nAnn stayed.\n? Did Ann go? No"):
        sentences = proposed(content).materials.sentences.values()
        assert [(one.question, one.question_answer) for one in sentences] == [
            ("Did Ann go?", True),
            ("Did Ann go?", False),
        ]


def test_errors_name_their_rows_all_at_once():
    repeats = [["11", "null_obj", "Noch ein Satz."], ["12", "that_obj", "Und noch einer."]]
    assert proposed(as_csv(LONG + repeats)).errors == [
        "Row 11: set 11 already has a sentence for “null, obj”, in row 2.",
        "Row 12: set 12 already has a sentence for “that, obj”, in row 8.",
    ]
    unquoted_commas = "item,condition,sentence\n1,a,Yes, she left.\n1,b,No, she stayed.\n2,a,Fine."
    assert proposed(unquoted_commas).errors[1].startswith("Row 3 has 4 cells")
    assert proposed("A b.\nC d.\n\nE f.\nG h.\n\nI j.\nK l.\nM n.").errors == [
        "Row 7: this set has 3 sentences, and most have 2."
    ]


def zip_bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(201 * 2**20))
    return file.getvalue()


def stray_cell():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as workbook:
        sheet = workbook.add_worksheet()
        for place in ("A1", "XFD1048576"):
            sheet.write(place, "x")
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "empty"),
        (lambda: bytes(range(256)) * 9, "not a spreadsheet"),
        (lambda: b"PK\x03\x04 broken", "can't be opened"),
        (lambda: b"a" * (50 * 2**20 + 1), "larger than 50 MB"),
        (lambda: "".join(f"A b {n}.\tC d {n}.\n" for n in range(30_001)), "more than 60,000"),
        (lambda: b"A b.\n" * 2_000_000, "more than 60,000"),
        (lambda: b"a,b\n1,2\n3,4", "No sentences"),
        (zip_bomb, "unpacks to more than"),
        (stray_cell, "stray cell"),
        (lambda: as_ods([["x"]], repeat=True), "cells"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(make, message):
    assert message in " ".join(proposed(make()).errors)


@pytest.mark.parametrize("task", ["likert", "forced-choice"])
def test_an_export_reads_back_identically(owner, task):
    rich = {
        "text": '=Wer, "er"?\nNein.',
        "context": "+so",
        "question": "Wer?",
        "question_answer": False,
        "gloss": "who",
        "translation": "NA or not",
    }
    item = ["Ja.", "'Nein."] if task == "forced-choice" else ["'Nein."]
    document = {
        "task": task,
        "contrasts": [
            {
                "name": "filler-gap",
                "factors": [THAT, GAP | {"between_sets": True}],
                "starred": [["present", "subject"]],
                "sets": [[None, "B.", None, "D."], {"label": "x 2", "sentences": [rich, None, "*C.", None]}],
            },
            {"name": "Two", "factors": [{"name": "Gap", "levels": ["b", "a"]}], "sets": [["B.", "E."], ["F.", None]]},
        ],
        "fillers": [item, {"sentences": item, "expected": "bad"}],
        "practice": [item],
        "checks": [{"sentences": item, "expected": "good"}],
    }
    experiment = create_experiment(owner.user, document)
    exported = b"".join(owner.get(f"/api/experiments/{experiment.pk}/materials.csv").streaming_content)
    assert document_of(create_experiment(owner.user, proposed(exported, task).document).design) == document_of(
        experiment.design
    )


def test_the_page_saves_nothing_until_it_is_accepted_and_follows_changed_columns(owner):
    verbs = ["verb", *"xxxxyyyy", ""]
    content = as_csv([[*row, verb] for row, verb in zip(LONG, verbs, strict=True)]).encode()

    def post(**fields):
        file = SimpleUploadedFile("pilot.csv", content)
        return owner.post("/import/", {"file": file, "encoding_was": "", **fields}, format="multipart")

    preview = post()
    assert b"9 sentences" in preview.content
    assert not Experiment.objects.exists()
    post(accept="", signature=preview.context["signature"], **{"use-0-3": "factor"})
    factors = document_of(Experiment.objects.get(title="pilot").design)["contrasts"][0]["factors"]
    assert factors[-1]["name"] == "verb"
    assert factors[-1]["between_sets"]


def test_the_command(command, tmp_path):
    (tmp_path / "items.csv").write_text(as_csv(LONG[:-2]), "utf-8")
    printed = json.loads(command("materials", tmp_path / "items.csv", "--json")[1].out)
    assert printed["sentences"][0] == {
        "text": SETS[0][0],
        "set": "11",
        "condition": "null_obj",
        "role": "target",
        "contrast": "",
    }
    assert printed["checks"][0]["message"].startswith("Set 12 has no sentence for “that, subj”")
    assert command("materials", tmp_path / "absent.csv")[0] == 2


def long_table(header, *labels):
    """Each label gives one condition's first cells, in which {n} is the set's number and {row} the row's."""
    rows = []
    for number, sentences in enumerate(SETS, 1):
        for label, sentence in zip(labels, sentences, strict=True):
            cells = label.format(n=number, row=len(rows)).split(",")
            rows.append([*cells, sentence])
    return as_csv([header.split(","), *rows])


@pytest.mark.parametrize(
    "content",
    [
        long_table(
            "item,condition,sentence", "{n},filler_gap", "{n},filler_nogap", "{n},nofiller_gap", "{n},nofiller_nogap"
        ),
        long_table("item,context,gap,sentence", "{n},neutral,s", "{n},neutral,o", "{n},focus,s", "{n},focus,o"),
        long_table(
            "item,order,filler,sentence",
            "{n},SO,bare filler",
            "{n},SO,which filler",
            "{n},OS,bare filler",
            "{n},OS,which filler",
        ),
        long_table("Nr.,Bedingung,Satz", *(f"{{n}},{condition}" for condition in CONDITIONS)),
        long_table("Αριθμός,Συνθήκη,Πρόταση", *(f"{{n}},{condition}" for condition in CONDITIONS)),
        long_table("ID,Frame,Condition,Sentence", *(f"{{row}},{{n}},{condition}" for condition in CONDITIONS)),
        long_table("id,sentence", "{n}a", "{n}b", "{n}c", "{n}d"),
        as_csv(
            [
                ["Item", "Wh question", "Source", "Condition C", "sentence"],
                *([str(n), *row] for n, row in enumerate(SETS)),
            ]
        ),
        as_csv(
            [
                ["", "Subject", "", "Object", ""],
                ["Item", *["null", "that"] * 2],
                *([str(n), *row] for n, row in enumerate(SETS)),
            ]
        ),
        "\n\n".join(
            "\n".join(f"{n}{letter}. {one}" for letter, one in zip("abcd", row, strict=True))
            for n, row in enumerate(SETS)
        ),
    ],
)
def test_headings_and_labels_that_could_mislead(content):
    proposal = proposed(content)
    assert texts(proposal) == (SETS, [])
    assert not any(one.context for one in proposal.materials.sentences.values())
