import pytest

from ..studies import GAP, THAT, design


def overview(owner, document):
    return owner.get(f"/experiments/{owner.post('/api/experiments/', document).json()['id']}/").content.decode()


@pytest.mark.parametrize(
    ("sets", "language", "hinted"),
    [(["三个学生来了。", "有三个学生来了。"], "en", True), (["三个学生来了。", "有三个学生来了。"], "zh-Hans", False),
     (["Who left at 10:30?", "Who said λx?"], "en", False)],
)  # fmt: skip
def test_english_instructions_for_another_script(owner, sets, language, hinted):
    assert ("Set the language" in overview(owner, {"language": language, "contrasts": [{"sets": [sets]}]})) == hinted


@pytest.mark.parametrize(
    ("sets", "distribution", "hinted"), [(16, "all", True), (8, "all", False), (16, "latin-square", False)]
)
def test_many_sets_suggest_a_latin_square(owner, sets, distribution, hinted):
    assert ("Choose a Latin square" in overview(owner, design(sets, [THAT, GAP], distribution=distribution))) == hinted


def problems(owner, document):
    url = f"/api/experiments/{owner.post('/api/experiments/', document).json()['id']}/problems/"
    return {problem["code"]: problem["message"] for problem in owner.get(url).json()}


def test_a_language_with_no_texts_is_named_until_they_are_written(owner):
    assert "consent text, instructions, prompt" in problems(owner, design(language="ru"))["english-texts"]
    wording = {"consent": "Согласие", "instructions_yes_no": "Оцените"}
    assert "English: prompt." in problems(owner, design(language="ru", wording=wording))["english-texts"]
    assert not problems(owner, design(language="ru", wording=wording | {"prompt_yes_no": "Естественно?"}))
    assert not problems(owner, design(language="en-GB"))


def test_screening_on_prolific_needs_its_code_before_and_after_opening(owner, survey):
    settings = {"questions": [{"key": "native", "type": "yes-no", "admit": [True]}]}
    prolific = {"platform": "prolific"}
    assert "no-screen-out-code" in problems(owner, design(**settings, recruitment=prolific))
    assert not problems(owner, design(**settings, recruitment=prolific | {"screen_out": "C1"}))
    assert not problems(owner, design(recruitment=prolific))
    study = survey(**settings)
    owner.patch(study.url, {"recruitment": prolific})
    assert b"screen-out code" in owner.get(f"/experiments/{study.id}/").content


@pytest.mark.parametrize(("distribution", "warned"), [("latin-square", True), ("between", True), ("all", False)])
def test_a_sentence_that_two_contrasts_deal_separately(owner, distribution, warned):
    contrasts = [{"name": name, "sets": [[f"Base {n}.", f"{name} {n}."] for n in range(4)]} for name in ("That", "If")]
    found = problems(owner, {"contrasts": contrasts, "distribution": distribution})
    assert ("“Base 0.” is in both That and If" in found.get("shared-sentence", "")) == warned


def test_notation_inside_a_sentence_is_pointed_out(owner):
    sets = [["Who do you think (*that) left?", "Who left? (Ross 1967: 70)"], ["He left (in 1967).", "2*3 is six."]]
    assert "in set 1 (a), set 1 (b), such" in problems(owner, {"contrasts": [{"sets": sets}]})["notation"]


def test_one_speaker_is_singular(owner):
    assert "With 1 speaker," in problems(owner, design(1, participants=1))["out-of-reach"]


def test_one_set_is_singular(owner):
    assert "1 set doesn't divide" in problems(owner, design(1, distribution="latin-square"))["uneven-sets"]


def test_spoken_items_call_for_other_instructions(owner):
    spoken = {"items": [{"audio": "blick.wav"}]}
    assert "Reword the instructions" in overview(owner, spoken)
    assert "Reword the instructions" not in overview(owner, spoken | {"wording": {"instructions_yes_no": "Listen."}})
    assert "Reword the instructions" not in overview(owner, {"items": [{"text": "blick", "audio": "blick.wav"}]})


def test_the_heading_names_the_task_that_the_parts_use(owner):
    page = overview(owner, design(parts=[{"name": "all", "contents": ["main"], "task": "slider"}]))
    assert '"eyebrow">Slider ·' in page


def test_spoken_items_are_not_titled_after_their_first_file(owner):
    assert owner.post("/api/experiments/", {"items": [{"audio": "blick.wav"}]}).json()["title"] == "Items"
