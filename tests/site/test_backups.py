"""Backups, and data from earlier versions. data-folder-1.zip holds simulated answers, and must never be remade."""

import csv
import io
import json
import sqlite3
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from ..server import Server, finished_analysis, wait_for
from ..studies import WAVE, design

STORED = Path(__file__).with_name("data-folder-1.zip")
EXPECTED = json.loads(zipfile.Path(STORED, "expected.json").read_text("utf-8"))


def laptop(folder):
    """On SQLite, whichever database the other tests use."""
    folder.mkdir()
    return Server(folder, DATABASE_URL="", REDIS_URL="")


def succeeds(server, *arguments):
    ended = server.run(*map(str, arguments))
    assert ended.returncode == 0, ended.stderr
    return ended.stdout.strip()


def assert_same_but_for_later_columns(found, stored):
    if found != stored:
        stored_rows = list(csv.reader(io.StringIO(stored)))
        assert [row[: len(stored_rows[0])] for row in csv.reader(io.StringIO(found))] == stored_rows


def assert_whole(server):
    with httpx.Client(
        base_url=server.url, headers={"Authorization": f"Token {EXPECTED['token']}"}, trust_env=False
    ) as client:
        for url, content in EXPECTED["downloads"].items():
            assert_same_but_for_later_columns(client.get(url).content.decode("utf-8-sig"), content)
        assert len(client.get(EXPECTED["recording"]).content) == 444
        assert "Simulated 島 ratings" in client.get(EXPECTED["stored_result"] + "report.html", timeout=120).text
        assert client.get("/api/experiments/1/").json()["created_at"].startswith("2027-01-02T12:59")
        assert client.post(EXPECTED["deleted"] + "restore/").status_code == 200
        assert client.post("/api/experiments/", json=design()).json()["id"] == 5
    assert server.visitor.put(f"/api/participants/{EXPECTED['unfinished']}/answers/2/", json={"value": 1}).is_success


def test_stored_data_opens_whole_after_a_backup_that_restores_too(tmp_path):
    with laptop(tmp_path / "old") as old, Server(tmp_path) as new:
        with zipfile.ZipFile(STORED) as stored:
            stored.extractall(old.folder)
        by_hand = succeeds(old, "backup")
        assert_whole(old.start())
        [automatic] = (old.folder / "data/backups").iterdir()
        assert str(automatic) in old.log
        assert "tone.wav" in new.run("restore", str(automatic)).stderr  # Its audio stays in its own data folder.
        succeeds(new, "restore", by_hand, "--replace")
        assert_whole(new.start())


def test_a_backup_of_a_busy_site_is_consistent_and_has_its_audio(tmp_path):
    with Server(tmp_path) as server, laptop(tmp_path / "copy") as copy:
        study, done = server.start().survey(design(participants=5000)), threading.Event()
        draft = f"/api/experiments/{study.researcher.post('/api/experiments/', json=design()).json()['id']}/recordings/"
        study.researcher.post(draft, files={"files": ("a.wav", WAVE)})
        study.take(people=6)
        before = study.rows()

        def keep_answering():
            while not done.is_set():
                study.take()

        (people := threading.Thread(target=keep_answering)).start()
        backup = Path(succeeds(server, "backup"))
        done.set()
        people.join()
        assert backup.stat().st_mode & 0o077 == 0
        succeeds(copy, "restore", backup)
        study.researcher.base_url = copy.start().url
        rows = study.rows()
        assert rows[: len(before)] == before != rows
        assert {row["status"] for row in rows[:-4]} == {"complete"}
        assert study.researcher.get(f"{draft}{study.researcher.get(draft).json()[0]['key']}/").content == WAVE
        assert finished_analysis(study)["contrasts"][0]["participants"] >= 6


def test_restoring_never_destroys_data(tmp_path):
    with Server(tmp_path) as server:
        assert "has no data" in server.run("backup").stderr
        study = server.start().survey(design())
        backup = succeeds(server, "backup", "early.zip")
        study.take()
        for arguments, cause in [
            (["backup", backup], "replaces nothing"),
            (["restore", backup], "add --replace"),
            (["restore", backup, "--replace"], "is running"),
        ]:
            ended = server.run(*arguments)
            assert (ended.returncode, cause in ended.stderr) == (2, True)
        server.kill()
        replaced = wait_for(lambda: server.run("restore", backup, "--replace").stdout).splitlines()[0].split()[-1]
        server.start()
        assert study.rows() == []
        server.kill()
        wait_for(lambda: server.run("restore", replaced, "--replace").stdout)
        server.start()
        assert len(study.rows()) == 4


def test_a_damaged_database_can_be_replaced(tmp_path):
    with laptop(tmp_path / "site") as server:
        with zipfile.ZipFile(STORED) as stored:
            stored.extractall(server.folder)
        backup = succeeds(server, "backup", "nightly/")
        (server.folder / "data/minijudge.sqlite3").write_bytes(b"damaged" * 999)
        assert Path(succeeds(server, "restore", backup, "--replace").splitlines()[0].split()[-1]).stat().st_size == 6993
        assert_whole(server.start())


@pytest.mark.parametrize("fault", ["cut short", "an archive", "not a database", "later"])
def test_a_file_that_cannot_be_restored_says_why(tmp_path, fault):
    database, path = tmp_path / "minijudge.sqlite3", tmp_path / "backup.zip"
    database.write_bytes(zipfile.Path(STORED, "data/minijudge.sqlite3").read_bytes())
    with closing(sqlite3.connect(database, isolation_level=None)) as file:
        file.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('surveys', '9999_later', '2099-01-01')"
        )
    with zipfile.ZipFile(path, "w") as backup:
        name = "README.md" if fault == "an archive" else database.name
        backup.writestr(name, b"text" * 500 if fault == "not a database" else database.read_bytes())
    if fault == "cut short":
        path.write_bytes(path.read_bytes()[:5000])
    with Server(tmp_path) as server:
        ended = server.run("restore", str(path))
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert {"an archive": "home page", "later": "Upgrade"}.get(fault, "damaged") in ended.stderr
