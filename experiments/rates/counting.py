"""Counting what a source or an account does, to refuse it past a limit."""

import ipaddress
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from .models import Tally


def _digest(*subject: object) -> str:
    return salted_hmac("tally", repr(subject), algorithm="sha256").hexdigest()


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    try:
        address = ipaddress.ip_address(text.strip())
    except ValueError:
        return ipaddress.IPv4Address(0)
    return getattr(address, "ipv4_mapped", None) or address


def source_of(request: HttpRequest) -> str:
    """One of 65,536 groups of addresses: enough to tell a script from a class, and too few to identify anyone."""
    address = _address(request.META.get("REMOTE_ADDR", ""))
    forwarded = request.headers.get("X-Forwarded-For")
    if settings.PUBLIC_URL and forwarded and not address.is_global:
        address = _address(forwarded.rpartition(",")[2])  # The proxy wrote the last, and the client any others.
    return _digest(address.packed[:8])[:4]  # One IPv6 host can use every address with its first 64 bits.


@transaction.atomic
def count(window: timedelta, *subject: object) -> int:
    """Count one more, and give the total. It starts again a window after the first."""
    now = timezone.now()
    tally, _ = Tally.objects.select_for_update().get_or_create(key=_digest(*subject), defaults={"expires_at": now})
    if tally.expires_at <= now:
        tally.count = 0
        tally.expires_at = now + window
    tally.count += 1
    tally.save()
    return tally.count


def take_back(*subject: object) -> None:
    Tally.objects.filter(key=_digest(*subject)).update(count=F("count") - 1)


def forget_old_tallies() -> None:
    Tally.objects.filter(expires_at__lt=timezone.now()).delete()
