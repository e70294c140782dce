"""Backups, and data from earlier versions. data-folder-1.zip holds simulated answers, and must never be remade."""

import csv
import io
import json
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from django.db.migrations.loader import MigrationLoader

import experiments.migrations

from ..server import Server, finished_analysis, wait_for
from ..studies import WAVE, design

STORED = Path(__file__).with_name("data-folder-1.zip")
EXPECTED = json.loads(zipfile.Path(STORED, "expected.json").read_text("utf-8"))


def laptop(folder):
    """On SQLite, whichever database the other tests use."""
    folder.mkdir()
    return Server(folder, DATABASE_URL="", REDIS_URL="")


def unpack_stored_data(server):
    with zipfile.ZipFile(STORED) as stored:
        stored.extractall(server.folder)


def earlier_data(output_of_restore):
    """The path at the end of “What was here before is in …”."""
    return output_of_restore.splitlines()[0].split()[-1]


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
        unpack_stored_data(old)
        by_hand = succeeds(old, "backup")
        assert_whole(old.start())
        [automatic] = (old.folder / "data/backups").iterdir()
        assert str(automatic) in old.log
        assert "tone.wav" in new.run("restore", str(automatic)).stderr  # Its audio stays in its own data folder.
        succeeds(new, "restore", by_hand, "--replace")
        assert_whole(new.start())


def add_migration(folder, name, after, operations):
    (folder / f"{name}.py").write_text(
        "from django.db import migrations\n"
        "class Migration(migrations.Migration):\n"
        f"    dependencies = {after!r}\n"
        f"    operations = [{operations}]\n"
    )


def names_in(backup):
    with zipfile.ZipFile(backup) as file:
        return file.namelist()


def test_backups_go_on_when_migrations_rename_the_recordings(tmp_path):
    migrations = tmp_path / "later_migrations"
    shutil.copytree(Path(experiments.migrations.__file__).parent, migrations)
    (tmp_path / "later_settings.py").write_text(
        "from minijudge_web.settings import *\nMIGRATION_MODULES = {'experiments': 'later_migrations'}\n"
    )
    latest = MigrationLoader(None).graph.leaf_nodes()
    add_migration(migrations, "clip", latest, "migrations.RenameModel('Recording', 'Clip')")
    back_again = "migrations.RenameModel('Clip', 'Recording'), migrations.AlterModelTable('Recording', 'sounds')"
    add_migration(migrations, "sounds", [("experiments", "clip")], back_again)
    add_migration(migrations, "afterwards", [("experiments", "sounds")], "")

    with Server(tmp_path, DATABASE_URL="", REDIS_URL="", DJANGO_SETTINGS_MODULE="later_settings") as server:
        unpack_stored_data(server)
        for migration in ("clip", "sounds", "afterwards"):
            by_hand = succeeds(server, "backup", f"before-{migration}.zip")
            assert any(name.startswith("audio/") for name in names_in(by_hand))
            succeeds(server, "manage", "migrate", "experiments", migration)
            [automatic] = (tmp_path / "data/backups").iterdir()
            assert names_in(automatic) == ["minijudge.sqlite3"]
            automatic.unlink()


def test_a_backup_of_a_busy_site_is_consistent_and_has_its_audio(tmp_path):
    with Server(tmp_path) as server, laptop(tmp_path / "copy") as copy:
        study = server.start().survey(design(participants=5000))
        draft = study.researcher.post("/api/experiments/", json=design()).json()["id"]
        recordings = f"/api/experiments/{draft}/recordings/"
        study.researcher.post(recordings, files={"files": ("a.wav", WAVE)})
        study.take(people=6)
        before = study.rows()
        done = threading.Event()

        def keep_answering():
            while not done.is_set():
                study.take()

        people = threading.Thread(target=keep_answering)
        people.start()
        backup = Path(succeeds(server, "backup"))
        done.set()
        people.join()
        assert backup.stat().st_mode & 0o077 == 0
        succeeds(copy, "restore", backup)
        study.researcher.base_url = copy.start().url
        rows = study.rows()
        assert len(rows) > len(before)
        assert rows[: len(before)] == before
        assert {row["status"] for row in rows[:-4]} == {"complete"}
        key = study.researcher.get(recordings).json()[0]["key"]
        assert study.researcher.get(f"{recordings}{key}/").content == WAVE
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
            assert ended.returncode == 2
            assert cause in ended.stderr
        server.kill()
        replaced = earlier_data(wait_for(lambda: server.run("restore", backup, "--replace").stdout))
        server.start()
        assert study.rows() == []
        server.kill()
        wait_for(lambda: server.run("restore", replaced, "--replace").stdout)
        server.start()
        assert len(study.rows()) == 4


def test_a_damaged_database_can_be_replaced(tmp_path):
    with laptop(tmp_path / "site") as server:
        unpack_stored_data(server)
        backup = succeeds(server, "backup", "nightly/")
        damaged = b"damaged" * 999
        (server.folder / "data/minijudge.sqlite3").write_bytes(damaged)
        kept = earlier_data(succeeds(server, "restore", backup, "--replace"))
        assert Path(kept).read_bytes() == damaged
        assert_whole(server.start())


@pytest.mark.parametrize(
    ("fault", "explanation"),
    [("cut short", "damaged"), ("an archive", "home page"), ("not a database", "damaged"), ("later", "Upgrade")],
)
def test_a_file_that_cannot_be_restored_says_why(tmp_path, fault, explanation):
    database = tmp_path / "minijudge.sqlite3"
    path = tmp_path / "backup.zip"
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
    assert ended.returncode == 2
    assert ended.stderr.count("\n") == 1
    assert explanation in ended.stderr
