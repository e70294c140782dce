"""How true display durations and response times are in Chromium, beside the latest jsPsych.

Both run the same trial: a fixation mark, a word for a set time, and a prompt that a key answers. One observer,
timing.js, watches both. It sees when frames are painted, and not the delay that a real screen or keyboard adds.
"""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

from tests.server import Server

DURATIONS_MS = (50, 100, 300)
FIXATION_MS = 400
HALF_A_FRAME_MS = 1000 / 60 / 2
PACKAGES = ("jspsych", "@jspsych/plugin-html-keyboard-response")
OBSERVER = Path(__file__).with_suffix(".js")
JSPSYCH_TRIALS = """([count, fixation, duration]) => {
  const type = jsPsychHtmlKeyboardResponse;
  const timeline = [
    { type, stimulus: "+", choices: "NO_KEYS", trial_duration: fixation },
    { type, stimulus: "TARGET", choices: "NO_KEYS", trial_duration: duration },
    { type, stimulus: "ANSWER", choices: ["f", "j"] },
  ];
  window.jsPsych = initJsPsych();
  jsPsych.run([{ timeline, repetitions: count }]);
}"""
PROMPTS_SEEN = "count => observed.changes.filter(({ phase }) => phase === 'ANSWER').length >= count"


class Measured(NamedTuple):
    """One trial."""

    shown_ms: float  # as the observer saw it
    rt_error_ms: float  # the tool's response time, less the observer's


def respond(page: Page, count: int) -> None:
    for number in range(1, count + 1):
        page.wait_for_function(PROMPTS_SEEN, arg=number, polling=100)
        page.wait_for_timeout(random.uniform(100, 300))
        page.keyboard.press("f")


def measured(page: Page, reported_rts: list[float]) -> list[Measured]:
    observed = page.evaluate("observed")
    onsets = [change["at"] for change in observed["changes"] if change["phase"] == "TARGET"]
    prompts = [change["at"] for change in observed["changes"] if change["phase"] == "ANSWER"]
    trials = []
    earlier_prompt = 0.0
    for prompt, key, reported in zip(prompts, observed["keys"], reported_rts, strict=True):
        # A word that no frame painted was shown for no time.
        onset = next((onset for onset in onsets if earlier_prompt < onset < prompt), prompt)
        trials.append(Measured(prompt - onset, reported - (key - prompt)))
        earlier_prompt = prompt
    return trials


def watched_page(browser: Browser) -> Page:
    page = browser.new_page(bypass_csp=True)  # Playwright's own waiting needs this.
    page.add_init_script(path=OBSERVER)
    return page


def run_minijudge(browser: Browser, server: Server, duration: int, count: int) -> list[Measured]:
    timing = {"fixation_ms": FIXATION_MS, "display": "timed", "display_ms": duration}
    part = {"name": "timed", "contents": ["items"], "prompt": "ANSWER", "keys": ["f", "j"], **timing}
    study = server.survey({"participants": 2, "items": [f"TARGET {n}" for n in range(count)], "parts": [part]})
    with watched_page(browser) as page:
        page.goto(study.link)
        page.locator("#agree").click()
        page.locator("#screen [aria-disabled=false]").click()
        respond(page, count)
        page.locator("#finished").wait_for()
        return measured(page, [float(row["rt_ms"]) for row in study.rows()])


def run_jspsych(browser: Browser, server: Server, modules: Path, duration: int, count: int) -> list[Measured]:
    with watched_page(browser) as page:
        page.route("**/jspsych", lambda route: route.fulfill(content_type="text/html", body="<!doctype html><body>"))
        page.goto(f"{server.url}/jspsych")
        page.add_style_tag(path=modules / "jspsych/css/jspsych.css")
        for package in PACKAGES:
            page.add_script_tag(path=modules / package / "dist/index.browser.min.js")
        page.evaluate(JSPSYCH_TRIALS, [count, FIXATION_MS, duration])
        respond(page, count)
        return measured(page, page.evaluate("jsPsych.data.get().filter({ stimulus: 'ANSWER' }).select('rt').values"))


def installed_jspsych(folder: Path) -> Path:
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *PACKAGES], check=True)
    return folder / "node_modules"


def summary(errors: list[float]) -> str:
    return f"{fmean(errors):+.1f} | {stdev(errors):.1f} | {max(map(abs, errors)):.1f}"


def report(results: dict[str, dict[int, list[Measured]]]) -> None:
    print("| Display, asked | Tool | Mean error, ms | SD | Largest | Within half a frame |\n|---|---|--:|--:|--:|--:|")
    for duration in DURATIONS_MS:
        for tool, by_duration in results.items():
            errors = [trial.shown_ms - duration for trial in by_duration[duration]]
            close = sum(abs(error) < HALF_A_FRAME_MS for error in errors)
            print(f"| {duration} ms | {tool} | {summary(errors)} | {close} of {len(errors)} |")
    print("\n| Response time | Mean error, ms | SD | Largest |\n|---|--:|--:|--:|")
    for tool, by_duration in results.items():
        print(f"| {tool} | {summary([trial.rt_error_ms for trials in by_duration.values() for trial in trials])} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="The tools take turns, so that both meet the same load.")
    parser.add_argument("--trials", type=int, default=20, help="In a round, for each tool and duration.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        modules = installed_jspsych(Path(folder, "npm"))
        version = json.loads((modules / "jspsych/package.json").read_text())["version"]
        server.start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        ours: dict[int, list[Measured]] = defaultdict(list)
        theirs: dict[int, list[Measured]] = defaultdict(list)
        for _ in range(options.rounds):
            for duration in DURATIONS_MS:
                ours[duration] += run_minijudge(browser, server, duration, options.trials)
                theirs[duration] += run_jspsych(browser, server, modules, duration, options.trials)
        print(f"Chromium {browser.version}\n")
        report({"MiniJudge": ours, f"jsPsych {version}": theirs})


if __name__ == "__main__":
    main()
