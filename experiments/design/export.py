"""An experiment's materials as a table that the importer reads back identically."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ..files.attributes import HEADING_ENDING, as_cell
from ..files.columns import NAMED_LEVEL, use_suggested_by
from ..files.entries import DETAILS
from ..limits import MOST_FACTORS
from ..text.spreadsheets import as_text
from ..text.words import folded
from .document import Factor, Sentence
from .materials import ContrastMaterials, MatchedSet, Materials

Record = dict[str, Any]
ANSWERS = {True: "yes", False: "no", None: ""}


@lru_cache(maxsize=1024)
def _attribute_heading(name: str) -> str:
    is_ours = folded(name) == "role" or NAMED_LEVEL.fullmatch(folded(name)) or name.endswith(HEADING_ENDING)
    return name + HEADING_ENDING if is_ours or use_suggested_by(name) or folded(name).endswith("answer") else name


def _described(sentence: Sentence | None) -> Record:
    if sentence is None:
        return {}
    details = {name: getattr(sentence, name) for name in DETAILS}
    attributes = {_attribute_heading(name): as_cell(value) for name, value in sentence.attributes.items()}
    return {"sentence": sentence.text, "answer": ANSWERS[sentence.question_answer], **details, **attributes}


def _heading(factor: Factor) -> str:
    heading = factor.name
    if factor.between_speakers:
        heading += " (between speakers)"
    if factor.between_sets:
        heading += " (between sets)"
    return heading


def _contrast_records(contrast: ContrastMaterials) -> Iterator[Record]:
    plan = contrast.plan
    for position, matched in enumerate(contrast.sets):
        # The first set lists every condition, written or not, so that the levels keep their order.
        lists_all = position == 0 or not matched.sentences
        for condition in range(len(plan.conditions)) if lists_all else matched.sentences:
            record = {"contrast": contrast.name, "role": matched.role, "set": matched.label}
            for number, (factor, level) in enumerate(zip(plan.factors, plan.labels(condition), strict=True), 1):
                record[f"factor {number}"] = _heading(factor)
                record[f"level {number}"] = level
            record["starred"] = "yes" if condition in contrast.starred else ""
            yield record | _described(matched.sentences.get(condition))


def _other_records(other: MatchedSet) -> Iterator[Record]:
    for position, sentence in other.sentences.items():
        expected = other.expected if position == 0 else ""
        yield {"role": other.role, "set": other.label, "expected": expected, **_described(sentence)}


def materials_rows(materials: Materials) -> list[list[Any]]:
    records = [record for contrast in materials.contrasts for record in _contrast_records(contrast)]
    records += [record for other in materials.others for record in _other_records(other)]
    levels = [f"{kind} {number}" for number in range(1, MOST_FACTORS + 1) for kind in ("factor", "level")]
    columns = ["contrast", "role", "set", *levels, "sentence", "starred", "expected", *DETAILS, "answer"]
    used = [name for name in columns if name == "sentence" or any(record.get(name) for record in records)]
    used += map(_attribute_heading, materials.attribute_names)
    return [list(map(as_text, used)), *([as_text(record.get(name, "")) for name in used] for record in records)]
