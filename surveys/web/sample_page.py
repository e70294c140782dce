"""The outline's form that turns “ten ratings an item, 60 items a person” into a number of participants."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from msgspec.structs import replace

from experiments.access import editable
from experiments.design.document import Design, Role
from experiments.design.materials import Materials, PartMaterials
from experiments.design.problems import counted
from experiments.limits import MOST_PARTICIPANTS
from experiments.models import Experiment
from experiments.web.outline.editing import OutlineForm
from experiments.web.outline.page import outline_page, sent, unfolded

from ..assignment.sampling import places_needed

UNSAMPLED_ROLES = (Role.CHECK, Role.PRACTICE)


@dataclass(frozen=True)
class SampleSize:
    sample: int | None  # None if it would be everything
    unsampled: int  # checks and practice items, which everyone gets besides
    in_each_group: int  # that is asked for
    participants: int


def _pool_size(part: PartMaterials) -> int:
    return sum(stimulus.source.role not in UNSAMPLED_ROLES for stimulus in part.first_list)


def _parts_with_pools(materials: Materials) -> dict[str, PartMaterials]:
    """Without those that must not repeat each other, since no one of them covers its pool evenly."""
    alone = [part for part in materials.parts if len(materials.sharing_a_draw(part)) == 1]
    return {part.settings.name: part for part in alone if _pool_size(part)}


def _with_sample(design: Design, name: str, sample: int | None) -> Design:
    parts = [replace(part, sample=sample) if part.name == name else part for part in design.all_parts]
    return replace(design, parts=parts)


class SampleForm(OutlineForm):
    template = "experiments/outline/_sample.html"
    part = forms.ChoiceField(label="For the part")
    judgments = forms.IntegerField(label="Ratings an item", min_value=1, max_value=MOST_PARTICIPANTS, initial=10)
    items = forms.IntegerField(
        label="Items a person", min_value=1, help_text="With fillers, but without attention checks and practice."
    )
    size: SampleSize | None = None

    def __init__(self, experiment: Experiment, data: Any) -> None:
        super().__init__(experiment, data)
        self.parts = _parts_with_pools(experiment.materials)
        self.fields["part"].choices = [(name, name) for name in self.parts]  # type: ignore[attr-defined]
        if sampled := [part for part in self.parts.values() if part.settings.sample]:
            items = experiment.materials.trial_count(sampled[0]) - len(sampled[0].always_given)
            self.initial = {**self.initial, "part": sampled[0].settings.name, "items": items}

    def clean(self) -> dict[str, Any]:
        typed = self.cleaned_data
        if not self.errors:
            self.size = self._size(self.parts[typed["part"]], typed["judgments"], typed["items"])
        return typed

    def _size(self, part: PartMaterials, judgments: int, items: int) -> SampleSize:
        available = _pool_size(part)
        if items > available:
            raise forms.ValidationError({"items": f"This part has only {available} that one person can be given."})
        unsampled = len(part.first_list) - available
        sample = items + unsampled if items < available else None
        materials = Materials(_with_sample(self.experiment.design, part.settings.name, sample))
        places = places_needed(materials, materials.parts[part.index], judgments)
        if places is None:
            raise forms.ValidationError({"items": "So few would leave some of the contents out altogether. Take more."})
        places += -places % (max(materials.list_counts) * materials.group_count)
        participants = places * len(materials.asked_groups)
        if participants > MOST_PARTICIPANTS:
            raise forms.ValidationError(
                {"judgments": f"That takes {participants:,} participants, and the most is {MOST_PARTICIPANTS:,}."}
            )
        return SampleSize(sample, unsampled, places, participants)

    def edited(self) -> Design:
        assert self.size
        self.notices.append(f"The survey now plans for {counted(self.size.participants, 'participant')}.")
        quotas = dict.fromkeys(self.experiment.materials.asked_groups, self.size.in_each_group)
        questions = [replace(one, quotas=quotas) if one.groups else one for one in self.design.questions]
        design = _with_sample(self.design, self.cleaned_data["part"], self.size.sample)
        return replace(design, participants=self.size.participants, questions=questions)


def sample_size(request: HttpRequest, pk: int) -> HttpResponse:
    form = SampleForm(editable(request, pk), sent(request))
    if "calculate" in request.POST:
        form.full_clean()
        return outline_page(request, pk, form=form, place="sample")
    return unfolded(request, form, "sample")
