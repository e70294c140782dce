"""The released archives open whole, and lose nothing by being archived again."""

import pytest

from ..server import Server
from .stored import (
    SURVEYS,
    TABLES,
    assert_contains,
    assert_same_data_analysed,
    assert_same_recordings,
    assert_same_table,
    download,
    finished_job,
    member,
    released,
    released_json,
    rows_of,
    succeeded,
    without,
)

# Archives leave out whatever could identify someone. “about_home” is a typed background answer.
DROPPED_COLUMNS = ("platform_id", "answered_at", "minutes", "comment", "completion_code", "about_home")
KEYS_OF_ONE_RUN = ("id", "slug", "link", "state", "revision", "created_at", "closes_at")


@pytest.fixture(scope="module")
def researcher(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("archives")) as server, server.start().researcher() as client:
        yield client


def open_archive(researcher, content):
    opened = succeeded(researcher.post("/api/archives/", files={"file": ("archive.zip", content)}))
    return f"/api/experiments/{opened.json()['id']}/"


def assert_same_design(researcher, address, name):
    earlier = without(released_json(f"{name}/document.json"), *KEYS_OF_ONE_RUN)
    earlier["recruitment"]["completion"] = ""  # A completion code is a secret.
    assert_contains(researcher.get(address).json(), earlier)
    assert_same_recordings(researcher, address, name)


@pytest.mark.parametrize("name", SURVEYS)
def test_an_archive_opens_whole_and_can_be_archived_again(researcher, name):
    first = open_archive(researcher, member("archives.zip", f"{name}.zip"))
    assert_same_design(researcher, first, name)
    for table in TABLES:
        assert_same_table(download(researcher, first, table), released(f"{name}/{table}"), DROPPED_COLUMNS)
    assert_same_data_analysed(finished_job(researcher, first)["result"], name)

    second = open_archive(researcher, succeeded(researcher.get(f"{first}archive.zip?answers=1")).content)
    assert_same_design(researcher, second, name)
    for table in TABLES:
        assert download(researcher, second, table) == download(researcher, first, table)


@pytest.mark.parametrize(("archive", "name"), [("likert-without-answers.zip", "likert"), ("draft.zip", "draft")])
def test_an_archive_without_answers_opens_as_a_draft(researcher, archive, name):
    address = open_archive(researcher, member("archives.zip", archive))
    assert researcher.get(address).json()["state"] == "draft"
    assert_same_design(researcher, address, name)
    assert_same_table(download(researcher, address, "materials.csv"), released(f"{name}/materials.csv"))
    assert rows_of(download(researcher, address, "judgments.csv")) == []
