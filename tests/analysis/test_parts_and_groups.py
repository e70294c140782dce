"""Parts and groups are compared or kept apart, and never pooled."""

import pytest
from scipy import stats

from ..studies import GAP, THAT, design
from .simulated_speakers import CHOICE, LANGUAGE, chooses, part, rates, starring

NATIVE = rates({"a": 6, "b": 2})
INDIFFERENT = rates({"a": 4, "b": 4})


def two_languages(simulated, **options):
    return simulated(starring(design(task="likert", participants=40, questions=[LANGUAGE], **options), ["present"]))


def verdicts_within(effect):
    return {one["level"]: one["verdict"] for one in effect["within"]}


def test_asked_groups_are_compared_and_never_stand_for_speakers_in_general(simulated):
    study = two_languages(simulated, sets=8).take(9, NATIVE, l1="English").take(7, INDIFFERENT, l1="Korean").analyse()
    effects = study.effects()
    assert study.contrasts["main"]["factors"][1] == {"name": "l1", "levels": ["English", "Korean"]}
    assert effects["That:l1"]["verdict"] == "reliable"
    assert effects["That"]["main"]
    assert verdicts_within(effects["That"]) == {"English": "as-predicted", "Korean": "not-settled"}
    assert "speakers in general" not in study.text + study.paragraphs
    assert "speakers and sentence sets in general" not in study.text + study.paragraphs
    assert "it depends on l1" in study.text
    assert "8 matched sets of sentences, varying That (absent, present)." in study.paragraphs


def test_a_prediction_that_one_group_contradicts_is_only_partly_met(simulated):
    study = two_languages(simulated, sets=8).take(8, rates({"a": 7, "b": 1}), l1="English")
    study.take(8, rates({"a": 3.4, "b": 4.6}), l1="Korean").analyse()
    assert study.effects()["That"]["verdict"] == "partly-as-predicted"
    assert verdicts_within(study.effects()["That"])["Korean"] == "against-prediction"


def test_a_tiny_group_is_set_apart_and_takes_no_power_from_the_others(simulated):
    study = two_languages(simulated, sets=3).take(7, NATIVE, l1="English").take(7, NATIVE, l1="Korean")
    study.take(1, NATIVE, l1="Other").analyse()
    assert list(study.contrasts) == ["main (English, Korean)", "main (Other)"]
    assert study.effects("main (English, Korean)")["That"]["verdict"] == "as-predicted"
    assert "too few speakers to compare" in study.text


def test_one_group_alone_is_named(simulated):
    study = two_languages(simulated, sets=3).take(7, NATIVE, l1="Korean").analyse()
    assert "holds for speakers like those in the group “Korean”" in study.text


def test_a_yes_or_no_question_makes_groups_of_a_forced_choice(simulated):
    question = {"key": "native", "type": "yes-no", "groups": True}
    study = simulated(sets=6, task="forced-choice", participants=20, questions=[question])
    study.take(8, chooses(a=95, b=5), native=True).take(8, chooses(a=5, b=95), native=False).analyse()
    assert study.effects()["native"]["verdict"] == "reliable"
    assert verdicts_within(study.effects()["(Intercept)"]) == {"yes": "as-predicted", "no": "against-prediction"}


def test_groups_in_a_choice_among_three(simulated):
    study = simulated(sets=7, factors=[CHOICE], task="multiple-choice", participants=20, questions=[LANGUAGE])
    study.take(8, chooses(a=8, b=1, c=1), l1="English").take(8, chooses(a=2, b=8, c=1), l1="Korean").analyse()
    assert (study.effects()["l1"]["answer"], study.effects()["l1"]["verdict"]) == ("SOV", "reliable")


def test_satiation_has_part_as_a_factor_in_each_assigned_group(simulated):
    parts = [
        part("pre"),
        {"name": "exposure", "contents": ["fillers"], "group": "exposed"},
        part("post"),
    ]
    document = design(
        sets=2,
        factors=[THAT, GAP],
        fillers=2,
        task="likert",
        participants=16,
        groups=["exposed", "control"],
        parts=parts,
    )
    respond = rates({"a": 6, "b": 6, "c": 6, "d": 1.5, ("post", "d"): 3.5}, noise=0.6)
    study = simulated(starring(document, ["present", "subject"])).take(16, respond).analyse()
    assert list(study.contrasts) == ["main (exposed)", "main (control)"]
    for name, contrast in study.contrasts.items():
        assert contrast["participants"] == 8
        assert contrast["starred"] == [6, 7]
        assert study.effects(name)["That:Gap"]["verdict"] == "as-predicted"
        assert study.effects(name)["That:Gap"]["main"]
        assert study.effects(name)["That:Gap:part"]["p"] < 0.05
    assert "aren't tested against each other" in study.text
    assert "a formula, which can hold more factors" in study.text
    assert "a formula" not in study.paragraphs
    assert "The materials were 2 matched sets" in study.paragraphs


def test_three_factors_leave_no_room_for_part(simulated):
    factors = [THAT, GAP, {"name": "part", "levels": ["x", "y"]}]
    study = simulated(sets=1, factors=factors, task="likert", participants=3, parts=[part("pre"), part("post")])
    study.take(3, rates({})).analyse()
    assert {name: one["judgments"] for name, one in study.contrasts.items()} == {"main (pre)": 24, "main (post)": 24}


def test_other_tasks_and_prompts_are_analysed_apart_with_z_scores_for_each_scale(simulated):
    parts = [part("rate"), part("slide", task="slider"), part("again", prompt="How likely?")]

    def respond(trial, random):
        if trial["part"] == "slide":
            return rates({"a": 20, "b": 80}, noise=10, low=0, high=100)(trial, random)
        return NATIVE(trial, random)

    document = starring(design(sets=3, task="likert", participants=7, parts=parts), ["present"])
    study = simulated(document).take(7, respond).analyse()
    verdicts = {name: study.effects(name)["That"]["verdict"] for name in study.contrasts}
    assert verdicts == {
        "main (rate)": "as-predicted",
        "main (slide)": "against-prediction",
        "main (again)": "as-predicted",
    }
    rows = study.rows
    rows["z"] = rows.groupby([rows.participant, rows.part == "slide"]).response.transform(stats.zscore, ddof=1)
    for name, means in rows.pivot_table("z", "That", "part").items():
        assert study.effects(f"main ({name})")["That"]["estimate"] == pytest.approx(means["absent"] - means["present"])
    assert study.contrasts["main (slide)"]["answer_scale"]["answer_range"] == [0, 100]


def test_a_part_for_one_group_says_so(simulated):
    parts = [part("all"), part("extra", group="B")]
    study = simulated(sets=2, task="likert", participants=8, groups=["A", "B"], parts=parts).take(8, NATIVE).analyse()
    assert [factor["name"] for factor in study.contrasts["main (all)"]["factors"]] == ["That", "group"]
    assert study.contrasts["main (extra)"]["participants"] == 4
    assert "Only the group “B” had “extra”" in study.pages[1]
    assert "can't be told from an effect of those parts" in study.pages[0]


def test_groups_with_a_part_each_are_compared_and_the_confound_is_named(simulated):
    parts = [part("slow", group="A"), part("fast", group="B", deadline_ms=900)]
    study = simulated(sets=2, task="likert", participants=8, groups=["A", "B"], parts=parts).take(8, NATIVE).analyse()
    assert list(study.effects()) == ["That", "group", "That:group"]
    assert "can't be told from an effect of those parts" in study.paragraphs


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"questions": [LANGUAGE]}, "groups of speakers"),
        ({"parts": [part("pre"), part("post")]}, "a contrast in several parts"),
        ({"parts": [part("some", sample=2)]}, "samples of items"),
        ({"task": "text"}, "typed text"),
        ({"task": "magnitude", "reference": "A sentence."}, "magnitude estimation"),
    ],
)
def test_planning_refuses_what_it_cannot_simulate(survey, owner, options, reason):
    study = survey(participants=8, **options)
    refused = owner.post(f"{study.url}plans/", {}, format="json")
    assert refused.status_code == 409
    assert reason in str(refused.json())
    assert reason in owner.get(f"/experiments/{study.id}/plan/").content.decode()


def test_groups_have_no_myers_file_and_no_resampling(simulated, owner):
    from analysis.jobs.running import run_job

    study = two_languages(simulated, sets=2).take(4, NATIVE, l1="English").take(4, NATIVE, l1="Korean").analyse()
    assert "Myers' data file" not in study.text
    assert owner.get(f"{study.survey.url}myers.txt").status_code == 409
    job = owner.post(f"{study.survey.url}plans/", {"kind": "resampling"}, format="json").json()
    run_job(job["id"])
    assert "several parts or groups" in owner.get(job["url"]).json()["error"]


def test_the_design_check_counts_only_the_group_that_has_the_part(owner):
    document = design(participants=8, groups=["A", "B"], fillers=1)
    document["parts"] = [part("one", group="A"), {"name": "rest", "contents": ["fillers"]}]
    created = owner.post("/api/experiments/", document, format="json").json()
    assert "With 4 speakers in a group" in str(owner.get(f"/api/experiments/{created['id']}/problems/").json())
