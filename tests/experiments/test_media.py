"""Images and video, as real encoders write them."""

import io
import json
import random
from pathlib import PurePath

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from analysis.archive.format import RECORD
from experiments.models import Recording

from ..analysis.test_archive import fetched, members, restore
from ..encoders import video, with_ffmpeg
from ..studies import design
from .test_recordings import keys, played, upload
from .test_workbench import draft, wav


def picture(image_format="PNG", size=(64, 48)):
    file = io.BytesIO()
    pixels = random.Random(1).randbytes(size[0] * size[1] * 3)
    Image.frombytes("RGB", size, pixels).save(file, image_format)
    return file.getvalue()


FILES = {
    "png": (lambda: picture("PNG"), "image/png"),
    "jpg": (lambda: picture("JPEG"), "image/jpeg"),
    "gif": (lambda: picture("GIF"), "image/gif"),
    "webp": (lambda: picture("WEBP"), "image/webp"),
    "avif": (lambda: picture("AVIF"), "image/avif"),
    "mp4": (lambda: video("-c:v libx264 -movflags faststart -f mp4"), "video/mp4"),
    "webm": (lambda: video("-c:v libvpx -f webm"), "video/webm"),
}


def problems(owner, url):
    return {problem["code"]: problem for problem in owner.get(f"{url}problems/").json()}


@pytest.mark.parametrize("extension", FILES)
def test_a_whole_file_is_served_and_archived_as_its_type_and_one_cut_short_is_refused(owner, extension):
    make, content_type = FILES[extension]
    content = make()
    url = draft(owner, design())
    for length in (len(content) - 200, len(content) // 2):
        refused = upload(owner, url, {"cut": content[:length]})
        assert refused.json() == {"files": ["cut is cut short or damaged. Copy or export it again."]}

    assert upload(owner, url, {"misnamed.wav": content}).status_code == 201
    archive = fetched(owner, f"{url}archive.zip")
    assert PurePath(json.loads(members(archive)[RECORD])["recordings"]["misnamed.wav"]).suffix == f".{extension}"
    for address in (url, f"/api/experiments/{restore(owner, archive).json()['id']}/"):
        key = keys(owner, address)["misnamed.wav"]
        assert owner.head(f"{address}recordings/{key}/")["Content-Type"] == content_type
        assert played(owner, address, "misnamed.wav") == content


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"/>', "is not MP3"),
        (lambda: picture("TIFF"), "is not MP3"),
        (lambda: video("-c:v mpeg4 -f mp4"), "not every browser plays"),
        (lambda: picture() + bytes(20 * 2**20), "larger than 20 MB"),
    ],
)
def test_what_browsers_do_not_show_is_refused(owner, make, message):
    assert message in upload(owner, draft(owner, design()), {"a": make()}).json()["files"][0]


def test_a_video_can_be_larger_than_a_sound(owner):
    padding = 21 * 2**20
    content = FILES["mp4"][0]() + padding.to_bytes(4) + b"free" + bytes(padding - 8)
    assert upload(owner, draft(owner, design()), {"a.mp4": content}).status_code == 201


def test_a_participant_can_fetch_a_range(owner, visitor):
    url = draft(owner, {"items": [{"audio": "a.wav"}]})
    upload(owner, url, {"a.wav": wav()})
    slug = owner.post(f"{url}open/").json()["slug"]
    session = visitor.post(f"/api/surveys/{slug}/participants/", {"consent": True}).json()
    address = session["trials"][0]["audio"][0]
    part = visitor.get(address, headers={"Range": "bytes=4-11"})
    assert part.status_code == 206
    assert part["Content-Range"] == f"bytes 4-11/{len(wav())}"
    assert b"".join(part.streaming_content) == wav()[4:12]
    assert visitor.get(address, headers={"Range": "bytes=99999-"}).status_code == 416


@pytest.mark.parametrize(
    ("field", "make"),
    [("image", wav), ("audio", picture), ("video", picture), ("video", lambda: with_ffmpeg("-f webm"))],
)
def test_a_file_of_the_wrong_kind_keeps_the_survey_shut(owner, field, make):
    url = draft(owner, {"items": [{field: "a"}]})
    upload(owner, url, {"a": make()})
    assert problems(owner, url)["wrong-kind-of-file"]["blocking"]
    assert "belongs, there is" in owner.post(f"{url}open/").text


def test_a_video_still_serves_as_a_sound(owner):
    url = draft(owner, {"items": [{"audio": "a.mp4"}]})
    upload(owner, url, {"a.mp4": FILES["mp4"][0]()})
    assert "only hear it" in problems(owner, url)["video-as-sound"]["message"]
    assert owner.post(f"{url}open/").status_code == 200


def test_a_file_imported_into_a_draft_can_come_before_its_pictures(owner):
    url = draft(owner, design())
    table = SimpleUploadedFile("a.csv", b"sentence,picture\nAll are red.,red.png\nSome are blue.,blue.png")
    assert owner.post(f"{url}materials/", {"file": table}, format="multipart").status_code == 200
    assert "Upload red.png, blue.png." in problems(owner, url)["missing-recording"]["message"]
    upload(owner, url, {"red.png": picture(), "blue.png": picture()})
    assert "missing-recording" not in problems(owner, url)


def test_a_name_that_was_awaited_and_then_changed_is_forgotten(owner):
    url = draft(owner, design())
    for name in ("re", "red.png"):
        assert owner.patch(f"{url}?await_files=1", {"items": [{"image": name}]}).status_code == 200
    assert [recording.name for recording in Recording.objects.all()] == ["red.png"]
