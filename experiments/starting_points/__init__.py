"""Whole studies to start from, one in each TOML file here. Their sentences are model-written."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from ..design.materials import Materials
from ..design.reading import read_design
from ..design.short_forms import Document

# Someone's own study can have a few of the same sentences by chance.
FEWEST_TO_RECOGNISE = 6


@dataclass(frozen=True)
class StartingPoint:
    name: str
    summary: str
    advice: str  # on making it one's own
    design: Document

    @cached_property
    def texts(self) -> set[str]:
        return {sentence.text for sentence in read_design(self.design).sentences()}


@cache
def starting_points() -> dict[str, StartingPoint]:
    """By the file's name, without the number that orders it."""
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    return {path.stem.partition("-")[2]: StartingPoint(**tomllib.loads(path.read_text("utf-8"))) for path in paths}


def starting_point_of(materials: Materials) -> StartingPoint | None:
    """Known by its sentences, so that the mark survives a copy, and goes when they have been replaced."""
    texts = {sentence.text for sentence in materials.sentences.values()}
    likeliest = max(starting_points().values(), key=lambda point: len(point.texts & texts))
    return likeliest if len(likeliest.texts & texts) >= FEWEST_TO_RECOGNISE else None
