import io
import json
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from experiments.files.sheets import read_sheets
from experiments.models import Experiment

from ..requirements import needs
from ..studies import GAP, THAT, noisy
from .real_r import has_r, run_r_script

AWKWARD = {"name": '有 "x") #1 & \\input{y}', "levels": ["+that", "=1_2% <b>مرحبا"]}
THREE = {"name": "Verb", "levels": ["think", "say", "know"]}


def finished(survey, results, people, **options):
    study = survey(participants=people, **options)
    Experiment.objects.filter(pk=study.id).update(seed=1)  # so that every run has the same orders and answers
    study.take(
        noisy(options.get("task", "forced-choice" if options.get("distribution") == "snap" else "yes-no")), people
    )
    study.result = results(study)
    study.files = f"analyses/{study.researcher.post(f'{study.url}analyses/').json()['id']}/"
    return study


@pytest.fixture
def awkward(survey, results):
    return finished(survey, results, 8, sets=2, factors=[AWKWARD, GAP], task="likert", fillers=1)


def test_the_report_is_self_contained_and_escapes_text(awkward):
    report = awkward.download(f"{awkward.files}report.html").decode()
    assert report.count("<svg") >= 5
    assert "=1_2% &lt;b&gt;مرحبا" in report
    assert not any(marker in report for marker in ("<b>", "<script", "<link", "src=", 'href="/'))


def test_paragraphs_state_the_design_and_the_statistics(awkward):
    text = awkward.download(f"{awkward.files}paragraphs.txt").decode()
    for part in (
        "covers 8 participants",
        "2 matched sets",
        "from 1 to 7",
        "also given 1 filler",
        "sign-flip test",
        "95% interval",
    ):
        assert part in text


def test_figures_in_three_formats(awkward):
    svg, pdf, png = (awkward.download(f"{awkward.files}figure-1-conditions.{kind}") for kind in ("svg", "pdf", "png"))
    assert set(AWKWARD["levels"]) <= set(ElementTree.fromstring(svg).itertext())
    assert (pdf[:5], png[1:4]) == (b"%PDF-", b"PNG")
    assert awkward.researcher.get(f"{awkward.url}{awkward.files}figure-2-conditions.svg").status_code == 404


def test_latex_keeps_text_as_text(awkward):
    tables = awkward.download(f"{awkward.files}tables.tex").decode()
    assert r"\#1 \& \textbackslash{}input\{y\}" in tables
    assert r"\input" not in tables


def test_latex_examples_have_glosses(survey):
    glossed = {
        "text": "他来了_",
        "transliteration": "ta <i>lai le</i>",
        "gloss": "3SG come PFV",
        "translation": "He came.",
    }
    study = survey({"contrasts": [{"sets": [[glossed, "[b] x<sub>i</sub>"]], "predicted": "a"}]})
    examples = study.download("examples.tex").decode()
    assert r"\ex[]{\textHan{他来了}\_ \gll ta \textit{lai} \textit{le} \\ 3SG come PFV \\ \glt `He came.'}" in examples
    assert r"\ex[*]{{[}b{]} x\textsubscript{i}}" in examples
    assert "He came" not in str(study.start().json())


def test_the_workbook_and_myers_file_hold_the_same_judgments(awkward):
    rows = awkward.rows("?verbatim=1")
    header, *cells = (row.cells for row in read_sheets(awkward.download("judgments.xlsx"))[0].rows)
    assert [dict(zip(header, row, strict=True)) for row in cells] == rows
    myers = pd.read_csv(io.BytesIO(awkward.download("myers.txt")), sep="\t")
    assert list(myers.columns[[0, 1, 3, 4, 5]]) == ["Speaker", "Sentence", "Gap", "Order", "Judgment"]
    expected = [(1 if row["Gap"] == "object" else -1, int(row["response"])) for row in rows if row["contrast"]]
    assert list(zip(myers.Gap, myers.Judgment, strict=True)) == expected


@pytest.mark.parametrize(
    ("people", "options"),
    [
        (23, {"sets": 4, "factors": [AWKWARD, GAP], "distribution": "latin-square"}),
        (8, {"sets": 2, "factors": [THAT, GAP], "distribution": "latin-square"}),
        (15, {"sets": 1, "distribution": "between"}),
        (22, {"sets": 1, "factors": [THAT, GAP], "distribution": "between"}),
        (3, {"sets": 7, "factors": [THREE], "task": "likert", "fillers": 2}),
        (13, {"sets": 3, "factors": [THAT, GAP], "task": "slider", "distribution": "between"}),
        (8, {"sets": 8, "factors": [THAT | {"between_speakers": True}, GAP], "task": "slider"}),
        (9, {"sets": 4, "task": "forced-choice"}),
        (5, {"sets": 5, "distribution": "snap"}),
    ],
)
def test_the_r_script_reproduces_the_analysis_in_real_r(survey, results, tmp_path, people, options):
    needs(has_r(), "needs R with lmerTest and ordinal")
    study = finished(survey, results, people, **options)
    (tmp_path / "secret-hypothesis-judgments.csv").write_bytes(study.download())
    (tmp_path / "analysis.R").write_bytes(study.download(f"{study.files}analysis.R"))
    contrast = study.result["contrasts"][0]
    comparison = run_r_script(tmp_path)
    assert_r_agrees(contrast, comparison)
    assert ("plain log likelihood" in set(comparison.what)) == bool(contrast["plain_model"])


@pytest.mark.parametrize(
    ("task", "conditions"),
    [("yes-no", ["ax", "ay", "bx", "by", "cz"]), ("likert", ["ax", "bx", "cx"]), ("slider", ["ax", "bx"])],
)
def test_r_prints_the_plain_model_of_speakers_and_sets(command, tmp_path, task, conditions):
    needs(has_r(), "needs R with lmerTest and ordinal")
    generator = np.random.default_rng(3)
    data = pd.DataFrame(product(range(12), range(8), conditions), columns=["participant", "set", "cell"])
    condition = pd.factorize(data.cell)[0]
    felt = generator.logistic(1 - 0.5 * condition)
    felt += generator.normal(0, 1, (12, 5))[data.participant, condition] + generator.normal(0, 1, 12)[data.participant]
    felt += generator.normal(0, 0.7, (8, 5))[data.set, condition]
    answers = {"yes-no": felt > 0, "likert": np.clip(felt / 2 + 3, 1, 5), "slider": np.clip(50 + 12 * felt, 0, 100)}
    data = data.assign(F=data.cell.str[0], G=data.cell.str[1], response=np.round(answers[task] * 1.0))
    data.to_csv(tmp_path / "data.csv", index=False)
    _, output = command("analyze", tmp_path / "data.csv", "--factor", "F", "--factor", "G", "--out", tmp_path, "--json")
    contrast = json.loads(output.out)["contrasts"][0]
    comparison = run_r_script(tmp_path)
    assert_r_agrees(contrast, comparison)
    assert all(effect["plain"] and effect["scope"] == "speakers and sets" for effect in contrast["effects"])
    assert comparison.what.str.startswith("plain p").sum() == len(contrast["effects"])


def assert_r_agrees(contrast, comparison):
    exact = comparison[comparison.what.str.startswith(("exact p", "SNAP"))]
    is_resampled = [
        "resamples" in effect["exact"]["method"] or effect["exact"]["kind"] == "permutation"
        for effect in contrast["effects"]
    ]
    for row, resampled in zip(exact.itertuples(), [False] * 3 if contrast["snap"] else is_resampled, strict=True):
        assert pytest.approx(row.MiniJudge, abs=0.025 if resampled else 1e-8, nan_ok=True) == row.R, row.what
    for row in comparison.drop(exact.index).dropna(subset="MiniJudge").itertuples():
        assert pytest.approx(row.MiniJudge, abs=0.02, rel=0.02 if "size" in row.what else 0) == row.R, row.what
