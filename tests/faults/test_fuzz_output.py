"""Whatever a run prints, reading it neither raises nor hangs."""

import functools
import random
from textwrap import dedent

import pytest

from paredown.adapters.bazel import python
from paredown.adapters.jvm import maven_log
from paredown.core.test_id import TestId
from paredown.gate import messages
from paredown.readers import googletest, libtest
from paredown.readers.command import outcome_of
from paredown.readers.go.events import Stream
from paredown.readers.go.failures import failure_of
from paredown.readers.javascript import describe
from paredown.readers.junit import read_cases
from paredown.readers.jvm import failures
from paredown.readers.jvm.names import Names
from paredown.readers.jvm.reports import ReportReader
from paredown.readers.nested import read_nested
from paredown.readers.python_probe import ProbeRecord
from paredown.readers.record import Capture
from paredown.readers.traces import plain, printed
from paredown.sandbox.processes import Ending
from tests.corpus.recording import Recording
from tests.faults.mutations import ROUNDS, damaged, no_hang
from tests.faults.subjects import IN_FULL
from tests.projects import REPOSITORY
from tests.runners.command.test_output import SAMPLES, SITE


def a_command(text):
    failure = outcome_of(Ending(1), plain(text), SITE).failure
    printed.stack(text, SITE)
    for same in (messages.tell_of_one_error, messages.tell_of_one_assertion):
        same(failure.message, failure.message[1:], bool, bool)


def go(text):
    for test in Stream(text).tests:
        failure_of(test, False, SITE)


def cargo(text):
    libtest.build_errors(text)
    for test in libtest.tests_in(text):
        libtest.result_of(test, SITE, SITE)


def maven(text):
    maven_log.errors_in(text)
    for case in read_cases(text.encode()):
        for problem in case.problems:
            failures.failed(problem, "call", SITE, libtest._BUILT)


def gradle(text):
    reader = ReportReader(Names("A.java", b"", []), [TestId("A.java")], SITE, libtest._BUILT)
    for name in ("log", "report.xml"):
        reader.record(Capture(Ending(1), {name: text}, SITE.root, SITE.root), None)


def bazel(text):
    for framework in (googletest, python):
        framework.tests("a", read_cases(text), text, SITE)
    python.load_error(text, SITE)


def captured(text):
    return Capture(Ending(1), dict.fromkeys(("record", "stack"), text), SITE.root, SITE.root)


READERS = {
    "command": a_command,
    "go": go,
    "cargo": cargo,
    "maven": maven,
    "gradle": gradle,
    "bazel": bazel,
    "pytest": lambda text: ProbeRecord.of(captured(text)).outcome(),
    "jest": lambda text: read_nested(captured(text), "a.test.js", b"", SITE, describe),
}


@functools.cache
def samples(runner):
    """The first runs of the corpus's cases."""
    if runner == "command":
        return [dedent(sample) for sample in SAMPLES.values()]
    files = sorted((REPOSITORY / "tests/cases" / runner).glob("*/*/*.runs.xz"))
    runs = (run for file in files for run in Recording.load(file).runs[:2])
    return sorted({text[-20_000:] for run in runs for text in run.files.values() if text})


@pytest.mark.parametrize("runner", READERS)
def test_damaged_output(runner, record_property):
    chance = random.Random(runner)
    for _ in range(ROUNDS):
        text = damaged(chance.choice(samples(runner)), chance)
        with no_hang():
            READERS[runner](text)
    record_property("damaged outputs", ROUNDS)


def swollen(text, chance, size):
    """A line, or a few characters of one, many times over: what a quadratic pattern chokes on."""
    lines = text.splitlines(keepends=True)
    at = chance.randrange(len(lines))
    line, start = lines[at], chance.randrange(len(lines[at]))
    piece = line[start : start + chance.choice([1, 1, 2, 4, 12])]
    long = line[:start] + piece * (3900 // len(piece)) + chance.choice([line[start:], "\n"])
    unit = chance.choice([line, line, long, long, "".join(lines[at : at + 2]), "\n"])
    return "".join(
        [*lines[:at], unit * (size // len(unit) + 1), *lines[at:] * chance.randint(0, 1)]
    )


@pytest.mark.parametrize("runner", ["command", "go", "cargo", "maven", "gradle", "bazel"])
def test_long_output(runner, record_property):
    chance = random.Random(runner)
    for _ in range(rounds := 25 if IN_FULL else 3):
        text = swollen(chance.choice(samples(runner)), chance, 2**18)
        with no_hang():
            READERS[runner](text)
    record_property("long outputs that repeat a line or a few characters", rounds)


@pytest.mark.parametrize("filler", ["\n", "a" * 3999 + "\n"], ids=["blank lines", "long words"])
def test_filler_before_a_failure(filler):
    with no_hang():
        a_command(filler * (2**19 // len(filler)) + "Error: bad\nExecution halted\n")


def test_xml_cannot_expand_entities_without_end_or_read_a_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    for entities in (f'<!ENTITY e0 "ha">{laughs}', f'<!ENTITY e12 SYSTEM "{secret.as_uri()}">'):
        report = f'<!DOCTYPE t [{entities}]><testcase name="a"><failure>&e12;</failure></testcase>'
        with no_hang():
            assert read_cases(report) == []
