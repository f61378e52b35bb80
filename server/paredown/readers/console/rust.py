"""`cargo test` and nextest, which name a test by its path from the root of a crate."""

import re
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from paredown.readers.console.listener import Listener, on, total
from paredown.readers.console.locations import SourceFile, Whereabouts

_NAME = re.compile(r"""^\s*name\s*=\s*["']([^"']+)""", re.MULTILINE)
_LIBRARY = "src/lib.rs"


@dataclass(frozen=True)
class InCrate(Whereabouts):
    package: str
    """Or the name of its library or program. Empty if it was not printed."""
    roots: tuple[str, ...]
    """Where the crate's first file may be."""

    def holds(self, file: SourceFile) -> bool:
        if file.path.suffix != ".rs" or not super().holds(file):
            return False
        if not self.package:
            return file.path.is_relative_to(self.folder) or self.folder.is_relative_to(file.module)
        names = _NAME.findall(file.read(file.module / "Cargo.toml") or "")
        return self.package.replace("-", "_") in (name.replace("-", "_") for name in names)

    def name_in(self, file: SourceFile, title: str) -> str | None:
        own = PurePosixPath(file.path.relative_to(file.module).as_posix())
        for root in map(PurePosixPath, self.roots):
            if own.is_relative_to(root.parent):
                parts = () if own == root else own.relative_to(root.parent).with_suffix("").parts
                modules = "".join(f"{part}::" for part in parts if part != "mod")
                if title.startswith(modules):
                    return super().name_in(file, title.removeprefix(modules))
        return None


class CargoOutput(Listener):
    _crate: InCrate | None = None
    _package = ""
    _programs = 0

    def begin(self) -> None:
        self._tests: dict[str, bool] = {}
        self._summary, self._is_listing = "", False

    @on(r" +Running (?:unittests )?(.+\.rs) \((?:.*[/\\])?(\w+)-[\da-f]+(?:\.exe)?\)$")
    def _started(self, root: str, name: str) -> None:
        """A package's library or program comes before its other tests, and has its name."""
        self.close()
        root = root.replace("\\", "/")
        if root in (_LIBRARY, "src/main.rs"):
            self._package = name
        self._crate = InCrate(self.context.folder, self._package, (root,))

    @on(r"(?:test )?([\w:#]+)(?: - should panic)? (?:\.\.\.|---) (ok|FAILED)$")
    def _test_ended(self, name: str, word: str) -> None:
        if self.has_room():
            self._tests[name] = word == "FAILED"

    @on(r"thread '([\w:#]+)'(?: \(\d+\))? has overflowed its stack")
    def _overflowed(self, name: str) -> None:
        self._test_ended(name, "FAILED")

    @on(r"(failures|successes):$")
    def _list_began(self, kind: str) -> None:
        self._is_listing = kind == "failures"

    @on(r"---- \S+ stdout ----$")
    def _output_began(self) -> None:
        self._is_listing = False

    @on(r" {4}([\w:#]+)$")
    def _listed(self, name: str) -> None:
        if self._is_listing:
            self._test_ended(name, "FAILED")

    @on(r"test result: (ok|FAILED)\. (.*)")
    def _ended(self, word: str, summary: str) -> None:
        self._summary, self._is_listing = summary, False
        if word == "ok":
            self.close()

    @on(r"error: test failed, to rerun pass [`'](?:-p (\S+) )?--(lib|bin|test)(?: (\S+))?[`']")
    def _advised(self, package: str, kind: str, name: str) -> None:
        """With -q, nothing else says which crate it was."""
        crate = self._crate or _crate(self.context.folder, "", kind, name)
        self._crate = replace(crate, package=package or crate.package)
        self.close()

    def close(self) -> None:
        if not (self._tests or self._summary):
            return
        for name, failed in self._tests.items():
            self.say([self._crate] if self._crate else [], name, failed=failed)
        self._programs += 1
        self._crate = None
        self.finish(
            is_complete=bool(self._summary) and self.failures >= total(self._summary, "failed"),
            count=total(self._summary, "passed", "failed"),
            part=self._programs,
        )


class NextestOutput(Listener):
    @on(
        r" *(?:TRY \d+ )?(PASS|LEAK|FAIL|TIMEOUT|TMT|ABORT|(?:SIG)?(?:SEGV|ABRT|BUS|ILL|FPE))"
        r" \[ *[\d.]+s\] +(?:\([^)]*\) +)?([\w-]+)(?:::(?:(\w+)/)?([\w-]+))? +([\w:#]+)$"
    )
    def _test_ended(self, word: str, package: str, kind: str, target: str, name: str) -> None:
        crate = _crate(self.context.folder, package, kind or ("test" if target else "lib"), target)
        self.say([crate], name, failed=word not in ("PASS", "LEAK"))

    @on(r" +Summary \[ *[\d.]+s\] ")
    def _ended(self) -> None:
        self.finish()


def _crate(folder: Path, package: str, kind: str, name: str) -> InCrate:
    if kind == "lib":
        return InCrate(folder, package, (_LIBRARY,))
    place = {"bin": "src/bin", "bench": "benches"}.get(kind, f"{kind}s")
    main = ("src/main.rs",) if kind == "bin" else ()
    return InCrate(folder, package, (f"{place}/{name}/main.rs", f"{place}/{name}.rs", *main))
