"""An export has no installed packages or private files. A replay borrows the project's."""

import contextlib
import os
from pathlib import Path

from paredown.core.overlay import Layer
from paredown.results.folder import is_inside
from paredown.results.report import Report
from paredown.sandbox.links import Links
from paredown.sandbox.snapshot import Snapshot


def links_to(project: Path, report: Report, scratch: Path) -> Layer:
    """Links to a workspace's own packages are relative, and so lead into the export."""
    folders = [item.path for item in report.left_out if item.reason == "installed"]
    shared = [path for path in folders if is_inside(path) and (project / path).is_dir()]
    needed = [item.path for item in report.left_out if item.needed and is_inside(item.path)]
    targets = {path: str(project / path) for path in needed if (project / path).exists()}
    targets |= Links(Snapshot(project, shared=shared)).targets
    own, links = {file.path for file in report.files}, {}
    for number, (path, target) in enumerate(targets.items()):
        if path not in own:
            with contextlib.suppress(OSError):  # Windows, outside developer mode
                os.symlink(target, link := scratch / f"link-{number}")
                links[path] = link
    return Layer.of(links)
