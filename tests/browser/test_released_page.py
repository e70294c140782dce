"""A survey page that a browser loaded before an upgrade still works against today's server."""

import json
from urllib.parse import urlsplit

import pytest

from ..released.stored import INDEX, member, rows_of_participant, upgraded
from .conftest import expect_finished

PAGES = json.loads(member("survey-pages.zip", "index.json"))
READY_BUTTON = "[data-keys][aria-disabled=false]:visible"


@pytest.fixture(scope="module")
def server():
    with upgraded("data folder") as started:
        yield started


@pytest.fixture
def old_page(browser, server, name):
    """The released page and scripts, in a browser that remembers what it did then. Only the API is today's."""
    stored = PAGES[name]
    remembered = [{"name": key, "value": value} for key, value in stored["local_storage"].items()]
    storage = {"origins": [{"origin": server.url, "localStorage": remembered}]}
    errors = []

    def path_of(url):
        return urlsplit(url).path

    def serve_released_file(route):
        file = stored["files"][path_of(route.request.url)]
        route.fulfill(body=member("survey-pages.zip", file["member"]), headers=file["headers"])

    with browser.new_context(base_url=server.url, storage_state=storage) as context:
        context.route(lambda url: path_of(url).startswith(("/s/", "/static/")), serve_released_file)
        context.on("weberror", lambda error: errors.append(error.error))
        page = context.new_page()
        page.goto(stored["path"])
        yield page
    assert not errors


@pytest.mark.parametrize("name", PAGES)
def test_the_released_page_sends_its_waiting_answer_and_finishes(server, old_page, name):
    session = INDEX["half_finished"][name]["session"]
    [(waiting_position, waiting_answer)] = PAGES[name]["waiting"].items()
    for trial in session["trials"][int(waiting_position) :]:
        button = old_page.locator(f"#trial {READY_BUTTON}").first
        button.wait_for()
        assert old_page.locator("#stimulus .sentence").all_text_contents() == trial["sentences"]
        button.click()
        if "question" in trial:
            old_page.locator(f"#question {READY_BUTTON}").first.click()
    expect_finished(old_page)

    rows = rows_of_participant(server.owner, name, INDEX["half_finished"][name]["participant"])
    assert [row["status"] for row in rows] == ["complete"] * len(session["trials"])
    [waited] = [row for row in rows if row["order"] == waiting_position]
    assert waited["rt_ms"] == str(waiting_answer["rt_ms"])
    if name == "forced-choice":
        chosen = session["trials"][int(waiting_position) - 1]["sentences"][waiting_answer["value"]]
        assert waited["sentence" if waited["response"] == "1" else "other_sentence"] == chosen
    else:
        assert waited["response"] == str(waiting_answer["value"])
        assert [bool(row["question_reply"]) for row in rows] == ["question" in trial for trial in session["trials"]]
