"""The judgments and the participants as files."""

import tempfile
from collections.abc import Iterable, Iterator
from itertools import batched, chain
from typing import Any

import xlsxwriter
from django.http import FileResponse, StreamingHttpResponse

from experiments.models import Experiment
from experiments.text.spreadsheets import as_text
from experiments.web.responses import csv_response, file_name

from .judgments import JudgmentTable
from .participants import described

PARTICIPANT_COLUMNS = [
    "status",
    "list",
    "answered",
    "minutes",
    "median_rt_ms",
    "checks_passed",
    "checks",
    "questions_right",
    "questions",
    "exclusion",
    "on_paper",
    "consent_version",
    "completion_code",
    "comment",
]
PEOPLE_PER_QUERY = 50
ROWS_PER_SHEET = 1_000_000  # Excel holds a few more.


def judgments_csv(experiment: Experiment, verbatim: bool, platform_ids: bool) -> StreamingHttpResponse:
    table = JudgmentTable(experiment, platform_ids=platform_ids)
    if verbatim:
        rows = chain([tuple(table.columns)], table.rows())
    else:
        rows = chain([tuple(map(as_text, table.columns))], table.rows(as_text))
    return csv_response(experiment, "judgments.csv", rows)


def _participant_rows(experiment: Experiment, platform_ids: bool) -> Iterator[list[Any]]:
    participants = list(experiment.participants.all())
    asked = [question.key for question in experiment.design.questions]
    keys = list(dict.fromkeys([*asked, *(key for one in participants for key in one.background)]))
    last = ["platform_id"] if platform_ids else []
    if experiment.design.groups:
        last.append("assigned_group")
    yield ["participant", *PARTICIPANT_COLUMNS, *(f"about_{key}" for key in keys), *last]
    for batch in batched(participants, PEOPLE_PER_QUERY, strict=False):
        for one, row in zip(batch, described(experiment, batch), strict=True):
            row["platform_id"] = one.platform_id
            values = [*map(row.get, PARTICIPANT_COLUMNS), *map(one.background.get, keys), *map(row.get, last)]
            yield [one.number, *map(as_text, values)]


def participants_csv(experiment: Experiment, platform_ids: bool) -> StreamingHttpResponse:
    return csv_response(experiment, "participants.csv", _participant_rows(experiment, platform_ids))


def judgments_xlsx(experiment: Experiment) -> FileResponse:
    table = JudgmentTable(experiment)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as workbook:
        for index, row in enumerate(table.rows()):
            sheet_number, position = divmod(index, ROWS_PER_SHEET)
            if not position:
                sheet = _sheet(workbook, table.columns, sheet_number)
            _write_row(sheet, position + 1, row)
        if not workbook.worksheets():
            _sheet(workbook, table.columns, 0)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=file_name(experiment, "judgments.xlsx"))


def _sheet(workbook: Any, columns: list[str], number: int) -> Any:
    sheet = workbook.add_worksheet(f"Judgments {number + 1}" if number else "Judgments")
    sheet.freeze_panes(1, 0)
    _write_row(sheet, 0, columns)
    return sheet


def _write_row(sheet: Any, position: int, row: Iterable[Any]) -> None:
    # Left to guess, the library would make formulas and links of some text.
    for column, value in enumerate(row):
        if isinstance(value, str):
            if value:
                sheet.write_string(position, column, value)
        elif isinstance(value, bool):
            sheet.write_boolean(position, column, value)
        elif value is not None:
            sheet.write_number(position, column, value)
