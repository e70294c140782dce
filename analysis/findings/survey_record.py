"""What a survey showed and who saw it, for the methods paragraph and the example sets."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal

from experiments.design.document import Design, Question, Role, Sentence
from experiments.design.materials import ContrastMaterials, Materials, PartMaterials
from experiments.design.questions import worded_questions
from experiments.design.recruitment import PLATFORMS
from experiments.models import Experiment
from experiments.text.markup import to_html
from experiments.text.words import word_spans
from experiments.wording import wording_of
from surveys.models import Participant
from surveys.records.exclusions import rule_descriptions
from surveys.taking.texts import labelled_points, labels_shown, page_texts, prompt_of

from ..words.examples import ExampleSentence
from ..words.procedure import Asking, BackgroundTally, Dealing, PartRecord, Procedure

MEDIA_NAMES = {"audio": "a recording", "image": "an image", "video": "a video"}


def procedure_of(
    experiment: Experiment, counted_numbers: list[int], simulated: list[Participant] | None = None
) -> Procedure:
    """A rehearsal gives its `simulated` people, who are not stored."""
    materials = experiment.materials
    platform = PLATFORMS[experiment.design.recruitment.platform]
    shown = page_texts(experiment)
    numbers = set(counted_numbers)
    everyone = simulated or experiment.participants.only("experiment", "number", "revision", "on_paper", "background")
    counted = [participant for participant in everyone if participant.number in numbers]
    by_contrast = [
        {sentence.number for matched in contrast.sets for sentence in matched.sentences.values()}
        for contrast in materials.contrasts
    ]
    targets = [materials.sentences[number] for number in set().union(*by_contrast)]
    design = materials.design
    studied = targets + [sentence for item in design.items for sentence in item.sentences]
    grouping = [question.text for question in worded_questions(design) if question.groups]
    return Procedure(
        dealings={contrast.name: _dealing(contrast) for contrast in materials.contrasts},
        item=_item_noun(studied),
        spoken=_how_many_spoken(studied),
        language=experiment.design.language,
        prompt=shown["prompt"],
        scale_labels=dict(shown["labelled_points"]),
        fillers=len(materials.with_role(Role.FILLER)),
        practice=len(materials.with_role(Role.PRACTICE)),
        checks=len(materials.with_role(Role.CHECK)),
        questions=len({one.key for part in materials.parts for one in part.stimuli if one.questioned}),
        corrected=_corrected_since_first_start(materials, counted),
        unfinished=experiment.participants.filter(
            state=Participant.State.STARTED, exclusion="", on_paper=False
        ).count(),
        on_paper=sum(participant.on_paper for participant in counted),
        rules=rule_descriptions(materials),
        background=list(_background(experiment, counted)),
        platform=platform.name if platform.id_parameter else "",
        has_contexts=any(sentence.context for sentence in materials.sentences.values()),
        shares_sentences=sum(map(len, by_contrast)) > len(targets),
        parts=[] if _is_plain(materials) else [_part_record(materials, part) for part in materials.parts],
        has_balanced_order=_has_balanced_order(design),
        assigned_groups=design.groups,
        grouping_question=grouping[0] if grouping else "",
    )


def _has_balanced_order(design: Design) -> bool:
    """Whether anyone gets two parts that change places."""
    by_group = Counter(part.group for part in design.parts if part.balanced)
    for_everyone = by_group.pop("", 0)
    return for_everyone + max(by_group.values(), default=0) > 1


def _is_plain(materials: Materials) -> bool:
    design = materials.design
    has_pictures = materials.media["image"] or materials.media["video"]
    return design.main_task.is_usual and not (design.parts or design.items or has_pictures)


def _part_record(materials: Materials, part: PartMaterials) -> PartRecord:
    design = materials.design
    labels = labels_shown(part.task, wording_of(design.language, design.wording))
    reference = part.settings.reference or design.reference
    sentences = [sentence for stimulus in part.stimuli for sentence in stimulus.sentences]
    return PartRecord(
        settings=part.settings,
        asking=Asking(part.task, prompt_of(design, part), labelled_points(part.task, labels), reference),
        trials=materials.trial_count(part),
        pool=Counter(stimulus.source.role for stimulus in part.first_list),
        media=[name for kind, name in MEDIA_NAMES.items() if any(getattr(sentence, kind) for sentence in sentences)],
        has_media_throughout=all(sentence.files for sentence in sentences),
        has_contexts=any(sentence.context for sentence in sentences),
        has_lists=any(contrast.list_count > 1 for contrast in part.contrasts),
    )


def _dealing(contrast: ContrastMaterials) -> Dealing:
    if contrast.plan.dealing.one_set_each:
        return Dealing("snap", contrast.list_count)
    if contrast.plan.rotated:
        return Dealing("latin-square", contrast.list_count)
    return Dealing("groups" if contrast.plan.between_speakers else "all", contrast.list_count)


def _item_noun(targets: list[Sentence]) -> Literal["sentence", "word", "recording", "item"]:
    if not any(target.text for target in targets):
        return "recording" if all(target.audio or target.video for target in targets) else "item"
    return "word" if all(len(word_spans(target.text)) <= 1 for target in targets) else "sentence"


def _how_many_spoken(targets: list[Sentence]) -> Literal["none", "some", "all"]:
    if all(target.audio for target in targets):
        return "all"
    return "some" if any(target.audio for target in targets) else "none"


def _corrected_since_first_start(materials: Materials, counted: list[Participant]) -> int:
    if not counted:
        return 0
    first_revision = min(participant.revision for participant in counted)
    return sum(materials.as_seen(sentence, first_revision) != sentence for sentence in materials.sentences.values())


def _background(experiment: Experiment, counted: list[Participant]) -> Iterator[BackgroundTally]:
    backgrounds = [participant.background for participant in counted]
    for question in worded_questions(experiment.design):
        given = [background[question.key] for background in backgrounds if question.key in background]
        tally = _tally(question, experiment.questionnaire.options_ever_offered(question.key), given)
        if tally.counts or tally.numbers:
            yield tally


def _tally(question: Question, offered: list[str], given: list[Any]) -> BackgroundTally:
    """Only answers that the question has offered, so that no typed text can reach a paper."""
    if question.type == "number":
        return BackgroundTally(question.text, numbers=[one for one in given if type(one) in (int, float)])
    options: dict[Any, str] = {option: option for option in offered}
    if question.type == "yes-no":
        options = {True: "yes", False: "no"}
    counts = Counter(one for one in given if isinstance(one, str | bool))
    return BackgroundTally(question.text, {label: counts[one] for one, label in options.items() if counts[one]})


def _example_html(sentence: Sentence) -> str:
    return to_html(sentence.caption_with_image if sentence.text else f"[{sentence.caption}]")


def example_sentences(contrast: ContrastMaterials) -> list[ExampleSentence]:
    """The first sentence of each condition, which makes the first set unless a factor varies between sets."""
    first: dict[int, Sentence] = {}
    for matched in contrast.sets:
        first = matched.sentences | first
        if len(first) == len(contrast.plan.conditions):
            break
    analysed = len(contrast.plan.conditions)
    if contrast.plan.compares:
        analysed //= len(contrast.plan.factors[0].levels)  # The sentences of a choice are one condition.
    return [
        ExampleSentence(
            condition=condition % analysed,
            levels=contrast.plan.labels(condition),
            html=_example_html(first[condition]),
            context_html=to_html(first[condition].context),
            is_starred=condition in contrast.starred,
        )
        for condition in sorted(first, key=lambda condition: condition % analysed)
    ]
