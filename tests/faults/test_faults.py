"""Faults on both set-ups, with participants answering throughout. Run them with `pytest -m faults -s`."""

import sqlite3
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import psycopg
import pytest

from .. import services
from ..requirements import needs
from ..server import finished_analysis, wait_for
from ..studies import GAP, THAT, design
from .crowd import Crowd

pytestmark = pytest.mark.faults


@contextmanager
def small_disk():
    with tempfile.TemporaryDirectory() as folder:
        mounted = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder], capture_output=True)
        needs(mounted.returncode == 0, "needs root on Linux, to mount a small disk")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


class Scene:
    def __init__(self, server, disk):
        self.server = server
        self.disk = disk
        self.jobs = []
        document = design(16, [THAT, GAP], task="likert", distribution="latin-square", participants=10_000)
        self.study = server.survey(document)
        self.crowd = Crowd(self.study, 16)

    def state(self, job):
        try:
            return self.study.researcher.get(job).json()
        except httpx.TransportError:
            return {}

    def ask(self, route="analyses/", **body):
        job = self.study.researcher.post(self.study.url + route, json=body).json()["url"]
        self.jobs.append(job)
        return job

    def ends(self, job):
        wait_for(lambda: self.state(job).get("state") in ("done", "failed"))
        return self.state(job)

    def kill_workers_during(self, job):
        """They are frozen first, so that the job is known to be in their hands when they die."""
        while True:
            wait_for(lambda: self.state(job)["state"] == "running")
            workers = self.server.workers
            for worker in workers:
                worker.suspend()
            if self.state(job)["state"] == "running":
                break
            for worker in workers:
                worker.resume()
        for worker in workers:
            worker.kill()


def kill_the_web_processes(scene):
    for process in scene.server.web_processes:
        process.kill()


def kill_everything(scene):
    scene.ask()
    scene.server.kill()
    scene.server.start()


def kill_a_worker_mid_job(scene):
    job = scene.ask("plans/", runs=300, speakers=[24], sets=[16])
    scene.kill_workers_during(job)
    assert scene.ends(job)["state"] == "done"


def kill_every_worker_that_takes_a_job(scene):
    job = scene.ask("plans/", runs=10_000, speakers=[24], sets=[16])
    for _ in range(3):
        scene.kill_workers_during(job)
        wait_for(lambda: scene.state(job)["state"] != "running")
    assert "stopped 3 times" in scene.ends(job)["error"]
    scene.jobs.remove(job)  # the one job that may fail


def close_the_lid(scene):
    """Each sleep is longer than a lease."""
    job = scene.ask("plans/", runs=10_000, speakers=[24], sets=[8])
    processes = [scene.server.process, *scene.server.process.children(recursive=True)]
    for _ in range(2):
        wait_for(lambda: scene.state(job)["state"] == "running")
        for process in processes:
            process.suspend()
        time.sleep(13)
        for process in processes:
            process.resume()
        time.sleep(1)
    with closing(sqlite3.connect(scene.disk / "data/minijudge.sqlite3")) as connection:
        query = "SELECT interruptions FROM analysis_analysis WHERE id = ?"
        assert connection.execute(query, [scene.state(job)["id"]]).fetchone() == (0,)
    assert scene.study.researcher.delete(job).json()["state"] == "cancelled"
    scene.jobs.remove(job)


def restart_redis(scene):
    broker = scene.server.services[services.Redis]
    broker.kill()
    scene.crowd.carries_on(400)
    job = scene.ask()
    assert "can't be reached" in scene.state(job)["waiting_for"]
    broker.start()
    assert scene.ends(job)["state"] == "done"


def restart_postgresql(scene):
    job = scene.ask("plans/", runs=301, speakers=[24], sets=[16])
    wait_for(lambda: scene.state(job)["state"] == "running")
    database = scene.server.services[services.Postgres]
    database.kill()
    wait_for(lambda: scene.server.visitor.get("/healthz").status_code == 503)
    time.sleep(2)
    database.start()
    assert scene.ends(job)["state"] == "done"


def _make_the_next_answer_need_space(scene):
    """Both databases reuse their logs, and could go on for minutes on a full disk."""
    if database := scene.server.services.get(services.Postgres):
        with suppress(psycopg.Error), psycopg.connect(database.url) as connection:
            connection.execute("SELECT pg_switch_wal()")
    else:
        with suppress(sqlite3.Error), closing(sqlite3.connect(scene.disk / "data/minijudge.sqlite3")) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def fill_the_disk(scene):
    scene.ask("plans/", runs=302, speakers=[24], sets=[16])
    refused = scene.crowd.refused_answers
    ballast = scene.disk / "ballast"
    with open(ballast, "wb", buffering=0) as file:

        def answers_fail():
            _make_the_next_answer_need_space(scene)
            with suppress(OSError):
                while file.write(bytes(2**20)):
                    pass
            return scene.crowd.refused_answers > refused + 30

        wait_for(answers_fail, 60)
    assert "disk is full" in scene.study.start().json()["detail"]
    ballast.unlink()
    for service in scene.server.services.values():
        service.start()  # PostgreSQL stops if it can't write its log.


EVERYWHERE = [kill_the_web_processes, kill_everything, kill_a_worker_mid_job, fill_the_disk]
FAULTS = {
    "laptop": [*EVERYWHERE, kill_every_worker_that_takes_a_job, close_the_lid],
    "server": [*EVERYWHERE, restart_redis, restart_postgresql],
}


@pytest.mark.parametrize("set_up", FAULTS)
def test_no_acknowledged_answer_is_lost_or_doubled(set_up, tmp_path):
    needs(set_up == "laptop" or services.AVAILABLE, "needs PostgreSQL and Redis")
    with small_disk() as disk, services.running(set_up, disk, tmp_path) as server:
        scene = Scene(server, disk)
        crowd = scene.crowd
        try:
            crowd.carries_on(400)
            for fault in FAULTS[set_up]:
                started = time.monotonic()
                before = crowd.refusals.copy()
                fault(scene)
                crowd.carries_on()
                retried = dict(crowd.refusals - before)
                print(f"\n{set_up}, {fault.__name__}: {time.monotonic() - started:.0f} s, retried {retried}", end="")
            crowd.finish()
        finally:
            crowd.abandoned = True

        rows = scene.study.rows("?platform_ids=1&verbatim=1")
        stored = Counter((row["platform_id"], row["order"], row["sentence"], row["response"]) for row in rows)
        lists = Counter({row["participant"]: row["list"] for row in rows}.values())
        print(f"\n{set_up}: {len(rows):,} answers stored, {crowd.acknowledged.total():,} acknowledged; {lists}")
        assert stored == crowd.acknowledged
        assert {row["status"] for row in rows} == {"complete"}
        assert scene.study.researcher.get(f"{scene.study.url}participants/").json()["count"] == crowd.finished
        assert max(lists.values()) - min(lists.values()) <= 1
        assert not crowd.unexpected
        for job in scene.jobs:
            assert scene.ends(job)["error"] is None
        assert finished_analysis(scene.study)["contrasts"][0]["participants"] == crowd.finished
        assert scene.study.slug not in server.log
