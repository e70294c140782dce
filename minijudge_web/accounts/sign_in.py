"""Signing in, at a pace that makes guessing useless and locks nobody out of their own browser."""

import secrets
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.forms import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils.encoding import iri_to_uri

from experiments.rates import counting

from .models import PasswordLink, User

WINDOW = timedelta(minutes=15)
MOST_AT_ONE_ACCOUNT = 10
MOST_IN_ALL = 100
BROWSER_COOKIE = "minijudge_browser"


def sign_in(request: HttpRequest, user: User, response: HttpResponse) -> HttpResponse:
    """Also marks the browser as this account's, so that other people's guesses never count against it."""
    login(request, user)
    user.end_links(PasswordLink.Ending.SIGNED_IN)  # A link left in a mailbox is no longer needed.
    response.set_signed_cookie(
        BROWSER_COOKIE,
        secrets.token_hex(8),
        salt=user.email,
        max_age=timedelta(days=365),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


class Limit(NamedTuple):
    subject: tuple[str, ...]  # whose wrong passwords are counted together
    most: int


def _limits(request: Any, email: str) -> list[Limit]:
    if browser := request.get_signed_cookie(BROWSER_COOKIE, "", salt=email):
        return [Limit(("browser", browser), MOST_AT_ONE_ACCOUNT)]
    source = counting.source_of(request)
    # In this order, one source can neither make tallies without end nor use up an account's allowance.
    return [
        Limit(("from", source), MOST_IN_ALL),
        Limit(("both", source, email), MOST_AT_ONE_ACCOUNT),
        Limit(("at", email), MOST_IN_ALL),
    ]


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "That email or password is wrong."}

    def clean(self) -> dict[str, Any]:
        email = self.cleaned_data.get("username", "").strip().lower()
        limits = _limits(self.request, email)
        # Counted before the password is tried, so that guesses made at the same moment see each other.
        for limit in limits:
            if counting.count(WINDOW, "sign-in", *limit.subject) > limit.most:
                message = f"Too many wrong passwords. Try again in {WINDOW.seconds // 60} minutes."
                raise ValidationError(message, code="over_limit")
        cleaned = super().clean()
        if self.get_user():
            for limit in limits:
                counting.take_back("sign-in", *limit.subject)
        return cleaned

    @property
    def is_over_limit(self) -> bool:
        return self.has_error("__all__", "over_limit")


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    redirect_authenticated_user = True

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        no_account_yet = not User.objects.filter(is_admin=True).exists()
        return super().get_context_data(no_account_yet=no_account_yet, sign_up=settings.SIGN_UP_DOMAINS, **context)

    def form_valid(self, form: Any) -> HttpResponse:
        address = self.get_success_url()
        response: HttpResponse = HttpResponseRedirect(address)
        if address.startswith("/api/"):
            # Sent straight to a download, a browser would go on showing the sign-in form.
            response = TemplateResponse(self.request, "accounts/downloading.html", {"address": address})
            response["Refresh"] = f"0; url={iri_to_uri(address)}"
        return sign_in(self.request, form.get_user(), response)

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.is_over_limit:
            response.status_code = 429
        return response
