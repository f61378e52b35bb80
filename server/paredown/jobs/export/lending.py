"""An export has no installed packages, so a replay takes them from the project at hand."""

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
    own, links = {file.path for file in report.files}, {}
    for number, (path, target) in enumerate(Links(Snapshot(lender, shared=shared)).targets.items()):
        if path not in own:
            with contextlib.suppress(OSError):  # Windows, outside developer mode
                os.symlink(target, link := bench.scratch / f"link-{number}")
                links[path] = link
    bench.runner.base = {**bench.runner.base, **links}
