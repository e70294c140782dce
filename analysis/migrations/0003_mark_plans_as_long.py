from typing import Any

from django.db import migrations


def mark_plans(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("analysis", "Analysis").objects.using(schema_editor.connection.alias)
    jobs.exclude(kind="results").update(is_long=True)


class Migration(migrations.Migration):
    dependencies = [("analysis", "0002_long_and_superseded_jobs")]
    operations = [migrations.RunPython(mark_plans, migrations.RunPython.noop)]
