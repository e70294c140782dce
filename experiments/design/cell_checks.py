"""The design checks that look at one sentence at a time."""

from collections.abc import Iterator

from rest_framework.exceptions import ValidationError

from ..text.examples import Leftover, has_paper_notation, leftovers
from .document import Sentence
from .materials import Materials
from .problems import Problem, abbreviated_list, cells_by_sheet

# Surveys that opened before these were blocking can have them, and their archives must still open.
LEFTOVER_CODES = ("judgment-mark", "example-label")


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


def _leftovers(sheets: list[list[tuple[str, Sentence]]]) -> Iterator[Problem]:
    found = [
        (place, leftover)
        for cells in sheets
        for (place, _), leftover in zip(cells, leftovers([sentence.text for _, sentence in cells]), strict=True)
        if leftover
    ]
    if marks := [(place, leftover) for place, leftover in found if leftover.is_mark]:
        places = abbreviated_list([f"“{leftover.typed}” in {place}" for place, leftover in marks])
        advice = f"Remove it, and state your prediction with the column's star. {how_to_keep(marks[0][1])}"
        yield Problem("judgment-mark", f"A mark would give the answer away: {places}. {advice}", blocking=True)
    if labels := [(place, leftover) for place, leftover in found if not leftover.is_mark]:
        places = abbreviated_list([f"“{leftover.typed}” in {place}" for place, leftover in labels])
        advice = f"Remove it. {how_to_keep(labels[0][1])}"
        yield Problem("example-label", f"Participants would see an example's number: {places}. {advice}", blocking=True)


def _what_it_has(sentence: Sentence) -> str:
    for part in ("context", "question", "transliteration", "gloss", "translation"):
        if getattr(sentence, part):
            return f" (it has only a {part})"
    return ""


def cell_problems(materials: Materials) -> Iterator[Problem]:
    sheets = list(cells_by_sheet(materials))
    cells = [cell for sheet in sheets for cell in sheet]
    yield from _leftovers(sheets)
    if blank := [place + _what_it_has(one) for place, one in cells if not one.caption]:
        yield Problem(
            "missing-cell", f"There is no sentence yet in {abbreviated_list(blank)}. Write one.", blocking=True
        )
    if unasked := [place for place, one in cells if one.question_answer is not None and not one.question]:
        yield Problem(
            "answer-alone", f"There is an answer but no question in {abbreviated_list(unasked)}. Write the question."
        )
    if noted := [place for place, one in cells if has_paper_notation(one.text)]:
        message = (
            f"There seems to be a paper's notation in {abbreviated_list(noted)}, such as (*that) or a citation. "
            "Participants would see it, so write each version as a sentence of its own, with nothing added."
        )
        yield Problem("notation", message)
