from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("blog", "0001_create")]
    operations = [
        # Django drops the foreign key of reply, changes both columns, and adds the key again.
        migrations.AlterField("Post", "id", models.BigIntegerField(primary_key=True)),
        migrations.AddField("Author", "bio", models.CharField(max_length=80, default="café; closed")),
    ]
