"""Sign language: video, a context for 3 s, acceptability, confidence and a comment. Answers are simulated."""

import random
from statistics import mean

from playwright.sync_api import expect

from ...encoders import video
from ..conftest import begin, ready_trial
from ..taking import go_on, type_answer
from . import steps

NAMES = [f"{number}{letter}.webm" for number in range(1, 5) for letter in "abcd"]
LETTERS = {("SVO", "raised"): "a", ("SVO", "neutral"): "b", ("OSV", "raised"): "c", ("OSV", "neutral"): "d"}
COMMENTS = ["The brows rise late, I think.", "", "", ""]


def clip(name):
    return video(f"-c:v libvpx -an -t 0.4 -metadata title={name} -f webm")


def build(page):
    page.get_by_role("link", name="Rating scale").click()
    page.get_by_label("Factor 1", exact=True).fill("Order")
    page.get_by_label("Levels of factor 1").fill("SVO, OSV")
    page.get_by_label("Factor 2", exact=True).fill("Brows")
    page.get_by_label("Levels of factor 2").fill("raised, neutral")
    page.get_by_text("Title, scale, language and participants").click()
    page.get_by_label("Who judges what").select_option("latin-square")
    steps.press(page, "continue in the full editor")
    page.get_by_role("gridcell").first.wait_for()
    page.get_by_role("button", name="Predict that OSV, neutral is worse").click()
    steps.upload_in_grid(page, "Videos", {name: clip(name) for name in NAMES})
    steps.look_at(page, "sign-videos")
    page.get_by_label("What the grid edits").select_option("context")
    steps.paste_in_grid(page, steps.as_table([f"A friend asks about picture {number}."] * 4 for number in range(1, 5)))
    steps.reword(page, "You will watch a signer.", "How natural is this signing?")

    steps.follow(page, "Outline")
    steps.follow(page, "Edit main")
    page.get_by_text("Add a picture, video or sound").click()
    page.get_by_label("Upload a file").set_input_files(
        steps.as_uploads({"instructions.webm": clip("instructions.webm")})
    )
    expect(page.get_by_label("Introduction")).to_have_value("![](instructions.webm)\n", timeout=steps.PATIENCE_MS)
    page.get_by_text("Timing and display").click()
    page.get_by_label("Context alone").fill("3000")
    page.get_by_text("Further questions on each trial").click()
    confidence = page.get_by_role("group", name="Further question 1")
    confidence.get_by_label("Its wording").fill("How sure are you?")
    confidence.get_by_label("Its kind of answer").select_option("Rating scale")
    confidence.get_by_label("Points on the scale").fill("5")
    confidence.get_by_label("Its column name").fill("confidence")
    comment = page.get_by_role("group", name="Further question 2")
    comment.get_by_label("Its wording").fill("Any comment?")
    comment.get_by_label("Its kind of answer").select_option("Typed text")
    comment.get_by_label("Its column name").fill("comment")
    comment.get_by_label("It can be left unanswered").check()
    steps.look_at(page, "sign-part")
    steps.save_outline(page)
    return steps.open_survey(page, "sign")


def take(page, link):
    begin(page, link)
    expect(page.locator("#screen video")).to_have_js_property("videoWidth", 160, timeout=steps.PATIENCE_MS)
    steps.look_at(page, "sign-intro")
    go_on(page)
    for comment in COMMENTS:
        ready_trial(page)
        expect(page.locator("#stimulus video")).to_have_js_property("ended", True)
        expect(page.locator("#stimulus")).not_to_contain_text("A friend asks")
        steps.look_at(page, "sign-trial")
        page.keyboard.press("6")
        steps.shows(page, "How sure are you?")
        ready_trial(page)
        expect(page.locator("#control")).not_to_contain_text("natural")
        page.keyboard.press("4")
        steps.shows(page, "Any comment?")
        steps.look_at(page, "sign-comment")
        if comment:
            type_answer(page, comment)
        else:
            page.get_by_role("button", name="Skip").click()
    steps.shows(page, "All your answers are saved")


def test_sign_language(researcher, new_page, site, tmp_path):
    link = build(steps.patient(researcher))
    take(steps.patient(new_page()), link)

    files = {name: clip(name) for name in [*NAMES, "instructions.webm"]}
    crowd = steps.Crowd(site, link, files)
    generator = random.Random(1)

    def rate(trial):
        is_bad = crowd.recognise(trial["video"][0]).endswith("d.webm")
        rating = generator.randint(1, 3) if is_bad else generator.randint(5, 7)
        return {"value": rating, "replies": {"confidence": generator.randint(3, 5)}}

    crowd.finish(crowd.start_together(23), rate)
    rows = steps.judgments(researcher)
    for row, comment in zip(rows[:4], COMMENTS, strict=True):
        assert (row["response"], row["reply_confidence"], row["reply_comment"]) == ("6", "4", comment)
        assert float(row["context_ms"]) > 2900  # A busy machine can only make it longer.
    for row in rows:
        assert row["video"] == f"{row['set']}{LETTERS[row['Order'], row['Brows']]}.webm"
        assert row["context"] == f"A friend asks about picture {row['set']}."
    assert steps.times_judged(rows, "video") == dict.fromkeys(NAMES, 6)

    results = steps.results(researcher, "sign")
    expect(results.locator(".verdict.main")).to_contain_text("Order × Brows · As predicted")
    worst = mean(int(row["response"]) for row in rows if row["video"].endswith("d.webm"))
    expect(results.locator(".example-set .mean").last).to_have_text(f"{worst:.2f}")

    steps.reopen_archive(researcher)
    with steps.restored_backup(site, tmp_path, researcher):
        # This is the archive's copy, so the files have come through both.
        assert steps.stored_files(researcher) == files
        assert [row["response"] for row in steps.judgments(researcher)] == [row["response"] for row in rows]
        steps.follow(researcher, "Preview")
        researcher.locator("#agree").click()
        instructions = researcher.locator("#screen video")
        expect(instructions).to_have_js_property("videoWidth", 160, timeout=steps.PATIENCE_MS)
