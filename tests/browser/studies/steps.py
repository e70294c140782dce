"""Steps shared by the studies with pictures, sound, video and large pools. TEST_SCREENSHOTS=FOLDER keeps pictures."""

import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import expect

from ...server import Server
from ...studies import csv_rows
from ..conftest import PASSWORD

PATIENCE_MS = 180_000
PICTURES = os.environ.get("TEST_SCREENSHOTS")
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


def patient(page):
    page.context.set_default_timeout(PATIENCE_MS)
    return page


def shows(page, text):
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible(timeout=PATIENCE_MS)


def look_at(page, name):
    """Checks that the page fits a laptop and a phone."""
    size = page.viewport_size
    for width in (1150, 375):
        page.set_viewport_size({"width": width, "height": size["height"]})
        if PICTURES:
            page.screenshot(path=Path(PICTURES, f"{name}-{width}.png"), full_page=True)
            Path(PICTURES, f"{name}.txt").write_text(page.locator("body").inner_text())
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
    page.set_viewport_size(size)


def as_table(rows, separator="\t"):
    return "\n".join(separator.join(map(str, row)) for row in rows)


def as_uploads(files):
    return [{"name": name, "mimeType": "application/octet-stream", "buffer": files[name]} for name in files]


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_load_state()


def choose_file(page, rows, task, distribution="all"):
    page.get_by_role("link", name="From a file").click()
    page.wait_for_load_state()
    page.get_by_label("Task").select_option(task)
    page.get_by_label("Who judges what").select_option(distribution)
    page.get_by_label("File", exact=True).set_input_files(as_uploads({"study.csv": as_table(rows, ",").encode()}))
    shows(page, "How the columns are read")


def paste(page, field, text):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    field.click()
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+v")


def paste_in_grid(page, text):
    paste(page, page.locator("#grid [role=gridcell]").first, text)
    wait_until_saved(page)


def wait_until_saved(page):
    expect(page.locator("#saved")).to_have_text("Saved", timeout=PATIENCE_MS)


def upload_in_grid(page, layer, files):
    page.get_by_label("What the grid edits").select_option(label=layer)
    page.locator("#upload input").set_input_files(as_uploads(files))
    expect(page.locator("#upload-report")).to_contain_text(f"Uploaded {len(files)}", timeout=PATIENCE_MS)
    expect(page.locator("#upload input")).to_be_enabled(timeout=PATIENCE_MS)
    wait_until_saved(page)


def save_outline(page):
    press(page, "Save")
    shows(page, "The outline is saved.")


def work_out_sample(page, ratings, items, participants):
    follow(page, "Work out a sample")
    page.get_by_label("Ratings an item").fill(str(ratings))
    page.get_by_label("Items a person").fill(str(items))
    press(page, "Work it out")
    shows(page, f"That takes {participants} participants")
    look_at(page, f"sample-of-{items}")
    press(page, "Use these numbers")
    shows(page, "The outline is saved.")


def open_survey(page, name):
    """Gives the link for participants."""
    look_at(page, f"{name}-outline")
    follow(page, "Overview")
    look_at(page, f"{name}-draft")
    press(page, "Open the survey")
    return page.get_by_label("Survey link").input_value()


def download(page, name):
    with page.expect_download(timeout=PATIENCE_MS) as started:
        page.get_by_role("link", name=name, exact=True).click()
    return started.value.path().read_bytes()


def judgments(page):
    follow(page, "Overview")
    return csv_rows(download(page, "Download CSV"))


def results(page, name):
    follow(page, "Results")
    page.locator("#results").wait_for(timeout=PATIENCE_MS)
    look_at(page, f"{name}-results")
    if PICTURES:
        Path(PICTURES, f"{name}-all.txt").write_text(page.locator("#results").text_content())
    return page.locator("#results")


def reword(page, instructions, prompt):
    follow(page, "Overview")
    follow(page, "Reword the instructions")
    page.locator("#id_text_instructions_likert").fill(instructions)
    page.locator("#id_text_prompt_likert").fill(prompt)
    page.get_by_role("button", name="Save").first.click()
    page.wait_for_load_state()


def stored_files(page):
    """Of the experiment whose overview is on show."""
    address = urljoin(page.url, f"/api{urlsplit(page.url).path}recordings/")
    stored = {one["name"]: one["key"] for one in page.request.get(address).json()}
    return {name: page.request.get(f"{address}{key}/").body() for name, key in stored.items()}


def reopen_archive(page):
    """From the results page to the overview of a copy."""
    archive = download(page, "Archive for deposit")
    page.goto("/")
    page.get_by_text("Open an archive").click()
    page.get_by_label("A MiniJudge archive").set_input_files(as_uploads({"archive.zip": archive}))
    press(page, "Open")
    follow(page, "Overview")


@contextmanager
def restored_backup(site, folder, page):
    """Takes the page from an experiment's overview to the same one on a new site."""
    path = urlsplit(page.url).path
    backup = site.run("backup", str(folder / "backup.zip"))
    assert backup.returncode == 0, backup.stderr
    with Server(folder) as other:
        restored = other.run("restore", str(folder / "backup.zip"))
        assert (restored.returncode, restored.stderr) == (0, "")
        page.goto(other.start().url + path)
        page.get_by_label("Email").fill("linguist@example.org")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        press(page, "Sign in")
        yield
        page.close()


def undated(rows):
    """As an archive keeps them."""
    return [row | {"answered_at": ""} for row in rows]


def times_judged(rows, column):
    return Counter(row[column] for row in rows if row["status"] == "complete")


def spread(counts, size):
    """Between the most and the least judged of `size` items."""
    fewest = min(counts.values()) if len(counts) == size else 0
    return max(counts.values()) - fewest


class Crowd:
    """Simulated participants, who use the routes that the survey page uses."""

    def __init__(self, site, link, files=None):
        self.client = site.visitor
        self.file_names = {content: name for name, content in (files or {}).items()}
        self.names_by_key = {}
        self.start_url = f"/api/surveys/{link.split('/')[-2]}/participants/"

    def recognise(self, url):
        """A file's name is never sent, so it is known by its content."""
        key = url.split("/")[-2]
        if key not in self.names_by_key:
            self.names_by_key[key] = self.file_names[self.client.get(url).content]
        return self.names_by_key[key]

    def try_to_start(self):
        return self.client.post(self.start_url, json={"consent": True})

    def start_together(self, people):
        with ThreadPoolExecutor(8) as pool:
            replies = [pool.submit(self.try_to_start) for _ in range(people)]
        return [reply.result().raise_for_status().json() for reply in replies]

    def finish(self, sessions, answer_to):
        """The answers are made up in order, so that a seeded `answer_to` needs no lock."""
        answers = {
            session["token"]: {trial["position"]: answer_to(trial) for trial in session["trials"]}
            for session in sessions
        }

        def send(token):
            for position, answer in answers[token].items():
                url = f"/api/participants/{token}/answers/{position}/"
                self.client.put(url, json={"rt_ms": 2000, **answer}).raise_for_status()

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(send, answers))

    def withdraw(self, sessions):
        for session in sessions:
            self.client.delete(f"/api/participants/{session['token']}/").raise_for_status()
