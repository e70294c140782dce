"""The sentences of a design document, which can be plain text or objects."""

import re
from typing import Any

import msgspec
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from ..files.entries import stated_expectation
from ..limits import LONGEST_TEXT, MOST_CONDITIONS, MOST_SEGMENTS
from ..text.generator import Generator
from ..text.typed import read_yes_or_no

SentenceData = dict[str, Any]
TEXT_KEYS = ("text", "context", "audio", "question", "transliteration", "gloss", "translation")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def clean_text(value: Any, name: str = "A sentence", longest: int = LONGEST_TEXT) -> str:
    if not isinstance(value, str):
        raise ValidationError(f"{name} must be text.")
    if len(value) > longest:
        raise ValidationError(f"{name} can have at most {longest:,} characters: “{value[:30]}…”.")
    if found := _UNPRINTABLE.search(value):
        raise ValidationError(f"{name} has an unprintable character (U+{ord(found[0]):04X}).")
    return value.replace("\r\n", "\n").replace("\r", "\n").strip()


class Label(serializers.CharField):
    """One line of text."""

    def to_internal_value(self, data: Any) -> str:
        return " ".join(clean_text(super().to_internal_value(data), "This").split())


def _question_answer(given: Any, sentence: SentenceData) -> bool:
    answer = read_yes_or_no(given) if isinstance(given, str) else given
    if not isinstance(answer, bool):
        about = sentence.get("question") or sentence["text"]
        typed = clean_text(str(given), "A question's answer")
        raise ValidationError(f"The answer “{typed[:40]}” for “{about[:60]}” is neither yes nor no.")
    return answer


def _is_blank(sentence: SentenceData) -> bool:
    return sentence == {"text": ""}


def read_sentence(data: Any) -> SentenceData:
    """Only the parts that are filled in, with the text always present.

    A context or a question may be written before its sentence. The checks keep such a draft from opening.
    """
    given = data if isinstance(data, dict) else {"text": data}
    if unknown := set(given) - {*TEXT_KEYS, "question_answer"}:
        raise ValidationError(
            f"A sentence has no “{min(unknown)}”. It can have {', '.join(TEXT_KEYS)}, question_answer."
        )
    texts = {key: clean_text(given[key], f"A sentence's {key}") for key in TEXT_KEYS if given.get(key) is not None}
    sentence: SentenceData = {"text": "", **{key: text for key, text in texts.items() if text}}
    answer = given.get("question_answer")
    if answer is not None and str(answer).strip():
        sentence["question_answer"] = _question_answer(answer, sentence)
    return sentence


def _set_member(data: Any) -> SentenceData | None:
    if data is None:
        return None
    sentence = read_sentence(data)
    if _is_blank(sentence):
        raise ValidationError("A sentence can't be blank.")
    return sentence


def write_sentence(sentence: SentenceData | None) -> SentenceData | str | None:
    return sentence["text"] if sentence and len(sentence) == 1 else sentence


_TEXT = {"type": "string"}
_SENTENCE = {
    "oneOf": [
        _TEXT,
        {"type": "object", "properties": {**dict.fromkeys(TEXT_KEYS, _TEXT), "question_answer": {"type": "boolean"}}},
    ]
}


@extend_schema_field(
    {"oneOf": [{"type": "array", "items": {"anyOf": [_SENTENCE, {"type": "null"}]}}, {"type": "object"}]}
)
class SetField(serializers.Field):
    """A sentence for each condition, with null for one not written yet; or {label, sentences}."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        given = data if isinstance(data, dict) else {"sentences": data}
        sentences = given.get("sentences")
        if (
            not isinstance(sentences, list)
            or len(sentences) > MOST_CONDITIONS
            or set(given) - {"label", "sentences", "substitutes"}
        ):
            raise ValidationError(f"A set is a list of up to {MOST_CONDITIONS} sentences, one for each condition.")
        label = clean_text(str(given.get("label") or ""), "A set's label", 60)
        substitutes = given.get("substitutes") or []
        if not isinstance(substitutes, list) or len(substitutes) > MOST_SEGMENTS:
            raise ValidationError(f"A set's substitutes are a list of up to {MOST_SEGMENTS} texts.")
        return {
            "label": label,
            "sentences": [_set_member(one) for one in sentences],
            "substitutes": [clean_text(one, "A substitute") for one in substitutes],
        }


@extend_schema_field({"anyOf": [_SENTENCE, {"type": "array", "items": _SENTENCE}]})
class ItemField(serializers.Field):
    """A filler, practice item or check: a sentence, or in forced choice a pair; or {sentences, expected}."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        given = dict(data) if isinstance(data, dict) else {"sentences": data if isinstance(data, list) else [data]}
        stated = clean_text(given.pop("expected", None) or "", "What is expected", 60)
        if not (expected := stated_expectation(stated)) and stated:
            raise ValidationError(f"An item is known to be good or bad, not “{stated}”.")
        sentences = given["sentences"] if set(given) == {"sentences"} else [given]
        if not isinstance(sentences, list) or len(sentences) not in (1, 2):
            raise ValidationError("Give one sentence, or in forced choice two.")
        written = [read_sentence(sentence) for sentence in sentences]
        if all(map(_is_blank, written)):  # Half of a pair can wait for the other half.
            raise ValidationError("A sentence can't be blank.")
        return {"sentences": written, "expected": expected}


def read_generator(data: Any) -> Generator:
    try:
        generator = msgspec.convert(data, Generator)
    except msgspec.ValidationError as error:
        raise ValidationError(f"The generator is malformed: {error}.") from None
    parts = [part for frame in generator.frames for part in frame]
    if len(generator.segments) > MOST_SEGMENTS or len(parts) > 2 * MOST_SEGMENTS * MOST_CONDITIONS:
        raise ValidationError(f"A generator can have at most {MOST_SEGMENTS} segments.")
    for part in [*generator.segments, *parts]:
        if isinstance(part, str):
            clean_text(part, "A segment")
        elif not 0 <= part.segment < len(generator.segments):
            raise ValidationError(f"The generator has no segment {part.segment}.")
    return generator


@extend_schema_field({"type": "object"})
class GeneratorField(serializers.Field):
    """The segments of a contrast's first set, as the editor keeps them."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        return msgspec.to_builtins(read_generator(data))
