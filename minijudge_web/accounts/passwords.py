"""Choosing a password. One kind of link serves for an invitation, a sign-up and a reset, and works once."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from .models import PasswordLink, User
from .sign_in import sign_in

IN_SESSION = "set-password"  # stands in the address for a secret that has moved to the session


class NewPassword(forms.CharField):
    def __init__(self, label: str = "Password") -> None:
        super().__init__(
            label=label,
            strip=False,
            validators=[validate_password],
            widget=forms.PasswordInput({"autocomplete": "new-password"}),
            help_text="At least 8 characters.",
        )


class PasswordForm(forms.Form):
    password = NewPassword("New password")

    def __init__(self, user: Any, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.user = user

    def save(self) -> User:
        self.user.set_password(self.cleaned_data["password"])
        self.user.save(update_fields=["password"])
        self.user.end_links(PasswordLink.Ending.PASSWORD_CHANGED)
        return self.user


class ChangeForm(PasswordForm):
    present = forms.CharField(
        label="Present password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
    field_order = ["present", "password"]

    def clean_present(self) -> None:
        if not self.user.check_password(self.cleaned_data["present"]):
            raise forms.ValidationError("That is not your password.")


class EmailForm(forms.Form):
    email = forms.EmailField(max_length=254)

    def clean_email(self) -> str:
        return self.cleaned_data["email"].lower()


def _dead_link(request: HttpRequest, reason: str) -> HttpResponse:
    return render(request, "accounts/dead_link.html", {"reason": reason})


def _use(request: HttpRequest, link: PasswordLink, form: PasswordForm) -> HttpResponse:
    is_reset = link.user.has_usable_password()
    with transaction.atomic():
        # Of two browsers that send the form together, only one changes this row.
        if not PasswordLink.objects.working().filter(pk=link.pk).update(ending=PasswordLink.Ending.USED):
            link.refresh_from_db()
            return _dead_link(request, link.why_ended)
        user = form.save()
        revoked = 0
        if is_reset:  # Whoever knew the old password could have made a token.
            revoked, _ = user.tokens.all().delete()
    response = sign_in(request, user, redirect("home"))
    if is_reset:
        messages.success(request, "Your password is reset, and other browsers are signed out.")
    if revoked:
        messages.info(request, "Your API tokens are revoked. Make new ones for your scripts, under Account.")
    return response


@login_not_required
@never_cache
@sensitive_post_parameters()
def set_password(request: HttpRequest, number: str, token: str) -> HttpResponse:
    session_entry = f"password link {number}"
    secret = request.session.get(session_entry) if token == IN_SESSION else token
    if secret is None:
        return _dead_link(request, "not-in-session")
    link = PasswordLink.objects.find(number)
    if link is None or not link.has_secret(secret):
        return _dead_link(request, "unknown")
    if link.why_ended:
        return _dead_link(request, link.why_ended)
    if token != IN_SESSION:
        request.session[session_entry] = secret  # The form's address then holds no secret to pass on as a referrer.
        return redirect("set-password", number, IN_SESSION)
    form = PasswordForm(link.user, request.POST or None)
    if form.is_valid():
        return _use(request, link, form)
    ends_tokens = link.user.has_usable_password() and link.user.tokens.exists()
    return render(request, "accounts/set_password.html", {"form": form, "ends_tokens": ends_tokens})


def change_password(request: HttpRequest) -> HttpResponse:
    form = ChangeForm(request.user, request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/account.html", {"form": form})
    user = form.save()
    update_session_auth_hash(request, user)
    messages.success(request, "Your password is changed, and other browsers are signed out.")
    if user.tokens.exists():
        messages.info(request, "Your API tokens still work. You can revoke them under Account.")
    return redirect("home")
