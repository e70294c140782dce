from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("analysis", "0003_mark_plans_as_long")]
    operations = [
        migrations.AddField("dataset", "row_count", models.PositiveIntegerField(default=0)),
        migrations.AddField("dataset", "revision", models.PositiveIntegerField(default=0)),
    ]
