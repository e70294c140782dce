"""Password links, API tokens and closed accounts, the second time as well as the first."""

import re
import smtplib
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test import Client
from django.utils import timezone

from minijudge_web.accounts import mail as mailing
from minijudge_web.accounts.models import ApiToken, Mailing, PasswordLink, User
from minijudge_web.safekeeping.databases import copy_rows, opened

from ..clients import PASSWORD
from .account_steps import NEW_PASSWORD, choose_password, invite, sign_in

OWNER = "owner@example.org"


@pytest.fixture
def mail(db, settings, mailoutbox, monkeypatch):
    """Another thread would not see this test's rows. test_mail.py has the real thread and a real server."""
    settings.SENDS_MAIL = True
    monkeypatch.setattr(mailing, "_in_background", lambda work: work())
    return mailoutbox


def ask(email):
    return Client().post("/password/", {"email": email}, follow=True)


def main_text(page):
    return re.search(r"<main.*</main>", page.text, re.DOTALL)[0]


def link_in(message):
    found = re.search(r"http\S+/password/set/\S+", message.body)
    return found[0] if found else None


def opens_api(token):
    return Client().get("/api/experiments/", headers={"Authorization": f"Token {token}"}).status_code == 200


@pytest.mark.parametrize("earlier", ["page", "mail", "command"])
@pytest.mark.parametrize("later", ["page", "mail", "command"])
def test_a_new_link_ends_every_earlier_one(administrator, owner, mail, command, monkeypatch, earlier, later):
    monkeypatch.setattr("minijudge_web.commands.accounts.start_and_migrate", lambda: None)

    def make_link(way):
        if way == "page":
            return invite(administrator, OWNER)
        if way == "command":
            _, output = command("invite", OWNER)
            return output.out.strip()
        ask(OWNER)
        return link_in(mail[-1])

    old = make_link(earlier)
    browser = Client()
    open_form = browser.get(old)["Location"]
    new = make_link(later)
    assert "A newer link has been made" in Client().get(old).text
    assert "A newer link has been made" in browser.post(open_form, {"password": NEW_PASSWORD}).text
    assert owner.get("/").status_code == 200
    assert choose_password(new)


def test_a_dead_link_gives_its_own_reason(administrator, owner):
    def page(link):
        return Client().get(link).text

    link = invite(administrator, OWNER)
    assert "recognise it" in page(link[:-3] + "/")
    assert "recognise it" in page("/password/set/MQ/made-by-an-earlier-version/")
    assert "only in the browser that opened" in page(Client().get(link)["Location"])
    sign_in(OWNER)
    assert "signed in with the account" in page(link)

    link = invite(administrator, OWNER)
    owner.post("/account/", {"present": PASSWORD, "password": NEW_PASSWORD}, format="multipart")
    assert "The password was changed" in page(link)

    used = invite(administrator, OWNER)
    choose_password(used)
    invite(administrator, OWNER)
    assert "already been used" in page(used)

    PasswordLink.objects.filter(ending="").update(created_at=timezone.now() - timedelta(days=7, minutes=1))
    expired = PasswordLink.objects.get(ending="").path
    link = invite(administrator, OWNER)
    assert "more than a week old" in page(expired)

    for change in ("close", "reopen"):
        administrator.post(f"/people/{owner.user.pk}/", {"change": change})
        assert "The account was closed" in page(link)


def test_a_reset_ends_api_tokens_and_says_so(administrator, owner, stranger):
    token = ApiToken.issue(owner.user, "Script")
    anothers = ApiToken.issue(stranger.user, "Script")
    browser = Client()
    form = browser.get(invite(administrator, OWNER))["Location"]
    assert "also revokes your API tokens" in browser.get(form).text
    assert opens_api(token)
    assert "Your API tokens are revoked" in browser.post(form, {"password": NEW_PASSWORD}, follow=True).text
    assert not opens_api(token)
    assert opens_api(anothers)


def test_a_first_password_and_a_change_keep_tokens(administrator):
    token = ApiToken.issue(User.objects.find_or_add("script@example.org"), "Command line")
    browser = choose_password(invite(administrator, "script@example.org"))
    changed = browser.post("/account/", {"present": NEW_PASSWORD, "password": PASSWORD}, follow=True)
    assert "tokens still work" in changed.text
    assert opens_api(token)


def test_links_and_mailings_survive_a_backups_copy(administrator, tmp_path):
    link = invite(administrator, OWNER)
    key = Mailing.objects.create().key
    with opened(tmp_path / "copy.sqlite3") as copy:
        executor = MigrationExecutor(copy)
        executor.migrate(executor.loader.graph.leaf_nodes())
        copy_rows(apps, connection, copy)
        assert link.endswith(PasswordLink.objects.using(copy.alias).get().path)
        assert Mailing.objects.using(copy.alias).get().key == key


def test_reloading_people_shows_the_same_invitation_while_it_works(administrator):
    page = administrator.post("/people/", {"email": "new@example.org"})["Location"]
    link = administrator.get(page).context["link"]
    assert link in administrator.get(page).text
    colleague = Client()
    colleague.force_login(User.objects.create_superuser("second@example.org"))
    assert link not in colleague.get(page).text
    assert choose_password(link)
    assert link not in administrator.get(page).text
    assert "already been used" in administrator.get(page).text


def test_one_form_makes_one_token_which_is_shown_once(administrator):
    form = {"name": "R", "seed": administrator.get("/tokens/").context["seed"]}
    for _ in range(2):
        assert administrator.post("/tokens/", form)["Location"] == "/tokens/"
    token = administrator.get("/tokens/").context["secret"]
    assert opens_api(token)
    reloaded = administrator.get("/tokens/")
    assert token not in reloaded.text
    assert ApiToken.objects.count() == 1
    administrator.post("/tokens/", {"name": "R", "seed": reloaded.context["seed"]})
    assert ApiToken.objects.count() == 2


def test_sign_up_is_closed_and_the_page_tells_nobody_who_has_an_account(mail, owner):
    assert main_text(ask("new@example.org")) == main_text(ask("Owner@example.org"))
    assert [message.to for message in mail] == [["new@example.org"], [OWNER]]
    assert link_in(mail[0]) is None
    assert User.objects.count() == 1
    assert choose_password(link_in(mail[1]))


@pytest.mark.parametrize("email", [OWNER, "nobody@example.org"])
def test_a_mail_past_the_limit_is_not_reported_as_sent(mail, owner, email):
    assert [ask(email).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert len(mail) == 3


def test_one_source_mails_few_strangers_but_a_class_can_sign_up(mail, settings):
    settings.SIGN_UP_DOMAINS = ["example.edu"]
    assert [ask(f"{number}@example.org").status_code for number in range(51)] == [200] * 50 + [429]
    assert {ask(f"{number}@example.edu").status_code for number in range(51)} == {200}


def test_sign_up_can_be_opened_to_a_domain(mail, settings):
    settings.SIGN_UP_DOMAINS = ["example.edu"]
    for email in ("a@notexample.edu", "b@example.edu.example.org", "c@Example.edu"):
        ask(email)
    [with_link] = filter(link_in, mail)
    assert User.objects.get().email == with_link.to[0] == "c@example.edu"
    assert choose_password(link_in(with_link))


def test_a_failed_mail_says_so_and_costs_nothing(administrator, owner, mail, monkeypatch):
    def refuse(*_):
        raise smtplib.SMTPDataError(554, "Not from that sender")

    invitation = invite(administrator, OWNER)
    monkeypatch.setattr(mailing, "send_mail", refuse)
    for email in [OWNER, "nobody@example.org"] * 4:
        assert "could not be sent" in ask(email).text
    assert choose_password(invitation)


def test_sending_that_a_restart_cut_short_does_not_wait_for_ever(mail, client):
    page = f"/password/?mailing={Mailing.objects.create().key}"
    assert "Sending the message" in client.get(page).text
    Mailing.objects.update(created_at=timezone.now() - timedelta(minutes=6))
    assert "Sending was interrupted" in client.get(page).text


def test_deleted_experiments_of_a_closed_account_can_be_taken_over(administrator, owner, survey):
    study = survey()
    owner.post(f"{study.url}shares/", {"email": "admin@example.org", "access": "viewer"})
    owner.delete(study.url)
    person = f"/people/{owner.user.pk}/"
    people = administrator.post(person, {"change": "close"}, follow=True).text
    assert "0 experiments, and 1 deleted" in people
    assert "Take over their experiments" in people
    assert "can be restored" in administrator.post(person, {"change": "take-over"}, follow=True).text
    assert administrator.post(f"{study.url}restore/").json()["access"] == "owner"


def test_sharing_marks_closed_accounts(administrator, owner, stranger, survey):
    study = survey()
    share = {"email": stranger.user.email, "access": "viewer"}
    owner.post(f"{study.url}shares/", share)
    page = f"/experiments/{study.id}/sharing/"
    assert "Account closed" not in owner.get(page).text
    administrator.post(f"/people/{stranger.user.pk}/", {"change": "close"})
    assert "Viewer · Account closed" in owner.get(page).text
    assert "Make owner" not in owner.get(page).text
    assert "is closed" in owner.post(f"{study.url}shares/", share | {"access": "owner"}).text
