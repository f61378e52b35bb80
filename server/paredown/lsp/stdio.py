"""The server's process: it keeps stdout for the protocol, and does not outlive the editor."""

import contextlib
import os
import signal
import sys
import threading
import time
from typing import NoReturn

import psutil
from lsprotocol import types
from pygls.lsp.server import LanguageServer

from paredown.lsp.server import create_server
from paredown.sandbox.scratch import scratch_folder


def serve_stdio() -> None:
    protocol_out = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    cleanup = contextlib.ExitStack()

    def leave(*_: object) -> NoReturn:
        # A thread is blocked on stdin, so an ordinary exit would wait for ever. Jobs and the
        # outline process end by themselves when their pipes close.
        cleanup.close()
        os._exit(0)

    def leave_with(editor: psutil.Process) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            while editor.is_running() and editor.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        leave()

    def watch_editor(ls: LanguageServer) -> None:
        # From inside a container, the editor's process cannot be seen.
        if ls.process_id and psutil.pid_exists(ls.process_id):
            editor = psutil.Process(ls.process_id)
            threading.Thread(target=leave_with, args=[editor], daemon=True).start()

    server = create_server(cleanup.enter_context(scratch_folder()), on_ready=watch_editor)
    server.feature(types.EXIT)(leave)
    signal.signal(signal.SIGTERM, leave)
    with cleanup:
        server.start_io(sys.stdin.buffer, protocol_out)
