"""The buttons beside each part, which move, duplicate or remove it."""

from django.core.exceptions import BadRequest
from msgspec.structs import replace
from rest_framework.exceptions import ValidationError

from ...design.document import Design, Part
from ...design.merging import unused_name
from ...design.questions import worded_questions
from ..question_forms import unused_key
from .editing import OutlineForm

STEPS = {"up": -1, "down": 1}


class ArrangeForm(OutlineForm):
    """The button that was pressed is named for the action, and its value names the part."""

    def edited(self) -> Design:
        for index, part in enumerate(self.design.parts):
            for action, step in STEPS.items():
                if self.data.get(action) == part.name:
                    return self._moved(index, step)
            if self.data.get("duplicate") == part.name:
                return self._duplicated(index)
            if self.data.get("remove") == part.name:
                return self._without(part)
        raise BadRequest

    def _moved(self, index: int, step: int) -> Design:
        parts = list(self.design.parts)
        parts.insert(max(index + step, 0), parts.pop(index))
        return replace(self.design, parts=parts)

    def _duplicated(self, index: int) -> Design:
        """A question is asked once, so a questionnaire's copy gets copies of its questions."""
        parts = list(self.design.parts)
        original = parts[index]
        worded = {question.key: question for question in worded_questions(self.design)}
        copies = []
        for key in original.questions:
            free = unused_key(key, worded)
            worded[free] = replace(worded[key], key=free)
            copies.append(worded[free])
        name = unused_name(original.name[:54], [part.name for part in parts])
        parts.insert(index + 1, replace(original, name=name, questions=[copy.key for copy in copies]))
        return replace(self.design, parts=parts, questions=self.design.questions + copies)

    def _without(self, part: Part) -> Design:
        parts = [other for other in self.design.parts if other is not part]
        if not any(other.contents for other in parts):
            raise ValidationError("A survey needs a part with something to judge.")
        if part.questions:
            self.notices.append(f"The questions of “{part.name}” are now on the welcome page.")
        return replace(self.design, parts=parts)
