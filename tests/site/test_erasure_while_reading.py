"""SQLite's log can't be emptied while something reads the database, as a backup or a long download does."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from ..server import Server, wait_for
from ..studies import design

# The real command, but its copying waits part-way, with the database open for reading, until a line is typed.
SLOW_BACKUP = """
import glob, os
from django.db.backends.signals import connection_created
from minijudge_web.cli import main

def wait_once_copying():
    if not waited and any(map(os.path.getsize, glob.glob(".unfinished-*/minijudge.sqlite3-journal"))):
        waited.append(True)
        print("copying", flush=True)
        input()

def watch(connection, **_):
    connection.connection.set_progress_handler(wait_once_copying, 1)

waited = []
connection_created.connect(watch)
main()
"""


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path, DATABASE_URL="", REDIS_URL="", MINIJUDGE_WORKERS="0") as server:
        yield server.start()


@pytest.fixture
def withdraw(server):
    study = server.survey(design())
    token = study.finish(study.start(platform_id="TRACEABLE").json())["token"]
    return lambda: server.visitor.delete(f"/api/participants/{token}/").raise_for_status()


def traces(server):
    return [path.name for path in (server.folder / "data").glob("*.sqlite3*") if b"TRACEABLE" in path.read_bytes()]


def start_reading(server):
    reader = sqlite3.connect(server.folder / "data/minijudge.sqlite3", isolation_level=None)
    reader.execute("BEGIN")
    reader.execute("SELECT count(*) FROM surveys_participant").fetchall()
    return closing(reader)


def test_what_is_erased_during_a_backup_is_gone_when_it_ends(server, withdraw):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", SLOW_BACKUP, "backup"]
    with subprocess.Popen(command, env=server.environment, cwd=server.folder, **pipes) as backup:
        assert backup.stdout.readline() == "copying\n"
        withdraw()
        assert traces(server)
        for process in server.process.children():
            process.suspend()  # So that only the backup can empty the log.
        backup.communicate("\n")
    assert backup.returncode == 0
    assert not traces(server)


def test_what_is_erased_during_any_long_read_goes_soon_after_it(server, withdraw):
    with start_reading(server) as reader:
        withdraw()
        reader.execute("COMMIT")
        wait_for(lambda: not traces(server), 10)


def test_what_is_erased_just_before_stopping_is_gone_afterwards(server, withdraw):
    with start_reading(server) as reader:
        withdraw()
        web_processes = server.web_processes
        server.process.terminate()
        wait_for(lambda: not any(process.is_running() for process in web_processes), 30)
        reader.execute("COMMIT")
        server.process.wait(30)
        assert not traces(server)
