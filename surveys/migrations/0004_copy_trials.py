from typing import Any

from django.db import migrations

COPY = """
INSERT INTO surveys_generaltrial (participant_id, position, part, shown, outcome, value, rt_ms, replies, answered_at)
SELECT
    trial.participant_id,
    trial.position,
    0,
    CAST(one.number AS text) || COALESCE(' ' || CAST(other.number AS text), ''),
    CASE
        WHEN trial.value IS NOT NULL THEN 'answered'
        WHEN person.state = 'complete' THEN 'blank'
        ELSE 'pending'
    END,
    CAST(CAST(trial.value AS text) AS {json}),
    trial.rt_ms,
    CAST(
        CASE
            WHEN trial.question_answer THEN '{{"question": true}}'
            WHEN NOT trial.question_answer THEN '{{"question": false}}'
        END AS {json}
    ),
    trial.answered_at
FROM surveys_trial trial
JOIN surveys_participant person ON person.id = trial.participant_id
JOIN experiments_sentence one ON one.id = trial.first_id
LEFT JOIN experiments_sentence other ON other.id = trial.second_id
ORDER BY trial.id
"""


def copy_trials(apps: Any, schema_editor: Any) -> None:
    json_type = schema_editor.connection.data_types["JSONField"]
    schema_editor.execute(COPY.format(json=json_type), params=None)


class Migration(migrations.Migration):
    dependencies = [("surveys", "0003_general_trial")]

    operations = [migrations.RunPython(copy_trials)]
