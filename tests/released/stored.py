"""The stored files, and ways to compare today's output with theirs. Nothing here may import the application."""

import csv
import io
import json
import tempfile
import zipfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx

from .. import services
from ..requirements import needs
from ..server import Server, wait_for

FOLDER = Path(__file__).parent
SURVEYS = ["likert", "forced-choice", "listening", "corrected", "slider", "snap"]
IMPORTS = ["likert-import", "forced-choice-import"]
TABLES = ["judgments.csv", "participants.csv", "materials.csv"]


def member(zip_name, name):
    return zipfile.Path(FOLDER / zip_name, name).read_bytes()


def released(name):
    """What the release served, such as “likert/judgments.csv”."""
    return member("expected.zip", name)


def released_json(name):
    return json.loads(released(name))


INDEX = released_json("index.json")


def address_of(name):
    return f"/api/experiments/{INDEX['experiments'][name]['id']}/"


def client_with(server, token):
    return httpx.Client(base_url=server.url, headers={"Authorization": f"Token {token}"}, timeout=120, trust_env=False)


def succeeded(response):
    assert response.is_success, f"{response.url} gave {response.status_code}: {response.text[:500]}"
    return response


@contextmanager
def upgraded(source):
    """Today's server on the released data, with the researcher's client as `owner`."""
    with ExitStack() as stack:
        # Not pytest's folder, which PostgreSQL's own user may not enter.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="minijudge-released-")))
        database_url = ""
        if source == "backup on PostgreSQL":
            needs(services.POSTGRES, "needs PostgreSQL")
            folder.chmod(0o755)
            postgres = services.Postgres(folder / "postgres")
            stack.callback(postgres.kill)
            database_url = postgres.start().url
        server = stack.enter_context(Server(folder, DATABASE_URL=database_url, REDIS_URL=""))
        if source == "data folder":
            with zipfile.ZipFile(FOLDER / "data-folder.zip") as data_folder:
                data_folder.extractall(folder)
        else:
            restoring = server.run("restore", str(FOLDER / "backup.zip"))
            assert restoring.returncode == 0, restoring.stderr
        server.owner = stack.enter_context(client_with(server, INDEX["owner_token"]))
        yield server.start()


def download(client, address, table):
    return succeeded(client.get(f"{address}{table}?platform_ids=1")).content


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def assert_same_table(found, earlier, dropped=()):
    """Every earlier column has the same values, in the same rows. There may be new columns."""
    found_rows = rows_of(found)
    earlier_rows = rows_of(earlier)
    assert len(found_rows) == len(earlier_rows) > 0
    columns = [column for column in earlier_rows[0] if column not in dropped]
    # Scripts may count columns. The platform's ID is always last, so new columns come before it.
    in_place = [column for column in columns if column != "platform_id"]
    assert [column for column in found_rows[0] if column not in dropped][: len(in_place)] == in_place
    for column in columns:
        assert [row[column] for row in found_rows] == [row[column] for row in earlier_rows], column


def assert_contains(found, earlier, path="JSON"):
    """Every earlier key and value is still there. There may be new keys, at any depth."""
    if isinstance(earlier, dict):
        assert isinstance(found, dict), path
        for key, value in earlier.items():
            assert key in found, f"{path} has lost {key}"
            assert_contains(found[key], value, f"{path}.{key}")
    elif isinstance(earlier, list):
        assert isinstance(found, list), path
        assert len(found) == len(earlier), path
        for index, value in enumerate(earlier):
            assert_contains(found[index], value, f"{path}[{index}]")
    else:
        assert found == earlier, path


def without(mapping, *keys):
    return {key: value for key, value in mapping.items() if key not in keys}


def assert_same_recordings(client, address, name):
    recordings = succeeded(client.get(f"{address}recordings/")).json()
    earlier = INDEX["experiments"][name]["recordings"]
    assert [one["name"] for one in recordings] == [one["name"] for one in earlier]
    for recording in recordings:
        audio = succeeded(client.get(f"{address}recordings/{recording['key']}/"))
        assert audio.content == released(f"{name}/audio/{recording['name']}")


def finished_job(client, address):
    url = succeeded(client.post(f"{address}analyses/")).json()["url"]
    wait_for(lambda: client.get(url).json()["state"] in ("done", "failed"))
    job = client.get(url).json()
    assert job["state"] == "done", job["error"]
    return job


def assert_same_data_analysed(result, name):
    """Methods may change, and estimates with them. What goes into them may not."""

    def counts(contrast):
        return {key: contrast[key] for key in ("name", "participants", "sets", "judgments")}

    def terms(contrast):
        return [effect["term"] for effect in contrast["effects"]]

    earlier = released_json(f"{name}/result.json")["contrasts"]
    assert list(map(counts, result["contrasts"])) == list(map(counts, earlier))
    assert list(map(terms, result["contrasts"])) == list(map(terms, earlier))


def rows_of_participant(client, name, number):
    rows = rows_of(download(client, address_of(name), "judgments.csv"))
    return [row for row in rows if row["participant"] == str(number)]
