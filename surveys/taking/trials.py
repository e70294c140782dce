"""What a participant's browser is told of each trial. Nothing here hints at a condition or a prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from experiments.design.document import Role, Sentence
from experiments.design.materials import Materials, PartMaterials, Shown, Stimulus
from experiments.text.chunks import chunks_of, without_bars
from experiments.text.markup import has_markup, to_html
from experiments.text.prompts import filled, slots_in

from .texts import prompt_of

WORD_BY_WORD = ("words", "self-paced")


class SentTrial(Struct, omit_defaults=True):
    """A plain one has only the first three. Lists have an entry for each sentence, unless a comment says otherwise."""

    position: int
    part: str
    sentences: list[str]
    contexts: list[str] = []
    html: dict[str, str] = {}  # by text, for those that have markup
    audio: list[str | None] = []
    image: list[str | None] = []
    video: list[str | None] = []
    words: list[str] = []  # the pieces of its one sentence, as HTML
    prompt: str = ""  # if it quotes attributes
    question: str = ""
    follow_up_prompts: list[str] = []  # for each further question of its part
    practice: bool = False
    right: list[tuple[float, float]] = []  # ranges of answers, only for practice with feedback


@dataclass(frozen=True)
class Viewing:
    """How one person meets the materials."""

    materials: Materials
    revision: int  # which fixes the wording
    file_urls: dict[str, str]  # by name, which could give a condition away and so is never sent

    @cached_property
    def _prompts_with_slots(self) -> dict[PartMaterials, str]:
        prompts = {part: prompt_of(self.materials.design, part) for part in self.materials.parts}
        return {part: prompt for part, prompt in prompts.items() if slots_in(prompt)}

    @cached_property
    def _parts_with_bars(self) -> set[PartMaterials]:
        """A bar typed for a word-by-word display stays out of sight in other parts with the same contents."""
        parts = self.materials.parts
        split = {name for part in parts if part.settings.display in WORD_BY_WORD for name in part.settings.contents}
        return {part for part in parts if split.intersection(part.settings.contents)}

    def trial(self, position: int, part: PartMaterials, shown: Shown) -> SentTrial:
        sentences = [self.materials.as_seen(self.materials.sentences[number], self.revision) for number in shown]
        stimulus = part.showing(shown)[0]
        trial = SentTrial(position, part.settings.name, [sentence.text for sentence in sentences])
        self._add_texts(trial, part, sentences)
        self._add_files(trial, sentences)
        self._add_prompts(trial, part, stimulus)
        if stimulus.questioned:
            trial.question = sentences[shown.index(stimulus.questioned.number)].question
        trial.practice = stimulus.source.role == Role.PRACTICE
        if trial.practice and part.settings.feedback and stimulus.source.expected and part.task.has_right_answers:
            trial.right = part.task.right_ranges(stimulus.source.expected, stimulus.order_of(shown))
        return trial

    def _add_texts(self, trial: SentTrial, part: PartMaterials, sentences: Sequence[Sentence]) -> None:
        if part.settings.display in WORD_BY_WORD:
            trial.words = chunks_of(sentences[0].text)
        if part in self._parts_with_bars:
            trial.sentences = [without_bars(text) for text in trial.sentences]
        if any(sentence.context for sentence in sentences):
            trial.contexts = [sentence.context for sentence in sentences]
        trial.html = {text: to_html(text) for text in trial.sentences + trial.contexts if has_markup(text)}

    def _add_files(self, trial: SentTrial, sentences: Sequence[Sentence]) -> None:
        for kind in ("audio", "image", "video"):
            names = [getattr(sentence, kind) for sentence in sentences]
            if any(names):
                setattr(trial, kind, [self.file_urls.get(name) for name in names])

    def _add_prompts(self, trial: SentTrial, part: PartMaterials, stimulus: Stimulus) -> None:
        if prompt := self._prompts_with_slots.get(part):
            trial.prompt = filled(prompt, stimulus.attributes)
        trial.follow_up_prompts = [filled(one.prompt, stimulus.attributes) for one in part.settings.follow_ups]
