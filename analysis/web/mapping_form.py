"""The form that says what a table's columns mean, for a new file and for a stored import. This loads pandas."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.forms import BoundField

from experiments.files.tables import Table, folded
from experiments.limits import MOST_CONDITIONS

from ..importing.answers import label_of, spellings_of
from ..importing.mapping import NAMES, NO_COLUMN, Mapping, completed, names_column
from ..stats.inputs import file_tasks
from ..stats.results import USUAL_SMALLEST_EFFECT
from ..stats.table import MOST_FACTORS

MOST_ANSWERS_OFFERED = 4 * MOST_CONDITIONS
CONDITIONS_WORTH_SPLITTING = range(4, MOST_CONDITIONS + 5)  # A few of them may be fillers.
NEW_FACTORS = (1, 2)
TASK_CHOICES = [("", "As the answers suggest"), *((name, task.label) for name, task in file_tasks().items())]


class RulesField(forms.CharField):
    widget = forms.Textarea({"rows": 2})

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class NamesField(forms.MultipleChoiceField):
    """Columns or conditions. Reading the table refuses one that it lacks, and says which it has."""

    def valid_value(self, value: str) -> bool:
        return True

    def clean(self, value: Any) -> list[str]:
        return [name for name in super().clean(value) if name]


class ConditionRow(NamedTuple):
    """In the table that turns one column of conditions into two factors."""

    label: str
    example: str
    levels: list[BoundField]


class MappingForm(forms.Form):
    """It opens as `start` has it: empty for a new file, and for an import its stored mapping."""

    task = forms.ChoiceField(choices=TASK_CHOICES, required=False)
    factor = NamesField(required=False)
    flat = forms.BooleanField(required=False)
    where = RulesField(required=False)
    split = RulesField(required=False)
    yes = forms.CharField(required=False)
    items = forms.CharField(required=False)
    lowest = forms.FloatField(label="Lowest answer", required=False)
    highest = forms.FloatField(label="Highest answer", required=False)
    smallest_effect = forms.FloatField(label="Smallest effect of interest, in log odds", required=False)
    star = NamesField(required=False)
    keep = NamesField(required=False)

    def __init__(self, table: Table, start: Mapping, data: Any = None) -> None:
        self.table = table
        self.start = start
        self.guess = completed(table, start)
        super().__init__(data or self._data_at_start(), auto_id="%s")
        self.columns = list(dict.fromkeys(filter(None, table.header)))
        choices = [("", "Choose"), (NO_COLUMN, "None"), *((name, name) for name in self.columns)]
        for use in NAMES:
            self.fields[use] = forms.CharField(required=False, widget=forms.Select(choices=choices))
        for number, answer in enumerate(self.answers):
            self.fields[f"rank-{answer}"] = forms.IntegerField(
                label=answer,
                min_value=1,
                max_value=99,
                required=False,
                widget=forms.NumberInput({"class": "short", "id": f"rank-{number}"}),
            )
        for number, ordinal in zip(NEW_FACTORS, ("First", "Second"), strict=True):
            self._add_text(f"name{number}", f"Name of the {ordinal.lower()} factor", placeholder=f"Factor {number}")
            for place, condition in enumerate(self.conditions):
                label = f"{ordinal} factor for {condition}"
                self._add_text(f"level{number}-{condition}", label, id=f"level{number}-{place}")

    def _add_text(self, name: str, label: str, **attributes: str) -> None:
        widget = forms.TextInput({"aria-label": label, **attributes})
        self.fields[name] = forms.CharField(label=label, required=False, widget=widget)

    def _data_at_start(self) -> dict[str, Any]:
        start = self.start
        data: dict[str, Any] = {
            **self.guess.uses,
            "task": start.task,
            "factor": self.guess.factor,
            "flat": start.flat,
            "where": "\n".join(start.where),
            "split": "\n".join(start.split),
            "yes": start.yes,
            "items": start.items,
            "star": start.star,
        }
        for name in ("lowest", "highest", "smallest_effect"):
            number = getattr(start, name)
            data[name] = "" if number is None else f"{number:.15g}"
        if start.scale:
            spellings = spellings_of(self.table, self.guess.response)
            for point, text in enumerate(start.scale, 1):
                data[f"rank-{spellings.get(label_of(text.strip()))}"] = point
        return data

    @cached_property
    def answers(self) -> list[str]:
        response = self.data.get("response") or self.guess.response
        if not names_column(response):
            return []
        return list(spellings_of(self.table, response).values())[:MOST_ANSWERS_OFFERED]

    @cached_property
    def chosen_factors(self) -> list[str]:
        return [name for name in self["factor"].value() or [] if name]

    @cached_property
    def conditions(self) -> list[str]:
        """The values of a lone factor, if it may really be two."""
        if len(self.chosen_factors) != 1:
            return []
        values = set(self.table.column(self.table.index(self.chosen_factors[0])))
        return sorted(values - {""}) if len(values) in CONDITIONS_WORTH_SPLITTING else []

    def use_fields(self) -> list[BoundField]:
        return [self[use] for use in NAMES]

    def rank_fields(self) -> list[BoundField]:
        return [self[f"rank-{answer}"] for answer in self.answers]

    def has_ranks(self) -> bool:
        return any(rank.value() for rank in self.rank_fields())

    def has_own_smallest_effect(self) -> bool:
        return self["smallest_effect"].value() not in ("", None, str(USUAL_SMALLEST_EFFECT))

    def factor_menus(self) -> list[str]:
        """What each of them has chosen."""
        unused = [""] * (MOST_FACTORS - len(self.chosen_factors))
        return [*self.chosen_factors, *unused]

    def condition_rows(self) -> list[ConditionRow]:
        table = self.table
        texts = [index for index, name in enumerate(table.header) if folded(name) in ("sentence", "text")]
        examples = {}
        if texts:
            conditions = table.column(table.index(self.chosen_factors[0]))
            examples = dict(zip(conditions, table.column(texts[0]), strict=True))
        return [
            ConditionRow(label, examples.get(label, ""), [self[f"level{number}-{label}"] for number in NEW_FACTORS])
            for label in self.conditions
        ]

    def problems(self) -> list[str]:
        return [f"{self[name].label}: {error}" for name, errors in self.errors.items() for error in errors]

    def mapping(self) -> Mapping:
        """Of a valid form. It has no stars, which can only be placed once the conditions are known."""
        given = self.cleaned_data
        rules = [*given["split"], *self._rules_from_levels()]
        smallest_effect = given["smallest_effect"]
        # A guess that the user has left alone is still a guess.
        changed_uses = {use: given[use] for use, guess in self.guess.uses.items() if given[use] != guess}
        return replace(
            self.start,
            **changed_uses,
            factor=self._factors(rules),
            flat=given["flat"],
            task=given["task"],
            where=given["where"],
            split=rules,
            yes=given["yes"] if given["yes"] in self.answers else "",  # It may belong to another column.
            scale=self._scale(),
            items=given["items"],
            smallest_effect=USUAL_SMALLEST_EFFECT if smallest_effect is None else smallest_effect,
            lowest=given["lowest"],
            highest=given["highest"],
            star=[],
            keep=given["keep"],
        )

    def _rules_from_levels(self) -> list[str]:
        """The table of levels is another way to write a rule."""
        rules = []
        for number in NEW_FACTORS:
            levels = {condition: self.cleaned_data[f"level{number}-{condition}"] for condition in self.conditions}
            cases = [f"{condition}={level}" for condition, level in levels.items() if level]
            if cases:
                name = self.cleaned_data[f"name{number}"] or f"Factor {number}"
                rules.append(f"{name}={self.chosen_factors[0]}:{','.join(cases)}")
        return rules

    def _factors(self, rules: list[str]) -> list[str]:
        factors = self.cleaned_data["factor"]
        if self.conditions and any(f"={factors[0]}:" in rule for rule in rules):
            return [NO_COLUMN]  # The rules' factors take the column's place.
        if factors == self.guess.factor:
            return self.start.factor
        return factors or [NO_COLUMN]

    def _scale(self) -> list[str]:
        """A point that nobody chose keeps its place. Of two answers on one point, one is reported as lacking."""
        by_rank = {self.cleaned_data[f"rank-{answer}"]: answer for answer in self.answers}
        by_rank.pop(None, None)
        return [by_rank.get(point, "") for point in range(1, max(by_rank, default=0) + 1)]
