"""How each task's answers are modelled and spoken of."""

from typing import Literal, NamedTuple

Task = Literal["yes-no", "forced-choice", "likert", "slider"]
Family = Literal["binomial", "gaussian", "ordinal"]
YES_NO = (("no", "yes"), ("false", "true"), ("n", "y"))
YES_NO_VALUES = {word: float(value) for pair in YES_NO for value, word in enumerate(pair)}


class TaskKind(NamedTuple):
    answers: Literal["binary", "points", "continuous"]
    heading: str  # of a column of means
    measure: str  # in a sentence
    action: str  # what participants did


TASKS: dict[str, TaskKind] = {
    "yes-no": TaskKind("binary", "Accepted", "acceptance", "judged whether each {item} was acceptable"),
    "forced-choice": TaskKind(
        "binary", "Chosen", "the preference for {chosen}", "chose the more acceptable {item} of each pair"
    ),
    "likert": TaskKind("points", "Mean", "the mean rating", "rated each {item} on a scale{range}"),
    "slider": TaskKind("continuous", "Mean", "the mean rating", "rated each {item} with a slider{range}"),
}


def is_binary(task: str) -> bool:
    return TASKS[task].answers == "binary"
