"""Puts a release's changes into an exported tree, to which no diff would apply."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from tests.benchmarks.build import BuiltCase

Body = list[ast.stmt]


def patch_in_the_fix(built: BuiltCase, root: Path) -> None:
    """Definitions that the export has take their fixed form, and bring what is new and named.

    Nothing that was cut comes back, so it fails if the fix needs that.
    """
    source, bodies = built.case.source, {}
    for file in (root / source).rglob("*.py"):
        path = file.relative_to(root)
        files = [file, built.home / "project" / path, built.home / "good" / path]
        if all(map(Path.exists, files)):
            bodies[file] = [ast.parse(each.read_bytes()).body for each in files]
    words: set[str] = set()
    while True:
        for export, broken, fixed in bodies.values():
            _patch(export, broken, fixed, words)
        texts = {file: ast.unparse(ast.Module(own[0], [])) for file, own in bodies.items()}
        if words == (words := words | set(re.findall(r"\w+", " ".join(texts.values())))):
            break
    for file, text in texts.items():
        file.write_text(text)


def _patch(export: Body, broken: Body, fixed: Body, words: set[str]) -> None:
    was = {name: node for node in broken for name in _names(node)}
    last = {name: node for node in fixed for name in _names(node)}
    at = 0
    for node in fixed:
        names = set(_names(node))
        own = [n for n, kept in enumerate(export) if names & set(_names(kept))]
        if not own and names & words and names.isdisjoint(was):
            export.insert(at, node)
            at += 1
        elif own:
            at, name = own[-1] + 1, min(names & set(_names(export[own[-1]])))
            kept, old = export[own[-1]], was.get(name)
            if all(isinstance(each, ast.ClassDef) for each in (kept, old, node)):
                kept.bases = node.bases
                _patch(kept.body, old.body, node.body, words)
            elif old and last[name] is node and ast.dump(old) != ast.dump(node):
                export[own[-1]] = node


def _names(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield from (alias.asname or alias.name for alias in node.names)
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        yield from map(ast.unparse, getattr(node, "targets", None) or [node.target])
    elif hasattr(node, "name"):
        yield node.name
