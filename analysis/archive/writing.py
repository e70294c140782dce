"""An experiment as one zip, laid out by the Psych-DS rules for deposit."""

import json
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from typing import IO, Any, cast

import msgspec

from experiments.design.export import materials_rows
from experiments.design.numbering import with_sentences
from experiments.design.short_forms import document_of
from experiments.models import Experiment
from experiments.storage.recordings import archived_name, open_recording, uploaded_recordings
from experiments.storage.saving import portable
from experiments.text.spreadsheets import as_text, csv_chunks
from surveys.models import Trial, numbers_in
from surveys.records.erasure import without_comments
from surveys.records.judgments import JudgmentTable

from ..exports.documents import make_file
from ..findings.finished_jobs import findings_of
from ..jobs.requesting import finished_results
from ..jobs.series import Series
from ..jobs.stored_results import result_json
from .format import (
    AUDIO_FOLDER,
    FORMAT,
    RECORD,
    ArchivedCorrection,
    ArchivedParticipant,
    ArchivedRecipe,
    ArchivedTrial,
    Record,
)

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


def _participants(experiment: Experiment, revisions: list[int]) -> Iterator[ArchivedParticipant]:
    parts = experiment.materials.parts
    trials = defaultdict(list)
    stored = Trial.objects.filter(participant__experiment=experiment).order_by("participant", "position")
    fields = ("participant", "part", "shown", "outcome", "value", "rt_ms", "replies", "display")
    for pk, part, shown, outcome, value, rt_ms, replies, display in stored.values_list(*fields):
        kept = replies and without_comments(replies, parts[part])
        trials[pk].append(ArchivedTrial(part, numbers_in(shown), outcome, value, rt_ms, kept, display))
    for one in experiment.participants.select_related("consent"):
        yield ArchivedParticipant(
            number=one.number,
            place=one.place,
            asked_group=one.asked_group,
            lists=one.lists,
            seed=one.seed,
            state=cast(Any, one.state),
            exclusion=one.exclusion,
            excluded_by_rule=one.excluded_by_rule,
            on_paper=one.on_paper,
            corrections_seen=sum(revision <= one.revision for revision in revisions),
            consent=one.consent.text,
            background=experiment.questionnaire.without_free_text(one.background),
            trials=trials[one.pk],
        )


def _record(experiment: Experiment, with_answers: bool) -> Record:
    materials = experiment.materials
    design = portable(materials.design)
    history = []
    if with_answers:
        design = with_sentences(design, lambda sentence: materials.as_seen(sentence, 0))
        history = list(experiment.corrections.values_list("sentence_number", "revision"))
    corrected = [materials.as_seen(materials.sentences[number], revision) for number, revision in history]
    return Record(
        format=FORMAT,
        design=document_of(design),
        numbers=[sentence.number for sentence in design.sentences()],
        recordings={one.name: archived_name(one) for one in uploaded_recordings(experiment)},
        seed=experiment.seed,
        simulated=experiment.simulated and with_answers,
        corrections=[ArchivedCorrection(one.number, one.text, one.context, one.question) for one in corrected],
        participants=list(_participants(experiment, [revision for _, revision in history])) if with_answers else None,
        earlier_questions=experiment.earlier_questions if with_answers else [],
        recipes=[ArchivedRecipe(saved.document, saved.planned_on) for saved in experiment.recipes.all()],
    )


def _anonymous_rows(table: JudgmentTable) -> Iterator[Iterable[Any]]:
    """Without times, or what people typed about an item."""
    comments = [f"reply_{key}" for part in table.materials.parts for key in part.comment_keys]
    kept = itemgetter(*(index for index, name in enumerate(table.columns) if name not in ("answered_at", *comments)))
    return map(kept, chain([tuple(map(as_text, table.columns))], table.rows(as_text)))


def _description(experiment: Experiment, columns: Iterable[str]) -> dict[str, Any]:
    meanings = {column.name: column.meaning for column in JudgmentTable(experiment).definitions}

    def meaning(column: str) -> str:
        return meanings.get(column) or MATERIALS_MEANINGS.get(column.rstrip(" 123"), "An attribute of the sentence.")

    simulated = " The answers are simulated." if experiment.simulated else ""
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": experiment.title,
        "description": f"A linguistic judgment experiment ({experiment.kind.lower()}), made with MiniJudge.{simulated}",
        "inLanguage": experiment.design.language,
        "variableMeasured": [
            {"@type": "PropertyValue", "name": name, "description": meaning(name)} for name in dict.fromkeys(columns)
        ],
    }


def write_archive(experiment: Experiment, with_answers: bool) -> IO[bytes]:
    """Answers go without platform IDs, dates, comments or typed background answers."""
    with_answers = with_answers and not experiment.is_draft
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    record = _record(experiment, with_answers)
    columns = []
    tables: dict[str, Any] = {"data/type-materials_data.csv": iter(materials_rows(experiment.materials))}
    if with_answers:
        tables[JUDGMENTS_FILE] = _anonymous_rows(JudgmentTable(experiment))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(RECORD, msgspec.json.encode(record))
        for path, rows in tables.items():
            header = list(next(rows))
            columns += header
            with archive.open(path, "w") as member:
                member.writelines(csv_chunks(chain([header], rows), for_excel=False))
        for recording in uploaded_recordings(experiment):
            with open_recording(recording) as audio:
                archive.writestr(AUDIO_FOLDER + record.recordings[recording.name], audio.read())
        description = _description(experiment, columns)
        archive.writestr("dataset_description.json", json.dumps(description, indent=2, ensure_ascii=False))
        codebook = [f"- `{one['name']}`: {one['description']}" for one in description["variableMeasured"]]
        job = finished_results(Series(experiment)) if with_answers else None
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
