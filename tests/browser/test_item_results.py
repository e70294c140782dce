import random

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ..analysis.simulated_speakers import rates_words, word_list
from ..server import finished_analysis


def test_a_flat_lists_table_sorts_and_pages_and_survives_a_reload(researcher, site):
    study = site.survey(word_list(120, participants=2))
    generator = random.Random(1)
    study.take(lambda sentences: rates_words({"sentences": sentences}, generator), 2)
    finished_analysis(study)
    page = researcher
    page.goto(f"/experiments/{study.id}/results/")
    first_item = page.locator("#items-1 tbody td").first
    expect(first_item).to_have_text("word0")
    assert not Axe().run(page).response["violations"]

    page.get_by_role("link", name="score", exact=True).click()
    expect(page.get_by_role("columnheader", name="score", exact=True)).to_have_attribute("aria-sort", "ascending")
    page.get_by_role("link", name="score", exact=True).click()
    expect(first_item).to_have_text("word119")
    page.get_by_role("link", name="Next rows").click()
    expect(first_item).to_have_text("word19")
    page.reload()
    expect(first_item).to_have_text("word19")
    with page.expect_download() as download:
        page.get_by_role("link", name="Items CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 121
