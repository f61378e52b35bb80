"""Makes a file say which of its functions run: each leaves a mark on disk as it is entered.

That works alike under any runner or command, in subprocesses, and while modules load.
"""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from tree_sitter import Node

from paredown.analysis.semantics import semantics_of
from paredown.core.version import Patch, Source
from paredown.syntax.parsed import ParsedFile, ancestors

_BLOCKS = ("block", "statement_block")
_RUNS_IN_THE_COMPILER = re.compile(rb"[^(]*\b(?:const\s+(?:unsafe\s+)?fn|constexpr|consteval)\b")


def can_be_marked(file: ParsedFile) -> bool:
    return bool(semantics_of(file).mark) and file.has_tree


def lookup_tables(file: ParsedFile) -> dict[Node, list[Node]]:
    return file.fact(semantics_of(file).lookup_tables)


def regions(file: ParsedFile) -> list[Node]:
    """What is told apart: functions' bodies; in a script also its top, branches and entries."""
    if not can_be_marked(file):
        return []
    semantics = semantics_of(file)
    found = [body for node in file.nodes(semantics.marked_functions) if (body := _body(file, node))]
    for node in file.nodes(semantics.marked_branches):
        found += (child for child in node.named_children if child.type in _BLOCKS)
        in_function = any(outer.type in semantics.marked_functions for outer in ancestors(node))
        if in_function and node.parent and node.parent.type in _BLOCKS:
            following = node.next_named_sibling
            while following and following.is_extra:
                following = following.next_named_sibling
            found += [following] if following and following.type not in _BLOCKS else []
    found += (entry for entries in lookup_tables(file).values() for entry in entries)
    return found if semantics.compiled else [file.root, *found]


def entry_numbers(file: ParsedFile) -> range:
    """The regions that are entries of tables. They come last."""
    count = len(file.fact(regions))
    return range(count - sum(map(len, lookup_tables(file).values())), count)


def marked(file: ParsedFile, prefix: str, with_tables: bool = True) -> Source:
    """The file with its marks. The path of each is the prefix, and the number of its region."""
    semantics = semantics_of(file)
    patches, first = list(_prelude(file)), entry_numbers(file).start
    for number, region in enumerate(file.fact(regions)[:first]):
        mark = semantics.mark.replace("PATH", json.dumps(f"{prefix}{number}", ensure_ascii=False))
        patches += _entering(file, region, mark.encode())
    for table, entries in lookup_tables(file).items() if with_tables else ():
        patches += semantics.watching(file, table, prefix, first)
        first += len(entries)
    return file.source.patched(patches)


def starting_with(file: ParsedFile, lines: Sequence[str]) -> bytes:
    """A script with more lines, as early as they may stand."""
    heads = _heads(file, file.root)
    at = file.line_end(heads[-1].end_byte - 1) if heads else file.line_starts[0]
    while not heads and file.text.startswith(b"#", at):
        at = file.line_end(at)
    ended = file.text[:at].endswith(b"\n") or at == file.line_starts[0]
    added = b"".join(line.encode() + file.newline for line in (lines if ended else ["", *lines]))
    return file.text[:at] + added + file.text[at:]


def _body(file: ParsedFile, function: Node) -> Node | None:
    bodies = (child for child in function.named_children if child.type == "function_body")
    body = function.child_by_field_name("body") or next(bodies, None)
    if body is None or _RUNS_IN_THE_COMPILER.match(file.text_of(function)):
        return None
    is_block = body.type in file.language.blocks or body.type in ("block", "function_body")
    has_braces = file.text.startswith(b"{", body.start_byte)
    return body if is_block and (has_braces or not semantics_of(file).has_braces) else None


def _prelude(file: ParsedFile) -> Iterator[Patch]:
    semantics = semantics_of(file)
    if semantics.mark_prelude and file.fact(regions):
        heads = [n for n in file.root.named_children if semantics.heading.match(file.text_of(n))]
        at = heads[-1].end_byte if heads else file.line_starts[0]
        yield Patch(at, at, (semantics.mark_prelude.encode(),))


def _heads(file: ParsedFile, region: Node) -> list[Node]:
    """The statements that must come first."""
    semantics = semantics_of(file)
    statements = file.items(region) if region.type in file.language.blocks else []
    return list(
        takewhile(
            lambda s: semantics.is_docstring(s) or semantics.heading.match(file.text_of(s)),
            statements,
        )
    )


def _entering(file: ParsedFile, region: Node, mark: bytes) -> Iterator[Patch]:
    """Patches that put a mark before the first statement that it may precede."""
    statements = file.items(region) if region.type in file.language.blocks else []
    heads = len(_heads(file, region))
    if region.parent and region.parent.type in _BLOCKS and semantics_of(file).marked_branches:
        statements = [region]
    if region != file.root and region.children[0].type == "{":
        at = statements[heads - 1].end_byte if heads else region.start_byte + 1
        yield Patch(at, at, (b"; " if heads else b" ", mark, b" "))
    elif heads < len(statements):
        at = statements[heads].start_byte
        indent = file.indent(at) if file.language.tracks_indents else None
        yield Patch(at, at, (mark, b" " if indent is None else file.newline + indent))
    elif statements:
        yield Patch(statements[-1].end_byte, statements[-1].end_byte, (b"; ", mark))
