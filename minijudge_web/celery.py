"""Where `celery -A minijudge_web worker` finds the app."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "minijudge_web.settings")

from analysis.jobs.broker import app

__all__ = ["app"]
