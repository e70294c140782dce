"""The fields of a design document and their values in words, for someone who must choose between two versions."""

from datetime import datetime
from typing import Any

from ..wording import default_wording
from .questions import TYPES

SETTING_NAMES = {
    "title": "Your title",
    "distribution": "Who judges what",
    "groups": "Assigned groups",
    "closes_at": "Closing time",
    "scale_points": "Points on the scale",
    "scale_labels": "Labels on the scale",
    "smallest_effect": "Smallest effect of interest",
    "completion": "Completion code or URL",
    "screen_out": "Code or URL for those screened out",
    "no_consent": "Code or URL for those who don't consent",
    "repeats": "When an ID comes again",
    "most_failed_checks": "Most attention checks that may be failed",
    "least_comprehension": "Least share of comprehension questions right",
    "least_median_rt_ms": "Least usual time to answer, in milliseconds",
    "least_known_answers": "Least share of known answers right",
    "most_sds_below_on_known_answers": "Most standard deviations below the mean on known answers",
    "most_sds_below_on_comprehension": "Most standard deviations below the mean on comprehension questions",
}
TEXT_NAMES = {"title": "Public title", "consent": "Consent", "advice": "Advice"}
TASK_TEXT_NAMES = {"instructions": "Instructions", "prompt": "The question"}  # Their keys end in the task.
FIELD_NAMES = {
    "audio": "recording",
    "question_answer": "the question's answer",
    "expected": "known to be",
    "intro": "introduction",
    "contents": "what is judged",
    "sample": "trials for each participant",
    "fresh": "leaves out what was sampled earlier",
    "group": "who gets it",
    "break_every": "trials between breaks",
    "scale_points": "points on the scale",
    "scale_labels": "labels or options",
    "prompt": "question on each trial",
    "cant_rate": "offers “can't rate”",
    "deadline_ms": "deadline in ms",
    "follow_ups": "further questions",
    "gap_ms": "blank screen in ms",
    "fixation_ms": "fixation mark in ms",
    "context_ms": "context alone in ms",
    "display_ms": "time shown in ms",
    "word_gap_ms": "gap between words in ms",
}
NOTHING = "(nothing)"


def text_name(key: str) -> str:
    name = TEXT_NAMES.get(key) or TASK_TEXT_NAMES.get(key.partition("_")[0])
    return name or f"“{default_wording('en')[key]}”"


def setting_name(key: str, field: str = "") -> str:
    if key == "wording" and field:
        return text_name(field)
    name = field or key
    return SETTING_NAMES.get(name) or name.replace("_", " ").capitalize()


def field_name(place: str, field: str) -> str:
    return place if field == "text" else f"{place}, {FIELD_NAMES.get(field, field)}"


def described(value: Any) -> str:
    if value in (None, "", []):
        return NOTHING
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M %Z}"
    if isinstance(value, list):
        return " / ".join(map(described, value))
    if isinstance(value, dict):
        return _entry(value)
    return str(value)


def _entry(entry: dict[str, Any]) -> str:
    if "levels" in entry:
        between = [f"between {unit}" for unit in ("speakers", "sets") if entry[f"between_{unit}"]]
        return "; ".join([f"{entry['name']}: {', '.join(entry['levels'])}", *between])
    if "admit" in entry:
        admit = entry["admit"] and f"admits {described(entry['admit'])}"
        pieces = [entry["key"], entry["text"], TYPES[entry["type"]], entry["options"], admit]
        if entry["required"]:
            pieces.append("required")
        if entry["groups"]:
            pieces.append("defines groups")
        pieces += [f"at most {most} of {group}" for group, most in entry["quotas"].items()]
    elif "segments" in entry:
        pieces = [entry["segments"]]
    else:
        pieces = list(entry.values())
    return " · ".join(described(piece) for piece in pieces if piece not in (None, "", []))


def contrast_summary(contrast: dict[str, Any] | None) -> str:
    if contrast is None:
        return NOTHING
    sets = contrast["sets"]
    size = "1 set" if len(sets) == 1 else f"{len(sets)} sets"
    return f"{described(contrast['factors'])}. {size}, starting with {described(sets[0]['sentences'])}"
