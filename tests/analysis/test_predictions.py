"""How verdicts, plots and paragraphs speak of what was predicted."""

import re

import pytest

from analysis.plots.figures import forest_figures
from analysis.stats.results import Result
from analysis.words.agreement import agreement_table

from ..studies import GAP, THAT, design, noisy, sets_of
from .test_results import page


def study_with(survey, accepting, starred, people=24):
    """Of the people, so many accept each condition."""
    document = design(1, [THAT, GAP][: len(accepting) // 2], participants=people)
    document["contrasts"][0]["starred"] = starred
    study = survey(document)
    for person in range(people):
        study.take(lambda shown, person=person: int(person < accepting["abcd".index(shown[0][-2])]))
    return study


@pytest.mark.parametrize(
    ("accepting", "label"),
    [
        ((2, 20, 20, 20), "As predicted"),
        ((2, 20, 5, 4), "Partly as predicted"),  # The interaction comes from one unstarred condition being good.
        ((6, 24, 24, 2), "Partly as predicted"),
        ((24, 2, 2, 2), "Against the prediction"),
    ],
)
def test_an_interaction_is_as_predicted_only_if_the_star_is_clearly_worse(survey, results, accepting, label):
    study = study_with(survey, accepting, [["absent", "object"]])
    results(study)
    assert re.search("<strong>(.*?)</strong>", page(study).partition("verdict")[2])[1] == label


@pytest.mark.parametrize(("accepting", "leans"), [((3, 5), True), ((4, 4), False), ((5, 3), False)])
def test_an_unsettled_trend_the_wrong_way_is_named(survey, results, accepting, leans):
    study = study_with(survey, accepting, [["present"]], people=8)
    results(study)
    assert ("lean against the prediction" in page(study)) == ("ran against the prediction" in page(study)) == leans


def test_a_few_choices_keep_their_verdicts_above_their_agreement(survey, results):
    document = design(task="forced-choice", participants=6)
    reversed_sets = [matched[::-1] for matched in sets_of(2, 2, "Other ")]
    document["contrasts"].append({"name": "other", "factors": [GAP], "sets": reversed_sets})
    study = survey(document)
    study.take(people=6)
    result = Result.from_json(results(study))
    assert [row[:3] for row in agreement_table(result).rows] == [
        ["other", "Against the prediction", "0%"],
        ["main", "As predicted", "100%"],
    ]
    text = page(study)
    assert "averaged 50% over the contrasts, and ran from 0% to 100%" in text
    assert text.index('class="verdict') < text.index("Agreement, from the lowest up")
    assert "Each verdict in words" not in text


def test_an_effect_has_one_sign_in_words_tables_and_plots(survey, results):
    document = design(participants=6)
    reversed_sets = [matched[::-1] for matched in sets_of(2, 2, "Other ")]
    document["contrasts"][0]["starred"] = [["present"]]
    document["contrasts"].append({"name": "other", "factors": [GAP], "sets": reversed_sets, "starred": [["object"]]})
    study = survey(document)
    study.take(people=6)
    result = Result.from_json(results(study))
    assert [contrast.effects[0].estimate for contrast in result.contrasts] == [100, -100]
    (figure,) = forest_figures(result)
    assert "other: object − subject" in figure.svg
    assert ">−100<" in figure.svg
    assert "“object” minus “subject” is −100 percentage points" in page(study)
    assert '<td class="numeric">−100</td>' in page(study)


def test_only_predictions_are_counted_and_corrected(survey, results):
    document = design(participants=6)
    document["contrasts"][0]["starred"] = [["present"]]
    document["contrasts"].append({"name": "unpredicted", "factors": [GAP], "sets": sets_of(2, 2, "Other ")})
    one_prediction = survey(document)
    document["contrasts"].append({"name": "third", "sets": sets_of(2, 2, "Third "), "predicted": "b"})
    two_predictions = survey(document)
    for study, holm in ((one_prediction, [None, None]), (two_predictions, [2 / 32, None, 2 / 32])):
        study.take(people=6)
        assert [contrast["effects"][0]["p_holm"] for contrast in results(study)["contrasts"]] == holm
    assert "The answers support" not in page(one_prediction)
    assert "The answers support 1 of the 2 predictions." in page(two_predictions)


def test_the_paragraphs_give_the_platform_and_the_island_score(survey, results):
    recruitment = {"platform": "prolific", "completion": "ABC123"}
    study = survey(design(4, [THAT, GAP], task="likert", participants=8, recruitment=recruitment))
    judge = noisy("likert")
    for number in range(8):
        study.finish(study.start(platform_id=f"p{number}").json(), judge)
    score = results(study)["contrasts"][0]["ratings"]["differences_in_differences"]["estimate"]
    assert "They were recruited through Prolific." in page(study)
    assert f"The differences-in-differences score was {score:.2f} z-score units".replace(" -", " −") in page(study)
