"""Making an analysis on the pages, reading its numbers there, and running its download in R."""

import json
import os
import re
import subprocess
from pathlib import Path

from ...analysis.real_r import has_r
from ...requirements import needs
from ..studies import steps

NO_CLAIM = ("Not settled", "Negligible")


def open_results(page, survey, name):
    steps.patient(page).goto(f"/experiments/{survey.id}/results/")
    return finished_results(page, name)


def finished_results(page, name):
    page.locator("#results, .notice.error").first.wait_for()
    steps.look_at(page, name)
    assert page.locator("#results").count(), page.locator("main").inner_text()
    if steps.PICTURES:
        Path(steps.PICTURES, f"{name}-all.txt").write_text(page.locator("#results").text_content())
    return page.locator("#results")


def new_analysis(page, name, way):
    """From any results page. The way is “menus” or “a formula”."""
    page.get_by_role("link", name=re.compile("Analyse it your own way|All analyses")).click()
    page.get_by_role("link", name=f"Add one with {way}").click()
    page.wait_for_load_state()
    page.get_by_label("Name", exact=True).fill(name)


def choose_response(page, column):
    """The form is then drawn again."""
    menu = page.get_by_label("The response", exact=True)
    menu.evaluate("menu => menu.dataset.old = ''")
    menu.select_option(column)
    page.locator("[data-old]").wait_for(state="detached")


def save_and_run(page, name):
    steps.look_at(page, f"{name}-form")
    steps.press(page, "Save and run")
    return finished_results(page, name)


def verdicts(results):
    """Each subject's label."""
    return dict(line.rsplit(" · ", 1) for line in results.locator(".verdict .eyebrow").all_text_contents())


def verdict_on(results, subject):
    eyebrow = results.page.locator(".eyebrow", has_text=re.compile(f"^{re.escape(subject)} · "))
    return results.locator(".verdict").filter(has=eyebrow)


def size_of(results, subject):
    """The estimate in the line under its verdict."""
    return number(verdict_on(results, subject).locator(".evidence").inner_text().partition(" is ")[2])


def coefficients(results):
    return {row["Term"]: number(row["Estimate"]) for row in table(results, "^Coefficients$")}


def table(results, caption):
    """Its rows, each by heading, whether or not it is unfolded."""
    found = results.locator(f"table:has(caption:text-matches({json.dumps(caption)}))").first
    read = "table => [...table.rows].map(row => [...row.cells].map(cell => cell.textContent))"
    header, *rows = found.evaluate(read)
    return [dict(zip(header, row, strict=True)) for row in rows]


def number(text):
    """The first in the text."""
    return float(re.search(r"-?\d*\.?\d+", text.replace("−", "-").replace(",", ""))[0])


def coefficients_in_r(page, folder):
    """Of a formula's model."""
    return in_r(page, folder, "as.list(coef(summary(model))[, 1])")


def in_r(page, folder, expression):
    """Runs the page's script on the page's CSV, under the names that they are given. Then evaluates the expression."""
    needs(has_r(), "needs R with lmerTest, ordinal and emmeans")
    names = []
    for link in ("R script", "Download CSV"):
        with page.expect_download() as started:
            page.get_by_role("link", name=link, exact=True).click()
        names.append(started.value.suggested_filename)
        started.value.save_as(folder / names[-1])
    commands = f"source('{names[0]}'); jsonlite::write_json({expression}, 'found.json', digits = NA, auto_unbox = TRUE)"
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    ended = subprocess.run(["Rscript", "-e", commands], cwd=folder, capture_output=True, text=True, env=environment)
    assert ended.returncode == 0, ended.stderr
    return json.loads((folder / "found.json").read_text())
