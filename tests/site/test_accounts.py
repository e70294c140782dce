from datetime import timedelta

from django.test import Client
from django.utils import timezone

from experiments.rates.models import Tally
from minijudge_web.accounts.first_account import first_account_path
from minijudge_web.accounts.models import ApiToken, PasswordLink, User

from ..clients import PASSWORD
from .account_steps import NEW_PASSWORD, choose_password, invite, sign_in


def test_the_first_account_link_works_once(db, client):
    link = first_account_path()
    account = {"email": "First@Example.org", "password": NEW_PASSWORD}
    client.post("/welcome/guess/", account)
    assert not User.objects.exists()
    assert client.get(link)["Referrer-Policy"] == "strict-origin"
    client.post(link, account)
    client.post(link, account | {"email": "second@example.org"})
    assert list(User.objects.values_list("email", "is_admin")) == [("first@example.org", True)]
    assert sign_in("FIRST@example.org", NEW_PASSWORD).status_code == 302


def test_an_invitation_works_once_and_for_a_week(administrator):
    invite(administrator, "New@example.org")
    PasswordLink.objects.update(created_at=timezone.now() - timedelta(days=6, hours=23))
    link = PasswordLink.objects.get().path
    assert not choose_password(link, "short")
    assert choose_password(link).get("/people/").status_code == 403
    assert not choose_password(link, "someone else's phrase")
    assert sign_in("new@example.org", NEW_PASSWORD).status_code == 302


def test_a_reset_or_change_signs_other_browsers_out(administrator, owner):
    browser = choose_password(invite(administrator, "owner@example.org"))
    assert owner.get("/").status_code == 302
    other = Client()
    sign_in("owner@example.org", NEW_PASSWORD, client=other)
    assert "not your password" in browser.post("/account/", {"present": "guess", "password": PASSWORD}).text
    browser.post("/account/", {"present": NEW_PASSWORD, "password": PASSWORD})
    assert browser.get("/").status_code == 200
    assert other.get("/").status_code == 302
    assert sign_in("owner@example.org").status_code == 302


def test_closing_an_account_ends_its_sessions_tokens_and_links(administrator, owner, survey):
    study = survey()
    header = {"Authorization": f"Token {ApiToken.issue(owner.user, 'Script')}"}
    link = invite(administrator, "owner@example.org")
    page = f"/people/{owner.user.pk}/"
    administrator.post(page, {"change": "take-over"})
    assert administrator.get(study.url).status_code == 404
    administrator.post(page, {"change": "close"})
    assert owner.get("/").status_code == 302
    assert Client().get("/api/experiments/", headers=header).status_code == 401
    assert not choose_password(link)
    assert study.start().status_code == 201
    administrator.post(page, {"change": "take-over"})
    assert administrator.get(study.url).json()["access"] == "owner"
    assert administrator.post(f"/people/{User.objects.get(is_admin=True).pk}/", {"change": "demote"}).status_code == 404


def test_without_mail_the_page_says_what_to_do(owner, client, mailoutbox):
    assert "minijudge invite" in client.post("/password/", {"email": "owner@example.org"}).text
    assert not mailoutbox


def test_the_command_prints_a_link(site):
    link = site.run("invite", "colleague@example.org", "--port", str(site.port)).stdout.split()[-1]
    assert site.visitor.get(link).headers["Location"].endswith("/set-password/")
    site.visitor.cookies.clear()


def test_guessing_is_held_up_and_locks_nobody_else_out(owner, stranger):
    for _ in range(10):
        assert sign_in(" Owner@example.org", "wrong").status_code == 200
    assert sign_in("owner@example.org").status_code == 429
    assert sign_in("stranger@example.org").status_code == 302
    assert sign_in("owner@example.org", address="198.51.100.2").status_code == 302
    Tally.objects.update(expires_at=timezone.now())
    assert sign_in("owner@example.org").status_code == 302


def test_guessing_from_many_places_leaves_the_owners_browser_working(owner):
    own = Client()
    sign_in("owner@example.org", client=own)
    own.post("/sign-out/")
    statuses = [sign_in("owner@example.org", "wrong", f"198.51.100.{n}").status_code for n in range(102)]
    assert statuses == [200] * 100 + [429] * 2
    assert sign_in("owner@example.org", client=own).status_code == 302


def test_one_source_cannot_try_every_account_and_right_passwords_are_free(owner):
    assert {sign_in("owner@example.org").status_code for _ in range(110)} == {302}
    assert [sign_in(f"{n}@example.org").status_code for n in range(102)] == [200] * 100 + [429] * 2
