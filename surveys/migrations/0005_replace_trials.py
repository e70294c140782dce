import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("surveys", "0004_copy_trials")]

    operations = [
        migrations.DeleteModel("Trial"),
        migrations.RenameModel("GeneralTrial", "Trial"),
        migrations.AlterField(
            "trial",
            "participant",
            models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="trials",
                to="surveys.participant",
            ),
        ),
        migrations.AddConstraint(
            "trial", models.UniqueConstraint(fields=("participant", "position"), name="one_trial_per_position")
        ),
    ]
