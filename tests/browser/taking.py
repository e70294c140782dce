"""Steps that a participant takes in a survey with parts."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from .conftest import ready_trial

PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}


def items_in(*parts, items=("One.", "Two."), **settings):
    """A design whose parts are numbered, and by default have all the items, as written."""
    whole = [
        {"name": f"part {number}", "contents": ["items"], "shuffled": False, **part}
        for number, part in enumerate(parts, 1)
    ]
    return {"participants": 4, "items": list(items), "parts": whole, **settings}


def go_on(page, text=""):
    """Reads a screen between trials, and presses its button."""
    expect(page.locator("#screen")).to_be_visible()
    expect(page.locator("#screen")).to_contain_text(text)
    page.locator("#screen [data-keys][aria-disabled=false]").click()


def answer(page, times=1, key="1"):
    seen = []
    for _ in range(times):
        seen += ready_trial(page)
        page.keyboard.press(key)
    return seen


def type_answer(page, text):
    page.locator("[data-typed]:focus").wait_for()
    page.keyboard.insert_text(text)
    page.locator("#next[aria-disabled=false]").wait_for()
    page.keyboard.press("Enter")


def column(study, name):
    return [row[name] for row in study.rows()]


def assert_accessible(page):
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()
