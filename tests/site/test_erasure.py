"""What is deleted can come back for 30 days, and what is erased is gone from the disk."""

import os
import time
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from analysis.models import Analysis
from experiments.models import Experiment, Recording
from experiments.storage.recordings import stored_audio
from minijudge_web.safekeeping.backups import automatic_folder
from minijudge_web.safekeeping.housekeeping import tidy_up
from surveys.models import Participant, Trial

from ..server import Server, finished_analysis
from ..studies import WAVE, design


def deleted_ago(pk, days):
    Experiment.objects.filter(pk=pk).update(deleted_at=timezone.now() - timedelta(days=days))


def age(path, days):
    then = time.time() - days * 86_400
    os.utime(path, (then, then))


def file_aged(path, days):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    age(path, days)
    return path


def test_a_deletion_can_be_undone_for_30_days_and_is_then_final(survey, results, owner):
    study = survey()
    other = survey()
    study.take(people=2)
    other.take()
    results(study)
    deleted_ago(study.id, 29.9)
    tidy_up()
    assert "Erased for good on" in owner.get("/").text
    assert owner.post(f"{study.url}restore/").status_code == 200
    assert len(study.rows()) == 8
    deleted_ago(study.id, 30.1)
    assert owner.post(f"{study.url}restore/").status_code == 404
    tidy_up()
    assert Experiment.objects.count() == 1
    assert Participant.objects.count() == 1
    assert Trial.objects.count() == 4
    assert not Analysis.objects.exists()


def test_audio_goes_with_the_last_experiment_that_uses_it(owner):
    first = owner.post("/api/experiments/", design()).json()["id"]
    owner.post(f"/api/experiments/{first}/recordings/", {"files": SimpleUploadedFile("a.wav", WAVE)}, "multipart")
    file = stored_audio(Recording.objects.get().digest)
    age(file, 40)
    second = owner.post(f"/api/experiments/{first}/duplicate/").json()["id"]
    for pk, stays in [(first, True), (second, False)]:
        deleted_ago(pk, 31)
        tidy_up()
        assert file.exists() == stays


def test_housekeeping_removes_only_its_own_old_files(db):
    backups = automatic_folder()
    kept = [
        file_aged(backups / "minijudge-mine.zip", days=31),
        file_aged(stored_audio("of-another-database"), days=31),
        file_aged(backups / "before-migrating-2.zip", days=29),
    ]
    removed = [
        file_aged(backups / "before-migrating-1.zip", days=31),
        file_aged(backups / ".unfinished-1", days=31),
    ]
    tidy_up()
    assert all(path.exists() for path in kept)
    assert not any(path.exists() for path in removed)


def test_nothing_is_purged_before_the_database_is_migrated(survey):
    deleted_ago(survey().id, 90)
    MigrationRecorder.Migration.objects.filter(name="0003_restart_undo_period").delete()
    tidy_up()
    assert Experiment.objects.exists()


def test_anonymising_waits_for_answers_and_leaves_no_typed_text(survey, owner):
    study = survey(questions=[{"key": "home", "type": "text", "text": "Where?"}])
    session = study.start(background={"home": "TRACEABLE"}).json()
    owner.patch(study.url, {"questions": [{"key": "home", "type": "choice", "text": "Where?", "options": ["N", "S"]}]})
    owner.post(f"{study.url}close/")
    assert "still answering" in owner.post(f"{study.url}anonymise/").text
    study.finish(session)
    owner.put(f"{study.url}participants/1/exclusion/", {"reason": "Is TRACEABLE"})
    assert owner.post(f"{study.url}anonymise/").status_code == 204
    assert list(Participant.objects.values_list("background", "exclusion")) == [({}, "by the researcher")]


@pytest.mark.parametrize(("method", "erase"), [("DELETE", "participants/1/"), ("POST", "anonymise/")])
def test_erasure_reaches_results_and_every_file(tmp_path, method, erase):
    with Server(tmp_path) as server:
        study = server.start().survey(design())
        study.finish(study.start(platform_id="TRACEABLE", background={"native_language": "TRACEABLE"}).json())
        study.take()
        finished_analysis(study)
        job = study.researcher.post(f"{study.url}analyses/").json()["url"]
        study.researcher.post(f"{study.url}close/")
        assert study.researcher.request(method, study.url + erase).status_code == 204
        assert study.researcher.get(job).status_code == 404
        assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"TRACEABLE" in path.read_bytes()]
