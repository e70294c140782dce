"""The design document: a whole experiment as JSON. The pages and the API both write experiments through it."""

from math import lcm, prod
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from .. import limits
from ..models import USUAL_SMALLEST_EFFECT, Distribution, Role
from ..task_kinds import TASKS, Task
from .fields import GeneratorField, ItemField, Label, SetField
from .lists import FactorPlan, ListPlan
from .settings import ExclusionRulesSerializer, SettingsSerializer
from .validation import Strict, repeated

Document = dict[str, Any]
ITEM_KEYS = {"fillers": Role.FILLER, "practice": Role.PRACTICE, "checks": Role.CHECK}
USUAL_PARTICIPANTS = 24
USUAL_SCALE_POINTS = 7


class FactorSerializer(Strict):
    name = Label(max_length=60)
    levels = serializers.ListField(child=Label(max_length=60), max_length=limits.MOST_CONDITIONS)
    between_speakers = serializers.BooleanField(default=False)
    between_sets = serializers.BooleanField(default=False)

    def validate_name(self, name: str) -> str:
        if ":" in name or name == "(Intercept)":
            raise ValidationError(f"A factor can't be called “{name}”: a colon marks an interaction in the results.")
        return name

    def validate(self, factor: Document) -> Document:
        if len(factor["levels"]) < 2:
            raise ValidationError({"levels": f"{factor['name']} needs at least two levels."})
        if level := repeated(factor["levels"]):
            raise ValidationError({"levels": f"{factor['name']} has the level “{level}” twice."})
        return factor


class ContrastSerializer(Strict):
    name = Label(max_length=200, default="", allow_blank=True)
    factors = serializers.ListField(
        child=FactorSerializer(), min_length=1, max_length=limits.MOST_FACTORS, required=False
    )
    sets = serializers.ListField(child=SetField(), min_length=1, max_length=limits.MOST_SENTENCES // 2)
    generator = GeneratorField(default=None, allow_null=True)
    starred = serializers.ListField(
        child=serializers.ListField(child=Label(), max_length=limits.MOST_FACTORS),
        max_length=limits.MOST_CONDITIONS,
        default=list,
        help_text="The conditions predicted to be worse, each as its levels.",
    )
    predicted = Label(required=False, help_text="In place of starred: the first factor's level predicted to be better.")

    def validate(self, contrast: Document) -> Document:
        factors = contrast.setdefault(
            "factors", [FactorSerializer().run_validation({"name": "Version", "levels": ["a", "b"]})]
        )
        if name := repeated(factor["name"] for factor in factors):
            raise ValidationError({"factors": f"Two factors are called “{name}”."})
        conditions = prod(len(factor["levels"]) for factor in factors)
        if conditions > limits.MOST_CONDITIONS:
            raise ValidationError(
                {"factors": f"That makes {conditions} conditions; the most is {limits.MOST_CONDITIONS}."}
            )
        contrast["name"] = contrast["name"] or " × ".join(factor["name"] for factor in factors)

        _label_sets(contrast["sets"])
        wrong = [matched for matched in contrast["sets"] if len(matched["sentences"]) != conditions]
        if wrong:
            message = "Set {} needs {} sentences, one for each condition, but has {}."
            raise ValidationError(
                {"sets": [message.format(m["label"], conditions, len(m["sentences"])) for m in wrong[:20]]}
            )
        if label := repeated(matched["label"] for matched in contrast["sets"]):
            raise ValidationError({"sets": f"Two sets are labelled “{label}”."})

        plan = plan_of(contrast, Distribution.ALL, Task.YES_NO)
        labels = [plan.labels(condition) for condition in range(conditions)]
        if (predicted := contrast.pop("predicted", None)) is not None:
            if predicted not in factors[0]["levels"]:
                raise ValidationError({"predicted": f"{factors[0]['name']} has no level “{predicted}”."})
            contrast["starred"] = [levels for levels in labels if levels[0] != predicted]
        if unknown := [levels for levels in contrast["starred"] if levels not in labels]:
            raise ValidationError({"starred": f"There is no condition “{', '.join(unknown[0])}”."})
        contrast["starred"] = [levels for levels in labels if levels in contrast["starred"]]
        if len(contrast["starred"]) == conditions:
            raise ValidationError(
                {"starred": "Every condition is predicted to be worse. Leave at least one unstarred."}
            )
        return contrast


def _label_sets(sets: list[Document]) -> None:
    """A set with no label is numbered by its position, or if another set has that number, by the next free one."""
    taken = {matched["label"] for matched in sets}
    number = 0
    for position, matched in enumerate(sets, 1):
        if not matched["label"]:
            number = max(number, position)
            while str(number) in taken:
                number += 1
            matched["label"] = str(number)
            taken.add(matched["label"])


def plan_of(contrast: Document, distribution: str, task: str) -> ListPlan:
    return ListPlan([FactorPlan(**factor) for factor in contrast["factors"]], distribution, task == Task.FORCED_CHOICE)


class DocumentSerializer(SettingsSerializer):
    ignored = (
        "id",
        "state",
        "access",
        "link",
        "slug",
        "simulated",
        "imported",
        "created_at",
        "revision",
    )  # so that what was fetched can be sent back

    task = serializers.ChoiceField(Task.values, required=False)
    distribution = serializers.ChoiceField(Distribution.values, default=Distribution.ALL.value)
    scale_points = serializers.IntegerField(min_value=2, max_value=11, allow_null=True, default=None)
    scale_labels = serializers.ListField(
        child=Label(max_length=80, allow_blank=True),
        max_length=11,
        default=list,
        help_text="For the two ends, or for every point.",
    )
    exclusion_rules = ExclusionRulesSerializer(required=False)
    smallest_effect = serializers.FloatField(
        min_value=0.01,
        max_value=10,
        default=USUAL_SMALLEST_EFFECT,
        help_text="In log odds. An effect whose whole interval is smaller is called negligible.",
    )
    contrasts = serializers.ListField(child=ContrastSerializer(), min_length=1, max_length=limits.MOST_CONTRASTS)
    fillers = serializers.ListField(child=ItemField(), max_length=limits.MOST_SENTENCES, default=list)
    practice = serializers.ListField(child=ItemField(), max_length=limits.MOST_SENTENCES, default=list)
    checks = serializers.ListField(child=ItemField(), max_length=limits.MOST_SENTENCES, default=list)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (count := _rough_sentence_count(data)) > limits.MOST_SENTENCES:
            message = f"That is {count:,} sentences; an experiment can have {limits.MOST_SENTENCES:,}."
            raise ValidationError({"contrasts": [message]})
        return super().to_internal_value(data)

    def validate(self, document: Document) -> Document:
        snap = document["distribution"] == Distribution.SNAP
        task = document.setdefault("task", (Task.FORCED_CHOICE if snap else Task.YES_NO).value)
        document.setdefault("exclusion_rules", ExclusionRulesSerializer().run_validation({}))
        if snap and task != Task.FORCED_CHOICE:
            raise ValidationError({"task": "A SNAP study is always forced choice."})
        if name := repeated(contrast["name"] for contrast in document["contrasts"]):
            raise ValidationError({"contrasts": f"Two contrasts are called “{name}”. Give each its own name."})
        for contrast in document["contrasts"] if task == Task.FORCED_CHOICE else ():
            _settle_choice(contrast, snap)
        shown = 2 if task == Task.FORCED_CHOICE else 1
        for key in ITEM_KEYS:
            if odd := next((item for item in document[key] if len(item["sentences"]) != shown), None):
                need = "a pair of sentences in forced choice" if shown == 2 else "one sentence"
                raise ValidationError({key: f"Each must be {need}: “{odd['sentences'][0]['text']}”."})
        document["scale_labels"] = _scale_labels(task, document.pop("scale_points"), document["scale_labels"])
        document["title"] = document["title"] or document["contrasts"][0]["name"]
        document["participants"] = document["participants"] or _usual_participants(document)
        return document


def _rough_sentence_count(data: Document) -> int:
    def entries(parent: Any, key: str) -> list[Any]:
        return parent[key] if isinstance(parent, dict) and isinstance(parent.get(key), list) else []

    groups = [matched for contrast in entries(data, "contrasts") for matched in entries(contrast, "sets")]
    groups += [item for key in ITEM_KEYS for item in entries(data, key)]
    lists = (group if isinstance(group, list) else entries(group, "sentences") for group in groups)
    return sum(max(len(sentences) - sentences.count(None), 1) for sentences in lists)


def _settle_choice(contrast: Document, snap: bool) -> None:
    choice, *others = contrast["factors"]
    if len(choice["levels"]) != 2 or choice["between_speakers"] or choice["between_sets"]:
        message = (
            f"In forced choice the first factor is the choice, so {choice['name']} needs two levels, shown together."
        )
        raise ValidationError({"contrasts": message})
    if snap and others:
        raise ValidationError({"contrasts": "A SNAP study compares two versions of a sentence, so it has one factor."})
    plan = plan_of(contrast, Distribution.ALL, Task.FORCED_CHOICE)
    worse = {levels[0] for levels in contrast["starred"]} or {choice["levels"][1]}
    if len(worse) > 1:
        raise ValidationError({"contrasts": f"In forced choice, star only one level of {choice['name']}."})
    contrast["starred"] = [labels for labels in map(plan.labels, range(len(plan.conditions))) if labels[0] in worse]


def _scale_labels(task: str, points: int | None, labels: list[str]) -> list[str]:
    if not TASKS[task].has_labels:
        return []
    points = 2 if TASKS[task].answers else points or (len(labels) if len(labels) > 2 else USUAL_SCALE_POINTS)
    if len(labels) == points:
        return labels
    if len(labels) not in (0, 2):
        raise ValidationError({"scale_labels": f"Give a label for each end, or for all {points} points."})
    low, high = labels or ("", "")
    return [low, *[""] * (points - 2), high]


def _usual_participants(document: Document) -> int:
    """A number that fills every list equally."""
    lists = [
        plan_of(contrast, document["distribution"], document["task"]).list_count(len(contrast["sets"]))
        for contrast in document["contrasts"]
    ]
    if document["distribution"] == Distribution.SNAP:
        return min(lists)
    block = lcm(*lists) if lcm(*lists) <= 2 * USUAL_PARTICIPANTS else max(lists)
    return -(-USUAL_PARTICIPANTS // block) * block
