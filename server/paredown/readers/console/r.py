"""testthat's reporters: `progress`, the compact one of a single file, and `check`."""

from collections.abc import Iterator

from paredown.readers.console.listener import Listener, Sweep, on
from paredown.readers.console.locations import InFile

_PLACE = r"\('?(.+?\.[Rr]):\d+(?::\d+)?'?\)"


class TestthatOutput(Listener):
    def begin(self) -> None:
        self._files: dict[str, None] = {}
        self._counted: int | None = None
        self._has_results = self._is_cut_short = False

    @on(rf"(?:[─-]+ )?(?:\d+\. )?(?:Failure|Error) {_PLACE}: (.+?)(?: [─-]+)?$")
    def _failed(self, file: str, title: str) -> None:
        self._is_cut_short |= title.startswith("(code run outside of")
        self.say([InFile(self.context.folder, file)], title, failed=True)

    @on(r"[✔✖vx] \|[ \d]+\| (.+?)(?: \[[\d.]+ ?s\])?$")
    def _file_ended(self, context: str) -> None:
        if self.has_room():
            self._files |= dict.fromkeys(f"test{mark}{context}.{r}" for mark in "-_" for r in "Rr")

    @on(r"[═=]+ Testing (.+\.[Rr]) [═=]")
    def _file_began(self, file: str) -> None:
        self.close()
        self._files = {file: None}

    @on(r"[═=]+ (Results|Terminated early) [═=]")
    def _section(self, title: str) -> None:
        self._has_results = True
        self._is_cut_short |= title != "Results"

    @on(r"\[ FAIL (\d{1,9}) \| WARN \d+ \| SKIP \d+ \| PASS \d+ \](.*)")
    def _tallied(self, failures: str, rest: str) -> None:
        """The compact reporter draws this line anew for every expectation."""
        self._counted = int(failures)
        if self._has_results or "Done" in rest or 0 < self._counted <= self.failures:
            self.close()

    def close(self) -> None:
        if self.failures or self._counted is not None:
            named_all = self._counted is not None and self.failures >= self._counted
            self.finish(self._sweeps(), is_complete=named_all and not self._is_cut_short)

    def _sweeps(self) -> Iterator[Sweep]:
        if "desc" not in self.context.command:
            yield from (Sweep(InFile(self.context.folder, file)) for file in self._files)
