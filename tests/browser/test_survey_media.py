"""Pictures and recordings, in trials and in introductions."""

import pytest
from playwright.sync_api import expect

from ..encoders import run
from ..experiments.test_workbench import wav
from ..studies import csv_rows
from .conftest import begin, expect_finished, ready_trial
from .taking import PHONE, answer, assert_accessible, go_on, items_in


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("media")
    source = ["-nostdin", "-f", "lavfi", "-i", "testsrc=duration=1:size=640x360:rate=5"]
    run("ffmpeg", *source, "-frames:v", "1", folder / "secret.png")
    run("ffmpeg", *source, "-c:v", "libvpx", folder / "secret.webm")
    (folder / "secret.wav").write_bytes(wav(1))
    return [("files", (path.name, path.read_bytes())) for path in folder.iterdir()]


@pytest.fixture(scope="module")
def opened(site, files):
    """Opens a design that names the files, and gives its link and a way to read its judgments."""
    api = site.researcher()

    def open_with_files(document):
        url = f"/api/experiments/{api.post('/api/experiments/', json=document).json()['id']}/"
        api.post(f"{url}recordings/", files=files).raise_for_status()
        link = api.post(f"{url}open/").raise_for_status().json()["link"]
        return link, lambda: csv_rows(api.get(f"{url}judgments.csv").content)

    return open_with_files


def test_an_introduction_and_trials_show_their_files_and_never_their_names(opened, new_page):
    intro = "![A test card](secret.png) ![](secret.webm) ![](secret.wav)"
    items = [{"text": "One.", "image": "secret.png"}, {"video": "secret.webm"}, {"audio": "secret.wav"}]
    link, rows = opened(items_in({"intro": intro}, items=items))
    page = new_page(**PHONE)
    with page.expect_response("**/participants/") as reply:
        begin(page, link)
    expect(page.get_by_alt_text("A test card")).to_have_js_property("naturalWidth", 640)
    expect(page.locator("#screen video")).to_have_js_property("videoWidth", 640)
    expect(page.locator("#screen audio")).to_have_js_property("duration", 1)
    assert "secret" not in page.content() + reply.value.text()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    go_on(page)
    ready_trial(page)
    expect(page.locator("#stimulus img")).to_have_js_property("naturalWidth", 640)
    assert_accessible(page)
    answer(page)
    ready_trial(page)
    assert page.locator("#stimulus video").evaluate("video => video.ended")
    answer(page, 2)
    expect_finished(page)
    assert len(rows()) == 3


def test_a_timed_trial_waits_for_its_picture_and_then_takes_it_away(opened, new_page):
    part = {"display": "timed", "display_ms": 600, "deadline_ms": 60_000}
    link, rows = opened(items_in(part, items=[{"image": "secret.png"}]))
    page = new_page()
    page.route("**/audio/**", lambda route: route.abort())
    go_on(begin(page, link))
    expect(page.get_by_text("Loading")).to_be_visible()
    page.reload()
    go_on(page)
    page.unroute("**/audio/**")
    ready_trial(page)
    expect(page.locator("#stimulus img")).to_have_count(0)
    answer(page)
    expect_finished(page)
    [row] = rows()
    assert row["outcome"] == "answered"
    assert 560 < float(row["shown_ms"]) < 900


def test_a_plain_survey_takes_no_answer_until_its_recording_has_ended(opened, new_page):
    link, rows = opened({"participants": 2, "items": [{"audio": "secret.wav"}]})
    page = begin(new_page(), link)
    answer(page)
    expect_finished(page)
    assert int(rows()[0]["rt_ms"]) > 900
