"""Makes MINIJUDGE_PUBLIC_URL all that a proxy or tunnel needs, whichever headers it passes on."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest
from django.http.request import split_domain_port

SCHEME = "HTTP_X_FORWARDED_PROTO"


class BehindProxy:
    def __init__(self, view: Any) -> None:
        if not settings.PUBLIC_URL:
            raise MiddlewareNotUsed
        self.view = view
        self.public = urlsplit(settings.PUBLIC_URL)

    def __call__(self, request: Any) -> Any:
        meta = request.META
        host, _ = split_domain_port(meta.get("HTTP_HOST", ""))
        is_local = host in settings.LOCAL_HOSTS
        is_forwarded = any(name.startswith("HTTP_X_FORWARDED_") for name in meta)
        request.is_direct = is_local and not is_forwarded
        if (is_local and is_forwarded) or meta.get("HTTP_X_FORWARDED_HOST") == self.public.netloc:
            meta["HTTP_HOST"] = self.public.netloc
        # Redirecting to HTTPS would loop behind a proxy that doesn't say which scheme it was asked in.
        meta.setdefault(SCHEME, self.public.scheme)
        return self.view(request)

    def process_view(self, request: HttpRequest, *_: Any) -> None:
        """Someone at this computer has got past the redirect, and is really using plain HTTP."""
        if getattr(request, "is_direct", False):
            del request.META[SCHEME]
