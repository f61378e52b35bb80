"""Every language: what is left of its sample, and that its table fits its grammar."""

import re

import pytest
from tree_sitter_language_pack import get_language

from paredown.core.errors import ParedownError
from paredown.core.version import Source
from paredown.languages.others import OTHERS
from paredown.languages.registry import language_named, language_of, parse
from tests.passes.inputs.reducing import as_bytes, check, has, reduce
from tests.passes.inputs.samples import SAMPLES

LEFT = {
    "a.py": (b"spy(2)\n", 35),
    "a.js": (b"spy(2)\n", 35),
    "a.ts": (b"spy(2)\n", 40),
    "a.tsx": (b"spy(2)\n", 45),
    "a.go": (b"package store\n\nspy(int{2})\n", 40),
    "a.rs": (b"spy(2);\n", 35),
    "A.java": (b"spy(new int[] {2});\n", 30),
    "a.kt": (b"spy(2)\n", 30),
    "build.gradle": (b"spy[2]\n", 20),
    "a.c": (b"spy(2);\n", 35),
    "a.cpp": (b"spy(2);\n", 30),
    "a.cs": (b"spy(2);\n", 30),
    "a.rb": (b"spy(2)\n", 35),
    "a.php": (b"<?php\n\nspy(2);\n", 35),
    "a.R": (b"spy(2)\n", 30),
    "a.sql": (b"SELECT spy(2)\n", 20),
    "a.sh": (b"spy 2\n", 30),
    "a.json": (b'{"spy": 2}\n', 25),
    "a.yaml": (b"spy:\n  2\n", 25),
    "a.toml": (b"spy = 2\n", 20),
    "a.xml": (b'<spy width="2"></spy>\n', 20),
    "a.html": (b'<p id="spy" title="2"></p>\n', 25),
    "a.css": (b"h1 {\n  margin: spy(2);\n}\n", 20),
}


def spies_on_two(content):
    return re.search(rb"(?s)spy.*2", content)


def parses(name, content):
    return parse(name, Source.original(content)).parses


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_reduces_through_candidates_that_parse(name):
    reduced = check(name, SAMPLES[name], spies_on_two, *LEFT[name])
    assert all(parses(name, candidate) for candidate in reduced.texts)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-be"])
def test_a_sample_saved_on_windows_reduces_like_a_clean_one(name, encoding):
    def saved(content):
        bom = "\ufeff" if "16" in encoding else ""
        return (bom + content.decode().replace("\n", "\r\n")).encode(encoding)

    def fails(content):
        return spies_on_two(content.decode(encoding).encode())

    reduced = reduce(name, saved(as_bytes(SAMPLES[name])), fails)
    assert reduced.text == saved(LEFT[name][0])


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_that_is_cut_short_still_reduces(name):
    broken = as_bytes(SAMPLES[name]).partition(b"spy")[0] + b'spy ) ] } " <'
    reduced = reduce(name, broken, has('spy ) ] } " <'))
    assert reduced.text.replace(b"<?php", b"").strip() == b'spy ) ] } " <'


@pytest.mark.parametrize("name", SAMPLES)
def test_a_table_names_only_nodes_and_fields_of_its_grammar(name):
    table = language_of(name)
    extended = ["javascript"] if table.grammar in ("typescript", "tsx") else []
    groups = "blocks heads shells prefixes clauses optional collections lists token_lists values"
    groups += " vanish_when_empty wrappers operations calls stand_ins strings texts comments"
    words = {w for g in groups.split() for entry in getattr(table, g) for w in entry.split(".")}
    words |= set(filter(None, table.lists.values()))
    for grammar in map(get_language, [table.grammar, *extended]):
        words = {w for w in words if not grammar.id_for_node_kind(w, True)}
        words = {w for w in words if not grammar.field_id_for_name(w)}
    assert words == set()


@pytest.mark.parametrize(
    ("path", "start", "name"),
    [
        ("src/Main.KT", b"", "kotlin"),
        ("build.gradle.kts", b"", "kotlin"),
        ("App.csproj", b"", "xml"),
        ("Gemfile", b"", "ruby"),
        ("CMakeLists.txt", b"", "cmake"),
        ("init.lua", b"", "lua"),
        ("Main.hs", b"", "haskell"),
        ("run", b"#!/usr/bin/env python3\n", "python"),
        ("run", b"#!/bin/sh\n", "bash"),
        ("notes.txt", b"", "text"),
    ],
)
def test_a_language_is_told_by_suffix_name_or_first_line(path, start, name):
    assert language_of(path, start).name == name


def test_an_unknown_language_is_refused_with_the_known_ones():
    assert language_named("C++").name == "cpp"
    with pytest.raises(ParedownError, match=r"No language is called 'klingon'.* kotlin, php"):
        language_named("klingon")


def test_a_grammar_without_a_table_cuts_along_its_tree():
    before = """
        local function load(path, strict)
          if strict then
            spy({1, 2, 3}, path)
          end
        end
        print(load("a", true))
    """
    reduced = check("a.lua", before, has("spy({1, 2"), b"spy({1, 2", max_calls=95)
    assert b"if strict then\n" in next(filter(has("spy"), reduced.texts))


@pytest.mark.heavy
@pytest.mark.parametrize("language", OTHERS, ids=lambda language: language.name)
def test_every_other_grammar_takes_text_that_is_not_its_own(language):
    reduced = reduce(f"a.{language.name}", SAMPLES["a.rb"], has("strip"))
    assert b"strip" in reduced.text
    assert len(reduced.text) < 20
