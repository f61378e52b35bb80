"""On a real PostgreSQL server, which listens only on a socket of the test's own."""

import os
import shutil
import subprocess
import sys
import tempfile

import psycopg
import pytest

from tests.runners.edited_runs import runs_of
from tests.runners.test_django import FILE, SITE
from tests.toolchains import need


@pytest.fixture
def server():
    programs, folder = need("initdb").parent, tempfile.mkdtemp()  # a socket's path must be short
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    if user:
        shutil.chown(folder, user)

    def call(program, *arguments):
        command = [programs / program, "-D", f"{folder}/data", *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    call("initdb", "--no-sync", "--username=postgres")
    call("pg_ctl", "start", "-l", "log", "-o", f"-F -h '' -k {folder}")
    yield folder
    call("pg_ctl", "stop", "-m", "immediate")
    shutil.rmtree(folder)


def ask(server, database, query):
    with psycopg.connect(host=server, user="postgres", dbname=database, autocommit=True) as link:
        cursor = link.execute(query)
        return {row[0] for row in cursor} if cursor.description else None


def test_the_user_s_kept_database_is_neither_dropped_nor_used(project, server):
    database = {"ENGINE": "django.db.backends.postgresql", "NAME": "shop", "USER": "postgres"}
    settings = (
        f"INSTALLED_APPS = ['shop']\nDATABASES = {{'default': {database | {'HOST': server}}}}"
    )
    project.write(SITE | {"settings.py": settings})
    keep = [sys.executable, "manage.py", "test", "--keepdb"]
    assert b"1 != 2" in subprocess.run(keep, cwd=project.root, capture_output=True).stderr
    ask(server, "test_shop", "insert into shop_item (price) values (7)")
    before = ask(server, "postgres", "select datname from pg_database")

    with runs_of(project, FILE, python=sys.executable) as runs:
        killed = SITE[FILE].replace("Item.objects.create(price=1)", "__import__('os')._exit(0)")
        runs.outcome("Items", killed)
        assert len(ask(server, "postgres", "select datname from pg_database")) == len(before) + 1
        assert runs.outcome("Items", plain=True).summary == "AssertionError: 1 != 2"
    run = project.run("doctor", "--", *keep)
    assert (b"1 != 2" in run.output, "needs a service" in run.log) == (True, True), run.log

    assert ask(server, "postgres", "select datname from pg_database") == before
    assert ask(server, "test_shop", "select price from shop_item") == {7}
