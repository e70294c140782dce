from typing import Any

from django.db import migrations, models


def copy_questions(apps: Any, schema_editor: Any) -> None:
    """Until now a question could not be corrected, so it always read as it does today."""
    corrections = apps.get_model("experiments", "Correction").objects.using(schema_editor.connection.alias)
    sentence = apps.get_model("experiments", "Sentence").objects.filter(pk=models.OuterRef("sentence"))
    corrections.update(earlier_question=models.Subquery(sentence.values("question")))


class Migration(migrations.Migration):
    dependencies = [("experiments", "0005_keep_earlier_work")]

    operations = [migrations.RunPython(copy_questions, migrations.RunPython.noop)]
