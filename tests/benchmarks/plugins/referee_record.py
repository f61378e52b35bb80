"""A pytest plugin that tells the referee how each test ended. It runs in the case's Python."""

import json
import os
import re

outcomes = {}


def pytest_runtest_makereport(item, call):
    if outcomes.get(item.nodeid, ["passed"]) != ["passed"]:
        return  # the first failure counts, and a test goes on after that of a subtest
    if call.excinfo is not None:
        root = str(item.config.rootpath)
        codes = [entry.frame.code.raw for entry in call.excinfo.traceback]
        code = ([code for code in codes if code.co_filename.startswith(root)] or codes)[-1]
        file = os.path.relpath(code.co_filename, root)
        message = re.sub("0x[0-9a-f]+", "0x", str(call.excinfo.value).partition("\n")[0])
        outcomes[item.nodeid] = [call.when, call.excinfo.typename, file, code.co_name, message]
    elif call.when == "call":
        outcomes[item.nodeid] = ["passed"]


def pytest_sessionfinish():
    with open(os.environ["REFEREE_OUTCOMES"], "w") as out:
        json.dump(outcomes, out)
