"""A researcher's steps through the pages of analyses, and through R."""

import io
import re
import subprocess

import pandas as pd
from playwright.sync_api import expect

from ...analysis.real_r import has_r
from ...requirements import needs
from ..studies.drafts import keep_picture

FITTING = 180_000  # The first fit may have to compile.


def post(page, url, document=None):
    token = next(cookie["value"] for cookie in page.context.cookies() if "csrf" in cookie["name"])
    response = page.request.post(url, data=document, headers={"X-CSRFToken": token})
    assert response.ok, response.text()
    return response.json()


def new_draft(page, document):
    return post(page, "/api/experiments/", document)["id"]


def open_survey(page, pk):
    post(page, f"/api/experiments/{pk}/open/")


def start_analysis(page, pk, kind, name):
    page.goto(f"/experiments/{pk}/analyses/")
    page.get_by_role("link", name=f"Add one with {kind}").click()
    page.get_by_label("Name", exact=True).fill(name)


def show_analysis(page, pk, name):
    page.goto(f"/experiments/{pk}/analyses/")
    page.get_by_role("link", name=name, exact=True).click()
    return results(page)


def save(page):
    keep_picture(page, f"{page.get_by_label('Name', exact=True).input_value()}-form")
    page.get_by_role("button", name="Save and r").click()
    return results(page)


def results(page):
    page.locator("#results, .notice.error").first.wait_for(timeout=FITTING)
    expect(page.get_by_role("heading", name="Take it away")).to_be_visible()
    keep_picture(page, page.locator(".recipe-name bdi").inner_text())
    return page.locator("#results")


def verdict(page, subject):
    heading = page.locator(".eyebrow", has_text=re.compile(f"^{re.escape(subject)} ·"))
    return page.locator(".verdict").filter(has=heading)


def expect_verdict(page, subject, label):
    expect(verdict(page, subject).locator(".eyebrow strong")).to_have_text(label)


def evidence(page, subject):
    return verdict(page, subject).locator(".evidence").inner_text()


def size_of(page, subject):
    return numbers(evidence(page, subject).split(" is ")[-1])[0]


def interval_of(page, subject):
    return numbers(evidence(page, subject).split("95% interval")[1])[:2]


def table(page, caption):
    """The last with exactly this text in its caption, as a data frame of its cells' texts."""
    found = page.locator("table").filter(has=page.locator("caption", has_text=re.compile(re.escape(caption)))).last
    rows = found.evaluate("table => [...table.rows].map(row => [...row.cells].map(cell => cell.textContent))")
    return pd.DataFrame(rows[1:], columns=rows[0])


def numbers(text):
    """Of a sentence, or of a table's column."""
    joined = text if isinstance(text, str) else " ".join(text)
    return [float(number) for number in re.findall(r"-?\d*\.?\d+", joined.replace("−", "-").replace(",", ""))]


def run_in_r(page, folder, expression):
    """Runs the page's script on the page's CSV. Gives a table that R makes of what the script left."""
    needs(has_r(), "needs R with lmerTest, ordinal and emmeans")
    for link in ("Download CSV", "R script"):
        with page.expect_download() as started:
            page.get_by_role("link", name=link).click()
        script = folder / started.value.suggested_filename
        started.value.save_as(script)
    commands = f"invisible(capture.output(source('{script.name}'))); write.csv({expression})"
    ended = subprocess.run(["Rscript", "-e", commands], cwd=folder, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return pd.read_csv(io.StringIO(ended.stdout), index_col=0)
