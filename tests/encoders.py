"""A second of sound in each accepted format, from ffmpeg and LAME."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .requirements import needs


class Encoding(NamedTuple):
    content_type: str
    program: str
    options: str
    to_pipe: bool = False  # where an encoder can't go back to fill in lengths


ENCODINGS = {
    "wav": Encoding("audio/wav", "ffmpeg", "-f wav"),
    "wav-24-bit": Encoding("audio/wav", "ffmpeg", "-c:a pcm_s24le -ac 2 -f wav"),
    "wav-float": Encoding("audio/wav", "ffmpeg", "-c:a pcm_f32le -f wav"),
    "wav-broadcast": Encoding("audio/wav", "ffmpeg", "-write_bext 1 -f wav"),
    "wav-mu-law": Encoding("audio/wav", "ffmpeg", "-c:a pcm_mulaw -f wav"),
    "mp3": Encoding("audio/mpeg", "ffmpeg", "-f mp3"),
    "mp3-crc": Encoding("audio/mpeg", "lame", "-p"),
    "mp3-no-summary": Encoding("audio/mpeg", "lame", "-t"),
    "mp3-mpeg-2-crc": Encoding("audio/mpeg", "lame", "-p --resample 22.05"),
    "mp3-mpeg-2.5": Encoding("audio/mpeg", "lame", "--resample 8 -b 32"),
    "mp3-mpeg-2.5-crc": Encoding("audio/mpeg", "lame", "-p --resample 11.025 -b 32"),
    "mp3-variable-tagged": Encoding("audio/mpeg", "lame", "-V 4 --tt Title --add-id3v2 --pad-id3v2-size 9000"),
    "m4a": Encoding("audio/mp4", "ffmpeg", "-f ipod"),
    "m4a-index-first": Encoding("audio/mp4", "ffmpeg", "-movflags faststart -f ipod"),
    "mp4-fragmented": Encoding("audio/mp4", "ffmpeg", "-movflags empty_moov -f mp4", to_pipe=True),
    "aac": Encoding("audio/aac", "ffmpeg", "-f adts"),
    "aac-tagged": Encoding("audio/aac", "ffmpeg", "-write_id3v2 1 -f adts"),
    "ogg-vorbis": Encoding("audio/ogg", "ffmpeg", "-c:a libvorbis -f ogg"),
    "ogg-opus": Encoding("audio/ogg", "ffmpeg", "-c:a libopus -f ogg"),
    "flac": Encoding("audio/flac", "ffmpeg", "-f flac"),
    "flac-piped": Encoding("audio/flac", "ffmpeg", "-f flac", to_pipe=True),
    "webm": Encoding("audio/webm", "ffmpeg", "-f webm"),
    "webm-live": Encoding("audio/webm", "ffmpeg", "-live 1 -f webm", to_pipe=True),
}


def run(program, *arguments, given=None):
    needs(shutil.which(program), f"needs {program} on the PATH")
    return subprocess.run([program, *arguments], input=given, capture_output=True, check=True).stdout


@cache
def with_ffmpeg(options, to_pipe=False):
    arguments = ["-nostdin", "-f", "lavfi", "-i", "anoisesrc=duration=1:sample_rate=48000:seed=1", *options.split()]
    if to_pipe:
        return run("ffmpeg", *arguments, "-")
    with tempfile.TemporaryDirectory() as folder:
        run("ffmpeg", *arguments, f"{folder}/sound")
        return Path(folder, "sound").read_bytes()


@cache
def encoded(name):
    encoding = ENCODINGS[name]
    if encoding.program == "ffmpeg":
        return with_ffmpeg(encoding.options, encoding.to_pipe)
    with tempfile.TemporaryDirectory() as folder:
        run("lame", *encoding.options.split(), "-", f"{folder}/sound", given=with_ffmpeg("-f wav"))
        return Path(folder, "sound").read_bytes()


@cache
def video(options):
    """A second of a test card, with sound."""
    sources = ["-f", "lavfi", "-i", "testsrc=duration=1:size=160x120:rate=10", "-f", "lavfi", "-i", "sine=duration=1"]
    with tempfile.TemporaryDirectory() as folder:
        run("ffmpeg", "-nostdin", *sources, "-pix_fmt", "yuv420p", *options.split(), f"{folder}/video")
        return Path(folder, "video").read_bytes()
