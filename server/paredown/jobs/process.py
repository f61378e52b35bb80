"""A job's process. It reads its request from standard input, and writes events to standard output.

Each further line of input asks it to stop. The end of input means that its client has gone.
"""

import contextlib
import os
import signal
import threading
import traceback
from typing import BinaryIO

from paredown.core import jsontext
from paredown.core.errors import (
    Cancelled,
    ParedownError,
    from_the_system,
    interrupted,
    system_error,
)
from paredown.jobs.control import Control
from paredown.jobs.dispatch import answer
from paredown.jobs.events import Ending, Event, Failed
from paredown.jobs.progress import Emit
from paredown.jobs.requests import Request
from paredown.sandbox.processes import adopt_orphans, kill_children
from paredown.sandbox.scratch import putting_off_removal, remove
from paredown.sandbox.sweeper import sweep_after_this_process


def main() -> None:
    events, lock = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)  # nothing else may write among the events

    def emit(event: Event) -> None:
        with lock, contextlib.suppress(OSError):
            events.write(jsontext.encode(event) + b"\n")
            events.flush()

    # On Windows, whatever touches a pipe waits while a thread reads it, as loading a DLL may.
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if not (line := requests.readline()).endswith(b"\n"):
        return
    control = Control()
    threading.Thread(target=_listen, args=[requests, control], daemon=True).start()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: control.ask_to_abort())
    adopt_orphans()
    sweep_after_this_process(holding=events.fileno())
    with putting_off_removal() as copies:
        ending = _run(jsontext.decode(line, Request), emit, control)
    kill_children()
    if copies and not sweep_after_this_process():
        with contextlib.suppress(OSError):
            remove(*copies)
    emit(ending)
    os._exit(0)  # the listener still holds standard input


def _listen(requests: BinaryIO, control: Control) -> None:
    for _ in requests:
        control.ask_to_stop()
    control.ask_to_abort()


def _run(request: Request, emit: Emit, control: Control) -> Ending:
    try:
        return answer(request, emit, control)
    except ParedownError as error:
        return Failed.of(error)
    except Cancelled:
        return Failed.of(interrupted())
    except OSError as error:
        return Failed.of(from_the_system(error))
    except MemoryError:
        return Failed.of(
            system_error(
                "system", "paredown ran out of memory.", "Leave large files out with --ignore."
            )
        )
    except Exception as error:
        if request.options.get("verbose"):
            traceback.print_exc()
        return Failed.of(
            system_error(
                "internal",
                f"paredown has a bug: {error!r}.",
                "Please report it, with the output of --verbose.",
                in_editor="Please report it.",
            )
        )
