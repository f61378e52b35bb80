"""Refusals as an editor shows them."""

import ast
import re

from paredown.core import errors, jsontext
from paredown.core.errors import Location, Words, bad_input
from paredown.jobs.events import Event, Failed
from paredown.jobs.options import OPTIONS
from paredown.lsp.refusals import ROOM, Explained, explain
from tests.projects import REPOSITORY

PACKAGE = REPOSITORY / "server" / "paredown"
MAKERS = {"nothing_to_reduce", "bad_input", "not_confirmed", "system_error"}
ELSEWHERE = ("cli/", "lsp/", "mcp/", "api.py", "jobs/replaying.py", "jobs/doctor.py")
"""The front ends word their own, and no editor starts these jobs."""
ONLY_IN_A_TERMINAL = ("--apply", "Standard input", "The script's language")
"""No editor asks for what these are about."""
SETTINGS = {f"paredown.{name}" for name, option in OPTIONS.items() if option.about.is_a_setting}


def explained(error):
    return explain(jsontext.decode(jsontext.encode(Failed.of(error)), Event))


def test_flags_become_settings_and_the_users_own_text_stays():
    place = Location("/shop/cart.test.js", 3)
    cause = "cart.test.js::knows --hang was ended (use --timeout 5)."
    remedy = "Raise --timeout, or pass --hang. Use --baseline-python."
    error = bad_input("killed", cause, remedy, details="  output", place=place)
    assert error.message == f"{cause} {remedy}\n  output"
    assert explained(error) == Explained(
        f"{cause} Raise paredown.timeout, or turn on paredown.hang. Set paredown.baseline-python.",
        "  output",
        "paredown.timeout",
        place,
    )


def test_a_long_cause_gives_way_to_the_remedy_and_is_whole_in_the_details():
    cause = f"/home/{'deep/' * 40}test_a.py::test_b fails with {'x' * 300}, which is odd."
    text, details, *_ = explained(bad_input("odd", cause, "Correct --match."))
    assert text.startswith("…/test_a.py::test_b fails with xx")
    assert text.endswith("xx, which is odd. Correct paredown.match.")
    assert (len(text), details) == (ROOM, cause)


def wordings(node, module):
    """What an argument can be. Of the text that is put into it, only constants are known."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(parts):
            return ["".join(" ".join(wordings(part, module)) or "X" for part in parts)]
        case ast.FormattedValue(value) | ast.Call(ast.Attribute(value, "format")):
            return wordings(value, module)
        case ast.IfExp(_, one, other):
            return wordings(one, module) + wordings(other, module)
        case ast.Name(name):
            values = [
                each.value
                for each in ast.walk(module)
                if isinstance(each, ast.Assign)
                and getattr(each.targets[0], "id", "") == name
                and 0 < node.lineno - each.end_lineno < 20
            ]
            return wordings(max(values, key=lambda v: v.lineno), module) if values else []
    return []


def every_refusal():
    for file in sorted(PACKAGE.rglob("*.py")):
        path, module = file.relative_to(PACKAGE).as_posix(), ast.parse(file.read_bytes())
        for call in ast.walk(module) if not path.startswith(ELSEWHERE) else ():
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") in MAKERS:
                given = dict(zip(Words._fields, call.args[1:], strict=False))
                given |= {k.arg: k.value for k in call.keywords if k.arg in Words._fields}
                words = Words(**{k: " ".join(wordings(v, module)) for k, v in given.items()})
                if not any(sign in words.message for sign in ONLY_IN_A_TERMINAL):
                    yield f"{path}:{call.lineno}", words


def test_every_refusal_reads_well_in_an_editor():
    refusals, faults = dict(every_refusal()), {}
    assert len(refusals) > 100
    for where, words in refusals.items():
        text = explained(errors.ParedownError("code", words, 2)).text
        ours = re.sub(r"`(?!paredown )[^`]*`|=\S+", "", text)  # another program's flags stay
        named = set(re.findall(r"paredown\.(?!toml)[a-zA-Z-]+", ours.replace("tool.paredown", "")))
        if re.search(r"--\w|paredown (?:test|file|change|project|resume|check)\b", ours):
            faults[where] = f"Only for a terminal; see `Words`: {text}"
        elif named - SETTINGS:
            faults[where] = f"No such setting: {text}"
        elif len(text) > ROOM + 20 or text.count("…") > "".join(filter(None, words)).count("…"):
            faults[where] = f"Too long: {text}"
    assert not faults, "\n".join(f"{where}: {fault}" for where, fault in faults.items())


def test_a_message_that_is_not_in_parts_stays_whole():
    failed = Failed("crashed", "It ended. Try --again.", 4)
    assert explain(failed) == Explained(failed.message, "", None, None)
