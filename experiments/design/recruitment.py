"""Recruitment platforms: the link to paste there, where they put a person's ID, and how people get back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from .document import Recruitment

WayOut = Literal["completion", "screen_out", "no_consent"]
SONA_CODE = re.compile(r"(?<=[?&]survey_code=)[^&#]*")
# A real submission's ID has 24 hexadecimal digits. Prolific's preview makes one up, such as 035orbpf1pk3.
PROLIFIC_PREVIEW_SESSION = re.compile(r"0[0-9a-z]{9,12}")


@dataclass(frozen=True)
class Platform:
    name: str
    id_parameter: str = ""
    link_query: str = ""
    code_url: str = ""  # where a bare code is handed in
    advice: str = ""
    rewards: bool = True  # It pays or credits people, and decides how many to send.
    id_can_be_typed: bool = False  # if the link lacks it


PLATFORMS = {
    "": Platform("None: I send the link myself", rewards=False),
    "prolific": Platform(
        "Prolific",
        "PROLIFIC_PID",
        "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
        "https://app.prolific.com/submissions/complete?cc=",
        "Paste this as the study's URL in Prolific, and Prolific's completion code into the settings here.",
        id_can_be_typed=True,
    ),
    # Nobody knows their SONA code, and a student number typed in its place could credit someone else.
    "sona": Platform(
        "SONA",
        "id",
        "?id=%SURVEY_CODE%",
        advice="Paste this as the Study URL in SONA, and SONA's client-side completion URL into the settings here.",
    ),
    "connect": Platform(
        "CloudResearch Connect",
        "participantId",
        advice=(
            "Paste this as the project's URL in Connect, and its redirect or completion code into the settings here."
        ),
        id_can_be_typed=True,
    ),
    "other": Platform("Another platform, with a completion code", advice="Each person gets a code when they finish."),
}


def without_endings(recruitment: Recruitment) -> Recruitment:
    """Endings belong to one study on the platform, and hold its secrets."""
    return Recruitment(recruitment.platform, recruitment.repeats)


def is_url(ending: str) -> bool:
    return ending.startswith(("https://", "http://"))


def real_id(given: str) -> str:
    """A placeholder that the platform didn't fill in would make everyone one person."""
    return "" if re.search(r"[%{}\x00-\x1f]", given) else given.strip()[:200]


def id_in(query: Mapping[str, str], platform: str) -> str:
    # Losing an ID costs someone their pay, so the two unmistakable names are kept even with no preset chosen.
    names = (PLATFORMS[platform].id_parameter, PLATFORMS["prolific"].id_parameter, PLATFORMS["connect"].id_parameter)
    return next((found for name in names if name and (found := real_id(query.get(name, "")))), "")


def is_platform_preview(query: Mapping[str, str]) -> bool:
    return "PROLIFIC_PID" in query and bool(PROLIFIC_PREVIEW_SESSION.fullmatch(query.get("SESSION_ID", "")))


def ending(recruitment: Recruitment, way_out: WayOut, platform_id: str = "") -> dict[str, str]:
    """The code to show and the address to go on to, where there are such."""
    given = getattr(recruitment, way_out)
    if not given:
        return {}
    if is_url(given):
        if SONA_CODE.search(given) and not platform_id:
            return {}  # It could credit nobody, and holds the study's secret.
        return {"url": SONA_CODE.sub(lambda _: quote(platform_id, safe=""), given)}
    if code_url := PLATFORMS[recruitment.platform].code_url:
        return {"code": given, "url": code_url + quote(given, safe="")}
    return {"code": given}
