"""What compilers say: gcc, clang, javac, kotlinc, rustc, go and tsc."""

import re
from collections.abc import Iterator, Sequence

from paredown.core.outcome import Failure, Frame
from paredown.readers.record import Uncollected
from paredown.readers.traces.error_line import tells_of_a_crash
from paredown.readers.traces.site import Site

_FILE, _LINE, _SAID = (
    r"(?P<file>(?:/?[A-Za-z]:(?=[\\/]))?[^\s:][^:\n]*\.\w+)",
    r"(?P<line>\d+)",
    r"(?P<message>.*)",
)
_FORMS = [
    rf"^{_FILE}:{_LINE}(?::\d+)?: (?:fatal )?(?P<type>error): {_SAID}",
    rf"^(?P<type>error(?:\[\w+\])?): {_SAID}\n +--> {_FILE}:{_LINE}",
    rf"^{_FILE}\({_LINE},\d+\): (?P<type>error \w+): {_SAID}",
    rf"^{_FILE}:{_LINE}:\d+ - (?P<type>error \w+): {_SAID}",
    rf"^\[ERROR\] {_FILE}: ?[\[(]{_LINE}, ?\d+[\])] (?:error: )?(?P<type>){_SAID}",
    rf"^e: (?:file://)?{_FILE}: ?\(?{_LINE}[:,] ?\d+\)?:? (?P<type>){_SAID}",
    rf"^(?:vet: )?(?P<file>(?:[A-Za-z]:)?[^\s:][^:\n]*\.go):{_LINE}:\d+: (?P<type>){_SAID}",
]
_INDENTED = re.compile(r"(?:\n(?:\[ERROR\] )?[ \t].*)*")
_DETAIL = re.compile(r"^(?:\[ERROR\])?[ \t]+((?:symbol|location|required|found|reason): .*)", re.M)
"""javac's, below the quoted line."""
_CRASH = re.compile(r"internal compiler error: (.*)|(?:PLEASE submit a bug report|Stack dump:)")
_CRASHED_AT = re.compile(r"(?:in (\S+), at )?(?<![\w/.+-])([\w/.+-]+\.(?:cc?|cpp|h|rs)):(\d+)")
_WHY_CLANG_CRASHED = re.compile(r"Assertion .* failed|UNREACHABLE executed.*|error in backend: .*")
_COMPILER_FRAME = re.compile(r"^(?:0x[0-9a-f]+| *#\d+ 0x[0-9a-f]+) ([A-Za-z_][\w:]*)", re.M)
_CRASH_HANDLING = re.compile(
    r"crash_signal|internal_error|fancy_abort|diagnostic|llvm::sys|Signal|Crash|__|abort|raise"
)


def errors(text: str, site: Site) -> Iterator[Failure]:
    """In the order in which they were printed."""
    found = (match for form in _FORMS for match in re.finditer(form, text, re.M))
    for match in sorted(found, key=re.Match.start):
        rest = _INDENTED.match(text, match.end())
        message = "\n  ".join([match["message"], *_DETAIL.findall(rest[0] if rest else "")])
        frames = site.frames([(site.located(match["file"]), match["line"], "")])
        yield Failure("build", match["type"] or "error", site.normalize(message), frames)


def unbuilt(found: Sequence[Failure], match: str | None) -> list[Uncollected]:
    """A build's errors, without the source lines that --match would find.

    Of several, the one that --match asks for is the failure.
    """
    said = {
        "".join(f"{frame.path}:{frame.line}: " for frame in error.frames)
        + f"{error.type}: {error.message}": error
        for error in found
    }
    asked_for = [error for text, error in said.items() if re.search(match or "", text, re.M)]
    return [Uncollected(False, "\n".join(said), first) for first in (asked_for or found)[:1]]


def read(text: str, site: Site) -> Failure | None:
    """The first error, so that a cut cannot bring another one before it.

    But a crash outranks them all. One that has no form of theirs is left to the caller.
    """
    found = errors(text, site)
    if (first := next(found, None)) and any(map(tells_of_a_crash, text.splitlines())):
        crashes = (e for e in (first, *found) if tells_of_a_crash(e.message.partition("\n")[0]))
        return next(crashes, None)
    return first


def crash(text: str, site: Site) -> Failure | None:
    """An internal compiler error. Its frame is a place in the compiler."""
    if not (found := _CRASH.search(text)):
        return None
    why = _WHY_CLANG_CRASHED.search(text)
    message = found[1] or (why[0] if why else "")
    if place := _CRASHED_AT.search(message):
        frames = [Frame(f"…/{place[2]}", int(place[3]), place[1] or "")]
    else:
        functions = _COMPILER_FRAME.findall(text, found.end())
        frames = [Frame("…", 0, name) for name in functions if not _CRASH_HANDLING.match(name)]
    return Failure("build", "internal compiler error", site.normalize(message), tuple(frames[:1]))
