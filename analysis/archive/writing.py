"""An experiment as one zip, laid out by the Psych-DS rules for deposit."""

import json
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import IO, Any

import msgspec

from experiments.design.export import materials_rows
from experiments.design.materials import Materials, materials_of
from experiments.design.questions import without_free_text
from experiments.design.recordings import archived_name, open_recording, uploaded_recordings
from experiments.design.storage import portable_document
from experiments.models import Correction, Experiment
from experiments.text.spreadsheets import as_text, csv_chunks
from surveys.models import Trial
from surveys.records.judgments import COLUMN_MEANINGS, JudgmentTable

from ..exports.documents import make_file
from ..findings.finished_jobs import findings_of
from ..jobs.requesting import finished_results
from ..jobs.stored_results import result_json
from .format import AUDIO_FOLDER, FORMAT, RECORD, ArchivedCorrection, ArchivedParticipant, ArchivedTrial, Record

MATERIALS_MEANINGS = {
    "factor": "The name of one of the contrast's factors.",
    "level": "The sentence's level of that factor.",
    "starred": "yes if the condition was predicted to be worse.",
    "expected": "Whether a filler or check is known to be good or bad.",
    "question": "A yes/no comprehension question.",
    "answer": "The question's right answer.",
    "transliteration": "The sentence in Latin letters.",
    "gloss": "The sentence, word by word.",
    "translation": "What the sentence means.",
}
JUDGMENTS_FILE = "data/type-judgments_data.csv"


def _as_opened(materials: Materials) -> Materials:
    def original(matched: Any) -> Any:
        return replace(matched, sentences={key: materials.as_seen(one, 0) for key, one in matched.sentences.items()})

    contrasts = [replace(contrast, sets=list(map(original, contrast.sets))) for contrast in materials.contrasts]
    return replace(materials, contrasts=contrasts, others=list(map(original, materials.others)))


def _participants(experiment: Experiment, revisions: list[int]) -> Iterator[ArchivedParticipant]:
    trials = defaultdict(list)
    stored = Trial.objects.filter(participant__experiment=experiment).order_by("participant", "position")
    for pk, *fields in stored.values_list(
        "participant", "first__number", "second__number", "value", "question_answer", "rt_ms"
    ):
        trials[pk].append(ArchivedTrial(*fields))  # type: ignore[arg-type]
    for one in experiment.participants.select_related("consent"):
        kept: dict[str, Any] = {
            name: getattr(one, name)
            for name in ("number", "place", "lists", "seed", "state", "exclusion", "excluded_by_rule", "on_paper")
        }
        yield ArchivedParticipant(
            corrections_seen=sum(revision <= one.revision for revision in revisions),
            consent=one.consent.text,
            background=without_free_text(experiment, one.background),
            trials=trials[one.pk],
            **kept,
        )


def _record(experiment: Experiment, with_answers: bool) -> Record:
    materials = materials_of(experiment)
    history = (
        list(Correction.objects.filter(sentence__experiment=experiment).values_list("sentence", "revision"))
        * with_answers
    )
    corrected = [materials.as_seen(materials.sentences[pk], revision) for pk, revision in history]
    files = {one.name: archived_name(one) for one in uploaded_recordings(experiment)}
    return Record(
        format=FORMAT,
        design=portable_document(experiment, _as_opened(materials) if with_answers else materials),
        recordings=files,
        seed=experiment.seed,
        simulated=experiment.simulated and with_answers,
        corrections=[ArchivedCorrection(one.number, one.text, one.context, one.question) for one in corrected],
        participants=list(_participants(experiment, [revision for _, revision in history])) if with_answers else None,
        earlier_questions=experiment.earlier_questions if with_answers else [],
    )


def _anonymous_rows(table: JudgmentTable) -> Iterator[Iterable[Any]]:
    when = table.columns.index("answered_at")
    for row in chain([tuple(map(as_text, table.columns))], table.rows(as_text)):
        yield row[:when] + row[when + 1 :]


def _description(experiment: Experiment, columns: Iterable[str]) -> dict[str, Any]:
    def meaning(column: str) -> str:
        general = MATERIALS_MEANINGS.get(column.rstrip(" 123"), "The sentence's level of this factor.")
        return COLUMN_MEANINGS.get(column, general)

    simulated = " The answers are simulated." * experiment.simulated
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": experiment.title,
        "description": f"A linguistic judgment experiment ({experiment.kind.lower()}), made with MiniJudge.{simulated}",
        "inLanguage": experiment.language,
        "variableMeasured": [
            {"@type": "PropertyValue", "name": name, "description": meaning(name)} for name in dict.fromkeys(columns)
        ],
    }


def write_archive(experiment: Experiment, with_answers: bool) -> IO[bytes]:
    """Answers go without platform IDs, dates, comments or typed background answers."""
    with_answers, file = with_answers and not experiment.is_draft, tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    record, columns = _record(experiment, with_answers), []
    tables: dict[str, Any] = {"data/type-materials_data.csv": iter(materials_rows(materials_of(experiment)))}
    tables |= {JUDGMENTS_FILE: _anonymous_rows(JudgmentTable(experiment))} if with_answers else {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(RECORD, msgspec.json.encode(record))
        for path, rows in tables.items():
            columns += (header := list(next(rows)))
            with archive.open(path, "w") as member:
                member.writelines(csv_chunks(chain([header], rows), for_excel=False))
        for recording in uploaded_recordings(experiment):
            with open_recording(recording) as audio:
                archive.writestr(AUDIO_FOLDER + record.recordings[recording.name], audio.read())
        description = _description(experiment, columns)
        archive.writestr("dataset_description.json", json.dumps(description, indent=2, ensure_ascii=False))
        codebook = [f"- `{one['name']}`: {one['description']}" for one in description["variableMeasured"]]
        job = finished_results(experiment) if with_answers else None
        advice = "To open it again, choose “Open an archive” in MiniJudge."
        if with_answers and job is None:
            advice += " The results, report and R script were not ready when this archive was made, and are left out."
        archive.writestr(
            "README.md",
            "\n".join(
                [f"# {experiment.title}", "", description["description"], advice, "", "## Codebook", "", *codebook, ""]
            ),
        )
        if job:
            findings = replace(findings_of(job), csv_name=f"../{JUDGMENTS_FILE}")
            archive.writestr("results/result.json", json.dumps(result_json(job), ensure_ascii=False))
            archive.writestr("results/report.html", make_file(findings, "report.html") or "")
            archive.writestr("analysis/analysis.R", make_file(findings, "analysis.R") or "")
    file.seek(0)
    return file
