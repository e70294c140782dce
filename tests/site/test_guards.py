"""What the site does for a proxy, a class, a script and a full disk."""

import errno
import logging
import os
import shutil
from collections import Counter
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.test import RequestFactory
from django.utils import timezone

from experiments.rates.counting import source_of
from minijudge_web import environment
from minijudge_web.guards.logs import WithoutSecrets
from surveys.models import Participant
from surveys.taking import enrolment

from ..server import Server
from ..studies import GAP, THAT, design

PUBLIC = "https://judge.example.edu"


@pytest.fixture(scope="module")
def public_site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("public"), MINIJUDGE_PUBLIC_URL=PUBLIC) as server:
        yield server.start()


def start_from(study, address):
    return study.visitor.post(f"/api/surveys/{study.slug}/participants/", {"consent": True}, REMOTE_ADDR=address)


def test_the_deployment_check_is_clean(public_site):
    checked = public_site.run("manage", "check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in checked.stdout, checked.stderr


@pytest.mark.parametrize(
    "passed_on",
    [
        {},
        {"Host": "judge.example.edu"},
        {"Host": "judge.example.edu", "X-Forwarded-Proto": "https"},
        {"X-Forwarded-For": "203.0.113.9"},
        {"Host": "web:8000", "X-Forwarded-Host": "judge.example.edu"},
    ],
)
def test_the_public_url_is_all_that_a_proxy_needs(public_site, passed_on):
    page = public_site.visitor.get("/sign-in/", headers=passed_on)
    assert "Secure" in page.headers["Set-Cookie"]
    assert ("Strict-Transport-Security" in page.headers) == bool(passed_on)
    secret = page.cookies["minijudge_csrf"]
    headers = passed_on | {"Origin": PUBLIC, "Cookie": f"minijudge_csrf={secret}"}
    form = {"csrfmiddlewaretoken": secret, "username": "a@example.org", "password": "b"}
    assert "password is wrong" in public_site.visitor.post("/sign-in/", data=form, headers=headers).text
    study = public_site.survey(design())
    assert study.link.startswith(PUBLIC)
    job = study.researcher.post(f"{study.url}analyses/", headers=passed_on).json()
    assert job["url"].startswith(PUBLIC if passed_on else public_site.url)


def test_plain_http_from_outside_is_redirected(public_site):
    reply = public_site.visitor.get("/sign-in/", headers={"X-Forwarded-Proto": "http"})
    assert reply.headers["Location"] == f"{PUBLIC}/sign-in/"
    assert public_site.visitor.get("/healthz", headers={"Host": "rebound.example"}).status_code == 400


def test_a_source_is_what_the_proxy_saw_and_never_what_a_client_claims(settings):
    def source(peer, forwarded=""):
        return source_of(RequestFactory().get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded))

    settings.SECRET_KEY = "fixed, since two addresses can share a group"
    assert source("127.0.0.1", "8.8.8.8") == source("127.0.0.1")
    settings.PUBLIC_URL = PUBLIC
    assert source("127.0.0.1", "1.1.1.1, 8.8.8.8") == source("8.8.8.8") == source("8.8.8.8", "1.1.1.1")
    assert source("::ffff:8.8.8.8") == source("8.8.8.8") != source("8.8.4.4")
    assert source("2001:db8::1") == source("2001:db8::2") != source("2001:db8:1::1")


def test_a_hall_of_500_behind_one_address_meets_no_limit(survey):
    study = survey(sets=4, factors=[THAT, GAP], distribution="latin-square", participants=500)
    assert {study.start().status_code for _ in range(500)} == {201}
    assert set(Counter(lists[0] for lists in Participant.objects.values_list("lists", flat=True)).values()) == {125}


def test_a_script_holds_places_for_minutes_and_then_keeps_nobody_out(survey):
    study = survey(participants=4)
    script = "198.51.100.1"
    person = "203.0.113.9"
    assert [start_from(study, script).status_code for _ in range(5)] == [201] * 4 + [409]
    Participant.objects.update(started_at=timezone.now() - timedelta(minutes=11))
    assert [start_from(study, script).status_code for _ in range(5)] == [201] * 4 + [409]
    assert [start_from(study, person).status_code for _ in range(5)] == [201] * 4 + [409]


def test_a_class_that_waits_after_consenting_keeps_its_lists(survey):
    study = survey(sets=4, factors=[THAT, GAP], distribution="latin-square", participants=8)
    for _ in range(8):
        study.start()
        Participant.objects.update(started_at=timezone.now() - timedelta(minutes=15))
    assert sorted(Participant.objects.values_list("place", flat=True)) == list(range(8))


def test_answering_slowly_holds_a_place_for_two_hours_at_most(survey):
    study = survey(participants=1)
    study.answer(study.start().json(), 1, 1)
    for minutes, status in [(110, 409), (121, 201)]:
        Participant.objects.update(started_at=timezone.now() - timedelta(minutes=minutes))
        assert study.start().status_code == status


def test_starts_from_one_source_are_bounded(survey, monkeypatch):
    monkeypatch.setattr(enrolment, "SPARE_STARTS", 3)
    study = survey(participants=2, questions=[{"key": "native", "type": "yes-no", "admit": [True]}])
    statuses = [study.start(background={"native": False}).status_code for _ in range(9)]
    assert statuses == [409] * 7 + [429] * 2
    assert Participant.objects.count() == 7
    assert start_from(study, "203.0.113.9").status_code == 201


def test_someone_with_no_account_can_send_one_megabyte(survey, visitor, owner):
    study = survey()
    padding = {"padding": "x" * 2**20}
    assert "at most 1 MB" in study.start(**padding).json()["detail"]
    assert visitor.post("/sign-in/", padding, format="multipart").status_code == 413
    assert owner.post("/api/experiments/", padding).status_code == 400
    assert owner.post("/api/experiments/", {}, CONTENT_LENGTH=str(52 * 2**20)).status_code == 413


def test_the_last_of_the_disk_is_kept_for_answers(survey, monkeypatch):
    study = survey()
    session = study.start().json()
    disk = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk._replace(total=2**36, free=2**20))
    assert "disk is full" in study.start().json()["detail"]
    study.finish(session)
    assert len(study.rows()) == 4
    assert study.researcher.post(f"{study.url}close/").status_code == 200


@pytest.mark.parametrize(
    ("error", "status"), [(OperationalError(), 503), (OSError(errno.ENOSPC, "No space"), 507), (KeyError(), 500)]
)
def test_a_failure_is_named_and_logged_without_its_token(survey, monkeypatch, caplog, error, status):
    def fail(*_):
        raise error

    study = survey()
    session = study.start().json()
    study.visitor.raise_request_exception = False
    monkeypatch.setattr("surveys.web.participant_api.store_answer", fail)
    reply = study.answer(session, 1, 1)
    assert reply.status_code == status
    assert reply.json()["detail"]
    [formatter] = [one.formatter for one in logging.root.handlers if isinstance(one.formatter, WithoutSecrets)]
    logged = formatter.format(caplog.records[-1])
    assert "/api/participants/***/answers/1/" in logged
    assert session["token"] not in logged


@pytest.mark.parametrize(
    "line", ["/welcome/SECRET/", "/password/set/MQ/SECRET/", "/s/SECRET/", "redis://:SECRET@queue"]
)
def test_no_secret_path_is_logged(line):
    assert "SECRET" not in WithoutSecrets().format(logging.makeLogRecord({"msg": line}))


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_data_folder_made_by_hand_becomes_private(tmp_path, monkeypatch):
    tmp_path.chmod(0o755)
    monkeypatch.setenv("MINIJUDGE_DATA_DIR", str(tmp_path))
    assert environment.data_folder().stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    ("name", "value"),
    [("MINIJUDGE_WORKERS", "many"), ("MINIJUDGE_MAIL_URL", "mail.example.edu"), ("MINIJUDGE_SIGN_UP", "example.edu")],
)
def test_a_bad_setting_is_named(tmp_path, name, value):
    with Server(tmp_path, **{name: value}) as server:
        ended = server.run("token", "a@example.org")
    assert ended.returncode == 2
    assert ended.stderr.startswith(f"minijudge: {name}")
