"""Writes each design's five tables as one document, in version 1 of its form. Sentences keep their numbers."""

import json
import secrets
from collections import defaultdict
from itertools import product
from typing import Any

from django.db import migrations, models

TEXT_FIELDS = ("context", "question", "transliteration", "gloss", "translation")
ITEM_KEYS = {"filler": "fillers", "practice": "practice", "check": "checks"}


def _sentence(row: Any) -> dict[str, Any]:
    sentence = {"text": row.text, "number": row.number}
    sentence |= {name: getattr(row, name) for name in TEXT_FIELDS if getattr(row, name)}
    if row.recording:
        sentence["audio"] = row.recording.name
    if row.question_answer is not None:
        sentence["question_answer"] = row.question_answer
    return sentence


def _contrast(row: Any, sets: list[Any], cells: dict[int, dict[int, Any]]) -> dict[str, Any]:
    factors = list(row.factors.order_by("position").values("name", "levels", "between_speakers", "between_sets"))
    conditions = list(product(*(factor["levels"] for factor in factors)))
    return {
        "name": row.name,
        "factors": factors,
        "starred": [conditions[index] for index in row.starred],
        "generator": row.generator,
        "sets": [
            {
                "label": matched.label,
                "substitutes": matched.substitutes,
                "sentences": [cells[matched.pk].get(index) for index in range(len(conditions))],
            }
            for matched in sets
        ],
    }


def _design(experiment: Any, stored_cells: Any) -> dict[str, Any]:
    sentences = {row.pk: _sentence(row) for row in experiment.sentences.select_related("recording")}
    cells: dict[int, dict[int, Any]] = defaultdict(dict)
    for matched, condition, sentence in stored_cells.order_by("condition").values_list("set", "condition", "sentence"):
        cells[matched][condition] = sentences[sentence]
    sets = defaultdict(list)
    for matched in experiment.sets.order_by("position"):
        sets[matched.contrast_id].append(matched)
    design = {
        "title": experiment.title,
        "task": experiment.task,
        "distribution": experiment.distribution,
        "participants": experiment.planned_participants,
        "language": experiment.language,
        "wording": experiment.wording,
        "closes_at": experiment.closes_at and experiment.closes_at.isoformat(),
        "questions": experiment.questions,
        "recruitment": experiment.recruitment,
        "scale_points": len(experiment.scale_labels) if experiment.task == "likert" else None,
        "scale_labels": experiment.scale_labels,
        "exclusion_rules": experiment.exclusion_rules,
        "smallest_effect": experiment.smallest_effect,
        "contrasts": [_contrast(row, sets[row.pk], cells) for row in experiment.contrasts.order_by("position")],
    }
    for matched in sets[None]:
        item = {"sentences": list(cells[matched.pk].values()), "expected": matched.expected}
        design.setdefault(ITEM_KEYS[matched.role], []).append(item)
    return design


def write_documents(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("experiments", model).objects.using(schema_editor.connection.alias)

    for experiment in rows("Experiment").filter(imported=False):
        design = _design(experiment, rows("Cell").filter(set__experiment=experiment))
        rows("StoredDesign").create(experiment=experiment, document=json.dumps({"version": 1, "design": design}))
        rows("Experiment").filter(pk=experiment.pk).update(stamp=secrets.token_hex(7))
    sentence = rows("Sentence").filter(pk=models.OuterRef("sentence"))
    rows("Correction").update(
        experiment=models.Subquery(sentence.values("experiment")),
        sentence_number=models.Subquery(sentence.values("number")),
    )


class Migration(migrations.Migration):
    dependencies = [("experiments", "0007_stored_design")]

    operations = [migrations.RunPython(write_documents)]
