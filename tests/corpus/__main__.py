"""Runs, records and accepts the cases of tests/cases. See docs/dev/testing.md."""

import argparse
import os
import sys
from textwrap import indent

import pytest

from tests.corpus import actions
from tests.corpus.cases import SCHEMA, all_cases, changed_from, select
from tests.corpus.contract import schema
from tests.corpus.trial import Broken

_ACTIONS = ("live", "replay", "record", "refresh", "accept", "renew")


def main(arguments=None):
    parser = _parser()
    given = parser.parse_args(arguments)
    if given.action == "schema":
        SCHEMA.write_text(schema())
        return 0
    if "yes" in given and not (given.yes and os.environ.get("PAREDOWN_ACCEPT") == "1"):
        parser.error("this rewrites goldens, so it needs both PAREDOWN_ACCEPT=1 and --yes")
    try:
        changed = changed_from(given.changed_from) if given.changed_from else None
        cases = select(all_cases(), given.cases, given.tag, changed)
        if given.action == "list":
            print("".join(f"{case}  {' '.join(case.contract.tags)}\n" for case in cases), end="")
            return 0
        verdicts = [_try(getattr(actions, given.action), case) for case in cases]
    except ValueError as error:
        parser.error(str(error))
    print(", ".join(f"{verdicts.count(each)} {each}" for each in ("ok", "skipped", "FAILED")))
    return int("FAILED" in verdicts)


def _try(action, case):
    verdict, reason = "ok", ""
    try:
        if case.unsupported:
            pytest.skip(case.unsupported)
        action(case)
    except pytest.skip.Exception as skip:
        verdict, reason = "skipped", f"{skip}\n"
    except (Broken, pytest.fail.Exception) as error:
        verdict, reason = "FAILED", f"{error}\n"
    print(f"{verdict:8}{case}\n{indent(reason, ' ' * 8)}", end="", flush=True)
    return verdict


def _parser():
    parser = argparse.ArgumentParser("scripts/corpus", description=__doc__)
    commands = parser.add_subparsers(dest="action", required=True)
    commands.add_parser("schema", help="Write case.schema.json.")
    helps = {"list": "Name the cases."} | {n: getattr(actions, n).__doc__ for n in _ACTIONS}
    for name, text in helps.items():
        command = commands.add_parser(name, help=text, description=text)
        command.add_argument("cases", nargs="*", help="such as go, go/table or '*/assertion'")
        command.add_argument("--tag", action="append", default=[])
        command.add_argument("--changed-from", metavar="REF")
        if name in ("accept", "renew"):
            command.add_argument("--yes", action="store_true")
    return parser


if __name__ == "__main__":
    sys.exit(main())
