"""Linux's system calls that a guard must see, and what one of them attempts."""

import ctypes
import ipaddress
import os
import re
import socket
import stat
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paredown.sandbox.attempts import Attempt, Verb

_OPENAT2, _RESOLVE_IN_ROOT = 437, 0x10
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW = -100, 0x100
_LONGEST_PATH, _LONGEST_ADDRESS, _MOST_LINKS = 4096, 110, 40
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_INTERNET = (socket.AF_INET, socket.AF_INET6)
_OWN_DESCRIPTOR = re.compile(r"/(?:proc/(?:thread-)?self|dev)/fd/(\d+)(?:/|$)")
_DEVICE_FOR_ALL = re.compile(r"/dev/(?:null|zero|full|u?random|tty|ptmx|pts/\w+)")
_libc = ctypes.CDLL(None, use_errno=True)


def syscall(number: int, *arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = _libc.syscall(ctypes.c_long(number), *words)
    if result < 0:
        raise OSError(error := ctypes.get_errno(), os.strerror(error))
    return result


class CallEffect(NamedTuple):
    """Of a call on a path. None where the call fails by itself."""

    if_there: Verb | None
    if_missing: Verb | None
    follows_links: bool = False


class Operand(NamedTuple):
    """A path that a call names. The numbers say which of its arguments hold what."""

    effect: CallEffect
    folder: int | None
    path: int | None
    at_flags: int | None = None


class SystemCall(NamedTuple):
    x86_64: int
    aarch64: int | None
    operands: Sequence[Operand] = ()
    only_if: tuple[int, int] | None = None
    """An argument, and bits of which it must have one for the call to matter."""


_MAKE = CallEffect(None, Verb.CREATE)
# A read-only mount refuses even to delete what is not there.
_DELETE = CallEffect(Verb.DELETE, Verb.DELETE)
_REPLACE = CallEffect(Verb.REPLACE, Verb.CREATE)
_WRITE = CallEffect(Verb.WRITE, None, True)
_MARK, _MARK_LINK = CallEffect(Verb.ATTRIBUTES, None, True), CallEffect(Verb.ATTRIBUTES, None)


def _path(effect: CallEffect, path: int = 0) -> list[Operand]:
    return [Operand(effect, None, path)]


def _at(effect: CallEffect, folder: int = 0, flags: int | None = None) -> list[Operand]:
    return [Operand(effect, folder, folder + 1, flags)]


_DESCRIPTOR = [Operand(_MARK_LINK, 0, None)]
_HAS_A_KEY = (0, 0xFFFFFFFF)
_CLAIMS = {
    "shmget": SystemCall(29, 194, only_if=_HAS_A_KEY),
    "semget": SystemCall(64, 190, only_if=_HAS_A_KEY),
    "msgget": SystemCall(68, 186, only_if=_HAS_A_KEY),
    "mq_open": SystemCall(240, 180),
}

CALLS = {
    "open": SystemCall(2, None, _path(_WRITE), (1, _WRITING)),
    "openat": SystemCall(257, 56, _at(_WRITE), (2, _WRITING)),
    "openat2": SystemCall(437, 437, _at(_WRITE)),
    "creat": SystemCall(85, None, _path(CallEffect(Verb.WRITE, Verb.CREATE, True))),
    "truncate": SystemCall(76, 45, _path(_WRITE)),
    "mkdir": SystemCall(83, None, _path(_MAKE)),
    "mkdirat": SystemCall(258, 34, _at(_MAKE)),
    "mknod": SystemCall(133, None, _path(_MAKE)),
    "mknodat": SystemCall(259, 33, _at(_MAKE)),
    "link": SystemCall(86, None, _path(_MAKE, 1)),
    "linkat": SystemCall(265, 37, _at(_MAKE, 2)),
    "symlink": SystemCall(88, None, _path(_MAKE, 1)),
    "symlinkat": SystemCall(266, 36, _at(_MAKE, 1)),
    "unlink": SystemCall(87, None, _path(_DELETE)),
    "unlinkat": SystemCall(263, 35, _at(_DELETE)),
    "rmdir": SystemCall(84, None, _path(_DELETE)),
    "rename": SystemCall(82, None, _path(_DELETE) + _path(_REPLACE, 1)),
    "renameat": SystemCall(264, 38, _at(_DELETE) + _at(_REPLACE, 2)),
    "renameat2": SystemCall(316, 276, _at(_DELETE) + _at(_REPLACE, 2)),
    "chmod": SystemCall(90, None, _path(_MARK)),
    "fchmod": SystemCall(91, 52, _DESCRIPTOR),
    "fchmodat": SystemCall(268, 53, _at(_MARK)),
    "fchmodat2": SystemCall(452, 452, _at(_MARK, flags=3)),
    "chown": SystemCall(92, None, _path(_MARK)),
    "lchown": SystemCall(94, None, _path(_MARK_LINK)),
    "fchown": SystemCall(93, 55, _DESCRIPTOR),
    "fchownat": SystemCall(260, 54, _at(_MARK, flags=4)),
    "utime": SystemCall(132, None, _path(_MARK)),
    "utimes": SystemCall(235, None, _path(_MARK)),
    "futimesat": SystemCall(261, None, _at(_MARK)),
    "utimensat": SystemCall(280, 88, _at(_MARK, flags=3)),
    "setxattr": SystemCall(188, 5, _path(_MARK)),
    "lsetxattr": SystemCall(189, 6, _path(_MARK_LINK)),
    "fsetxattr": SystemCall(190, 7, _DESCRIPTOR),
    "setxattrat": SystemCall(463, 463, _at(_MARK, flags=2)),
    "removexattr": SystemCall(197, 14, _path(_MARK)),
    "lremovexattr": SystemCall(198, 15, _path(_MARK_LINK)),
    "fremovexattr": SystemCall(199, 16, _DESCRIPTOR),
    "removexattrat": SystemCall(466, 466, _at(_MARK, flags=2)),
    "access": SystemCall(21, None, _path(_WRITE), (1, os.W_OK)),
    "faccessat": SystemCall(269, 48, _at(_WRITE), (2, os.W_OK)),
    "faccessat2": SystemCall(439, 439, _at(_WRITE), (2, os.W_OK)),
    "bind": SystemCall(49, 200),
    "connect": SystemCall(42, 203),
    "sendto": SystemCall(44, 206, only_if=(5, 0xFFFFFFFF)),  # the length of its address
    "sendmsg": SystemCall(46, 211),
    "sendmmsg": SystemCall(307, 269),
    **_CLAIMS,
}


class Invocation(NamedTuple):
    """A call in which a thread is waiting. Its methods raise OSError if that cannot be read."""

    thread: int
    name: str
    arguments: Sequence[int]

    def attempts(self) -> Iterator[Attempt]:
        call = CALLS[self.name]
        if self.name in _CLAIMS:
            yield Attempt(Verb.CLAIM, self.name)
        elif not call.operands:
            yield from self._on_a_socket()
        for operand in call.operands if "access" not in self.name else ():
            effect = self._effect(operand)
            path, mode = self._locate(self._path(operand), effect.follows_links)
            if effect.if_there is Verb.OPEN and stat.S_ISDIR(mode):  # O_TMPFILE
                yield Attempt(Verb.CREATE, f"{path}/#unnamed", exists=False)
            elif effect.if_there in (Verb.OPEN, Verb.WRITE) and stat.S_ISCHR(mode):
                if not _DEVICE_FOR_ALL.fullmatch(path):
                    yield Attempt(Verb.CLAIM, path)
            elif verb := effect.if_there if mode else effect.if_missing:
                yield Attempt(verb, path, exists=bool(mode))

    def is_misled_by_a_mount(self) -> bool:
        """Whether it asks if it may write, and only a read-only mount of ours would say no."""
        call = CALLS[self.name]
        if "access" not in self.name or not call.only_if:
            return False
        path, _ = self._locate(self._path(call.operands[0]), follow=True)
        is_read_only = os.statvfs(f"/proc/{self.thread}/root{path}").f_flag & os.ST_RDONLY
        return bool(is_read_only) and os.access(path, self.arguments[call.only_if[0]] & 7)

    def _effect(self, operand: Operand) -> CallEffect:
        if self.name.startswith("open"):
            flags = self.arguments[(operand.path or 0) + 1]
            if self.name == "openat2":
                (flags,) = struct.unpack("Q", self._read(flags, 8))
            return _effect_of_opening(flags)
        if operand.at_flags and self.arguments[operand.at_flags] & _AT_SYMLINK_NOFOLLOW:
            return _MARK_LINK
        return operand.effect

    def _on_a_socket(self) -> Iterator[Attempt]:
        pointer, length = self.arguments[4:6] if self.name == "sendto" else self.arguments[1:3]
        if self.name.endswith("msg"):
            pointer, length = struct.unpack("QI", self._read(self.arguments[1], 12))
        if not pointer:
            return
        address = self._read(pointer, min(length & 0xFFFFFFFF, _LONGEST_ADDRESS))
        (family,) = struct.unpack_from("H", address)
        if family == socket.AF_UNIX and (name := address[2:].partition(b"\0")[0]):
            path, mode = self._locate(self._from(_AT_FDCWD, os.fsdecode(name)), follow=True)
            if (self.name == "bind") != bool(mode):
                yield Attempt(Verb.CONNECT if mode else Verb.CREATE, path, exists=bool(mode))
        elif self.name == "bind":
            is_abstract = family == socket.AF_UNIX and len(address) > 2
            if is_abstract or (family in _INTERNET and any(address[2:4])):  # port 0 is any free one
                yield Attempt(Verb.CLAIM, "an address")
        elif family in _INTERNET:
            host = ipaddress.ip_address(address[4:8] if family == socket.AF_INET else address[8:24])
            host = getattr(host, "ipv4_mapped", None) or host
            yield Attempt(Verb.CONNECT, f"{host}:{int.from_bytes(address[2:4])}")

    def _path(self, operand: Operand) -> str:
        pointer = 0 if operand.path is None else self.arguments[operand.path]
        name = self._read(pointer, _LONGEST_PATH).partition(b"\0")[0] if pointer else b""
        folder = _AT_FDCWD if operand.folder is None else self.arguments[operand.folder]
        return self._from(ctypes.c_int(folder).value, os.fsdecode(name))

    def _from(self, folder: int, name: str) -> str:
        if own := _OWN_DESCRIPTOR.match(name):
            folder, name = int(own[1]), name[own.end() :]
        if name.startswith("/"):
            return name
        start = "cwd" if folder == _AT_FDCWD else f"fd/{folder}"
        if not (path := os.readlink(f"/proc/{self.thread}/{start}")).startswith("/"):
            raise FileNotFoundError(path)  # a pipe or a socket
        return f"{path}/{name}"

    def _locate(self, path: str, follow: bool) -> tuple[str, int]:
        """The path without links among the thread's own mounts; and its mode, or 0 if missing."""
        root = os.open(f"/proc/{self.thread}/root", os.O_PATH)
        try:
            for _ in range(_MOST_LINKS):
                folder, name = os.path.split(path.rstrip("/") or "/")
                how = struct.pack("QQQ", os.O_PATH | os.O_CLOEXEC, 0, _RESOLVE_IN_ROOT)
                parent = syscall(_OPENAT2, root, os.fsencode(folder), how, len(how))
                try:
                    folder = os.readlink(f"/proc/self/fd/{parent}")
                    mode = _mode_of(name or ".", parent)
                    if not (follow and stat.S_ISLNK(mode)):
                        return os.path.normpath(os.path.join(folder, name)), mode
                    path = os.path.join(folder, os.readlink(name, dir_fd=parent))
                finally:
                    os.close(parent)
        finally:
            os.close(root)
        raise FileNotFoundError(path)

    def _read(self, pointer: int, size: int) -> bytes:
        memory = os.open(f"/proc/{self.thread}/mem", os.O_RDONLY)
        try:
            return os.pread(memory, size, pointer & (2**56 - 1))  # Arm may tag a pointer
        finally:
            os.close(memory)


def _effect_of_opening(flags: int) -> CallEffect:
    if not flags & _WRITING or flags & os.O_PATH:
        return CallEffect(None, None)
    if flags & os.O_CREAT and flags & os.O_EXCL:
        return _MAKE
    in_place = Verb.OPEN if flags & (os.O_WRONLY | os.O_RDWR) else None
    if_there = Verb.WRITE if flags & (os.O_TRUNC | os.O_APPEND) else in_place
    return CallEffect(
        if_there, Verb.CREATE if flags & os.O_CREAT else None, not flags & os.O_NOFOLLOW
    )


def _mode_of(name: str, folder: int) -> int:
    try:
        return os.lstat(name, dir_fd=folder).st_mode
    except FileNotFoundError:
        return 0
