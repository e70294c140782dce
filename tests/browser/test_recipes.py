from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ..studies import GAP, THAT, design

FITTING = 120_000  # The first fit may have to compile.


def new_draft(page):
    document = design(task="likert", factors=(THAT, GAP), sets=8, participants=16, distribution="latin-square")
    document["contrasts"][0]["starred"] = [["present", "subject"]]
    document["questions"] = [{"key": "age", "type": "number", "text": "How old are you?"}]
    token = next(cookie["value"] for cookie in page.context.cookies() if "csrf" in cookie["name"])
    created = page.request.post("/api/experiments/", data=document, headers={"X-CSRFToken": token})
    page.goto(f"/experiments/{created.json()['id']}/")
    page.get_by_role("link", name="plan and rehearse the analysis").click()


def check(page):
    assert not Axe().run(page).response["violations"]


def test_an_analysis_is_planned_with_menus_and_rehearsed(researcher):
    page = researcher
    new_draft(page)
    page.get_by_role("link", name="Add one with menus").click()
    page.get_by_label("Name", exact=True).fill("Yes from five")
    page.get_by_label("What is done to it").select_option("binary")
    page.get_by_label("Filter the rows by").select_option("about_age")
    page.get_by_role("button", name="Add a filter").click()
    page.get_by_label("Highest to keep").fill("55")
    page.get_by_role("button", name="Add a comparison").click()
    page.get_by_role("group", name="The mean of", exact=True).get_by_label("That = absent, Gap = subject").check()
    page.get_by_role("group", name="Against the mean of").get_by_label("That = present, Gap = subject").check()
    page.get_by_role("button", name="Save and rehearse").click()
    expect(page.get_by_role("alert")).to_contain_text("count as 1")
    check(page)

    page.get_by_label("The lowest answer that counts as 1").fill("5")
    page.keyboard.press("Enter")
    expect(page.get_by_text("These answers are simulated").first).to_be_visible(timeout=FITTING)
    expect(page.get_by_role("heading", name="Yes from five Planned")).to_be_visible()
    expect(page.get_by_text("those where about_age is at most 55")).to_be_visible()
    check(page)
    page.get_by_role("link", name="All analyses").click()
    check(page)


def test_column_names_are_offered_in_a_formula(researcher):
    page = researcher
    new_draft(page)
    page.get_by_role("link", name="Add one with a formula").click()
    formula = page.get_by_label("Formula", exact=True)
    expect(formula).to_have_value("response ~ That * Gap + (That * Gap | participant) + (That * Gap | set)")
    formula.clear()
    formula.press_sequentially("response ~ age")
    expect(page.get_by_role("listbox")).to_contain_text("How old are you?")
    check(page)
    formula.press("Tab")
    formula.press_sequentially(" + (1|pa")
    page.get_by_role("listbox").get_by_text("participant", exact=True).click()
    formula.press(")")
    expect(formula).to_have_value("response ~ about_age + (1|participant)")
    page.get_by_role("button", name="Save and rehearse").click()
    expect(page.get_by_role("heading", name="Take it away")).to_be_visible(timeout=FITTING)
