"""Settings that the design calls for. A doubt is one of the checks; a hint names nothing that is wrong."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from ..models import Distribution, Experiment
from ..text.markup import without_markup
from ..wording import wording_language
from .materials import Materials

# With fewer sets than this for each condition, a Latin square leaves a speaker too few judgments.
SETS_PER_CONDITION = 4


class Hint(NamedTuple):
    code: str
    observation: str
    action: str
    setting: str


def _is_another_script(materials: Materials) -> bool:
    text = " ".join(without_markup(sentence.text) for sentence in list(materials.sentences.values())[:50])
    return len(regex.findall(r"[^\P{L}\p{Latin}]", text)) > len(regex.findall(r"\p{Latin}", text))


def _language(experiment: Experiment, materials: Materials) -> Iterator[Hint]:
    if wording_language(experiment.language) != "en":
        return
    task = experiment.task.replace("-", "_")
    main_texts = {"consent": "consent text", f"instructions_{task}": "instructions", f"prompt_{task}": "prompt"}
    english = [key for key in main_texts if key not in experiment.wording]
    if experiment.language.lower().split("-")[0] not in ("en", "eng"):
        if english:
            observation = (
                f"MiniJudge has no texts in the language “{experiment.language}”, "
                f"so participants get these in English: {', '.join(main_texts[key] for key in english)}."
            )
            yield Hint("english-texts", observation, "Write your own", f"text_{english[0]}")
    elif f"instructions_{task}" in english and _is_another_script(materials):
        observation = "The sentences are in another script, but participants get instructions in English."
        yield Hint("english-texts", observation, "Set the language", "language")


def _screening(experiment: Experiment) -> Iterator[Hint]:
    screens = any(question["admit"] for question in experiment.questions)
    if screens and experiment.recruitment["platform"] == "prolific" and not experiment.recruitment["screen_out"]:
        observation = (
            "Your questions screen people out, and with no code for them they are told to return the study unpaid."
        )
        yield Hint("no-screen-out-code", observation, "Add Prolific's screen-out code", "screen_out")


def setting_doubts(experiment: Experiment, materials: Materials) -> Iterator[Hint]:
    yield from _language(experiment, materials)
    yield from _screening(experiment)


def design_hints(experiment: Experiment, materials: Materials) -> Iterator[Hint]:
    if not experiment.is_draft:  # The checks are over, but these settings can still change.
        yield from setting_doubts(experiment, materials)
        return
    can_rotate = experiment.distribution == Distribution.ALL and not experiment.is_forced_choice
    if can_rotate and all(
        len(contrast.sets) >= SETS_PER_CONDITION * len(contrast.plan.conditions) for contrast in materials.contrasts
    ):
        observation = "Everyone would see every version of each set. One version of each is shorter, and hides more."
        yield Hint("latin-square", observation, "Choose a Latin square", "distribution")
