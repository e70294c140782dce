"""Each accepted format as a real encoder writes it, whole and cut short."""

import pytest

from ..encoders import ENCODINGS, encoded, with_ffmpeg
from ..studies import design
from .test_recordings import played, upload
from .test_workbench import draft


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_whole_file_is_served_as_its_type_and_one_cut_short_is_refused(owner, encoding):
    url = draft(owner, design())
    content = encoded(encoding)
    for length in (len(content) - 131, len(content) * 2 // 3 + 1, 60):
        refused = upload(owner, url, {"cut": content[:length]})
        assert refused.status_code == 400, length
        assert refused.json() == {"files": ["cut is cut short or damaged. Copy or export it again."]}

    assert upload(owner, url, {"whole": content}).status_code == 201
    [stored] = owner.get(f"{url}recordings/").json()
    assert owner.get(f"{url}recordings/{stored['key']}/")["Content-Type"] == ENCODINGS[encoding].content_type
    assert played(owner, url, "whole") == content


def test_a_wav_written_to_a_pipe_states_no_length_and_is_accepted(owner):
    content = with_ffmpeg("-f wav", to_pipe=True)
    assert b"data\xff\xff\xff\xff" in content
    assert upload(owner, draft(owner, design()), {"piped.wav": content}).status_code == 201


@pytest.mark.parametrize("codec", ["adpcm_ms", "pcm_f64le", "gsm_ms -ar 8000"])
def test_a_wav_that_browsers_cannot_play_is_refused(owner, codec):
    refused = upload(owner, draft(owner, design()), {"a.wav": with_ffmpeg(f"-c:a {codec} -f wav")})
    assert "browsers can't play" in refused.json()["files"][0]


@pytest.mark.parametrize("content", [b"", b"ID3", b"\xff\xfb", b"OggS", b"fLaC", b"RIFF\0\0\0\0WAVE", b"\xff\xf1\0"])
def test_the_first_bytes_of_a_format_are_not_a_recording(owner, content):
    assert upload(owner, draft(owner, design()), {"a": content}).status_code == 400
