"""A table of text, ready for a page, a terminal or LaTeX."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class TextTable:
    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # The rest hold numbers.
    notes: list[str] = field(default_factory=list)

    def as_text(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        aligns = [str.ljust if index < self.text_columns else str.rjust for index in range(len(widths))]
        lines = (
            "  ".join(align(cell, width) for align, cell, width in zip(aligns, row, widths, strict=True))
            for row in (self.header, *self.rows)
        )
        return "\n".join([self.title, *lines, *self.notes])
