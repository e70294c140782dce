"""Asking for a power curve or a resampling, from a page or the API."""

from typing import Any

from rest_framework import serializers

from experiments.base.errors import Conflict
from experiments.models import Experiment

from ..models import Analysis
from ..sources.designs import contrast_names, obstacles_to_planning
from ..stats.curves import EFFECT_SIZES, RUNS_HELP
from ..words.numbers import listed
from .requesting import data_snapshot, request_job

MOST_RUNS = 10_000
MOST_UNFINISHED = 5  # for one experiment
NO_CONTRAST = "This study has no contrast, so there is no effect to plan for."
SNAP_HAS_NO_P_VALUE = "A SNAP study has no p value to resample."


def _sizes() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=5000), max_length=12, default=list
    )


class PlanSerializer(serializers.Serializer):
    kind = serializers.ChoiceField([Analysis.Kind.POWER.value, Analysis.Kind.RESAMPLING.value], default="power")
    contrast = serializers.IntegerField(min_value=1, default=1)
    runs = serializers.IntegerField(min_value=20, max_value=MOST_RUNS, default=None, help_text=RUNS_HELP)
    effect = serializers.ChoiceField(list(EFFECT_SIZES), default="medium")
    pilot = serializers.IntegerField(min_value=1, required=False, help_text="An experiment to take the effect from.")
    speakers = _sizes()
    sets = _sizes()


def why_not_planned(experiment: Experiment, index: int) -> str:
    """Empty if this contrast can be simulated."""
    contrast = experiment.materials.contrasts[index]
    obstacles = obstacles_to_planning(experiment.materials, contrast)
    if not obstacles:
        return ""
    return (
        f"“{contrast.name}” can't be planned, because the simulation doesn't cover {listed(obstacles, 'or')}. "
        "For a rough guide, plan a simpler copy of the experiment."
    )


def request_plan(experiment: Experiment, user: Any, data: Any) -> Analysis:
    asked = PlanSerializer().run_validation(data)
    contrasts = contrast_names(experiment)
    if not contrasts:
        raise Conflict(NO_CONTRAST)
    if asked["contrast"] > len(contrasts):
        raise serializers.ValidationError({"contrast": [f"There is no contrast {asked['contrast']}."]})
    plans = experiment.analyses.exclude(kind=Analysis.Kind.RESULTS)
    if plans.filter(state__in=Analysis.PENDING).count() >= MOST_UNFINISHED:
        raise Conflict(f"{MOST_UNFINISHED} jobs are already under way for this experiment. Wait for one, or cancel it.")
    options = {"contrast": asked["contrast"] - 1, "runs": asked["runs"]}
    if asked["kind"] == Analysis.Kind.RESAMPLING:
        if experiment.dealing.needs_unanimity:
            raise Conflict(SNAP_HAS_NO_P_VALUE)
        options["counted"] = data_snapshot(experiment)["counted"]
        return request_job(experiment, asked["kind"], options, retry=True)

    if experiment.imported:
        raise Conflict("Imported results have no design to simulate. Use them as the pilot of an experiment that has.")
    if refusal := why_not_planned(experiment, options["contrast"]):
        raise Conflict(refusal)
    options |= {key: asked[key] for key in ("effect", "speakers", "sets")}
    options |= {"revision": experiment.revision, "planned": experiment.planned_participants}
    if "pilot" in asked:
        options["pilot"] = _pilot_options(user, asked["pilot"], contrasts[options["contrast"]])
    return request_job(experiment, asked["kind"], options, retry=True)


def _pilot_options(user: Any, pk: int, contrast: str) -> dict[str, Any]:
    pilot = Experiment.objects.visible_to(user).filter(pk=pk).first()
    if pilot is None:
        raise serializers.ValidationError({"pilot": ["You have no such experiment."]})
    names = contrast_names(pilot)
    if not names:
        raise serializers.ValidationError({"pilot": ["The pilot has no contrast."]})
    if contrast not in names and len(names) > 1:
        raise serializers.ValidationError(
            {"pilot": [f"The pilot has several contrasts, and none called “{contrast}”."]}
        )
    return {
        "experiment": pilot.pk,
        "title": pilot.title,
        "contrast": names.index(contrast) if contrast in names else 0,
        "counted": data_snapshot(pilot)["counted"],
    }
