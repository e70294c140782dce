"""Tools for checking what was sent, and for reporting what is wrong with it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from rest_framework.exceptions import ValidationError

from ..base.errors import Conflict
from ..limits import LONGEST_TEXT

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# msgspec speaks of Python's types. Each of its phrases, and what a researcher is told in its place.
_PLAIN_PHRASES = (
    (r"Expected `str` of length <= (\d+)", r"can have at most \1 characters"),
    (r"Expected `str` of length >= 1", "can't be blank"),
    (r"Expected `str` matching regex.*", "must be one word that starts with a letter"),
    (r"Expected `(?:array|object)` of length <= (\d+)", r"can have at most \1 entries"),
    (r"Expected `array` of length >= 1", "can't be empty"),
    (r"Expected `\w+` >= (.*)", r"must be greater than or equal to \1"),
    (r"Expected `\w+` <= (.*)", r"must be less than or equal to \1"),
    (r"Expected `int \| float \| str`.*", "must be text or a number"),
    (r"Expected `str.*", "must be text"),
    (r"Expected `int.*", "must be a whole number"),
    (r"Expected `float.*", "must be a number"),
    (r"Expected `bool.*", "must be true or false"),
    (r"Expected `array.*", "must be a list"),
    (r"Expected `object.*", "must be an object"),
    (r"Invalid enum value (.*)", r"can't be \1"),
    (r"Object contains unknown field `(.*)`", r"has no field “\1”"),
    (r"Object missing required field `(.*)`", r"needs “\1”"),
)


def repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def clean_text(value: Any, name: str = "A sentence", longest: int = LONGEST_TEXT) -> str:
    if not isinstance(value, str):
        raise ValidationError(f"{name} must be text.")
    if len(value) > longest:
        raise ValidationError(f"{name} can have at most {longest:,} characters: “{value[:30]}…”.")
    if found := _UNPRINTABLE.search(value):
        raise ValidationError(f"{name} has an unprintable character (U+{ord(found[0]):04X}).")
    return value.replace("\r\n", "\n").replace("\r", "\n").strip()


def one_line(value: Any, name: str = "A name") -> Any:
    """A number is taken as its digits, since levels and labels often are numbers. Other types are refused later."""
    if type(value) in (int, float):
        return str(value)
    return " ".join(clean_text(value, name).split()) if isinstance(value, str) else value


def _in_plain_words(error: msgspec.ValidationError, subject: str) -> str:
    """As in “Contrasts 1, sets 2, label must be text.”"""
    complaint, _, path = str(error).partition(" - at `")
    place = path.rpartition("$")[2].rstrip("`").replace("[...]", "").replace(".", ", ")
    place = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", place)
    for phrase, plain in _PLAIN_PHRASES:
        if found := re.fullmatch(phrase, complaint, re.DOTALL):
            return f"{subject}{place} {found.expand(plain)}.".removeprefix(", ")
    return f"{subject}{place}: {complaint}."


def converted[Shape](data: Any, shape: type[Shape], subject: str = "") -> Shape:
    try:
        return msgspec.convert(data, shape, strict=False)
    except msgspec.ValidationError as error:
        raise ValidationError(_in_plain_words(error, subject)) from None
    except UnicodeError:
        raise ValidationError(f"{subject or 'It'} has an unprintable character.") from None


def _printable(detail: Any) -> Any:
    if isinstance(detail, dict):
        return {_printable(key): _printable(value) for key, value in detail.items()}
    if isinstance(detail, list):
        return [_printable(value) for value in detail]
    return detail.encode(errors="backslashreplace").decode() if isinstance(detail, str) else detail


@contextmanager
def printable_errors() -> Iterator[None]:
    """A message may quote what was sent. JSON can hold half a surrogate pair, and a reply in UTF-8 can't."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError(_printable(error.detail)) from None


@contextmanager
def errors_under(key: str) -> Iterator[None]:
    """The API gives each message under the field that it is about."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError({key: errors_of(error)}) from None


def _messages_in(detail: Any, field: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for key, value in detail.items():
            is_field = isinstance(key, str) and key != "non_field_errors"
            yield from _messages_in(value, key if is_field else field)
    elif isinstance(detail, list):
        for value in detail:
            yield from _messages_in(value, field)
    else:
        # Django REST framework's own messages don't say which field they mean.
        names_no_field = str(detail).startswith(("This ", "Ensure ", "A valid ", "Not a valid", '"'))
        yield f"{field.replace('_', ' ').capitalize()}: {detail}" if field and names_no_field else str(detail)


def errors_of(error: ValidationError | Conflict) -> list[str]:
    """A refusal as plain sentences, for a page."""
    if isinstance(error, Conflict):
        return [str(error)]
    return list(dict.fromkeys(_messages_in(error.detail)))
