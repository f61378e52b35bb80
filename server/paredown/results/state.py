"""The user's state folder, where results go by default, and from where old ones are pruned."""

import contextlib
import hashlib
import json
import os
import re
import shutil
import tempfile
import time
from pathlib import Path

import platformdirs

from paredown.core.errors import ParedownError
from paredown.results.folder import JOURNAL, PRUNABLE, ResultFolder
from paredown.results.report import Report

_DAY = 24 * 3600
_DAYS_KEPT, _MOST_KEPT = 30, 200
_NOTE = "paredown removes this folder once it is old. To keep it, delete this file.\n"


def state_folder() -> Path:
    return platformdirs.user_state_path("paredown")


def results_home() -> Path:
    return state_folder() / "results"


def new_result_folder(subject: str) -> Path:
    home = results_home()
    home.mkdir(parents=True, exist_ok=True)
    _prune()
    name = re.sub(r"\W+", "-", subject, flags=re.ASCII)
    folder = Path(
        tempfile.mkdtemp(prefix=f"{time.strftime('%Y%m%d-%H%M%S')}-{name[:40]}-", dir=home)
    )
    (folder / PRUNABLE).write_text(_NOTE, encoding="utf-8")
    return folder


def default_results() -> list[tuple[float, Path]]:
    """Those that paredown placed itself and may prune, with their times; the newest first."""
    found = []
    for mark in results_home().glob(f"*/{PRUNABLE}"):
        with contextlib.suppress(OSError):
            found.append((mark.parent.lstat().st_mtime, mark.parent))
    return sorted(found, reverse=True)


def keep_for_good(result: Path) -> None:
    """Call it before a file is replaced: the result may then hold the only copy of its old text."""
    (result / PRUNABLE).unlink(missing_ok=True)


def _prune() -> None:
    results, now = default_results(), time.time()
    if len(results) < _MOST_KEPT:  # then a young folder need not be looked into
        results = [(at, folder) for at, folder in results if now - at > _DAYS_KEPT * _DAY]
    changes = sorted(((_last_change(folder), folder) for _, folder in results), reverse=True)
    for rank, (changed, folder) in enumerate(changes):
        days = (now - changed) / _DAY
        if days > _DAYS_KEPT or (rank >= _MOST_KEPT and days > 1):
            with contextlib.suppress(OSError):
                if _is_irreplaceable(folder):
                    keep_for_good(folder)
                else:
                    shutil.rmtree(folder, ignore_errors=True)


def _last_change(folder: Path) -> float:
    """Of anything in it. What is changing at this moment counts as new."""
    paths = (
        os.path.join(parent, name)
        for parent, folders, files in os.walk(folder)
        for name in (".", *folders, *files)
    )
    try:
        return max((os.lstat(path).st_mtime for path in paths), default=time.time())
    except OSError:
        return time.time()


def _is_irreplaceable(folder: Path) -> bool:
    """Whether it is an export, or may hold the old text of a file that was replaced."""
    try:
        report = ResultFolder(folder).report()
    except ParedownError:
        return (folder / "files").exists()
    if report.kind in ("project", "change"):
        return report.kind == "project"
    # An empty mark is from a release that left it there when it replaced a file.
    is_unrecorded = not (folder / PRUNABLE).stat().st_size
    root = project_root(folder, report)
    for file in (file for file in report.files if file.sha256 != file.sha256_before):
        today = _digest(root / file.path) if root else None
        if today == file.sha256 or (is_unrecorded and today != file.sha256_before):
            return True
    return False


def project_root(folder: Path, report: Report) -> Path | None:
    try:
        with (folder / JOURNAL).open("rb") as journal:
            directory = Path(json.loads(journal.readline())["job"]["directory"]).resolve()
        return [directory, *directory.parents][len(Path(report.directory).parts)]
    except (OSError, ValueError, LookupError, TypeError, RuntimeError):
        return None


def _digest(file: Path) -> str | None:
    with contextlib.suppress(OSError):
        if file.is_file():
            with file.open("rb") as reader:
                return hashlib.file_digest(reader, "sha256").hexdigest()
    return None
