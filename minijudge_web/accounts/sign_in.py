"""Signing in, at a pace that makes guessing useless and locks nobody out of their own browser."""

import secrets
from datetime import timedelta
from typing import Any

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
MOST_AT_ONE_ACCOUNT, MOST_IN_ALL = 10, 100
BROWSER_COOKIE = "minijudge_browser"


def sign_in(request: HttpRequest, user: User, response: HttpResponse) -> HttpResponse:
    """Also marks the browser as this account's, so that other people's guesses never count against it."""
    login(request, user)
    user.end_links(PasswordLink.Ending.SIGNED_IN)  # A link left in a mailbox is no longer needed.
    options: dict[str, Any] = {"max_age": timedelta(days=365), "httponly": True, "samesite": "Lax"}
    mark = secrets.token_hex(8)
    response.set_signed_cookie(BROWSER_COOKIE, mark, user.email, secure=settings.SESSION_COOKIE_SECURE, **options)
    return response


def _limits(request: Any, email: str) -> dict[tuple[str, ...], int]:
    if browser := request.get_signed_cookie(BROWSER_COOKIE, "", salt=email):
        return {("browser", browser): MOST_AT_ONE_ACCOUNT}
    source = counting.source_of(request)
    # In this order, one source can neither make tallies without end nor use up an account's allowance.
    return {("from", source): MOST_IN_ALL, ("both", source, email): MOST_AT_ONE_ACCOUNT, ("at", email): MOST_IN_ALL}


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "That email or password is wrong."}

    def clean(self) -> dict[str, Any]:
        limits = _limits(self.request, self.cleaned_data.get("username", "").strip().lower())
        # Counted before the password is tried, so that guesses made at the same moment see each other.
        if any(counting.count(WINDOW, "sign-in", *subject) > most for subject, most in limits.items()):
            raise ValidationError(f"Too many wrong passwords. Try again in {WINDOW.seconds // 60} minutes.", "held")
        cleaned = super().clean()
        for subject in limits if self.get_user() else ():
            counting.take_back("sign-in", *subject)
        return cleaned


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
        if form.has_error("__all__", "held"):
            response.status_code = 429
        return response
