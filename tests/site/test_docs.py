import re
import tomllib
from pathlib import Path

import pytest

from analysis.version import VERSION
from minijudge_web import manual
from minijudge_web.cli import minijudge
from minijudge_web.environment import SETTINGS

ROOT = Path(__file__).parents[2]
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", *DOCS]


def found_in(page, pattern):
    return set(re.findall(pattern, (ROOT / "docs" / page).read_text("utf-8"), re.MULTILINE))


def test_every_setting_and_command_is_documented():
    assert found_in("deployment.md", r"^\| `([A-Z_]+)`") == set(SETTINGS)
    assert found_in("interfaces.md", r"^\| `minijudge \[?(\w+)") == set(minijudge.commands)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))  # Markdown that is quoted as code is no link.
    for path, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            assert f"# {heading.replace('-', ' ')}\n" in target.read_text("utf-8").lower()


def test_pages_link_to_parts_of_the_manual_that_exist(client):
    assert {page.name for page in DOCS} == set(manual.PAGES)
    templates = "".join(path.read_text("utf-8") for path in (ROOT / "templates").rglob("*.html"))
    links = set(re.findall(r"(\w+\.md)#?([\w-]*)", templates))
    assert len(links) > 10
    for name, heading in links:
        assert f'id="{heading}' in client.get(f"/manual/{name}").text


def test_the_citation_and_results_name_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert version == VERSION
