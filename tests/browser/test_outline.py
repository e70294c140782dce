"""The outline, used as a researcher would."""

from playwright.sync_api import expect

from ..studies import WAVE
from .test_every_page import inspect as inspect


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("The outline is saved.")).to_be_visible()


def test_a_starting_point_and_its_forms(inspect, researcher):
    page = researcher
    page.get_by_text("Start from a ready-made study").click()
    inspect(page, "starting-points")
    page.get_by_role("button", name="Start from Satiation").dblclick()
    inspect(page, "outline", shows=".steps")
    outline = page.url
    for name in ("Edit Pre-test", "Add a questionnaire", "Ask a question that defines groups", "Change the task"):
        page.get_by_role("link", name=name).click()
        inspect(page, f"outline-{name.split()[-1]}", shows="#editing")
        page.get_by_role("link", name="Cancel").click()
    page.get_by_role("button", name="Move down Practice").click()
    expect(page.locator(".steps .summary").nth(1)).to_contain_text("Practice: 4 practice items")
    page.get_by_role("link", name="Change the assigned groups").click()
    page.get_by_label("Assigned groups").fill("one")
    page.get_by_role("button", name="Save").click()
    inspect(page, "outline-error", shows=".error")
    page.goto("/")
    expect(page.locator(f'a[href="/experiments/{outline.split("/")[-3]}/"]')).to_have_count(1)
    expect(page.get_by_role("link", name="Satiation (model-written")).to_have_count(1)


def test_a_list_of_items_gains_parts_a_sample_and_groups(inspect, researcher):
    page = researcher
    page.goto("/start/items/")
    page.get_by_label("Words or sentences").fill("word\tonset\n" + "\n".join(f"blick{n}\tbl" for n in range(40)))
    expect(page.get_by_text("40 items, with the attribute onset")).to_be_visible()
    inspect(page, "new-items")
    page.get_by_role("button", name="Save and preview").click()
    inspect(page, "items-overview", shows=".tabs")
    page.get_by_role("link", name="Outline").click()

    page.get_by_role("link", name="Edit main").click()
    page.get_by_text("Add a picture, video or sound").click()
    upload = page.get_by_label("Upload a file")
    upload.set_input_files({"name": "notes.wav", "mimeType": "audio/wav", "buffer": b"not a sound"})
    expect(page.locator("#upload-status")).to_contain_text("notes.wav is not")
    upload.set_input_files({"name": "my (own) tone.wav", "mimeType": "audio/wav", "buffer": WAVE})
    expect(page.get_by_label("Introduction")).to_have_value("![](<my (own) tone.wav>)\n")
    expect(page.get_by_label("Answer options").first).to_be_hidden()
    page.get_by_label("Task", exact=True).select_option("Labelled options")
    page.get_by_label("Answer options").first.fill("Yes\nPerhaps\nNo")
    page.get_by_label("Question on each trial").fill("Can a word start with ")
    page.get_by_role("button", name="{onset}").click()
    page.get_by_text("Timing and display").click()
    expect(page.get_by_label("Time for each word")).to_be_hidden()
    page.get_by_label("How a sentence is shown").select_option("words")
    page.get_by_label("Time for each word").fill("300")
    page.get_by_text("Further questions on each trial").click()
    second = page.get_by_role("group", name="Further question 2")
    expect(second).to_be_hidden()
    page.get_by_role("group", name="Further question 1").get_by_label("Its wording").fill("Are you sure?")
    second.get_by_label("Its wording").fill("Any comment?")
    second.get_by_label("Its kind of answer").select_option("Typed text")
    second.get_by_label("It can be left unanswered").check()
    inspect(page, "outline-part")
    save(page)
    for told in ("with my (own) tone.wav", "start with {onset}", "300 ms a word", "(given a typed answer, optional)"):
        expect(page.locator(".steps")).to_contain_text(told)

    page.get_by_role("link", name="Add a questionnaire").click()
    page.get_by_label("Have you studied linguistics?").check()
    new = page.get_by_role("group", name="New question 1")
    new.get_by_label("Wording").fill("How old are you?")
    new.get_by_label("Kind of answer").select_option("Number")
    save(page)
    expect(page.locator(".steps")).to_contain_text("Questionnaire: a page of 2 questions")

    page.get_by_role("link", name="Ask a question that defines groups").click()
    page.get_by_label("Wording").fill("First language?")
    page.get_by_label("Options").fill("Korean; Spanish")
    page.get_by_label("Quotas").fill("12")
    save(page)
    page.get_by_role("link", name="Work out a sample").click()
    page.get_by_label("Items a person").fill("20")
    page.get_by_role("button", name="Work it out").click()
    expect(page.get_by_text("That takes 40 participants, with a quota of 20")).to_be_visible()
    inspect(page, "outline-sample")
    page.get_by_role("button", name="Use these numbers").click()
    expect(page.locator(".steps")).to_contain_text("20 of the 40 items")
    inspect(page, "outline-items")
