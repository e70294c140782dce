"""Building a study of sentences through the pages, and filling it. The sentences are model-written."""

import re
from pathlib import Path

from playwright.sync_api import expect

from ...studies import Survey
from ..test_every_page import PICTURES
from ..test_main_job import ANALYSIS_MS

NAMES = ["Ann", "Bill", "Cleo", "Dan", "Eve", "Fred", "Gail", "Hugo", "Iris", "Jack"]
NAMES += ["Kate", "Leo", "Mia", "Ned", "Olga", "Paul", "Rita", "Sam", "Tess", "Vic"]
PATIENCE_MS = 60_000


def keep_picture(page, name):
    """With TEST_SCREENSHOTS=FOLDER, at the widths of a laptop and a phone."""
    if not PICTURES:
        return
    size = page.viewport_size
    for width in (1150, 375):
        page.set_viewport_size({"width": width, "height": 640})
        page.screenshot(path=Path(PICTURES, f"{name}-{width}.png"), full_page=True)
    page.set_viewport_size(size)


class Draft:
    """An experiment that a researcher builds through the pages."""

    def __init__(self, page, title):
        self.page = page
        self.title = title
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    def keep_picture(self, name):
        keep_picture(self.page, f"{self.title}-{name}")

    def start(self, task, sets, factors, fields):
        """Pastes a row for each set, as from a spreadsheet, and has people judge one sentence of each."""
        page = self.page
        page.get_by_role("link", name=task).click()
        page.get_by_label("Sets of sentences").fill("\n".join("\t".join(sentences) for sentences in sets))
        for number, (name, levels) in enumerate(factors.items(), 1):
            page.get_by_label(f"Factor {number}", exact=True).fill(name)
            page.get_by_label(f"Levels of factor {number}").fill(", ".join(levels))
        page.locator("summary", has_text="Title").click()
        page.get_by_label("Who judges what").select_option("latin-square")
        self.fill({"Your title": self.title, **fields})
        expect(page.locator("#reading")).to_contain_text(f"{fields['Participants']} participants", timeout=PATIENCE_MS)
        self.keep_picture("paste")
        page.get_by_role("button", name="Save and preview").click()

    def go_to(self, tab):
        self.page.get_by_role("navigation", name="Experiment").get_by_role("link", name=tab).click()
        self.page.wait_for_load_state()

    def follow(self, link):
        self.page.get_by_role("link", name=link, exact=True).click()
        self.page.wait_for_load_state()

    def paste(self, lines, column=0):
        """Into the first row of the grid."""
        self.page.get_by_role("row").nth(1).get_by_role("gridcell").nth(column).click()
        self.page.evaluate("text => navigator.clipboard.writeText(text)", "\n".join(lines))
        with self.page.expect_response(lambda response: response.request.method in ("PUT", "PATCH")):
            self.page.keyboard.press("Control+v")
        expect(self.page.locator("#saved")).to_have_text("Saved", timeout=PATIENCE_MS)

    def paste_sheet(self, sheet, lines):
        self.page.locator("#sheets").get_by_role("button", name=sheet).click()
        self.paste(lines)
        self.keep_picture(sheet)

    def fill(self, fields, within=None):
        """Each field is found by the start of its label, and is unfolded first if need be."""
        for label, value in fields.items():
            field = (within or self.page.locator("main")).get_by_label(re.compile(f"^\\s*{re.escape(label)}")).first
            fold = field.locator("xpath=ancestor::details[not(@open)]/summary")
            if fold.count():
                fold.click()
            if isinstance(value, bool):
                field.set_checked(value)
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(label=value)
            else:
                field.fill(str(value))

    def edit(self, link, fields, questions=()):
        """Fills in and saves one of the outline's forms."""
        self.follow(link)
        self.fill(fields, self.page.locator("#editing"))
        for number, question in enumerate(questions, 1):
            self.fill(question, self.page.get_by_role("group", name=f"New question {number}"))
        self.keep_picture(link)
        self.page.get_by_role("button", name="Save", exact=True).click()
        self.page.get_by_text("The outline is saved.").wait_for()

    def open(self, site):
        self.keep_picture("outline")
        self.go_to("Overview")
        self.keep_picture("draft")
        self.page.get_by_role("button", name="Open the survey").click()
        link = self.page.get_by_label("Survey link").input_value()
        self.keep_picture("open")
        return OpenSurvey(site, link)

    def results(self):
        self.go_to("Participants")
        self.keep_picture("participants")
        self.go_to("Results")
        results = self.page.locator("#results")
        results.wait_for(timeout=ANALYSIS_MS)
        self.keep_picture("results")
        return results


class OpenSurvey(Survey):
    """One that was opened on its page, and whose remaining places are filled with simulated answers."""

    def __init__(self, site, link):
        self.visitor = site.visitor
        self.link = link
        self.slug = link.rstrip("/").rpartition("/")[2]

    def simulate(self, judge, background=None):
        """`judge` gives what is sent for a trial. Each page takes what it asks for from `background`."""
        started = self.start(background=background or {})
        assert started.status_code == 201, started.text
        session = started.json()
        # So that the noise in simulated answers does not depend on how the trials were shuffled.
        trials = sorted(session["trials"], key=lambda trial: (trial["part"], trial["sentences"]))
        answers = {trial["position"]: judge(trial) for trial in trials}
        answers |= {part["position"]: {"background": background} for part in session["parts"] if "questions" in part}
        for position, answer in answers.items():
            stored = self.visitor.put(f"/api/participants/{session['token']}/answers/{position}/", json=answer)
            assert stored.status_code == 200, stored.text


def rating(generator, mean, spread, lowest, highest):
    value = round(generator.gauss(mean, spread))
    return {"value": min(max(value, lowest), highest), "rt_ms": generator.randint(700, 2500)}


def slider_trial(page):
    """Waits for a slider that has not been moved, and returns the sentence above it."""
    page.locator("#trial:not(.showing) #slider[data-answer='']:visible").wait_for()
    return page.locator("#stimulus .sentence").inner_text()


def press_enter(page):
    """Once the page takes it."""
    page.locator("[data-keys~=enter][aria-disabled=false]:visible").wait_for()
    page.keyboard.press("Enter")


def by_participant(rows):
    people = {}
    for row in rows:
        people.setdefault(row["participant"], []).append(row)
    return list(people.values())
