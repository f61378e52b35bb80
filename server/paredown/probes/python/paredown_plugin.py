"""The pytest plugin: runs what paredown orders, and records what happened. PYTEST_DONT_REWRITE

This folder's code runs in the user's interpreter. It needs only the standard library, Python 3.9
and pytest 7.
"""

from __future__ import annotations

import itertools
import os
import platform
import sys
from collections.abc import Generator
from io import FileIO
from os import getpid
from os.path import join
from time import monotonic
from typing import IO, Any
from warnings import WarningMessage

import _pytest.capture
import paredown_failures as failures
import paredown_selection as selection
import paredown_survey as survey
import pytest
from paredown_django import reuse_migrated_databases
from paredown_watch import OUTPUT, Watch, read_order

Wrapper = Generator[None, Any, None]
if not hasattr(pytest, "version_tuple"):
    sys.exit(f"paredown needs pytest 7 or newer, and this is {pytest.__version__}.")

# What a project's `addopts` may ask for, and a run of one candidate is better without.
_NEUTRAL_OPTIONS: dict[str, object] = {
    **dict.fromkeys(("lf", "failedfirst", "newfirst", "stepwise", "stepwise_skip"), False),
    **dict.fromkeys(("usepdb", "trace", "looponfail", "distload", "showlocals"), False),
    **dict.fromkeys(("snapshot_update", "update_snapshots", "force_regen", "regen_all"), False),
    **dict.fromkeys(("testmon", "force_flaky", "force_reruns"), False),
    **dict.fromkeys(("xmlpath", "htmlpath", "basetemp", "pastebin", "durations"), None),
    **dict.fromkeys(("numprocesses", "maxfail", "reruns", "retries", "verbose"), 0),
    "continue_on_collection_errors": True,
    "no_cov": True,
    "dist": "no",
    "tx": [],
    "tbstyle": "no",
    "no_header": True,
    "no_summary": True,
}
_MOST_PRINTED = 1_000_000
_SECONDS_TO_LIST = 20
"""How long the later cases may take to show which of them fail too."""
_seed_options: list[str] = []
_capture_numbers = itertools.count()


def _visible_capture_file(buffering: int = 0) -> IO[bytes]:
    """pytest captures into nameless files. These have names, so that a flood can be seen."""
    name = join(OUTPUT, f"capture-{getpid()}-{next(_capture_numbers)}")
    return FileIO(name, "a+")


_pytest.capture.TemporaryFile = _visible_capture_file  # type: ignore[attr-defined,assignment]


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Wrapper:
    if getattr(early_config.known_args_namespace, "cov_source", None):
        early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Wrapper:
    for name, value in _NEUTRAL_OPTIONS.items():
        if hasattr(config.option, name):
            setattr(config.option, name, value)
    _pin_seeds(config.option)
    yield


def _pin_seeds(options: Any) -> None:
    """For pytest-randomly and pytest-random-order, unless the project gives them a seed."""
    seed = os.environ["PAREDOWN_SEED"]
    if getattr(options, "randomly_seed", None) in ("default", "last"):
        options.randomly_seed = int(seed)
        _seed_options.append("--randomly-seed")
    if getattr(options, "random_order_seed", "").startswith("default:") and (
        options.random_order_enabled or not options.random_order_bucket.startswith("default:")
    ):
        options.random_order_seed = seed
        _seed_options.append("--random-order-seed")


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_collection(session: pytest.Session) -> Wrapper:
    session.config.pluginmanager.register(Run(session.config, read_order()), "paredown-run")
    yield


class Run:
    """One run, from collection on."""

    def __init__(self, config: pytest.Config, order: dict[str, Any]) -> None:
        self._order, self._rootdir = order, config.rootpath
        self._watch = Watch(order)
        self._write = self._watch.write
        self._items: list[pytest.Item] = []
        self._targets: list[pytest.Item] = []
        self._compared = ""
        self._first_failed = 0.0
        self._imports = survey.Imports() if order["imports"] else None
        self._imported_early: dict[str, str | None] = {}
        self._failed = self._is_target = False
        if order["preceded_by"] != "suite":
            files = [join(failures.COPY, path) for path in order["files"]]
            config.args[:] = [os.path.relpath(f, config.invocation_params.dir) for f in files]
            if order["narrow"]:
                config.pluginmanager.register(selection.Blinkers(files, order["tests"]))
        versions = {"python": platform.python_version(), "pytest": pytest.__version__}
        self._write("session", seed_options=_seed_options, **versions)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            text = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
            file = failures.project_path(join(self._rootdir, report.fspath))
            self._write(
                "uncollected", skipped=report.skipped, text=failures.with_its_lines(text), file=file
            )

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Wrapper:
        """Other plugins may mark the tests, but neither deselect nor, unasked, shuffle them."""
        if self._order["is_suite"]:
            yield from self._choose_for_a_suite(items)
            return
        self._items = list(items)
        chosen, self._targets = selection.select(self._items, self._order)
        items[:] = self._items if self._order["shuffled"] else chosen
        yield
        if self._order["shuffled"]:
            self._items = list(items)
            chosen, self._targets = selection.select(self._items, self._order)
        items[:] = chosen
        names = [] if self._order["case"] else list(map(selection.full_name, self._items))
        self._write("collected", names=names, chosen=len(chosen))
        if len(self._targets) > 1 and self._order["survey"]:
            self._write("rows", of=selection.rows_by_name(self._targets))
        if self._imports:
            self._imported_early = self._imports.found()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Wrapper:
        reuse_migrated_databases(self._order["code"])
        with self._watch.over_the_tests():
            loop = yield
        self._write_survey(session)
        if not loop.excinfo:
            self._write("finished")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool | None:
        if self._failed and self._order["until_failure"] and not self._has_time_to_list():
            return True
        for node in item.listchain():
            node.own_markers[:] = [mark for mark in node.own_markers if mark.name != "flaky"]
        self._watch.expect(getattr(item, "originalname", item.name))
        self._is_target = item in self._targets
        name, function = selection.full_name(item), selection.function_name(item)
        self._write("test", name=name, function=function, is_target=self._is_target)
        if self._order["survey"] and self._order["case"] is None and len(item.session.items) == 1:
            self._write("case", **selection.describe_case(item, self._items))
        return None

    def _has_time_to_list(self) -> bool:
        self._first_failed = self._first_failed or monotonic()
        is_in_time = monotonic() - self._first_failed < _SECONDS_TO_LIST
        return bool(self._order["lists_failures"]) and is_in_time

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self._compared = f"{failures.show(left)} {op} {failures.show(right)}"

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Wrapper:
        """The error goes with its report, which a plugin may log later or in another process."""
        made = yield
        if call.excinfo and not made.excinfo:
            error, name = call.excinfo.value, getattr(item, "originalname", item.name)
            failure = failures.describe(error, call.when, self._compared, name)
            words = {"text": failures.full_text(error), "account": failures.account(error)}
            made.get_result().paredown = {"failure": failure, **words}
        self._compared = ""

    def pytest_warning_recorded(self, warning_message: WarningMessage) -> None:
        """pytest makes warnings of the exceptions of threads and finalizers."""
        if (name := warning_message.category.__name__).endswith("ExceptionWarning"):
            self._write("error", type=name)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        printed = report.capstdout + report.capstderr if report.when == "teardown" else ""
        if "Traceback" in printed:
            self._write("printed", text=failures.show(printed[-_MOST_PRINTED:], str))
        subtest = getattr(report, "context", None)
        if report.passed and (report.when != "call" or subtest):
            return
        details: dict[str, Any] = {"text": ""}
        outcome: str = report.outcome
        if report.failed and hasattr(report, "paredown"):
            details = report.paredown
            if subtest:
                details["failure"]["subtest"] = failures.show(subtest)
            self._failed = self._failed or self._is_target
        elif hasattr(report, "wasxfail"):
            details = {"text": f"it is marked as expected to fail. {report.wasxfail}"}
            outcome = "xfailed" if report.skipped else outcome
        elif not report.passed:
            text = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longrepr
            details = {"text": failures.show(text, str)}
            outcome = "xpassed" if details["text"].startswith("[XPASS") else outcome
        if not (subtest and report.skipped):
            self._write("result", outcome=outcome, phase=report.when, **details)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Wrapper:
        """The cache is emptied after each run, so writing to it now would only take time."""
        if cache := getattr(session.config, "cache", None):
            cache.set = lambda key, value: None
        yield

    def pytest_unconfigure(self) -> None:
        self._watch.close()

    def _choose_for_a_suite(self, items: list[pytest.Item]) -> Wrapper:
        """The named tests, in that order. Of a suite or a file, the project may deselect some."""
        everything = list(items)
        for item in everything:
            selection.function_name(item)  # before any plugin renames it
        yield
        if not self._order["preceded_by"]:
            items[:] = selection.named(everything, items, self._order["tests"])
        self._write("collected", names=list(map(selection.full_name, items)), chosen=len(items))

    def _write_survey(self, session: pytest.Session) -> None:
        if self._imports:
            late = self._imports.found()
            self._write(
                "imports",
                early=self._imported_early,
                all=late,
                path=sys.path,
                patterns=survey.patterns(),
            )
        if self._order["survey"]:
            self._watch.write_uses(
                fixtures=[n for item in session.items for n in getattr(item, "fixturenames", ())],
                shared_parameters=selection.parameters_of_fixtures(session.items),
            )
