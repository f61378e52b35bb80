import os
import shutil
import sys
import venv

import pytest

from tests.jobs.export.exports import Alone, export, paths
from tests.projects import BUGGY, REPOSITORY, text

WHOLE_USES = ("json.loads(json.dumps(RATES))", "exact(RATES)")
CHECK = "from calc import double\nassert double(21) == 42, double(21)\n"


def test_the_example(project):
    shutil.copytree(REPOSITORY / "docs/examples/stock", project.root, dirs_exist_ok=True)
    before = project.commit({}).fingerprint()
    run = export(project, "tests/test_stock.py::test_order_at_the_minimum")
    assert project.fingerprint() == before
    assert (run.report["status"], run.output) == ("minimal", f"{run.out}\n".encode())
    page = (REPOSITORY / "docs/projects.md").read_text()
    tree = (run.out / "report.md").read_text().split("```text\n")[1].partition("```")[0]
    assert tree in page and tree in run.log
    assert run.files["stock/shelf.py"] in page
    assert run.files["pyproject.toml"] in page
    assert run.report["resolves_dependencies"] is False

    alone = Alone(project, run)
    assert project.run("check", run.out).status == 0
    assert project.run("replay", run.out, "--yes").status == 0
    assert "assert 0 == 8" in alone.run().stdout
    assert alone.passes_with("stock/shelf.py", "count < self", "count <= self")


def test_an_exception_keeps_its_frames_and_loses_the_rest(project):
    files = {
        "main.py": """
            import sys
            from shop.totals import total

            print("starting")
            total(open("prices.txt").read().split(), "EUR")
        """,
        "shop/totals.py": """
            def total(words, currency):
                unused = 1
                return sum([float(word) for word in words])

            def other():
                return 1
        """,
        "prices.txt": "1\n2\n3,5\n4\n",
        "notes/a.txt": "x",
    }
    run = export(project.write(files), "--", sys.executable, "main.py")
    assert run.files == {
        "main.py": 'from shop.totals import total\n\ntotal(open("prices.txt").read().split())\n',
        "prices.txt": "3,5\n",
        "shop/totals.py": "def total(words):\n    return sum([float(word) for word in words])\n",
    }
    assert run.report["failure"]["raised_in"].startswith("shop/totals.py:2 in ")
    assert "'3,5'" in Alone(project, run).run().stdout


def test_an_assertion_keeps_a_file_whose_fault_is_to_have_no_effect(project):
    files = {
        "check.py": """
            import glob, json, runpy
            rates = {}
            for path in glob.glob("rates/*.json"):
                rates.update(json.load(open(path)))
            for path in glob.glob("plugins/*.py"):
                runpy.run_path(path)["register"](rates)
            assert rates.get("tea", 0) + rates.get("rum", 0) == 3
        """,
        "rates/tea.json": '{"tae": 1}',
        "plugins/rum.py": 'def register(rates):\n    rates["rmu"] = 2\n',
    }
    run = export(project.write(files), "--", sys.executable, "check.py")
    assert run.files == {path: text(own) for path, own in files.items()}


def test_5000_irrelevant_files_cost_next_to_nothing(project):
    project.write({"calc.py": BUGGY, "check.py": CHECK})
    few = export(project, "--", sys.executable, "check.py")
    project.write({f"{'d' * (n % 2)}{n % 50}/m{n}.py": f"X = {n}\n" for n in range(5000)})
    many = export(project, "--", sys.executable, "check.py")
    assert many.files == few.files
    assert many.report["candidates"] - few.report["candidates"] <= 60


@pytest.mark.parametrize("installed", ["editable", "copy"])
@pytest.mark.parametrize("how", ["test", "command"])
def test_an_installed_project_is_exported_with_its_own_code(project, installed, how):
    project.write(
        {
            "pyproject.toml": '[project]\nname = "calc"\n',
            "src/calc/__init__.py": BUGGY,
            "tests/check.py": CHECK,
            "tests/test_it.py": "import calc\n\ndef test_it():\n    assert calc.double(21) == 42\n",
        }
    )
    venv.create(home := project.home / "venv", symlinks=True)
    (packages,) = home.glob("lib/*/site-packages")
    folders = [
        os.path.dirname(pytest.__path__[0]),
        *[str(project.root / "src")] * (installed == "editable"),
    ]
    (packages / "folders.pth").write_text("\n".join(folders))
    if installed == "copy":
        shutil.copytree(project.root / "src/calc", packages / "calc")
        (info := packages / "calc-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: calc\n")
        (info / "RECORD").write_text("calc/__init__.py,,\n")
    python = home / "bin/python"
    aim = (
        ["tests/test_it.py", "--python", python]
        if how == "test"
        else ["--", python, "tests/check.py"]
    )
    alone = Alone(project, export(project, *aim))
    assert "AssertionError" in alone.run().stdout
    assert alone.passes_with("src/calc/__init__.py", "else 0", "else n * 2")


def test_what_is_left_out_is_named(project):
    key = "-----BEGIN " + "PRIVATE KEY-----\n" + "A" * 64
    project.commit(
        {
            "calc.py": BUGGY,
            "check.py": "open('made.txt', 'w')\n" + CHECK,
            **dict.fromkeys(["conf/.env", "conf/named.pem", "conf/a.ini", "big/a", "old/a"], "x"),
            "conf/deploy": key,
            "lib/.gitignore": "*.log\n!kept.log\n",
            "lib/a.log": "x",
            "lib/kept.log": "x",
            "export-rules": "old/\n",
        }
    )
    (project.root / "out").symlink_to(project.home)
    (project.root / "node_modules").symlink_to(project.home)
    (project.root / "conf/near").symlink_to("a.ini")
    os.mkfifo(project.root / "pipe")
    rules = ["--keep", "conf/", "--keep", "conf/named.pem", "--ignore", "big/"]
    run = export(project, *rules, "--ignore-file", "export-rules", "--", sys.executable, "check.py")
    assert paths(run) == ["calc.py", "check.py", "conf/a.ini", "conf/named.pem", "conf/near"]
    assert os.readlink(run.out / "files/conf/near") == "a.ini"
    assert {item["path"]: item["reason"] for item in run.report["left_out"]} == {
        ".git": "history",
        "big": "ignored",
        "conf/.env": "secret",
        "conf/deploy": "secret",
        "lib/a.log": "ignored",
        "node_modules": "installed",
        "old": "ignored",
        "out": "link",
        "pipe": "special",
    }
    assert "Left out as possible secrets: conf/.env, conf/deploy." in run.log


@pytest.mark.parametrize("needed", [".env", ".git", "made/version.txt"])
def test_what_a_failure_needs_is_left_out_by_name_until_it_is_kept(project, needed):
    project.commit({".gitignore": "made/\n", ".env": "A=1", "a.key": "x", "made/version.txt": "1"})
    project.write({"check.py": f"import os\nos.stat({needed!r})\n1 / 0\n"})
    run = export(project, "--", sys.executable, "check.py")
    name = needed.partition("/")[0]
    if name == ".git":
        assert (run.status, "pass --keep .git." in run.log, run.out.exists()) == (1, True, False)
    else:
        assert (run.status, paths(run)) == (0, ["check.py"])
        assert [item["path"] for item in run.report["left_out"] if item["needed"]] == [name]
        assert f"The failure needs {name}, which" in (run.out / "report.md").read_text()
        assert project.run("replay", run.out, "--yes").status == 0
    kept = export(project, "--keep", name, "--", sys.executable, "check.py")
    assert "ZeroDivisionError" in Alone(project, kept).run().stdout


def test_an_empty_folder_stays_only_if_it_is_needed(project):
    project.write({"run.py": "open('logs/today/a', 'w')\n1 / 0\n"})
    for folder in ("logs/today", "other"):
        (project.root / folder).mkdir(parents=True)
    run = export(project, "--keep", "run.py", "--", sys.executable, "run.py")
    assert paths(run) == ["logs/today/.gitkeep", "run.py"]


def test_a_stopped_job_resumes_to_the_same_tree(project):
    project.write({"calc.py": BUGGY + "def other(): ...\n", "check.py": CHECK, "a.txt": "x"})
    run = export(project, "--max-candidates", "1", "--", sys.executable, "check.py")
    assert (run.report["status"], paths(run)) == ("stopped", ["calc.py", "check.py"])
    assert project.run("resume", run.out, "--max-candidates", "50").status == 0
    assert run.files == {"calc.py": BUGGY, "check.py": CHECK}


@pytest.mark.parametrize(
    "use", ["RATES.copy()", *(pytest.param(use, marks=pytest.mark.heavy) for use in WHOLE_USES)]
)
def test_a_large_table_keeps_what_was_looked_up_and_what_may_be_misspelt(project, use):
    needed = '    "tea": 1,\n    "cofee": 2,\n'
    rates = "".join(f'    "item {n}": {n},\n' for n in range(400))
    check = f"""
        import json
        from rates import RATES
        def exact(table):
            return table if type(table) is dict else {{}}
        rates = {use}
        assert rates["tea"] + rates.get("coffee", 0) == 3
    """
    project.write({"rates.py": f"RATES = {{\n{rates}{needed}}}\n", "check.py": check})
    run = export(project, "--keep", "check.py", "--", sys.executable, "check.py")
    assert run.files["rates.py"] == f"RATES = {{\n{rates * ('copy' not in use)}{needed}}}\n"


def test_a_baseline_vouches_for_cuts_inside_functions(project):
    code = "LOG = []\n\n\ndef double(n):\n    LOG.append(n)\n    n = abs(n)\n    return n * {}\n"
    check = "from calc import double\n\nassert double(-2) == 4\n"
    project.commit({"calc.py": code.format(2), "check.py": check})
    project.write({"calc.py": code.format(3)})
    run = export(project, "--baseline", "HEAD", "--", sys.executable, "-S", "check.py")
    assert run.files["calc.py"] == "def double(n):\n    n = abs(n)\n    return n * 3\n"
    assert Alone(project, run).passes_with("calc.py", "* 3", "* 2")
