"""What `mvn -X` says of how it compiled and ran the tests. Pure."""

import os
import re
import shlex
from pathlib import Path

from paredown.adapters.jvm.worker import Recipe
from paredown.readers.traces.site import plain

_STEP = re.compile(r"^\[INFO\] --- \S+:(\w+) .*", re.MULTILINE)
_ENTRY = re.compile(r"^\[(\w+)\] .*\n(?:(?!\[[A-Z]+\] ).*\n)*", re.MULTILINE)
_ADVICE = re.compile(
    r"\[ERROR\] (?:$|-> \[Help|\[Help|To see the|Re-run|For more|After corr)", re.M
)
_FRAMES = re.compile(r"^[ \t]+at .*\n", re.MULTILINE)
# Tests of a Java module are compiled and run on the class path.
_REPLACED = re.compile(r"-(?:d|s|classpath|sourcepath|-module-\S+|-patch-module|-add-reads)$")
_PROVIDERS = {"junitplatform": "JUnit5", "junit4": "JUnit4", "junitcore": "JUnit4"}


def errors_in(log: str) -> str:
    """Maven's errors, or all of a log that has none: the worker's, or a wrapper's."""
    log = plain(log)
    entries = [found[0] for found in _ENTRY.finditer(f"{log}\n") if found[1] == "ERROR"]
    if not entries:
        return "" if "[INFO] BUILD SUCCESS" in log else log
    said = (re.split(r"-> \[Help|\norg\.apache\.maven\.", entry)[0].rstrip() for entry in entries)
    return "".join(_FRAMES.sub("", f"{text}\n") for text in said if not _ADVICE.match(f"{text} "))


def recipe_in(log: str, test: Path) -> Recipe | None:
    _, *parts = _STEP.split(log := plain(log))
    steps = list(zip(parts[::2], parts[1::2], strict=True))
    for at, (goal, text) in enumerate(steps):
        sources = _listed(text, "compileSourceRoots") if goal == "testCompile" else []
        options, home = _after(text, r"Command line options:\n\[DEBUG\]"), _java_home(log)
        if options and home and any(map(test.is_relative_to, sources)):
            classpath = _listed(text, "testPath") or _listed(text, "classpathElements")
            compiling = {
                "java": f"{home}/bin/java",
                "directory": _after(text, r"\(f\) basedir ="),
                "sources": [*sources, _after(text, r"\(f\) generatedTestSourcesDirectory =")],
                "classes": _after(text, r"\(f\) outputDirectory ="),
                "javac": [*_javac_options(options), "-classpath", os.pathsep.join(classpath)],
                "listens": _after(text, r"\(f\) fork =") != "true",
            }
            runs = (_running(later) for goal, later in steps[at:] if goal == "test")
            return Recipe(**compiling | next(filter(None, runs), {}))  # type: ignore[arg-type]
    return None


def _running(text: str) -> dict[str, object]:
    provider = re.search(r"surefire[.-](junit-?platform|junit4|junitcore)", text)
    fork = _after(text, r"Forking command line: \S+ -c")
    if not provider or not fork:
        return {}
    words = shlex.split(fork)
    java, *arguments = words[words.index("&&") + 1 :]
    own = (at for at, word in enumerate(arguments) if re.match(r"-jar$|@|org\.apache\.", word))
    paths = re.findall(r"(?i)^(?:\[DEBUG\] )?(?:test|provider) (?:\w+path ?)+: +(.*)", text, re.M)
    properties = re.findall(r"Setting system property \[(.*?)\]=\[(.*)\]$", text, re.MULTILINE)
    variables = re.findall(r"Setting environment variable \[(.*?)\]=\[(.*)\]$", text, re.MULTILINE)
    entries = dict.fromkeys(entry for path in paths for entry in path.strip().split("  "))
    return {
        "java": java,
        "directory": _after(text, r"\(\w\) workingDirectory ="),
        "launcher": _PROVIDERS[provider[1].replace("-", "")],
        "classpath": [entry for entry in entries if "/maven/surefire/" not in entry],
        "arguments": [
            *arguments[: next(own, 0)],
            *([] if _after(text, r"\(\w\) enableAssertions =") == "false" else ["-ea"]),
            *(f"-D{name}={value}" for name, value in dict(properties).items()),
        ],
        "variables": dict(variables),
    }


def _javac_options(line: str) -> list[str]:
    """The line has no quotes, so a value is all up to the next option."""
    options = (option.strip().split(" ", 1) for option in re.split(r" (?=-)", line))
    return [word for option in options if not _REPLACED.match(option[0]) for word in option]


def _java_home(log: str) -> str:
    return _after(log, r"(?:Java version: .*, runtime|Java home):")


def _after(text: str, label: str) -> str:
    return found[1].strip() if (found := re.search(rf"{label} (.*)", text)) else ""


def _listed(text: str, field: str) -> list[str]:
    return [item for item in _after(text, rf"\(\w\) {field} =")[1:-1].split(", ") if item]
