"""Chromium uses the site through Caddy, with the Caddyfile that is deployed."""

import io
import wave

import pytest
from playwright.sync_api import expect

from ..server import Server, free_port, wait_for
from ..studies import design
from ..tls import PROXY_HOST, caddy, make_certificate
from .conftest import PASSWORD, begin, expect_finished, ready_trial

EMAIL = "invited@example.org"


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proxied")
    port = free_port()
    public_url = f"https://{PROXY_HOST}:{port}"
    with (
        Server(folder, MINIJUDGE_PUBLIC_URL=public_url, MINIJUDGE_WORKERS="0") as server,
        caddy(folder, make_certificate(folder), port, server.port),
    ):
        server.public_url = public_url
        yield server.start()


@pytest.fixture
def page(browser, proxied):
    with browser.new_context(base_url=proxied.public_url, ignore_https_errors=True) as context:
        yield context.new_page()


def accept_invitation(page, server):
    page.goto(server.run("invite", EMAIL).stdout.strip())
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_role("button", name="Save and sign in").click()
    expect(page.get_by_role("heading", name="Test a hunch")).to_be_visible()


def test_signing_in_and_saving_stay_on_https(page, proxied):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    accept_invitation(page, proxied)
    page.get_by_role("button", name="Sign out").click()
    draft = proxied.researcher(EMAIL).post("/api/experiments/", json=design()).json()["id"]
    settings = f"/experiments/{draft}/settings/"
    assert "max-age" in page.goto(settings.removesuffix("/")).headers["strict-transport-security"]
    page.get_by_label("Email").fill(EMAIL)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page).to_have_url(settings)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("The settings are saved")).to_be_visible()
    assert all(url.startswith(proxied.public_url) for url in asked)
    secure = {cookie["name"]: cookie["secure"] for cookie in page.context.cookies()}
    assert "minijudge_session" in secure
    assert all(secure.values())


def test_an_upload_larger_than_the_proxys_buffer_arrives_whole(page, proxied):
    accept_invitation(page, proxied)
    researcher = proxied.researcher(EMAIL)
    draft = researcher.post("/api/experiments/", json=design()).json()["id"]
    with wave.open(sound := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 44_100, 0, "NONE", ""))
        file.writeframes(bytes(range(256)) * 12_000)
    page.goto(f"/experiments/{draft}/sentences/")
    upload = {"name": "long.wav", "mimeType": "audio/wav", "buffer": sound.getvalue()}
    page.locator("input[type=file]").first.set_input_files(upload)
    recordings = f"/api/experiments/{draft}/recordings/"
    [stored] = wait_for(lambda: researcher.get(recordings).json(), 30)
    assert researcher.get(f"{recordings}{stored['key']}/").content == sound.getvalue()


def test_a_participant_finishes_and_the_proxy_logs_nothing_of_them(page, proxied):
    study = proxied.survey(design())
    begin(page, study.link)
    for _ in range(4):
        ready_trial(page)
        page.locator("#trial [data-keys][aria-disabled=false]:visible").first.click()
    expect_finished(page)
    assert len(study.rows()) == 4
    proxied.kill()
    try:
        assert page.evaluate("async () => (await fetch(location.href)).status") == 502
    finally:
        proxied.start()
    log = (proxied.folder / "caddy.log").read_text()
    assert "502" in log
    assert study.slug not in log
