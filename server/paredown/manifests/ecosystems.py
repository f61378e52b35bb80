"""How each language names what it imports, and which dependency that means."""

import re
from collections.abc import Callable, Collection, Mapping, Set
from dataclasses import dataclass
from typing import NamedTuple


class InstalledPackage(NamedTuple):
    """What is known of one that is installed."""

    provides: frozenset[str] = frozenset()
    """Modules and programs."""
    brings: frozenset[str] = frozenset()
    """The modules of what is installed along with it."""
    peers: frozenset[str] = frozenset()
    """Packages that it needs, and leaves to the project to declare."""


Match = Callable[[Mapping[str, InstalledPackage], Set[str]], set[str]]
"""Which of the declared packages do these imports need?"""


@dataclass(frozen=True)
class Ecosystem:
    suffixes: tuple[str, ...]
    imports: Callable[[str], set[str]]
    match: Match
    name: Callable[[str], str] = str
    """Of the package, from what an entry says."""


_WELL_KNOWN_MODULES = {
    "attrs": "attr",
    "beautifulsoup4": "bs4",
    "djangorestframework": "rest_framework",
    "opencv_python": "cv2",
    "pillow": "pil",
    "protobuf": "google",
    "scikit_image": "skimage",
    "scikit_learn": "sklearn",
}
_PYTHON_IMPORT = re.compile(
    r"""(?m)(?:^\ufeff?|[;:])[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+import|import[ \t]+([\w., \t]+))"""
    r"""|(?:import_module|__import__|importorskip)\(\s*["'](\w[\w.]*)"""
)
_NODE_PLUGIN = re.compile(r"@types/|(?:jest|vitest)-environment-|(?:babel|eslint)-\w+-|@vitest/")
_SAYS_NOTHING = frozenset({"com", "org", "io", "net", "dev", "java", "system", "libs", "ext", ""})


def python_imports(text: str) -> set[str]:
    """Dotted names."""
    lists = ("".join(found) for found in _PYTHON_IMPORT.findall(text))
    return {words[0] for names in lists for name in names.split(",") if (words := name.split())}


def _python_uses(text: str) -> set[str]:
    """Plugins and applications are named by marks, fixtures and settings."""
    settings = re.findall(r"(?s)(?:INSTALLED_APPS|pytest_plugins)\s*=.*?[\])]", text)
    named = re.findall(r"""["'](\w+)""", "".join(settings))
    tests = re.findall(r"\bmark\.(\w+)|def test\w*\(([^)]*)", text)
    plugins = (f"pytest_{word}" for pair in tests for word in re.findall(r"\w+", " ".join(pair)))
    modules = (name.partition(".")[0] for name in python_imports(text))
    return {*modules, *named, *(plugin.replace("_mocker", "_mock") for plugin in plugins)}


def python_name(requirement: str) -> str:
    found = re.search(r"egg=([\w.-]+)", requirement) or re.match(r"[\w.-]*", requirement)
    return re.sub(r"[-_.]+", "_", found[found.lastindex or 0]).lower() if found else ""


def _python_match(declared: Mapping[str, InstalledPackage], imports: Set[str]) -> set[str]:
    def modules(name: str) -> set[str]:
        bare = re.sub(r"^python_|^py_?|_?(?:python|py|binary)$", "", name)
        guessed = {bare, name.partition("_")[0] if name.startswith(("google", "azure")) else name}
        known = {module.lower() for module in declared[name].provides}
        return {name, _WELL_KNOWN_MODULES.get(name, name), *(known or guessed)}

    wanted = {name.lower().replace("-", "_") for name in imports}
    direct = {name for name in declared if modules(name) & wanted}
    wanted -= {module for name in direct for module in modules(name)}
    return direct | {name for name, package in declared.items() if package.brings & wanted}


def _node_imports(text: str) -> set[str]:
    """Any string may name a package: configurations are code."""
    return set(re.findall(r"""["'`](?:npm:)?((?:@[\w.-]+/)?\w[\w.-]*)(?:/[^"'`\s]*)?["'`]""", text))


def _node_match(declared: Mapping[str, InstalledPackage], imports: Set[str]) -> set[str]:
    direct = {
        name
        for name, package in declared.items()
        if {name, _NODE_PLUGIN.sub("", name), *package.provides} & imports
    }
    return direct | {peer for name in direct for peer in declared[name].peers if peer in declared}


def _go_match(declared: Collection[str], imports: Set[str]) -> set[str]:
    return {name for name in declared if any(f"{i}/".startswith(f"{name}/") for i in imports)}


def _likeliest(declared: Collection[str], imports: Set[str]) -> set[str]:
    """Where nothing ties a package to its names: for each import, those that share most words."""

    def words(name: str) -> set[str]:
        parts = re.split(r"[^a-z0-9_-]+", name.lower())
        joined = (re.sub("[-_]", "", part) for part in parts)
        return {*joined, *re.split(r"[^a-z0-9]+", name.lower())} - _SAYS_NOTHING

    found, known = set(), {name: words(name) for name in declared}
    for wanted in map(words, imports):
        scores = {name: (len(own & wanted), -len(own - wanted)) for name, own in known.items()}
        best = max(scores.values(), default=(0, 0))
        found |= {name for name, score in scores.items() if score == best and score[0]}
    return found


def _finding(pattern: str) -> Callable[[str], set[str]]:
    return lambda text: set(re.findall(pattern, text))


def _jvm_imports(text: str) -> set[str]:
    """Less the platform's, and those that are under the file's own package."""
    own = re.findall(r"(?m)^\W*package\s+([\w.]+)", text)[:1]
    found = re.findall(r"\bimport\s+(?:static\s+)?([\w.]+)", text)
    return {name for name in found if not name.startswith(("java.", *(f"{p}." for p in own)))}


PYTHON = Ecosystem((".py", ".pyi"), _python_uses, _python_match, python_name)
NODE = Ecosystem(
    (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte"),
    _node_imports,
    _node_match,
)
RUST = Ecosystem(
    (".rs",),
    _finding(r"(?:\buse\s+|\bcrate\s+|\b(?=\w+::))(\w+)"),
    lambda declared, imports: {name for name in declared if name.replace("-", "_") in imports},
)
GO = Ecosystem((".go",), _finding(r'"([\w.~/-]+)"'), _go_match)
JVM = Ecosystem(
    (".java", ".kt", ".groovy", ".scala"),
    _jvm_imports,
    _likeliest,
    lambda entry: ":".join(entry.split(":")[:2]),
)
DOTNET = Ecosystem(
    (".cs", ".fs", ".vb"),
    _finding(r"\b(?:using|open|Imports)\s+(?:static\s+)?([A-Z][\w.]+)"),
    _likeliest,
    lambda entry: re.sub(r".*[\\/]|\.\w+proj$|,.*", "", entry),
)
PHP = Ecosystem((".php",), _finding(r"[A-Z]\w*(?:\\\w+)+"), _likeliest)
RUBY = Ecosystem(
    (".rb", ".rake", ".ru"),
    _finding(r"""(?:\brequire[ (]+["']|\b(?=[A-Z]\w*(?:::|\.)))([\w/-]+)"""),
    _likeliest,
)
