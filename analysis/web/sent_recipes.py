"""The recipe in the body of a request for results. That route once ignored its body, and such scripts still work."""

import re
from difflib import get_close_matches

from msgspec.structs import replace
from rest_framework.exceptions import UnsupportedMediaType, ValidationError
from rest_framework.request import Request

from experiments.models import Experiment

from ..jobs.series import Series
from ..recipe import Recipe
from ..saved.checking import check_recipe, read_recipe

IGNORED = "The body has none of a recipe's fields, so this is the automatic analysis."


def _looks_like_recipe(keys: list[str]) -> bool:
    """A misspelt field counts, so that it is refused. A name alone changes nothing."""
    fields = [field for field in Recipe.__struct_fields__ if field != "name"]
    return any(get_close_matches(key[:40].lower(), fields, 1, cutoff=0.8) for key in keys[:100])


def _sent(request: Request) -> tuple[Recipe | None, bool]:
    """The recipe, if there is one; and whether there is a body at all."""
    try:
        body: object = request.data
    except UnsupportedMediaType:
        body = request.body.decode(errors="replace")
    if type(body) is dict:
        return (read_recipe(body) if _looks_like_recipe(list(body)) else None), bool(body)
    text = " ".join(body) if isinstance(body, dict) else str(body or "")
    if "~" in text or _looks_like_recipe(re.findall(r"\w+", text)):
        raise ValidationError("Send a recipe as a JSON object, with the header Content-Type: application/json.")
    return None, bool(body)


def series_asked(request: Request, experiment: Experiment, rehearsal: str) -> tuple[Series, str]:
    """With a notice, if the body was ignored."""
    recipe, has_body = _sent(request)
    if recipe is None:
        return Series(experiment, rehearsal=rehearsal), IGNORED if has_body else ""
    for saved in experiment.recipes.order_by("pk"):  # If it was planned, its results must say so.
        if saved.recipe == replace(recipe, name=recipe.name or saved.name):
            return Series(experiment, saved, rehearsal=rehearsal), ""
    if recipe == Recipe(name=recipe.name):
        return Series(experiment, rehearsal=rehearsal), ""
    check_recipe(recipe, experiment)
    return Series(experiment, unsaved=recipe, rehearsal=rehearsal), ""
