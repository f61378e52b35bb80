"""The pack's other grammars. They have no table: any node of their trees may go."""

from dataclasses import replace
from typing import get_args

from tree_sitter_language_pack import SupportedLanguage

from paredown.languages.common import TEXT
from paredown.syntax.language import Language, kinds

_SUFFIXES = {
    "ada": ".adb .ads",
    "arduino": ".ino",
    "asm": ".s",
    "bibtex": ".bib",
    "clojure": ".clj .cljs .cljc .edn",
    "commonlisp": ".lisp .smt2",
    "cuda": ".cu .cuh",
    "elisp": ".el",
    "elixir": ".ex .exs",
    "embeddedtemplate": ".erb .ejs",
    "erlang": ".erl .hrl",
    "fennel": ".fnl",
    "fortran": ".f90 .f95 .f03 .f08",
    "fsharp": ".fs .fsx",
    "gdscript": ".gd",
    "glsl": ".vert .frag",
    "graphql": ".gql",
    "haskell": ".hs",
    "haxe": ".hx",
    "julia": ".jl",
    "latex": ".tex .sty",
    "llvm": ".ll",
    "make": ".mk",
    "markdown": ".md",
    "objc": ".m",
    "ocaml": ".ml",
    "ocaml_interface": ".mli",
    "pascal": ".pas",
    "powershell": ".ps1 .psm1",
    "purescript": ".purs",
    "qmljs": ".qml",
    "racket": ".rkt",
    "scala": ".sbt",
    "scheme": ".scm .ss",
    "solidity": ".sol",
    "starlark": ".bzl .bazel .star",
    "terraform": ".tf .tfvars",
    "typst": ".typ",
    "verilog": ".sv",
    "vhdl": ".vhd",
}
_FILE_NAMES = {
    "cmake": "cmakelists.txt",
    "gomod": "go.mod",
    "make": "makefile gnumakefile",
    "dockerfile": "dockerfile containerfile",
    "meson": "meson.build",
}
_BETTER_AS_TEXT = kinds("comment csv psv tsv test query printf pem func requirements")
_CAN_HANG = kinds("cobol perl")
"""Their scanners loop for ever on some unfinished input, and cannot be interrupted."""


def _without_table(grammar: str) -> Language:
    return replace(
        TEXT,
        grammar=grammar,
        suffixes=tuple(_SUFFIXES.get(grammar, "").split()),
        aliases=tuple(_FILE_NAMES.get(grammar, "").split()),
        comments=kinds("comment line_comment block_comment"),
    )


OTHERS = [
    _without_table(grammar)
    for grammar in get_args(SupportedLanguage)
    if grammar not in _BETTER_AS_TEXT and grammar not in _CAN_HANG
]
