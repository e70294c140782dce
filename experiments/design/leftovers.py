"""Keeps examples' labels and marks from participants: the words for one that is left, and the rule for corrections."""

from rest_framework.exceptions import ValidationError

from ..text.examples import Leftover, leftovers


def how_to_keep(leftover: Leftover) -> str:
    return f"If it belongs to the sentence, write <keep>{leftover.typed}</keep>."


def refuse_added_leftover(earlier: str, corrected: str) -> None:
    """One that was there when the survey opened doesn't stand in the way of mending another typo."""
    (before,) = leftovers([earlier])
    (after,) = leftovers([corrected])
    if after and after != before:
        kind = "judgment mark" if after.is_mark else "example number"
        message = f"Not corrected: participants would see the {kind} “{after.typed}”. {how_to_keep(after)}"
        raise ValidationError({"text": [message]})
