from dataclasses import replace

from experiments.web.responses import file_name
from surveys.records.judgments import JudgmentTable

from ..exports.documents import Findings
from ..jobs.stored_results import typed_result
from ..models import Analysis
from ..rehearsal.people import simulated_people
from .survey_record import example_sentences, procedure_of


def download_name(job: Analysis, name: str) -> str:
    """What follows the experiment's title in the name of one of the job's files."""
    return f"simulated-{name}" if job.rehearsal else name


def findings_of(job: Analysis) -> Findings:
    experiment = job.experiment
    csv_name = file_name(experiment, download_name(job, "judgments.csv"))
    findings = Findings(experiment.title, job.created_at.date(), typed_result(job), csv_name)
    if experiment.imported:  # A file has no record of what was shown.
        return findings
    table = JudgmentTable(experiment)
    simulated = simulated_people(experiment) if job.rehearsal else None
    return replace(
        findings,
        procedure=procedure_of(experiment, job.options["counted"], simulated),
        factor_columns=table.factor_columns,
        participants=job.options["counted"],
        examples={contrast.name: example_sentences(contrast) for contrast in table.materials.contrasts},
    )
