import experiments.base.fields
from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [
        ('analysis', '0006_saved_recipes'),
    ]

    operations = [
        migrations.AlterField(
            model_name='analysis',
            name='result',
            field=experiments.base.fields.OrderedJSONField(null=True),
        ),
    ]
