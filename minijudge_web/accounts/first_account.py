"""The link that creates the first account. It works until there is an administrator."""

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from .models import User
from .passwords import NewPassword
from .sign_in import sign_in


class FirstAccountForm(forms.Form):
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autofocus": True, "autocomplete": "username"}))
    password = NewPassword()


def first_account_path() -> str | None:
    if User.objects.filter(is_admin=True).exists():
        return None
    secret = salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]
    return reverse("first-account", args=[secret])


@login_not_required
def first_account(request: HttpRequest, secret: str) -> HttpResponse:
    if not constant_time_compare(request.path, first_account_path() or ""):
        return redirect("sign-in")
    form = FirstAccountForm(request.POST or None)
    if not form.is_valid():
        page = render(request, "accounts/first_account.html", {"form": form})
        page["Referrer-Policy"] = "strict-origin"  # The address is the secret.
        return page
    user = User.objects.find_or_add(form.cleaned_data["email"])
    user.is_admin = True
    user.set_password(form.cleaned_data["password"])
    user.save()
    return sign_in(request, user, redirect("home"))
