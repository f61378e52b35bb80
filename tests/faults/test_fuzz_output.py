"""Whatever a run prints, reading it neither raises nor hangs."""

import functools
import random
from textwrap import dedent

import pytest

from paredown.gate import messages
from paredown.runners import titled
from paredown.runners.bazel import googletest, python
from paredown.runners.cargo import libtest
from paredown.runners.command.record import outcome_of
from paredown.runners.framework import Capture
from paredown.runners.go.events import Stream
from paredown.runners.go.failures import failure_of
from paredown.runners.junit import read_cases
from paredown.runners.jvm import failures, maven_log
from paredown.runners.jvm.names import Names
from paredown.runners.jvm.reports import Reader
from paredown.runners.pytest.record import PytestRecord
from paredown.runners.traces import plain, printed
from paredown.sandbox.processes import Ending
from tests.corpus.recording import Recording
from tests.faults.mutations import ROUNDS, damaged, no_hang
from tests.faults.subjects import IN_FULL
from tests.projects import REPOSITORY
from tests.runners.command.test_output import SAMPLES, SITE


def a_command(text, _):
    failure = outcome_of(Ending(1), plain(text), SITE).failure
    printed.stack(text, SITE)
    for same in (messages.tell_of_one_error, messages.tell_of_one_assertion):
        same(failure.message, failure.message[1:], bool, bool)


def go(text, _):
    for test in Stream(text).tests:
        failure_of(test, False, SITE)


def cargo(text, _):
    libtest.build_errors(text)
    for test in libtest.tests_in(text):
        libtest.result_of(test, SITE, SITE)


def maven(text, _):
    maven_log.errors_in(text)
    for case in read_cases(text.encode()):
        for problem in case.problems:
            failures.failed(problem, "call", SITE, libtest._BUILT)


def gradle(text, _):
    reader = Reader(Names("A.java", b"", []), ["A.java"], SITE, libtest._BUILT)
    for name in ("log", "report.xml"):
        reader.record(Capture(Ending(1), {name: text}, SITE.root, SITE.root), None)


def bazel(text, _):
    for framework in (googletest, python):
        framework.tests("a", read_cases(text), text, SITE)
    python.load_error(text, SITE)


def pytest_record(text, folder):
    for name in ("record", "stack"):
        (folder / name).write_bytes(text.encode())
    PytestRecord.read(folder, SITE.root, Ending(1), "").outcome()


READERS = {
    "command": a_command,
    "go": go,
    "cargo": cargo,
    "maven": maven,
    "gradle": gradle,
    "bazel": bazel,
    "pytest": pytest_record,
    "jest": lambda text, _: titled._entries(text),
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
def test_damaged_output(runner, tmp_path, record_property):
    chance = random.Random(runner)
    for _ in range(ROUNDS):
        text = damaged(chance.choice(samples(runner)), chance)
        with no_hang():
            READERS[runner](text, tmp_path)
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
def test_long_output(runner, tmp_path, record_property):
    chance = random.Random(runner)
    for _ in range(rounds := 25 if IN_FULL else 3):
        text = swollen(chance.choice(samples(runner)), chance, 2**18)
        with no_hang():
            READERS[runner](text, tmp_path)
    record_property("long outputs that repeat a line or a few characters", rounds)


@pytest.mark.parametrize("filler", ["\n", "a" * 3999 + "\n"], ids=["blank lines", "long words"])
def test_filler_before_a_failure(tmp_path, filler):
    with no_hang():
        a_command(filler * (2**19 // len(filler)) + "Error: bad\nExecution halted\n", tmp_path)


def test_xml_cannot_expand_entities_without_end_or_read_a_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    for entities in (f'<!ENTITY e0 "ha">{laughs}', f'<!ENTITY e12 SYSTEM "{secret.as_uri()}">'):
        report = f'<!DOCTYPE t [{entities}]><testcase name="a"><failure>&e12;</failure></testcase>'
        with no_hang():
            assert read_cases(report) == []
