"""Whether this process holds what a fork cannot share. Runs in the user's interpreter."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
import warnings

_SURVIVES_A_FORK = (b"jemalloc_bg_thd\n",)


def is_safe() -> bool:
    if threading.active_count() > 1 or _has_children():
        return False
    if sys.platform == "darwin":
        return not _has_used_macos()
    return not (_has_native_threads() and _keeps_its_threads())


def _has_children() -> bool:
    try:
        if hasattr(os, "waitid"):  # which macOS lacks before Python 3.13
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        else:
            os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def _has_native_threads() -> bool:
    names = []
    for thread in os.listdir("/proc/self/task") if os.path.isdir("/proc/self/task") else ():
        with contextlib.suppress(OSError), open(f"/proc/self/task/{thread}/comm", "rb") as name:
            names.append(name.read())
    return sum(name not in _SURVIVES_A_FORK for name in names) > 1


def _keeps_its_threads() -> bool:
    """A library that is prepared for a fork, as NumPy's OpenBLAS is, ends them before it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if (pid := os.fork()) == 0:
            os._exit(0)
    os.waitpid(pid, 0)
    return _has_native_threads()


def _has_used_macos() -> bool:
    """Whether it has ever had a second thread, or has loaded one of the system's frameworks."""
    import ctypes

    return bool(ctypes.CDLL(None).pthread_is_threaded_np()) or _frameworks() != _AT_THE_START


def _frameworks() -> set[bytes]:
    import ctypes

    system = ctypes.CDLL(None)
    system._dyld_get_image_name.restype = ctypes.c_char_p
    images = map(system._dyld_get_image_name, range(system._dyld_image_count()))
    return {image for image in images if image and image.startswith(b"/System/Library/")}


_AT_THE_START = _frameworks() if sys.platform == "darwin" else set()
"""Python itself is linked to some."""
