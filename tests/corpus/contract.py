"""The fields of case.toml. tests/cases/case.schema.json is generated from them."""

import json
import tomllib
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from paredown.results.report import Evidence


def _about(kind, description, **limits):
    return Annotated[kind, Meta(description=description, **limits)]


class Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    pass


class Provenance(Table, frozen=True, kw_only=True):
    tools: _about(dict[str, str], "The versions that it was recorded with.", min_length=1)
    origin: _about(str | None, "Where it came from, unless it was written for this corpus.") = None
    commit: str | None = None


class Place(Table, frozen=True, kw_only=True):
    """The failure's innermost frame in the project."""

    file: str
    text: _about(str, "A part of that frame's line.", min_length=1)


class Expect(Table, frozen=True, kw_only=True):
    type: _about(str, "The failure's type, exactly.")
    message: _about(str, "A part of its message.")
    place: _about(Place | None, "Only a failure with no frames has none.") = None
    evidence: Evidence
    stays: _about(list[str], "Text that the result must hold.", min_length=1)
    goes: _about(list[str], "Text of the original that it must not hold.", min_length=1)
    wrappers: _about(list[str], "Text that must not be in the failure's type or place.") = []
    max_bytes: _about(int, "Of all the result's files.", gt=0)
    max_candidates: _about(int, "The budget for the search.", gt=0)


class Contract(Table, frozen=True, kw_only=True):
    """One test that fails on purpose, and what must come of minimizing it."""

    schema: Literal[1]
    workspace: _about(str, "The project, as a path from this file's folder.") = "workspace"
    baseline: _about(str | None, "A folder of the files that differed in the last commit.") = None
    target: _about(str, "FILE::NAME, FILE:LINE or FILE, from the workspace.")
    options: _about(dict[str, Any], "paredown's own, such as `match`.") = {}
    needs: _about(list[str], "The programs that a live run needs.") = []
    links: _about(dict[str, str], "For a live run: links to paths from the repository.") = {}
    tags: _about(list[str], "`smoke` runs live in CI. Other cases do so in the heavy tier.") = []
    platforms: list[Literal["linux", "darwin", "win32"]] = msgspec.field(
        default_factory=lambda: ["linux", "darwin"]
    )
    timeout: _about(float, "Seconds for the whole job. One run may take a fifth.", gt=0) = 900
    provenance: Provenance
    expect: Expect


def read_contract(file):
    try:
        return msgspec.convert(tomllib.loads(file.read_text("utf-8-sig")), Contract)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise ValueError(f"{file} is not a case: {error}") from None


def schema():
    return json.dumps(msgspec.json.schema(Contract), indent=2) + "\n"
