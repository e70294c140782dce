"""What the results say of how speakers differ."""

import pytest

from ..studies import design
from .simulated_speakers import LANGUAGE, chooses, rates, starring

HAS_EFFECT = rates({"a": 6, "b": 2})
LACKS_EFFECT = rates({"a": 6, "b": 6})


def that_trace(sets=4, **settings):
    return starring(design(sets=sets, task="likert", participants=40, **settings), ["present"])


def test_two_dialects_are_named_drawn_and_cited(simulated):
    study = simulated(that_trace()).take(9, HAS_EFFECT).take(7, LACKS_EFFECT).analyse()
    [variation] = study.contrasts["main"]["speaker_variation"]
    assert [one["speakers"] for one in variation["dialects"]] == [
        [str(number) for number in range(1, 10)],
        [str(number) for number in range(10, 17)],
    ]
    assert variation["share"]["estimate"] == pytest.approx(9 / 16, abs=0.1)
    for text in (study.text, study.paragraphs):
        assert "look like two dialects" in text
        assert "of speakers have this effect" in text
    assert "The second dialect" in study.text
    assert "McLachlan, G. J. (1987)" in study.paragraphs


def test_declared_groups_are_not_taken_for_dialects(simulated):
    study = simulated(that_trace(questions=[LANGUAGE]))
    study.take(12, HAS_EFFECT, l1="English").take(12, LACKS_EFFECT, l1="Korean").analyse()
    english, korean = study.contrasts["main"]["speaker_variation"]
    assert (english["share"]["estimate"], english["dialects"]) == (1, [])
    assert korean["share"]["estimate"] < 0.3
    assert [own["speaker"] for own in korean["own_effects"]] == [str(number) for number in range(13, 25)]
    assert "100% of “English” speakers have this effect" in study.text


def test_a_few_speakers_get_intervals_and_no_share(simulated):
    study = simulated(design(sets=6, task="forced-choice")).take(6, chooses(a=4, b=1)).analyse()
    [variation] = study.contrasts["main"]["speaker_variation"]
    sizes = [own["size"] for own in variation["own_effects"]]
    assert [size["estimate"] for size in sizes] == pytest.approx(
        list(study.rows.groupby("participant").response.mean()), abs=1e-4
    )
    assert all(0 <= size["lower"] < size["upper"] <= 1 for size in sizes)
    assert (variation["share"], variation["dialects_were_sought"]) == (None, False)
    assert "Kiefer" not in study.paragraphs


def test_one_answer_in_a_condition_says_nothing_of_a_speaker(simulated):
    study = simulated(that_trace(sets=1)).take(6, HAS_EFFECT).take(6, LACKS_EFFECT).analyse()
    assert study.contrasts["main"]["speaker_variation"] == []
    assert "dialects" not in study.paragraphs
