"""What the design checks report, and how they name places in a design."""

from collections.abc import Iterator
from dataclasses import dataclass

from .document import Sentence
from .lists import letter_of
from .materials import Materials

ADVICE = {"small-snap", "few-fillers"}


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    blocking: bool = False
    setting: str = ""  # the field of the settings page that mends it

    @property
    def needs_a_look(self) -> bool:
        """Whether it may be a mistake, and not only room for improvement."""
        return self.code not in ADVICE


def abbreviated_list(names: list[str], most: int = 6) -> str:
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most} more" if len(names) > most else listed


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def cells_by_sheet(materials: Materials) -> Iterator[list[tuple[str, Sentence]]]:
    """For each contrast, and then each kind of other item: its sentences, named as in “set 3 (b)” or “filler 2”."""
    for contrast in materials.contrasts:
        within = f" of {contrast.name}" if len(materials.contrasts) > 1 else ""
        yield [
            (f"set {matched.label} ({letter_of(condition)}){within}", sentence)
            for matched in contrast.sets
            for condition, sentence in matched.sentences.items()
        ]
    for role in dict.fromkeys(other.role for other in materials.others):
        cells = []
        for other in materials.with_role(role):
            for index, sentence in other.sentences.items():
                letter = f" ({letter_of(index)})" if len(other.sentences) > 1 else ""
                cells.append((other.label.replace("-", " ") + letter, sentence))
        yield cells
