"""An export has no installed packages or private files. A replay borrows the project's."""

import contextlib
import os
from pathlib import Path

from paredown.jobs.bench import Bench
from paredown.results.folder import is_inside
from paredown.results.report import Report
from paredown.sandbox.links import Links
from paredown.sandbox.snapshot import Snapshot


def lend_packages(bench: Bench, report: Report, lender: Path) -> None:
    """Links to the lender's own packages are relative, and so lead into the export."""
    folders = [item.path for item in report.left_out if item.reason == "installed"]
    shared = [path for path in folders if is_inside(path) and (lender / path).is_dir()]
    needed = [item.path for item in report.left_out if item.needed and is_inside(item.path)]
    targets = {path: str(lender / path) for path in needed if (lender / path).exists()}
    targets |= Links(Snapshot(lender, shared=shared)).targets
    own, links = {file.path for file in report.files}, {}
    for number, (path, target) in enumerate(targets.items()):
        if path not in own:
            with contextlib.suppress(OSError):  # Windows, outside developer mode
                os.symlink(target, link := bench.scratch / f"link-{number}")
                links[path] = link
    bench.runner.base = {**bench.runner.base, **links}
