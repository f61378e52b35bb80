"""Rules for the package's source that the import linter cannot state."""

import ast
import re
from collections import Counter

from paredown.languages.registry import TABLES
from tests.projects import REPOSITORY

PACKAGE = REPOSITORY / "server/paredown"
PROGRAMMING = [table for table in TABLES if table.grammar and not table.is_data]
NAMES = {table.name for table in PROGRAMMING}
SUFFIXES = {suffix for table in PROGRAMMING for suffix in table.suffixes}

# These speak to one toolchain each.
MAY_NAME_LANGUAGES = ("languages", "adapters", "readers", "probes", "manifests")
GENERIC = ("syntax", "analysis", "passes", "diff", "search")
EXCEPTIONS = {
    "jobs/configuration.py": {"python"},  # the option --python
    "lsp/settings.py": {"python"},
    "jobs/installed.py": {"python", ".py"},  # reads the environment of --python
    "jobs/privacy/spellings.py": {"python"},  # how `repr` spells a secret
    "jobs/export/selection.py": {".gradle"},  # a folder, and no suffix
    "sandbox/bytecode.py": {".py"},
    "sandbox/caches.py": {"go", ".gradle"},  # the folders that toolchains write to
    "sandbox/copy.py": {".py"},  # these two copy bytecode along
}


def modules():
    for file in sorted(PACKAGE.rglob("*.py")):
        yield file.relative_to(PACKAGE).as_posix(), file.read_text(encoding="utf-8")


def test_only_a_languages_module_and_its_adapters_branch_on_it():
    found = {}
    for path, source in modules():
        nodes = [] if path.startswith(MAY_NAME_LANGUAGES) else list(ast.walk(ast.parse(source)))
        values = [node.value for node in nodes if isinstance(node, ast.Constant)]
        texts = {v.decode("latin-1") if isinstance(v, bytes) else str(v) for v in values}
        named = texts & (NAMES - {"c", "r"}) | {text.lower() for text in texts} & SUFFIXES
        named |= {s for text in texts for s in re.findall(r"\\(\.[a-z]+)\$", text)} & SUFFIXES
        imports = (node.module or "" for node in nodes if isinstance(node, ast.ImportFrom))
        named |= {
            m for m in imports if re.match(r"paredown\.languages\.(?!registry|tests|common)", m)
        }
        if named:
            found[path] = named
    assert found == EXCEPTIONS


def test_the_analysis_does_not_so_much_as_mention_a_language():
    words = "|".join(NAMES - {"c", "r", "go"} | {"golang", "pytest", "junit"})
    mention = re.compile(
        rf"(?i:\b(?:{words})\b)|(?<=[a-z,] )(?:Go|R|C)\b|\b(?:Go|R|C)'s\b|C\+\+|C#"
    )
    found = {p: mention.findall(source) for p, source in modules() if p.startswith(GENERIC)}
    assert {path: words for path, words in found.items() if words} == {}


def test_no_name_stands_for_several_classes():
    """Probes run in another process, and share nothing with the rest."""
    sources = (source for path, source in modules() if not path.startswith("probes"))
    counts = Counter(name for s in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", s))
    assert [name for name, count in counts.items() if count > 1] == []
