"""Which of a contrast's judgments are analysed together.

Parts and groups are never pooled. Each is a further factor where there is room, and otherwise divides the contrast.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from .inputs import Claim
from .layout import Division, Layout, PartLayout, by_question
from .placing import placed
from .results import MOST_CONDITIONS, MOST_FACTORS, Coverage, Separation, StudyFactor
from .scales import AnswerScale
from .scope import FEWEST_FOR_EXACT

FEWEST_IN_COMPARED_GROUP = 3
FLAT_LIST = "items"


@dataclass(frozen=True)
class Portion:
    """What one analysis covers."""

    claim: Claim
    rows: pd.DataFrame
    parts: list[PartLayout]
    coverage: Coverage
    labels: list[str] = field(default_factory=list)  # what tells it from the contrast's other portions

    @property
    def answer_scale(self) -> AnswerScale:
        return self.parts[0].answer_scale

    def keeping(self, division: Division, levels: list[str]) -> Portion:
        coverage = replace(self.coverage, where=self.coverage.where | {division.column: levels})
        rows = self.rows[self.rows[division.column].isin(levels)]
        return replace(self, rows=rows, coverage=coverage)

    def only(self, division: Division, level: str) -> Portion:
        kept = self.keeping(division, [level])
        if not division.is_of_speakers:
            return replace(kept, parts=[part for part in self.parts if part.name == level])
        return replace(kept, coverage=replace(kept.coverage, groups=[*self.coverage.groups, level]))

    def set_apart(self, label: str, reason: Separation) -> Portion:
        separations = list(dict.fromkeys([*self.coverage.separations, reason]))
        return replace(self, labels=[*self.labels, label], coverage=replace(self.coverage, separations=separations))

    def sampling(self, factor: StudyFactor) -> Portion:
        """Its levels are then a sample, and no longer conditions. Stars stay if they are the same at every level."""
        claim = self.claim
        place = claim.factors.index(factor)
        shape = [len(one.levels) for one in claim.factors]
        is_starred = np.isin(np.arange(claim.conditions), claim.starred).reshape(shape)
        at_every_level = is_starred.all(axis=place)
        stars_agree = np.array_equal(at_every_level, is_starred.any(axis=place))
        claim = replace(
            claim,
            factors=[one for one in claim.factors if one != factor],
            columns=[column for column in claim.columns if column != claim.columns[place]],
            starred=np.flatnonzero(at_every_level).tolist() if stars_agree else [],
        )
        coverage = replace(self.coverage, has_sampled_factor=True)
        return replace(self, claim=claim, rows=placed(self.rows, claim), coverage=coverage)

    def crossed_with(self, division: Division, levels: list[str]) -> Portion:
        """The new factor varies fastest, and every star holds at each of its levels."""
        claim = self.claim
        name = division.name
        while name in [factor.name for factor in (claim.choice, *claim.factors) if factor]:
            name += "_of_survey"
        claim = replace(
            claim,
            factors=[*claim.factors, StudyFactor(name, levels)],
            columns=[*claim.columns, division.column],
            starred=[star * len(levels) + level for star in claim.starred for level in range(len(levels))],
            added=(*claim.added, name),
        )
        kept = self.keeping(division, levels)
        coverage = replace(kept.coverage, added=self.coverage.added | {name: division.column})
        if division.is_of_speakers:
            coverage = replace(coverage, group_factors=[*coverage.group_factors, name])
        return replace(kept, claim=claim, rows=placed(kept.rows, claim), coverage=coverage)


def portions_of(claim: Claim, rows: pd.DataFrame, layout: Layout) -> list[Portion]:
    """The rows are the contrast's, scored and placed."""
    parts = [part for part in layout.parts if claim.name in part.contrasts]
    coverage = Coverage(claim.name, conditions=claim.kept_conditions)
    whole = Portion(replace(claim, extras=layout.extras), rows, parts, coverage)
    for factor in claim.factors:
        if factor.name in layout.extras.sampled_factors:
            whole = whole.sampling(factor)
    return _named([portion for portion in _portions(whole, layout) if _has_something_to_test(portion)])


def _has_something_to_test(portion: Portion) -> bool:
    return bool(portion.claim.factors or portion.answer_scale.task_class.compares or portion.claim.extras.covariates)


def portions_of_flat_list(table: pd.DataFrame, layout: Layout) -> list[Portion]:
    """Items in no contrast are analysed only for groups, parts or covariates. Each item then counts as a set."""
    parts = [part for part in layout.parts if part.has_items and _can_compare_flat_list(part.answer_scale)]
    if not parts:
        return []
    claim = Claim(FLAT_LIST, [], [], extras=layout.extras)
    rows = placed(table[table["role"] == "item"], claim)
    portions = _portions(Portion(claim, rows, parts, Coverage("", where={"role": ["item"]})), layout)
    return _named([portion for portion in portions if _has_something_to_test(portion)])


def _can_compare_flat_list(scale: AnswerScale) -> bool:
    """A choice among an item's sentences has no predicted winner."""
    return scale.task_class.tested_as != "nothing" and not scale.task_class.compares


def _named(portions: list[Portion]) -> list[Portion]:
    if len(portions) == 1:
        return portions
    names = [f"{portion.claim.name} ({'; '.join(portion.labels)})" for portion in portions]
    return [replace(one, claim=replace(one.claim, name=name)) for one, name in zip(portions, names, strict=True)]


def _portions(whole: Portion, layout: Layout) -> Iterator[Portion]:
    questions = by_question(whole.parts)
    if whole.claim.snap_size:  # One dissent, in any part, overturns it.
        yield whole
        return
    for asking_alike in questions:
        audiences = _by_audience(asking_alike, layout)
        for parts in audiences:
            names = [part.name for part in parts]
            by_part = Division("part", "part", names, is_of_speakers=False)
            portion = replace(whole, parts=parts)
            portion = replace(portion, coverage=_coverage_in(portion, layout))
            if len(layout.parts) > 1:
                portion = portion.keeping(by_part, names)
            if len(parts) < len(whole.parts):
                reason: Separation = "other audience" if len(audiences) > 1 else "other question"
                portion = portion.set_apart(", ".join(names), reason)
            # Where each group has a part of its own, the group already says which part it was.
            is_repeated = len(parts) > 1 and len({part.group for part in parts}) == 1
            divisions = [by_part, *layout.groupings] if is_repeated else layout.groupings
            yield from _divided(portion, divisions)


def _coverage_in(portion: Portion, layout: Layout) -> Coverage:
    if len(layout.parts) == 1 and not layout.parts[0].group:
        return portion.coverage
    return replace(
        portion.coverage,
        scale_parts=layout.parts_on(portion.answer_scale),
        group_parts={part.name: part.group for part in layout.parts if part.group},
    )


def _by_audience(parts: list[PartLayout], layout: Layout) -> list[list[PartLayout]]:
    """Parts go together if the same people had them, or if several groups had one each."""
    by_group = defaultdict(list)
    for part in parts:
        by_group[part.group].append(part)
    one_each = []
    for grouping in layout.groupings:
        groups = [group for group in grouping.levels if len(by_group.get(group, [])) == 1]
        if len(groups) > 1:
            one_each.append([by_group.pop(group)[0] for group in groups])
    return [*by_group.values(), *one_each]


def _divided(portion: Portion, divisions: list[Division]) -> Iterator[Portion]:
    if not divisions or portion.rows.empty:
        yield portion
        return
    division, *others = divisions
    people = portion.rows.groupby(division.column, observed=True)["participant"].nunique()
    sizes = {level: int(people[level]) for level in division.levels if level in people}
    if len(sizes) == 1:
        yield from _divided(portion.only(division, *sizes), others)
        return

    compared = _large_enough(sizes) if division.is_of_speakers else list(sizes)
    reason: Separation = "small group"
    if len(compared) > 1:
        crossed = portion.crossed_with(division, compared)
        if obstacle := _obstacle(crossed):
            reason = obstacle
        else:
            if len(compared) < len(sizes):
                crossed = crossed.set_apart(", ".join(compared), reason)
            yield from _divided(crossed, others)
            sizes = {level: size for level, size in sizes.items() if level not in compared}
    for level in sizes:
        yield from _divided(portion.only(division, level).set_apart(level, reason), others)


def _large_enough(sizes: dict[str, int]) -> list[str]:
    """Groups weigh equally, so a very small one would take the power from every test."""
    large = [group for group, size in sizes.items() if size >= FEWEST_FOR_EXACT]
    if len(large) > 1:
        return large
    return [group for group, size in sizes.items() if size >= FEWEST_IN_COMPARED_GROUP]


def _obstacle(crossed: Portion) -> Separation | None:
    claim = crossed.claim
    if len(claim.factors) > MOST_FACTORS or claim.conditions > MOST_CONDITIONS:
        return "no room"
    answered = crossed.rows.loc[crossed.rows["is_answered"], "condition"]
    return "empty cell" if answered.nunique() < claim.conditions else None
