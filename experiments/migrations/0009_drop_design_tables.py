import django.db.models.deletion
from django.db import migrations, models

NOW_IN_THE_DOCUMENT = (
    "scale_labels",
    "language",
    "wording",
    "exclusion_rules",
    "smallest_effect",
    "questions",
    "recruitment",
)


class Migration(migrations.Migration):
    dependencies = [("experiments", "0008_tables_to_documents"), ("surveys", "0005_replace_trials")]

    operations = [
        migrations.RemoveField("correction", "sentence"),
        migrations.AlterField(
            "correction",
            "experiment",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="corrections", to="experiments.experiment"
            ),
        ),
        migrations.AlterField("correction", "sentence_number", models.PositiveIntegerField()),
        *(migrations.DeleteModel(name) for name in ("Cell", "SentenceSet", "Sentence", "Factor", "Contrast")),
        *(migrations.RemoveField("experiment", name) for name in NOW_IN_THE_DOCUMENT),
        migrations.AlterField("experiment", "task", models.CharField(max_length=20)),
        migrations.AlterField("experiment", "distribution", models.CharField(max_length=20)),
    ]
