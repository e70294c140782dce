"""A browser that follows an old link gets a page that says why, and a program gets JSON."""

import pytest
from django.test import Client

from minijudge_web.accounts.models import ApiToken

BROWSER = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}


def page(client, address, status):
    reply = client.get(address, headers=BROWSER)
    assert reply.status_code == status
    assert reply["Content-Type"] == "text/html; charset=utf-8"
    return reply.text


@pytest.mark.parametrize("address", ["/experiments/{}/", "/api/experiments/{}/judgments.csv"])
def test_only_the_owner_learns_that_an_experiment_was_deleted(survey, owner, stranger, address):
    study = survey()
    never_existed = page(stranger, address.format(10**30), 404)
    assert page(stranger, address.format(study.id), 404) == never_existed
    owner.delete(study.url)
    assert page(stranger, address.format(study.id), 404) == never_existed
    assert "You can restore it" in page(owner, address.format(study.id), 404)


def test_a_download_of_erased_results_leads_to_the_present_ones(survey, results, owner):
    study = survey()
    study.take(people=2)
    results(study)
    report = owner.post(f"{study.url}analyses/").json()["url"] + "report.html"
    owner.delete(f"{study.url}participants/1/")
    assert f'href="/experiments/{study.id}/results/"' in page(owner, report, 404)


def test_other_refusals_are_pages_too(survey, owner, stranger):
    study = survey()
    owner.post(f"{study.url}shares/", {"email": stranger.user.email, "access": "viewer"})
    assert "You can&#x27;t open that" in page(stranger, f"{study.url}judgments.csv?platform_ids=1", 403)
    assert "There is nothing here" in page(owner, "/api/nothing/", 404)
    for action in (f"{study.url}close/", f"/experiments/{study.id}/delete/", "/sign-out/"):
        assert "changed nothing" in page(owner, action, 405)


@pytest.mark.parametrize("accept", ["*/*", "text/csv", "text/html, image/gif, image/jpeg, */*; q=.2"])
def test_programs_get_json_in_plain_words(survey, owner, visitor, accept):
    study = survey()
    assert visitor.get(study.url, headers={"Accept": accept}).status_code == 401
    for address in ("/api/experiments/999/", f"{study.url}analyses/999/", "/api/participants/none/"):
        reply = owner.get(address, headers={"Accept": accept})
        assert reply.status_code == 404
        assert "query" not in reply.json()["detail"]


def test_a_token_always_gets_json(owner, visitor):
    headers = BROWSER | {"Authorization": f"Token {ApiToken.issue(owner.user, 'Script')}"}
    assert "no such experiment" in visitor.get("/api/experiments/999/", headers=headers).json()["detail"]


def test_a_download_asks_someone_who_is_signed_out_to_sign_in(survey, client):
    download = f"{survey().url}judgments.csv"
    sign_in_page = client.get(download, headers=BROWSER)["Location"]
    reply = client.post(sign_in_page, {"username": "owner@example.org", "password": "correct horse battery"})
    assert reply["Refresh"] == f"0; url={download}"


def test_with_no_script_a_signed_out_delete_leads_back_to_its_page(survey):
    study = survey()
    settings_page = f"/experiments/{study.id}/settings/"
    referrer = {"Referer": f"http://testserver{settings_page}"}
    browser = Client(enforce_csrf_checks=True)
    reply = browser.post(f"/experiments/{study.id}/delete/", headers=referrer, follow=True)
    assert "nothing was changed" in reply.text
    assert reply.context["next"] == settings_page
    assert "nothing was changed" not in browser.post("/sign-out/", follow=True).text
