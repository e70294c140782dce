"""The one parser of examples. It takes a line as a linguist writes it, and finds the label, the mark and the sentence.

It never guesses: what may belong to the sentence stays there, and `leftovers` then keeps the survey from opening.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import regex

from .labels import LETTERS, NUMBERS, SUBLETTERS, Label, Numbering
from .marks import OPENING, QUERIES, SPACED_OK, STARS, TICKS, leading_mark
from .markup import KEPT, without_markup

# Text from a PDF or from a right-to-left page has invisible characters around its labels.
_LEADING_BLANKS = regex.compile(r"^[\s\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]*")
FEWEST_BARE_NUMBERS = 3
LONGEST_LABEL = 30
NEXT_ON_THE_LINE = regex.compile(
    r"(?<=[.?!。？！])\s+(?=(?:\(?[b-h][.)]|\(\d{1,3}[a-h]?\)(?: ?a\.)?)(?:[ \t]*[*?#%]|[ \t]+\p{Lu}(?!\.)))"
)


@dataclass(frozen=True)
class Example:
    text: str
    mark: str = ""
    labels: tuple[Label, ...] = ()

    @property
    def number(self) -> str:
        return "".join(label.number for label in self.labels)

    @property
    def letter(self) -> str:
        return "".join(label.letter for label in self.labels)


def _after(start: str, text: str) -> str:
    """The text without its start, and without the blanks that follow."""
    return _LEADING_BLANKS.sub("", text[len(start) :], count=1)


def _is_confirmed(label: Label, rest: str) -> bool:
    """A mark or a sure letter comes after a label, and never after a sentence's first word."""
    letter = None if label.letter else LETTERS.at_start_of(rest)
    return bool(leading_mark(rest)) or bool(letter and letter.is_sure)


def _read(line: str, counts_along: Callable[[Label, str], bool]) -> Example:
    text = _after("", line)
    mark = leading_mark(text)  # Some write it before the label.
    text = _after(mark, text)
    labels: list[Label] = []
    for forms in (NUMBERS, LETTERS):
        label = forms.at_start_of(text)
        if label is None or any(earlier.letter.strip("'’′") for earlier in labels):
            continue
        rest = _after(label.typed, text)
        follows_a_number = bool(labels) and bool(regex.fullmatch(r"\(?[a-h]\W+", label.typed))
        is_label = label.is_sure or follows_a_number
        if not mark:
            is_label = is_label or _is_confirmed(label, rest) or counts_along(label, rest)
        if is_label and rest:
            labels.append(label)
            text = rest
    third = SUBLETTERS.match(text)
    if labels and third and _after(third[0], text):
        labels.append(Label(third[0], "", third[0].strip("()（）. "), is_sure=True))
        text = _after(third[0], text)
    while another := leading_mark(text):
        mark += another
        text = _after(another, text)
    if labels and not mark and regex.match(r"#\p{Ll}", text):  # After a label it is no hashtag.
        mark = "#"
        text = text[1:]
    if not labels and not mark:
        return Example(line.strip())
    return Example(text.rstrip(), mark, tuple(labels))


def _could_be_label(label: Label, rest: str) -> bool:
    """A number with nothing after it but a space may be counting something, as in “3 dogs”."""
    return not label.typed[-1].isdigit() or bool(regex.match(r"\p{Lu}|\p{L}[.)]? ", rest))


def read_examples(lines: list[str]) -> list[Example]:
    """Lines are read together, as “1.” is a label before “2.”, and not in a lone “1. FC Köln”."""
    generous = [_read(line, _could_be_label) for line in lines]
    found = [label for example in generous for label in example.labels]
    numbering = Numbering(found)
    is_numbered = 2 * sum(bool(example.labels) for example in generous) >= sum(map(bool, lines))
    has_letters = any(label.letter for label in found)
    has_many_numbers = len({label.number for label in found}) >= FEWEST_BARE_NUMBERS

    def counts_along(label: Label, rest: str) -> bool:
        if regex.fullmatch(r"\w[\d.]*(?<=\d)", label.typed) and not (has_letters or has_many_numbers):
            return False
        return is_numbered and _could_be_label(label, rest) and numbering.includes(label)

    examples = [
        example if all(label.is_sure for label in example.labels) else _read(line, counts_along)
        for line, example in zip(lines, generous, strict=True)
    ]
    has_marks = any(example.mark for example in examples)
    return [_with_spaced_ok(example, has_marks) for example in examples]


def _with_spaced_ok(example: Example, others_have_marks: bool) -> Example:
    """“OK Who left?” has a mark only if it has a label, or other lines have marks."""
    could_have_mark = others_have_marks or bool(example.labels)
    if could_have_mark and not example.mark and SPACED_OK.match(example.text):
        return replace(example, mark="OK", text=_after("OK", example.text))
    return example


def is_only_label_or_mark(text: str) -> bool:
    """As in a cell or on a line of its own, before the sentence."""
    stand_in = "Sentence"
    return 0 < len(text) <= LONGEST_LABEL and _read(f"{text}\t{stand_in}", lambda *_: False).text == stand_in


def has_label(text: str) -> bool:
    return bool(_read(text, lambda *_: False).labels)


# What the parser leaves alone, as it can't be sure, but participants are very unlikely to be meant to see.
_SUSPECT = regex.compile(
    rf"(?P<mark>[#＃%％](?! ?\d| of\b)|OK(?=\s+{OPENING}))"
    rf"|.{{0,12}}?(?<![\p{{L}}{STARS}])(?P<mark>[{STARS}{TICKS}]+)(?=[)\]]?[ ({{]?[\p{{L}}¿¡])"
    rf"|.{{0,12}}?(?<=[\s\p{{Ps}}\p{{Pi}}\".:)])(?P<mark>[{QUERIES}#%]+)(?=[)\]]?\p{{Lu}})"
    r"|(?P<label>\d{1,3}[.．](?= ?(?:\p{Lu}(?!\p{Lu})|\p{Lo})))"
    r"|[\W\d]{0,6}?(?P<label>[(（]\d{1,3}[a-z]?['’′]*[)）])"
    r"|(?P<label>\([a-z]\)(?= )|[a-h]\.(?= \d{1,3} )|\\[a-z]+)"
)
_LABEL_ALONE = regex.compile(r"\W*\d{1,3}\W?[a-h]\W*|\(\d+\)|[a-h][.)]")
_NOTATION = regex.compile(
    rf"[({{/] ?[{STARS}?#%]+ ?\p{{L}}|[{STARS}]\(\p{{L}}| [{STARS}]\p{{L}}"  # (*that), *(that), {{him/*her}}
    r"|[.?!。？]\s*[(\[][^()]{0,60}\b(?:19|20)\d\d[a-z]?\b[^()]{0,20}[)\]]$"  # (Ross 1967: 70)
)


@dataclass(frozen=True)
class Leftover:
    typed: str
    is_mark: bool


def _leftover(text: str, example: Example) -> Leftover | None:
    if example.mark:
        return Leftover(example.mark, is_mark=True)
    if example.labels:
        return Leftover(" ".join(label.typed for label in example.labels), is_mark=False)
    if found := _SUSPECT.match(text):
        return Leftover(found["mark"] or found["label"], is_mark=bool(found["mark"]))
    if another := NEXT_ON_THE_LINE.search(text):
        return Leftover(regex.split(r"(?<=[.)])", text[another.end() :])[0], is_mark=False)
    if _LABEL_ALONE.fullmatch(text):
        return Leftover(text, is_mark=False)
    return None


def _unkept(sentence: str) -> str:
    return without_markup(KEPT.sub("Kept", sentence))


def has_paper_notation(sentence: str) -> bool:
    return bool(_NOTATION.search(_unkept(sentence)))


def leftovers(sentences: list[str]) -> list[Leftover | None]:
    """For each sentence, the label or mark that a participant would see near its start."""
    shown = [_unkept(sentence) for sentence in sentences]
    return [_leftover(text, example) for text, example in zip(shown, read_examples(shown), strict=True)]
