"""R's errors. They name the failing call and its callers, but seldom a line."""

import re

from paredown.core.outcome import Chained, Failure, Frame
from paredown.readers.traces.site import Site

_ERROR = re.compile(r"^Error(?: in (.+?) ?)?:\s", re.M | re.S)
_END = re.compile(r"^(?:Calls: |In addition: |Backtrace:|Execution halted)", re.M)
_HALTED = re.compile(r"^Execution halted$", re.M)
_PLACE = re.compile(r"((?<![\w.])[\w.]++)?(?:\(.*\))? at (\S+?\.[Rr])[:#](\d+)")


def frames(backtrace: str, site: Site) -> tuple[Frame, ...]:
    """Of a backtrace with source references, as rlang prints it: the outermost call first."""
    calls = _PLACE.findall(backtrace)
    callers = ["", *(function for function, _, _ in calls)]
    return site.frames(
        (site.located(file), line, caller)
        for (_, file, line), caller in zip(calls, callers, strict=False)
    )


def read(text: str, site: Site) -> Failure | None:
    halted = _HALTED.search(text)
    starts = (
        [m.start() for m in re.finditer(r"^Error\b", text[: halted.start()], re.M)]
        if halted
        else []
    )
    if not starts or not (error := _ERROR.match(text, starts[-1])):
        return None
    end = _END.search(text, error.end())
    message = site.normalize(text[error.end() : end.start() if end else None])
    # The call's arguments may shrink, but it must be a call of the same function.
    function = re.match(r"`?([\w.:]+)(?=\(| \()", error[1] or "")
    is_script = any(path.lower().endswith(".r") for path in site.inputs or ())
    causes = (Chained(f"in {function[1]}"),) if function and not is_script else ()
    return Failure("call", "Error", message.removeprefix("! "), frames(text, site), causes)
