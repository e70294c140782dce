"""What a person does with an account, in a browser of their own."""

from django.test import Client

from ..clients import PASSWORD

NEW_PASSWORD = "a long enough phrase"


def sign_in(email, password=PASSWORD, address="198.51.100.1", client=None):
    return (client or Client()).post("/sign-in/", {"username": email, "password": password}, REMOTE_ADDR=address)


def choose_password(link, password=NEW_PASSWORD):
    """The signed-in browser, or None if the link is refused."""
    client = Client()
    form = client.get(link).get("Location")
    if form:
        assert link.split("/")[-2] not in form
        client.post(form, {"password": password})
    return client if client.get("/").status_code == 200 else None


def invite(administrator, email):
    return administrator.post("/people/", {"email": email}, follow=True).context["link"]
