"""The conditions under which a time was taken."""

import os
import platform
import re
from pathlib import Path

import msgspec
import psutil


class Conditions(msgspec.Struct):
    machine: str
    busy_cores: float


def conditions() -> Conditions:
    """Call it between runs, when whatever keeps a core busy is not the benchmark."""
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return Conditions(
        machine=f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}",
        busy_cores=round(sum(psutil.cpu_percent(interval=0.25, percpu=True)) / 100, 2),
    )
