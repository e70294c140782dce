"""People write a sentence as a string and a set as a list. This spells such forms out, and writes them again.

Anything of the wrong type is passed on as it is, for the document's types to refuse.
"""

import math
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import msgspec
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from ..files.entries import stated_expectation
from ..limits import LONGEST_PASSAGE
from ..text.typed import read_yes_or_no
from .document import ITEM_KEYS, Contrast, Design, Item, Sentence, SentenceSet
from .validation import clean_text, one_line

Document = dict[str, Any]  # a design, or a piece of one, as JSON
Reader = Callable[[Any], Any]
SENTENCE_FIELDS = [name for name in Sentence.__struct_fields__ if name != "number"]
_BLANK = {"text": ""}


def _each(read: Reader) -> Reader:
    return lambda given: [read(entry) for entry in given] if isinstance(given, list) else given


def _fields(**readers: Reader) -> Reader:
    def read(given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: readers[key](value) if key in readers else value for key, value in given.items()}

    return read


def _passage(given: Any) -> str:
    return clean_text(given, "A text", LONGEST_PASSAGE)


def _attributes(given: Any) -> Any:
    if not isinstance(given, dict):
        return given
    attributes = {}
    for name, value in given.items():
        if isinstance(value, str):
            value = clean_text(value, "An attribute")
        if type(value) in (int, float) and not (abs(value) < 1e15 and math.isfinite(value)):
            raise ValidationError(f"The attribute {name} is too large a number. Give it as text.")
        if value not in (None, ""):
            attributes[one_line(name)] = value
    return attributes


def _question_answer(given: Any, about: str) -> bool:
    answer = read_yes_or_no(given) if isinstance(given, str) else given
    if not isinstance(answer, bool):
        typed = clean_text(str(given), "A question's answer")
        raise ValidationError(f"The answer “{typed[:40]}” for “{about[:60]}” is neither yes nor no.")
    return answer


def _sentence(data: Any) -> Document:
    """Only the fields that are filled in, with the text always present."""
    given = dict(data) if isinstance(data, dict) else {"text": data}
    if unknown := set(given).difference(SENTENCE_FIELDS):
        raise ValidationError(f"A sentence has no “{min(unknown)}”. It can have {', '.join(SENTENCE_FIELDS)}.")
    answer = given.pop("question_answer", None)
    attributes = _attributes(given.pop("attributes", None))
    sentence: Document = {"text": ""}
    for key, value in given.items():
        if value is not None and (text := clean_text(value, f"A sentence's {key}")):
            sentence[key] = text
    if answer is not None and str(answer).strip():
        sentence["question_answer"] = _question_answer(answer, sentence.get("question") or sentence["text"])
    if attributes:
        sentence["attributes"] = attributes
    return sentence


def _set_member(data: Any) -> Document | None:
    if data is None:
        return None
    sentence = _sentence(data)
    if sentence == _BLANK:
        raise ValidationError("A sentence can't be blank.")
    return sentence


def _set(data: Any) -> Document:
    given = data if isinstance(data, dict) else {"sentences": data}
    read = _fields(
        sentences=_each(_set_member),
        label=lambda label: clean_text(str(label or ""), "A set's label", 60),
        substitutes=lambda texts: _each(lambda text: clean_text(text, "A substitute"))(texts or []),
    )
    return read(given)


def _item(data: Any) -> Document:
    if not isinstance(data, dict):
        data = {"sentences": data if isinstance(data, list) else [data]}
    given = dict(data)
    stated = clean_text(given.pop("expected", None) or "", "What is expected", 60)
    expected = stated_expectation(stated)
    if stated and not expected:
        raise ValidationError(f"An item is known to be good or bad, not “{stated}”.")
    sentences = _each(_sentence)(given["sentences"] if set(given) == {"sentences"} else [given])
    # Half of a pair can wait for the other half.
    if isinstance(sentences, list) and all(sentence == _BLANK for sentence in sentences):
        raise ValidationError("A sentence can't be blank.")
    return {"sentences": sentences, "expected": expected}


def _moment(given: Any) -> datetime | None:
    """One with no time zone is in the site's."""
    moment = serializers.DateTimeField(allow_null=True).run_validation(given)
    return moment and moment.astimezone(UTC)


def _switch(given: Any) -> Any:
    """As elsewhere in the API, “yes”, “on” and the like will do."""
    try:
        return serializers.BooleanField().to_internal_value(given)
    except ValidationError:
        return given


def _wording(given: Any) -> Any:
    if not isinstance(given, dict):
        return given
    texts = {key: clean_text(text, f"The {key} text", LONGEST_PASSAGE) for key, text in given.items()}
    return {key: text for key, text in texts.items() if text}


_lines = _each(one_line)
_factor = _fields(name=one_line, levels=_lines, between_speakers=_switch, between_sets=_switch)
_contrast = _fields(name=one_line, factors=_each(_factor), starred=_each(_lines), predicted=one_line, sets=_each(_set))
_follow_up = _fields(key=one_line, prompt=_passage, scale_labels=_lines)
_part = _fields(
    name=one_line,
    intro=_passage,
    questions=_lines,
    contents=_lines,
    group=one_line,
    task=lambda name: name or "",
    scale_labels=_lines,
    prompt=_passage,
    reference=_passage,
    keys=_each(lambda key: str(one_line(key)).lower()),
    follow_ups=_each(_follow_up),
)
_READERS: dict[str, Reader] = {
    "title": one_line,
    "language": one_line,
    "wording": _wording,
    "closes_at": _moment,
    "questions": _each(_fields(key=one_line, text=one_line, options=_lines)),
    "recruitment": _fields(completion=one_line, screen_out=one_line, no_consent=one_line),
    "scale_labels": _lines,
    "exclusion_rules": _fields(non_native=_switch, known_answers=_switch),
    "reference": _passage,
    "groups": _lines,
    "parts": _each(_part),
    "contrasts": _each(_contrast),
    **dict.fromkeys(ITEM_KEYS, _each(_item)),
}


def spelt_out(key: str, value: Any) -> Any:
    """One key of a document, in full and with its text cleaned."""
    return _READERS[key](value) if key in _READERS else value


def as_json(value: Any) -> Any:
    return msgspec.to_builtins(value, builtin_types=[datetime])


def _short_sentence(sentence: Sentence | None) -> Document | str | None:
    if sentence is None:
        return None
    written = as_json(sentence)
    written.pop("number", None)
    return sentence.text if len(written) == 1 else written


def _short_set(matched: SentenceSet, position: int) -> Any:
    sentences = [_short_sentence(sentence) for sentence in matched.sentences]
    extras: Document = {}
    if matched.label != str(position):
        extras["label"] = matched.label
    if matched.substitutes:
        extras["substitutes"] = list(matched.substitutes)
    return extras | {"sentences": sentences} if extras else sentences


def _short_contrast(contrast: Contrast) -> Document:
    written = {
        "name": contrast.name,
        "factors": as_json(contrast.factors),
        "starred": as_json(contrast.starred),
        "sets": [_short_set(matched, position) for position, matched in enumerate(contrast.sets, 1)],
    }
    if contrast.generator:
        written["generator"] = as_json(contrast.generator)
    return written


def _short_item(item: Item) -> Any:
    sentences = [_short_sentence(sentence) for sentence in item.sentences]
    if item.expected:
        return {"sentences": sentences, "expected": item.expected}
    return sentences if len(sentences) > 1 else sentences[0]


def written_key(design: Design, key: str) -> Any:
    if key == "contrasts":
        return [_short_contrast(contrast) for contrast in design.contrasts]
    if key in ITEM_KEYS:
        return [_short_item(item) for item in design.items_under(key)]
    return as_json(getattr(design, key))


def document_of(design: Design) -> Document:
    """As the API gives it."""
    return {key: written_key(design, key) for key in Design.__struct_fields__}
