"""Wordlikeness, in Arabic: a sound check, then 50 of 600 spoken nonce words. Scores and answers are simulated."""

import io
import math
import random
import wave
from itertools import product
from statistics import correlation, mean

from playwright.sync_api import expect

from ..conftest import ready_trial
from . import steps

WORDS = ["a".join(root) for root in product("bdfghjklmn", "bdfghjklmn", "qrstwz")]
BIGRAMS = {f"{word}.wav": round(-8 + number / 100, 2) for number, word in enumerate(WORDS)}

# Model-written: “You will hear made-up words” and “Could this be an Arabic word?”
INSTRUCTIONS = "ستسمع كلمات مخترعة."
PROMPT = "هل يمكن أن تكون هذه كلمة عربية؟"
KEYED_RATINGS = [str(1 + trial % 7) for trial in range(50)]


def tone(hertz):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(128 + round(99 * math.sin(math.tau * hertz * n / 8000)) for n in range(400)))
    return file.getvalue()


RECORDINGS = {name: tone(200 + number) for number, name in enumerate(BIGRAMS)}


def build(page):
    page.get_by_text("or a list of items").click()
    steps.follow(page, "Paste a list of items")
    steps.paste(page, page.get_by_label("Words or sentences"), steps.as_table([("audio", "bigram"), *BIGRAMS.items()]))
    page.get_by_text("Title, language and participants").click()
    page.get_by_label("Language code").fill("ar")
    steps.shows(page, "600 items, with the attribute bigram")
    steps.look_at(page, "words-paste")
    steps.press(page, "Save and preview")
    steps.look_at(page, "words-before-upload")
    steps.follow(page, "Sentences")
    page.get_by_role("gridcell").first.wait_for()
    steps.upload_in_grid(page, "Recordings", RECORDINGS)
    steps.look_at(page, "words-editor")
    steps.reword(page, INSTRUCTIONS, PROMPT)
    steps.follow(page, "Outline")
    steps.work_out_sample(page, ratings=3, items=50, participants=36)
    return steps.open_survey(page, "words")


def take_in_arabic(page, link):
    page.goto(link)
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    steps.shows(page, INSTRUCTIONS)
    expect(page.locator("#agree")).to_be_disabled()
    steps.look_at(page, "words-welcome")
    page.locator("#test-tone").click()
    page.locator("#agree").click()
    ready_trial(page)
    expect(page.locator("#prompt")).to_have_text(PROMPT)
    steps.look_at(page, "words-trial")
    for rating in KEYED_RATINGS:
        ready_trial(page)
        page.keyboard.press(rating)
    page.locator("#finished").wait_for()


def test_wordlikeness(researcher, new_page, site):
    link = build(steps.patient(researcher))
    take_in_arabic(steps.patient(new_page()), link)

    crowd = steps.Crowd(site, link, RECORDINGS)
    generator = random.Random(1)

    def rate(trial):
        bigram = BIGRAMS[crowd.recognise(trial["audio"][0])]
        return {"value": min(7, max(1, round(generator.gauss(9 + bigram, 1))))}

    crowd.finish(crowd.start_together(16), rate)
    assert steps.spread(steps.times_judged(steps.judgments(researcher), "audio"), 600) == 1
    sessions = crowd.start_together(19)
    crowd.withdraw(sessions[::4])
    del sessions[::4]
    crowd.finish(sessions + crowd.start_together(5), rate)

    rows = steps.judgments(researcher)
    assert [row["response"] for row in rows[:50]] == KEYED_RATINGS
    assert steps.times_judged(rows, "audio") == dict.fromkeys(BIGRAMS, 3)
    assert len({(row["participant"], row["audio"]) for row in rows}) == 36 * 50
    assert all(float(row["bigram"]) == BIGRAMS[row["audio"]] for row in rows)

    ratings = {name: [] for name in BIGRAMS}
    for row in rows:
        ratings[row["audio"]].append(int(row["response"]))
    pearson = correlation(list(BIGRAMS.values()), [mean(own) for own in ratings.values()])
    results = steps.results(researcher, "words")
    expect(results).to_contain_text("36 participants judged 600 items, with 3 answers for each")
    expect(results).to_contain_text("The reliability of the items' means")
    expect(results).to_contain_text(f"r = {pearson:.2f}".replace("0.", "."))
