"""The site as a whole: settings, URLs, the Celery app, accounts and the `minijudge` command."""

import os


def start_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "minijudge_web.settings")
    django.setup()
