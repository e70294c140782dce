"""What the design checks report, and how they name places in a design."""

from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_lowercase

from .materials import Materials, Text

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


def some(names: list[str], most: int = 6) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def cells_by_sheet(materials: Materials) -> Iterator[list[tuple[str, Text]]]:
    """For each contrast, and then each kind of other item: its sentences, named as in “set 3 (b)” or “filler 2”."""
    for contrast in materials.contrasts:
        within = f" of {contrast.name}" if len(materials.contrasts) > 1 else ""
        yield [
            (f"set {matched.label} ({ascii_lowercase[condition]}){within}", sentence)
            for matched in contrast.sets
            for condition, sentence in matched.sentences.items()
        ]
    for role in dict.fromkeys(other.role for other in materials.others):
        cells = []
        for other in materials.with_role(role):
            for index, sentence in other.sentences.items():
                letter = f" ({ascii_lowercase[index]})" if materials.forced_choice else ""
                cells.append((other.label.replace("-", " ") + letter, sentence))
        yield cells
