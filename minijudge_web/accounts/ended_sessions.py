"""What happens when a session ends while a page is open. static/js/session.js is the browser's half."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from ..guards.refusals import refuse
from .sign_in import SignInForm, sign_in


def _page_of_form(request: HttpRequest) -> str:
    """Where to go after signing in. The form's own address, such as that of Delete, may be no page."""
    try:
        referrer = urlsplit(request.headers.get("Referer", ""))
    except ValueError:
        return "/"
    return referrer._replace(scheme="", netloc="").geturl() or "/"


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if request.headers.get("HX-Request"):
            # htmx would follow a redirect, and paste the sign-in page into the one that is open.
            return refuse(request, 401, "You are signed out", "Sign in, and try again.")
        if request.method in ("GET", "HEAD"):
            return super().handle_no_permission(request, view_func)
        if request.path == reverse("sign-out"):
            return redirect_to_login("/")
        messages.error(request, "You were signed out, so nothing was changed. Sign in, and try again.")
        return redirect_to_login(_page_of_form(request))


@login_not_required
@never_cache
@require_http_methods(["GET", "POST"])
def session(request: Any) -> HttpResponse:
    """Says who is signed in, and signs someone in without their leaving the page."""
    if request.method == "GET":
        email = request.user.email if request.user.is_authenticated else None
        return JsonResponse({"email": email, "csrf_token": get_token(request)})
    form = SignInForm(request, request.POST)
    if form.is_valid():
        return sign_in(request, form.get_user(), HttpResponse(status=204))
    complaints = [text for field in form.errors.values() for text in field]
    status = 429 if form.is_over_limit else 400
    return JsonResponse({"detail": complaints[0]}, status=status)
