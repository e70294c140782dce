"""What a materials file would make of an experiment. Nothing is saved here."""

from dataclasses import dataclass, field

from rest_framework.exceptions import ValidationError

from ..files import FileError
from ..files.design import design_of, without_marks
from ..files.materials import Reading
from ..models import Distribution, Experiment
from ..task_kinds import Task
from .adding import add_sentences
from .assembly import assemble
from .checks import Problem, design_problems
from .document import Document, DocumentSerializer
from .materials import Materials
from .storage import apply_design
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
    forced_choice = current.get("task") == Task.FORCED_CHOICE or current.get("distribution") == Distribution.SNAP
    try:
        design = design_of(without_marks(reading.entries) if remove_marks else reading.entries, forced_choice)
        if reading.problems:
            return Proposal(reading.problems)
        document, outcomes = add_sentences(current, design)
        valid = DocumentSerializer().run_validation(document)
    except FileError as error:
        return Proposal(reading.problems + error.problems)
    except ValidationError as error:
        return Proposal(errors_of(error))
    materials = assemble(valid)
    return Proposal([], document, materials, design_problems(apply_design(Experiment(), valid), materials), outcomes)
