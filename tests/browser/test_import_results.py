from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ..analysis.test_importing import LEVELS, ibex_file
from ..analysis.test_remapping import WORST, ratings


def test_from_an_ibex_file_to_its_results(researcher):
    page = researcher
    page.get_by_role("link", name="Analyse a results file").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "results.txt", "mimeType": "text/plain", "buffer": ibex_file().encode()}
    )
    page.get_by_label("iyi").click()
    expect(page.get_by_text("The design, as read")).to_be_visible()
    page.get_by_text("Turn Type into two factors").click()
    page.get_by_label("Name of the first factor").fill("That")
    page.get_by_label("Name of the second factor").fill("Gap")
    for condition, (that, gap) in LEVELS.items():
        page.get_by_label(f"First factor for {condition}").fill(that)
        page.get_by_label(f"Second factor for {condition}").fill(gap)
    page.keyboard.press("Enter")
    expect(page.get_by_role("cell", name="present, subject")).to_be_visible()
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_text("That × Gap").first).to_be_visible(timeout=120_000)
    expect(page.get_by_role("link", name="Download CSV")).to_be_visible(timeout=120_000)


def test_an_import_is_given_a_prediction_and_remapped_from_two_tabs(researcher):
    page = researcher
    page.goto("/analyse/")
    content = ratings().assign(age=30).drop(columns="cond").to_csv(index=False).encode()
    page.locator("input[type=file]").set_input_files({"name": "ratings.csv", "mimeType": "text/csv", "buffer": content})
    page.get_by_label("Factor 1").select_option("That")
    expect(page.get_by_role("cell", name="present", exact=True)).to_be_visible()
    page.get_by_label("Factor 2").select_option("Gap")
    page.get_by_label(f"Star {WORST}").check()
    expect(page.get_by_text("after they had been collected")).to_be_visible()
    page.get_by_text("Keep further columns").click()
    page.get_by_label("age", exact=True).check()
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_text("As predicted").first).to_be_visible(timeout=120_000)

    page.get_by_role("link", name="Change the columns, scale or prediction").click()
    expect(page.get_by_text("The stored columns are Subject, Item, That, Gap, Response, age.")).to_be_visible()
    expect(page.get_by_label(f"Star {WORST}")).to_be_checked()
    assert not Axe().run(page).response["violations"]
    second_tab = page.context.new_page()
    second_tab.goto(page.url)

    page.get_by_text("State the rating scale").click()
    page.get_by_label("Lowest answer").fill("1")
    page.get_by_label("Highest answer").fill("5")
    page.get_by_role("button", name="Use this scale").click()
    expect(page.get_by_role("alert")).to_contain_text("outside the scale from 1 to 5")
    page.get_by_label("Highest answer").fill("7")
    page.get_by_role("button", name="Use this scale").click()
    expect(page.get_by_label(f"Star {WORST}")).to_be_checked()
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator("#methods-text")).to_contain_text("on a scale from 1 to 7", timeout=120_000)

    second_tab.get_by_role("button", name="Analyse").click()
    expect(second_tab.get_by_role("alert")).to_contain_text("changed elsewhere")
    second_tab.reload()
    second_tab.get_by_label("Factor 2").select_option("")
    expect(second_tab.get_by_role("alert")).to_contain_text("stars that no longer fit it were removed")

    page.get_by_role("button", name="How few speakers").click()
    expect(page.get_by_role("heading", name="How few speakers would have done")).to_be_visible()
    page.get_by_role("link", name="Back to the results").click()
    expect(page.get_by_text("As predicted").first).to_be_visible()
