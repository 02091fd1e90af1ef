import os

SECRET_KEY = "only-for-tests"
INSTALLED_APPS = ["blog"]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.mysql",
        "HOST": os.environ["BLOG_HOST"],
        "PORT": os.environ["BLOG_PORT"],
        "USER": os.environ["BLOG_USER"],
        "PASSWORD": os.environ["BLOG_PASSWORD"],
        "NAME": os.environ["BLOG_DATABASE"],
    }
}
