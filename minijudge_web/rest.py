"""How the REST API reads requests and reports errors."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse
from rest_framework import exceptions, negotiation, parsers
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from experiments.base.errors import Conflict

from .guards import refusals


class BoundedJSONParser(parsers.JSONParser):
    """Django bounds the size, and this the depth."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise exceptions.ParseError("The JSON is nested too deeply.") from None


class AnyAcceptHeader(negotiation.DefaultContentNegotiation):
    """Each route has one format, so a client that asks for text/csv is not refused."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def _as_json(request: HttpRequest, error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # That module imports this one as it loads.

    if isinstance(error, Conflict):
        return Response({"detail": str(error), "code": error.code}, status=409)
    if isinstance(error, RequestDataTooBig):
        megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
        return Response({"detail": f"A request can be at most {megabytes} MB."}, status=413)
    if isinstance(error, Http404):
        error = refusals.explain_missing(request, error)
    return exception_handler(error, context)


def _sentences_in(detail: Any) -> list[str]:
    if isinstance(detail, dict):
        return _sentences_in([part for name, part in detail.items() if name != "code"])
    if isinstance(detail, list):
        return [sentence for part in detail for sentence in _sentences_in(part)]
    return [str(detail)]


def _as_page(request: HttpRequest, error: Exception, reply: Response) -> HttpResponse:
    from django.contrib.auth.views import redirect_to_login  # It needs the models, which load after this module.

    if isinstance(error, exceptions.NotAuthenticated):
        return redirect_to_login(request.get_full_path())
    if isinstance(error, Http404):
        return refusals.not_found(request, error)
    if isinstance(error, exceptions.MethodNotAllowed):
        return refusals.wrong_method(request)
    detail = " ".join(_sentences_in(reply.data))
    return refusals.refuse(request, reply.status_code, "You can't open that", detail, refusals.HOME)


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    request = context["request"]
    reply = _as_json(request, error, context)
    if reply is not None and refusals.wants_page(request):
        return _as_page(request, error, reply)
    return reply
