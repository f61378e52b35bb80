import subprocess
import sys

import pytest

from paredown.adapters.launch import Launch
from paredown.adapters.registry import adapter_for
from paredown.core.outcome import Kind
from tests.runners.edited_runs import runs_of

FILE = "shop/tests.py"
SITE = {
    "manage.py": """
        import os
        import sys

        from django.core.management import execute_from_command_line

        if __name__ == "__main__":
            os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
            execute_from_command_line(sys.argv)
    """,
    "settings.py": """
        INSTALLED_APPS = ["shop"]
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "real.db"}}
    """,
    "shop/__init__.py": "",
    "shop/models.py": """
        from django.db import models


        class Item(models.Model):
            price = models.IntegerField()
    """,
    FILE: """
        from django.test import TestCase

        from .models import Item


        class Items(TestCase):
            def test_count(self):
                Item.objects.create(price=1)
                self.assertEqual(Item.objects.count(), 2)
    """,
}


def test_it_runs_on_a_test_database_as_the_projects_script_sets_it_up(project):
    with runs_of(project.write(SITE), FILE, python=sys.executable) as runs:
        assert runs.outcome("Items::test_count").summary == "AssertionError: 1 != 2"
        mended = SITE[FILE].replace("2)", "1)")
        assert runs.outcome("Items::test_count", mended).kind is Kind.PASSED
        assert runs.command("Items")[1:] == [
            "manage.py",
            "test",
            "shop.tests.Items",
        ]


def test_warm_runs_migrate_again_only_when_the_code_has_changed(project):
    log = project.lasting("log")
    hook = f"""
        from django.db.models.signals import post_migrate

        def fill(**_):
            from shop.models import Item
            Item.objects.create(price=0)
            with open({str(log)!r}, "a") as log:
                log.write("x")

        post_migrate.connect(fill)
    """
    project.write(SITE | {"shop/__init__.py": hook})
    with runs_of(project, FILE, python=sys.executable, allow_write=[str(log.parent)]) as runs:
        first, second = (runs.record("Items", survey=True) for _ in range(2))
        assert first.outcome().kind is second.outcome().kind is Kind.PASSED
        assert second.uses.spared > first.uses.spared == 0
        assert log.read_text() == "x"
        assert runs.outcome("Items", files={"shop/__init__.py": ""}).kind is Kind.FAILED


@pytest.mark.heavy
def test_the_reported_command_shows_the_failure(project):
    command = project.write(SITE).minimize(FILE).report["command"]
    assert b"1 != 2" in subprocess.run(command, cwd=project.root, capture_output=True).stderr


@pytest.mark.parametrize(
    ("files", "runner"),
    [
        ({}, "django"),
        ({"manage.py": "", "runtests.py": SITE["manage.py"]}, "django"),
        ({"manage.py": "import django\nimport pytest\n"}, "pytest"),
        ({"manage.py": "import flask\n"}, "pytest"),
        ({"conftest.py": ""}, "pytest"),
    ],
)
def test_it_is_chosen_where_pytest_cannot_set_django_up(project, files, runner):
    launch = Launch(project.write(SITE | files).root, file=FILE, python=sys.executable)
    assert adapter_for(launch, (project.root / FILE).read_bytes(), None).name == runner
