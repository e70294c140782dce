"""Finding segments. tests/browser/test_generator.py has the sentences that the editor makes of them."""

import pytest

from experiments.text.generator import OMITTED, find_segments, merge_segments, split_segment

EXAMPLE_10 = ["Who does John believe that Bill saw?", "Who does John believe the claim that Bill saw?"]


SEGMENTED = [
    (EXAMPLE_10, "Who does John believe|that Bill saw|the claim"),
    (["The dog saw the cat.", "The dog saw that the cat saw the dog."], "The dog saw|the cat|that|saw the dog"),
    (["She read the long book.", "The long book, she read."], "she read|the long book"),
    (["He gave Ann a pen.", "He gave a pen to Ann."], "He gave|Ann|a pen|to"),
    (["I saw JOHN.", "I saw John."], "I saw|JOHN|John"),
    (["有三個學生在唱歌。", "三個學生在唱歌。"], "有|三個學生在唱歌"),
    (["太郎が本を読んだ。", "本を太郎が読んだ。"], "太郎が|本を|読んだ"),
    (["เด็กกินข้าวแล้ว", "เด็กไม่กินข้าว"], "เด็ก|กินข้าว|แล้ว|ไม่"),
    (["Ann<sub>i</sub> likes <i>her</i>.", "Ann<sub>i</sub> likes <i>herself</i>."], "Ann|i|likes|her|herself"),
]


@pytest.mark.parametrize(("sentences", "segments"), SEGMENTED)
def test_segments(sentences, segments):
    assert find_segments(sentences).segments == segments.split("|")


def test_sets_already_written_give_their_substitutes_back(owner):
    made = ["Who does John believe that Jane ate?", "Who does John believe a rumor that Jane ate?"]
    asked = {"sentences": EXAMPLE_10, "sets": [EXAMPLE_10, made, ["Quite.", "Other."], ["", ""]]}
    blank = ["", "", ""]
    assert owner.post("/api/segments/", asked).json()["rows"] == [blank, ["", "that Jane ate", "a rumor"], blank, blank]


def test_substitutes_follow_a_split_and_a_merge():
    rows = [["what did Mary hear", "", "a rumor"], ["so", "", ""]]
    generator, split = split_segment(find_segments(EXAMPLE_10), rows, 0, 2)
    assert generator.segments[:2] == ["Who does", "John believe"]
    assert split == [["what did", "Mary hear", "", "a rumor"], ["so", OMITTED, "", ""]]
    assert merge_segments(generator, split, 0, 2) == (find_segments(EXAMPLE_10), rows)


def test_an_impossible_split_is_refused(owner):
    found = owner.post("/api/segments/", {"sentences": EXAMPLE_10}).json()
    for change in ({"split": [0, 9]}, {"split": [0, 0]}, {"split": [7, 1]}, {"merge": [0, 1]}, {"merge": [0, 0]}):
        assert owner.post("/api/segments/", {"generator": found["generator"], **change}).status_code == 400
