"""What a materials file would make of an experiment. Nothing is saved here."""

from dataclasses import dataclass, field

from rest_framework.exceptions import ValidationError

from ..files import FileError
from ..files.design import design_of, with_plain_lists_as, without_marks
from ..files.materials import Reading
from ..tasks import TASKS, Task, YesNo
from ..tasks.distributions import ALL, DISTRIBUTIONS
from .adding import add_sentences, has_sentences, keep_shared
from .checks import design_problems
from .document import ITEM_KEYS, Role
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
    plain_list_role: str = ""  # what became of the rows that the file gives no role, if it has any
    notes: list[str] = field(default_factory=list)  # on whatever was left out


def _task_for(document: Document, key: str) -> type[Task]:
    """As `Design.task_for`, for a document that has not been read yet."""
    dealing = DISTRIBUTIONS.get(document.get("distribution", ""), ALL)
    holder: Document = next((part for part in document.get("parts", []) if key in part.get("contents", [])), {})
    return dealing.task or TASKS.get(holder.get("task") or document.get("task", ""), YesNo)


def _usual_role(reading: Reading, current: Document) -> str:
    """A plain list is what the study is about, unless the study has contrasts and no such list."""
    has_targets = any(entry.role == Role.TARGET for entry in reading.entries) or has_sentences(current)
    return Role.FILLER if has_targets and not current.get("items") else Role.ITEM


def propose(reading: Reading, current: Document, remove_marks: bool = False, plain_list_role: str = "") -> Proposal:
    """`current` is the document that the file is added to. For a new experiment it has only settings."""
    entries = reading.entries
    role = ""
    if any(entry.is_in_plain_list for entry in entries):
        role = plain_list_role or _usual_role(reading, current)
        entries = with_plain_lists_as(role, entries)
    if remove_marks:
        entries = without_marks(entries)
    try:
        design = design_of(entries, lambda key: _task_for(current, key))
        if reading.problems:
            return Proposal(reading.problems)
        notes = [] if reading.states_attributes else keep_shared(current, design)
        document, outcomes = add_sentences(current, design)
        # Its parts may name contrasts that the file replaces. Saving sorts that out.
        materials = Materials(read_design(document | {"parts": _parts_for(document)}))
    except FileError as error:
        return Proposal(reading.problems + error.problems, plain_list_role=role)
    except ValidationError as error:
        return Proposal(errors_of(error), plain_list_role=role)
    return Proposal([], document, materials, design_problems(materials), outcomes, role, notes)


def _parts_for(document: Document) -> list[Document]:
    present = {*ITEM_KEYS, *(contrast.get("name") for contrast in document["contrasts"])}
    return [
        part | {"contents": [name for name in part.get("contents", []) if name in present]}
        for part in document.get("parts", [])
    ]
