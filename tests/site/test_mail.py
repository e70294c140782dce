"""The real site sends password links to a real mail server, over TLS."""

import re
from contextlib import contextmanager
from urllib.parse import quote

import pytest

from ..server import Server, wait_for
from ..tls import MAIL_PASSWORD, MAIL_USER, MailServer, make_certificate

SENT = "has accepted a message"
FAILED = "could not be sent"
EMAIL = "linguist@example.org"


@pytest.fixture
def mail_server(tmp_path):
    return MailServer(tmp_path, make_certificate(tmp_path))


@contextmanager
def site_using(mail_server, scheme, **settings):
    address = f"{scheme}://{quote(MAIL_USER, safe='')}:{quote(MAIL_PASSWORD, safe='')}@127.0.0.1:{mail_server.port}"
    settings = {"SSL_CERT_FILE": str(mail_server.certificate.public), "MINIJUDGE_WORKERS": "0", **settings}
    with Server(mail_server.folder, MINIJUDGE_MAIL_URL=address, MINIJUDGE_SIGN_UP="example.org", **settings) as server:
        yield server.start()


def submit(browser, address, **fields):
    page = browser.get(address, follow_redirects=True)
    fields["csrfmiddlewaretoken"] = browser.cookies["minijudge_csrf"]
    return browser.post(page.url, data=fields, follow_redirects=True)


def outcome_of_asking(server, email=EMAIL):
    address = submit(server.visitor, "/password/", email=email).url
    return wait_for(lambda: re.search(f"{SENT}|{FAILED}", server.visitor.get(address).text), 60)[0]


@pytest.mark.parametrize(("scheme", "security"), [("smtp+tls", "starttls"), ("smtps", "implicit")])
def test_a_mailed_link_opens_the_account_and_every_failure_is_reported(mail_server, scheme, security):
    with site_using(mail_server, scheme, MINIJUDGE_MAIL_FROM="Labor für Syntax <lab@example.org>") as server:
        assert outcome_of_asking(server) == FAILED  # Nothing is listening yet.
        with mail_server.running(security, password="another"):
            assert outcome_of_asking(server) == FAILED
        with mail_server.running(security):
            assert outcome_of_asking(server, "refused@example.org") == FAILED
            assert outcome_of_asking(server, "refused@no-account.example") == FAILED
            assert outcome_of_asking(server) == SENT
        [message] = mail_server.messages
        assert message["From"] == "Labor für Syntax <lab@example.org>"
        assert message["X-RcptTo"] == EMAIL
        link = re.search(r"http\S+", message.get_content())[0]
        assert "Test a hunch" in submit(server.visitor, link, password="a long enough phrase").text
        assert server.log.count("Mail can't be sent") == 4
        assert MAIL_PASSWORD not in server.log


@pytest.mark.parametrize(("scheme", "security"), [("smtp+tls", "starttls"), ("smtps", "implicit")])
def test_nothing_goes_to_a_server_whose_certificate_is_not_trusted(mail_server, scheme, security):
    elsewhere = mail_server.folder / "elsewhere"
    elsewhere.mkdir()
    trusted = str(make_certificate(elsewhere).public)
    with site_using(mail_server, scheme, SSL_CERT_FILE=trusted) as server, mail_server.running(security):
        assert outcome_of_asking(server) == FAILED
        assert "CERTIFICATE_VERIFY_FAILED" in server.log
    assert not mail_server.messages


def test_a_password_is_never_sent_in_the_clear(mail_server):
    with site_using(mail_server, "smtp") as server:
        with mail_server.running("none"):
            assert outcome_of_asking(server) == FAILED
        assert "STARTTLS" in server.log
        with mail_server.running("starttls"):
            assert outcome_of_asking(server) == SENT
