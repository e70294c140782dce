"""The forms that show a recipe and read it back. They refuse little, and leave the rest to saved/checking.py."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import msgspec
from django import forms
from django.http import QueryDict
from msgspec.structs import asdict, replace

from experiments.models import Experiment

from ..recipe import FEWEST_SAMPLED_LEVELS, PlannedComparison, Recipe, RowFilter
from ..saved.columns import OfferedColumn, columns_of
from ..saved.descriptions import CODINGS, FAMILIES, TRANSFORMS, condition_words
from ..saved.implied import Condition, comparable_conditions, own_groups, predictors_of
from ..stats.formulas.writing import as_in_formula

MOST_BOXES = 40  # More values than this are typed.
MOST_CONDITIONS_OFFERED = 120
MOST_GROUP_LEVELS = 12
ALSO_SUGGESTED = ("sentence_id", "list")  # They are in no menu, but a formula may group by them.


class Offer:
    """What one experiment's forms can offer."""

    def __init__(self, experiment: Experiment) -> None:
        self.columns = columns_of(experiment)
        self.predictors = predictors_of(experiment)
        self.own_groups = [] if experiment.imported else own_groups(experiment)
        self.in_menus = [column for column in self.columns.values() if column.describes != "nothing"]
        self.conditions = comparable_conditions(self.predictors)[:MOST_CONDITIONS_OFFERED]

    def column(self, name: str) -> OfferedColumn:
        """A draft's design may have lost one that a recipe names."""
        return self.columns.get(name) or OfferedColumn(name, "The experiment has no such column.", "nothing")

    def choices(self, columns: Iterable[OfferedColumn], chosen: Iterable[str] = ()) -> list[tuple[str, str]]:
        names = dict.fromkeys([*(column.name for column in columns), *chosen])
        return [(name, _label(self.column(name))) for name in names]

    @cached_property
    def factors(self) -> list[str]:
        return list(dict.fromkeys(one.column for own in self.predictors.values() for one in own))

    @property
    def for_groups(self) -> list[OfferedColumn]:
        of_people = [one for one in self.in_menus if one.describes == "participant" and one.name != "participant"]
        not_factors = [one for one in of_people if one.name in self.own_groups or one.name not in self.factors]
        return [one for one in not_factors if 1 < len(one.values) <= MOST_GROUP_LEVELS]

    @property
    def for_sampling(self) -> list[OfferedColumn]:
        taken = ("participant", "set", "sentence", "contrast", "part", *self.own_groups)
        labels = [one for one in self.in_menus if not one.is_number and one.describes != "answer"]
        return [one for one in labels if len(one.values) >= FEWEST_SAMPLED_LEVELS and one.name not in taken]

    @property
    def suggestions(self) -> list[list[str]]:
        """Each column as a formula spells it, with its meaning."""
        further = [self.columns[name] for name in ALSO_SUGGESTED if name in self.columns]
        return [[as_in_formula(column.name), column.meaning] for column in (*self.in_menus, *further)]

    def encoded(self, condition: Condition) -> str:
        """As a box's value, with the factors in the design's order."""
        in_order = {name: condition[name] for name in (*self.factors, *condition) if name in condition}
        return msgspec.json.encode(in_order).decode()


def _label(column: OfferedColumn) -> str:
    return f"{column.name}: {column.meaning}" if column.meaning else column.name


def _as_choices(values: Iterable[str]) -> list[tuple[str, str]]:
    return [(value, value) for value in dict.fromkeys(values)]


def _menu(words: dict[str, str]) -> list[tuple[str, str]]:
    return [(key, text[0].upper() + text[1:]) for key, text in words.items()]


class Boxes(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, label: str, choices: list[tuple[str, str]], help_text: str = "") -> None:
        super().__init__(label=label, choices=choices, help_text=help_text, required=False)


class Number(forms.FloatField):
    def __init__(self, label: str) -> None:
        super().__init__(label=label, required=False)

    def prepare_value(self, value: Any) -> Any:
        return str(value).removesuffix(".0") if isinstance(value, float) else value


class Lines(forms.CharField):
    """A list, typed with one entry on each line."""

    def __init__(self, label: str, help_text: str, **attributes: Any) -> None:
        widget = forms.Textarea({"rows": 2, "dir": "auto", **attributes})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class OfferingForm(forms.Form):
    def __init__(self, *arguments: Any, offer: Offer, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.offer = offer
        self.add_fields()

    def add_fields(self) -> None:
        """Those that depend on the experiment."""

    def chosen(self, name: str) -> list[str]:
        """What is chosen stays on offer, so that saving never drops it without a word."""
        if isinstance(self.data, QueryDict):
            return self.data.getlist(self.add_prefix(name))
        given = self.initial.get(name) or []
        return [given] if isinstance(given, str) else given


class FilterForm(OfferingForm):
    column = forms.CharField(widget=forms.HiddenInput, strip=False)

    def add_fields(self) -> None:
        self.filtered = self.offer.column(self["column"].value() or "")
        values = self.filtered.values
        is_number = self.filtered.is_number and len(values) != 2
        has_boxes = 0 < len(values) <= MOST_BOXES
        is_usual = {"keep": not is_number, "drop": not is_number and not has_boxes}
        for name, label in (("keep", "Keep only"), ("drop", "Leave out")):
            if not is_usual[name] and not self.chosen(name):
                continue
            if has_boxes:
                self.fields[name] = Boxes(label, _as_choices([*values, *self.chosen(name)]))
            else:
                self.fields[name] = Lines(label, "One on each line.")
        for name in ("lowest", "highest"):
            if is_number or self.chosen(name) or self.initial.get(name) is not None:
                self.fields[name] = Number(f"{name.capitalize()} to keep")

    def row_filter(self) -> RowFilter:
        return RowFilter(**self.cleaned_data)


def _decoded(text: str) -> Condition:
    return msgspec.json.decode(text, type=Condition)


class ComparisonForm(OfferingForm):
    name = forms.CharField(label="What to call it", required=False, max_length=200)

    def add_fields(self) -> None:
        for side, label in (("these", "The mean of"), ("against", "Against the mean of")):
            choices = {self.offer.encoded(one): condition_words(one) for one in self.offer.conditions}
            for text in self.chosen(side):
                try:
                    choices.setdefault(text, condition_words(_decoded(text)))
                except msgspec.DecodeError:
                    continue  # The field refuses it.
            self.fields[side] = Boxes(label, list(choices.items()))

    @staticmethod
    def initial_of(comparison: PlannedComparison, offer: Offer) -> dict[str, Any]:
        these = list(map(offer.encoded, comparison.these))
        against = list(map(offer.encoded, comparison.against))
        return {"name": comparison.name, "these": these, "against": against}

    def comparison(self) -> PlannedComparison:
        typed = self.cleaned_data
        these = list(map(_decoded, typed["these"]))
        return PlannedComparison(these, list(map(_decoded, typed["against"])), typed["name"])


class RecipeForm(OfferingForm):
    """What menus and formulas have in common."""

    name = forms.CharField(label="Name", required=False, max_length=200, widget=forms.TextInput({"dir": "auto"}))
    transform = forms.ChoiceField(label="What is done to it", choices=_menu(TRANSFORMS))

    def add_fields(self) -> None:
        offer = self.offer
        answers = [column for column in offer.in_menus if column.describes == "answer"]
        choices = offer.choices(answers, self.chosen("response"))
        self.fields["response"] = forms.ChoiceField(label="The response", choices=choices)
        response = offer.column(self["response"].value() or "")
        values = response.values if len(response.values) <= MOST_BOXES else []
        if not response.is_number or self.chosen("yes"):
            self.fields["yes"] = Boxes("Answers that count as 1", _as_choices([*values, *self.chosen("yes")]))
        if response.is_number or self.chosen("yes_from") or self.initial.get("yes_from") is not None:
            self.fields["yes_from"] = Number("The lowest answer that counts as 1")

    @classmethod
    def initial_of(cls, recipe: Recipe, offer: Offer) -> dict[str, Any]:
        return asdict(recipe)

    def changes(self) -> dict[str, Any]:
        """By the recipe's field."""
        not_binary: dict[str, Any] = {"yes": [], "yes_from": None}
        if self.cleaned_data["transform"] == "binary":
            return not_binary | self.cleaned_data
        return self.cleaned_data | not_binary  # Those fields are out of sight.


class MenusForm(RecipeForm):
    def add_fields(self) -> None:
        super().add_fields()
        offer = self.offer
        numbers = [one for one in offer.in_menus if one.is_number and one.name != self["response"].value()]
        self.fields["groups"] = Boxes(
            "Groups of participants",
            offer.choices(offer.for_groups, self.chosen("groups")),
            "Each becomes a further factor.",
        )
        self.fields["covariates"] = Boxes(
            "Covariates",
            offer.choices(numbers, self.chosen("covariates")),
            "Numbers that describe a participant, an item or a trial.",
        )
        self.fields["random"] = Boxes(
            "What else was sampled",
            offer.choices(offer.for_sampling, self.chosen("random")),
            "Results then hold for others of its kind too, as they do for other speakers and sets. "
            "The levels of a factor that is ticked are not compared.",
        )

    @classmethod
    def initial_of(cls, recipe: Recipe, offer: Offer) -> dict[str, Any]:
        return asdict(recipe) | {"groups": offer.own_groups if recipe.groups is None else recipe.groups}

    def changes(self) -> dict[str, Any]:
        changes = super().changes()
        if set(changes["groups"]) == set(self.offer.own_groups):
            changes["groups"] = None
        return changes


SUGGESTING = {
    "data-suggests": "",
    "aria-autocomplete": "list",
    "spellcheck": "false",
    "autocapitalize": "off",
    "dir": "ltr",
}


class FormulaForm(RecipeForm):
    formula = forms.CharField(
        label="Formula",
        help_text="In lme4's syntax. Column names are offered as you type.",
        required=False,
        widget=forms.Textarea({"rows": 3, "required": True, **SUGGESTING}),
    )
    family = forms.ChoiceField(label="Kind of model", choices=_menu(FAMILIES), required=False)
    reml = forms.BooleanField(label="Fit a linear model by REML, as lmer does", required=False)
    coding = forms.ChoiceField(label="Coding of factors", choices=_menu(CODINGS))
    means = Lines("Estimated means", "One on each line. “F | G” compares the levels of F at each of G.", **SUGGESTING)
    compare_with = Lines("Models to compare it with", "One formula on each line.", **SUGGESTING)

    def add_fields(self) -> None:
        super().add_fields()
        labels = [one for one in self.offer.in_menus if not one.is_number and one.describes != "answer"]
        names = [one.name for one in labels if 1 < len(one.values) <= MOST_BOXES]
        sent = [key for key in (*self.data, *self.initial) if key.startswith("reference:")]
        offered = [f"reference:{name}" for name in names if name not in ("participant", "set", "sentence", "role")]
        for key in dict.fromkeys(offered + sent):
            column = self.offer.column(key.removeprefix("reference:"))
            choices = [("", "As the coding has it"), *_as_choices([*column.values, *filter(None, self.chosen(key))])]
            widget = forms.Select({"id": f"reference-{len(self.fields)}"})  # A column's name may have spaces.
            self.fields[key] = forms.ChoiceField(label=column.name, choices=choices, required=False, widget=widget)

    def reference_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in self.fields if key.startswith("reference:")]

    @classmethod
    def initial_of(cls, recipe: Recipe, offer: Offer) -> dict[str, Any]:
        return asdict(recipe) | {f"reference:{column}": level for column, level in recipe.reference.items()}

    def changes(self) -> dict[str, Any]:
        changes = super().changes()
        levels = {field.label: changes.pop(field.name) for field in self.reference_fields()}
        return changes | {"reference": {column: level for column, level in levels.items() if level}}


FilterForms = forms.formset_factory(FilterForm, extra=0)
ComparisonForms = forms.formset_factory(ComparisonForm, extra=0)


class RecipeEditor:
    """All the forms of one page. They show `recipe`, or else the `data` that was sent in its place."""

    def __init__(self, offer: Offer, recipe: Recipe, has_formula: bool, data: QueryDict | None = None) -> None:
        self.offer = offer
        self.recipe = recipe
        self.has_formula = has_formula
        shown = recipe if data is None else Recipe()
        form_class = FormulaForm if has_formula else MenusForm
        self.form = form_class(data, initial=form_class.initial_of(shown, offer), offer=offer)
        filters = [asdict(one) for one in shown.rows]
        self.filters = FilterForms(data, prefix="rows", initial=filters, form_kwargs={"offer": offer})
        comparisons = [ComparisonForm.initial_of(one, offer) for one in shown.comparisons]
        self.comparisons = ComparisonForms(data, prefix="compare", initial=comparisons, form_kwargs={"offer": offer})

    @property
    def filter_choices(self) -> list[tuple[str, str]]:
        return self.offer.choices(self.offer.in_menus)

    def typed(self) -> Recipe | None:
        """Not yet checked. None if a field can't be read. What the forms don't show stays as it was."""
        if not all([self.form.is_valid(), self.filters.is_valid(), self.comparisons.is_valid()]):
            return None
        return replace(
            self.recipe,
            rows=[form.row_filter() for form in self.filters if form.cleaned_data],
            comparisons=[form.comparison() for form in self.comparisons if form.cleaned_data],
            **self.form.changes(),
        )


def rearranged(recipe: Recipe, data: QueryDict) -> Recipe:
    """After a control that changes what the form has in it."""
    rows = [one for place, one in enumerate(recipe.rows) if str(place) != data.get("remove_filter")]
    if "add_filter" in data:
        rows.append(RowFilter(data.get("filtered", "")))
    comparisons = [one for place, one in enumerate(recipe.comparisons) if str(place) != data.get("remove_comparison")]
    if "add_comparison" in data:
        comparisons.append(PlannedComparison([], []))
    if "new_response" in data:
        covariates = [name for name in recipe.covariates if name != recipe.response]
        recipe = replace(recipe, yes=[], yes_from=None, covariates=covariates)
    return replace(recipe, rows=rows, comparisons=comparisons)
