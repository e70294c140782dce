from django.db import models


class Tally(models.Model):
    """How often something has happened lately. It is in the database, so that every web process sees one count."""

    key = models.CharField(max_length=64, primary_key=True)  # a keyed digest of what is counted
    count = models.IntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)
