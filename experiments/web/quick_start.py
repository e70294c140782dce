"""The one-page form that turns pasted sentences into an experiment."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import prod
from string import ascii_lowercase
from typing import Any

from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from ..design.checks import design_problems
from ..design.document import Factor
from ..design.lists import ListPlan
from ..design.materials import Materials
from ..design.problems import Problem
from ..design.reading import read_design
from ..design.short_forms import Document
from ..files.entries import BAD_WORDS, GOOD_WORDS, expectation
from ..limits import MOST_CONDITIONS, MOST_FACTORS
from ..tasks import TASKS, ForcedChoice, Task
from ..tasks.distributions import ALL, SNAP, Distribution
from ..text.examples import Example
from ..text.marks import expected_from, worse_among
from ..text.pasted import PasteError, pasted_sets, read_paste
from ..text.typed import read_levels

# How a set's size is read when no factors are named.
USUAL_SHAPES = {4: (2, 2), 6: (2, 3), 8: (2, 2, 2)}


@dataclass(frozen=True)
class Kind:
    """A kind of study, as the home page offers it."""

    name: str
    summary: str
    task: type[Task]
    dealing: Distribution = ALL  # unless another is chosen

    def distribution(self, chosen: str | None) -> str:
        return chosen if chosen and self.dealing is ALL else self.dealing.name


KINDS = {
    SNAP.name: Kind(
        "SNAP check", "Sure of a contrast? Five pairs and five people make it citable.", ForcedChoice, SNAP
    ),
    **{name: Kind(task.label, task.summary, task) for name, task in TASKS.items() if task.is_usual},
}


def _filler(examples: list[Example]) -> Document:
    marks = [example.mark for example in examples]
    expected = expected_from(marks[0])
    if len(examples) > 1:
        expected = ""
        if worse := worse_among(marks):
            expected = "bad" if 0 in worse else "good"
    return {"sentences": [example.text for example in examples], "expected": expected}


def _single_fillers(row: list[Example]) -> list[Document]:
    """A spreadsheet may say “good” or “bad” beside each, as the editor's sheet of fillers does."""
    fillers: list[Document] = []
    for cell in row:
        if fillers and cell.text.casefold() in GOOD_WORDS | BAD_WORDS:
            fillers[-1]["expected"] = expectation(cell.text)
        elif cell.text:
            fillers.append(_filler([cell]))
    return fillers


@dataclass(frozen=True)
class Pasted:
    sets: list[list[Example]]
    fillers: list[Document]
    notes: list[str]


@dataclass(frozen=True)
class QuickStart:
    slug: str
    data: QueryDict

    @property
    def kind(self) -> Kind:
        return KINDS[self.slug]

    @property
    def is_minimal(self) -> bool:
        """Whether it has one factor, and nothing to set but its title and language."""
        return self.kind.dealing.one_set_each

    @property
    def is_choice(self) -> bool:
        return self.kind.task.compares

    @property
    def factor_rows(self) -> list[dict[str, Any]]:
        rows = []
        for number in range(1, 2 if self.is_minimal else MOST_FACTORS + 1):
            name = self.data.get(f"factor{number}", "").strip()
            levels = self.data.get(f"levels{number}", "").strip()
            rows.append({"number": number, "name": name, "levels": levels})
        return rows

    @cached_property
    def _named(self) -> list[tuple[str, list[str]]]:
        rows = [row for row in self.factor_rows if row["name"] or row["levels"]]
        return [(row["name"], read_levels(row["levels"])) for row in rows]

    @cached_property
    def pasted(self) -> Pasted:
        size = 2 if self.is_choice else None
        if self._named:
            size = prod(len(levels) or 2 for _, levels in self._named)
        try:
            targets = read_paste(self.data.get("sets", ""))
            others = read_paste(self.data.get("fillers", ""))
            sets = pasted_sets(targets, size)
            if self.is_choice:
                fillers = [_filler(pair) for pair in pasted_sets(others, 2)]
            else:
                fillers = [filler for row in others.rows for filler in _single_fillers(row)]
        except PasteError as error:
            raise ValidationError(str(error)) from None
        return Pasted(sets, fillers, targets.notes + others.notes)

    @cached_property
    def sets(self) -> list[list[str]]:
        return [[example.text for example in matched] for matched in self.pasted.sets]

    @cached_property
    def plan(self) -> ListPlan:
        """The named factors, completed to fit the size of the sets."""
        size = Counter(map(len, self.sets)).most_common(1)[0][0] if self.sets else 2
        factors = list(self._named)
        rest, spare = divmod(size, prod(len(levels) or 2 for _, levels in factors))
        if not self.is_minimal and not spare and 1 < rest <= MOST_CONDITIONS:
            shape = USUAL_SHAPES.get(rest, (rest,))
            if len(factors) + len(shape) <= MOST_FACTORS:
                factors += [("", [""] * levels) for levels in shape]
        plans = []
        for letter, (name, levels) in zip("ABC", factors or [("", [])], strict=False):
            count = min(len(levels), len(ascii_lowercase)) or 2
            numbered = [f"{letter}{n}" for n in range(1, count + 1)] if len(factors) > 1 else [*ascii_lowercase[:count]]
            unnamed = f"Factor {letter}" if len(factors) > 1 else "Version"
            plans.append(Factor(name or unnamed, levels if any(levels) else numbered))
        if (conditions := prod(len(factor.levels) for factor in plans)) > MOST_CONDITIONS:
            raise ValidationError(f"Those factors make {conditions} conditions; the most is {MOST_CONDITIONS}.")
        return ListPlan(plans, ALL.name, self.is_choice)

    @cached_property
    def marked(self) -> list[int]:
        """The conditions that were starred in the pasted text."""
        first_with = {}
        for number, matched in reversed(list(enumerate(self.pasted.sets, 1))):
            if marks := tuple(worse_among([example.mark for example in matched])):
                first_with[marks] = number
        if len(first_with) > 1:
            one, other, *_ = sorted(first_with.values())
            raise ValidationError(f"Sets {one} and {other} star different sentences. Keep one order in every set.")
        return list(next(iter(first_with), ()))

    @cached_property
    def starred(self) -> list[int]:
        conditions = range(len(self.plan.conditions))
        if self.marked:
            return [condition for condition in self.marked if condition in conditions]
        if self.is_choice:
            worse = 0 if self.data.get("better") == "1" else 1
            return [condition for condition in conditions if self.plan.conditions[condition][0] == worse]
        if self.data.get("conditions_shown") == str(len(conditions)):
            return [condition for condition in conditions if str(condition) in self.data.getlist("starred")]
        return []

    def problems(self) -> list[Problem]:
        """What would keep the experiment a draft. The document must be valid."""
        found = design_problems(Materials(read_design(self.document())))
        return [problem for problem in found if problem.needs_a_look]

    def document(self, may_be_empty: bool = False) -> Document:
        if not self.sets and not may_be_empty:
            raise ValidationError("Type or paste at least one set of sentences.")
        contrast = {
            "factors": [{"name": factor.name, "levels": factor.levels} for factor in self.plan.factors],
            "sets": [[sentence or None for sentence in matched] for matched in self.sets]
            or [[None] * len(self.plan.conditions)],
            "starred": [self.plan.labels(condition) for condition in self.starred],
        }
        return {
            "title": self.data.get("title") or ("" if self._named or not self.sets else self.sets[0][0][:80]),
            "task": self.kind.task.name,
            "distribution": self.kind.distribution(self.data.get("distribution")),
            "participants": self.data.get("participants") or None,
            "language": self.data.get("language") or "en",
            "scale_points": self.data.get("scale_points") or None,
            "contrasts": [contrast],
            "fillers": self.pasted.fillers,
        }
