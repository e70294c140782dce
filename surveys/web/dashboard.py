"""The researcher's home page, and each experiment's page with its link and progress."""

import io

import segno
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from experiments.access import viewable
from experiments.base.links import reach
from experiments.design.duration import estimated_minutes
from experiments.design.hints import design_hints
from experiments.design.outline import what_is_asked, what_is_assigned
from experiments.design.recruitment import PLATFORMS
from experiments.models import Experiment
from experiments.starting_points import starting_point_of, starting_points
from experiments.storage.readiness import problems_of
from experiments.web.quick_start import KINDS
from experiments.web.requests import survey_link

from ..assignment.summary import design_summary
from ..models import Participant, filling_place
from ..records.progress import progress_of


def home(request: HttpRequest) -> HttpResponse:
    experiments = Experiment.objects.visible_to(request.user).prefetch_related("owner")
    placed = Participant.objects.filter(filling_place(), experiment__in=experiments.values("pk"))
    finished = Count("participants", filter=Q(participants__in=placed))
    context = {
        "kinds": KINDS,
        "starting_points": starting_points(),
        "experiments": experiments.annotate(finished=finished).order_by("-id"),
        "deleted": Experiment.objects.deleted_by(request.user),
    }
    return render(request, "surveys/home.html", context)


def overview(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk)
    materials = experiment.materials
    context = {
        "experiment": experiment,
        "materials": materials,
        "summary": design_summary(materials, experiment.seed),
        "groups": what_is_asked(materials.design) + what_is_assigned(materials),
        "starting_point": starting_point_of(materials),
        "hints": design_hints(materials, experiment.is_draft),
    }
    if experiment.is_draft:
        problems = problems_of(experiment)
        context |= {
            "problems": problems,
            "minutes": estimated_minutes(materials),
            "blocked": any(problem.blocking for problem in problems),
        }
    else:
        context["platform"] = PLATFORMS[experiment.design.recruitment.platform]
        context["has_sheets"] = experiment.participants.filter(on_paper=True).exists()
        context |= {"progress": progress_of(experiment), "link": survey_link(request, experiment), "reach": reach()}
    return render(request, "surveys/overview.html", context)


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk)
    return render(request, "surveys/_progress.html", {"experiment": experiment, "progress": progress_of(experiment)})


def qr_code(request: HttpRequest, pk: int) -> HttpResponse:
    image = io.BytesIO()
    segno.make(survey_link(request, viewable(request, pk)), micro=False).save(image, kind="svg", scale=8, light="white")
    return HttpResponse(image.getvalue(), content_type="image/svg+xml")
