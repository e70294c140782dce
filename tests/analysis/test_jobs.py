from datetime import timedelta

import pytest
from django.utils import timezone

from analysis.jobs import requesting, running
from analysis.models import Analysis


def ask(study):
    return study.researcher.post(f"{study.url}analyses/").json()


def lapse():
    Analysis.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def test_unchanged_data_is_analysed_once(survey, sent, django_capture_on_commit_callbacks):
    study = survey()
    study.take()
    with django_capture_on_commit_callbacks(execute=True):
        first = ask(study)
        study.answer(study.start().json(), 1, 1)
        assert ask(study)["url"] == first["url"]
    assert (first["state"], sent) == ("queued", [first["id"]])
    study.take()
    assert ask(study)["url"] != first["url"]


def test_a_job_delivered_twice_runs_once(survey, monkeypatch):
    calls = []
    monkeypatch.setitem(running.RUNNERS, "results", lambda job, report: calls.append(job.pk) or report(1) or {})
    pk = ask(survey())["id"]
    running.run_job(pk)
    running.run_job(pk)
    assert calls == [pk]


def test_a_killed_job_runs_again_but_not_for_ever(survey, sent):
    pk = ask(survey())["id"]
    for _ in range(3):
        assert running._claim(pk)
        running.resend_lapsed_jobs()
        assert Analysis.objects.get().state == "running"
        lapse()
        running.resend_lapsed_jobs()
        running.resend_lapsed_jobs()
    assert sent == [pk, pk]
    assert "stopped 3 times" in Analysis.objects.get(state="failed").error


def test_a_failed_job_says_why_and_can_be_tried_again(survey, owner, monkeypatch):
    study = survey()
    monkeypatch.setitem(running.RUNNERS, "results", lambda job, report: 1 / 0)
    running.run_job(ask(study)["id"])
    assert b"ZeroDivisionError" in owner.get(f"/experiments/{study.id}/results/").content
    assert ask(study)["state"] == "queued"


def test_a_job_outlasts_a_broker_that_is_down(survey, sent, django_capture_on_commit_callbacks):
    with pytest.MonkeyPatch.context() as patch, django_capture_on_commit_callbacks(execute=True):
        patch.setattr(requesting.app, "send_task", lambda *_, **__: (_ for _ in ()).throw(ConnectionError()))
        pk = ask(survey())["id"]
    lapse()
    running.resend_lapsed_jobs()
    assert sent == [pk]


def test_a_lease_that_lapsed_while_the_computer_slept_is_left_to_its_worker(survey, sent):
    pk = ask(survey())["id"]
    lease = running.Lease(running._claim(pk))
    for _ in range(4):
        lapse()
        running.resend_lapsed_jobs()
        assert lease.update(lease_until=timezone.now() + requesting.LEASE)
        running.resend_lapsed_jobs()
    assert (sent, Analysis.objects.get().interruptions) == ([], 0)


def test_only_the_newest_job_runs_and_every_poll_ends_with_its_result(survey):
    study = survey()
    jobs = []
    for _ in range(3):
        study.take()
        jobs.append(ask(study))
    for job in jobs:
        running.run_job(job["id"])
    assert list(Analysis.objects.order_by("pk").values_list("claims", flat=True)) == [0, 0, 1]
    assert [study.researcher.get(job["url"]).json()["result"]["participants"] for job in jobs] == [3, 3, 3]
    assert "3 speakers" in study.researcher.get(f"/experiments/{study.id}/results/{jobs[0]['id']}/").text


def test_one_result_is_stored_and_its_downloads_last_until_the_next_is_ready(survey, results):
    study = survey()
    study.take()
    results(study)
    paragraphs = ask(study)["url"] + "paragraphs.txt"
    study.take()
    ask(study)
    assert "covers 1 participant" in study.researcher.get(paragraphs).text
    results(study)
    assert "covers 2 participants" in study.researcher.get(paragraphs).text
    assert Analysis.objects.filter(result__isnull=False).count() == 1


def test_undoing_an_exclusion_brings_the_earlier_result_back(survey, results):
    study = survey()
    study.take(people=3)
    exclusion = f"{study.url}participants/1/exclusion/"
    before = results(study)
    study.researcher.put(exclusion, {"reason": "Knew"}, format="json")
    assert results(study)["participants"] == 2
    study.researcher.delete(exclusion)
    assert results(study) == before


def test_a_poll_outlasts_a_withdrawal(survey):
    study = survey()
    sessions = study.take(people=2)
    url = ask(study)["url"]
    study.visitor.delete(f"/api/participants/{sessions[0]['token']}/")
    running.run_job(study.researcher.get(url).json()["id"])
    assert study.researcher.get(url).json()["result"]["participants"] == 1


def test_a_superseded_job_stops_at_its_next_report(survey):
    study = survey()
    lease = running.Lease(running._claim(ask(study)["id"]))
    lease.report(0.5)
    study.take()
    ask(study)
    with pytest.raises(running.LeaseLost):
        lease.report(0.6)


def test_deleting_an_experiment_cancels_its_jobs_and_restoring_it_loses_nothing(survey, results):
    study = survey()
    study.take()
    pk = ask(study)["id"]
    study.researcher.delete(study.url)
    running.cancel_jobs_of_deleted_experiments()
    running.run_job(pk)
    assert Analysis.objects.get().state == "cancelled"
    study.researcher.post(f"{study.url}restore/")
    assert results(study)["participants"] == 1


def test_a_short_job_runs_while_a_long_one_does_and_long_ones_take_turns(survey, sent, monkeypatch):
    short = survey()
    long = survey()
    short.take()
    long.take(people=2)
    monkeypatch.setattr(requesting, "MOST_JUDGMENTS_IN_SHORT_JOB", 4)
    plan = short.researcher.post(f"{short.url}plans/").json()
    seen = {}

    def while_planning(job, report):
        for name, study in (("short", short), ("long", long)):
            running.run_job(ask(study)["id"])
            seen[name] = ask(study)["state"]
        Analysis.objects.update(created_at=timezone.now() - timedelta(minutes=1))
        seen["page"] = "another large job" in long.researcher.get(f"/experiments/{long.id}/results/").text
        return {}

    monkeypatch.setitem(running.RUNNERS, "power", while_planning)
    running.run_job(plan["id"])
    assert seen == {"short": "done", "long": "queued", "page": True}
    assert sent == [ask(long)["id"]]
