"""The wording, scale and language of a page or sheet for participants."""

from typing import Any

from experiments.design.document import Design
from experiments.design.materials import PartMaterials
from experiments.design.questions import opening_questions
from experiments.models import Experiment
from experiments.tasks import Task
from experiments.wording import direction, wording_language, wording_of


def labels_shown(task: Task, texts: dict[str, str]) -> list[str]:
    """An end that the researcher left unlabelled gets the usual label."""
    labels = list(task.labels)
    if task.has_end_labels:
        labels[0] = labels[0] or texts["scale_low"]
        labels[-1] = labels[-1] or texts["scale_high"]
    return labels


def labelled_points(task: Task, labels: list[str]) -> dict[int, str]:
    lowest, highest = task.answer_range
    points = (lowest, highest) if len(labels) == 2 else range(lowest, highest + 1)
    return {point: label for point, label in zip(points, labels, strict=False) if label}


def prompt_of(design: Design, part: PartMaterials) -> str:
    return part.settings.prompt or wording_of(design.language, design.wording)[part.task.wording_key("prompt")]


def page_texts(experiment: Experiment) -> dict[str, Any]:
    design = experiment.design
    texts = wording_of(design.language, design.wording)
    parts = experiment.materials.parts
    first = next((part for part in parts if part.settings.contents), parts[0])
    labels = labels_shown(first.task, texts)
    # Where we lack the language and the researcher has not translated the texts, they are in English.
    page_language = design.language if "agree" in design.wording else wording_language(design.language)
    return {
        "experiment": experiment,
        "task": first.task,
        "texts": texts,
        "instructions": texts[first.task.wording_key("instructions")],
        "prompt": prompt_of(design, first),
        "questions": opening_questions(design),
        "labels": labels,
        "labelled_points": labelled_points(first.task, labels).items(),
        "labelled_throughout": any(labels[1:-1]),
        "language": page_language,
        "direction": direction(page_language),
        "sentence_language": design.language,
        "sentence_direction": direction(design.language),
    }
