"""Reads TOML, JSON and XML."""

from collections.abc import Iterator

from tree_sitter import Node

from paredown.core.encoding import to_text
from paredown.manifests.item import Item, Keys
from paredown.syntax.parsed import ParsedFile

_NAMING_ATTRIBUTES = ("Include", "Update", "Project")


def toml(file: ParsedFile) -> Iterator[Item]:
    return _entries(file, file.root, ()) if file.parses else iter(())


def json(file: ParsedFile) -> Iterator[Item]:
    for top in file.items(file.root) if file.parses else ():
        yield from _entries(file, top, ())


def xml(file: ParsedFile) -> Iterator[Item]:
    root = file.root.child_by_field_name("root") if file.parses else None
    return _elements(file, root, ()) if root else iter(())


def _entries(file: ParsedFile, parent: Node, above: Keys) -> Iterator[Item]:
    for node in file.items(parent):
        parts = [child for child in node.named_children if not child.is_extra]
        if parent.type == "array":
            keys, value = (*above, _unquoted(file, node)), node
        else:
            keys = (*above, *_key(file, parts[0]))
            value = parts[-1] if node.type == "pair" else node
        is_own_name = keys[-1] == "name" and value.type == "string"
        yield Item(above, keys, file.removal(node), _unquoted(file, value) if is_own_name else "")
        if value.type in file.language.blocks | file.language.collections:
            yield from _entries(file, value, keys)


def _key(file: ParsedFile, key: Node) -> list[str]:
    if key.type == "dotted_key":
        return [name for part in key.named_children for name in _key(file, part)]
    return [_unquoted(file, key)]


def _unquoted(file: ParsedFile, node: Node) -> str:
    return to_text(file.text_of(node)).strip().strip("\"'")


def _elements(file: ParsedFile, parent: Node, above: Keys) -> Iterator[Item]:
    """The items below an element. The root's own tag is not among their keys."""
    for element in _children(parent):
        keys = (*above, _tag(file, element))
        yield Item(above, keys, file.removal(element), _named_by(file, element))
        yield from _elements(file, element, keys)


def _children(element: Node) -> list[Node]:
    contents = (child for child in element.named_children if child.type == "content")
    return [node for part in contents for node in part.named_children if node.type == "element"]


def _tag(file: ParsedFile, element: Node) -> str:
    return _unquoted(file, element.named_children[0].named_children[0])


def _named_by(file: ParsedFile, element: Node) -> str:
    for attribute in element.named_children[0].named_children[1:]:
        name, value = (_unquoted(file, part) for part in attribute.named_children)
        if name in _NAMING_ATTRIBUTES:
            return value
    if not (children := _children(element)):
        return _unquoted(file, element.named_children[1]) if element.named_child_count > 2 else ""
    fields = {_tag(file, child): child for child in children}
    parts = (fields[tag] for tag in ("groupId", "artifactId") if tag in fields)
    return ":".join(_named_by(file, part) for part in parts)
