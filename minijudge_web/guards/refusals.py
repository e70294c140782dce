"""Every error page, and its JSON for the API."""

import errno
import sys
from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse

from experiments.base.missing import HOME, Missing, Onward

RETRY_SECONDS = 5


def wants_page(request: HttpRequest) -> bool:
    """Downloads are API routes, so a browser that follows a link to one is owed a page too."""
    if not request.path_info.startswith("/api/"):
        return True
    accepted = request.headers.get("Accept", "")
    # Every browser names XHTML when it follows a link. Some HTTP libraries name HTML by default, but not that.
    return request.method == "GET" and "application/xhtml+xml" in accepted and "Authorization" not in request.headers


def refuse(request: HttpRequest, status: int, title: str, detail: str, onward: Onward | None = None) -> HttpResponse:
    headers = {"Retry-After": str(RETRY_SECONDS)} if status == 503 else {}
    if not wants_page(request):
        return JsonResponse({"detail": f"{title}. {detail}"}, status=status, headers=headers)
    # Given the request, the page would look up its user, and the database may be what is wrong.
    page = render_to_string("refusal.html", {"title": title, "detail": detail, "onward": onward})
    return HttpResponse(page, status=status, headers=headers)


def explain_wrong_method(view: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Django's own 405 is an empty page."""

    def with_explanation(request: HttpRequest) -> HttpResponse:
        response = view(request)
        if not isinstance(response, HttpResponseNotAllowed):
            return response
        page = wrong_method(request)
        page["Allow"] = response["Allow"]
        return page

    return with_explanation


def wrong_method(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        return refuse(request, 405, "This address is an action, not a page", "Opening it changed nothing.", HOME)
    return refuse(request, 405, "This page takes no such request", "Nothing was changed.", HOME)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = "To reach MiniJudge by it, set MINIJUDGE_PUBLIC_URL to it, and have any proxy pass on the Host header."
        return refuse(request, 400, "This site doesn't know that address", detail)
    return refuse(request, 400, "This request can't be read", "It is damaged, or has too many fields or files.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 403, "You can't do that", str(exception))


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = "Nothing was changed. Go back, copy what you typed, reload and send it again. Cookies must be allowed."
    return refuse(request, 403, "The form expired", detail)


def explain_missing(request: HttpRequest, exception: Exception) -> Missing:
    if isinstance(exception, Missing):
        return exception
    route = request.resolver_match
    if route is None or "pk" not in route.kwargs:
        detail = (
            "The address may be incomplete, or what it led to was deleted or belongs to someone else. "
            "If you were sent a link to a survey, check that you have all of it."
        )
        return Missing("There is nothing here", detail)
    # The experiment was found, or `experiments.access` would have raised Missing. So it lacks the part asked for.
    experiment = route.kwargs["pk"]
    if route.url_name == "plan-job":
        onward = Onward("Go to the plan", reverse("plan", args=[experiment]))
        return Missing("There is no such plan", "A newer one may have replaced it.", onward)
    if "job" in route.kwargs or route.url_name == "results":
        onward = Onward("Go to the present results", reverse("results", args=[experiment]))
        return Missing("There are no such results", "Results are replaced when the answers change.", onward)
    onward = Onward("Go to the experiment", reverse("experiment", args=[experiment]))
    return Missing("That is not in this experiment", "It may have been removed since the link was made.", onward)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    missing = explain_missing(request, exception)
    return refuse(request, 404, missing.title, missing.detail, missing.onward)


def is_disk_full(error: BaseException | None) -> bool:
    cause = error and error.__cause__
    return (
        getattr(error, "errno", None) == errno.ENOSPC
        or getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL"
        or getattr(cause, "sqlstate", "") == "53100"
    )


def disk_full(request: HttpRequest) -> HttpResponse:
    detail = "Nothing was saved. Try again once its administrator has made room."
    return refuse(request, 507, "The server's disk is full", detail)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if is_disk_full(error):
        return disk_full(request)
    if isinstance(error, OperationalError | InterfaceError):
        return refuse(request, 503, "The database doesn't answer", "What was saved is safe. Try again in a moment.")
    detail = "The fault is ours, and the details are in the server's log. Answers that were already saved are safe."
    return refuse(request, 500, "Something went wrong", detail)
