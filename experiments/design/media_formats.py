"""Whether an uploaded file is a sound, an image or a video, and whether browsers can show all of it."""

import io
from itertools import islice
from typing import NamedTuple

import filetype
from PIL import Image, ImageSequence
from pymediainfo import MediaInfo

from . import audio_formats

DAMAGED = "is cut short or damaged. Copy or export it again."
MOST_MEGAPIXELS = 50
MOST_FRAMES_CHECKED = 500

# By the type that `filetype` reads from a file's first bytes.
IMAGE_TYPES = {
    "image/png": "image/png",
    "image/apng": "image/png",
    "image/jpeg": "image/jpeg",
    "image/gif": "image/gif",
    "image/webp": "image/webp",
    "image/avif": "image/avif",
}
# These containers hold sound alone, or video.
VIDEO_TYPES = {"audio/mp4": "video/mp4", "audio/webm": "video/webm"}
# As MediaInfo names them. HEVC is left out, as only some browsers on some computers play it.
PLAYABLE_VIDEO = ("AVC", "VP8", "VP9", "AV1")
EXTENSIONS = audio_formats.EXTENSIONS | {
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/gif": ".gif",
    "image/webp": ".webp",
    "image/avif": ".avif",
    "video/mp4": ".mp4",
    "video/webm": ".webm",
}


class Media(NamedTuple):
    content_type: str
    fault: str = ""  # why participants might not get all of it, in words that follow the file's name


def kind_of(content_type: str) -> str:
    return content_type.partition("/")[0]


def _image_fault(content: bytes) -> str:
    too_large = f"has more than {MOST_MEGAPIXELS} million pixels. Make it smaller."
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP", "AVIF")) as image:
            if image.width * image.height > MOST_MEGAPIXELS * 10**6:
                return too_large
            for frame in islice(ImageSequence.Iterator(image), MOST_FRAMES_CHECKED):
                frame.load()
    except Image.DecompressionBombError:
        return too_large
    except Exception:  # Each of Pillow's decoders has its own errors for a broken file.
        return DAMAGED
    return ""


def _sound_or_video(content: bytes, container: audio_formats.AudioFormat) -> Media:
    fault = "" if container.is_whole(content) else DAMAGED
    if container is audio_formats.WAV and not fault and not audio_formats.browsers_play_wav(content):
        fault = "is a kind of WAV that browsers can't play. Save it as 16-bit PCM."
    tracks = MediaInfo.parse(io.BytesIO(content)).video_tracks if container.content_type in VIDEO_TYPES else []
    if not tracks:
        return Media(container.content_type, fault)
    if not fault and tracks[0].format not in PLAYABLE_VIDEO:
        fault = f"is {tracks[0].format} video, which not every browser plays. Export it as H.264."
    return Media(VIDEO_TYPES[container.content_type], fault)


def identify(content: bytes) -> Media | None:
    """None if it is in no format that browsers show. SVG is not taken, since it can hold scripts."""
    guessed = filetype.guess_mime(content) if content else None
    if guessed in IMAGE_TYPES:
        return Media(IMAGE_TYPES[guessed], _image_fault(content))
    container = audio_formats.format_of(content)
    return _sound_or_video(content, container) if container else None
