"""The methods paragraph says what each part of a survey did."""

from analysis.findings.survey_record import procedure_of
from analysis.words.survey_parts import group_sentences, part_sentences
from experiments.models import Experiment

from ..studies import design


def account(study):
    procedure = procedure_of(Experiment.objects.get(pk=study.id), [])
    return " ".join([*group_sentences(procedure), *part_sentences(procedure)])


def test_a_speeded_part_is_described_with_its_times(survey):
    part = {
        "name": "speeded",
        "contents": ["main", "fillers"],
        "fixation_ms": 500,
        "display": "words",
        "display_ms": 300,
        "keys": ["f", "j"],
        "deadline_ms": 3000,
        "break_every": 4,
    }
    assert account(survey(fillers=4, parts=[part])) == (
        "Participants were given 4 test sentences and 4 fillers, in their own random order. "
        "They judged whether each sentence was acceptable, in answer to the question “Does this sound natural?”. "
        "Each trial began with a fixation mark for 500 ms. "
        "Words or phrases were shown one at a time for 300 ms each. "
        "They answered with the keys “f” and “j”, or with buttons. "
        "An answer was due within 3000 ms, and was otherwise recorded as missing. "
        "A break was offered after every 4 trials."
    )


def test_samples_groups_and_repeats_are_described(survey):
    parts = [
        {"name": "pre", "contents": ["main"], "sample": 4},
        {"name": "exposure", "contents": ["fillers"], "group": "B", "shuffled": False},
        {"name": "post", "contents": ["main"], "fresh": True},
        {"name": "about", "questions": ["training"]},
    ]
    text = account(survey(design(sets=8, fillers=3, distribution="latin-square", groups=["A", "B"], parts=parts)))
    assert "assigned in turn to the groups “A” and “B”" in text
    assert (
        "In “pre”, participants were given 4 trials, sampled in rotation from 8 test sentences on their list," in text
    )
    assert "In “exposure”, those in the group “B” were given 3 fillers, in a fixed order." in text
    assert "with no test item repeated from an earlier part" in text
    assert text.count("The task was as in “pre”.") == 2
    assert "In “about”, participants were asked 1 question about themselves." in text
    assert "balanced" not in text


def test_an_order_is_called_balanced_only_if_someone_gets_two_such_parts(survey):
    def with_groups(first, second):
        parts = [
            {"name": "one", "contents": ["main"], "balanced": True, "group": first},
            {"name": "two", "contents": ["main"], "balanced": True, "group": second},
        ]
        return account(survey(groups=["A", "B"], parts=parts))

    assert "The order of “one” and “two” was balanced" in with_groups("", "")
    assert "balanced" not in with_groups("A", "B")


def test_a_plain_survey_has_no_account_of_parts(survey):
    assert account(survey()) == ""
