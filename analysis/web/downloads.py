"""The files that can be made from a finished analysis."""

import csv
import io
import re
from dataclasses import replace

from django.http import Http404, HttpResponse, HttpResponseBase

from experiments.design.materials import materials_of
from experiments.models import Experiment
from experiments.web.responses import attachment, csv_response, file_name
from surveys.models import counted
from surveys.records.judgments import JudgmentTable

from ..exports import latex
from ..exports.documents import Findings, make_file
from ..jobs.stored_results import typed_result
from ..models import Analysis
from .survey_record import example_sentences, procedure_of

MEDIA_TYPES = {"html": "text/html", "svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}


def findings_of(job: Analysis) -> Findings:
    experiment = job.experiment
    findings = Findings(
        experiment.title, job.created_at.date(), typed_result(job), file_name(experiment, "judgments.csv")
    )
    if experiment.imported:
        return findings
    table = JudgmentTable(experiment)
    return replace(
        findings,
        procedure=procedure_of(experiment, job.options["counted"]),
        factor_columns=table.factor_columns,
        participants=job.options["counted"],
        examples={contrast.name: example_sentences(contrast) for contrast in table.materials.contrasts},
    )


def _response(experiment: Experiment, name: str, content: str | bytes) -> HttpResponse:
    media_type = MEDIA_TYPES.get(name.rpartition(".")[2], "text/plain")
    charset = "; charset=utf-8" if isinstance(content, str) else ""
    return HttpResponse(content, content_type=media_type + charset, headers=attachment(experiment, name))


def analysis_file(job: Analysis, name: str) -> HttpResponseBase:
    if name == "judgments.csv" and job.experiment.imported:
        from ..importing.storage import csv_rows, unpacked  # pandas, which few requests need

        return csv_response(job.experiment, name, csv_rows(unpacked(bytes(job.experiment.dataset.content))))
    if (content := make_file(findings_of(job), name)) is None:
        raise Http404
    return _response(job.experiment, name, content)


def examples_file(experiment: Experiment) -> HttpResponse:
    return _response(experiment, "examples.tex", latex.examples_document(materials_of(experiment), experiment.language))


def myers_file(experiment: Experiment, number: int) -> HttpResponse:
    """One contrast's counted judgments in the tab-separated form of Myers (2009, Appendix A6)."""
    table = JudgmentTable(experiment, experiment.participants.filter(counted()))
    if not 1 <= number <= len(table.materials.contrasts):
        raise Http404
    contrast = table.materials.contrasts[number - 1]
    factors = contrast.plan.factors[experiment.is_forced_choice :]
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
            levels = [(len(f.levels), f.levels.index(row[table.factor_columns[f.name]])) for f in factors]
            codes = [1 - 2 * level if size == 2 else f"L{level + 1}" for size, level in levels]
            writer.writerow([row["participant"], row["sentence_id"], *codes, row["order"], row["response"]])
    return _response(experiment, "myers.txt", text.getvalue())
