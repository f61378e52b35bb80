"""Builds a case from two releases of its package.

ID/good     the fixed release's sdist, where the test passes
ID/project  a git repository whose HEAD is that tree, with the broken release's source swapped in
            and left uncommitted, so that the test fails
ID/venv     pytest and the case's `needs`, but not the package, which is imported from the tree
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import venv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from tests.benchmarks.cases import Case

PYTEST = "pytest==8.3.5"
# pip builds an sdist's metadata even to download it. One shared set of back ends makes that quick.
BACK_ENDS = [
    "flit-core==3.12.0",
    "hatchling==1.27.0",
    "pip==24.0",
    "poetry-core==1.9.1",
    "setuptools-scm==8.1.0",
    "setuptools==80.9.0",
    "wheel==0.45.1",
]
RECIPE = ("package", "broken", "fixed", "source", "needs")
TEST_CODE = {"test", "tests", "testsuite", "conftest.py"}
SRC_CONFTEST = """\
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "src"))
"""


@dataclass(frozen=True)
class BuiltCase:
    """Measurements run in copies of these trees, never in them."""

    case: Case
    home: Path

    @property
    def python(self) -> Path:
        return self.home / "venv/bin/python"

    @property
    def original(self) -> bytes:
        return (self.home / "project" / self.case.file).read_bytes()


def build(case: Case, folder: Path) -> BuiltCase:
    """Does nothing unless the case's recipe changed, or an earlier build was cut short."""
    home = folder / case.id
    record = home / "case.json"
    built = json.loads(record.read_text()) if record.exists() else {}
    if any(built.get(field) != getattr(case, field) for field in RECIPE):
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir(parents=True)
        _build_trees(case, home)
        (home / "venv").symlink_to(environment(folder, [PYTEST, *case.needs]))
        record.write_bytes(msgspec.json.encode(case))
    return BuiltCase(case, home)


def environment(folder: Path, requirements: list[str]) -> Path:
    """The virtual environment with these requirements, made on first use."""
    wanted = "\n".join(sorted(requirements))
    home = folder / ".venvs" / hashlib.sha256(wanted.encode()).hexdigest()[:12]
    if not (home / "requirements.txt").exists():
        venv.create(home, clear=True, symlinks=True)
        pip = (sys.executable, "-m", "pip", "--python", home / "bin/python")
        run(*pip, "install", "-qq", *requirements)
        (home / "requirements.txt").write_text(wanted + "\n")
    return home


def commit_all(project: Path, message: str) -> None:
    with (project / ".gitignore").open("a") as ignore:
        ignore.write("\n__pycache__/\n.pytest_cache/\n")
    git = ["git", "-C", project, "-c", "commit.gpgsign=no", "-c", "gc.auto=0"]
    git += ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    run(*git, "init", "--quiet", "--initial-branch=main")
    run(*git, "add", "--all", "--force")
    run(*git, "commit", "--quiet", "--no-verify", "--message", message)


def import_from_src(tree: Path) -> None:
    with (tree / "conftest.py").open("x") as conftest:
        conftest.write(SRC_CONFTEST)


def _build_trees(case: Case, home: Path) -> None:
    good, project, broken = home / "good", home / "project", home / "broken"
    unpack(home.parent, case.package, case.fixed, good)
    unpack(home.parent, case.package, case.broken, broken)
    if case.source.startswith("src/"):
        import_from_src(good)
    if case.adds:
        shutil.copy(Path(__file__).parent / case.adds, good / case.file)
    shutil.copytree(good, project)
    commit_all(project, f"{case.package} {case.fixed}")
    for file in _source_files(project, case.source):
        (project / file).unlink()
    for file in _source_files(broken, case.source):
        (project / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(broken / file, project / file)
    shutil.rmtree(broken)


def unpack(folder: Path, package: str, version: str, target: Path) -> None:
    cache = folder / ".sdists" / f"{package}-{version}"
    if not any(cache.glob("*.tar.gz")):
        pip = (environment(folder, BACK_ENDS) / "bin/python", "-m", "pip")
        options = ("-qq", "--no-deps", "--no-binary", ":all:", "--no-build-isolation")
        run(*pip, "download", *options, "--dest", cache, f"{package}=={version}")
    (archive,) = cache.glob("*.tar.gz")
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch, tarfile.open(archive) as tar:
        tar.extractall(scratch, filter="data")
        (root,) = Path(scratch).iterdir()
        root.rename(target)


def _source_files(tree: Path, source: str) -> Iterator[Path]:
    """Relative to `tree`, and without the tests that live among them."""
    for path in (tree / source).rglob("*"):
        if path.is_file() and TEST_CODE.isdisjoint(path.relative_to(tree).parts):
            yield path.relative_to(tree)


def run(*command: str | Path, cwd: Path | None = None) -> None:
    subprocess.run(command, cwd=cwd, check=True, stdin=subprocess.DEVNULL)
