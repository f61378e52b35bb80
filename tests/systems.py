"""Variables under which a job finds a system that lacks a way to confine runs."""

import os

_BWRAP = "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n"
# The kernel itself then answers the job's call with ENOSYS, as an older one would.
_WITHOUT_CALLS = """
import ctypes, struct, sys
if "paredown.jobs" in sys.orig_argv:
    steps = [(0x20, 0, 0, 0)]
    for number in {numbers}:
        steps += [(0x15, 0, 1, number), (0x06, 0, 0, 0x50000 | 38)]
    steps.append((0x06, 0, 0, 0x7FFF0000))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl, zero = ctypes.CDLL(None).prctl, ctypes.c_ulong(0)
    assert prctl(38, ctypes.c_ulong(1), zero, zero, zero) == 0
    assert prctl(22, ctypes.c_ulong(2), struct.pack("HP", len(steps), ctypes.addressof(code))) == 0
"""


def system_without(home, *lacking, bwrap=_BWRAP):
    """Of `bubblewrap`, `Landlock` and `seccomp`."""
    (folder := home / "system").mkdir(exist_ok=True)
    variables = {}
    if "bubblewrap" in lacking:
        (folder / "bwrap").write_text(bwrap)
        (folder / "bwrap").chmod(0o755)
        variables["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"
    calls = {"Landlock": 444, "seccomp": 317 if os.uname().machine == "x86_64" else 277}
    if numbers := [calls[name] for name in lacking if name in calls]:
        (folder / "sitecustomize.py").write_text(_WITHOUT_CALLS.format(numbers=numbers))
        variables["PYTHONPATH"] = str(folder)
    return variables
