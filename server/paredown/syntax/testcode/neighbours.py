"""What the other files of a package use of a test file. Go, Java and Rust compile them as one."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from paredown.core.version import Source
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.testcode.dialect import Role
from paredown.syntax.testcode.dialects import DIALECTS
from paredown.syntax.testcode.names import names_of

_WORD = re.compile(rb"[\w\x80-\xff]+")
_ON_THE_JVM = (".java", ".kt")


def wanted_by_neighbours(
    file: ParsedFile, paths: Iterable[str], read: Callable[[str], bytes]
) -> frozenset[bytes]:
    """The names that `file` declares, and that others among the project's `paths` may use."""
    dialect = DIALECTS.get(file.language.name)
    if not dialect or not dialect.compiled:
        return frozenset()
    own, bindings = PurePosixPath(file.path), names_of(file).bindings
    declared = [b for b in bindings if b.role in (Role.VALUE, Role.DEFINITION)]
    offered = {b.text for b in declared if b.scope == file.root}
    others = [PurePosixPath(path) for path in paths if path != file.path]
    wanted: set[bytes] = set()
    if own.suffix == ".go":
        offered |= {
            file.text_of(m.child_by_field_name("name")) for m in file.nodes(dialect.extensions)
        }
        for other in (p for p in others if p.parent == own.parent and p.name.endswith("_test.go")):
            wanted |= _free_in(file, str(other), read(str(other)), offered)
    elif own.suffix in _ON_THE_JVM:
        tests = (p for p in others if p.suffix in _ON_THE_JVM and "main" not in p.parts)
        for text in (read(str(path)) for path in tests if path.stem != own.stem):
            wanted |= _reached_from(text, offered) & {b.text for b in declared}
    elif own.suffix == ".rs":
        public = {b.text for b in declared if file.text_of(b.binder).startswith(b"pub")}
        through = re.compile(rb"\b%b::" % re.escape(_module_name(own)))
        for text in (read(str(p)) for p in others if p.suffix == ".rs" and public):
            wanted |= public & set(_WORD.findall(text)) if through.search(text) else set()
    return frozenset(wanted)


def _free_in(file: ParsedFile, path: str, text: bytes, offered: set[bytes]) -> set[bytes]:
    """Those that another Go file uses without declaring them."""
    if not (mentioned := offered.intersection(_WORD.findall(text))):
        return set()
    other = ParsedFile(path, Source.original(text), file.language)
    if not other.parses:
        return mentioned
    free = {use.variable.text for use in names_of(other).all if not use.bindings}
    return {name for name in mentioned if name in free or b"." + name + b"(" in text}


def _reached_from(text: bytes, classes: set[bytes]) -> set[bytes]:
    """The words by which a file of the JVM could reach into these classes."""
    text = re.sub(rb"(?ms)^\s*(?:/\*.*?\*/|//.*?$)", b"", text)
    words = set(_WORD.findall(text))
    if not (named := words & classes):
        return set()
    one_of = b"|".join(map(re.escape, named))
    if re.search(
        rb"(?:extends|implements|:)[^{;]*\b(?:%b)\b|\b(?:%b)\.\*" % (one_of, one_of), text
    ):
        return words
    return named | set(re.findall(rb"(?:\.|::|#)\s*(\w+)", text))


def _module_name(path: PurePosixPath) -> bytes:
    name = {"mod": path.parent.name, "lib": "crate", "main": "crate"}.get(path.stem, path.stem)
    return name.encode(errors="replace")
