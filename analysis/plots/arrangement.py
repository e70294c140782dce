"""Which factor goes on the axis, which in colour, and which in panels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..stats.results import Interval, StudyFactor
from ..words.names import named, quoted
from .axes import Axis
from .canvas import MOST_SERIES, SERIES, Chart, width_for
from .charts.lines import panels_chart, stands_upright
from .options import ROLES, FigureOptions, OptionError

Cell = tuple[str, ...]  # a level of each factor


@dataclass(frozen=True)
class Arrangement:
    factors: Sequence[StudyFactor]
    by_role: Mapping[str, StudyFactor]

    def recorded_in(self, options: FigureOptions) -> FigureOptions:
        names = {role: factor.name for role, factor in self.by_role.items()}
        return replace(options, axis=names["axis"], colour=names.get("colour", ""), panels=names.get("panels", ""))

    def levels(self, role: str) -> list[str]:
        """A role that no factor has is one nameless level."""
        return self.by_role[role].levels if role in self.by_role else [""]

    def heading(self, role: str, level: str) -> str:
        return f"{named(self.by_role[role].name)}: {named(level)}" if role in self.by_role else ""

    def cell(self, *levels: str) -> Cell:
        """From the levels on the axis, in colour and in panels."""
        by_name = {factor.name: levels[ROLES.index(role)] for role, factor in self.by_role.items()}
        return tuple(by_name[factor.name] for factor in self.factors)

    def has_lines_to_compare(self, axis: Axis, options: FigureOptions) -> bool:
        return "colour" in self.by_role and stands_upright(width_for(options), self.levels("axis"), axis)

    def means_chart(
        self, description: str, means: Mapping[Cell, Interval | None], axis: Axis, reference: float | None = None
    ) -> Chart:
        across = self.by_role["axis"]
        panels = {
            self.heading("panels", panel): {
                self.heading("colour", line): [means.get(self.cell(level, line, panel)) for level in across.levels]
                for line in self.levels("colour")
            }
            for panel in self.levels("panels")
        }
        return panels_chart(description, across.levels, across.name, panels, axis, reference)


def arranged(factors: Sequence[StudyFactor], options: FigureOptions) -> Arrangement:
    """Of one to three factors. Those that the options don't place take the free roles in order."""
    by_name = {factor.name: factor for factor in factors}
    by_role: dict[str, StudyFactor] = {}
    for role, name in options.placed_factors.items():
        if by_name[name] in by_role.values():
            raise OptionError(f"{quoted(name)} can have only one of axis, colour and panels.")
        by_role[role] = by_name[name]
    unplaced = [factor for factor in factors if factor not in by_role.values()]
    unplaced.sort(key=lambda factor: len(factor.levels) <= SERIES)  # Many levels are best on the axis.
    free_roles = [role for role in ROLES if role not in by_role]
    by_role |= dict(zip(free_roles, unplaced, strict=False))
    if "axis" not in by_role:
        raise OptionError("No factor is left for the axis. Leave out colour or panels.")
    if "colour" in by_role and len(by_role["colour"].levels) > MOST_SERIES:
        name = quoted(by_role["colour"].name)
        raise OptionError(f"{name} has more than {MOST_SERIES} levels, too many for colour. Put it on the axis.")
    return Arrangement(factors, by_role)
