"""Addresses to give to other people."""

from typing import Literal
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

Reach = Literal["internet", "network", "computer"]


def reach() -> Reach:
    if settings.PUBLIC_URL:
        return "internet"
    if settings.LAN_ADDRESSES:
        return "network"
    return "computer"


def shareable(request: HttpRequest, path: str) -> str:
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL + path
    url = urlsplit(request.build_absolute_uri(path))
    if settings.LAN_ADDRESSES and url.hostname in ("localhost", "127.0.0.1", "::1"):
        url = url._replace(netloc=f"{settings.LAN_ADDRESSES[0]}:{url.port or 80}")
    return url.geturl()
