"""The Celery app, through which web processes remind workers of jobs."""

from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

TRANSPORT_ALIASES["local"] = "analysis.jobs.local_broker:Transport"

app = Celery("minijudge")
app.config_from_object("django.conf:settings", namespace="CELERY")
