"""Runs a notebook's cells in order, as its kernel would, but in this process.

A traceback counts lines through all the code cells, as if they were one script.
"""

from __future__ import annotations

import ast
import importlib.util
import inspect
import json
import linecache
import os
import re
import sys
import traceback
from types import ModuleType
from typing import Any

_MISSING_PROGRAM = 127
_FOR_IPYTHON = re.compile(
    r"""(?m)^\s*(?:[\w, .]+= *)?[%!?]|\?$|\b(?:display|get_ipython|IPython|In|Out)\b"""
)


class _Kernel:
    """IPython takes long to load, and so is there only for code that may need it."""

    def __init__(self, code: str) -> None:
        self.shell: Any = None
        self._loop: Any = None
        main = ModuleType("__main__")
        if not (_FOR_IPYTHON.search(code) and importlib.util.find_spec("IPython")):
            sys.modules["__main__"] = main
        else:
            base = importlib.import_module("IPython.core.interactiveshell").InteractiveShell
            config = importlib.import_module("traitlets.config").Config()
            config.HistoryManager.enabled = False
            without_windows: Any = type("Shell", (base,), {"enable_gui": lambda *_, **__: None})
            self.shell = without_windows.instance(config=config, user_module=main)
            self.shell.builtin_trap.activate()
        self._main = main

    def run(self, cell: str, path: str, lines_before: int) -> None:
        if self.shell:  # it drops blank lines at the top
            top = cell[: len(cell) - len(cell.lstrip())]
            cell = "\n" * top.count("\n") + self.shell.transform_cell(cell)
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code = compile("\n" * lines_before + cell, path, "exec", flags, dont_inherit=True)
        if inspect.iscoroutine(waiting := eval(code, vars(self._main))):
            self._loop = self._loop or importlib.import_module("asyncio").new_event_loop()
            self._loop.run_until_complete(waiting)


def main(path: str) -> int:
    with open(path, encoding="utf-8-sig") as file:
        cells = [cell for cell in json.load(file)["cells"] if cell["cell_type"] == "code"]
    texts = ["".join(cell["source"]) for cell in cells]
    lines = [f"{line}\n" for text in texts for line in text.split("\n")]
    linecache.cache[path] = (0, None, lines, path)
    os.chdir(os.path.dirname(path))
    sys.path[0], sys.argv[:] = "", [""]
    os.environ.setdefault("MPLBACKEND", "agg")
    kernel, lines_before = _Kernel("".join(lines)), 0
    for cell, text in zip(cells, texts):
        tags = cell.get("metadata", {}).get("tags", ())
        try:
            if "skip-execution" not in tags:
                kernel.run(text, path, lines_before)
        except BaseException as error:
            if "raises-exception" not in tags:
                return _report(error, path, "" if kernel.shell else text)
        lines_before += text.count("\n") + 1
    return 0


def _report(error: BaseException, path: str, plain_cell: str) -> int:
    clue = {SyntaxError: plain_cell, NameError: str(error)}.get(type(error), "")
    if plain_cell and _FOR_IPYTHON.search(clue):
        print(f"the notebook needs IPython, which {sys.executable} lacks", file=sys.stderr)
        return _MISSING_PROGRAM
    stack = error.__traceback__
    while stack and stack.tb_frame.f_code.co_filename != path:
        stack = stack.tb_next
    traceback.print_exception(type(error), error, stack)
    return 1


if __name__ == "__main__":
    _runner = sys.modules[__name__]  # the notebook takes its place
    sys.exit(main(os.path.abspath(sys.argv[1])))
