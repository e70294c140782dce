"""One set of a contrast's sentences, numbered as in a paper, with each condition's mean."""

from dataclasses import dataclass
from string import ascii_lowercase

from ..stats.results import ContrastResult, Result
from .names import condition_name
from .numbers import answer, count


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


def example_set(sentences: list[ExampleSentence], contrast: ContrastResult, result: Result) -> ExampleSet | None:
    if not sentences or not contrast.conditions:
        return None
    lines = []
    for letter, sentence in zip(ascii_lowercase, sentences, strict=False):
        interval = contrast.conditions[sentence.condition].mean
        mean = interval.estimate if interval else None
        if contrast.choice and sentence.is_starred and mean is not None:
            mean = 1 - mean
        lines.append(ExampleLine(letter, sentence, condition_name(sentence.levels), answer(mean, result)))
    task = result.task_class
    measure = "share of the choices" if task.compares else task.measure.removeprefix("the ")
    sets = f", over all {count(contrast.sets, 'set')}" if contrast.sets > 1 else ""
    caption = f"Beside each example is its condition's {measure}{sets}."
    if any(sentence.is_starred for sentence in sentences):
        caption += " A star marks what was predicted to be worse."
    return ExampleSet(lines, caption)
