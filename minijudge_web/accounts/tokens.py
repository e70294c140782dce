"""Making and revoking API tokens, on a page and through the API. A token is shown once."""

import secrets
from typing import Any, cast

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from .models import ApiToken, User

MOST_TOKENS = 100
UNSHOWN_SEED = "unshown token"  # in the session, from making a token until the next page shows it


class TokenSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100, default="Unnamed")


def _own(request: Any) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(user=request.user).order_by("pk")


def _name_of_new_token(request: Any, data: Any) -> str:
    if _own(request).count() >= MOST_TOKENS:
        raise serializers.ValidationError({"name": [f"You have {MOST_TOKENS} tokens. Revoke one first."]})
    return TokenSerializer().run_validation(data)["name"]


def _secret_from(request: HttpRequest, seed: str) -> str:
    """One form always gives one token, so a double click makes no second one."""
    return salted_hmac("API token", f"{request.session.session_key} {seed}", algorithm="sha256").hexdigest()[:48]


def _make_from_form(request: Any) -> None:
    name = _name_of_new_token(request, request.POST)
    seed = request.POST.get("seed") or secrets.token_hex()
    digest = ApiToken.digest_of(_secret_from(request, seed))
    ApiToken.objects.get_or_create(user=request.user, digest=digest, defaults={"name": name})
    request.session[UNSHOWN_SEED] = seed


@never_cache
def tokens_page(request: HttpRequest) -> HttpResponse:
    context: dict[str, Any] = {"tokens": _own(request), "seed": secrets.token_hex()}
    if request.POST.get("revoke", "").isdecimal():
        _own(request).filter(pk=request.POST["revoke"]).delete()
        return redirect("tokens")
    if request.method == "POST":
        try:
            _make_from_form(request)
            return redirect("tokens")
        except serializers.ValidationError as error:
            context["errors"] = error.detail["name"]  # type: ignore[call-overload, index]
    elif seed := request.session.pop(UNSHOWN_SEED, None):
        secret = _secret_from(request, seed)
        if _own(request).filter(digest=ApiToken.digest_of(secret)).exists():
            context["secret"] = secret
    return render(request, "accounts/tokens.html", context)


class Tokens(APIView):
    def get(self, request: Request) -> Response:
        return Response(list(_own(request).values("id", "name", "created_at")))

    def post(self, request: Request) -> Response:
        name = _name_of_new_token(request, request.data)
        secret = ApiToken.issue(cast(User, request.user), name)
        token = _own(request).get(digest=ApiToken.digest_of(secret))
        return Response({"id": token.pk, "token": secret}, status=201)


class OneToken(APIView):
    def delete(self, request: Request, token_id: int) -> Response:
        get_object_or_404(_own(request), pk=token_id).delete()
        return Response(status=204)
