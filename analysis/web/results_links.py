"""Where each analysis has its results, and the links between those pages."""

from dataclasses import replace
from typing import Any, NamedTuple

from django.urls import reverse

from ..jobs.series import Series
from ..models import Analysis
from ..rehearsal.people import rehearsed_count
from ..saved.descriptions import settings_of


class Link(NamedTuple):
    text: str
    url: str
    is_current: bool


def page_of(series: Series) -> str:
    pk = series.experiment.pk
    if series.rehearsal and series.saved:
        return reverse("recipe-rehearsal", args=[pk, series.rehearsal, series.saved.pk])
    if series.rehearsal:
        return reverse("rehearsal", args=[pk, series.rehearsal])
    if series.saved:
        return reverse("recipe-results", args=[pk, series.saved.pk])
    return reverse("results", args=[pk])


def heading_context(series: Series) -> dict[str, Any]:
    """What stands above the results, whether or not they are ready."""
    experiment = series.experiment

    def link(text: str, other: Series) -> Link:
        return Link(text, page_of(other), other == series)

    recipe_links = [link("Automatic analysis", replace(series, saved=None))]
    recipe_links += [link(saved.name, replace(series, saved=saved)) for saved in experiment.recipes.all()]
    context: dict[str, Any] = {"experiment": experiment, "series": series, "recipe_links": recipe_links}
    if series.saved:
        context["settings"] = settings_of(series.saved.recipe)
    if series.rehearsal:
        effects = Analysis.Rehearsal.choices
        context["effect_links"] = [link(str(label), replace(series, rehearsal=effect)) for effect, label in effects]
        context["has_stars"] = any(contrast.starred for contrast in experiment.materials.contrasts)
        context["rehearsed_count"] = rehearsed_count(experiment)
    return context
