"""Studies with parts, groups and other kinds of answer, in R and as files."""

import json

import pytest

from analysis.stats import DataError, analyze

from ..requirements import needs
from ..studies import GAP, THAT, design
from .real_r import has_r, run_r_script
from .simulated_speakers import (
    CHOICE,
    LANGUAGE,
    TRUTH,
    chooses,
    estimates,
    part,
    picks_option,
    rates,
    rates_words,
    word_list,
)

RATINGS = rates({"a": 5, "b": 3.5}, noise=1.5)
MAGNITUDE = {"task": "magnitude", "reference": "A sentence."}
TWO_SCALES = [part("pre"), part("typed", task="text"), part("slide", task="slider"), part("post")]


def on_two_scales(trial, random):
    if trial["part"] == "typed":
        return random.choice(["one", "NA"])
    return random.randint(0, 100) if trial["part"] == "slide" else RATINGS(trial, random)


STUDIES = {
    "magnitudes": (design(sets=3, fillers=1, **MAGNITUDE), estimates(a=100, b=70)),
    "choices": (design(sets=5, factors=[CHOICE], task="multiple-choice"), chooses(a=5, b=3, c=2)),
    "options": (design(sets=7, task="options", scale_labels=TRUTH), picks_option(a=[5, 3, 3], b=[3, 5, 3])),
    "parts": (design(sets=3, factors=[THAT | {"name": "part"}], task="likert", parts=TWO_SCALES), on_two_scales),
    "groups": (design(sets=3, task="likert", groups=["=A", "B"]), RATINGS),
    "each group": (
        design(sets=1, factors=[THAT, GAP], task="likert", groups=["A", "B"], parts=[part("pre"), part("post")]),
        RATINGS,
    ),
    "words": (word_list(6, groups=["A", "B"]), rates_words),
}


def taken(simulated, name):
    document, respond = STUDIES[name]
    return simulated(document | {"participants": 10}).take(10, respond).analyse()


@pytest.mark.parametrize("name", STUDIES)
def test_the_r_script_agrees(simulated, tmp_path, name):
    needs(has_r(), "needs R with lmerTest and ordinal")
    study = taken(simulated, name)
    (tmp_path / "secret-hypothesis-judgments.csv").write_bytes(study.survey.download())
    (tmp_path / "analysis.R").write_text(study.file("analysis.R"))
    comparison = run_r_script(tmp_path).dropna(subset="MiniJudge")
    analyses = [one for contrast in study.contrasts.values() for one in contrast["by_answer"] or [contrast]]
    assert comparison.what.str.startswith("exact p").sum() == sum(len(one["effects"]) for one in analyses)
    for row in comparison.itertuples():
        is_approximate = row.what.startswith(("exact p", "log likelihood", "plain"))
        assert pytest.approx(row.MiniJudge, abs=0.02 if is_approximate else 1e-9) == row.R, row.what


def run_on_own_csv(command, study, tmp_path, *options):
    (tmp_path / "own.csv").write_bytes(study.survey.download())
    return command("analyze", tmp_path / "own.csv", "--json", *options)


def p_values(contrast):
    return [effect["p"] for effect in contrast["effects"]]


def test_the_command_compares_the_groups_in_a_surveys_own_file(simulated, command, tmp_path):
    study = simulated(sets=3, task="likert", participants=12, questions=[LANGUAGE])
    study.take(6, RATINGS, l1="English").take(4, RATINGS, l1="Korean").analyse()
    _, output = run_on_own_csv(command, study, tmp_path)
    assert p_values(json.loads(output.out)["contrasts"][0]) == pytest.approx(p_values(study.contrasts["main"]))
    status, output = run_on_own_csv(command, study, tmp_path, "--factor", "That")
    assert status
    assert "Make asked_group a factor" in output.err
    with pytest.raises(DataError, match="asked_group"):
        analyze(study.rows, response="response", participant="participant", factors=["That"], task="likert")


def test_the_command_asks_before_it_reads_magnitudes(simulated, command, tmp_path):
    study = taken(simulated, "magnitudes")
    assert "may be magnitudes" in run_on_own_csv(command, study, tmp_path)[1].err
    _, output = run_on_own_csv(command, study, tmp_path, "--task", "magnitude", "--out", tmp_path / "out")
    assert p_values(json.loads(output.out)["contrasts"][0]) == pytest.approx(p_values(study.contrasts["main"]))


def test_the_command_takes_one_part_at_a_time(simulated, command, tmp_path):
    study = taken(simulated, "parts")
    assert "Parts can differ in task and scale" in run_on_own_csv(command, study, tmp_path)[1].err
    _, output = run_on_own_csv(command, study, tmp_path, "--where", "part_of_survey=slide")
    found = json.loads(output.out)["contrasts"][0]
    assert p_values(found) == pytest.approx(p_values(study.contrasts["main (slide)"]))


@pytest.mark.parametrize(("name", "reason"), [("choices", "chance is not a half"), ("words", "in no contrast")])
def test_the_command_refuses_what_it_would_misread(simulated, command, tmp_path, name, reason):
    status, output = run_on_own_csv(command, taken(simulated, name), tmp_path)
    assert status
    assert reason in output.err


def test_a_choice_among_several_is_never_tested_against_a_half(simulated):
    rows = taken(simulated, "choices").rows
    for task in ("multiple-choice", "forced-choice"):
        with pytest.raises(DataError, match="Results tab"):
            analyze(rows, response="response", participant="participant", set="set", task=task)
