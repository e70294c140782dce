"""The columns of the judgments table. Each gets its value from the person, the stimulus or the answer.

Scripts count on the places of the columns, so a new one goes last.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from experiments.design.document import Sentence
from experiments.design.materials import Materials, PartMaterials, Shown, Stimulus
from experiments.design.part_rules import COMPREHENSION
from experiments.design.questions import Background

from ..models import Participant


class Person(NamedTuple):
    record: Participant
    background: Background  # without typed text
    assigned_group: str
    simulated: bool


class Seen(NamedTuple):
    """A stimulus, as it was worded for someone and laid out."""

    part: PartMaterials
    stimulus: Stimulus
    sentences: list[Sentence]  # the predicted one first
    order: Shown  # for each as shown, its place among those
    contrast: str
    levels: dict[str, str]  # by factor


class Given(NamedTuple):
    """How a trial ended, apart from its times."""

    outcome: str
    response: Any
    chosen: int | None  # the place in the stimulus of the sentence that was chosen
    right_reply: bool | None  # to the comprehension question
    is_questioned: bool
    replies: dict[str, Any]
    display: dict[str, Any]


@dataclass(frozen=True)
class Column:
    name: str
    meaning: str
    source: type | None = None  # Person, Seen or Given; None for what the trial's row holds ready
    value: Callable[[Any], Any] = lambda _: None


def _of_person(name: str, meaning: str, value: Callable[[Person], Any]) -> Column:
    return Column(name, meaning, Person, value)


def _of_stimulus(name: str, meaning: str, value: Callable[[Seen], Any]) -> Column:
    return Column(name, meaning, Seen, value)


def _of_pair(name: str, meaning: str, value: Callable[[Seen], Any]) -> Column:
    """Blank in a part that shows no pairs."""
    return Column(name, meaning, Seen, lambda seen: value(seen) if len(seen.sentences) == 2 else None)


def _of_answer(name: str, meaning: str, value: Callable[[Given], Any]) -> Column:
    return Column(name, meaning, Given, value)


def _reply(given: Given) -> int | None:
    reply = given.replies.get(COMPREHENSION)
    return int(reply) if given.is_questioned and reply is not None else None


def _is_reply_right(given: Given) -> int | None:
    reply = _reply(given)
    return None if reply is None or given.right_reply is None else int(reply == given.right_reply)


def _question(seen: Seen) -> str:
    questioned = seen.stimulus.questioned
    return seen.sentences[seen.stimulus.numbers.index(questioned.number)].question if questioned else ""


def _durations(given: Given) -> str:
    return " ".join(f"{duration:.1f}" for duration in given.display.get("shown_ms", []))


SIDES = ("first", "second")
LIST = Column("list", "The list of sentences that the participant was given.")
ORDER = Column("order", "The trial's position for this participant, from 1.")
RT_MS = Column("rt_ms", "Milliseconds to the answer, from the prompt; in a part, from the end of any recording.")
ANSWERED_AT = Column("answered_at", "When the answer was stored.")
LEADING = [
    _of_person("participant", "The participant's number, in order of starting.", lambda person: person.record.number),
    _of_person(
        "status",
        "complete, unfinished or excluded. Only complete participants count in the results.",
        lambda person: person.record.status,
    ),
    LIST,
    ORDER,
    _of_stimulus(
        "contrast", "The contrast that the sentence belongs to. Blank for a filler.", lambda seen: seen.contrast
    ),
    _of_stimulus("set", "The set of matched sentences.", lambda seen: seen.stimulus.source.label),
    _of_stimulus("sentence_id", "The sentence's number in the experiment.", lambda seen: seen.sentences[0].number),
    _of_stimulus(
        "sentence", "The sentence. In a choice, the one predicted to be better.", lambda seen: seen.sentences[0].text
    ),
]
ANSWER = [
    _of_answer(
        "response",
        "1 for yes and 0 for no; 1 if the predicted sentence was chosen; or the rating, option or text.",
        lambda given: given.response,
    ),
    RT_MS,
    ANSWERED_AT,
]
PAIR = [
    _of_pair("other_sentence_id", "The number of the pair's other sentence.", lambda seen: seen.sentences[1].number),
    _of_pair("other_sentence", "The pair's other sentence.", lambda seen: seen.sentences[1].text),
    _of_pair(
        "side", "Whether the predicted sentence was shown first or second.", lambda seen: SIDES[seen.order.index(0)]
    ),
    _of_pair(
        "other_side", "Whether the other sentence was shown first or second.", lambda seen: SIDES[seen.order.index(1)]
    ),
]
TRAILING = [
    _of_stimulus("role", "target, item, filler, practice or check.", lambda seen: seen.stimulus.source.role.value),
    _of_stimulus("context", "The text shown before the sentence.", lambda seen: seen.sentences[0].context),
    _of_stimulus("audio", "The name of the sentence's recording.", lambda seen: seen.sentences[0].audio or None),
    _of_answer(
        "question_correct", "1 if the comprehension question was answered rightly, and 0 if not.", _is_reply_right
    ),
    _of_person("exclusion", "Why the participant was excluded.", lambda person: person.record.exclusion),
    _of_person("simulated", "1 if the answer is simulated.", lambda person: int(person.simulated)),
]
PLATFORM_ID = _of_person("platform_id", "Their ID on the platform.", lambda person: person.record.platform_id)
QUESTION = [
    _of_stimulus("question_text", "The comprehension question that was asked.", _question),
    _of_answer("question_reply", "The reply to it: 1 for yes and 0 for no.", _reply),
]
OTHER_STIMULUS = [
    _of_pair(
        "other_context", "The text shown before the pair's other sentence.", lambda seen: seen.sentences[1].context
    ),
    _of_pair(
        "other_audio", "The name of the other sentence's recording.", lambda seen: seen.sentences[1].audio or None
    ),
]
PART = _of_stimulus("part", "The part of the survey that the trial was in.", lambda seen: seen.part.settings.name)
GROUP = _of_person("assigned_group", "The group to which the person was assigned.", lambda one: one.assigned_group)
ASKED_GROUP = _of_person(
    "asked_group", "The group that the person's own answer put them in.", lambda one: one.record.asked_group
)
IMAGE = _of_stimulus("image", "The name of the sentence's image.", lambda seen: seen.sentences[0].image)
VIDEO = _of_stimulus("video", "The name of the sentence's video.", lambda seen: seen.sentences[0].video)
AMONG_SEVERAL = [
    _of_stimulus(
        "shown_ids",
        "The numbers of the sentences to choose among, in the order shown.",
        lambda seen: " ".join(str(seen.sentences[place].number) for place in seen.order),
    ),
    _of_answer(
        "chosen",
        "Which sentence was chosen: 1 for the predicted one, and 2 and up for the others in the order written.",
        lambda given: None if given.chosen is None else given.chosen + 1,
    ),
]
ENDING = [
    _of_answer(
        "outcome",
        "answered, timed-out, cant-rate, blank on paper, or interrupted by a reload. Only the first has a response.",
        lambda given: given.outcome,
    ),
    _of_answer(
        "tab_hidden", "1 if the survey was out of sight during the trial.", lambda one: int("hidden" in one.display)
    ),
]
TIMING = [
    _of_answer("fixation_ms", "How long the fixation mark was shown.", lambda given: given.display.get("fixation_ms")),
    _of_answer("context_ms", "How long the context was shown alone.", lambda given: given.display.get("context_ms")),
    _of_answer("shown_ms", "How long the sentence was shown, or each of its words in turn.", _durations),
]
ATTEMPTS = _of_answer(
    "attempts",
    "How many tries a practice item took. The response is the first.",
    lambda one: one.display.get("attempts", 1),
)
# No factor has ever had one of these names, whether or not its experiment has the column.
RESERVED_NAMES = {
    column.name for column in (*LEADING, *ANSWER, *PAIR, *TRAILING, PLATFORM_ID, *QUESTION, *OTHER_STIMULUS)
}


def _distinct_names(wanted: list[str], taken: set[str], suffix: str) -> dict[str, str]:
    """Each has its own name, unless that is taken."""
    names = {}
    for name in wanted:
        column = name
        while column in taken or (column != name and column in wanted):
            column += suffix
        names[name] = column
    return names


def factor_columns(materials: Materials) -> dict[str, str]:
    names = dict.fromkeys(factor.name for contrast in materials.design.contrasts for factor in contrast.factors)
    return _distinct_names(list(names), RESERVED_NAMES, "_factor")


def _factor(factor: str, column: str) -> Column:
    return _of_stimulus(column, "The sentence's level of this factor.", lambda seen: seen.levels.get(factor, ""))


def _attribute(name: str, column: str) -> Column:
    return _of_stimulus(column, "An attribute of the sentence.", lambda seen: seen.stimulus.attributes.get(name))


def _about(key: str) -> Column:
    return _of_person(f"about_{key}", "The answer to a background question.", lambda one: one.background.get(key))


def _follow_up(key: str) -> Column:
    return _of_answer(f"reply_{key}", "The answer to a further question on the item.", lambda one: one.replies.get(key))


def _for_parts(materials: Materials) -> list[Column]:
    """Only those that the design can fill."""
    design = materials.design
    columns = []
    if design.groups:
        columns.append(GROUP)
    if design.grouping_question:
        columns.append(ASKED_GROUP)
    columns += [column for column in (IMAGE, VIDEO) if materials.media[column.name]]
    if any(max(part.task.sizes) > 2 for part in materials.parts):
        columns += AMONG_SEVERAL
    columns += map(_follow_up, dict.fromkeys(one.key for part in design.parts for one in part.follow_ups))
    if design.parts:
        columns += ENDING
    if any(part.is_timed or part.fixation_ms for part in design.parts):
        columns += TIMING
    if any(part.feedback == "until-right" for part in design.parts):
        columns.append(ATTEMPTS)
    return columns


def columns_for(materials: Materials, platform_ids: bool) -> list[Column]:
    has_pairs = any(part.task.sizes == range(2, 3) for part in materials.parts)
    columns = [*LEADING, *(_factor(*names) for names in factor_columns(materials).items()), *ANSWER]
    if has_pairs:
        columns += PAIR
    columns += TRAILING
    if platform_ids:
        columns.append(PLATFORM_ID)
    columns += QUESTION
    if has_pairs:
        columns += OTHER_STIMULUS

    about = [_about(question.key) for question in materials.design.questions if question.type != "text"]
    last = _for_parts(materials)
    taken = RESERVED_NAMES | {column.name for column in (*columns, PART, *about, *last)}
    attributes = _distinct_names(materials.attribute_names, taken, "_attribute")
    later = [PART, *(_attribute(*names) for names in attributes.items()), *about, *last]
    # A factor called “part” had its column first, and keeps it.
    names = _distinct_names([column.name for column in later], {column.name for column in columns}, "_of_survey")
    return columns + [Column(names[one.name], one.meaning, one.source, one.value) for one in later]
