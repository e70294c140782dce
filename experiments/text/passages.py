"""Introductions, in Markdown: emphasis, lists, headings, and uploaded files written ![](name). Needs no Django."""

from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

# No HTML and no links, so that a passage can neither run anything nor call on another site.
READER = MarkdownIt("zero", {"breaks": True}).enable(["emphasis", "escape", "heading", "image", "list", "newline"])


def _files(blocks: list[Token]) -> list[Token]:
    return [token for block in blocks for token in block.children or [] if token.type == "image"]


def _name_of(file: Token) -> str:
    return READER.normalizeLinkText(str(file.attrs["src"]))


def files_in(passage: str) -> list[str]:
    if "![" not in passage:
        return []
    return [_name_of(file) for file in _files(READER.parse(passage))]


def passage_html(passage: str, url_of: Callable[[str], str]) -> str:
    """Each file is left as an empty element with its address, which the page fills. Its name is not in the result."""
    blocks = READER.parse(passage)
    for file in _files(blocks):
        url = url_of(_name_of(file))
        file.type = "html_inline"
        file.content = f'<span data-file="{escape(url)}" data-description="{escape(file.content)}"></span>'
    for block in blocks:
        if block.tag == "h1":  # The page has its own.
            block.tag = "h2"
    return READER.renderer.render(blocks, READER.options, {})
