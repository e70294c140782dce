"""The design checks that look at one sentence at a time."""

from collections.abc import Iterator

from ..text.examples import has_paper_notation, leftovers
from .leftovers import how_to_keep
from .materials import Materials, Text
from .problems import Problem, cells_by_sheet, some

# Surveys that opened before these were blocking can have them, and their archives must still open.
LEFTOVER_CODES = ("judgment-mark", "example-label")


def _leftovers(sheets: list[list[tuple[str, Text]]]) -> Iterator[Problem]:
    found = [
        (place, leftover)
        for cells in sheets
        for (place, _), leftover in zip(cells, leftovers([sentence.text for _, sentence in cells]), strict=True)
        if leftover
    ]
    if marks := [(place, leftover) for place, leftover in found if leftover.is_mark]:
        places = some([f"“{leftover.typed}” in {place}" for place, leftover in marks])
        advice = f"Remove it, and state your prediction with the column's star. {how_to_keep(marks[0][1])}"
        yield Problem("judgment-mark", f"A mark would give the answer away: {places}. {advice}", blocking=True)
    if labels := [(place, leftover) for place, leftover in found if not leftover.is_mark]:
        places = some([f"“{leftover.typed}” in {place}" for place, leftover in labels])
        advice = f"Remove it. {how_to_keep(labels[0][1])}"
        yield Problem("example-label", f"Participants would see an example's number: {places}. {advice}", blocking=True)


def _what_it_has(sentence: Text) -> str:
    for part in ("context", "question", "transliteration", "gloss", "translation"):
        if getattr(sentence, part):
            return f" (it has only a {part})"
    return ""


def cell_problems(materials: Materials) -> Iterator[Problem]:
    sheets = list(cells_by_sheet(materials))
    cells = [cell for sheet in sheets for cell in sheet]
    yield from _leftovers(sheets)
    if blank := [place + _what_it_has(one) for place, one in cells if not one.text and not one.audio]:
        yield Problem("missing-cell", f"There is no sentence yet in {some(blank)}. Write one.", blocking=True)
    if unasked := [place for place, one in cells if one.question_answer is not None and not one.question]:
        yield Problem("answer-alone", f"There is an answer but no question in {some(unasked)}. Write the question.")
    if noted := [place for place, one in cells if has_paper_notation(one.text)]:
        message = (
            f"There seems to be a paper's notation in {some(noted)}, such as (*that) or a citation. "
            "Participants would see it, so write each version as a sentence of its own, with nothing added."
        )
        yield Problem("notation", message)
