"""Has Linux ask before a process changes a file or reaches a service: see seccomp_unotify(2).

So a refusal is known even where the program swallows the error.
"""

import contextlib
import ctypes
import errno
import fcntl
import os
import select
import struct
from collections.abc import Callable

from paredown.sandbox.attempts import Attempt, Verb
from paredown.sandbox.syscalls import CALLS, Invocation, syscall

_MACHINES = {"x86_64": (0xC000003E, 317), "aarch64": (0xC00000B7, 277)}
"""Each one's AUDIT_ARCH, and its number for seccomp(2)."""
_MACHINE = os.uname().machine
_NAMES = {getattr(call, _MACHINE, None): name for name, call in CALLS.items()}
_IO_URING_SETUP = 425
_SET_NO_NEW_PRIVS, _SET_MODE_FILTER = 38, 1
_SPEC_ALLOW, _NEW_LISTENER, _WAIT_KILLABLE_RECV = 4, 8, 32
_RECEIVE, _SEND, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082104
_SYNC_WAKE_UP = _CONTINUE = 1
_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_ALLOW, _NOTIFY, _FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16
_NOTIFICATION, _RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")

Allows = Callable[[int, Attempt], bool]
"""Is given a thread's id, and what that thread attempts."""


def forgo_privileges() -> None:
    """The kernel demands it of a thread that restricts itself."""
    ctypes.CDLL(None).prctl(_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def listen() -> int:
    """Filter this thread and all that it starts. Returns the descriptor to `serve`."""
    if _MACHINE not in _MACHINES:
        raise OSError(errno.ENOSYS, f"no table of system calls for {_MACHINE}")
    architecture, seccomp = _MACHINES[_MACHINE]
    instructions = [struct.pack("HBBI", *each) for each in _filter(architecture)]
    code = ctypes.create_string_buffer(b"".join(instructions))
    program = struct.pack("HP", len(instructions), ctypes.addressof(code))
    forgo_privileges()
    flags = _NEW_LISTENER | _SPEC_ALLOW
    with contextlib.suppress(OSError):  # before Linux 5.19, a signal may interrupt the wait
        return syscall(seccomp, _SET_MODE_FILTER, flags | _WAIT_KILLABLE_RECV, program)
    return syscall(seccomp, _SET_MODE_FILTER, flags, program)


def serve(listener: int, allows: Allows, is_exempt: Callable[[int], bool]) -> None:
    """Answer until the last filtered process has gone. Once this ends, their calls all fail.

    The calls of a thread that `is_exempt` are not even read.
    """
    waiting = select.poll()
    waiting.register(listener, select.POLLIN)
    try:
        with contextlib.suppress(OSError):  # from Linux 6.6
            fcntl.ioctl(listener, _SET_FLAGS, _SYNC_WAKE_UP)
        while waiting.poll()[0][1] & select.POLLIN:
            with contextlib.suppress(FileNotFoundError, InterruptedError):  # its process has died
                received = fcntl.ioctl(listener, _RECEIVE, bytes(_NOTIFICATION.size))
                key, thread, _, number, _, _, *arguments = _NOTIFICATION.unpack(received)
                call = Invocation(thread, _NAMES[number], arguments)
                error = None if is_exempt(thread) else _answer(call, allows)
                response = (0, _CONTINUE) if error is None else (-error, 0)
                fcntl.ioctl(listener, _SEND, _RESPONSE.pack(key, 0, *response))
    finally:
        os.close(listener)


def _answer(call: Invocation, allows: Allows) -> int | None:
    """An error's number, 0 for success, or None to leave the call to the kernel."""
    try:
        if call.is_misled_by_a_mount():
            return 0  # so that it goes on, and what it writes is seen
        attempts = list(call.attempts())
    except (OSError, ValueError, struct.error):  # it names nothing, and so fails by itself
        return None
    refused = [attempt for attempt in attempts if not allows(call.thread, attempt)]
    if not refused:
        return None
    return errno.ECONNREFUSED if refused[0].verb is Verb.CONNECT else errno.EACCES


def _filter(architecture: int) -> list[tuple[int, int, int, int]]:
    """Classic BPF: an operation, how far to jump if true and if false, and a constant."""
    allow, notify = (_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _NOTIFY)
    program = [(_LOAD, 0, 0, _ARCHITECTURE_AT), (_IF_EQUAL, 1, 0, architecture), allow]
    # A ring's requests pass no filter. Libraries do without one, as they must in Docker.
    program += [(_LOAD, 0, 0, _NUMBER_AT), (_IF_EQUAL, 0, 1, _IO_URING_SETUP)]
    program += [(_RETURN, 0, 0, _FAIL | errno.ENOSYS)]
    for call in CALLS.values():
        body = [notify]
        if call.only_if:
            argument, bits = call.only_if
            load = (_LOAD, 0, 0, _ARGUMENTS_AT + 8 * argument)
            body = [load, (_IF_ANY_BIT, 0, 1, bits), notify, allow]
        if (number := getattr(call, _MACHINE)) is not None:
            program += [(_IF_EQUAL, 0, len(body), number), *body]
    return [*program, allow]
