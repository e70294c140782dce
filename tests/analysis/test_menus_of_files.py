"""Recipes through `minijudge analyze`, on simulated files with known effects."""

import json

import numpy as np
import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from experiments.models import Experiment

from .recipes import Recipes


def simulated_ratings(speakers=24, sets=16):
    """The cost of That grows with skill, and longer sentences are worse. They are longer where Gap is “subject”."""
    generator = np.random.default_rng(1)
    speaker, item = np.indices((speakers, sets)).reshape(2, -1)
    condition = (speaker + item) % 4
    that = 1 - 2 * (condition // 2)
    skill = generator.standard_normal(speakers).round(2)[speaker]
    length = (generator.standard_normal((sets, 4))[item, condition] + 2 * (condition % 2)).round(2)
    felt = generator.logistic((0.6 + 0.5 * skill) * that - (length - 1))
    felt += generator.normal(0, 0.7, speakers)[speaker] + generator.normal(0, 0.4, sets)[item]
    columns = {
        "Speaker": speaker,
        "Item": item,
        "That": np.where(that > 0, "absent", "present"),
        "Gap": np.where(condition % 2, "subject", "object"),
        "Rating": np.searchsorted([-3, -1.8, -0.6, 0.6, 1.8, 3], felt) + 1,
        "Trial": generator.permuted(item.reshape(speakers, sets), axis=1).ravel(),
        "skill": skill,
        "length": length,
        "coded": that,
        "condition": np.where(speaker % 3, "north", "south"),
    }
    return pd.DataFrame(columns)


@pytest.fixture
def analyze(command, tmp_path):
    def run(*flags, tables=None, factors=("That", "Gap")):
        paths = []
        for number, table in enumerate(tables or [simulated_ratings()]):
            paths.append(tmp_path / f"{number}.csv")
            table.to_csv(paths[-1], index=False)
        status, output = command("analyze", *paths, *(f"--factor={name}" for name in factors), *flags, "--json")
        return output.err if status else json.loads(output.out)

    return run


def effects_in(result):
    return {effect["term"]: effect for effect in result["contrasts"][0]["effects"]}


def test_covariates_are_recovered_and_explain_away_a_confounded_factor(analyze):
    assert effects_in(analyze())["Gap"]["verdict"] == "reliable"
    result = analyze("--covariate", "skill", "--covariate", "length")
    effects = effects_in(result)
    assert {effects[term]["verdict"] for term in ("That", "That:skill", "length")} == {"reliable"}
    assert effects["Gap"]["p"] > 0.05
    assert effects["length"]["estimate"] / effects["length"]["covariate_sd"] == pytest.approx(-1, abs=0.3)
    assert effects["That:skill"]["estimate"] / effects["That:skill"]["covariate_sd"] == pytest.approx(1, abs=0.4)
    assert [scatter["x_title"] for scatter in result["scatters"]] == ["skill", "length"]


def test_in_a_small_study_the_model_must_confirm_an_exact_test(analyze):
    small = [simulated_ratings(48, 4)]
    assert effects_in(analyze(tables=small))["Gap"]["verdict"] == "reliable"
    gap = effects_in(analyze("--covariate", "length", tables=small))["Gap"]
    assert gap["exact_p"] < 0.05
    assert gap["verdict"] == "not-settled"


def test_a_column_keeps_its_own_name_though_it_is_also_the_order(analyze):
    assert "That:Trial" in effects_in(analyze("--covariate", "Trial", factors=["That"]))


def test_a_file_with_no_factor_is_a_flat_list(analyze):
    table = simulated_ratings().query("That == 'absent' and Gap == 'object'").drop(columns=["coded", "condition"])
    result = analyze("--covariate", "length", tables=[table], factors=[])
    assert list(effects_in(result)) == ["length"]
    assert len(result["items"]) == 16


def test_flags_add_to_a_recipe_file(analyze, tmp_path):
    recipe = tmp_path / "recipe.json"
    recipe.write_text(json.dumps({"groups": ["condition"], "rows": [{"column": "Gap", "keep": ["object"]}]}))
    comparisons = ["That=absent,condition=north vs That=present,condition=north", "condition=north vs condition=south"]
    flags = [f"--compare={one}" for one in comparisons]
    result = analyze("--recipe", recipe, "--range", "Trial=1..", "--yes-from", "5", *flags)
    effects = effects_in(result)
    assert list(effects)[:3] == ["That", "condition", "That:condition"]
    assert effects["north against south"]["is_corrected"]
    assert effects["north against south"]["estimate"] == pytest.approx(effects["condition"]["estimate"])
    assert result["recipe"]["transform"] == "binary"


def test_several_files_are_read_as_one(analyze):
    table = simulated_ratings()
    halves = [table[table["Speaker"] < 12], table[table["Speaker"] >= 12].iloc[:, ::-1]]
    assert effects_in(analyze(tables=halves)) == effects_in(analyze())
    assert "file" in effects_in(analyze("--group", "file", tables=halves, factors=["That"]))
    assert "only one has skill" in analyze(tables=[halves[0], halves[1].drop(columns="skill")])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--covariate", "skil"], "Did you mean “skill”?"),
        (["--covariate", "coded"], "it says no more than the factor That"),
        (["--covariate", "condition"], "Labels can make groups"),
        (["--group", "skill"], "make it a covariate"),
        (["--range", "skill=high"], "must look like rt_ms=200..5000"),
        (["--compare", "That=absent"], "must look like"),
        (["--recipe", "nowhere.json"], "Can't read nowhere.json"),
    ],
)
def test_refusals(analyze, flags, message):
    assert message in analyze(*flags)


def test_a_formula_takes_the_files_columns_as_they_are(analyze):
    table = simulated_ratings().rename(columns={"Speaker": "Sprecher", "Item": "Satz", "Gap": "order"})
    formula = "Rating ~ coded + order + (1|Sprecher) + (1|Satz)"
    result = analyze("--formula", formula, "--family", "gaussian", "--reml", tables=[table], factors=[])
    assert list(result["models"][0]["coefficients"]) == ["(Intercept)", "coded", "ordersubject"]
    assert result["participants"] == 24
    assert "column of its own" in analyze("--group", "role", tables=[simulated_ratings().assign(role="agent")])


def test_a_comparison_can_use_a_control_outside_the_crossing(analyze):
    table = simulated_ratings(8, 8)
    control = table[table["That"] == "absent"].assign(
        That="control", Gap="none", Rating=lambda rows: rows["Item"] % 2 + 6
    )
    result = analyze("--compare", "That=control vs That=present", tables=[pd.concat([table, control])])
    effect = effects_in(result)["control against present"]
    assert effect["verdict"] == "reliable"
    assert effect["weights"] == [0, 0, 1, -0.5, -0.5]


def test_a_list_of_items_is_imported_on_the_page_and_set_against_a_kept_column(owner):
    table = simulated_ratings().query("That == 'absent' and Gap == 'object'")[["Speaker", "Item", "Rating", "length"]]

    def send(**fields):
        file = SimpleUploadedFile("words.csv", table.to_csv(index=False).encode())
        return owner.post(
            "/analyse/", {"file": file, "signature": f"words.csv:{file.size}", **fields}, format="multipart"
        )

    columns = {"participant": "Speaker", "set": "Item", "response": "Rating"}
    assert "Which columns are the factors?" in send(**columns).text
    send(**columns, flat="on", keep="length", accept="")
    recipes = Recipes(owner, Experiment.objects.get().pk)
    assert "set 15" in recipes.page("results/")
    assert effects_in(recipes.run(body={"covariates": ["length"]})["result"])["length"]["verdict"] == "reliable"
