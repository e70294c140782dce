"""The one way that pages and API routes get an experiment. One that isn't shared with the user is not found."""

from typing import Any

from django.core.exceptions import PermissionDenied

from .base.missing import HOME, Missing, Onward
from .models import Experiment


def _absent(request: Any, pk: int) -> Missing:
    """Only its owner learns that an experiment was deleted. To others that looks like one that never existed."""
    if Experiment.objects.deleted_by(request.user).filter(pk=pk).exists():
        return Missing("This experiment is deleted", "You can restore it at the foot of your home page.", HOME)
    detail = f"It may have been deleted, or not be shared with {request.user.email}."
    return Missing("You have no such experiment", detail, HOME)


def viewable(request: Any, pk: int, or_imported: bool = False) -> Experiment:
    """Imported results have no design or survey, so only what is about results may ask for them."""
    experiment = Experiment.objects.visible_to(request.user).filter(pk=pk).first()
    if experiment is None:
        raise _absent(request, pk)
    if experiment.imported and not or_imported:
        onward = Onward("Go to the results", experiment.get_absolute_url())
        raise Missing("These results were imported", "They have no design or survey here.", onward)
    return experiment


def editable(request: Any, pk: int, or_imported: bool = False) -> Experiment:
    if not (experiment := viewable(request, pk, or_imported)).can_edit:
        raise PermissionDenied("You can view this experiment, and its owner can make you an editor.")
    return experiment


def owned(request: Any, pk: int, or_imported: bool = False) -> Experiment:
    if not (experiment := viewable(request, pk, or_imported)).is_own:
        raise PermissionDenied("Only the experiment's owner can share, delete or anonymise.")
    return experiment


def restorable(request: Any, pk: int) -> Experiment:
    if experiment := Experiment.objects.deleted_by(request.user).filter(pk=pk).first():
        return experiment
    present = viewable(request, pk, or_imported=True)
    onward = Onward("Go to the experiment", present.get_absolute_url())
    raise Missing("This experiment is not deleted", "There is nothing to restore.", onward)
