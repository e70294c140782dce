"""Every text that a participant sees. Each language has one TOML file in this folder."""

import tomllib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..models import Experiment

FOLDER = Path(__file__).parent
RIGHT_TO_LEFT_LANGUAGES = "ar arz apc acm ary ckb dv fa he ks ps sd syr ug ur yi".split()  # noqa: SIM905
RIGHT_TO_LEFT_SCRIPTS = {"adlm", "arab", "hebr", "nkoo", "rohg", "syrc", "thaa"}


@cache
def _files() -> dict[str, dict[str, Any]]:
    return {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.toml"))}


def language_names() -> dict[str, str]:
    return {code: file["name"] for code, file in _files().items()}


def wording_language(language: str) -> str:
    """The language of the nearest default texts that we have."""
    main, *details = language.lower().split("-")
    if main in ("zh", "cmn", "yue"):
        traditional = "hans" not in details and ({"hant", "tw", "hk", "mo"} & set(details) or main == "yue")
        main = "zh-Hant" if traditional else "zh-Hans"
    return main if main in _files() else "en"


def default_wording(language: str) -> dict[str, str]:
    return _files()["en"]["texts"] | _files()[wording_language(language)]["texts"]


def is_model_translated(language: str) -> bool:
    return _files()[wording_language(language)]["model_translated"]


def wording_of(experiment: Experiment) -> dict[str, str]:
    return default_wording(experiment.language) | experiment.wording


def direction(language: str) -> str:
    main, *details = language.lower().split("-")
    script = next((detail for detail in details if len(detail) == 4), None)
    return "rtl" if (script in RIGHT_TO_LEFT_SCRIPTS if script else main in RIGHT_TO_LEFT_LANGUAGES) else "ltr"
