"""One set of a contrast's sentences, numbered as in a paper, with each condition's mean."""

from dataclasses import dataclass, replace
from itertools import product
from string import ascii_lowercase

from ..stats.results import MOST_CONDITIONS, ContrastResult
from .detail_tables import share_of
from .names import condition_name
from .numbers import answer, count

MOST_MEANS_BESIDE = 4


@dataclass(frozen=True)
class ExampleSentence:
    condition: int  # where a task compares, that of its pair
    levels: list[str]
    html: str
    context_html: str
    is_starred: bool


@dataclass(frozen=True)
class ExampleLine:
    letter: str
    sentence: ExampleSentence
    condition: str
    mean: str


@dataclass(frozen=True)
class ExampleSet:
    lines: list[ExampleLine]
    caption: str
    has_several_means: bool


def _means(sentence: ExampleSentence, contrast: ContrastResult, cells: int) -> str:
    """For each combination of parts and groups. Those factors come last, so they make a run of conditions."""
    conditions = range(sentence.condition * cells, (sentence.condition + 1) * cells)
    return " / ".join(_mean(sentence, contrast, condition) for condition in conditions)


def _mean(sentence: ExampleSentence, contrast: ContrastResult, condition: int) -> str:
    if contrast.choice and contrast.answers:
        return share_of(contrast.answers[condition], sentence.levels[0])
    interval = contrast.conditions[condition].mean
    mean = interval.estimate if interval else None
    if contrast.choice and sentence.is_starred and mean is not None:
        mean = 1 - mean
    return answer(mean, contrast.answer_scale)


def _means_caption(contrast: ContrastResult, added_levels: list[list[str]]) -> str:
    task = contrast.task_class
    measure = "share of the choices" if task.compares else contrast.answer_scale.measure().removeprefix("the ")
    sets = f", over all {count(contrast.sets, 'set')}" if contrast.sets > 1 else ""
    cells = " / ".join(f"“{condition_name(levels)}”" for levels in added_levels if levels)
    return f"Beside each example is its condition's {measure}{sets}{f', for {cells}' if cells else ''}."


def example_set(sentences: list[ExampleSentence], contrast: ContrastResult) -> ExampleSet | None:
    if not sentences or contrast.coverage.has_sampled_factor or not 0 < len(contrast.conditions) <= MOST_CONDITIONS:
        return None
    if kept := contrast.coverage.conditions:
        sentences = [replace(one, condition=kept.index(one.condition)) for one in sentences if one.condition in kept]
    added = [factor.levels for factor in contrast.factors if factor.name in contrast.coverage.added]
    added_levels = [list(levels) for levels in product(*added)]
    has_means = contrast.answer_scale.has_numbers and len(added_levels) <= MOST_MEANS_BESIDE
    lines = []
    for letter, sentence in zip(ascii_lowercase, sentences, strict=False):
        means = _means(sentence, contrast, len(added_levels)) if has_means else ""
        lines.append(ExampleLine(letter, sentence, condition_name(sentence.levels), means))
    captions = [_means_caption(contrast, added_levels)] if has_means else []
    if any(sentence.is_starred for sentence in sentences):
        captions.append("A star marks what was predicted to be worse.")
    return ExampleSet(lines, " ".join(captions), has_several_means=has_means and bool(added))
