"""What pages and routes read from a request, and show when it is refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.fields import empty

from ..access import owned
from ..base.errors import Conflict
from ..base.links import shareable
from ..design.validation import errors_of, printable_errors
from ..models import Experiment


class StrictSerializer(serializers.Serializer):
    """A misspelt key would otherwise leave a default in force without a word."""

    def run_validation(self, data: Any = empty) -> Any:
        with printable_errors():
            if isinstance(data, dict) and (unknown := sorted(set(data) - set(self.fields))):
                raise ValidationError({key: [f"Unknown field. Use {', '.join(self.fields)}."] for key in unknown[:20]})
            return super().run_validation(data)


def asks_for(request: Any, option: str) -> bool:
    return request.GET.get(option) in ("1", "true")


def survey_link(request: Any, experiment: Experiment) -> str:
    return shareable(request, reverse("survey", args=[experiment.slug]))


def owned_even_if_deleted(request: HttpRequest, pk: int) -> Experiment:
    # One query, since the other click may delete or restore it between two.
    own = Experiment.objects.owned_by(request.user).filter(pk=pk).first()
    return own or owned(request, pk, or_imported=True)


def say_once(request: HttpRequest, text: str) -> None:
    """The first of two clicks may have left the same message."""
    waiting = messages.get_messages(request)
    is_waiting = any(message.message == text for message in waiting)
    waiting.used = False  # type: ignore[union-attr]
    if not is_waiting:
        messages.success(request, text)


@contextmanager
def refusal_shown(request: HttpRequest) -> Iterator[None]:
    """If the block is refused, the next page says why."""
    try:
        yield
    except (ValidationError, Conflict) as error:
        for message in errors_of(error):
            messages.error(request, message)
