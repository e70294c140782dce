"""Materials that are not a table: Turkolizer or Linger text, and blocks of lines."""

import re
from collections import Counter
from itertools import batched
from string import ascii_lowercase

from ..limits import MOST_CONDITIONS
from ..text.examples import Example, is_only_label_or_mark, read_examples
from ..text.pasted import is_heading, sets_by_label
from ..text.typed import read_yes_or_no
from ..text.words import ends_like_a_sentence
from . import FileError
from .entries import Details, Entry, expectation, role_named
from .sheets import Row

_HEADING = re.compile(r"#\s*(\S+)\s+(\S*\d\S*)(?:\s+(\S+))?\s*")


def is_turkolizer(lines: list[Row]) -> bool:
    headings = sum(bool(_HEADING.fullmatch(line.cells[0])) for line in lines)
    return len(lines) > 1 and 6 * headings >= len(lines)


def _role(experiment: str, condition: str) -> str:
    role = role_named(experiment)
    if role and not re.search("(?i)gap", experiment):  # An experiment on filler-gap dependencies is no filler.
        return role
    if role_named(condition):
        return role_named(condition, whole=True) or "target"
    return "target"


def _entry_under(heading: re.Match[str], row_number: int) -> Entry:
    experiment, label, condition = heading.groups("")
    role = _role(experiment, condition)
    entry = Entry(f"Row {row_number}", text="", set=label, condition=condition, role=role, contrast=experiment)
    if role != "target":
        entry.expected = expectation(f"{experiment} {condition}")
    return entry


def _question(line: str) -> Details:
    asked = line.removeprefix("?").strip()
    question, _, last_word = asked.rpartition(" ")
    answer = read_yes_or_no(last_word)
    return {"question": asked if answer is None else question, "question_answer": answer}


def turkolizer_entries(lines: list[Row], notes: list[str]) -> list[Entry]:
    """Each starts with “# experiment set condition”. A line with “? ” asks a question, and ends with its answer."""
    entries: list[Entry] = []
    for line in lines:
        text = line.cells[0]
        if heading := _HEADING.fullmatch(text):
            entries.append(_entry_under(heading, line.number))
        elif not entries or (text.startswith("#") and entries[-1].text):
            notes.append(f"Row {line.number} is taken as a title or comment: “{text[:60]}”.")
        elif not entries[-1].text:
            entries[-1].text = text
        elif not text.startswith("?"):
            entries[-1].text += f"\n{text}"
        elif "question" in entries[-1].details:
            notes.append(f"Row {line.number} is left out: a sentence can have one question.")
        else:
            entries[-1].details = _question(text)
    if empty := [entry for entry in entries if not entry.text]:
        raise FileError(*(f"{entry.row}: no sentence follows this heading." for entry in empty))
    return entries


def _with_their_labels(lines: list[Row]) -> list[Row]:
    """A label on a line of its own goes with the next line."""
    joined: list[Row] = []
    for line in lines:
        if joined and is_only_label_or_mark(joined[-1].cells[0]):
            label = joined.pop()
            line = Row(line.number, [f"{label.cells[0]}\t{line.cells[0]}"])
        joined.append(line)
    return joined


def _is_title(text: str, is_punctuated: bool) -> bool:
    return not ends_like_a_sentence(text) and (is_punctuated or text.startswith("# "))


def _blocks(lines: list[Row], examples: dict[int, Example]) -> list[list[Row]]:
    if by_label := sets_by_label([examples[line.number] for line in lines]):
        return [[lines[position] for position in own] for own in by_label]
    blocks: list[list[Row]] = []
    for line in lines:
        if not blocks or line.number > blocks[-1][-1].number + 1:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def block_entries(lines: list[Row], notes: list[str], where: str = "Row", set_size: int | None = None) -> list[Entry]:
    """A set is lines with one number, or a run of lines ended by a blank one. With no sets they are fillers."""
    lines = _with_their_labels(lines)
    parsed = read_examples([line.cells[0] for line in lines])
    examples = {line.number: example for line, example in zip(lines, parsed, strict=True)}
    is_punctuated = 5 * sum(ends_like_a_sentence(line.cells[0]) for line in lines) >= 3 * len(lines)
    sentences: list[Row] = []
    for line, example, following in zip(lines, parsed, [*parsed[1:], Example("")], strict=True):
        may_be_title = not sentences and not example.letter and line is not lines[-1]
        if is_heading(example, following) or (may_be_title and _is_title(line.cells[0], is_punctuated)):
            notes.append(f"{where} {line.number} is taken as a title: “{line.cells[0][:60]}”.")
        else:
            sentences.append(line)
    lines = sentences
    blocks = _blocks(lines, examples)
    if set_size:
        blocks = [list(block) for block in batched(lines, set_size, strict=False)]
    [(size, _)] = Counter(map(len, reversed(blocks))).most_common(1)
    size = set_size or size
    if size == 1 or size > MOST_CONDITIONS or (len(blocks) == 1 and size > 8 and not set_size):
        notes.append("No blank lines divide the sentences into sets, so they are taken as one list.")
        return [Entry(f"{where} {line.number}", line.cells[0], role="filler", is_in_plain_list=True) for line in lines]
    if len(blocks[0]) == 1 and len(blocks) > 2:
        [title] = blocks.pop(0)
        notes.append(f"{where} {lines[0].number} is taken as a title: “{title.cells[0][:60]}”.")
    if odd := [block for block in blocks if len(block) != size]:
        raise FileError(
            *(f"{where} {block[0].number}: this set has {len(block)} sentences, and most have {size}." for block in odd)
        )
    return [
        Entry(f"{where} {line.number}", line.cells[0], set=str(number), condition=letter)
        for number, block in enumerate(blocks, 1)
        for letter, line in zip(ascii_lowercase, block, strict=False)
    ]
