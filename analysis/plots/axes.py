"""A range of values, with its title and its ticks."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    title: str
    label: Callable[[float], str] = lambda value: f"{value:.10g}".replace("-", "−")

    @staticmethod
    def around(values: Iterable[float | None], title: str) -> Axis:
        """Wide enough for the values and for zero."""
        return Axis.spanning([0.0, *(value for value in values if value is not None)], title)

    @staticmethod
    def spanning(known: Sequence[float], title: str) -> Axis:
        margin = (max(known) - min(known)) * 0.05 or 1
        return Axis(min(known) - margin, max(known) + margin, title)

    @property
    def ticks(self) -> list[float]:
        span = self.high - self.low or 1
        unit = 10 ** math.floor(math.log10(span / 6))
        step = next(unit * multiple for multiple in (1, 2, 5, 10) if span / (unit * multiple) <= 6.01)
        steps = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [float(f"{index * step:.12g}") for index in steps]

    def placed(self, start: float, end: float) -> Callable[[float], float]:
        span = self.high - self.low or 1
        return lambda value: start + (min(max(value, self.low), self.high) - self.low) / span * (end - start)


class LogAxis(Axis):
    """For numbers above zero, whose ratios matter."""

    @property
    def ticks(self) -> list[float]:
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        multiples = (1, 2, 5) if self.high < 200 * self.low else (1,)
        round_numbers = [multiple * 10.0**power for power in powers for multiple in multiples]
        ticks = [tick for tick in round_numbers if self.low <= tick <= self.high]
        return ticks[:: math.ceil(len(ticks) / 7)] if len(ticks) > 1 else super().ticks

    def placed(self, start: float, end: float) -> Callable[[float], float]:
        place = Axis(math.log(self.low), math.log(self.high), self.title).placed(start, end)
        return lambda value: place(math.log(max(value, self.low)))
