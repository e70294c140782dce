"""What becomes of the sentences when a task changes to one that shows another number of them."""

from itertools import batched

from rest_framework.exceptions import ValidationError

from ..tasks import TASKS, Task, YesNo
from .document import ITEM_KEYS, Contrast, Design, Item, Sentence


def _tasks_showing(design: Design, content: str) -> dict[str, type[Task]]:
    """By the name of the part. What is in no part must suit the survey's own task."""
    tasks = {part.name: TASKS[part.task or design.task] for part in design.parts if content in part.contents}
    return tasks or {"": TASKS[design.task]}


def _new_task(before: Design, after: Design, content: str) -> type[Task] | None:
    """None if as many sentences are shown together as before."""
    tasks = _tasks_showing(after, content)
    if {task.sizes for task in tasks.values()} == {task.sizes for task in _tasks_showing(before, content).values()}:
        return None
    (name, task), *others = tasks.items()
    for other_name, other in others:
        if other.sizes != task.sizes:
            raise ValidationError(
                f"“{name}” would show {task.sizes_in_words} at a time and “{other_name}” {other.sizes_in_words}, "
                f"so they can't both have “{content}”. Untick it under “What is judged” in one of them."
            )
    return task


def _refitted(item: Item, sizes: range) -> list[Item]:
    """No sentence is lost: too many are split up, and too few get blank ones beside them."""
    if len(item.sentences) in sizes:
        return [item]
    written = [sentence for sentence in item.sentences if sentence != Sentence("", number=sentence.number)]
    items = []
    for sentences in batched(written, sizes[-1], strict=False):
        blanks = [Sentence("") for _ in range(len(sentences), sizes.start)]
        is_first = sentences[0] is item.sentences[0]
        items.append(Item([*sentences, *blanks], item.expected if is_first else ""))
    return items


def _check_choice(contrast: Contrast, task: type[Task]) -> None:
    choice = contrast.factors[0]
    if len(choice.levels) not in task.sizes:
        raise ValidationError(
            f"In {task.label.lower()} the first factor is the choice, so {choice.name} needs {task.sizes_in_words} "
            f"levels, and it has {len(choice.levels)}. While the task is one that shows a single sentence, such as "
            f"“{YesNo.label}”, change the factors of “{contrast.name}” on the Sentences tab. Then choose this task."
        )


def refitted_items(stored: Design, before: Design, after: Design) -> dict[str, list[Item]]:
    """The stored lists of items that must change, by their keys. `before` and `after` give the parts and tasks."""
    for contrast in stored.contrasts:
        task = _new_task(before, after, contrast.name)
        if task and task.compares:
            _check_choice(contrast, task)
    lists = {}
    for key in ITEM_KEYS:
        items = stored.items_under(key)
        if items and (task := _new_task(before, after, key)):
            refitted = [piece for item in items for piece in _refitted(item, task.sizes)]
            if refitted != items:
                lists[key] = refitted
    return lists
