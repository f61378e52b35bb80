"""Real files from published packages, each with a property that a reducer must keep."""

import ast
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class InputCase:
    name: str
    """That of the file which the reducers are given."""
    package: str
    """As pip spells it, or as npm does."""
    member: str
    kept: str
    holds: Callable[[bytes], bool]
    appended: bytes = b""

    def original(self, work: Path) -> bytes:
        folder = work / self.package
        if not folder.exists():
            _unpack(self.package, folder)
        file = folder / self.member
        if file.suffix == ".c":  # as compiler bugs are reported, and as C-Vise expects
            return subprocess.check_output(["gcc", "-E", "-P", file.name], cwd=file.parent)
        return file.read_bytes() + self.appended


def _unpack(package: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if "==" in package:
            download = ["download", "-q", "--no-deps", "--only-binary", ":all:", package]
            subprocess.run([sys.executable, "-m", "pip", *download], cwd=scratch, check=True)
            with zipfile.ZipFile(next(Path(scratch).iterdir())) as wheel:
                wheel.extractall(folder)
        else:
            subprocess.run(["npm", "pack", "-s", package], cwd=scratch, check=True)
            with tarfile.open(next(Path(scratch).iterdir())) as tarball:
                tarball.extractall(folder, filter="data")


def _raises(action: Callable[[bytes], object], kind: type, words: str) -> Callable[[bytes], bool]:
    def holds(source: bytes) -> bool:
        try:
            action(source)
        except Exception as error:
            return isinstance(error, kind) and words in str(error)
        return False

    return holds


def _save_as_ascii(source: bytes) -> None:
    json.dumps(json.loads(source.decode()), ensure_ascii=False).encode("ascii")


def _flatten_requests(source: bytes) -> None:
    """Follows three references, as a client generator would."""
    model = json.loads(source)
    for operation in model["operations"].values():
        request = model["shapes"][operation["input"]["shape"]] if "input" in operation else {}
        for member in request.get("members", {}).values():
            if model["shapes"][member["shape"]]["type"] == "map":
                raise NotImplementedError("a map in a request")


def _index_extensions(source: bytes) -> None:
    seen: dict[str, str] = {}
    for name, entry in json.loads(source).items():
        for extension in entry.get("extensions", []) if entry.get("source") == "iana" else []:
            if seen.setdefault(extension, name) != name:
                raise NotImplementedError("two types claim an extension")


def _parse_as_python_3_5(source: bytes) -> None:
    try:
        compile(source, "input", "exec")
    except SyntaxError:
        return
    ast.parse(source, feature_version=(3, 5))


def _lint_handlers(source: bytes) -> None:
    compile(source, "input", "exec")
    for owner in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ClassDef)):
        for node in ast.walk(owner):
            if isinstance(node, ast.ExceptHandler) and isinstance(node.type, ast.Tuple):
                raise NotImplementedError("a handler of several types in a class")


def _warns(flag: str, words: str) -> Callable[[bytes], bool]:
    def holds(source: bytes) -> bool:
        command = ["gcc", "-fsyntax-only", flag, "-x", "c", "-"]
        english = os.environ | {"LC_ALL": "C"}
        run = subprocess.run(command, input=source, capture_output=True, env=english)
        return run.returncode == 0 and words.encode() in run.stderr

    return holds


def _ends_with(words: str) -> Callable[[bytes], bool]:
    def holds(source: bytes) -> bool:
        limited = ["bash", "-c", 'ulimit -t 1 -v 1000000; exec "$0" -I -S -', sys.executable]
        with tempfile.TemporaryDirectory() as scratch:
            run = subprocess.run(limited, input=source, capture_output=True, cwd=scratch)
        return run.stderr.rstrip().endswith(words.encode())

    return holds


CASES = (
    InputCase(
        "accents.json",
        "botocore==1.20.112",
        "botocore/data/sns/2010-03-31/service-2.json",
        "it cannot be saved as ASCII",
        _raises(_save_as_ascii, UnicodeEncodeError, "ascii"),
    ),
    InputCase(
        "references.json",
        "botocore==1.20.112",
        "botocore/data/sqs/2012-11-05/service-2.json",
        "three references lead to a map",
        _raises(_flatten_requests, NotImplementedError, ""),
    ),
    InputCase(
        "clash.json",
        "mime-db@1.52.0",
        "package/db.json",
        "two IANA types share an extension",
        _raises(_index_extensions, NotImplementedError, ""),
    ),
    InputCase(
        "dict.c",
        "hiredis@0.5.0",
        "package/deps/hiredis/dict.c",
        "gcc warns that `unsigned int` becomes `int`",
        _warns("-Wsign-conversion", "conversion to 'int' from 'unsigned int'"),
    ),
    InputCase(
        "sds.c",
        "hiredis@0.5.0",
        "package/deps/hiredis/sds.c",
        "gcc warns that `int` becomes `unsigned char`",
        _warns("-Wconversion", "conversion from 'int' to 'unsigned char'"),
    ),
    InputCase(
        "read.c",
        "hiredis@0.5.0",
        "package/deps/hiredis/read.c",
        "gcc warns of a cast's alignment",
        _warns("-Wcast-align=strict", "increases required alignment"),
    ),
    InputCase(
        "annotations.py",
        "docopt-ng==0.9.0",
        "docopt/__init__.py",
        "Python 3.5 lacks variable annotations",
        _raises(_parse_as_python_3_5, SyntaxError, "Variable annotation"),
    ),
    InputCase(
        "handler.py",
        "bottle==0.12.25",
        "bottle.py",
        "a class catches several types",
        _raises(_lint_handlers, NotImplementedError, ""),
    ),
    InputCase(
        "script.py",
        "docopt-ng==0.7.2",
        "docopt.py",
        "run with a call appended, it raises `unmatched '['`",
        _ends_with("DocoptLanguageError: unmatched '['"),
        appended=b'\nparse_pattern("(go | stop) [--all <name>", [])\n',
    ),
)
