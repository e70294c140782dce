"""No upload replaces a recording or is dropped in silence, and recordings travel with their design."""

import json
from pathlib import PurePath

from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.archive.format import AUDIO_FOLDER, RECORD
from experiments.storage.recordings import stored_audio

from ..analysis.test_archive import fetched, members, restore, zipped
from ..encoders import encoded
from ..studies import design
from .test_workbench import draft, wav

FIRST = wav(0.05)
SECOND = wav(0.06)
THIRD = wav(0.07)
SPOKEN = {"contrasts": [{"name": "spoken", "sets": [[{"audio": "1a.wav"}, {"text": "Bnick.", "audio": "1b.wav"}]]}]}


def upload(client, url, files, query=""):
    uploads = [SimpleUploadedFile(name, content) for name, content in files.items()]
    return client.post(f"{url}recordings/{query}", {"files": uploads}, format="multipart")


def keys(client, url):
    return {one["name"]: one["key"] for one in client.get(f"{url}recordings/").json()}


def played(client, url, name):
    return fetched(client, f"{url}recordings/{keys(client, url)[name]}/")


def spoken_draft(owner):
    url = draft(owner, SPOKEN)
    assert upload(owner, url, {"1a.wav": FIRST, "1b.wav": SECOND}).status_code == 201
    return url


def test_a_different_file_with_a_taken_name_is_refused_and_leaves_nothing(owner):
    url = spoken_draft(owner)
    on_disk = set(stored_audio("").iterdir())
    refused = upload(owner, url, {"2a.wav": wav(0.081), "1a.wav": wav(0.082)})
    assert (refused.status_code, refused.json()["code"]) == (409, "name-taken")
    assert played(owner, url, "1a.wav") == FIRST
    assert list(keys(owner, url)) == ["1a.wav", "1b.wav"]
    assert set(stored_audio("").iterdir()) == on_disk


def test_both_can_be_kept_and_sending_either_again_adds_nothing(owner):
    url = spoken_draft(owner)
    sent = [SECOND, THIRD, SECOND, FIRST]
    names = [upload(owner, url, {"1a.wav": content}, "?keep_both=1").json()["names"][0] for content in sent]
    assert names == ["1a (upload 2).wav", "1a (upload 3).wav", "1a (upload 2).wav", "1a.wav"]
    assert [played(owner, url, name) for name in names] == sent
    assert upload(owner, url, {"1a.wav": FIRST}).json() == {"names": ["1a.wav"]}


def test_a_request_names_every_damaged_file_and_says_that_it_stored_none(owner):
    url = draft(owner, design())
    refused = upload(owner, url, {"1.wav": FIRST, "2.wav": b"<html>", "3.wav": THIRD[:-2], "4.wav": SECOND})
    assert refused.json()["files"] == [
        "2.wav is not MP3, WAV, M4A, Ogg, FLAC or WebM audio, a PNG, JPEG, GIF, WebP or AVIF image, "
        "or MP4 or WebM video.",
        "3.wav is cut short or damaged. Copy or export it again.",
        "None of the files was stored.",
    ]
    assert keys(owner, url) == {}


def test_an_export_that_names_recordings_becomes_a_draft_that_waits_for_them(owner):
    original = spoken_draft(owner)
    export = SimpleUploadedFile("export.csv", fetched(owner, f"{original}materials.csv"))
    accepted = owner.post("/import/", {"file": export, "accept": ""}, format="multipart")
    page = accepted["HX-Redirect"].removesuffix("sentences/")
    url = f"/api{page}"
    assert owner.get(url).json()["contrasts"] == owner.get(original).json()["contrasts"]
    assert keys(owner, url) == {}
    assert "Upload 1a.wav, 1b.wav." in str(owner.get(f"{url}problems/").json())
    assert "not been uploaded yet" in owner.get(f"{page}preview/", follow=True).text

    upload(owner, url, {"1a.wav": FIRST})
    assert "Upload 1b.wav." in owner.post(f"{url}open/").text
    upload(owner, url, {"1b.wav": SECOND})
    assert owner.post(f"{url}open/").status_code == 200
    assert played(owner, url, "1b.wav") == SECOND


def test_copies_and_archives_of_a_waiting_draft_wait_too(owner):
    url = draft(owner, SPOKEN)
    upload(owner, url, {"1a.wav": FIRST})
    for made in (owner.post(f"{url}duplicate/"), restore(owner, fetched(owner, f"{url}archive.zip"))):
        copy = f"/api/experiments/{made.json()['id']}/"
        assert played(owner, copy, "1a.wav") == FIRST
        assert "Upload 1b.wav." in owner.post(f"{copy}open/").text


def test_every_file_in_an_archive_has_its_extension(owner):
    url = draft(owner, design())
    formats = {"wav": ".wav", "webm": ".webm", "mp3": ".mp3", "m4a": ".m4a", "aac": ".aac", "flac": ".flac"}
    formats["ogg-opus"] = ".ogg"
    upload(owner, url, {name: encoded(name) for name in formats})
    files = members(fetched(owner, f"{url}archive.zip"))
    for name, path in json.loads(files[RECORD])["recordings"].items():
        assert PurePath(path).suffix == formats.pop(name)
        assert files[AUDIO_FOLDER + path] == encoded(name)
    assert not formats


def test_an_archive_with_a_recording_that_would_now_be_refused_still_opens(owner):
    files = members(fetched(owner, f"{spoken_draft(owner)}archive.zip"))
    files[AUDIO_FOLDER + json.loads(files[RECORD])["recordings"]["1a.wav"]] = FIRST[:-100]
    copy = f"/api/experiments/{restore(owner, zipped(files)).json()['id']}/"
    assert played(owner, copy, "1a.wav") == FIRST[:-100]
