"""Exports a project, and runs the result with the original out of reach."""

import shutil
import subprocess


def export(project, *arguments):
    out = project.home / f"out-{len(list(project.home.glob('out-*')))}"
    return project.run("project", "--out", out, *arguments, out=out)


class Alone:
    """A copy of the exported tree. The project itself is moved away."""

    def __init__(self, project, run):
        assert run.status == 0, run.log
        self.root, self._env = project.home / "alone", project.env
        shutil.copytree(run.out / "files", self.root, symlinks=True)
        project.root.rename(project.home / "hidden")
        project.root.mkdir()
        self.command = run.report["command"]

    def run(self):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        env = self._env | {"PYTHONDONTWRITEBYTECODE": "1", "TMPDIR": str(self.root.parent)}
        return subprocess.run(self.command, cwd=self.root, env=env, text=True, **pipes)

    def passes_with(self, path, bug, fix):
        text = (self.root / path).read_text()
        assert bug in text
        (self.root / path).write_text(text.replace(bug, fix))
        return self.run().returncode == 0


def paths(run):
    return sorted(file["path"] for file in run.report["files"])
