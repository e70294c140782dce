"""The files that can be made from a finished analysis."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import chain

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from experiments.base.errors import Conflict
from experiments.models import Experiment
from experiments.text.spreadsheets import as_text
from experiments.web.responses import attachment, csv_response
from surveys.models import counted
from surveys.records.judgments import JudgmentTable

from ..exports import latex
from ..exports.documents import make_file
from ..findings.finished_jobs import download_name, findings_of
from ..findings.preregistration import preregistration
from ..jobs.series import Series
from ..jobs.stored_results import is_outdated, results_once_ready
from ..models import Analysis
from ..plots.options import FigureOptions
from ..rehearsal.table import SimulatedTable
from ..sources.designs import complications_of, refuse_unfinished_design
from ..words.numbers import listed

MEDIA_TYPES = {
    "csv": "text/csv",
    "html": "text/html",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "png": "image/png",
}


def _response(experiment: Experiment, name: str, content: str | bytes) -> HttpResponse:
    media_type = MEDIA_TYPES.get(name.rpartition(".")[2], "text/plain")
    charset = "; charset=utf-8" if isinstance(content, str) else ""
    return HttpResponse(content, content_type=media_type + charset, headers=attachment(experiment, name))


def finished_job(experiment: Experiment, job: int) -> Analysis:
    """That job of results, or the one that has taken its place."""
    found = get_object_or_404(experiment.analyses, pk=job, kind=Analysis.Kind.RESULTS)
    series = Series.of(found)
    if found.state == Analysis.State.SUPERSEDED:
        found = series.jobs().filter(state=Analysis.State.DONE).last() or found
    if found.state == Analysis.State.SUPERSEDED or (found.state == Analysis.State.DONE and is_outdated(found)):
        found = results_once_ready(series) or found
    if found.state != Analysis.State.DONE:
        raise Http404
    return found


def analysis_file(job: Analysis, name: str, options: FigureOptions | None = None) -> HttpResponseBase:
    if name == "judgments.csv" and job.experiment.imported:
        return csv_response(job.experiment, name, job.experiment.dataset.unpacked().csv_rows())
    if name == "judgments.csv" and job.rehearsal:
        table = SimulatedTable(job.experiment, job.rehearsal)
        rows = chain([tuple(map(as_text, table.columns))], table.rows(as_text))
        return csv_response(job.experiment, download_name(job, name), rows)
    content = make_file(findings_of(job), name, options)
    if content is None:
        raise Http404
    return _response(job.experiment, download_name(job, name), content)


def preregistration_file(experiment: Experiment) -> HttpResponse:
    refuse_unfinished_design(experiment)
    return _response(experiment, "preregistration.txt", preregistration(experiment))


def examples_file(experiment: Experiment) -> HttpResponse:
    return _response(
        experiment, "examples.tex", latex.examples_document(experiment.materials, experiment.design.language)
    )


def _myers_code(levels: Sequence[str], level: str) -> str:
    place = levels.index(level)
    if len(levels) == 2:
        return ("1", "-1")[place]
    return f"L{place + 1}"


def myers_file(experiment: Experiment, number: int) -> HttpResponse:
    """One contrast's counted judgments in the tab-separated form of Myers (2009, Appendix A6)."""
    table = JudgmentTable(experiment, experiment.participants.filter(counted()))
    if not 1 <= number <= len(table.materials.contrasts):
        raise Http404
    contrast = table.materials.contrasts[number - 1]
    if obstacles := complications_of(table.materials, contrast):
        raise Conflict(f"Myers' file has no place for {listed(obstacles, 'or')}. Use the judgments CSV.")
    factors = list(contrast.plan.factors)
    if contrast.plan.compares:
        del factors[0]  # The choice is the judgment.
    names = [re.sub(r"\W", "_", factor.name) for factor in factors]
    header = ["Speaker", "Sentence", *names, "Order", "Judgment"]
    if len(set(header)) < len(header) or not all(name[0].isalpha() for name in names):  # R could not use them.
        header[2:-2] = "FGH"[: len(names)]
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(header)
    for values in table.rows():
        row = dict(zip(table.columns, values, strict=True))
        if row["contrast"] == contrast.name and row["response"] is not None:
            codes = [_myers_code(factor.levels, row[table.factor_columns[factor.name]]) for factor in factors]
            writer.writerow([row["participant"], row["sentence_id"], *codes, row["order"], row["response"]])
    return _response(experiment, "myers.txt", text.getvalue())
