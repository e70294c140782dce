"""Compresses the site's styles and scripts.

Pages and API replies are left alone unless their view asks. Where one holds both a secret and text from the request,
its compressed length can give the secret away (BREACH).
"""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

TEXT_TYPES = ("text/", "image/svg+xml")


def _is_static(request: HttpRequest) -> bool:
    return request.method == "GET" and request.path_info.startswith(settings.STATIC_URL)


class CompressStaticFiles(GZipMiddleware):
    """WhiteNoise sends only what was compressed beforehand, and MiniJudge has no build step to do that."""

    def process_request(self, request: HttpRequest) -> None:
        # Compressing weakens the ETag. WhiteNoise knows only the strong one, and would send the whole file again.
        if _is_static(request) and "HTTP_IF_NONE_MATCH" in request.META:
            request.META["HTTP_IF_NONE_MATCH"] = request.META["HTTP_IF_NONE_MATCH"].removeprefix("W/")

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_whole_text = response.status_code == 200 and response.get("Content-Type", "").startswith(TEXT_TYPES)
        if _is_static(request) and is_whole_text:
            return super().process_response(request, response)
        return response
