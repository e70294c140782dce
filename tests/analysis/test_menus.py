"""Recipes without a formula, on surveys that simulated people take."""

import json
import subprocess
from dataclasses import replace

import msgspec
import pytest

from analysis.exports.documents import DOCUMENTS, make_file
from analysis.findings.finished_jobs import findings_of
from analysis.models import Analysis
from analysis.recipe import Recipe
from analysis.recipes.running import run_recipe
from analysis.sources.loading import judgments_of
from analysis.stats import DataError
from analysis.stats.results import Result

from ..studies import GAP, THAT, design
from .real_r import has_r
from .simulated_speakers import LANGUAGE, TRUTH, part, picks_option, rates, rates_words, starring, version, word_list

SKILL = {"key": "skill", "type": "number", "text": "How skilled are you?"}
NATIVE = {"key": "native", "type": "yes-no"}
# What a script leaves behind: log likelihoods, exact p values and comparisons' sizes.
R_FINDINGS = """
invisible(capture.output(source("analysis.R")))
each <- function(start, f) I(as.numeric(unlist(lapply(mget(ls(globalenv(), pattern = start), globalenv()), f))))
found <- list(each("^model[0-9]", logLik), each("^exact[0-9]", c), each("^comparisons[0-9]", function(x) x$size))
cat(sprintf("[%s]", toString(sprintf("[%s]", sapply(found, toString)))))
"""


class Kitchen:
    """Runs recipes on a simulated survey."""

    def __init__(self, study, folder):
        study.results(study.survey)
        job = Analysis.objects.get(experiment=study.survey.id)
        self.study = study
        self.folder = folder
        self.findings = findings_of(job)
        self.judgments = judgments_of(job.experiment, job.options["counted"], whole=True)

    def run(self, **fields):
        """Everything that can be made from the result must work."""
        result = run_recipe(self.judgments, msgspec.convert(fields, Recipe))
        self.result = Result.from_json(result.to_json())
        self.files = {name: make_file(replace(self.findings, result=self.result), name) for name in DOCUMENTS}
        self.text = self.files["paragraphs.txt"]
        return {effect.term: effect for effect in self.result.contrasts[0].effects}

    def check_in_r(self):
        if not has_r():
            return
        (self.folder / "analysis.R").write_text(self.files["analysis.R"])
        (self.folder / self.findings.csv_name).write_bytes(self.study.survey.download())
        ended = subprocess.run(["Rscript", "-e", R_FINDINGS], cwd=self.folder, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stderr
        log_likelihoods, p_values, sizes = json.loads(ended.stdout)
        tested = [one for contrast in self.result.contrasts for one in contrast.tested]
        effects = [effect for one in tested for effect in one.effects]
        assert log_likelihoods or p_values
        assert log_likelihoods == pytest.approx(
            [x.plain_model.log_likelihood for x in tested if x.plain_model], abs=0.1
        )
        exact = [one.exact_p for one in effects if one.kind == "factor" and not one.rests_on_model]
        assert p_values == pytest.approx(exact, abs=0.02)
        compared = [one.plain.size.estimate for one in effects if one.kind == "comparison" and one.plain]
        assert sizes == pytest.approx(compared, abs=0.02)


@pytest.fixture
def kitchen(tmp_path):
    return lambda study: Kitchen(study, tmp_path)


@pytest.fixture
def two_by_two(simulated, kitchen):
    document = design(3, [THAT, GAP], fillers=2, task="likert", participants=20, questions=[SKILL, NATIVE])
    study = simulated(starring(document | {"distribution": "all"}, ["present", "subject"]))
    for person in range(12):
        means = {"a": 5.5, "b": 5, "c": 5, "d": 2} if person % 2 else {"a": 4, "b": 4, "c": 4, "d": 4}
        study.take(1, rates(means, noise=1.2), skill=person, native=bool(person % 2))
    return kitchen(study)


def test_the_empty_recipe_is_the_usual_analysis(two_by_two):
    two_by_two.run(name="Usual")
    assert replace(two_by_two.result, recipe=None).contrasts == two_by_two.findings.result.contrasts


def test_a_filter_can_take_away_a_factor_and_keeps_the_prediction(two_by_two):
    rows = [{"column": "Gap", "keep": ["subject"]}, {"column": "about_native", "drop": ["False", "Flase"]}]
    effects = two_by_two.run(rows=[*rows, {"column": "about_skill", "lowest": 1}])
    assert list(effects) == ["That"]
    assert effects["That"].verdict == "as-predicted"
    assert (
        "Gap was “subject”, about_native was not “False” or “Flase” and about_skill was at least 1" in two_by_two.text
    )
    assert "crossing That (absent, present) and Gap (object, subject)" in two_by_two.text
    assert two_by_two.result.notes == ["A filter names “Flase”, but no row has that as its about_native."]
    assert "holds for speakers like those in the rows that were kept" in two_by_two.files["report.html"]
    assert "version d" in two_by_two.files["report.html"].partition("Methods")[0]
    two_by_two.check_in_r()


def test_any_background_answer_makes_groups(two_by_two):
    native_only = {
        "these": [{"That": "absent", "about_native": "True"}],
        "against": [{"That": "present", "native": "True"}],
    }
    effects = two_by_two.run(
        groups=["about_native"], rows=[{"column": "Gap", "keep": ["subject"]}], comparisons=[native_only]
    )
    assert effects["That:native"].verdict == "reliable"
    assert effects["absent, True against present, True"].verdict == "reliable"
    assert two_by_two.result.contrasts[0].coverage.added == {"native": "about_native"}
    assert "speakers in general" not in two_by_two.text
    two_by_two.check_in_r()


@pytest.mark.parametrize(
    ("fields", "scale", "said"),
    [
        ({"transform": "raw"}, "scale points", "The answers were not z-scored."),
        ({"transform": "z-score-of-targets"}, "z-score units", "over all their target items"),
        ({"transform": "log"}, "log units", "geometric mean answer"),
        ({"transform": "binary", "yes_from": 4}, "percentage points", "share of answers of 4 or more"),
    ],
)
def test_transforms(two_by_two, fields, scale, said):
    effects = two_by_two.run(**fields, rows=[{"column": "That", "keep": ["present"]}])
    assert effects["Gap"].exact.scale == scale
    assert effects["Gap"].estimate > 0
    assert said in two_by_two.text
    two_by_two.check_in_r()


def test_a_recipe_that_cannot_be_fitted_says_what_to_change(two_by_two):
    one_cell = [{"column": "That", "keep": ["absent"]}, {"column": "Gap", "keep": ["object"]}]
    refusals = {
        "Did you mean “about_skill”": {"covariates": ["skill"]},
        "No rows are left after the filter on That, which has “absent”": {"rows": [{"column": "That", "keep": ["x"]}]},
        "because it is 0 in every row": {"covariates": ["simulated"]},
        "needs numbers, but sentence has": {"covariates": ["sentence"]},
        "already a factor": {"covariates": ["That"]},
        "already the response": {"covariates": ["response"]},
        "can't put people in groups": {"groups": ["order"]},
        "just as sets do": {"random": ["set"]},
        "has a value of question_correct": {"response": "question_correct"},
        "nothing to compare": {"rows": one_cell},
        "give either the answers": {"transform": "binary"},
        "only for an analysis with a formula": {"family": "gaussian"},
        "The factors are: That": {"comparisons": [{"these": [{"That": "gone"}], "against": [{"That": "present"}]}]},
        "on both sides": {"comparisons": [{"these": [{"That": "absent"}], "against": [{"Gap": "object"}]}]},
    }
    for message, fields in refusals.items():
        with pytest.raises(DataError, match=message):
            two_by_two.run(**fields)


def test_response_times_leave_out_time_outs(simulated, kitchen):
    def respond(trial, random):
        if random.random() < 0.1:
            return {"outcome": "timed-out", "rt_ms": 3000}
        time = random.lognormvariate(7.2 if version(trial) == "b" else 6.7, 0.2)
        return {"value": random.randint(0, 1), "rt_ms": round(time)}

    document = design(6, participants=10, distribution="all", parts=[part("speeded", deadline_ms=3000)])
    speeded = kitchen(simulated(starring(document, ["present"])).take(7, respond))
    effect = speeded.run(response="rt_ms")["That"]
    assert effect.verdict == "reliable"
    assert effect.means == pytest.approx([812, 1339], rel=0.1)
    assert "geometric mean response time in ms was higher" in speeded.text
    assert "timed out" in speeded.text
    assert "acceptability" not in speeded.text.partition("Results")[2].partition("References")[0]
    speeded.check_in_r()


def test_a_further_question_as_the_response(simulated, kitchen):
    def respond(trial, random):
        return {"value": random.randint(0, 1), "replies": {"sure": rates({"a": 6, "b": 3})(trial, random)}}

    sure = {"key": "sure", "prompt": "How sure are you?", "task": "likert"}
    document = design(3, participants=10, distribution="all", parts=[part("main", follow_ups=[sure])])
    study = kitchen(simulated(document).take(7, respond))
    assert study.run(response="reply_sure")["That"].means == pytest.approx([6, 3], abs=0.5)
    assert "the further question “How sure are you?”" in study.text
    study.check_in_r()


def test_options_made_binary(simulated, kitchen):
    document = design(4, task="options", scale_labels=TRUTH, participants=10, distribution="all")
    study = kitchen(simulated(document).take(9, picks_option(a=[7, 1, 2], b=[1, 7, 2])))
    effect = study.run(transform="binary", yes=["True", "Can't tell"])["That"]
    assert effect.verdict == "reliable"
    assert effect.means == pytest.approx([0.9, 0.3], abs=0.15)
    study.check_in_r()
    assert study.run(covariates=["order"])["That"].verdict == "reliable"


def test_proficiency_is_crossed_with_the_factor_beside_the_designs_groups(simulated, kitchen):
    study = simulated(design(8, task="likert", participants=40, questions=[LANGUAGE, SKILL]))
    for person in range(20):
        respond = rates({"a": 4 + person / 10, "b": 4 - person / 10})
        study.take(1, respond, l1=["English", "Korean"][person % 2], skill=person)
    learners = kitchen(study)
    effects = learners.run(covariates=["about_skill"])
    assert list(effects) == ["That", "l1", "That:l1", "about_skill", "That:about_skill"]
    assert [term for term, effect in effects.items() if effect.is_claimed] == ["That", "That:about_skill"]
    (scatter,) = learners.result.scatters
    assert [len(series.x) for series in scatter.series] == [10, 10, 10, 10]
    assert scatter.series[0].line_y[-1] == pytest.approx(5.8, abs=0.4)
    learners.run(groups=[])
    assert "pooled across the design's groups by l1" in learners.text


def test_a_flat_list_against_an_attribute(simulated, kitchen):
    words = kitchen(simulated(word_list(10, participants=10)).take(8, rates_words))
    effect = words.run(covariates=["score"])["score"]
    assert effect.verdict == "reliable"
    assert effect.exact.size.estimate / effect.covariate_sd == pytest.approx(1 / 3, abs=0.1)
    assert words.result.scatters[0].series[0].x == list(range(10))
    words.check_in_r()


def test_one_parts_rating_predicts_anothers_with_predicates_as_a_sample(simulated, kitchen):
    items = [{"text": f"word{number}", "attributes": {"verb": f"v{number % 6}"}} for number in range(12)]
    parts = [{"name": name, "contents": ["items"], "prompt": f"{name}?"} for name in ("at issue", "certain")]
    first = {}

    def respond(trial, random):
        (word,) = trial["sentences"]
        if trial["part"] == "at issue":
            first[word] = random.randint(1, 7)
            return first[word]
        return min(max(round(random.gauss(first[word], 1.5)), 1), 7)

    study = simulated({"title": "Projection", "task": "likert", "participants": 10, "items": items, "parts": parts})
    projection = kitchen(study.take(9, respond))
    effect = projection.run(covariates=["response_at issue"], random=["verb"])["response_at issue"]
    assert effect.verdict == "reliable"
    assert effect.headline.df == 5
    assert projection.result.contrasts[0].judgments == 9 * 12
    projection.check_in_r()


def test_a_factor_can_be_a_sample_and_keeps_the_stars_that_hold_at_all_its_levels(simulated, kitchen):
    verbs = {"name": "Verb", "levels": ["know", "say", "see", "hear", "think"]}
    document = design(sets=3, factors=[THAT, verbs], task="likert", participants=8)
    stars = [["present", verb] for verb in verbs["levels"]]
    means = dict.fromkeys("abcde", 5.5) | dict.fromkeys("fghij", 2.5)
    study = kitchen(simulated(starring(document, *stars)).take(8, rates(means)))
    effects = study.run(random=["Verb"])
    assert {term: effect.verdict for term, effect in effects.items()} == {"That": "as-predicted"}
    assert "took the values of Verb to be a sample" in study.text
    assert len(study.result.items) == 30
    assert "Beside each example" not in study.files["report.html"]
