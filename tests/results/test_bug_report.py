"""report.md is enough for someone who does not have the project."""

import json
import sys

import packaging
import pytest

from paredown.core.version import Source
from paredown.languages.registry import parse
from paredown.manifests.table import format_of
from paredown.manifests.versions import declared_versions
from tests.projects import text
from tests.toolchains import need

TOKEN = "q7Zp2Lx9Rt4Vb8Nw3Ks6"


def page(run):
    assert run.status == 0, run.log
    return (run.out / "report.md").read_text()


def test_it_has_the_fixtures_the_data_the_explanation_and_the_versions(project):
    conftest = """
        import pytest


        @pytest.fixture(name="limit")
        def the_limit():
            return float(open("tests/limit.txt").read())
    """
    test = "from links import is_link, link\n\n\n"
    test += "def test_it(limit):\n    assert is_link(link(limit))\n"
    files = {
        "links.py": "import packaging\nlink = lambda n: f'/a/{n / 1000}'\nis_link = str.isalpha\n",
        "conftest.py": text(conftest) + "\n\n@pytest.fixture\ndef unused():\n    return 1\n",
        "tests/limit.txt": "0.01\n",
        "tests/test_it.py": test,
    }
    run = project.write(files).minimize("tests/test_it.py", "--max-candidates", "0")
    said = page(run)
    assert f"`conftest.py`:\n\n```python\n{text(conftest)}```" in said
    assert "`tests/limit.txt`:\n\n```\n0.01\n```" in said
    assert "tests/test_it.py:5: in test_it\n    assert is_link(link(limit))\nAssertionError" in said
    assert "('/a/1e-05')" in run.report["output"]
    assert f"- packaging {packaging.__version__}\n" in said
    assert project.run("check", run.out).status == 0


def test_the_traceback_has_causes_and_libraries_but_no_private_line(project):
    private = "import json\n\n\ndef load():\n    return json.loads('my own diary')\n"
    test = """
        import mine


        def test_it():
            try:
                mine.load()
            except ValueError as error:
                raise KeyError("no settings") from error
    """
    project.commit({".gitignore": "mine.py\n", "test_it.py": test}).write({"mine.py": private})
    run = project.minimize("test_it.py", "--max-candidates", "0")
    cause, _, error = run.report["output"].partition("That led to:")
    assert "    mine.load()\nmine.py:5: in load\n…/json/__init__.py:" in cause
    assert error.endswith("from error\nKeyError: 'no settings'")
    assert "diary" not in page(run)


def test_a_commands_script_and_output_are_shown_in_brief_and_without_secrets(project):
    script = (
        'grep -q pear "$1" || exit 0\nseq 500\ncat notes\necho "$PWD/$1 $API_TOKEN \\`\\`\\`"\n'
    )
    script += "echo 'error: no pears'\nexit 1\n"
    project.env["API_TOKEN"] = TOKEN
    project.commit({".gitignore": "notes\n", "check.sh": script, "fruit": "fig\npear\n"})
    project.write({"notes": "my own diary\n"})
    out = project.home / "result"
    run = project.run("file", "fruit", "--out", out, "--", "bash", "check.sh", "{}", out=out)
    said = page(run)
    assert script in said
    assert "\n500\n<a line of notes>\nfruit <env:API_TOKEN> ```\nerror: no pears\n````\n" in said
    assert "\n250\n" not in said
    assert list(run.report["dependencies"]) == ["bash"]
    assert not any(word in said for word in (TOKEN, "diary", str(project.home)))


def test_a_javascript_test_comes_with_its_helper_and_its_packages(project):
    need("node")
    test = """
        const assert = require("node:assert");
        const { test } = require("node:test");
        const pad = require("pad");
        const { cart } = require("./helpers");

        test("pads", () => {
          assert.deepStrictEqual(pad(cart()), [1, 2]);
        });
    """
    files = {
        "package.json": '{"scripts": {"test": "node --test"}}',
        "node_modules/pad/package.json": json.dumps({"name": "pad", "version": "1.2.3"}),
        "node_modules/pad/index.js": "module.exports = (items) => [...items, 0];\n",
        "test/helpers.js": "function cart() {\n  return [1];\n}\n\nmodule.exports = { cart };\n",
        "test/pad.test.js": test,
    }
    run = project.write(files).minimize("test/pad.test.js", "--max-candidates", "0")
    assert files["test/helpers.js"] in page(run)
    assert run.report["dependencies"] == {"pad": "1.2.3"}
    assert "test/pad.test.js:7" in run.report["output"]


def test_an_export_says_how_to_run_it(project):
    project.commit({"README.md": "1 / 0\n", "other.txt": ""})
    out = project.home / "result"
    run = project.run("project", "--out", out, "--", sys.executable, "README.md", out=out)
    said = (out / "files/REPRODUCING.md").read_text()
    assert run.files == {"README.md": "1 / 0\n"}
    assert " README.md\n```" in said
    assert "ZeroDivisionError: division by zero" in said
    assert f"- Python {sys.version.split()[0]}\n" in said
    assert project.run("replay", out, "--yes").status == 0


@pytest.mark.parametrize(
    ("path", "manifest", "imported", "expected"),
    [
        (
            "go.mod",
            "require (\n\ta.io/b v1.2.3\n\ta.io/c v2.0.0\n)\n",
            "a.io/b/x",
            {"a.io/b": "v1.2.3"},
        ),
        ("Cargo.toml", '[dependencies]\nitoa = "1"\nlog = "0.4"\n', "itoa", {"itoa": "1.0.9"}),
        (
            "build.gradle",
            "dependencies {\n  implementation 'org.jsoup:jsoup:1.17.2'\n}\n",
            "org.jsoup.Jsoup",
            {"org.jsoup:jsoup": "1.17.2"},
        ),
    ],
)
def test_versions_come_from_manifests_where_nothing_is_installed(
    path, manifest, imported, expected
):
    file, lock = (
        parse(path, Source.original(manifest.encode())),
        b'name = "itoa"\nversion = "1.0.9"',
    )
    assert declared_versions(file, format_of(path).ecosystem, {imported}, lock) == expected


def test_a_first_line_that_only_announces_the_rest_is_printed_with_it(project):
    test = 'def test_it():\n    raise ValueError("These differ:\\n\\n  1 != 2")\n'
    run = project.write({"test_it.py": test}).minimize("test_it.py")
    assert "\nValueError: These differ: 1 != 2\n" in run.log
