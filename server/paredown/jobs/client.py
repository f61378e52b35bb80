"""Starts a job in its own process, and hears its events."""

import contextlib
from collections.abc import Iterator

from msgspec.structs import replace

from paredown.core import jsontext
from paredown.core.errors import UNGUARDED, system_error
from paredown.jobs.events import Ending, Event, Failed
from paredown.jobs.requests import Request
from paredown.jobs.spawning import spawn


def unguarded(request: Request) -> Request:
    """For a user who has agreed to do without the write guard."""
    return replace(request, options=request.options | {UNGUARDED: True})


class JobProcess:
    """A running job. It ends, and cleans up after itself, if this process dies."""

    def __init__(self, request: Request) -> None:
        self._process = spawn()
        self._send(jsontext.encode(request))

    def events(self) -> Iterator[Event]:
        """Block for each event. The last is always an `Ending`, even if the job crashes."""
        assert self._process.stdout
        ending = None
        try:
            for line in self._process.stdout:
                if not line.endswith(b"\n"):
                    break
                event: Event = jsontext.decode(line, Event)
                if isinstance(event, Ending):
                    ending = event
                else:
                    yield event
        finally:
            self.abort()
            self._process.stdout.close()
            status = self._process.wait()
        yield ending or self._crashed(status)

    def stop(self) -> None:
        """Confirm the best version so far and finish. A second call skips the confirmation."""
        self._send(b"stop")

    def abort(self) -> None:
        """End as soon as possible. `events` still runs to its end."""
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def kill(self) -> None:
        """For a job that is deaf, as it is inside a parser or a regular expression."""
        self._process.kill()

    def _send(self, line: bytes) -> None:
        assert self._process.stdin
        # It has ended already; or this is a signal's handler, inside another write.
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            self._process.stdin.write(line + b"\n")
            self._process.stdin.flush()

    def _crashed(self, status: int) -> Failed:
        from paredown.sandbox.scratch import sweep  # slow to import, and rarely needed

        sweep()
        how = f"signal {-status}" if status < 0 else f"status {status}"
        message = f"The job ended unexpectedly, with {how}. Your files are unchanged; try again."
        return Failed.of(system_error("crashed", message))
