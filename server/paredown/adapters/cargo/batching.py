"""How Rust writes a batch."""

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path, PurePosixPath

from paredown.adapters.batching import Batching
from paredown.core.encoding import to_text

_UNUSED = r"(?:warnings|dead.code|unused(?:.imports|.macros)?)\b"
_DENIAL = re.compile(
    rf"(?:(?:deny|forbid)\([^)]*\b|-D|--deny)\W*{_UNUSED}|{_UNUSED}\W+(?:level\W+)?(?:deny|forbid)"
)
_SETTING_LINTS = ("Cargo.toml", ".cargo/config.toml", "src/lib.rs", "src/main.rs")


def denies_unused_code(path: str, read: Callable[[str], bytes], flags: str) -> bool:
    """Then a version may build only because another in its batch uses what it does not."""
    files = (
        str(folder / name) for folder in PurePosixPath(path).parents for name in _SETTING_LINTS
    )
    return any(map(_DENIAL.search, [flags, *(to_text(read(file)) for file in (path, *files))]))


class RustBatching(Batching):
    functions = ("function_item",)
    imports = ("use_declaration",)
    no_branch = "::std::unreachable!()"

    def is_chosen(self, number: int, choice: str) -> str:
        return f'::std::fs::read({choice}).unwrap() == b"{number}"'

    def mention(self, root: Path) -> str:
        names = "|".join(map(re.escape, [f"{root}/{self.path}", *self._names]))
        return rf"(?<![\w./-])(?:\./)?(?:{names})"

    def allows(self, body: bytes) -> bool:
        return self._is_told_apart

    def may_have_caused(self, output: str) -> bool:
        """The locals of all the bodies add up in one frame."""
        return "has overflowed its stack" in output

    @cached_property
    def _names(self) -> list[str]:
        """A panic names it from the workspace, and a backtrace from the package."""
        file = PurePosixPath(self.path)
        return [str(file.relative_to(folder)) for folder in self._homes]

    @cached_property
    def _homes(self) -> list[PurePosixPath]:
        folders = PurePosixPath(self.path).parents
        return [folder for folder in folders if str(folder / "Cargo.toml") in self.files]

    @cached_property
    def _is_told_apart(self) -> bool:
        meant = {str(folder / name) for folder in self._homes for name in self._names}
        return not any(path in self.files for path in meant - {self.path})
