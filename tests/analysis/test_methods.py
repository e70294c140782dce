"""The methods paragraph and the example set say what a survey really showed."""

import json
import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.models import Analysis
from analysis.version import VERSION

from ..studies import GAP, THAT, WAVE, design, noisy, prefers_a
from ..surveys.test_participation import go_idle
from .test_results import dissent, page


@pytest.fixture
def methods(results):
    def paragraph(study):
        results(study)
        address = study.researcher.post(f"{study.url}analyses/").json()["url"]
        return study.researcher.get(f"{address}paragraphs.txt").text.split("\n\n")[1]

    return paragraph


@pytest.mark.parametrize(
    ("options", "dealt"),
    [
        ({"task": "forced-choice", "distribution": "latin-square"}, "Every participant was given all 4 pairs."),
        ({}, "Every participant was given all 8 sentences."),
        (
            {"distribution": "latin-square"},
            "over 2 lists in a Latin square, so that each participant was given 4 of the 8 sentences",
        ),
        ({"distribution": "between"}, "assigned in turn to 2 groups, so that each participant was given 4 of the 8"),
    ],
)
def test_the_dealing_is_what_happened(survey, methods, options, dealt):
    study = survey(sets=4, participants=4, **options)
    study.take(people=4)
    assert dealt in methods(study)
    assert ("Latin" in methods(study)) == ("Latin" in dealt)


def test_the_wording_language_background_and_version_are_given(survey, methods):
    questions = [
        {"key": "native", "type": "yes-no"},
        {"key": "age", "type": "number", "text": "Age?"},
        {"key": "town", "type": "text", "text": "Town?"},
    ]
    wording = {"prompt_likert": "Geht das?"}
    study = survey(task="likert", language="de", scale_labels=["nie", "immer"], wording=wording, questions=questions)
    for age in (20, 30, 43):
        background = {"native": age < 40, "age": age, "town": "Secretville"}
        study.finish(study.start(background=background).json(), noisy("likert", age))
    study.start(background={"age": 99})
    text = methods(study)
    for part in (
        "on a scale from 1 to 7, in answer to the question “Geht das?”",
        "1 was labelled “nie” and 7 was labelled “immer”",
        "language was set to “de”",
        "2 answered “yes” and 1 answered “no”",
        "Asked “Age?”, 3 participants answered, from 20 to 43 with a mean of 31.0.",
        f"MiniJudge {VERSION}.",
    ):
        assert part in text
    assert "Secretville" not in text


@pytest.mark.parametrize(("written", "said"), [(True, "sets of words"), (False, "sets of recordings")])
def test_spoken_words_are_not_called_sentences(owner, survey, methods, written, said):
    draft = f"/api/experiments/{owner.post('/api/experiments/', design()).json()['id']}/"
    files = [SimpleUploadedFile(f"{word}.wav", WAVE + word.encode()) for word in ("blick", "bnick")]
    assert owner.post(f"{draft}recordings/", {"files": files}, format="multipart").status_code < 300
    spoken = [{"text": word if written else "", "audio": f"{word}.wav"} for word in ("blick", "bnick")]
    assert owner.patch(draft, {"contrasts": [{"sets": [spoken]}]}).status_code == 200
    study = survey()
    study.url = draft
    study.slug = owner.post(f"{draft}open/").json()["slug"]
    study.take(lambda shown: 1, people=2)
    text = methods(study)
    assert said in text.replace("set of", "sets of")
    assert ("Each had a recording" in text) == written
    assert "sentence" not in text.replace("for these sentences", "")


def test_an_import_says_nothing_of_a_scale_that_it_does_not_know(command, tmp_path):
    rows = [f"{person},1,{level},{2 + person % 3 + 2 * (level == 'a')}" for person in range(8) for level in "ab"]
    (tmp_path / "ratings.csv").write_text("\n".join(["participant,set,condition,response", *rows]))
    assert command("analyze", tmp_path / "ratings.csv", "--out", tmp_path)[0] == 0
    assert "Participants rated each item on a scale. " in (tmp_path / "paragraphs.txt").read_text("utf-8")


def example_lines(study):
    block = page(study).partition('class="example-set"')[2].partition("</ol>")[0]
    return [
        " ".join(unescape(re.sub("<[^>]+>", " ", line)).split()) for line in re.findall("<li>(.*?)</li>", block, re.S)
    ]


def test_an_example_set_stands_beside_the_verdict(survey, results):
    document = design(3, [THAT, GAP])
    document["contrasts"][0]["starred"] = [["present", "subject"]]
    document["contrasts"][0]["sets"][0][0] = "<script>Set 1 version a."
    study = survey(document)
    study.take(lambda shown: int(shown[0][-2] != "d"), people=3)
    study.take(people=1)
    results(study)
    assert example_lines(study) == [
        "(1a) <script>Set 1 version a. absent, object 100%",
        "(1b) Set 1 version b. absent, subject 75%",
        "(1c) Set 1 version c. present, object 75%",
        "(1d) *Set 1 version d. present, subject 0%",
    ]


def test_a_pairs_examples_share_its_choices(survey, results):
    study = survey(task="forced-choice")
    study.take(people=3)
    study.take(dissent)
    results(study)
    assert example_lines(study) == ["(1a) Set 1 version a. absent 75%", "(1b) *Set 1 version b. present 25%"]


def test_right_to_left_levels_are_isolated(survey, results):
    study = survey(factors=[{"name": "ضمير", "levels": ["غائب", "حاضر"]}])
    study.take(people=6)
    results(study)
    assert "when \u2068ضمير\u2069 was “\u2068غائب\u2069” (100%) than “\u2068حاضر\u2069” (0%)" in page(study)


def test_closing_early_is_final_everywhere(survey, results):
    study = survey(participants=8)
    study.take(people=6)
    assert results(study)["interim"]
    study.researcher.post(f"{study.url}close/")
    assert not results(study)["interim"]
    assert "Interim" not in page(study)


def test_a_snap_study_that_closed_short_says_that_no_verdict_can_come(survey, results):
    study = survey(sets=5, distribution="snap")
    study.take(people=4)
    assert results(study)["contrasts"][0]["effects"][0]["verdict"] == "not-settled"
    assert "The verdict waits for all 5" in page(study)
    study.researcher.post(f"{study.url}close/")
    assert "can no longer come" in page(study)
    assert "at least 73%" in page(study)  # Mahowald et al.'s Table 2


@pytest.mark.parametrize(
    ("judge", "finishes"), [(dissent, False), (dissent, True), (prefers_a, False), (prefers_a, True)]
)
def test_a_snap_studys_csv_gets_the_sites_verdict(survey, results, command, tmp_path, judge, finishes):
    study = survey(sets=5, distribution="snap", fillers=2)
    late = study.start().json()
    target = next(trial for trial in late["trials"] if "Set" in trial["sentences"][0])
    study.answer(late, target["position"], judge(target["sentences"]))
    go_idle(late)
    study.take(people=5)
    if finishes:
        study.finish(late, judge)
    (tmp_path / "snap.csv").write_bytes(study.download())
    from_file = json.loads(command("analyze", tmp_path / "snap.csv", "--json")[1].out)["contrasts"][0]
    on_site = results(study)["contrasts"][0]
    assert from_file["snap"] == on_site["snap"]
    verdict = "not-settled" if judge is dissent else "as-predicted"
    assert from_file["effects"][0]["verdict"] == on_site["effects"][0]["verdict"] == verdict


def test_the_smallest_effect_is_set_before_opening(survey, results):
    study = survey(task="likert", sets=4, smallest_effect=3)
    study.take(noisy("likert", strength=0), people=12)
    result = results(study)
    assert (result["smallest_effect"], result["contrasts"][0]["effects"][0]["verdict"]) == (3, "negligible")
    assert "within the smallest effect of interest, ±3.00 log odds" in page(study)
    assert study.researcher.patch(study.url, {"smallest_effect": 4}).status_code == 409


def test_an_earlier_versions_result_is_never_put_in_todays_words(survey, results):
    study = survey()
    study.take(people=6)
    assert results(study)["version"] == VERSION
    job = Analysis.objects.get()
    Analysis.objects.update(fingerprint="earlier", result={"contrasts": []})
    assert study.researcher.get(f"{study.url}analyses/{job.pk}/").json()["result"] == {"contrasts": []}
    assert study.researcher.get(f"{study.url}analyses/{job.pk}/report.html").json()["code"] == "outdated"
    assert results(study)["contrasts"][0]["effects"][0]["verdict"] == "reliable"
