"""What the cutting of a project needs to know of each language, beyond its table."""

import re
from dataclasses import dataclass

from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile


@dataclass(frozen=True)
class Dialect:
    functions: frozenset[str]
    mark: str
    """A statement that creates the file or folder PATH, and may run any number of times."""
    imports: bytes
    """Matches the statements that only pass names into or out of a file."""
    names: frozenset[str] = frozenset()
    """The parts of such a statement that can go one by one."""
    unnamed: bytes = rb"(?s).*\*"
    """Matches those of them that do not say what they bring."""
    heading: bytes = rb"(?!)"
    """Matches the statements that say what kind of file it is. They come first, and stay."""
    prelude: str = ""
    """What the mark needs, after the heading."""
    is_script: bool = False
    """Its statements run as it loads, and a name that is missing matters only once it is used."""
    branches: frozenset[str] = frozenset()
    """Nodes whose blocks are marked too, as is the statement that follows them."""
    calls: frozenset[str] = frozenset()
    """Where a parameter can be followed to its arguments."""


_JAVASCRIPT = Dialect(
    kinds(
        "function_declaration function_expression generator_function generator_function_declaration"
        " arrow_function method_definition"
    ),
    # `eval` hides it from type checkers and bundlers. An ES module has no `require`.
    """eval(`(globalThis.paredown??={})[PATH]??=[(process.getBuiltinModule??require)"""
    """("fs").writeFileSync(PATH,"")]`);""",
    rb"import\b(?!\s*[(.])|export\s*(?:type\s*)?[{*]|module\.exports\s*=\s*\{[\w\s,:]*\};?$"
    rb"|(?:const|let|var)\b[^=]*=\s*require\([^()]*\);?$",
    kinds(
        "import_specifier export_specifier namespace_import identifier pair pair_pattern"
        " shorthand_property_identifier shorthand_property_identifier_pattern"
    ),
    unnamed=rb"""import\s*["']|export\s*\*""",
    heading=rb"""["']use \w+["']""",
    is_script=True,
    branches=kinds(
        "if_statement else_clause catch_clause for_statement for_in_statement while_statement"
    ),
    calls=kinds("call_expression new_expression"),
)
_C = Dialect(
    kinds("function_definition"),
    '{ FILE *paredown = fopen(PATH, "w"); if (paredown) fclose(paredown); }',
    rb"#\s*(?:include|pragma)|using\s+namespace",
    unnamed=b"",
    prelude="\n#include <stdio.h>\n",
    heading=rb"#\s*define\s+_\w+_SOURCE",
)
_DIALECTS = {
    "python": Dialect(
        kinds("function_definition"),
        '__import__("os").access(PATH, 0) or __import__("io").FileIO(PATH, "a").close();',
        rb"(?:import|from)\s",
        kinds("dotted_name aliased_import"),
        heading=rb"from\s+__future__",
        is_script=True,
        branches=kinds(
            "if_statement elif_clause else_clause except_clause for_statement while_statement"
            " case_clause try_statement"
        ),
        calls=kinds("call"),
    ),
    **dict.fromkeys(("javascript", "typescript", "tsx"), _JAVASCRIPT),
    "java": Dialect(
        kinds("method_declaration constructor_declaration compact_constructor_declaration"),
        "new java.io.File(PATH).mkdir();",
        rb"import\s",
        heading=rb"package\s|(?:this|super)\s*\(",
        calls=kinds("method_invocation object_creation_expression explicit_constructor_invocation"),
    ),
    "kotlin": Dialect(
        kinds("function_declaration"),
        "java.io.File(PATH).mkdir();",
        rb"import\s",
        heading=rb"package\s",
    ),
    "go": Dialect(
        kinds("function_declaration method_declaration"),
        "paredown.Mkdir(PATH, 0700);",
        rb'import\b|(?:[\w.]+\s+)?"[^"]*"$',
        unnamed=rb"(?:import\s+)?[_.]\s",
        heading=rb"package\s",
        prelude='; import paredown "os"',
    ),
    "rust": Dialect(
        kinds("function_item"),
        "let _ = ::std::fs::create_dir(PATH);",
        rb"(?:pub\S*\s+)?use\s|extern\s+crate",
        heading=rb"#!\[",
    ),
    "c": _C,
    "cpp": _C,
    "csharp": Dialect(
        kinds("method_declaration constructor_declaration accessor_declaration"),
        "System.IO.Directory.CreateDirectory(PATH);",
        rb"(?:global\s+)?using\s[^(]*$",
        unnamed=b"",
        heading=rb"namespace\s[\w.]+;",
    ),
    "ruby": Dialect(
        kinds("method singleton_method"),
        '::File.write(PATH, "");',
        rb"require(?:_relative)?\b",
        unnamed=b"",
        is_script=True,
    ),
    "php": Dialect(
        kinds("function_definition method_declaration"),
        "\\touch(PATH);",
        rb"use\s+[\w\\]*\\",
        heading=rb"declare\b|namespace\s[\w\\]+;",
        is_script=True,
    ),
    "r": Dialect(
        kinds("function_definition"),
        "base::file.create(PATH);",
        rb"library\(",
        unnamed=b"",
        is_script=True,
    ),
    "bash": Dialect(
        kinds("function_definition"), ": >PATH;", rb"(?:source|\.)\s", unnamed=b"", is_script=True
    ),
}


def dialect_of(file: ParsedFile) -> Dialect | None:
    return _DIALECTS.get(file.language.name) if file.has_tree else None


def says(pattern: bytes, text: bytes) -> bool:
    return re.match(pattern, text) is not None
