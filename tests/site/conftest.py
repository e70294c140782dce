import pytest
from django.test import Client

from minijudge_web.accounts.models import User

from ..clients import PASSWORD


@pytest.fixture
def administrator(db):
    client = Client()
    client.force_login(User.objects.create_superuser("admin@example.org", PASSWORD))
    return client
