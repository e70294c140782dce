from dataclasses import replace

from experiments.web.responses import file_name
from surveys.records.judgments import JudgmentTable

from ..exports.documents import Findings
from ..jobs.stored_results import typed_result
from ..models import Analysis
from .survey_record import example_sentences, procedure_of


def findings_of(job: Analysis) -> Findings:
    experiment = job.experiment
    csv_name = file_name(experiment, "judgments.csv")
    findings = Findings(experiment.title, job.created_at.date(), typed_result(job), csv_name)
    if experiment.imported:  # A file has no record of what was shown.
        return findings
    table = JudgmentTable(experiment)
    return replace(
        findings,
        procedure=procedure_of(experiment, job.options["counted"]),
        factor_columns=table.factor_columns,
        participants=job.options["counted"],
        examples={contrast.name: example_sentences(contrast) for contrast in table.materials.contrasts},
    )
