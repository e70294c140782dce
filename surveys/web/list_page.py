"""Each list, as a participant would get it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from experiments.access import viewable
from experiments.models import Experiment

from ..assignment.dealing import seat_for_list, trials_at
from ..assignment.seeded import derived_seed


def asked_list(request: HttpRequest, experiment: Experiment) -> tuple[int, int]:
    """The list that the address names, and how many there are."""
    lists = experiment.materials.version_count
    return next((number for number in range(1, lists + 1) if str(number) == request.GET.get("list")), 1), lists


def show_list(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk)
    materials = experiment.materials
    shown, lists = asked_list(request, experiment)
    seat = seat_for_list(materials, experiment.seed, shown)
    trials = []
    for part, stimulus, numbers in trials_at(seat, derived_seed(experiment.seed, "order", shown)):
        contrast = None if stimulus.contrast is None else materials.contrasts[stimulus.contrast]
        sentences = [materials.sentences[number] for number in numbers]
        trials.append({"part": part.settings.name, "stimulus": stimulus, "sentences": sentences, "contrast": contrast})
    context = {"experiment": experiment, "seat": seat, "trials": trials}
    return render(request, "surveys/list.html", context | {"shown": shown, "lists": range(1, lists + 1)})
