"""A chart with its title and caption, and what can be chosen about it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..words.names import quoted
from ..words.numbers import listed
from .canvas import Chart
from .options import FigureOptions, OptionError, read_options


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    caption: str
    chart: Chart
    # Every figure takes a width and greyscale. One that offers more says how to make it again.
    options: FigureOptions = field(default_factory=FigureOptions)
    factors: Sequence[str] = ()  # that can change places
    views: Mapping[str, str] = field(default_factory=dict)  # the label of each value of the option `show`
    remake: Callable[[FigureOptions], Figure] | None = None

    @property
    def svg(self) -> str:
        return self.chart.svg(self.options)

    def with_options(self, options: FigureOptions) -> Figure:
        if options.show and options.show not in self.views:
            offered = f"It can show {listed(list(self.views), 'or')}." if self.views else "Leave out the option show."
            raise OptionError(f"This figure can't show {quoted(options.show)}. {offered}")
        for role, name in options.placed_factors.items():
            if not self.factors:
                raise OptionError(f"This figure has no factors to arrange. Leave out the option {role}.")
            if name not in self.factors:
                known = listed([quoted(factor) for factor in self.factors], "or")
                raise OptionError(f"The option {role} must be {known}, not {quoted(name)}.")
        figure = self.remake(options) if self.remake else replace(self, options=options)
        return replace(figure, name=self.name, title=self.title)

    def options_that_apply(self, options: FigureOptions) -> FigureOptions:
        """Of those that were given for many figures at once."""
        others = {role: "" for role, name in options.placed_factors.items() if name not in self.factors}
        show = options.show if options.show in self.views else ""
        return read_options(options.as_query() | others | {"show": show})
