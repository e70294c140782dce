import experiments.base.fields
from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [
        ('experiments', '0009_drop_design_tables'),
    ]

    operations = [
        migrations.AlterField(
            model_name='setaside',
            name='document',
            field=experiments.base.fields.OrderedJSONField(),
        ),
    ]
