"""Every generated sentence is true of the numbers, over many seeded designs."""

import math
import random
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

from analysis.exports.sections import contrast_section
from analysis.stats.inputs import Claim
from analysis.stats.pipeline import analyse_claims
from analysis.stats.results import Result, StudyFactor
from analysis.words.methods import methods_paragraph
from analysis.words.names import LABELS
from analysis.words.numbers import p_phrase
from analysis.words.paragraphs import results_paragraphs
from analysis.words.references import REFERENCES, references_for
from analysis.words.verdicts import main_effect_first, statements
from benchmarks.calibration import Cell
from benchmarks.populations import Even, Fitted

SEEDS = range(100)
NUMBER = r"−?\d[\d,]*(?:\.\d+)?"
RANGES = {"likert": [1, 7], "slider": [0, 100]}


def random_cell(generator):
    levels = generator.choice([(2,), (2,), (3,), (2, 2), (2, 2), (2, 2), (2, 3), (3, 2), (2, 2, 2), (3, 3)])
    population = Even(
        generator.choice([0, 0.5, 1]), generator.choice([0, 2.5]), effect=generator.choice([0, 0.4, -1.2])
    )
    if levels == (2, 2) and generator.random() < 0.5:
        population = Fitted("uneven", with_interaction=generator.random() < 0.3)
    speakers = generator.choice([4, 9, 14, 30, 60 if len(levels) == 1 else 18])
    return Cell(
        task=generator.choice(["yes-no", "likert", "slider", "forced-choice"]),
        distribution=generator.choice(["all", "latin-square", "latin-square", "between"]),
        speakers=speakers,
        sets=generator.choice([1, 3, 8, 12]),
        term=tuple(range(len(levels))) if population != Even(0, 2.5) else (0,),
        levels=levels,
        population=population,
    )


@cache
def case(seed):
    """A study's table of judgments, and its result as it would be stored."""
    generator = random.Random(seed)
    cell = random_cell(generator)
    study = cell.population.study(cell.layout(), cell.term, np.random.default_rng(seed))
    names = [factor.name for factor in study.factors]
    table = pd.DataFrame({"participant": study.speaker, "set": study.set, "contrast": "main", "response": study.answer})
    for factor, level in zip(study.factors, study.levels, strict=True):
        table[factor.name] = np.array(factor.levels)[level]
    if cell.task == "forced-choice":
        claim = Claim("main", study.factors, names, choice=StudyFactor("Choice", ["first", "second"]))
    else:
        claim = Claim("main", study.factors, names, generator.choice([[], [0], [1], [study.conditions - 1]]))
    result = analyse_claims(table, [claim], cell.task, RANGES.get(cell.task, [0, 1]), generator.choice([0.5, 1.5]))
    return table, Result.from_json(result.to_json())


def effects_and_statements(seed):
    result = case(seed)[1]
    contrast = result.contrasts[0]
    return zip(main_effect_first(contrast), statements(contrast, result), strict=True)


def value(text):
    share = {"over 99%": "99.75%", "under 1%": "0.25%"}.get(text, text)
    number = float(share.replace("−", "-").replace(",", "").removesuffix("%"))
    return number / 100 if share.endswith("%") else number


def test_the_seeds_reach_every_verdict_and_scope():
    effects = [effect for seed in SEEDS for effect, _ in effects_and_statements(seed)]
    assert {effect.verdict for effect in effects} == set(LABELS)
    assert len({effect.scope for effect in effects}) == 3


@pytest.mark.parametrize("seed", SEEDS)
def test_only_a_claimed_effect_is_asserted(seed):
    for effect, statement in effects_and_statements(seed):
        assert statement.label == LABELS[effect.verdict]
        assert ("On average, this holds" in statement.sentence) == effect.is_claimed
        assert ("So the " in statement.sentence) == (effect.is_claimed and len(effect.factors) > 1)
        assert not re.search("differed|varied", statement.sentence)
        assert ("negligible" in statement.sentence) == (effect.verdict == "negligible")
        if effect.is_claimed and effect.p is not None:
            assert effect.p < 0.05
        if effect.verdict == "not-settled":
            assert not effect.significant
        if effect.verdict == "negligible" and effect.model.size:
            bound = value(re.search(f"±({NUMBER})", statement.sentence)[1])
            assert -bound < effect.model.size.lower < effect.model.size.upper < bound
        if "not established" in statement.sentence:
            assert not effect.model or effect.model.p >= (0.05 if effect.rests_on_model else 0.02)
            assert effect.own_scale.significant or effect.p is None


@pytest.mark.parametrize("seed", SEEDS)
def test_quoted_means_are_those_of_the_answers(seed):
    table, result = case(seed)
    contrast = result.contrasts[0]
    names = [factor.name for factor in contrast.factors]
    if any("weighs sets equally" in note for note in contrast.notes) or len(table.groupby(names)) < len(
        contrast.conditions
    ):
        return
    cells = table.groupby(names).response.mean()
    tolerance = 0.051 if result.task == "slider" else 0.0051
    shown = rf"((?:over |under )?{NUMBER}%?)"
    for effect, statement in effects_and_statements(seed):
        means = cells.groupby(effect.factors).mean() if effect.factors else None
        if found := re.search(rf"higher when \w was “(\w)” \({shown}\) than “(\w)” \({shown}\)", statement.sentence):
            assert means[found[1]] > means[found[3]]
            assert [value(found[2]), value(found[4])] == pytest.approx(
                [means[found[1]], means[found[3]]], abs=tolerance
            )
        for mean, levels in re.findall(rf"{shown} for “([\w, ]+)”", statement.sentence):
            key = tuple(levels.split(", ")) if "," in levels else levels
            assert value(mean) == pytest.approx(means[key], abs=tolerance)
        if found := re.search(r"Changing (\w) from “(\w)” to “(\w)”", statement.sentence):
            changes = re.findall(rf"from {shown} to {shown} when (\w) was “(\w)”", statement.sentence)
            assert 2 * len(changes) == len(means)
            for before, after, other, level in changes:
                own = means.xs(level, level=other)
                assert [value(before), value(after)] == pytest.approx([own[found[2]], own[found[3]]], abs=tolerance)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_size_has_the_sign_and_value_that_the_json_has(seed):
    result = case(seed)[1]
    paragraph = " ".join(results_paragraphs(result))
    for effect, statement in effects_and_statements(seed):
        if effect.p is None or effect.estimate is None or not effect.factors:
            continue
        scale = effect.headline.scale
        sizes = [value(size) for size in re.findall(rf"({NUMBER}) {scale}", statement.evidence)]
        tolerance = 0.51 if scale == "percentage points" else 0.0051
        assert sizes[-1] == pytest.approx(effect.estimate, abs=tolerance)
        assert p_phrase(effect.p) in statement.evidence
        assert statement.evidence.split(" is ")[1].split(";")[0] in paragraph
        if len(effect.factors) == 1 and scale in ("percentage points", "scale points"):
            difference = (effect.means[0] - effect.means[1]) * (100 if result.contrasts[0].binary else 1)
            assert sizes[0] == pytest.approx(difference, abs=tolerance)
        if effect.is_claimed and len(effect.factors) == 1:
            assert (effect.estimate > 0) == (effect.means[0] > effect.means[1])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_methods_name_what_ran_and_nothing_else(seed):
    table, result = case(seed)
    contrast = result.contrasts[0]
    methods = methods_paragraph(result, None)
    modelled = [factor for record in contrast.analyses if record.model for factor in record.factors]
    assert ("Helmert" in methods) == any(len(factor.levels) > 2 for factor in modelled)
    assert ("coded +1" in methods) == any(len(factor.levels) == 2 for factor in modelled)
    assert ("mixed model" in methods) == any(effect.model for effect in contrast.effects)
    assert ("by plain maximum likelihood" in methods) == any(effect.plain for effect in contrast.effects)
    assert ("ordered bins" in methods) == (bool(modelled) and table.response.nunique() > 11)
    for model in filter(None, [contrast.model, contrast.plain_model]):
        assert model.formula in methods
    for effect in contrast.effects:
        assert effect.method in methods
        if effect.rests_on_model:
            assert f"on {round(effect.headline.df, 1):g} degrees of freedom" in methods

    given = table.groupby("participant").size()
    items = len(table.drop(columns=["participant", "response"]).drop_duplicates())
    assert ("Every participant was given" in methods) == (given.min() == items)
    if found := re.search(r"given (\d+)(?: to (\d+))? of the (\d+)", methods):
        assert [int(found[1]), int(found[2] or found[1]), int(found[3])] == [given.min(), given.max(), items]
    cited = set(re.findall(r"[A-Z]\w+(?: & \w+| et al\.)? \d{4}", methods))
    assert {REFERENCES[work] for work in cited} <= set(references_for(methods))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_page_can_be_laid_out_with_finite_numbers(seed):
    result = case(seed)[1]
    section = contrast_section(result.contrasts[0], result, [])
    text = " ".join([*(table.as_text() for table in section.tables), *results_paragraphs(result)])
    assert not re.search(r"\b(nan|inf|None)\b|1\.000\b(?! )|p [=<>]", text)
    assert all(effect.p is None or math.isfinite(effect.p) for effect in result.contrasts[0].effects)


def test_p_values_never_break_or_reach_one():
    assert [p_phrase(p).replace("\u00a0", "_") for p in (1, 0.995, 0.5, 1e-9)] == [
        "p_>_.99",
        "p_>_.99",
        "p_=_.500",
        "p_<_.001",
    ]
