from django.db import migrations, models


def table(name, /, **fields):
    key = ("id", models.IntegerField(primary_key=True))
    return migrations.CreateModel(name, [key, *fields.items()], {"db_table": name.lower()})


class Migration(migrations.Migration):
    operations = [
        table("Author", name=models.CharField(max_length=40)),
        table(
            "Post",
            author=models.ForeignKey("blog.Author", models.CASCADE),
            views=models.IntegerField(),
        ),
        table("Reply", post=models.ForeignKey("blog.Post", models.CASCADE)),
    ]
