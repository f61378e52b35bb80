"""Which files are test code or data, by pytest's conventions, and which are the code under test."""

import re
from collections.abc import Iterable

_TEST_FILE = r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests)\.py$"
_ALWAYS = r"(?:^|/)(?:conftest\.py$|\.?pytest\.(?:ini|toml)$|(?:test_?data|__snapshots__)/)"
_TEST_FOLDER = re.compile(r"tests?|testing|testsuite|unittests|\w+_tests|tests_\w+")


def is_test_file(path: str) -> bool:
    return path.endswith(".py") and re.search(_TEST_FILE, path) is not None


def support_pattern(paths: Iterable[str], target: str) -> str:
    """Matches the paths of tests and of what they lean on.

    A folder counts only if it holds tests: `django/test` is code under test.
    """
    folders: set[str] = set()
    for path in (target, *filter(is_test_file, paths)):
        parts = path.split("/")[:-1]
        named = (at for at, part in enumerate(parts) if _TEST_FOLDER.fullmatch(part))
        folders.update("/".join(parts[: at + 1]) + "/" for at in named)
    prefixes = [re.escape(folder) for folder in sorted(folders)]
    return "|".join([_TEST_FILE, _ALWAYS, f"^(?:{'|'.join([re.escape(target) + '$', *prefixes])})"])
