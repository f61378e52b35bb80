"""The packages listed in packages.toml, and how each is fetched from its registry."""

import hashlib
import json
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import Literal

import msgspec

from tests.benchmarks.build import PYTEST, environment, import_from_src, run, unpack

Half = Literal["tuning", "held-out"]
LANGUAGES = {"pytest": "Python", "go": "Go"} | dict.fromkeys(
    ("node", "jest", "vitest"), "JavaScript"
)


class Package(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    half: Half
    runner: str
    name: str
    version: str
    source: list[str]
    tests: list[str]
    group: Literal["original", "added"] = "added"
    needs: list[str] = []
    removes: list[str] = []
    adds: dict[str, str] = {}
    most: int | None = None
    """How many bugs its tests allow, where that is known. It saves the search for another."""

    @property
    def language(self) -> str:
        return LANGUAGES[self.runner]

    def python(self, folder: Path) -> Path | None:
        """The virtual environment of its tests, if they are Python's."""
        return environment(folder, [PYTEST, *self.needs]) if self.runner == "pytest" else None

    def fetch(self, folder: Path) -> Path:
        """The release, ready to run its tests."""
        good = folder / ".good" / self.id
        if not good.exists():
            good.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=good.parent) as scratch:
                tree = Path(scratch, "package")
                FETCHERS[self.language](self, folder, tree)
                for path in self.removes:
                    shutil.rmtree(tree / path)
                for path, text in self.adds.items():
                    (tree / path).write_text(text)
                tree.rename(good)
        return good


def _from_pypi(package: Package, folder: Path, tree: Path) -> None:
    unpack(folder, package.name, package.version, tree)
    if package.source[0].startswith("src/"):
        import_from_src(tree)


def _from_npm(package: Package, folder: Path, tree: Path) -> None:
    pack = ["npm", "pack", "--silent", f"{package.name}@{package.version}"]
    archive = tree.parent / subprocess.check_output(pack, cwd=tree.parent, text=True).strip()
    with tarfile.open(archive) as tar:
        tar.extractall(tree.parent, filter="data")
    home = folder / ".modules" / hashlib.sha256(str(package.needs).encode()).hexdigest()[:12]
    if not (home / "package-lock.json").exists():
        run("npm", "install", "--silent", "--ignore-scripts", "--prefix", home, *package.needs)
    (tree / "node_modules").symlink_to(home / "node_modules")
    (tree / ".gitignore").write_text("node_modules\n")


def _from_go_proxy(package: Package, folder: Path, tree: Path) -> None:
    download = ["go", "mod", "download", "-json", f"{package.name}@{package.version}"]
    cached = json.loads(subprocess.check_output(download, cwd=tree.parent))["Dir"]
    run("cp", "--recursive", "--no-preserve=mode", cached, tree)
    run("go", "mod", "download", cwd=tree)


FETCHERS = {"Python": _from_pypi, "JavaScript": _from_npm, "Go": _from_go_proxy}
PACKAGES = msgspec.toml.decode(
    Path(__file__).with_name("packages.toml").read_bytes(), type=dict[str, list[Package]]
)["package"]
