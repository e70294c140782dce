"""The server's segments, put together again by the JavaScript that the editor runs."""

import random
import unicodedata

import msgspec
import pytest

from experiments.text.generator import OMITTED, capitalised, find_segments, merge_segments, split_segment
from experiments.text.words import word_spans

from ..experiments.test_generator import EXAMPLE_10, SEGMENTED

PIECES = ["the", "The", "dog", "DOG", "saw", "it's", "ßa", "ǆe", "e\u0301", "7"]
PIECES += ["書", "本", "น้ำ", "เก่ง", "हिन्दी", "مَن", "👍🏽"]
GAPS = [" ", " ", " ", "", ", ", ". ", " [", "] ", "<i>", "</i>", "  ", "_", "?"]
MAKE = """async (cases) => {
  const { sentencesFrom } = await import("/static/js/editor/generator.js");
  return cases.map((one) => sentencesFrom(...one));
}"""


@pytest.fixture
def made(researcher):
    """The sentences for each of some (generator, substitutes, language)."""
    return lambda cases: researcher.evaluate(MAKE, msgspec.to_builtins([list(case) for case in cases]))


def random_set(chance):
    def phrase():
        return "".join(chance.choice(PIECES) + chance.choice(GAPS) for _ in range(chance.randint(1, 3)))

    phrases = [phrase() for _ in range(5)]
    count = chance.choice([2, 4, 8])
    sentences = ["".join(chance.choices(phrases, k=chance.randint(1, 5))).strip() for _ in range(count)]
    return [capitalised(one) if chance.random() < 0.7 else one for one in sentences]


def split_and_merged(generator):
    lengths = [len(word_spans(segment)) for segment in generator.segments]
    if max(lengths) > 1:
        generator, _ = split_segment(generator, [], lengths.index(max(lengths)), 1)
    if len(generator.frames[0]) > 3:
        generator, _ = merge_segments(generator, [], 0, 2)
    return generator


def test_the_segments_always_rebuild_the_prototype(made):
    chance = random.Random(2009)
    sets = [sentences for sentences, _ in SEGMENTED] + [random_set(chance) for _ in range(400)]
    found = [find_segments(sentences) for sentences in sets]
    assert not any(unicodedata.category(text[0]).startswith("M") for one in found for text in one.segments)
    for generators in (found, map(split_and_merged, found)):
        assert made((one, one.segments, "en") for one in generators) == sets


@pytest.mark.parametrize("subject", ["The dog", "John"])
def test_a_substitute_has_a_capital_only_where_it_needs_one(made, subject):
    inside = subject.replace("The", "the")
    generator = find_segments([f"{subject} is sleeping.", f"Is {inside} sleeping?"])
    typed = {"The man": "the man", "the man": "the man", "My aunt": "my aunt", "Mary": "Mary", "A. Smith": "A. Smith"}
    assert made((generator, [substitute], "en") for substitute in typed) == [
        [f"{capitalised(form)} is sleeping.", f"Is {form} sleeping?"] for form in typed.values()
    ]


@pytest.mark.parametrize("language", ["en", "tr", "az"])
def test_the_editor_capitalises_as_the_server_does(made, language):
    generator = find_segments(["Dogs bark.", "Bark dogs."])
    words = [*PIECES, "iyi", "ırmak", "ﬁsh", "ǉut", "ωραία", "ёж", "კაცი"]
    sentences = made((generator, [word, "bark"], language) for word in words)
    assert [first for first, _ in sentences] == [f"{capitalised(word, language)} bark." for word in words]


def test_substitutes_make_the_same_sentences_after_a_split_and_a_merge(made):
    chance = random.Random(2009)
    generator = find_segments(EXAMPLE_10)
    choices = ["", OMITTED, "a rumor", "so", "what did Mary hear"]
    rows = [["who knew", *chance.choices(choices, k=2)] for _ in range(30)]
    sentences = made((generator, row, "en") for row in rows)
    for changed, carried in (split_segment(generator, rows, 2, 1), merge_segments(generator, rows, 1, 4)):
        assert made((changed, row, "en") for row in carried) == sentences
