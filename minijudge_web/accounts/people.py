"""The administrator's page: inviting people, resetting passwords and closing accounts."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from experiments.base.links import reach, shareable
from experiments.models import UNDO_PERIOD, Experiment, Share

from .models import PasswordLink, User
from .passwords import EmailForm

CHANGES = {
    "reopen": {"is_active": True},
    "promote": {"is_admin": True},
    "demote": {"is_admin": False},
}


def _require_admin(request: Any) -> None:
    if not request.user.is_admin:
        raise PermissionDenied("Only an administrator manages accounts.")


@transaction.atomic
def _close(person: User) -> None:
    person.is_active = False
    person.set_unusable_password()
    person.save(update_fields=["is_active", "password"])
    person.end_links(PasswordLink.Ending.CLOSED)
    person.tokens.all().delete()


@transaction.atomic
def _take_over(request: Any, person: User) -> None:
    if person.is_active:
        messages.error(request, f"The account of {person.email} is open, so its experiments stay with it.")
        return
    has_deleted = Experiment.objects.deleted_by(person).filter(owner=person).exists()
    Share.objects.filter(experiment__owner=person, user=request.user).delete()
    person.experiments.update(owner=request.user)
    messages.success(request, f"The experiments of {person.email} are yours. Each one's sharing page can pass it on.")
    if has_deleted:
        messages.info(request, "Those that were deleted can be restored at the foot of your home page.")


def _everyone() -> QuerySet[User]:
    can_be_restored = Q(experiments__deleted_at__gt=timezone.now() - UNDO_PERIOD)
    return User.objects.order_by("email").annotate(
        owned=Count("experiments", filter=Q(experiments__deleted_at=None)),
        deleted=Count("experiments", filter=can_be_restored),
    )


@never_cache
def people(request: Any) -> HttpResponse:
    _require_admin(request)
    form = EmailForm(request.POST or None)
    if form.is_valid():
        person = User.objects.find_or_add(form.cleaned_data["email"])
        if person.is_active:
            made = PasswordLink.issue(person, made_by=request.user)
            # The link has a page of its own, so that a reload shows it again and makes no other.
            return redirect(reverse("people", query={"link": made.pk}))
        form.add_error("email", "That account is closed. Reopen it first.")
    context = {"form": form, "people": _everyone(), "reach": reach()}
    link = PasswordLink.objects.filter(made_by=request.user).find(request.GET.get("link", ""))
    if link:
        context |= {"invitation": link, "link": shareable(request, link.path)}
    return render(request, "accounts/people.html", context)


@require_POST
def change_person(request: Any, person: int) -> HttpResponse:
    _require_admin(request)
    # Nobody changes their own account, so an administrator always remains.
    found = get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=person)
    change = request.POST.get("change")
    if change == "take-over":
        _take_over(request, found)
    elif change == "close":
        _close(found)
    elif change in CHANGES:
        User.objects.filter(pk=person).update(**CHANGES[change])
    return redirect("people")
