import pytest

from experiments.text.chunks import chunks_of, without_bars
from experiments.text.passages import passage_html


@pytest.mark.parametrize(
    ("sentence", "chunks"),
    [
        ("Who  left, then?", ["Who", "left,", "then?"]),
        ("The man | who left |, slept.|", ["The man", "who left", ", slept."]),
        ("<i>Very old</i> m<b>e</b>n", ["<i>Very</i>", "<i>old</i>", "m<b>e</b>n"]),
        ("a <script> & b", ["a", "&lt;script&gt; &amp;", "b"]),
        ("« Qui part ? »", ["« Qui", "part ? »"]),
        ("New\u00a0York sleeps", ["New\u00a0York", "sleeps"]),
        ("blick-et", ["blick-et"]),
        ("他说：「买3个。」", ["他", "说：", "「买", "3", "个。」"]),
        ("他 喜欢 猫。", ["他", "喜欢", "猫。"]),
        ("太郎がケーキを食べた。", ["太郎が", "ケーキを", "食べた。"]),
        ("เขามา", ["เขา", "มา"]),
        ("ང་འགྲོ།", ["ང་", "འགྲོ།"]),
        ("", []),
    ],
)
def test_a_sentence_is_split_by_bars_or_spaces_or_its_script(sentence, chunks):
    assert chunks_of(sentence) == chunks


@pytest.mark.parametrize(("typed", "whole"), [("The man|left | early.", "The man left early."), ("他|来了", "他来了")])
def test_a_sentence_shown_whole_has_no_bars(typed, whole):
    assert without_bars(typed) == whole


def test_a_passage_has_no_file_names_links_or_html_of_its_own():
    html = passage_html('# Hi\n![a "cat"](<bad cat.png>) <img src=x> [a](b)', {"bad cat.png": "/key/"}.get)
    assert html == (
        '<h2>Hi</h2>\n<p><span data-file="/key/" data-description="a &quot;cat&quot;"></span>'
        " &lt;img src=x&gt; [a](b)</p>\n"
    )
