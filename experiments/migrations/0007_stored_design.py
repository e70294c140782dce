import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experiments", "0006_questions_of_earlier_corrections")]

    operations = [
        migrations.CreateModel(
            name="StoredDesign",
            fields=[
                (
                    "experiment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="experiments.experiment",
                    ),
                ),
                ("document", models.TextField()),
            ],
        ),
        migrations.AddField("experiment", "stamp", models.CharField(default="", max_length=30)),
        migrations.AddField(
            "correction",
            "experiment",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="corrections",
                to="experiments.experiment",
            ),
        ),
        migrations.AddField("correction", "sentence_number", models.PositiveIntegerField(null=True)),
    ]
