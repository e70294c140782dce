"""What a materials file would make of an experiment. Nothing is saved here."""

from dataclasses import dataclass, field

from rest_framework.exceptions import ValidationError

from ..files import FileError
from ..files.design import design_of, without_marks
from ..files.materials import Reading
from ..tasks import TASKS, YesNo
from ..tasks.distributions import ALL, DISTRIBUTIONS
from .adding import add_sentences
from .checks import design_problems
from .document import ITEM_KEYS
from .materials import Materials
from .problems import Problem
from .reading import read_design
from .short_forms import Document
from .validation import errors_of


@dataclass
class Proposal:
    errors: list[str]
    document: Document = field(default_factory=dict)
    materials: Materials | None = None
    problems: list[Problem] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)  # how the file joins the sentences that were there


def propose(reading: Reading, current: Document, remove_marks: bool = False) -> Proposal:
    """`current` is the document that the file is added to. For a new experiment it has only settings."""
    dealing = DISTRIBUTIONS.get(current.get("distribution", ""), ALL)
    task = dealing.task or TASKS.get(current.get("task", ""), YesNo)
    entries = without_marks(reading.entries) if remove_marks else reading.entries
    try:
        design = design_of(entries, task.compares)
        if reading.problems:
            return Proposal(reading.problems)
        document, outcomes = add_sentences(current, design)
        # Its parts may name contrasts that the file replaces. Saving sorts that out.
        materials = Materials(read_design(document | {"parts": _parts_for(document)}))
    except FileError as error:
        return Proposal(reading.problems + error.problems)
    except ValidationError as error:
        return Proposal(errors_of(error))
    return Proposal([], document, materials, design_problems(materials), outcomes)


def _parts_for(document: Document) -> list[Document]:
    present = {*ITEM_KEYS, *(contrast.get("name") for contrast in document["contrasts"])}
    return [
        part | {"contents": [name for name in part.get("contents", []) if name in present]}
        for part in document.get("parts", [])
    ]
