"""What a participant writes at the finish."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import ValidationError

from experiments.design.validation import clean_text

from ..models import Participant

LONGEST_COMMENT = 5_000
LONGEST_IN_ALL = 30_000  # A spreadsheet's cell holds little more.
SEPARATOR = "\n\n"


@transaction.atomic
def add_comment(token: str, given: Any) -> str:
    """Returns all that they have written. The same comment again, as after a lost reply, adds nothing."""
    # The lock makes a withdrawal or another tab's comment come wholly before this one, or wholly after.
    participant = get_object_or_404(Participant.objects.select_for_update(no_key=True), token=token)
    comment = clean_text(given, "A comment", LONGEST_COMMENT)
    is_repeat = (SEPARATOR + participant.comment).endswith(SEPARATOR + comment)
    if not comment or is_repeat:
        return participant.comment
    participant.comment = (participant.comment + SEPARATOR + comment).strip()
    if len(participant.comment) > LONGEST_IN_ALL:
        raise ValidationError(f"One person's comments can have at most {LONGEST_IN_ALL:,} characters in all.")
    participant.save(update_fields=["comment"])
    return participant.comment
