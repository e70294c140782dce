"""Introductions, in Markdown: emphasis, lists, headings, and uploaded files written ![](name). Needs no Django."""

from markdown_it import MarkdownIt

# No HTML and no links, so that a passage can neither run anything nor call on another site.
READER = MarkdownIt("zero", {"breaks": True}).enable(["emphasis", "escape", "heading", "image", "list", "newline"])


def files_in(passage: str) -> list[str]:
    if "![" not in passage:
        return []
    tokens = [token for block in READER.parse(passage) for token in block.children or []]
    return [READER.normalizeLinkText(str(token.attrs["src"])) for token in tokens if token.type == "image"]
