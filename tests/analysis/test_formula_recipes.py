"""Recipes with a formula, from the request to the page and to R."""

import html
import json
import os
import re
import subprocess
from dataclasses import replace

import msgspec
import pytest

from analysis.exports.model_section import model_section
from analysis.jobs.running import run_job
from analysis.stats import fit_mixed
from analysis.stats.results import Result
from analysis.words.model_paragraphs import model_paragraphs
from analysis.words.model_verdicts import description

from ..requirements import needs
from ..stats.data import FOLDER, data_of
from ..studies import GAP, design, sets_of
from .real_r import has_r
from .recipes import Recipes
from .simulated_speakers import CHOICE, TRUTH, chooses, part, picks_option, rates, rates_words, word_list

SIGNS = {"name": "F", "levels": ["+that", "-1"]}
AGE = {"key": "age", "type": "number", "text": "How old are you?"}
EFFECTS = {"a": 5.5, "b": 5, "c": 5, "d": 2}
INTERCEPTS = "(1|participant) + (1|set)"
R_FINDINGS = """
invisible(capture.output(source("analysis.R")))
table <- coef(summary(model))
found <- list(logLik(model), nobs(model), rownames(table), table[, 1],
  if (exists("tests")) tests$F.ratio * tests$df1 else numeric(),
  if (exists("means1")) summary(pairs(means1))$estimate else numeric(),
  if (exists("model2")) AIC(update(model2)) else numeric())
cat(jsonlite::toJSON(lapply(found, c), digits = NA))
"""


class Modelled:
    """A formula's result, with everything that can be made from it."""

    def __init__(self, study, formula, **recipe):
        self.study = study
        recipes = Recipes(study.survey.researcher, study.survey.id)
        job = recipes.run(body={"formula": formula, **recipe})
        self.result = Result.from_json(job["result"])
        self.model = self.result.models[0]
        self.record = self.result.formula_record
        self.verdicts = {test.term: test.verdict for test in self.model.terms}
        self.url = f"analyses/{job['id']}/"
        self.html = self.file("report.html")
        self.page = " ".join(html.unescape(re.sub("<[^>]+>", " ", self.html)).split())
        self.paragraphs = self.file("paragraphs.txt")
        self.script = self.file("analysis.R")
        self.latex = self.file("tables.tex")

    def file(self, name):
        return self.study.survey.download(self.url + name).decode("utf-8-sig")


@pytest.fixture
def check_in_r(tmp_path):
    def check(modelled, same_names=True):
        needs(has_r(), "needs R with lmerTest, ordinal and emmeans")
        (tmp_path / "analysis.R").write_text(modelled.script)
        csv_name = re.search(r'else "(.*)"', modelled.script)[1]
        (tmp_path / csv_name).write_bytes(modelled.study.survey.download())
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        ended = subprocess.run(["Rscript", "-e", R_FINDINGS], cwd=tmp_path, capture_output=True, env=environment)
        assert ended.returncode == 0, ended.stderr.decode()
        (log_likelihood,), (rows,), names, estimates, tests, contrasts, aic = json.loads(ended.stdout)
        model, *others = modelled.result.models
        assert (log_likelihood, rows) == pytest.approx((model.log_likelihood, model.rows), abs=0.02)
        assert names == list(model.coefficients) or not same_names
        assert estimates == pytest.approx([one.estimate for one in model.coefficients.values()], abs=0.02)
        ours = [test.statistic * (test.df if test.denominator_df else 1) for test in model.terms]
        assert sorted(tests) == pytest.approx(sorted(ours), rel=0.03, abs=0.02)
        ours = [one.value.estimate for means in model.means[:1] for one in means.contrasts]
        assert contrasts == pytest.approx(ours, abs=0.02)
        assert aic == pytest.approx([other.aic for other in others[:1]], abs=0.05)

    return check


def refusal(study, formula, **recipe):
    client = study.survey.researcher
    asked = client.post(f"{study.survey.url}analyses/", {"formula": formula, **recipe}, format="json")
    if asked.status_code == 400:
        return str(asked.json())
    run_job(asked.json()["id"])
    return client.get(asked.json()["url"]).json()["error"]


@pytest.fixture
def two_by_two(simulated):
    study = simulated(design(8, [SIGNS, GAP], fillers=2, task="likert", questions=[AGE], distribution="latin-square"))
    for person in range(16):
        study.take(1, rates({key: mean + (person - 8) / 5 for key, mean in EFFECTS.items()}, 1.2), age=20 + 2 * person)
    return study


def test_ratings_get_an_ordinal_model_that_r_reproduces(two_by_two, check_in_r):
    formula = f"response ~ F*Gap + scale(about_age) + {INTERCEPTS}"
    simpler = formula.replace("*", " + ")
    modelled = Modelled(two_by_two, formula, reference={"F": "-1"}, means=["F | Gap"], compare_with=[simpler])
    assert (modelled.model.family, modelled.model.rows, modelled.record.fillers) == ("ordinal", 128, 32)
    assert "F+that:Gapsubject" in modelled.model.coefficients
    assert set(modelled.verdicts.values()) == {"reliable"}
    assert modelled.result.models[1].comparison.p < 0.01
    assert modelled.result.items
    words = ["So the effect of F depends on Gap", "Coefficients", "Variances", "Contrasts of F within Gap", "AIC"]
    places = [modelled.page.index(one) for one in words]
    assert places == sorted(places)
    assert "left out 32 rows of fillers" in modelled.paragraphs
    assert "fitted significantly worse" in modelled.paragraphs
    assert "Contrasts of F within Gap" in modelled.latex
    assert "<svg" in modelled.file("figure-0-means-1.svg?axis=Gap")

    (series,) = modelled.result.scatters[0].series
    assert sorted(series.x) == list(range(20, 52, 2))
    assert 1 < series.line_lower[0] < series.line_y[0] < series.line_y[-1] < series.line_upper[-1] < 7
    check_in_r(modelled)


def test_it_says_what_the_design_calls_for(two_by_two):
    modelled = Modelled(two_by_two, "response ~ F*Gap + about_age + (F|participant)", family="gaussian")
    fuller = "response ~ F * Gap + about_age + (F * Gap | participant) + (F * Gap + about_age | set)"
    for text in (modelled.page, modelled.paragraphs):
        assert "no random slope for Gap or F:Gap by participant" in text
        assert "no random effects for set" in text
        assert "p values can be too low" in text
        assert fuller in text
    assert "too low" not in Modelled(two_by_two, fuller, family="gaussian").page

    same_slope = Modelled(two_by_two, "response ~ F + (1|participant/F) + (F|set)", family="gaussian")
    assert same_slope.record.omissions == []


def test_a_linear_model_with_functions_and_coding(two_by_two, check_in_r):
    formula = "log(response) ~ F*Gap + poly(about_age, 2) + log(order) + (scale(order) || participant) + (1|set)"
    modelled = Modelled(two_by_two, formula, coding="half-sum", reference={"F": "+that"}, reml=True, means=["F*Gap"])
    assert (modelled.model.family, modelled.model.response_scale) == ("gaussian", "geometric mean")
    assert "F1 is +0.5 for “-1” and −0.5 for “+that”" in modelled.page
    assert "restricted maximum likelihood" in modelled.paragraphs
    assert "Tukey" in modelled.paragraphs
    check_in_r(modelled)


def test_what_cant_be_fitted_says_what_to_change(two_by_two):
    for formula, recipe, message in [
        ("response ~ F + about_ages", {}, "Did you mean “about_age”"),
        ("response ~ F", {"family": "binomial"}, "Make the response binary"),
        ("response ~ F", {"response": "rt_ms"}, "the formula starts with response"),
        ("rt_ms ~ F", {}, "Every answer is “900”"),
        ("response ~ scale(Gap)", {}, "scale(Gap) needs numbers"),
        ("response ~ F", {"rows": [{"column": "role", "keep": ["filler"]}]}, "No row has a value of F"),
        ("response ~ F", {"rows": [{"column": "F", "keep": ["-1"]}]}, "F is “-1” in every row"),
        ("log(response) ~ F", {"transform": "log"}, "logged already"),
        ("response ~ F", {"reml": True}, "only for the gaussian family"),
    ]:
        assert message in refusal(two_by_two, f"{formula} + (1|participant)", **recipe)


def test_a_fit_that_has_not_converged_gives_no_verdict(two_by_two):
    result = Modelled(two_by_two, f"response ~ F + {INTERCEPTS}").result
    stopped = replace(result, models=[msgspec.structs.replace(result.models[0], converged=False)])
    section = model_section(stopped)
    assert (section.verdicts, section.figures) == ([], [])
    assert "did not converge" in section.warnings[0]
    assert model_paragraphs(stopped) == ["The model did not converge, so we draw no conclusions from it."]


def test_a_choice_is_tested_against_an_even_split(simulated):
    document = design(8, [CHOICE | {"levels": ["SVO", "SOV"]}], task="forced-choice")
    modelled = Modelled(simulated(document).take(10, chooses(a=4, b=1)), f"response ~ 1 + {INTERCEPTS}")
    assert modelled.model.family == "binomial"
    assert "reliably more than half" in modelled.page
    assert "reliably more than half" in modelled.paragraphs


def test_a_runaway_variance_is_a_warning_and_reaches_the_paragraph(simulated):
    document = design(1, [CHOICE | {"levels": ["SVO", "SOV"]}], task="forced-choice", participants=40)
    study = simulated(document).take(36, chooses(a=1, b=0)).take(4, chooses(a=0, b=1))
    modelled = Modelled(study, "response ~ 1 + (1|participant)")
    assert "far too extreme" in model_section(modelled.result).warnings[0]
    assert "far too extreme" in modelled.paragraphs


def test_options_are_made_binary_and_odd_names_stay_text(simulated, check_in_r):
    name = 'x"); stop("run'
    factor = {"name": name, "levels": ["<b>有</b>", '=1+1 \\ "q"']}
    document = design(6, [factor], parts=[part("main", task="options", scale_labels=TRUTH)])
    study = simulated(document).take(12, picks_option(a=[6, 1, 1], b=[2, 5, 1]))
    formula = f"response ~ `{name}` + {INTERCEPTS}"
    assert "Make the response binary" in refusal(study, formula)
    modelled = Modelled(study, formula, transform="binary", yes=["True"], means=[f"`{name}`"])
    assert (modelled.model.family, modelled.verdicts) == ("binomial", {name: "reliable"})
    assert "<b>" not in modelled.html
    assert "Odds ratio" in modelled.page
    check_in_r(modelled, same_names=False)


def test_contrasts_keep_their_own_sets_and_share_an_answer_once(simulated, check_in_r):
    document = design(5, [GAP], task="likert", distribution="all")
    shared = [[first[0], second[1]] for first, second in zip(sets_of(5, 2), sets_of(5, 2, "Other "), strict=True)]
    document["contrasts"].append({"name": "second", "factors": [GAP], "sets": shared})
    study = simulated(document).take(6, rates({"a": 5, "b": 3}))
    modelled = Modelled(study, f"response ~ Gap + {INTERCEPTS}", transform="z-score")
    assert (modelled.model.rows, modelled.model.groups["set"]) == (90, 10)
    assert "counted once" in modelled.page
    assert "taken to be different sets" in modelled.paragraphs

    twice = Modelled(study, f"response ~ Gap*contrast + {INTERCEPTS}", family="gaussian")
    assert "30 of the model's rows repeat an answer" in twice.page
    check_in_r(modelled)


def test_one_parts_answers_predict_anothers(simulated, check_in_r):
    parts = [{"name": "before", "contents": ["items"]}, {"name": "after", "contents": ["items"]}]
    study = simulated(word_list(12, parts=parts)).take(8, rates_words)
    modelled = Modelled(study, f"response ~ response_before + {INTERCEPTS}", family="gaussian")
    assert (modelled.model.rows, modelled.record.other_parts) == (96, ["before"])
    named = Modelled(study, f"response_after ~ response_before + {INTERCEPTS}", family="gaussian")
    assert named.model.log_likelihood == pytest.approx(modelled.model.log_likelihood)

    by_score = Modelled(study, f"response ~ score*part + {INTERCEPTS}", family="gaussian")
    assert [len(series.x) for series in by_score.result.scatters[0].series] == [12, 12]
    assert "The estimated mean rose as score rose" in by_score.page
    check_in_r(named)


def test_parts_on_different_scales_are_not_pooled(simulated):
    study = simulated(design(4, task="likert", parts=[part("seven"), part("five", scale_points=5)]))
    study.take(4, rates({}, high=5))
    assert "don't all have the same scale" in refusal(study, f"response ~ That + {INTERCEPTS}")


def test_both_commands_describe_a_model_alike(command, tmp_path):
    arguments = [FOLDER / "emmeans.csv", "Rating ~ A*B + scale(Age) + (1|Speaker) + (1|Set)", "--means", "A"]
    fitted = json.loads(command("fit", *arguments, "--family", "ordinal", "--json")[1].out)
    arguments.insert(1, "--formula")
    analysed = json.loads(command("analyze", *arguments, "--json")[1].out)
    assert analysed["models"] == [fitted]
    assert analysed["items"]
    code, output = command("analyze", *arguments, "--out", tmp_path)
    assert (code, output.err) == (0, "")
    assert "no random slope for A, B or A:B by Speaker" in " ".join(output.out.split())
    assert (tmp_path / "figure-0-means-1.svg").exists()


def test_a_files_factors_are_labels_even_if_they_look_like_numbers(command):
    formula = "response ~ F*G + (1|participant) + (1|set)"
    arguments = ["analyze", FOLDER / "logit_small.csv", "--factor", "F", "--factor", "G", "--response", "Judgment"]
    (model,) = json.loads(command(*arguments, "--formula", formula, "--reference", "F=-1", "--json")[1].out)["models"]
    assert list(model["coefficients"]) == ["(Intercept)", "F1", "G-1", "F1:G-1"]
    plain = fit_mixed("Judgment ~ F*G + (1|Speaker) + (1|Set)", data_of("logit_small"), "binomial")
    assert model["log_likelihood"] == pytest.approx(plain.log_likelihood, abs=1e-3)


@pytest.fixture
def satiating(simulated):
    """The interaction is −3 before, and −1 after, in both groups."""
    parts = [part("pre"), part("post")]
    study = simulated(design(2, [SIGNS, GAP], task="likert", participants=8, groups=["A", "B"], parts=parts))
    return study.take(8, rates({"a": 5, "b": 5, "c": 5, "d": 2, ("post", "d"): 4}, noise=0.3))


def test_a_wider_interaction_is_told_by_the_narrower_ones_size_at_each_level(satiating):
    modelled = Modelled(satiating, f"response ~ F*Gap*part + {INTERCEPTS}", family="gaussian")
    told = r"interaction in the estimated mean was −(\S+) when part was “pre” and −(\S+) when part was “post”\. So the"
    before, after = map(float, re.search(told, modelled.page).groups())
    assert (before, after) == pytest.approx((3, 1), abs=0.7)
    assert after - before == pytest.approx(modelled.model.terms[-1].size.estimate, abs=0.02)


def test_four_factors_lead_with_their_interaction_and_have_a_figure_for_each_level_of_the_last(satiating):
    modelled = Modelled(satiating, f"response ~ F*Gap*part*assigned_group + {INTERCEPTS}", family="gaussian")
    section = model_section(modelled.result)
    assert [verdict.subject for verdict in section.verdicts[:2]] == ["F × Gap × part × assigned_group", "F"]
    assert [figure.title for figure in section.figures] == [
        f"Estimated means of F × Gap × part, where assigned_group is “{group}”" for group in "AB"
    ]
    assert "<svg" in modelled.file("figure-0-means-2.svg?axis=part")


def test_an_unsettled_slope_has_no_direction_and_many_missing_slopes_are_counted(satiating):
    modelled = Modelled(satiating, f"response ~ F*Gap*part + order + {INTERCEPTS}", family="gaussian")
    slope = next(test for test in modelled.model.terms if test.term == "order")
    for verdict, has_direction in (("reliable", True), ("not-settled", False)):
        described = description(msgspec.structs.replace(slope, verdict=verdict), modelled.model, modelled.record)
        assert ("as order rose" in described) == has_direction
    assert "no random slope for F, Gap, part, order or 4 other terms by participant" in modelled.page
    assert "the formula leaves out some variation between speakers" in modelled.page


def test_too_many_slopes_are_refused_with_what_to_change(simulated):
    study = simulated(word_list(70)).take(2, rates_words)
    refused = refusal(study, "response ~ 1 + (set | participant)", family="gaussian")
    assert "and this has 70. Leave out the slopes of a factor with many levels" in refused
