"""Tools for checking a document and reporting what is wrong with it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.fields import empty

from ..base.errors import Conflict


def repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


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


class Strict(serializers.Serializer):
    """A misspelt key would otherwise leave a default in force without a word."""

    ignored: tuple[str, ...] = ()

    def run_validation(self, data: Any = empty) -> Any:
        with printable_errors():
            return super().run_validation(data)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := set(data) - set(self.fields) - set(self.ignored)):
            raise ValidationError(
                {key: [f"Unknown field. Use {', '.join(self.fields)}."] for key in sorted(unknown)[:20]}
            )
        return super().to_internal_value(data)


def messages_in(detail: Any, field: str = "") -> Iterator[str]:
    """A validation error as plain sentences, for a page."""
    if isinstance(detail, dict):
        for key, value in detail.items():
            yield from messages_in(value, key if isinstance(key, str) and key != "non_field_errors" else field)
    elif isinstance(detail, list):
        for value in detail:
            yield from messages_in(value, field)
    else:
        names_no_field = str(detail).startswith(("This ", "Ensure ", "A valid ", "Not a valid", '"'))
        yield f"{field.replace('_', ' ').capitalize()}: {detail}" if field and names_no_field else str(detail)


def errors_of(error: ValidationError | Conflict) -> list[str]:
    return list(dict.fromkeys(messages_in(error.detail))) if isinstance(error, ValidationError) else [str(error)]
