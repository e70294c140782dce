"""Results with made-up numbers, for drawing figures without fitting anything."""

import random
from itertools import product

from analysis.stats.results import Condition, ContrastResult, Coverage, Interval, Result, StudyFactor
from analysis.stats.scales import AnswerScale
from analysis.stats.scatter import Scatter, ScatterSeries


def contrast_of(levels_by_factor):
    generator = random.Random(1)
    conditions = []
    for levels in product(*levels_by_factor.values()):
        mean = generator.uniform(2, 6)
        counts = [round(30 / (1 + (point - mean) ** 2)) for point in range(1, 8)]
        conditions.append(Condition(list(levels), sum(counts), Interval(mean, mean - 0.4, mean + 0.4), counts, []))
    return ContrastResult(
        name="main",
        participants=8,
        sets=8,
        judgments=sum(condition.judgments for condition in conditions),
        effects=[],
        snap=None,
        factors=[StudyFactor(name, levels) for name, levels in levels_by_factor.items()],
        answer_scale=AnswerScale("likert", (1, 7)),
        coverage=Coverage("main"),
        conditions=conditions,
    )


def scatter_of(labels, points):
    generator = random.Random(1)
    series = []
    for number, label in enumerate(labels):
        slope = 0.5 - 0.4 * number
        x = [generator.gauss(0, 1) for _ in range(points)]
        y = [4 + slope * value + generator.gauss(0, 0.6) for value in x]
        line = [4 - 2 * slope, 4, 4 + 2 * slope]
        lower = [value - 0.3 for value in line]
        upper = [value + 0.3 for value in line]
        series.append(ScatterSeries(label, x, y, [-2, 0, 2], line, lower, upper))
    return Scatter("Age", "Rating", "Each point is made up.", series)


def result_with(contrasts, scatters=()):
    return Result("likert", contrasts, 8, [1, 7], 0.5, scatters=list(scatters))
