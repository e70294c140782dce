"""A new table, as changing the old one column by column would have SQLite copy every answer several times."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("surveys", "0002_participant_gives_way")]

    operations = [
        migrations.RenameField("participant", "gives_way", "over_address_quota"),
        migrations.AddField("participant", "asked_group", models.CharField(blank=True, max_length=200)),
        migrations.CreateModel(
            name="GeneralTrial",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "participant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="surveys.participant",
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("part", models.PositiveSmallIntegerField()),
                ("shown", models.CharField(max_length=80)),
                ("outcome", models.CharField(default="pending", max_length=12)),
                ("value", models.JSONField(null=True)),
                ("rt_ms", models.PositiveIntegerField(null=True)),
                ("replies", models.JSONField(null=True)),
                ("display", models.JSONField(null=True)),
                ("answered_at", models.DateTimeField(null=True)),
            ],
        ),
    ]
