import io
import json
import random
import zlib

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.jobs.running import run_job
from analysis.models import Dataset
from analysis.stats import analyze

from ..studies import GAP, THAT, csv_rows, noisy

LEVELS = {
    "a": ("absent", "object"),
    "b": ("absent", "subject"),
    "c": ("present", "object"),
    "d": ("present", "subject"),
}
FACTORS = ["--factor", "That", "--factor", "Gap"]
SPLIT = ["--split", "That=cond:a|b=absent,c|d=present", "--split", "Gap=cond:a|c=object,b|d=subject"]


def simulated(answer=lambda liking: int(liking > 0)):
    generator = random.Random(3)
    rows = [
        (f"José {person}", item, cond, *LEVELS[cond], answer(generator.gauss(0.6 - 1.5 * (cond == "d"), 1)))
        for person in range(12)
        for item in range(1, 13)
        for cond in "abcd"[(person + item) % 4]
    ]
    return pd.DataFrame(rows, columns=["Subject", "Item", "cond", "That", "Gap", "Response"])


def effects(result):
    return [
        (one["term"], pytest.approx(one["estimate"]), pytest.approx(one["p"]))
        for one in result["contrasts"][0]["effects"]
    ]


def expected(table, task):
    return effects(
        analyze(
            table, response="Response", participant="Subject", set="Item", factors=["That", "Gap"], task=task
        ).to_json()
    )


@pytest.fixture
def run(command, tmp_path):
    def analyse(content, *flags):
        content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
        (path := tmp_path / "results.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        status, output = command("analyze", path, "--json", *flags)
        assert status in (0, 2)
        return output.err if status else json.loads(output.out)

    return analyse


def as_workbook(table):
    table.to_excel(file := io.BytesIO(), index=False, startrow=3)
    return file.getvalue()


@pytest.mark.parametrize(
    "save",
    [
        lambda table: table,
        lambda table: table.to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
        lambda table: table.to_csv(index=False, sep="\t").encode("utf-16"),
        lambda table: "My study\n\n" + table.to_csv(index=False).replace("\n", "\r\n\r\n"),
        as_workbook,
    ],
)
def test_a_table_gives_the_same_result_however_it_was_saved(run, save):
    table = simulated(lambda liking: round(0.5 + liking / 8, 3))
    assert effects(run(save(table), *FACTORS)) == expected(table, "slider")


def test_a_condition_column_becomes_factors(run):
    assert effects(run(simulated().drop(columns=["That", "Gap"]), *SPLIT)) == expected(simulated(), "yes-no")


def test_only_yes_and_no_are_understood_without_asking(run):
    right = expected(simulated(), "yes-no")
    assert effects(run(simulated(lambda liking: "Yes" if liking > 0 else "NO"), *FACTORS)) == right
    for good, bad in (("iyi", "kötü"), (1, 2)):
        table = simulated(lambda liking, pair=(bad, good): pair[liking > 0])
        assert "--yes" in run(table, *FACTORS)
        assert effects(run(table, *FACTORS, "--yes", good)) == right


def test_verbal_answers_need_their_order(run):
    labels = ["bad", "odd", "fine"]

    def point(liking):
        return (liking > -0.5) + (liking > 0.5)

    table = simulated(lambda liking: labels[point(liking)])
    assert "--scale" in run(table, *FACTORS)
    assert "lacks odd" in run(table, *FACTORS, "--scale", "bad,fine")
    assert effects(run(table, *FACTORS, "--scale", "bad,odd,fine")) == expected(
        simulated(lambda liking: 1 + point(liking)), "likert"
    )


def test_an_item_column_that_may_name_sentences_is_asked_about(run):
    table = simulated()
    table["Item"] = table["Item"] * 10 + table["cond"].map("abcd".index)
    assert "--items" in run(table, *FACTORS)
    assert effects(run(table, *FACTORS, "--items", "sentences")) == expected(simulated(), "yes-no")
    assert run(table, *FACTORS, "--items", "sets")["contrasts"][0]["sets"] == 48


def test_rows_are_filtered_and_missing_answers_reported(run):
    table = simulated().astype({"Response": object})
    table.loc[:2, "Response"] = ["NA", "", "NULL"]
    result = run(table, *FACTORS, "--where", "Subject!=José 11")
    assert result["contrasts"][0]["judgments"] == 129
    assert "3 of 132 answers are missing." in result["notes"]
    assert "No cond is “e”" in run(table, *FACTORS, "--where", "cond=e")
    assert "No Item is “1,2”" in run(table, *FACTORS, "--where", "Item!=1,2")


@pytest.mark.parametrize("task", ["yes-no", "likert", "slider", "forced-choice"])
def test_our_own_csv_gives_the_surveys_results(run, survey, results, task):
    study = survey(
        sets=8, factors=[THAT] if task == "forced-choice" else [THAT, GAP], fillers=4, task=task, participants=9
    )
    study.take(noisy(task), 8)
    study.answer(study.start().json(), 1, 1)
    assert effects(run(study.download())) == effects(results(study))


def test_myers_data_file_needs_no_flags(run, survey, results):
    study = survey(sets=8, factors=[THAT, GAP], distribution="all", participants=8)
    study.take(noisy("yes-no"), 8)
    exact = lambda result: [one["exact_p"] for one in result["contrasts"][0]["effects"]]  # noqa: E731
    assert exact(run(study.download("myers.txt"))) == exact(results(study))


def ibex_file():
    shared = [
        "Time results were received",
        "MD5 hash of participant's IP address",
        "Controller name",
        "Item number",
        "Element number",
        "Type",
        "Group",
    ]
    lines = []
    for person, rows in simulated().groupby("Subject", sort=False):
        lines += ["# USER AGENT: Secret browser", "# The lines below this comment are in groups of 2."]
        for own in (["Sentence (or sentence MD5)"], ["Question (NULL if none)", "Answer", "Time taken to answer"]):
            lines += [f"#     Col. {number}: {name}." for number, name in enumerate(shared + own, 1)]
        for row in rows.itertuples():
            start = f"16000000{person[5:]},5ecre7ha5h,Judgment,{row.Index},0,{row.cond},{row.Item}"
            lines += [f"{start},A sentence%2C here", f"{start},NULL,{['kötü', 'iyi'][row.Response]},900"]
    return "\n".join(lines)


def upload(client, content, **mapping):
    form = {"file": SimpleUploadedFile("Old study.txt", content.encode()), "mapping": json.dumps(mapping)}
    return client.post("/api/imports/", form, format="multipart")


def test_an_ibex_file_is_imported_without_its_hashes(owner, visitor):
    assert "yes" in upload(owner, ibex_file()).json()
    assert not Dataset.objects.exists()
    made = upload(owner, ibex_file(), yes="iyi", split=[rule.replace("cond", "Type") for rule in SPLIT[1::2]]).json()
    assert [cell["speakers"] for cell in made["cells"]] == [12] * 4
    stored = Dataset.objects.get()
    assert stored.unpacked().source.names == ["Participant", "Order", "Type", "Group", "Answer"]
    assert b"5ecre7" not in zlib.decompress(stored.content)

    url = f"/api/experiments/{made['id']}/"
    job = owner.post(f"{url}analyses/").json()
    run_job(job["id"])
    assert effects(owner.get(job["url"]).json()["result"]) == expected(simulated(), "yes-no")
    assert len(csv_rows(b"".join(owner.get(job["url"] + "judgments.csv").streaming_content))) == 144
    assert "That × Gap" in owner.get(f"/experiments/{made['id']}/results/").text
    assert "Old study" in owner.get("/").text
    assert owner.post(f"{url}open/").status_code == 404
    assert owner.delete(url).status_code == 204


def test_pcibex_events_become_one_row_for_each_answer(run):
    names = [
        "Results reception time",
        "MD5 hash of participant's IP address",
        "Controller name",
        "Order number of item",
        "Label",
        "PennElementName",
        "Parameter",
        "Value",
        "item",
        "That",
        "Gap",
    ]
    lines = ["# Columns below this comment are as follows:", *(f"# {n}. {name}." for n, name in enumerate(names, 1))]
    for row in simulated().itertuples():
        for event in ("0,_Trial_,Start", "scale,Choice,0", f"scale,Choice,{row.Response}", "0,_Trial_,End"):
            lines.append(
                f"17000{row.Subject[5:]},abc,PennController,{row.Index},exp,{event},{row.Item},{row.That},{row.Gap}"
            )
    assert effects(run("\n".join(lines), *FACTORS)) == expected(simulated(), "yes-no")
    questions = [line.replace("0,_Trial_,End", "question,PressedKey,Y") for line in lines[:-20]]
    assert "Which element" in run("\n".join(questions + lines[-20:]), *FACTORS)


def test_out_writes_the_report_figures_and_script(run, tmp_path):
    result = run(simulated(), *FACTORS, "--out", tmp_path / "out")
    assert "That × Gap" in (tmp_path / "out/report.html").read_text("utf-8")
    assert (tmp_path / "out/figure-1-conditions.png").read_bytes().startswith(b"\x89PNG")
    assert "analysed-judgments.csv" in (tmp_path / "out/analysis.R").read_text("utf-8")
    assert effects(run((tmp_path / "out/analysed-judgments.csv").read_bytes(), *FACTORS)) == effects(result)


def test_flags_reach_the_figures_that_they_suit(run, tmp_path):
    out = tmp_path / "out"
    assert "only with --out" in run(simulated(), *FACTORS, "--greyscale")
    assert "from 50 to 300" in run(simulated(), *FACTORS, "--out", out, "--width", "2")
    assert "--axis “Verb”" in run(simulated(), *FACTORS, "--out", out, "--axis", "Verb")
    assert not out.exists()
    run(simulated(), *FACTORS, "--out", out, "--axis", "Gap", "--width", "60", "--greyscale")
    assert "That: absent" in (out / "figure-1-conditions.svg").read_text("utf-8")
    sets = (out / "figure-1-sets.svg").read_text("utf-8")
    assert 'width="60mm"' in sets
    assert "#0072b2" not in sets


def test_too_many_rows_are_refused(run, monkeypatch):
    monkeypatch.setattr("analysis.importing.mapping.MOST_ROWS", 100)
    assert "more than 100 rows" in run(simulated(), *FACTORS)


def test_the_page_keeps_gaps_in_a_scale_and_refuses_ties(owner):
    content = simulated(lambda liking: ["bad", "odd", "fine"][(liking > -0.5) + (liking > 0.5)]).to_csv().encode()

    def accept(**ranks):
        form = {f"rank-{label}": rank for label, rank in ranks.items()} | {"factor": ["That", "Gap"], "accept": ""}
        form |= {"file": SimpleUploadedFile("a.csv", content), "signature": f"a.csv:{len(content)}"}
        return owner.post("/analyse/", form, format="multipart")

    assert "lacks" in accept(bad=1, odd=1, fine=2).text
    accept(bad=1, odd=2, fine=5)
    assert set(Dataset.objects.get().unpacked().rows["response"]) == {1, 2, 5}


@pytest.mark.parametrize("code", [99, 9, -1])
def test_a_code_for_no_answer_is_not_taken_as_a_rating(run, code):
    table = simulated(lambda liking: min(max(round(4 + 2 * liking), 1), 7))
    table.loc[5, "Response"] = code
    assert f"Response!={code}" in run(table, *FACTORS)
    assert effects(run(table, *FACTORS, "--where", f"Response!={code}")) == expected(table.drop(5), "likert")


def test_experiments_in_one_file_are_not_pooled(run):
    table = pd.concat([simulated().assign(Experiment=name) for name in ("islands", "agreement")])
    assert [(one["name"], one["judgments"]) for one in run(table, *FACTORS)["contrasts"]] == [
        ("islands", 144),
        ("agreement", 144),
    ]


def test_an_answer_from_nobody_is_named_by_its_row(run):
    assert "Row 4 has an answer but no Subject" in run(
        simulated().to_csv(index=False).replace("José 0,3", ",3"), *FACTORS
    )


@pytest.mark.parametrize("level", ["distractor", "distractor_pl", "training"])
def test_a_condition_named_like_a_filler_is_tested(run, level):
    table = simulated().replace({"present": level})
    assert effects(run(table, *FACTORS)) == expected(simulated(), "yes-no")


def test_fillers_checks_and_unplaced_rows_are_counted(run):
    table = simulated().drop(columns=["That", "Gap"])
    others = [
        table[:12].assign(cond=label, Item=100 + n)
        for n, label in enumerate(["distractor", "attention_check", "training", None])
    ]
    result = run(pd.concat([table, *others]))
    assert [len(factor["levels"]) for factor in result["contrasts"][0]["factors"]] == [4]
    assert result["notes"][1:4] == [
        "12 rows are left out as practice (cond: training).",
        "24 rows are fillers (cond: attention_check, distractor).",
        "12 rows have no set or condition, and count as fillers.",
    ]


def test_a_label_that_completes_a_crossing_is_a_condition(run):
    table = simulated().replace({"present": "distractor"})
    table = table.assign(
        Item=table["Item"] * 10 + table["cond"].map("abcd".index), cond=table["That"] + "_" + table["Gap"]
    )
    assert run(table, "--items", "sentences")["contrasts"][0]["judgments"] == 144


def test_set_numbers_that_restart_are_pointed_out(run):
    assert run(pd.concat([simulated()] * 2), *FACTORS)["notes"][1].startswith("144 answers repeat")
