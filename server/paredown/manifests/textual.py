"""Reads the manifests that are lines or scripts: requirements, go.mod, Gemfile and Gradle."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from paredown.core.encoding import narrow, to_text
from paredown.core.version import Span
from paredown.manifests.item import Item, Keys
from paredown.syntax.edit import Edit
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.rewriting import cut

_LINE = re.compile(r"(?:\\\r?\n|[^\r\n])+\r?\n?")
_INCLUDE = re.compile(r"(?:-[rc]|--requirement|--constraint)[\s=]*(.+?)(?:\s+#.*)?$")
_GO_ENTRY = re.compile(
    r"(?m)(?:^|(?<=^\xef\xbb\xbf))[ \t]*(\w+)[ \t]*(?:\(((?s:.*?))^[ \t]*\)|(\S+)).*\n?"
)
_GO_LINE = re.compile(r'(?m)^[ \t]*(?!//)("[^"\n]*"|\S+).*\n?')
_STRING = r"""(?s:'''.*?'''|\"\"\".*?\"\"\")|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
_TOKEN = re.compile(rf"//.*|(?s:/\*.*?\*/)|{_STRING}|\w+|\S|\n")
_GOES_ON = re.compile(r"\s*(?:\??\.|\{)")
_REST_OF_LINE = re.compile(r"[ \t]*;?[ \t]*(?://.*)?\r?(?:\n|\Z)")
_REFERENCE = re.compile(r"\b(?:libs|projects)\.[\w.]+")


def requirements(file: ParsedFile) -> Iterator[Item]:
    """Also properties files, whose lines look much the same."""
    units, start, width = narrow(file.text)
    for line in _LINE.finditer(units.decode("latin-1"), start):
        span = (line.start() * width, line.end() * width)
        raw = file.text[slice(*span)] if width == 1 else line[0].encode()
        text = to_text(raw).strip()
        if include := _INCLUDE.match(text):
            yield Item((), ("include",), cut(file, span, "line"), include[1].strip("\"'"))
        elif text and not text.startswith("#"):
            kind = "option" if re.match("--(?!editable)|-[if]", text) else "requirement"
            yield Item((), (kind,), cut(file, span, "line"), text)


def go(file: ParsedFile) -> Iterator[Item]:
    text = file.text.decode("latin-1")
    for found in _GO_ENTRY.finditer(text):
        verb, edit = found[1], cut(file, found.span(), "directive")
        if found[2] is None:
            yield Item((), (verb, _utf8(found[3].strip('"'))), edit)
            continue
        yield Item((), (verb,), edit)
        for line in _GO_LINE.finditer(text, *found.span(2)):
            yield Item((verb,), (verb, _utf8(line[1].strip('"'))), cut(file, line.span(), "line"))


def gemfile(file: ParsedFile) -> Iterator[Item]:
    def first_string(call: Node) -> str:
        strings = re.findall(_STRING, to_text(file.text_of(call)))
        return str(strings[0][1:-1]) if strings else ""

    for call in file.statements if file.parses else ():
        if call.type in ("call", "identifier"):
            verb = to_text(file.text_of(call.child_by_field_name("method") or call))
            yield Item((), (verb,), file.removal(call), first_string(call))


def gradle(file: ParsedFile) -> Iterator[Item]:
    """The statements of a build script. No grammar is used: Groovy's knows no statements."""
    text = file.text.decode("latin-1")
    return _statements(file, text, (narrow(file.text)[1], len(text)), ())


def _statements(file: ParsedFile, text: str, within: Span, above: Keys) -> Iterator[Item]:
    for span, block in _split(text, within):
        head = text[span[0] : block[0] if block else span[1]]
        keys = (*above, next(iter(re.findall(r"\w+", head)), ""))
        strings = [
            m.span() for m in re.compile(_STRING).finditer(text, span[0], span[0] + len(head))
        ]
        names = [_utf8(text[start:end].strip("\"'")) for start, end in strings]
        edit = _removal(file, text, span)
        if keys == ("include",) and len(names) > 1:
            yield Item((), keys, edit)
            spans = [*pairwise(start for start, _ in strings), (strings[-2][1], strings[-1][1])]
            for name, part in zip(names, spans, strict=True):
                yield Item(keys, (*keys, name), cut(file, part, "module"))
        elif keys == ("include",):
            yield Item((), (*keys, *names), edit)
        else:
            yield Item(above, keys, edit, ":".join(names[:2] or _REFERENCE.findall(head)))
        if block:
            yield from _statements(file, text, block, keys)


def _split(text: str, within: Span) -> Iterator[tuple[Span, Span | None]]:
    """Each statement, with the inside of the block that ends it."""
    start, end, opened, depth = None, 0, 0, 0
    block: Span | None = None
    for token in _TOKEN.finditer(text, *within):
        word = token[0]
        if word.startswith(("//", "/*")) or (word == "\n" and (depth or start is None)):
            continue
        if word in "\n;" and not depth:
            goes_on = text[end - 1] in ",=+&|" or _GOES_ON.match(text, token.end(), within[1])
            if start is not None and (word == ";" or not goes_on):
                yield (start, end), block
                start, block = None, None
            continue
        start, end = token.start() if start is None else start, token.end()
        opened = end if word == "{" and not depth else opened
        depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
        block = (opened, token.start()) if word == "}" and not depth else None
    if start is not None:
        yield (start, end), block


def _removal(file: ParsedFile, text: str, span: Span) -> Edit:
    rest = _REST_OF_LINE.match(text, span[1])
    if rest and file.indent(span[0]) is not None:
        span = (file.line_start(span[0]), rest.end())
    return cut(file, span, "statement")


def _utf8(text: str) -> str:
    """The scanners read one character for each byte, to keep offsets. This undoes that."""
    return to_text(text.encode("latin-1"))
