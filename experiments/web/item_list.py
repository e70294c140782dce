"""The form that turns a pasted list of words or sentences, in no contrast, into an experiment."""

import re
from typing import Any

from django import forms

from ..design.short_forms import Document
from ..design.validation import repeated
from ..limits import MOST_PARTICIPANTS
from ..tasks import TASKS, Likert
from ..text.examples import read_examples
from ..text.marks import expected_from
from ..text.pasted import PasteError, cells_of

TEXT_HEADINGS = ("text", "sentence", "word", "item")  # The earlier here is the likelier.
FIELD_HEADINGS = ("context", "audio", "image", "video")
# With a leading zero it is a code, such as 007.
_NUMBER = re.compile(r"[-−]?(?:(?:0|[1-9]\d{0,13})(?:\.\d+)?|\.\d+)(?:[eE]-\d{1,2})?", re.ASCII)


def _values(cells: list[str]) -> list[str] | list[int | float | None]:
    """Numbers, if the whole column is of numbers."""
    if not all(_NUMBER.fullmatch(cell) for cell in cells if cell not in ("", "NA")):
        return cells
    numbers: list[int | float | None] = []
    for cell in cells:
        plain = cell.replace("−", "-")
        if cell in ("", "NA"):
            numbers.append(None)
        else:
            numbers.append(int(plain) if plain.lstrip("-").isdecimal() else float(plain))
    return numbers


def _columns(header: list[str], rows: list[list[str]]) -> dict[str, list[str]]:
    columns = {}
    for index in range(max(map(len, [header, *rows]))):
        heading = header[index] if index < len(header) else ""
        cells = [row[index] if index < len(row) else "" for row in rows]
        if heading:
            columns[heading] = cells
        elif any(cells):
            raise forms.ValidationError(f"Column {index + 1} has no heading. Name every column in the first row.")
    if number := next(filter(_NUMBER.fullmatch, columns), None):
        raise forms.ValidationError(
            f"The first row has the number {number}. Add a row above it that names the columns."
        )
    if twice := repeated(heading.casefold() for heading in header if heading):
        raise forms.ValidationError(f"Two columns are headed “{twice}”.")
    return columns


def _sentences_in_table(header: list[str], rows: list[list[str]]) -> list[Document]:
    columns = _columns(header, rows)
    headings = {heading.casefold(): heading for heading in columns}
    fields = {name: columns.pop(headings[name]) for name in FIELD_HEADINGS if name in headings}
    named = next((headings[name] for name in TEXT_HEADINGS if name in headings), None)
    if named:
        fields["text"] = columns.pop(named)
    elif header[0] in columns:
        fields["text"] = columns.pop(header[0])
    attributes = {heading: _values(cells) for heading, cells in columns.items()}
    sentences = []
    for index in range(len(rows)):
        sentence: Document = {"text": ""} | {name: cells[index] for name, cells in fields.items()}
        if not any(value for name, value in sentence.items() if name != "context"):
            raise forms.ValidationError(f"Row {index + 1} under the headings has nothing to judge.")
        sentence["attributes"] = {heading: values[index] for heading, values in attributes.items()}
        sentences.append(sentence)
    return sentences


def pasted_items(text: str) -> list[Document]:
    """One on each line. If there are several columns, the first row names them."""
    try:
        rows = [row for row in cells_of(text) if any(row)]
    except PasteError as error:
        raise forms.ValidationError(str(error)) from None
    # An example's number or mark may be set off by a tab.
    examples = read_examples(["\t".join(row).strip() for row in rows])
    if any("\t" in example.text for example in examples):
        sentences = _sentences_in_table(rows[0], rows[1:])
        examples = read_examples([sentence["text"] for sentence in sentences])
    else:
        sentences = [{} for _ in rows]
    if not sentences:
        raise forms.ValidationError("Type or paste at least one item.")
    return [
        {"sentences": [sentence | {"text": example.text}], "expected": expected_from(example.mark)}
        for sentence, example in zip(sentences, examples, strict=True)
    ]


class ItemListForm(forms.Form):
    items = forms.CharField(
        label="Words or sentences",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 12, "class": "sentences", "dir": "auto", "autofocus": True}),
        help_text=(
            "One per line. Or paste columns from a spreadsheet, with their headings: the first is judged, unless one "
            "is headed “text”, “sentence”, “word” or “item”, and the others become attributes. A column headed "
            "“audio”, “image” or “video” names files, which you upload afterwards."
        ),
    )
    task = forms.ChoiceField(
        choices=[(name, task.label) for name, task in TASKS.items() if not task.compares and not task.has_options],
        initial=Likert.name,
    )
    title = forms.CharField(label="Your title", required=False, widget=forms.TextInput({"dir": "auto"}))
    language = forms.CharField(
        label="Language code", required=False, widget=forms.TextInput({"list": "languages", "placeholder": "en"})
    )
    participants = forms.IntegerField(min_value=1, max_value=MOST_PARTICIPANTS, required=False)

    def clean_items(self) -> list[Document]:
        return pasted_items(self.cleaned_data["items"])

    def document(self) -> dict[str, Any]:
        return {key: value for key, value in self.cleaned_data.items() if value}
