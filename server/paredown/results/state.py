"""The user's state folder, where results go by default, and from where old ones are pruned."""

import contextlib
import re
import shutil
import tempfile
import time
from pathlib import Path

import platformdirs

from paredown.results.folder import PRUNABLE

_DAY = 24 * 3600
_DAYS_KEPT, _MOST_KEPT = 30, 200


def new_result_folder(subject: str) -> Path:
    home = _home()
    home.mkdir(parents=True, exist_ok=True)
    _prune()
    name = re.sub(r"\W+", "-", subject.partition("[")[0].rpartition("::")[2], flags=re.ASCII)
    folder = Path(
        tempfile.mkdtemp(prefix=f"{time.strftime('%Y%m%d-%H%M%S')}-{name[:40]}-", dir=home)
    )
    (folder / PRUNABLE).touch()
    return folder


def default_results() -> list[tuple[float, Path]]:
    """Those that paredown placed itself, with the time of their last change; the newest first."""
    found = []
    for mark in _home().glob(f"*/{PRUNABLE}"):
        with contextlib.suppress(OSError):
            found.append((mark.parent.lstat().st_mtime, mark.parent))
    return sorted(found, reverse=True)


def _prune() -> None:
    for rank, (changed, folder) in enumerate(default_results()):
        days = (time.time() - changed) / _DAY
        if days > _DAYS_KEPT or (rank >= _MOST_KEPT and days > 1):
            shutil.rmtree(folder, ignore_errors=True)


def _home() -> Path:
    return platformdirs.user_state_path("paredown") / "results"
