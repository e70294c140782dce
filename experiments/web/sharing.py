"""Sharing an experiment with editors and viewers, on a page and through the API."""

from typing import Any

from django.contrib.auth import get_user_model
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from ..access import owned, viewable
from ..base.errors import Conflict
from ..design.validation import errors_of
from ..models import Access, Experiment


class ShareSerializer(serializers.Serializer):
    email = serializers.EmailField()
    access = serializers.ChoiceField(Access.values, help_text="A new owner makes the present one an editor.")


def shares_of(experiment: Experiment) -> list[dict[str, str]]:
    owner = [(experiment.owner.email, Access.OWNER.value)] if experiment.owner else []
    others = experiment.shares.exclude(user=experiment.owner_id).order_by("pk").values_list("user__email", "access")
    return [{"email": email, "access": access} for email, access in [*owner, *others]]


@transaction.atomic
def share(experiment: Experiment, data: Any) -> None:
    asked = ShareSerializer().run_validation(data)
    user = get_user_model().objects.filter(email=asked["email"].lower()).first()
    if user is None:
        message = f"{asked['email']} has no account here. An administrator can invite them."
        raise serializers.ValidationError({"email": [message]})
    if not user.is_active:
        message = f"The account of {user.email} is closed. An administrator can reopen it."
        raise serializers.ValidationError({"email": [message]})
    experiment.lock()
    if experiment.owner is None:
        raise Conflict("Everyone already sees the examples.")
    if user == experiment.owner:
        raise Conflict("That is the owner. To step down, make someone else the owner.")
    if asked["access"] == Access.OWNER:
        experiment.shares.filter(user=user).delete()
        experiment.shares.update_or_create(user=experiment.owner, defaults={"access": Access.EDITOR})
        experiment.owner = user
        experiment.save(update_fields=["owner"])
    else:
        experiment.shares.update_or_create(user=user, defaults={"access": asked["access"]})


def _unshare(request: Any, pk: int, email: str) -> None:
    """Anyone can leave."""
    email = email.replace("\0", "").lower()
    find = viewable if email == request.user.email else owned
    find(request, pk, or_imported=True).shares.filter(user__email=email).delete()


def sharing(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk, or_imported=True)
    errors = []
    if "remove" in request.POST:
        _unshare(request, pk, request.POST.get("email", ""))
        return redirect("sharing", pk) if experiment.is_own else redirect("home")
    if request.method == "POST":
        try:
            share(owned(request, pk, or_imported=True), request.POST)
            return redirect("sharing", pk)
        except (serializers.ValidationError, Conflict) as error:
            errors = errors_of(error)
    shares = shares_of(experiment)
    closed = get_user_model().objects.filter(is_active=False, email__in=[one["email"] for one in shares])
    context = {
        "experiment": experiment,
        "errors": errors,
        "shares": shares,
        "closed_accounts": set(closed.values_list("email", flat=True)),
    }
    return render(request, "experiments/sharing.html", context)


class Shares(APIView):
    def get(self, request: Request, pk: int) -> Response:
        return Response(shares_of(viewable(request, pk, or_imported=True)))

    def post(self, request: Request, pk: int) -> Response:
        experiment = owned(request, pk, or_imported=True)
        share(experiment, request.data)
        return Response(shares_of(experiment))


class OneShare(APIView):
    def delete(self, request: Request, pk: int, email: str) -> Response:
        _unshare(request, pk, email)
        return Response(status=204)
