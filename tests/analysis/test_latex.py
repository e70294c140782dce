"""Both LaTeX documents, compiled by real XeLaTeX and read back from the PDF."""

import re
import shutil
import subprocess

import pytest

from ..requirements import needs
from .test_exports import AWKWARD, finished

HEBREW = "כשדני הגיע, רותי הלכה הביתה."
SENTENCES = [
    HEBREW,
    "هل قرأ <i>أحمد</i> (الكتاب) في 2024، يا John Smith؟",
    "The word שלום, עולם means peace.",
    "太郎が花子に本を直接あげた。",
    "[ʃɪp ŋ̊ t͡ʃ ǃʼa ɐ̃ː] Tiếng Việt",
    "Whoᵢ did you see ∅ᵢ t₁ x<sub>j</sub> → ⟨e,t⟩ λx 😀?",
    "राम ने किताब पढ़ी। Кто пришёл; Ποιος ήρθε",
    'So 50% (a half) of "them" & #1 cost $5_{x} ~ \\relax ^ <b>now</b>\U0010fffd',
]


@pytest.fixture
def compiled(tmp_path):
    needs(shutil.which("xelatex") and shutil.which("pdftotext"), "needs XeLaTeX and poppler")

    def run(source):
        (tmp_path / "document.tex").write_bytes(source)
        command = ["xelatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "document.tex"]
        ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert ended.returncode == 0, ended.stdout[-1500:]
        return tmp_path / "document.pdf"

    return run


def read(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def left_edges(pdf):
    """Each word's distance from the left of the page, and its letters in no particular order."""
    words = re.findall(r'<word xMin="([\d.]+)"[^>]*>([^<]*)</word>', read("pdftotext", "-bbox", pdf, "-"))
    return {frozenset(word) - set(",."): float(left) for left, word in reversed(words)}


def test_tables_compile_with_a_mixed_model(survey, results, compiled):
    factors = [AWKWARD, {"name": "∅ᵢ", "levels": ["(כן, אולי)", "はい"]}]
    study = finished(survey, results, 8, sets=8, factors=factors, task="likert")
    pdf = compiled(study.download(f"{study.files}tables.tex"))
    text = read("pdftotext", "-layout", pdf, "-")
    for part in ("(Intercept)", "Cumulative logit model", "+that", "はい", "∅"):
        assert part in text
    assert "Overfull \\hbox" not in pdf.with_suffix(".log").read_text(errors="replace")


def test_examples_compile_in_many_scripts(survey, compiled):
    glossed = {"text": "רותי הלכה.", "gloss": "Ruti go.PST", "translation": "Ruti left.", "context": "מה קרה?"}
    sets = [SENTENCES[start : start + 2] for start in range(0, len(SENTENCES), 2)] + [
        [glossed, "רותי <u>הלכה לבד</u>."]
    ]
    study = survey({"contrasts": [{"sets": sets, "predicted": "a"}]})
    pdf = compiled(study.download("examples.tex"))
    text = read("pdftotext", pdf, "-")
    for part in ("太郎が花子", "ǃ", "∅", "ᵢ", "₁", "😀", "।", "пришёл", '"them" & #1', "[U+10FFFD]"):
        assert part in text
    edges = left_edges(pdf)
    places = [edges[frozenset(word)] for word in ("כשדני", "הגיע", "הביתה")]
    assert places == sorted(places, reverse=True)


def test_han_characters_are_drawn_as_in_their_language(survey, compiled):
    """The Noto fonts share one name inside a PDF, so this compares the pages as pictures."""

    def picture(language, sentence):
        study = survey({"language": language, "contrasts": [{"sets": [[sentence, f"{sentence}。"]]}]})
        pdf = compiled(study.download("examples.tex"))
        return subprocess.run(["pdftoppm", "-gray", "-H", "600", pdf], capture_output=True, check=True).stdout

    assert len({picture(language, "直角骨") for language in ("ja", "zh", "zh-TW")}) == 3
    assert picture("en", "直角だ") == picture("ja", "直角だ")
    assert picture("en", "直角这") == picture("zh", "直角这")
