"""Which target and module a file is, by Cargo's conventions. It needs no toolchain."""

import posixpath
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from paredown.adapters.launch import Launch
from paredown.core.encoding import for_display

MANIFEST = "Cargo.toml"
_FOLDERS = {"bin": "src/bin", "test": "tests", "example": "examples", "bench": "benches"}
_MODULE = re.compile(
    r"^[ \t]*((?:#\[[^\]]*\]\s*)*)(?:pub(?:\([^)]*\))?\s+)?mod\s+((?:r#)?\w+)\s*;", re.MULTILINE
)
_PATH = re.compile(r'#\[\s*path\s*=\s*"([^"]+)"')
_FEATURE = re.compile(r'\bfeature\s*=\s*"([^"]+)"')
_NEGATED = re.compile(r"\bnot\s*\((?:[^()]|\([^()]*\))*\)")


@dataclass(frozen=True)
class CargoTarget:
    flags: tuple[str, ...]
    file: str
    features: tuple[str, ...] = ()


@dataclass(frozen=True)
class Home:
    """Where a file belongs. Folders are from the project's root."""

    workspace: str
    package: str
    target: CargoTarget
    module: tuple[str, ...]
    features: tuple[str, ...]
    """Those that the target requires, and that the `mod`s on the way to the file ask for."""
    known_features: frozenset[str]


def home_of(launch: Launch) -> Home | None:
    if (folder := launch.folder_with(MANIFEST)) is None:
        return None
    root, file, package = launch.root, launch.file, str(folder)
    manifest, own = read_toml(root / package / MANIFEST), posixpath.relpath(file, package)
    around = map(str, (PurePosixPath(package) / MANIFEST).parents)
    workspace = next((f for f in around if "workspace" in read_toml(root / f / MANIFEST)), package)
    known = frozenset(manifest.get("features", ()))
    for target, module, asked in _places(root / package, manifest, own):
        features = (*target.features, *(feature for feature in asked if feature in known))
        return Home(workspace, package, target, module, features, known)
    return None


def features_in(text: str) -> list[str]:
    return _FEATURE.findall(_NEGATED.sub("", text))


def outer_modules(text: str) -> list[str]:
    """Those that a file declares and does not hold."""
    return [name for _, name in _MODULE.findall(text)]


def read_toml(file: Path) -> dict[str, Any]:
    """Empty if it cannot be read: cargo will say why."""
    try:
        return tomllib.loads(for_display(file.read_bytes()))
    except (OSError, ValueError):
        return {}


def _places(
    folder: Path, manifest: dict[str, Any], file: str
) -> Iterator[tuple[CargoTarget, tuple[str, ...], list[str]]]:
    """The likeliest first. Where macros declare the modules, only the path tells."""
    targets = sorted(_targets(folder, manifest), key=lambda target: target.file != file)
    for target in targets:
        for module, features in _reach(folder, target.file, file, is_root=True, seen=set()):
            yield target, module, features
    for target in sorted(targets, key=lambda target: -target.file.count("/")):
        if file.startswith(f"{(top := posixpath.dirname(target.file))}/"):
            path = file[len(top) + 1 :].removesuffix(".rs").removesuffix("/mod")
            yield target, tuple(path.split("/")), []


def _targets(folder: Path, manifest: dict[str, Any]) -> Iterator[CargoTarget]:
    library = posixpath.normpath(manifest.get("lib", {}).get("path", "src/lib.rs"))
    if (folder / library).is_file():
        yield CargoTarget(("--lib",), library)
    for kind, place in _FOLDERS.items():
        files = {file.stem: f"{place}/{file.name}" for file in (folder / place).glob("*.rs")}
        mains = (file.parent.name for file in (folder / place).glob("*/main.rs"))
        files |= {name: f"{place}/{name}/main.rs" for name in mains}
        if kind == "bin" and (folder / "src/main.rs").is_file():
            files[manifest.get("package", {}).get("name", "")] = "src/main.rs"
        declared = []
        for entry in manifest.get(kind, ()):
            name, features = entry.get("name", ""), tuple(entry.get("required-features", ()))
            path = posixpath.normpath(entry.get("path") or files.get(name, "src/main.rs"))
            declared.append(path)
            yield CargoTarget((f"--{kind}", name), path, features)
        found = (CargoTarget((f"--{kind}", name), path) for name, path in sorted(files.items()))
        yield from (target for target in found if target.file not in declared)


def _reach(
    folder: Path, file: str, wanted: str, is_root: bool, seen: set[str]
) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    if file == wanted:
        yield (), []
    elif file not in seen and (folder / file).is_file():
        seen.add(file)
        beside = posixpath.dirname(file)
        below = beside if is_root or file.endswith("/mod.rs") else file.removesuffix(".rs")
        for attributes, name in _MODULE.findall(for_display((folder / file).read_bytes())):
            path, stem = _PATH.search(attributes), posixpath.join(below, name.removeprefix("r#"))
            places = [posixpath.join(beside, path[1])] if path else [f"{stem}.rs", f"{stem}/mod.rs"]
            for place in map(posixpath.normpath, places):
                for module, features in _reach(folder, place, wanted, bool(path), seen):
                    yield (name, *module), [*features_in(attributes), *features]
