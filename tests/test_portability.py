"""What macOS and Windows do differently. All of this runs on every system."""

import json
import os
import stat
import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from paredown.lsp.documents import Document, path_of
from paredown.readers.traces import Site, diagnostics, printed, python
from paredown.sandbox import windows
from paredown.sandbox.processes import start
from tests.projects import BUGGY, GOOD, NOISY_TEST, REDUCED_TEST, text

only_on_windows = pytest.mark.skipif(os.name != "nt", reason="this is not Windows")
WITHOUT_POSIX = """
    import os, sys
    if "paredown.jobs" in sys.orig_argv:
        import subprocess, psutil
        del os.fork, os.killpg, os.setsid, os.getsid
        os.supports_fd.discard(os.utime)
        popen = subprocess.Popen.__init__

        def ungrouped(self, *arguments, pass_fds=(), start_new_session=False, **options):
            assert not pass_fds
            popen(self, *arguments, **options)

        subprocess.Popen.__init__ = ungrouped
"""
LEAVES_A_CHILD = """
    import subprocess, sys
    subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(999)"])
"""
SITE = Site(PureWindowsPath(r"C:\T\0\copy\my app"), PureWindowsPath(r"C:\T\0\tmp"))


def test_a_test_is_reduced_with_no_fork_and_no_process_groups(project):
    project.write({"calc.py": BUGGY, "../good/calc.py": GOOD, "conftest.py": LEAVES_A_CHILD})
    project.write({"my tests/test_calc.py": NOISY_TEST, "../site/sitecustomize.py": WITHOUT_POSIX})
    if os.name != "nt":
        project.env["PYTHONPATH"] = str(project.home / "site")
    options = ("--baseline", project.home / "good", "--keep", "conftest.py")
    run = project.minimize(f"{Path('my tests/test_calc.py')}::test_double", *options)
    assert (run.text, run.report["warm"]) == (text(REDUCED_TEST), False)
    assert run.report["files"][0]["path"] == "my tests/test_calc.py"


def test_a_file_is_reduced_though_the_message_quotes_its_path(project):
    check = "import os, sys\nif 'b' in open(sys.argv[1]).read():\n    open(os.path.abspath('no'))\n"
    project.write({"check.py": check, "in é/data": b"a\r\nb\r\n"})
    run = project.run("file", Path("in é/data"), "--json", "--", sys.executable, "check.py", "{}")
    report = json.loads(run.output)
    assert report["failure"]["message"].endswith(": 'no'")
    assert Path(report["path"], "files/in é/data").read_bytes().strip() == b"b"


@pytest.mark.parametrize(
    "path",
    [
        r"C:\T\0\copy\my app\src\a.js",
        "c:/T/0/copy/my app/src/a.js",
        "file:///C:/T/0/copy/my%20app/src/a.js",
        r".\src\a.js",
    ],
)
def test_a_printed_windows_path_leads_to_its_file(path):
    failure = printed.read(
        f"TypeError: no\n    at go ({path}:3:1)\n    at x (D:\\b.js:1:1)\n", SITE
    )
    assert [(frame.path, frame.line) for frame in failure.frames] == [("src/a.js", 3)]


def test_a_compiler_s_error_has_a_drive():
    assert SITE.path(r"\\?\C:\T\0\copy\my app\a.rs") == "a.rs"
    failure = diagnostics.read("C:\\T\\0\\copy\\my app\\A.java:7: error: no such thing\n", SITE)
    assert (failure.frames[0].path, failure.frames[0].line) == ("A.java", 7)


def test_the_copy_s_path_is_no_part_of_a_message_however_it_is_spelled():
    message = (
        r"C:\T\0\copy\my app\a 'c:\\T\\0\\copy\\my app\\b' C:/T/0/copy/my app C:\\T\\0\\tmp\\c"
    )
    assert SITE.normalize(message) == "a 'b' . <tmp>"


def test_a_folder_in_a_stack_is_no_escape():
    dump = 'Stack (most recent call first):\n  File "/app/a\\x64\\xe9.py", line 2 in go\n'
    assert python.dumped(dump, Site(Path("/app"), Path("/t")))[0].path == "a/x64é.py"


@pytest.mark.filterwarnings("ignore:pathlib.PurePath.as_uri")
def test_an_editor_s_uri_has_either_case_of_drive():
    assert path_of("file:///c%3A/my%20app/a.py") == path_of("file:///C:/my app/a.py")
    document = Document("file:///c%3A/a.py", PureWindowsPath("C:/a.py"), "")
    assert document.uri_of(PureWindowsPath("D:/out/b c.py")) == "file:///D:/out/b%20c.py"


def test_a_command_keeps_its_backslashes(monkeypatch):
    monkeypatch.setattr(windows, "IS_HERE", True)
    assert windows.split_command(r'"C:\my tools\a.exe" x\y') == [r"C:\my tools\a.exe", r"x\y"]


def test_a_program_is_found_where_the_run_would_look(project):
    root = project.write(dict.fromkeys(("bin/npm", "bin/npm.cmd", "bin/a.exe"), "")).root
    env = {"PATH": str(root / "bin")}
    for name in "a", "bin/a":
        assert windows.runnable([name, "x&y"], root, env) == [str(root / "bin/a.exe"), "x&y"]
    line = windows.runnable(["npm", "run", "x&y", 'a"b', "%PATH%", "my dir\\"], root, env)
    assert "npm.cmd" in line
    assert line.endswith(r' run "x&y" "a""b" "%%cd:~,%PATH%%cd:~,%" "my dir\\""')


@only_on_windows
def test_a_batch_file_s_arguments_stay_text(project):
    shim = f'@"{sys.executable}" -c "import sys; print(sys.argv[1:])" %*\r\n'
    root, log = project.write({"my bin/show.cmd": shim}).root, project.home / "log"
    words = ["a b", "x&y", "^(z)$"]
    start(["show", *words], root, {**os.environ, "PATH": str(root / "my bin")}, log).wait()
    assert log.read_text().strip() == str(words)


def test_a_junction_is_not_a_folder_to_be_emptied():
    junction = SimpleNamespace(st_mode=stat.S_IFDIR, st_reparse_tag=0xA0000003)
    assert (windows.is_real_folder(junction), windows.is_real_folder(os.lstat("."))) == (
        False,
        True,
    )


def test_without_the_right_to_link_a_file_is_copied(project, monkeypatch):
    def refuse(*_):
        raise OSError(22, "A required privilege is not held by the client")

    monkeypatch.setattr(windows, "IS_HERE", True)
    monkeypatch.setattr(os, "symlink", refuse)
    windows.make_link("a", str(project.write({"a": "text"}).root / "b"))
    assert (project.root / "b").read_text() == "text"
