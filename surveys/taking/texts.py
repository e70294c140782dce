"""The wording, scale and language of a page or sheet for participants."""

from typing import Any

from experiments.design.document import Design
from experiments.design.materials import Materials, PartMaterials
from experiments.design.questions import opening_questions
from experiments.models import Experiment
from experiments.tasks import Task
from experiments.text.prompts import slots_in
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


def fixed_prompt(design: Design, part: PartMaterials) -> str:
    """Empty if it quotes attributes. Each trial then has its own, and the attributes' names are not sent."""
    prompt = prompt_of(design, part)
    return "" if slots_in(prompt) else prompt


def _explains_itself(design: Design, part: PartMaterials) -> bool:
    """The usual instructions speak of how natural a sentence is, which its own question may not be about."""
    is_reworded = part.task.wording_key("instructions") in design.wording
    return bool(part.settings.prompt and part.settings.intro) and not is_reworded


def opening_task(materials: Materials) -> type[Task] | None:
    """The task that everyone begins with, if there is one. The welcome page explains it."""
    judged = [part for part in materials.parts if part.settings.contents]
    possible: set[type[Task]] = set()
    for part in judged:
        rivals = [other for other in materials.parts if other.settings.balanced] if part.settings.balanced else [part]
        if any(_explains_itself(materials.design, rival) for rival in rivals):
            return None
        possible.update(type(rival.task) for rival in rivals)
        if not part.settings.group:
            break
    return possible.pop() if len(possible) == 1 else None


def control_context(design: Design, part: PartMaterials, task: Task) -> dict[str, Any]:
    """What the templates in surveys/answers/ can use. `task` is the part's, or that of a further question in it."""
    texts = wording_of(design.language, design.wording)
    # The usual labels speak of naturalness, which a further question may not be about.
    labels = labels_shown(task, texts) if task is part.task else list(task.labels)
    return {
        "task": task,
        "texts": texts,
        "labels": labels,
        "labelled_throughout": any(labels[1:-1]),
        "reference": part.settings.reference or design.reference,
        "sentence_language": design.language,
        "sentence_direction": direction(design.language),
    }


def page_texts(experiment: Experiment) -> dict[str, Any]:
    design = experiment.design
    parts = experiment.materials.parts
    first = next((part for part in parts if part.settings.contents), parts[0])
    control = control_context(design, first, first.task)
    # Where we lack the language and the researcher has not translated the texts, they are in English.
    page_language = design.language if "agree" in design.wording else wording_language(design.language)
    return control | {
        "experiment": experiment,
        "instructions": control["texts"][first.task.wording_key("instructions")],
        "prompt": prompt_of(design, first),
        "questions": opening_questions(design),
        "labelled_points": labelled_points(first.task, control["labels"]).items(),
        "language": page_language,
        "direction": direction(page_language),
    }
