import pytest
from playwright.sync_api import expect

from ..experiments.test_import import LONG, as_csv
from ..studies import design, sets_of
from .test_workbench import Editor

A, B, C = sets_of(3, 2)


@pytest.fixture(scope="module")
def api(site, account):
    return site.researcher()


@pytest.fixture
def grid(researcher, api):
    researcher.on("dialog", lambda dialog: dialog.accept())
    return Editor(researcher, api, design(sets=3))


def colleague_saves(grid, sets):
    contrast = grid.api.get(grid.url).json()["contrasts"][0]
    assert grid.api.patch(grid.url, json={"contrasts": [contrast | {"sets": sets}]}).status_code == 200


def type_in(grid, row, column, text):
    grid.cell(row, column).click()
    grid.page.keyboard.press("Control+a")
    grid.page.keyboard.type(text)


def sets_once_saved(grid):
    expect(grid.page.locator("#saved")).to_contain_text("Saved", timeout=20_000)
    return grid.api.get(grid.url).json()["contrasts"][0]["sets"]


def test_typing_stays_in_its_set_while_a_colleagues_changes_arrive(grid):
    colleague_saves(grid, [["T.", "U."], A, B, C])
    type_in(grid, 1, 0, "Who ")
    sets_once_saved(grid)
    grid.page.keyboard.type("left?")
    grid.page.keyboard.press("Tab")
    expect(grid.cell(0, 0)).to_contain_text("T.", timeout=20_000)
    expect(grid.page.get_by_role("button", name="Undo")).to_be_disabled()
    grid.page.keyboard.type("Left who?")
    assert sets_once_saved(grid) == [["T.", "U."], A, ["Who left?", "Left who?"], C]


def test_a_clash_outlasts_typing_and_reloading(grid):
    page = grid.page
    colleague_saves(grid, [["Theirs.", A[1]], B, C, ["T.", "U."]])
    type_in(grid, 0, 0, "Mine.")
    expect(page.locator("#clashes")).to_contain_text("Theirs.")
    type_in(grid, 1, 1, "More.")
    page.reload()
    page.get_by_label("Yours: Mine.").check()
    page.get_by_role("button", name="Save with these choices").click()
    assert sets_once_saved(grid) == [["Mine.", A[1]], [B[0], "More."], C, ["T.", "U."]]
    expect(page.locator("#clashes")).to_be_hidden()
    assert page.evaluate("localStorage.length") == 0


def test_a_save_whose_answer_was_lost_is_not_taken_for_a_colleagues(grid):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    grid.page.route(f"**{grid.url}", lose_the_answer)
    type_in(grid, 3, 0, "Who")
    expect(grid.page.locator("#saved")).to_contain_text("Not saved yet")
    grid.page.keyboard.type(" left?")
    grid.page.reload()
    grid.page.unroute(f"**{grid.url}")
    assert sets_once_saved(grid) == [A, B, C, ["Who left?", None]]


def test_one_tabs_save_keeps_another_tabs_unsaved_edits(grid):
    other = grid.page.context.new_page()
    other.goto(grid.page.url)
    other.route("**/api/experiments/**", lambda route: route.abort())
    other.get_by_role("gridcell").first.click()
    other.keyboard.press("Control+a")
    other.keyboard.type("Offline.")
    expect(other.locator("#saved")).to_contain_text("Not saved yet")
    other.close()
    type_in(grid, 2, 0, "Online.")
    sets_once_saved(grid)
    grid.page.reload()
    assert sets_once_saved(grid) == [["Offline.", A[1]], B, ["Online.", C[1]]]


def test_rewording_that_came_after_opening_becomes_a_correction(grid):
    grid.api.post(f"{grid.url}open/")
    type_in(grid, 0, 0, "Late.")
    grid.page.get_by_role("button", name="Save them as corrections").click()
    expect(grid.page.locator(".corrections li").first).to_contain_text("Late.")
    expect(grid.page.locator("#too-late")).to_be_hidden()


def test_a_set_that_came_after_opening_survives_a_reload_and_goes_to_a_new_draft(grid):
    page = grid.page
    grid.api.post(f"{grid.url}open/")
    type_in(grid, 3, 0, "Late.")
    page.reload()
    expect(page.locator("#too-late")).to_contain_text("Late.")
    expect(page.get_by_role("button", name="Save them as corrections")).to_be_hidden()
    page.get_by_role("button", name="Keep them in a new draft").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("(copy)")
    expect(grid.cell(3, 0)).to_contain_text("Late.")
    assert page.evaluate("localStorage.length") == 0


def test_replace_all_says_so_and_is_undone(grid):
    page = grid.page
    page.get_by_role("link", name="Import a file").click()
    page.get_by_label("File").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": as_csv(LONG).encode()}
    )
    expect(page.locator("#preview")).to_contain_text("Nothing that is in the draft is removed")
    page.get_by_label("Replace all").check()
    expect(page.locator("#preview")).to_contain_text("These replace the draft's 6 sentences")
    page.get_by_role("button", name="Import").dblclick()
    page.get_by_role("button", name="Put back").click()
    expect(grid.cell(0, 0)).to_contain_text(A[0])


def test_settings_asks_about_a_clash_and_unfolds_a_wrong_field(grid):
    page = grid.page
    page.get_by_role("link", name="Settings").click()
    grid.api.patch(grid.url, json={"title": "Theirs", "participants": 8})
    page.get_by_label("Your title").fill("Mine")
    page.get_by_text("Exclusion rules").click()
    (share := page.get_by_label("smaller share of comprehension")).fill("7")
    page.get_by_text("Exclusion rules").click()
    page.get_by_role("button", name="Save").click()
    expect(share).to_be_focused()
    share.fill("0.7")
    page.get_by_role("button", name="Save").click()
    page.get_by_label("Yours: Mine").check()
    page.get_by_role("button", name="Save with these choices").click()
    expect(page.get_by_text("The settings are saved")).to_be_visible()
    stored = grid.api.get(grid.url).json()
    assert (stored["title"], stored["participants"], stored["exclusion_rules"]["least_comprehension"]) == (
        "Mine",
        8,
        0.7,
    )
