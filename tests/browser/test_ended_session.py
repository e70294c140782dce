"""The session ends while a form is open, and nothing typed or chosen is lost."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ..studies import design
from .conftest import PASSWORD

TITLE = "Typed before the session ended"


def sign_in(page):
    page.get_by_label("Email").fill("linguist@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


@pytest.fixture
def page(new_page, account):
    """With a session of its own, since these tests end it."""
    page = new_page()
    page.goto("/")
    sign_in(page)
    return page


@pytest.fixture
def study(site, page):
    study = site.survey(design())
    page.goto(f"/experiments/{study.id}/settings/")
    page.locator("[name=title]").fill(TITLE)
    return study


def sign_out_in_another_tab(page):
    tab = page.context.new_page()
    tab.goto("/")
    tab.get_by_role("button", name="Sign out").click()
    expect(tab.get_by_role("heading", name="Sign in")).to_be_visible()
    return tab


def give_password(page, password=PASSWORD):
    page.get_by_role("dialog").get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in and continue").click()


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()


def expect_saved(page, study):
    expect(page.get_by_text("The settings are saved")).to_be_visible()
    assert study.researcher.get(study.url).json()["title"] == TITLE


def test_settings_are_saved_after_signing_in(page, study):
    page.context.clear_cookies()
    save(page)
    give_password(page, "a wrong guess")
    expect(page.get_by_role("dialog")).to_contain_text("password is wrong")
    assert not Axe().run(page).response["violations"]
    give_password(page)
    expect_saved(page, study)


def test_settings_are_saved_after_signing_in_in_another_tab(page, study):
    sign_in(sign_out_in_another_tab(page))
    save(page)
    expect_saved(page, study)


def test_only_the_last_action_is_carried_out(page, study):
    sign_out_in_another_tab(page)
    page.get_by_role("button", name="Delete this experiment").click()
    page.keyboard.press("Escape")
    save(page)
    give_password(page)
    expect_saved(page, study)


def test_delete_is_carried_out_after_signing_in(page, study):
    sign_out_in_another_tab(page)
    page.get_by_role("button", name="Delete this experiment").click()
    give_password(page)
    expect(page.get_by_text("is deleted")).to_be_visible()


def test_a_form_is_not_sent_as_whoever_has_signed_in_since(page, study, site):
    tab = sign_out_in_another_tab(page)
    tab.goto(site.run("invite", "borrower@example.org", "--port", str(site.port)).stdout.strip())
    tab.get_by_label("New password").fill(PASSWORD)
    tab.get_by_role("button", name="Save and sign in").click()
    expect(tab.get_by_role("heading", name="Test a hunch")).to_be_visible()
    save(page)
    give_password(page)
    expect_saved(page, study)


def test_a_live_preview_carries_on(page):
    page.goto("/new/likert/")
    sentences = page.get_by_label("Sets of sentences")
    tab = sign_out_in_another_tab(page)
    sentences.fill("Who left early?\tWho that left early?")
    give_password(page)
    expect(page.locator("#reading")).to_contain_text("Who that left early?")
    tab.close()
    sign_in(sign_out_in_another_tab(page))
    sentences.fill("Who sang?\tWho that sang?")
    expect(page.locator("#reading")).to_contain_text("Who that sang?")


def test_an_import_keeps_its_file_and_its_button(page):
    page.goto("/import/")
    page.wait_for_load_state("networkidle")
    page.context.clear_cookies()
    table = b"item,condition,sentence\n1,a,Who left early?\n1,b,Who that left early?\n"
    padding = (b"," * 2 + b" " * 1021 + b"\n") * 1025  # more than someone with no account may send
    page.locator("[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": table + padding})
    give_password(page)
    button = page.locator("#preview button.primary")
    expect(button).to_be_visible(timeout=30_000)
    page.context.clear_cookies()
    button.click()
    give_password(page)
    expect(page.get_by_role("navigation", name="Experiment")).to_be_visible(timeout=30_000)


def test_a_poll_asks_once_and_leaves_the_page_alone(page, study):
    page.goto(f"/experiments/{study.id}/")
    page.context.clear_cookies()
    page.get_by_role("button", name="Not now").click()
    for _ in range(2):
        page.wait_for_event("response", lambda response: response.status == 401)
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator("#progress")).to_be_visible()


def test_a_download_link_works_after_signing_in(page, study):
    page.context.clear_cookies()
    page.goto(f"{study.url}judgments.csv")
    with page.expect_download() as download:
        sign_in(page)
    assert download.value.suggested_filename.endswith("judgments.csv")
