"""Who is let into a survey that a platform fills, and trying its link without counting."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from experiments.models import Experiment
from surveys.models import Participant, Trial
from surveys.records.progress import progress_of

from ..conftest import signed_in
from ..studies import WAVE, design
from .test_around_the_trials import PROLIFIC, SONA_URL

PROLIFIC_PREVIEW = "?PROLIFIC_PID=5a9d64f5f6dfdd0001eaa73d&SESSION_ID=035orbpf1pk3"
PROLIFIC_SUBMISSION = "?PROLIFIC_PID=5a9d64f5f6dfdd0001eaa73d&SESSION_ID=60d0fe4f5311236168a109ca"


def two_lists(survey, platform="prolific", participants=4):
    return survey(distribution="latin-square", participants=participants, recruitment={"platform": platform})


def quiet_for(session, seconds):
    then = timezone.now() - timedelta(seconds=seconds)
    Participant.objects.filter(token=session["token"]).update(started_at=then)
    Trial.objects.filter(participant__token=session["token"], value__isnull=False).update(answered_at=then)


def place_of(session):
    return Participant.objects.get(token=session["token"]).place


def finished_by_list():
    return progress_of(Experiment.objects.get()).by_list


@pytest.mark.parametrize("platform", ["prolific", "connect", "sona", "other"])
def test_a_replacement_takes_the_place_of_whoever_has_been_quiet_longest(survey, platform):
    study = two_lists(survey, platform)
    pausing, leaver, *others = (study.start(platform_id=name).json() for name in "abcd")
    quiet_for(pausing, 65)
    quiet_for(leaver, 200)
    replacement = study.start(platform_id="e").json()
    for session in (pausing, replacement, *others):
        study.finish(session)
    assert finished_by_list() == [2, 2]


def test_an_answer_is_a_sign_of_life_and_no_place_is_given_out_twice_in_a_row(survey):
    study = two_lists(survey)
    sessions = [study.start(platform_id=name).json() for name in "abcd"]
    for session, seconds in zip(sessions, (40, 10, 30, 20), strict=True):
        quiet_for(session, seconds)
    study.answer(sessions[0], 1, 1)
    assert [place_of(study.start(platform_id=name).json()) for name in "efg"] == [2, 3, 1]


def test_a_replacement_takes_neither_a_finished_place_nor_a_printed_one(survey, owner):
    study = two_lists(survey, participants=3)
    owner.post(f"{study.url}sheets/", {"count": 1})
    study.finish(study.start(platform_id="a").json())
    leaver = study.start(platform_id="b").json()
    assert place_of(study.start(platform_id="c").json()) == place_of(leaver)


def test_people_sent_beyond_the_plan_are_let_in_and_keep_the_lists_balanced(survey):
    study = two_lists(survey, participants=3)
    for name in "abcdef":
        study.finish(study.start(platform_id=name).json())
    assert finished_by_list() == [3, 3]


def test_a_sixth_person_sent_to_a_snap_study_gets_a_pair(survey):
    study = survey(sets=5, distribution="snap", recruitment=PROLIFIC)
    assert [len(study.finish(study.start(platform_id=name).json())["trials"]) for name in "abcdef"] == [1] * 6


def test_the_cap_holds_for_those_whom_no_platform_is_known_to_have_sent(survey, owner):
    for platform, start in [("", {"platform_id": "b"}), ("prolific", {}), ("other", {})]:
        study = two_lists(survey, platform, participants=2)
        study.take(people=2)
        assert study.start(**start).json()["code"] == "full"
    study = two_lists(survey, "other", participants=2)
    assert owner.post(f"{study.url}sheets/", {"count": 2}).status_code == 201
    assert study.start().json()["code"] == "full"
    study = two_lists(survey, "other", participants=2)
    study.start()
    assert owner.post(f"{study.url}sheets/", {"count": 2}).json()["code"] == "full"


def test_the_page_refuses_only_those_who_could_neither_start_nor_resume(survey, owner, visitor):
    study = two_lists(survey, participants=2)
    for name in "ab":
        study.finish(study.start(platform_id=name).json())

    def refusal(name):
        return visitor.get(f"{study.link}?PROLIFIC_PID={name}").context["setup"]["refusal"]

    assert refusal("new") is None
    owner.post(f"{study.url}close/")
    assert (refusal("new"), refusal("a")) == ("closed", None)
    assert study.start(platform_id="new").json()["code"] == "closed"


@pytest.mark.parametrize(
    ("platform", "who", "query", "is_test"),
    [
        ("prolific", "visitor", PROLIFIC_PREVIEW, True),
        ("prolific", "visitor", PROLIFIC_SUBMISSION, False),
        ("prolific", "visitor", "?PROLIFIC_PID=5f3a", False),
        ("prolific", "stranger", PROLIFIC_SUBMISSION, False),
        ("prolific", "owner", PROLIFIC_SUBMISSION, True),
        ("connect", "owner", "?participantId=AB12", True),
        ("sona", "owner", "?shared", False),
        ("", "owner", "", False),
        ("", "visitor", "?test", True),
    ],
)
def test_which_visits_are_test_runs(survey, request, platform, who, query, is_test):
    page = request.getfixturevalue(who).get(two_lists(survey, platform).link + query)
    assert ("test" in page.context["setup"], "Test run:" in page.text) == (is_test, is_test)


def test_a_test_run_screens_and_stores_nothing(survey, owner):
    study = survey(participants=1, questions=[{"key": "native", "type": "yes-no", "admit": [True]}])
    run = study.start(test=True, background={"native": True})
    assert (run.status_code, list(run.json()), len(run.json()["trials"])) == (200, ["trials"], 4)
    assert study.start(test=True, background={"native": False}).json()["code"] == "screened"
    assert (Participant.objects.count(), Experiment.objects.get().participants_started) == (0, 0)
    study.take()
    assert study.start(test=True).status_code == 200
    owner.post(f"{study.url}close/")
    assert study.start(test=True).json()["code"] == "closed"


def test_a_test_run_shows_codes_only_to_an_editor_and_never_compressed(survey, owner, visitor):
    study = survey(recruitment=PROLIFIC, questions=[{"key": "native", "type": "yes-no", "admit": [True]}])
    viewer = signed_in("viewer@example.org")
    owner.post(f"{study.url}shares/", {"email": "viewer@example.org", "access": "viewer"})
    replies = [client.get(f"{study.link}?test").text for client in (visitor, viewer)]
    replies += [study.start(test=True, background={"native": native}).text for native in (True, False)]
    assert not any(code in reply for code in ("DONE123", "OUT456") for reply in replies)
    page = owner.get(f"{study.link}?test", headers={"Accept-Encoding": "gzip"})
    assert "Content-Encoding" not in page
    assert "DONE123" in page.text


def test_a_test_run_plays_recordings_while_the_survey_is_open(owner, visitor):
    url = f"/api/experiments/{owner.post('/api/experiments/', design()).json()['id']}/"
    for name in ("a.wav", "b.wav"):
        owner.post(f"{url}recordings/", {"files": SimpleUploadedFile(name, WAVE)}, "multipart")
    owner.patch(url, {"contrasts": [{"sets": [[{"text": "A.", "audio": "a.wav"}, {"text": "B.", "audio": "b.wav"}]]}]})
    slug = owner.post(f"{url}open/").json()["slug"]
    trials = visitor.post(f"/api/surveys/{slug}/participants/", {"consent": True, "test": True}).json()["trials"]
    recording = trials[0]["audio"][0]
    assert visitor.get(recording).getvalue() == WAVE
    owner.post(f"{url}close/")
    assert visitor.get(recording).status_code == 409


def test_sonas_secret_is_not_given_to_someone_with_no_id(survey, visitor):
    study = survey(recruitment={"platform": "sona", "completion": SONA_URL + "XXXX"})
    session = study.take()[0]
    assert visitor.get(f"/api/participants/{session['token']}/").json()["ending"] == {}
