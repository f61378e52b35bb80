"""Large dictionaries. An entry is built as its file loads, but reached only by a look-up."""

from tree_sitter import Node

from paredown.core.version import Patch
from paredown.syntax.parsed import ParsedFile

_FEWEST_ENTRIES = 16
_PLAIN_KEYS = ("string", "integer", "identifier", "attribute")
# It runs in the user's interpreter. A miss reaches the keys that look alike: one may be misspelt.
_WATCHER = """
import difflib, io
numbers, asked = {}, set()
for number, key in enumerate(keys, first):
    numbers.setdefault(key, []).append(number)
names = [key for key in numbers if isinstance(key, str)]
def reach(key):
    if key not in asked:
        asked.add(key)
        is_near = isinstance(key, str) and key not in numbers and len(asked) < 200
        for found in difflib.get_close_matches(key, names, 3, 0.75) if is_near else [key]:
            for number in numbers.get(found, ()):
                io.FileIO(prefix + str(number), "a").close()
def watched(name, reached):
    def method(*arguments):
        for key in reached(arguments):
            reach(key)
        return getattr(dict, name)(*arguments)
    return method
class Table(dict):
    __bool__ = lambda self: dict.__len__(self) > 0
    __reduce__ = lambda self: (dict, (dict(self),))
    copy = __copy__ = lambda self: Table(dict.items(self))
for name in "__getitem__ __contains__ __delitem__ get pop setdefault".split():
    setattr(Table, name, watched(name, lambda arguments: arguments[1:2]))
for name in "__iter__ __reversed__ __len__ __eq__ __repr__ keys values items popitem".split():
    setattr(Table, name, watched(name, lambda arguments: numbers))
"""


def large_tables(file: ParsedFile) -> dict[Node, list[Node]]:
    """Each dictionary that is given a name at the top of the file, with its entries."""
    found = {}
    for table in file.nodes(["dictionary"]):
        owner, entries = table.parent, file.items(table)
        keys = (entry.child_by_field_name("key") for entry in entries)
        is_named = owner and owner.type == "assignment" and owner.parent == file.root
        is_plain = all(key and key.type in _PLAIN_KEYS for key in keys)
        if is_named and is_plain and len(entries) >= _FEWEST_ENTRIES:
            found[table] = entries
    return found


def watching(file: ParsedFile, table: Node, prefix: str, first: int) -> list[Patch]:
    """Patches by which a look-up marks its entry: the prefix, and a number from `first`."""
    keys = (file.text_of(entry.child_by_field_name("key")) for entry in large_tables(file)[table])
    start = f"(lambda **scope: exec({_WATCHER!a}, scope) or scope['Table'])(prefix={prefix!a}, "
    call = b"%bfirst=%d, keys=[%b])(" % (start.encode(), first, b", ".join(keys))
    return [
        Patch(table.start_byte, table.start_byte, (call,)),
        Patch(table.end_byte, table.end_byte, (b")",)),
    ]
