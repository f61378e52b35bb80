"""Seeded damage to texts and to JSON data."""

import contextlib
import copy
import signal

from tests.faults.subjects import IN_FULL

ROUNDS = 1500 if IN_FULL else 150
_SCRAPS = ["\0", "\r", "\n", "\n\n", " ", "\t", "(", ")", '"', "'", "\\", ":", "[", "{", "<", "&"]
_SCRAPS += ["é", "٣", "²", "\ufeff", "\x1b[", "9" * 5000, "[" * 3000, "-1", "../", "\\ud83d"]
ODD_VALUES = [None, True, 0, -1, 10**30, 1e-320, 1e300, "", ".", "..", "/", "a/../..", "~nobody/x"]
ODD_VALUES += ["\0", "\udce9", "\ud83d", "(", "!", "\\", "x" * 5000, "9" * 5000, "a{99999999999}"]
ODD_VALUES += [[], [[]], [""], ["\0"], ["!"], ["[z-a]"], {}, {"": {}}, {"a": "9" * 5000}]


def damaged(text, chance):
    for _ in range(chance.randint(1, 4)):
        lines = text.splitlines(keepends=True) or [""]
        start, line = chance.randint(0, len(text)), chance.randrange(len(lines))
        end = start + chance.choice([0, 1, 5, 50])
        text = chance.choice(
            [
                text[:start],
                text[start:],
                text[:start] + text[end:],
                text[:start] + chance.choice(_SCRAPS) + text[end:],
                text[:start] + chance.choice(_SCRAPS) + text[start:],
                "".join(lines[:line] + lines[line + 1 :]),
                "".join([*lines[:line], chance.choice(lines), *lines[line:]]),
            ]
        )
    return text


def places(data, path=()):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield (*path, key)
        yield from places(data[key], (*path, key))


def with_an_odd_value(data, chance):
    data = inner = copy.deepcopy(data)
    *path, last = chance.choice(list(places(data)))
    for key in path:
        inner = inner[key]
    if chance.random() < 0.1:
        del inner[last]
    else:
        inner[last] = chance.choice(ODD_VALUES)
    return data


@contextlib.contextmanager
def no_hang(seconds=10):
    """By processor time, which the machine's load does not change."""

    def give_up(*_):
        raise AssertionError("it hangs")

    usual = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)
