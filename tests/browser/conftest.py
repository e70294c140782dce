import re
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from ..requirements import needs

PASSWORD = "a long enough phrase"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        found = shutil.which("chromium") or shutil.which("google-chrome") or playwright.chromium.executable_path
        needs(Path(found).exists(), "needs Chromium on the PATH, or `playwright install chromium`")
        yield playwright.chromium.launch(executable_path=found, args=QUIET)


@pytest.fixture
def new_page(browser, site):
    """A page in a browser of its own, which fails the test on any script error or breach of the content policy."""
    contexts = []
    errors = []

    def open_page(**options):
        contexts.append(browser.new_context(base_url=site.url, **options))
        contexts[-1].route(re.compile("^https://"), lambda route: route.fulfill(body="Another site"))
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        contexts[-1].on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture(scope="package")
def account(browser, site):
    """The first account, made through the link that the server printed."""
    page = browser.new_page()
    page.goto(next(word for word in site.log.split() if "/welcome/" in word))
    assert not Axe().run(page).response["violations"]  # Only this fixture sees the page.
    page.get_by_label("Email").fill("linguist@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create the account").click()
    expect(page.get_by_role("heading", name="Test a hunch")).to_be_visible()
    return page.context.storage_state()


@pytest.fixture
def researcher(new_page, account):
    page = new_page(storage_state=account)
    page.goto("/")
    return page


def ready_trial(page):
    """Wait until a trial can be answered, and return its sentences."""
    page.locator("#trial [data-keys][aria-disabled=false]:visible").first.wait_for()
    return page.locator("#stimulus .sentence").all_inner_texts()


def begin(page, link):
    page.goto(link)
    page.locator("#agree").wait_for()
    if page.locator("#test-tone").count():
        page.locator("#test-tone").click()
    page.locator("#agree").click()
    return page


def expect_finished(page):
    expect(page.get_by_text("All your answers are saved")).to_be_visible(timeout=15_000)
