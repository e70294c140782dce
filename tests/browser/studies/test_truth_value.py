"""Truth value: a picture and a sentence, two to five answer options by group, and a sample. Answers are simulated."""

import io
import random
from statistics import mean

from PIL import Image, ImageDraw
from playwright.sync_api import expect

from ..conftest import ready_trial
from . import steps

OPTIONS = {
    "two": ["Wrong", "Right"],
    "three": ["Wrong", "Neither", "Right"],
    "four": ["Wrong", "Kind of wrong", "Kind of right", "Right"],
    "five": ["Wrong", "Kind of wrong", "Neither", "Kind of right", "Right"],
}
COLOURS = ["red", "blue", "green", "orange", "purple", "brown", "pink", "yellow"]
COLOURED_DOTS = {"partial": 3, "full": 5}


def dots(colour, coloured):
    picture = Image.new("RGB", (1000, 600), "white")
    for dot in range(5):
        ImageDraw.Draw(picture).circle((140 + 180 * dot, 300), 70, colour if dot < coloured else "grey")
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


PICTURES = {f"{colour}-{scene}.png": dots(colour, n) for colour in COLOURS for scene, n in COLOURED_DOTS.items()}


def build(page):
    rows = [["item", "Quantifier", "Scene", "sentence", "picture"]]
    for number, colour in enumerate(COLOURS, 1):
        for quantifier in ("some", "all"):
            sentence = f"{quantifier.capitalize()} of the dots are {colour}."
            rows += [[number, quantifier, scene, sentence, f"{colour}-{scene}.png"] for scene in COLOURED_DOTS]
    steps.choose_file(page, rows, "yes-no", "latin-square")
    steps.look_at(page, "truth-import")
    steps.press(page, "Import")
    page.get_by_role("gridcell").first.wait_for()
    steps.upload_in_grid(page, "Images", PICTURES)
    steps.look_at(page, "truth-editor")

    steps.follow(page, "Outline")
    steps.follow(page, "Assign people to groups")
    page.get_by_label("Assigned groups").fill("\n".join(OPTIONS))
    steps.save_outline(page)
    for group, options in OPTIONS.items():
        if group == "two":
            steps.follow(page, "Edit main")
        else:
            steps.follow(page, "Add things to judge")
            page.get_by_role("group", name="What is judged").get_by_role("checkbox").first.check()
        page.get_by_label("Name of the part").fill(f"{group} options")
        page.get_by_label("Task", exact=True).select_option("Labelled options")
        page.get_by_label("Answer options").first.fill("\n".join(options))
        page.get_by_label("Question on each trial").fill("Is this right?")
        page.get_by_text("Sample, order and breaks").click()
        page.get_by_label("Trials for each participant").fill("4")
        page.get_by_text("Groups and balanced order").click()
        page.get_by_label("Who gets this part").select_option(group)
        steps.look_at(page, "truth-part")
        steps.save_outline(page)
    steps.work_out_sample(page, ratings=1, items=4, participants=32)
    return steps.open_survey(page, "truth")


def take_on_a_phone(phone, link):
    """Taps the last option each time. Gives the sentences that were seen."""
    phone.goto(link)
    phone.locator("#agree").wait_for()
    steps.look_at(phone, "truth-welcome")
    phone.locator("#agree").tap()
    seen = []
    for _ in range(4):
        seen += ready_trial(phone)
        expect(phone.locator("#stimulus img")).to_have_js_property("naturalWidth", 1000)
        assert phone.locator("#control bdi").all_inner_texts() in OPTIONS.values()
        steps.look_at(phone, "truth-trial")
        phone.locator("#control button").last.tap()
    steps.shows(phone, "All your answers are saved")
    return seen


def test_truth_value(researcher, new_page, site):
    link = build(steps.patient(researcher))
    seen = take_on_a_phone(steps.patient(new_page(**steps.PHONE)), link)

    crowd = steps.Crowd(site, link, PICTURES)
    generator = random.Random(1)

    def judge(trial):
        options = OPTIONS[trial["part"].split()[0]]
        is_apt = trial["sentences"][0].startswith("All") == ("full" in crowd.recognise(trial["image"][0]))
        if generator.random() < 0.15:
            return {"value": generator.randrange(len(options))}
        return {"value": options.index("Right" if is_apt else "Wrong")}

    crowd.finish(crowd.start_together(31), judge)
    rows = steps.judgments(researcher)
    assert [(row["sentence"], row["response"]) for row in rows[:4]] == [(sentence, "Right") for sentence in seen]
    for row in rows:
        assert row["part"] == f"{row['assigned_group']} options"
        assert row["response"] in OPTIONS[row["assigned_group"]]
        assert row["image"] == f"{COLOURS[int(row['set']) - 1]}-{row['Scene']}.png"
    assert len({(row["participant"], row["Quantifier"], row["Scene"]) for row in rows}) == len(rows) == 32 * 4
    for group in OPTIONS:
        counts = steps.times_judged([row for row in rows if row["assigned_group"] == group], "sentence_id")
        assert list(counts.values()) == [1] * 32

    results = steps.results(researcher, "truth")
    expect(results).to_contain_text("Some of the dots are red. [red-partial.png]")
    expect(results).to_contain_text("Each item came with an image.")
    for group in OPTIONS:
        expect(results).to_contain_text(f"Only the group “{group}” had “{group} options”")

    def wrong(quantifier):
        cell = ("two", quantifier, "partial")
        own = [row for row in rows if (row["assigned_group"], row["Quantifier"], row["Scene"]) == cell]
        return mean(row["response"] == "Wrong" for row in own)

    finding = f"the share of “Wrong” from {wrong('some'):.0%} to {wrong('all'):.0%} when Scene was “partial”"
    expect(results.locator(".verdict").first).to_contain_text(finding)

    steps.reopen_archive(researcher)
    assert steps.stored_files(researcher) == PICTURES
    assert steps.undated(steps.judgments(researcher)) == steps.undated(rows)
