"""A 404 that says what is missing, and where to go instead."""

from typing import NamedTuple

from django.http import Http404


class Onward(NamedTuple):
    """Where to go from an error page."""

    label: str
    address: str


HOME = Onward("Go to your experiments", "/")


class Missing(Http404):
    """A 404 whose words are for the user, as Django's own are not."""

    def __init__(self, title: str, detail: str, onward: Onward | None = None) -> None:
        super().__init__(f"{title}. {detail}")
        self.title = title
        self.detail = detail
        self.onward = onward
