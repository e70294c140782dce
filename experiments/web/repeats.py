"""A form that makes an experiment makes one, however often a double click or a reload sends it."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.utils import timezone

from ..models import Experiment

DOUBLE_CLICK = timedelta(seconds=5)


def digest_of_form(request: Any) -> str:
    """Django masks the CSRF token anew for each page, so a form filled in afresh has another digest."""
    digest = hashlib.sha256(json.dumps([request.path, sorted(request.POST.lists())]).encode())
    for upload in request.FILES.values():
        for chunk in upload.chunks():
            digest.update(chunk)
    return digest.hexdigest()


@transaction.atomic
def made_once(request: Any, make: Callable[[], Experiment]) -> Experiment:
    digest = digest_of_form(request)
    if earlier := Experiment.objects.made_from_form(request.user, digest):
        if timezone.now() - earlier.created_at > DOUBLE_CLICK:
            messages.info(request, "You had already sent that form, and this is what it made. Nothing new was made.")
        return earlier
    experiment = make()
    experiment.form_digest = digest
    experiment.save(update_fields=["form_digest"])
    return experiment
