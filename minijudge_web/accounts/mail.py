"""Asking for a password link by mail.

Every address is sent a message, with a link or without. So the page can say whether sending worked, and neither its
answer nor its delay tells who has an account.
"""

import logging
import threading
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.mail import send_mail
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from experiments.base.links import shareable
from experiments.rates import counting

from .models import Mailing, PasswordLink, User
from .passwords import EmailForm

HOUR = timedelta(hours=1)
MOST_TO_ONE_ADDRESS = 3
MOST_FROM_ONE_SOURCE = 50
MOST_SIGN_UPS_FROM_ONE_SOURCE = 500  # A class may sign up together.
SUBJECT = "Your MiniJudge password"
WITH_LINK = """Choose your password here. The link works once, within a week, and earlier links no longer work.

{link}

If you didn't ask for it, you need do nothing.
"""
WITHOUT_LINK = """Someone asked for a password link for this address, which has no open account at {site}

If that was you, try another of your addresses, or ask the site's administrator. Otherwise you need do nothing.
"""
logger = logging.getLogger(__name__)


def _can_sign_up(email: str) -> bool:
    return "*" in settings.SIGN_UP_DOMAINS or email.rpartition("@")[2] in settings.SIGN_UP_DOMAINS


def _limit_reached(request: HttpRequest, email: str) -> str | None:
    source = counting.source_of(request)
    if _can_sign_up(email):
        is_too_many = counting.count(HOUR, "sign-up from", source) > MOST_SIGN_UPS_FROM_ONE_SOURCE
    else:
        is_too_many = counting.count(HOUR, "mail from", source) > MOST_FROM_ONE_SOURCE
    if is_too_many:
        return "Too many links have been asked for from your network. Try again in an hour."
    if counting.count(HOUR, "mail to", email) > MOST_TO_ONE_ADDRESS:
        return "Too many links have been asked for at that address. Use the newest message, or try again in an hour."
    return None


def _send(mailing: Mailing, email: str, site: str) -> None:
    if _can_sign_up(email):
        User.objects.find_or_add(email)
    user = User.objects.filter(email=email, is_active=True).first()
    link = PasswordLink.objects.create(user=user) if user else None
    text = WITH_LINK.format(link=site + link.path) if link else WITHOUT_LINK.format(site=site)
    try:
        send_mail(SUBJECT, text, None, [email])
    except (OSError, ValueError) as error:  # A sender or password that SMTP can't carry is a ValueError.
        logger.error("Mail can't be sent (%s). Check MINIJUDGE_MAIL_URL and MINIJUDGE_MAIL_FROM.", error)
        counting.take_back("mail to", email)
        mailing.state = Mailing.State.FAILED
    else:
        if link:
            link.end_earlier_ones()  # Only now, so that a mail that fails leaves an invitation working.
        mailing.state = Mailing.State.SENT
    mailing.save()


def _in_background(work: Callable[[], None]) -> None:
    """A slow mail server must not hold one of the few threads that store answers."""

    def run() -> None:
        try:
            work()
        finally:
            connection.close()

    threading.Thread(target=run).start()


@login_not_required
@never_cache
def ask_for_link(request: HttpRequest) -> HttpResponse:
    form = EmailForm(request.POST if request.POST and settings.SENDS_MAIL else None)
    status = 200
    if form.is_valid():
        email = form.cleaned_data["email"]
        if refusal := _limit_reached(request, email):
            form.add_error("email", refusal)
            status = 429
        else:
            mailing = Mailing.objects.create()
            site = shareable(request, "/").removesuffix("/")
            _in_background(partial(_send, mailing, email, site))
            return redirect(reverse("ask-for-link", query={"mailing": mailing.key}))
    context = {
        "form": form,
        "mailing": Mailing.objects.find(request.GET.get("mailing", "")),
        "sends_mail": settings.SENDS_MAIL,
        "sign_up": settings.SIGN_UP_DOMAINS,
    }
    return render(request, "accounts/ask_for_link.html", context, status=status)
