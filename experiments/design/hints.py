"""Settings that the design calls for. A doubt is one of the checks; a hint names nothing that is wrong."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import regex

from ..tasks.distributions import ALL
from ..text.markup import without_markup
from ..wording import wording_language
from .document import Design
from .materials import Materials

# With fewer sets than this for each condition, a Latin square leaves a speaker too few judgments.
SETS_PER_CONDITION = 4


class Hint(NamedTuple):
    code: str
    observation: str
    action: str
    setting: str


def _is_another_script(materials: Materials) -> bool:
    text = " ".join(without_markup(sentence.text) for sentence in islice(materials.sentences.values(), 50))
    return len(regex.findall(r"[^\P{L}\p{Latin}]", text)) > len(regex.findall(r"\p{Latin}", text))


def _language(materials: Materials) -> Iterator[Hint]:
    design = materials.design
    if wording_language(design.language) != "en":
        return
    instructions = design.main_task.wording_key("instructions")
    prompt = design.main_task.wording_key("prompt")
    main_texts = {"consent": "consent text", instructions: "instructions", prompt: "prompt"}
    english = [key for key in main_texts if key not in design.wording]
    if design.language.lower().split("-")[0] not in ("en", "eng"):
        if english:
            observation = (
                f"MiniJudge has no texts in the language “{design.language}”, "
                f"so participants get these in English: {', '.join(main_texts[key] for key in english)}."
            )
            yield Hint("english-texts", observation, "Write your own", f"text_{english[0]}")
    elif instructions in english and _is_another_script(materials):
        observation = "The sentences are in another script, but participants get instructions in English."
        yield Hint("english-texts", observation, "Set the language", "language")


def _screening(design: Design) -> Iterator[Hint]:
    screens = any(question.admit for question in design.questions)
    if screens and design.recruitment.platform == "prolific" and not design.recruitment.screen_out:
        observation = (
            "Your questions screen people out, and with no code for them they are told to return the study unpaid."
        )
        yield Hint("no-screen-out-code", observation, "Add Prolific's screen-out code", "screen_out")


def _unwritten(materials: Materials) -> Iterator[Hint]:
    design = materials.design
    instructions = design.main_task.wording_key("instructions")
    if instructions in design.wording or any(sentence.text for sentence in materials.sentences.values()):
        return
    if any(materials.media.values()):
        observation = "No item has any text, but the usual instructions tell people that they will see sentences."
        yield Hint("unwritten", observation, "Reword the instructions", f"text_{instructions}")


def setting_doubts(materials: Materials) -> Iterator[Hint]:
    yield from _language(materials)
    yield from _screening(materials.design)


def design_hints(materials: Materials, is_draft: bool) -> Iterator[Hint]:
    yield from _unwritten(materials)
    if not is_draft:  # The checks are over, but these settings can still change.
        yield from setting_doubts(materials)
        return
    would_gain = [
        not contrast.plan.compares and len(contrast.sets) >= SETS_PER_CONDITION * len(contrast.plan.conditions)
        for contrast in materials.contrasts
    ]
    if materials.design.dealing is ALL and would_gain and all(would_gain):
        observation = "Everyone would see every version of each set. One version of each is shorter, and hides more."
        yield Hint("latin-square", observation, "Choose a Latin square", "distribution")
