import io

import pandas as pd

from analysis.archive.writing import JUDGMENTS_FILE
from experiments.files.sheets import workbook_sheets

from ..analysis.test_archive import members
from ..experiments.test_recordings import upload
from ..experiments.test_workbench import draft, wav
from ..studies import csv_rows, design


def test_columns_and_statuses(survey):
    study = survey(sets=1, fillers=1)
    study.take()
    study.answer(study.start().json(), 1, 1)
    table = pd.read_csv(io.BytesIO(study.download()))
    assert list(table.columns[:12]) == [
        *["participant", "status", "list", "order", "contrast", "set", "sentence_id", "sentence"],
        *["That", "response", "rt_ms", "answered_at"],
    ]
    assert list(table.status) == ["complete"] * 3 + ["unfinished"]
    assert table.dropna(subset="That").set_index("That").response.to_dict() == {"absent": 1, "present": 0}
    assert str(pd.to_datetime(table.answered_at).dt.tz) == "UTC"


def test_formulas_stay_text_unless_asked_for_verbatim(survey):
    sentences = ['=HYPERLINK("x"), 書', "@home\nagain"]
    study = survey({"contrasts": [{"factors": [{"name": "=F", "levels": ["+that", "-that"]}], "sets": [sentences]}]})
    study.take(lambda _: 1)
    assert study.download().startswith(b"\xef\xbb\xbf")
    assert {(row["'=F"], row["sentence"]) for row in study.rows()} == {
        ("'+that", f"'{sentences[0]}"),
        ("'-that", f"'{sentences[1]}"),
    }
    assert {(row["=F"], row["sentence"]) for row in study.rows("?verbatim=1")} == set(
        zip(["+that", "-that"], sentences, strict=True)
    )


def test_forced_choice_names_both_sentences_and_their_sides(survey):
    document = design(sets=4, task="forced-choice")
    document["contrasts"][0]["predicted"] = "present"
    study = survey(document)
    trials = study.take(lambda _: 0)[0]["trials"]
    for trial, row in zip(trials, study.rows(), strict=True):
        assert (row["That"], row["sentence"][-2], row["other_sentence"][-2]) == ("present", "b", "a")
        assert trial["sentences"][row["side"] == "second"] == row["sentence"]
        assert row["response"] == str(int(row["side"] == "first"))


def test_a_factor_named_like_a_standard_column_keeps_both(survey, results):
    study = survey(factors=[{"name": "order", "levels": ["SVO", "OSV"]}])
    study.take(people=6)
    assert {row["order_factor"] for row in study.rows()} == {"SVO", "OSV"}
    assert results(study)["contrasts"][0]["effects"][0]["term"] == "order"


def test_replies_to_a_question_with_no_right_answer_are_in_every_download(survey):
    asked = [{"text": "Ann left.", "question": "=Was it sad?"}, {"text": "Bo left.", "question": "Did Bo?"}]
    asked[1]["question_answer"] = True
    study = survey({"contrasts": [{"sets": [asked]}], "fillers": ["It rained."]})
    session = study.start().json()
    for trial in session["trials"]:
        reply = {"=Was it sad?": True, "Did Bo?": False}.get(trial.get("question"))
        study.answer(session, trial["position"], 1, question_answer=reply)

    archived = csv_rows(members(study.download("archive.zip?answers=1"))[JUDGMENTS_FILE])
    for rows in (study.rows(), archived):
        assert {(row["question_text"], row["question_reply"], row["question_correct"]) for row in rows} == {
            ("'=Was it sad?", "1", ""),
            ("Did Bo?", "0", "0"),
            ("", "", ""),
        }
    [sheet] = workbook_sheets(study.download("judgments.xlsx"), 100)
    header, *rows = (row.cells for row in sheet.rows)
    replies = pd.DataFrame(rows, columns=header).set_index("question_text").question_reply
    assert replies[["=Was it sad?", "Did Bo?"]].tolist() == ["1", "0"]


def test_forced_choice_names_both_recordings_and_both_contexts(survey, owner):
    pair = [{"audio": "a.wav", "context": "Before a."}, {"audio": "b.wav", "context": "Before b."}]
    study = survey()
    study.url = draft(owner, {"task": "forced-choice", "contrasts": [{"sets": [pair]}]})
    upload(owner, study.url, {"a.wav": wav(0.05), "b.wav": wav(0.06)})
    study.slug = owner.post(f"{study.url}open/").json()["slug"]
    study.take(lambda _: 0)
    [row] = study.rows()
    assert (row["audio"], row["context"]) == ("a.wav", "Before a.")
    assert (row["other_audio"], row["other_context"]) == ("b.wav", "Before b.")


def test_newer_columns_follow_the_older_ones_and_have_meanings(survey):
    study = survey(task="forced-choice")
    study.take()
    columns = list(study.rows("?platform_ids=1")[0])
    assert columns[12:] == [
        *["other_sentence_id", "other_sentence", "side", "other_side"],
        *["role", "context", "audio", "question_correct", "exclusion", "simulated", "platform_id"],
        *["question_text", "question_reply", "other_context", "other_audio"],
        *["part", "about_native", "about_training"],
    ]
