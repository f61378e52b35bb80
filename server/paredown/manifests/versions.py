"""The versions of the dependencies that some code imports, by manifests and lock files."""

import re
from collections.abc import Set

from paredown.core.encoding import for_display
from paredown.manifests.ecosystems import Ecosystem, InstalledPackage
from paredown.manifests.table import EntryRole, entries
from paredown.syntax.parsed import ParsedFile

_VERSION = re.compile(r"(?<![\w.-])v?\d+(?:\.\d+)+[\w.+-]*")
_LOCKED = re.compile(r'(?m)^name = "(.+)"\r?\nversion = "(.+)"')


def declared_versions(
    manifest: ParsedFile, ecosystem: Ecosystem, imports: Set[str], lock: bytes
) -> dict[str, str]:
    """A package whose version stands elsewhere, as in a parent or a catalogue, is left out."""
    found = {
        ecosystem.name(entry.name): for_display(manifest.text[slice(*entry.edit.spans[0])])
        for entry in entries(manifest)
        if entry.role is EntryRole.DEPENDENCY
    }
    used = ecosystem.match(dict.fromkeys(found, InstalledPackage()), imports)
    locked = _LOCKED.findall(for_display(lock))
    versions = {
        name: ", ".join(
            [v for own, v in locked if own == name] or _VERSION.findall(found[name])[:1]
        )
        for name in sorted(used)
    }
    return {name: version for name, version in versions.items() if version}
