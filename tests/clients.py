"""Clients that call the site within the test's own process."""

from rest_framework.test import APIClient

from minijudge_web.accounts.models import User

PASSWORD = "correct horse battery"


def signed_in(email):
    client = APIClient()
    client.user = User.objects.create_user(email, PASSWORD)
    client.force_login(client.user)
    return client
