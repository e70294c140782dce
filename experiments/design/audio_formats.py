"""Which format a recording is in, and whether all of it is there.

Decoders play what there is of a file that was cut short, and report nothing. So each check here follows the lengths
that the file states for its own parts, and asks whether the last part fits.
"""

import re
import struct
from collections.abc import Callable
from typing import NamedTuple

import filetype

# A program that writes to a pipe can't go back to fill in a WAV's length, and leaves a huge one.
UNSTATED_WAV_LENGTH = 0x7FFF0000
# The encodings of WAV that browsers play, as (code, bits): integers, 32-bit floats, A-law and μ-law.
PLAYABLE_WAV = {(1, 8), (1, 16), (1, 24), (1, 32), (3, 32), (6, 8), (7, 8)}
EXTENSIBLE_WAV = 0xFFFE

# Layer III of MPEG-2.5, 2 or 1, each with or without a CRC.
MP3_SYNC = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]")
MPEG_1 = 3
MP3_SAMPLE_RATES = {MPEG_1: (44100, 48000, 32000), 2: (22050, 24000, 16000), 0: (11025, 12000, 8000)}
MPEG_1_KILOBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
MPEG_2_KILOBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
# An encoder's summary in the first frame, where its flags promise a count of frames and then one of bytes.
MP3_BYTE_COUNT = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}(.{4})", re.DOTALL)

AAC_SYNC = re.compile(rb"\xff[\xf0\xf1\xf8\xf9]")
FLAC_SYNC = (b"\xff\xf8", b"\xff\xf9")
LONGEST_FLAC_FRAME = 2**17
SIGNATURE_LENGTH = 8192
CLOSING_TAG_LENGTH = 128


class AudioFormat(NamedTuple):
    content_type: str
    extension: str
    is_whole: Callable[[bytes], bool]


def _without_tags(content: bytes) -> bytes:
    """ID3 tags hold a title or a picture, before or after the sound."""
    if content.startswith(b"ID3"):
        length = 0
        for byte in content[6:10]:
            length = length * 128 + byte
        content = content[10 + length :].lstrip(b"\0")
    if content[-CLOSING_TAG_LENGTH:].startswith(b"TAG"):
        return content[:-CLOSING_TAG_LENGTH]
    return content


def _wav_chunks(content: bytes) -> dict[bytes, tuple[int, int]]:
    """By name, where each chunk's content starts and how long it says it is."""
    chunks = {}
    position = 12
    while position + 8 <= len(content) and b"data" not in chunks:
        name, length = struct.unpack_from("<4sI", content, position)
        chunks[name] = (position + 8, length)
        position += 8 + length + length % 2
    return chunks


def _wav_is_whole(content: bytes) -> bool:
    chunks = _wav_chunks(content)
    if b"fmt " not in chunks or b"data" not in chunks:
        return False
    start, length = chunks[b"data"]
    if length >= UNSTATED_WAV_LENGTH:
        return start < len(content)
    return 0 < length <= len(content) - start


def browsers_play_wav(content: bytes) -> bool:
    """Of a whole WAV file."""
    start, length = _wav_chunks(content)[b"fmt "]
    description = content[start : start + length]
    code = int.from_bytes(description[:2], "little")
    if code == EXTENSIBLE_WAV:
        code = int.from_bytes(description[24:26], "little")
    bits = int.from_bytes(description[14:16], "little")
    return (code, bits) in PLAYABLE_WAV


def _mp3_frame_length(content: bytes, position: int) -> int:
    """0 if no frame starts here."""
    header = content[position : position + 3]
    if len(header) < 3 or not MP3_SYNC.match(header):
        return 0
    version = (header[1] >> 3) & 3
    bit_rates = MPEG_1_KILOBITS if version == MPEG_1 else MPEG_2_KILOBITS
    kilobits = bit_rates[header[2] >> 4]
    rate_index = (header[2] >> 2) & 3
    if not kilobits or rate_index == 3:
        return 0
    samples = 1152 if version == MPEG_1 else 576
    padding = (header[2] >> 1) & 1
    return samples * kilobits * 1000 // 8 // MP3_SAMPLE_RATES[version][rate_index] + padding


def _first_mp3_frame(content: bytes) -> int | None:
    """Some taggers leave bytes before it. Any bytes can look like one header, so a second must follow."""
    for found in MP3_SYNC.finditer(content, 0, SIGNATURE_LENGTH):
        length = _mp3_frame_length(content, found.start())
        if length and _mp3_frame_length(content, found.start() + length):
            return found.start()
    return None


def _mp3_is_whole(content: bytes) -> bool:
    content = _without_tags(content)
    position = _first_mp3_frame(content)
    if position is None:
        return False
    stated = MP3_BYTE_COUNT.search(content, position, position + 64)
    # Encoders differ on whether the count includes the closing tag.
    if stated and int.from_bytes(stated[1]) > len(content) + CLOSING_TAG_LENGTH:
        return False
    while length := _mp3_frame_length(content, position):
        position += length
    return position <= len(content)


def _aac_is_whole(content: bytes) -> bool:
    content = _without_tags(content)
    position = 0
    while AAC_SYNC.match(content, position):
        length = (int.from_bytes(content[position + 3 : position + 6]) >> 5) & 0x1FFF
        if length < 7:  # the header's own
            return False
        position += length
    return position <= len(content)


def _mp4_is_whole(content: bytes) -> bool:
    names = set()
    position = 0
    while position + 8 <= len(content):
        length, name = struct.unpack_from(">I4s", content, position)
        if length == 0:  # The box runs to the end.
            length = len(content) - position
        elif length == 1:  # The length follows, in eight bytes.
            length = int.from_bytes(content[position + 8 : position + 16])
        if length < 8:
            return False
        names.add(name)
        position += length
    return position <= len(content) and {b"moov", b"mdat"} <= names


def _ogg_is_whole(content: bytes) -> bool:
    position = 0
    has_sound = False
    while content.startswith(b"OggS", position):
        table = position + 27
        if table > len(content):
            return False
        segments = content[table - 1]
        samples_so_far = int.from_bytes(content[position + 6 : position + 14], "little", signed=True)
        has_sound = has_sound or samples_so_far > 0
        position = table + segments + sum(content[table : table + segments])
    return has_sound and position <= len(content)


def _flac_is_whole(content: bytes) -> bool:
    """A frame states no length, but ends in a CRC-16. Run backwards, that comes to 0 where a whole frame starts."""
    ending = _without_tags(content)[-LONGEST_FLAC_FRAME:]
    remainder = 0
    for position in reversed(range(len(ending))):
        remainder ^= ending[position]
        for _ in range(8):
            remainder = (remainder >> 1) ^ 0xC002 if remainder & 1 else remainder >> 1
        if remainder == 0 and ending.startswith(FLAC_SYNC, position):
            return True
    return False


def _webm_number_width(content: bytes, position: int) -> int:
    """In bytes: one more than the zeros that lead its first byte."""
    return 9 - int.from_bytes(content[position : position + 1]).bit_length()


def _webm_is_whole(content: bytes) -> bool:
    position = 0
    while position < len(content):
        position += _webm_number_width(content, position)  # the element's name
        width = _webm_number_width(content, position)
        unstated = 2 ** (7 * width) - 1
        length = int.from_bytes(content[position : position + width]) & unstated
        position += width
        # A browser's recorder leaves the outer elements' lengths unstated. Their parts come next.
        if length != unstated:
            position += length
    return position == len(content)


WAV = AudioFormat("audio/wav", ".wav", _wav_is_whole)
MP3 = AudioFormat("audio/mpeg", ".mp3", _mp3_is_whole)
AAC = AudioFormat("audio/aac", ".aac", _aac_is_whole)
M4A = AudioFormat("audio/mp4", ".m4a", _mp4_is_whole)
# By the type that `filetype` reads from a file's first bytes.
FORMATS = {
    "audio/x-wav": WAV,
    "audio/mpeg": MP3,
    "audio/aac": AAC,
    "audio/mp4": M4A,
    "video/mp4": M4A,
    "video/x-m4v": M4A,
    "audio/ogg": AudioFormat("audio/ogg", ".ogg", _ogg_is_whole),
    "audio/x-flac": AudioFormat("audio/flac", ".flac", _flac_is_whole),
    "video/webm": AudioFormat("audio/webm", ".webm", _webm_is_whole),
}
EXTENSIONS = {one.content_type: one.extension for one in FORMATS.values()}


def format_of(content: bytes) -> AudioFormat | None:
    # `filetype` takes whatever has an ID3 tag for MP3, so it is first shown what follows the tag.
    for candidate in (_without_tags(content), content):
        if MP3_SYNC.match(candidate):  # It knows only half of these.
            return MP3
        guessed = filetype.guess_mime(candidate[:SIGNATURE_LENGTH]) if candidate else None
        if guessed in FORMATS:
            return FORMATS[guessed]
    return None
