"""Refuses a request that is too large for its sender or for the disk, before reading it."""

import shutil
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from .refusals import disk_full, refuse

MB = 2**20
LARGEST_PUBLIC_REQUEST = MB
ROOM_FOR_FIELDS = MB
MOST_RESERVED = 100 * MB
SMALL_FORM = 16 * 2**10
ROUTES_THAT_STORE_MUCH = ("api-participants", "duplicate", "api-duplicate", "api-sheets")  # from a small request


def declared_length(environ: Mapping[str, object]) -> int:
    declared = str(environ.get("CONTENT_LENGTH"))
    return int(declared) if declared.isdecimal() else 0


def _limit(request: HttpRequest, route: str, view: Any) -> int:
    if api_view := getattr(view, "cls", None):
        from_researcher = bool(api_view.permission_classes)  # It checks who is asking before it reads the body.
    else:
        from_researcher = request.user.is_authenticated
    if not from_researcher:
        return LARGEST_PUBLIC_REQUEST
    if route in ("api-archives", "open-archive"):
        return settings.LARGEST_ARCHIVE + ROOM_FOR_FIELDS
    return settings.DATA_UPLOAD_MAX_MEMORY_SIZE + ROOM_FOR_FIELDS


def _has_room_for(length: int) -> bool:
    """The last of the disk is kept for the answers of those who have already started."""
    disk = shutil.disk_usage(settings.DATA_DIR)
    return disk.free - length > min(MOST_RESERVED, disk.total // 50)


class LimitSize(MiddlewareMixin):
    """Django's own limit leaves out uploaded files, which it would write to disk at any size."""

    def process_view(self, request: Any, view: Any, *_: Any) -> HttpResponse | None:
        length = declared_length(request.META)
        route = request.resolver_match.url_name
        if length > LARGEST_PUBLIC_REQUEST:  # Only then is it worth a query to learn who is asking.
            limit = _limit(request, route, view)
            if length > limit:
                megabytes = max(limit - ROOM_FOR_FIELDS, LARGEST_PUBLIC_REQUEST) // MB
                return refuse(request, 413, "That is too large", f"A request can be at most {megabytes} MB.")
        stores_much = route in ROUTES_THAT_STORE_MUCH or length > SMALL_FORM
        if request.method in ("POST", "PATCH") and stores_much and not _has_room_for(length):
            return disk_full(request)
        return None
