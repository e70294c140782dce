"""Each rule that both the editor and the server apply, run in both on the same inputs.

test_generator.py does this for the generator.
"""

import random
import string

import pytest
from playwright.sync_api import expect

from experiments import limits
from experiments.files.attributes import read_number
from experiments.files.design import KEYS
from experiments.limits import LARGEST_FILE, MOST_CONDITIONS, MOST_FACTORS
from experiments.templatetags.sentences import letter
from experiments.text.markup import to_html
from experiments.text.pasted import cells_of
from experiments.text.typed import read_levels
from experiments.text.words import word_spans

from ..experiments.test_workbench import wav

SENTENCES_SHOWN = {"yes-no": 1, "forced-choice": 2}


@pytest.fixture
def chance():
    return random.Random(2009)


@pytest.fixture
def editors(researcher):
    """What a module of the editor exports under a name. Given arguments, what that function returns."""
    script = """async ([module, name, args]) => {
      const exported = (await import(`/static/js/editor/${module}.js`))[name];
      return args.length ? exported(...args) : exported;
    }"""
    return lambda name, *args, module="rules": researcher.evaluate(script, [module, name, list(args)])


@pytest.fixture(scope="module")
def api(site, account):
    return site.researcher()


@pytest.fixture
def stored(api):
    """A contrast as the server completes it."""

    def store(contrast, task="yes-no"):
        created = api.post("/api/experiments/", json={"task": task, "contrasts": [contrast]})
        assert created.status_code == 201, created.text
        return api.get(f"/api/experiments/{created.json()['id']}/").json()["contrasts"][0]

    return store


def factors_of(*level_counts):
    return [
        {"name": name, "levels": [f"{name}{number}" for number in range(count)]}
        for name, count in zip("ABC", level_counts, strict=False)
    ]


def contrast_of(factors, condition_count):
    sentences = [f"Sentence {number}." for number in range(condition_count)]
    return {"factors": factors, "sets": [sentences], "starred": []}


@pytest.mark.parametrize("level_counts", [(3,), (2, 3), (3, 2), (2, 4, 3)])
def test_conditions_have_the_same_order(editors, stored, chance, level_counts):
    factors = factors_of(*level_counts)
    all_but_first = editors("conditionsOf", factors)[1:]
    contrast = contrast_of(factors, len(all_but_first) + 1)
    contrast["starred"] = chance.sample(all_but_first, len(all_but_first))
    assert stored(contrast)["starred"] == all_but_first


def test_conditions_have_the_same_limit_and_letters(editors):
    assert editors("MOST_CONDITIONS") == MOST_CONDITIONS
    for name in ("MOST_CONDITIONS_IN_ALL", "MOST_LEVELS_BETWEEN_SETS", "MOST_ATTRIBUTES"):
        assert editors(name) == getattr(limits, name)
    for condition in (*range(MOST_CONDITIONS), 25, 26, 133, 399):
        assert editors("letterOf", condition) == letter(condition)


def test_the_same_attributes_are_numbers(editors):
    for typed in (
        "7",
        "007",
        "0",
        "-3.20",
        "−1",
        ".5",
        "1.",
        "1e-05",
        "1e5",
        "+3",
        "1,5",
        "٣",
        "1234567890123456",
        "x",
    ):
        number = read_number(typed)
        assert editors("readAttribute", typed) == (typed if number is None else number)


def test_sets_without_labels_get_the_same_numbers(editors, stored, chance):
    for _ in range(10):
        labels = chance.sample([*"123456789", "x", *[""] * 10], 8)
        sets = [{"label": label, "sentences": ["One.", "Two."]} for label in labels]
        # The document leaves out a label that is the set's position.
        theirs = [
            own.get("label", str(position)) if isinstance(own, dict) else str(position)
            for position, own in enumerate(stored({"sets": sets})["sets"], 1)
        ]
        assert editors("labelsOf", sets) == theirs


@pytest.mark.parametrize("task", SENTENCES_SHOWN)
def test_a_new_contrast_has_the_same_factor_and_prediction(editors, stored, task):
    ours = editors("newContrast", "New", SENTENCES_SHOWN[task])
    theirs = stored({"sets": [["One.", "Two."]]}, task)
    assert ours["factors"] == theirs["factors"]
    assert ours["starred"] == theirs["starred"]


@pytest.mark.parametrize("task", SENTENCES_SHOWN)
def test_the_server_keeps_the_stars_as_they_are_clicked(editors, stored, chance, task):
    contrast = contrast_of(factors_of(2, 2), 4)
    conditions = editors("conditionsOf", contrast["factors"])
    for clicked in conditions + chance.choices(conditions, k=6):
        contrast["starred"] = editors("starredAfterClick", contrast, [clicked], SENTENCES_SHOWN[task] > 1)
        assert stored(contrast, task)["starred"] == contrast["starred"]


@pytest.mark.parametrize(
    "factors", [[], factors_of(1), factors_of(2), factors_of(2, 1), [{"name": "", "levels": ["a", "b"]}]]
)
def test_the_same_factors_are_incomplete(editors, api, factors):
    contrast = contrast_of(factors, len(editors("conditionsOf", factors)))
    is_refused = api.post("/api/experiments/", json={"contrasts": [contrast]}).status_code == 400
    assert bool(editors("whatIsLacking", factors, module="factors")) == is_refused


def test_levels_are_read_as_they_were_written(editors, chance):
    for _ in range(40):
        levels = chance.sample(["null", "that", "a, b", "he/she", "x vs. y", "有", "two words"], 3)
        assert read_levels(editors("writeLevels", levels)) == levels


def test_copied_cells_are_pasted_as_they_were(editors, chance):
    cells = ["Who left?", '"Hi," I said.', '"Quoted"', "one\ntwo", "one\ttwo", "", "5'"]
    for _ in range(40):
        block = [chance.choices(cells, k=3) for _ in range(3)]
        assert cells_of(editors("writeBlock", block)) == block


def test_sentences_have_the_same_words(editors, chance):
    """Hyphens are left out: the editor marks only the half of a compound that differs."""
    words = ["dog", "it's", "l’eau", "e\u0301", "42", "हिन्दी", "مَن", "학생", "Köln"]
    unspaced = ["書本", "ひら", "カー", "ㄅㄆ", "กิน", "ກິນ", "ខក", "ကခ", "ཀཁ"]
    for _ in range(60):
        sentence = "".join(word + chance.choice([" ", ", ", ""]) for word in chance.choices(words + unspaced, k=6))
        pieces = editors("piecesOf", sentence, module="differences")
        theirs = [sentence[start:end] for start, end in word_spans(sentence)]
        assert [piece for piece in pieces if piece not in string.punctuation + " "] == theirs


def test_the_tags_that_keys_insert_are_markup(editors):
    styled = "".join(f"<{tag}>word</{tag}>" for tag in editors("STYLE_TAGS"))
    assert "<i>" in styled
    assert to_html(styled) == styled


def test_a_numbered_recording_is_traced_to_its_file(editors, api):
    created = api.post("/api/experiments/", json={"contrasts": [{"sets": [["One.", "Two."]]}]})
    url = f"/api/experiments/{created.json()['id']}/recordings/?keep_both=1"
    names = set()
    for seconds in (0.1, 0.2, 0.3):
        names.update(api.post(url, files={"files": ("1a.wav", wav(seconds))}).json()["names"])
    assert [editors("uploadedAs", name) for name in names] == ["1a.wav"] * 3


def test_the_pages_have_the_same_kinds_of_item_and_limits(editors, researcher, api):
    assert set(editors("ITEM_KINDS")) == set(KEYS.values())
    created = api.post("/api/experiments/", json={"contrasts": [{"sets": [["One.", "Two."]]}]})
    researcher.goto(f"/experiments/{created.json()['id']}/sentences/")
    expect(researcher.locator(".factor-row")).to_have_count(MOST_FACTORS)
    researcher.goto("/import/")
    expect(researcher.locator("#file")).to_have_attribute("data-most-mb", str(LARGEST_FILE // 2**20))
