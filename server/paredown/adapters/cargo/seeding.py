"""Gives a copy's new build folder the dependencies that another one has built.

Cargo judges the project's own crates by their files' times, so those are never taken over.
"""

import shutil
from pathlib import Path

from paredown.adapters.cargo.manifest import read_toml
from paredown.sandbox.scratch import remove

_LARGEST = 4 * 2**30


def seed(target: Path, source: Path, lock_file: Path) -> bool:
    """Files are copied, never linked: `source` may be the user's."""
    packages = read_toml(lock_file).get("package", [])
    local = {package["name"] for package in packages if "source" not in package}
    fetched = {package["name"] for package in packages} - local
    try:
        units = (unit.name.rpartition("-") for unit in (source / "debug/.fingerprint").iterdir())
        hashes = {suffix for name, _, suffix in units if name in fetched}
        # The fingerprints go first, so that none vouches for what another build has yet to finish.
        files = [
            file
            for kind in (".fingerprint", "build", "deps")
            for entry in (source / "debug" / kind).iterdir()
            if entry.name.partition(".")[0].rpartition("-")[2] in hashes
            for file in (entry, *entry.rglob("*"))
        ]
        if sum(file.lstat().st_size for file in files) > _LARGEST:
            return False
        for file in files:
            _copy(file, target / file.relative_to(source))
    except OSError:
        remove(target)
        return False
    return bool(files)


def _copy(file: Path, to: Path) -> None:
    to.parent.mkdir(parents=True, exist_ok=True)
    if file.is_dir() and not file.is_symlink():
        to.mkdir(exist_ok=True)
    else:
        shutil.copy2(file, to, follow_symlinks=False)
