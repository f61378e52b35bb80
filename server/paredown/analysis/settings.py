"""Statements that set the environment, a setting or a patch, in any language.

Where runs can reach a service, one of these may be all that keeps them from the real one.
"""

import re
from collections.abc import Collection

from tree_sitter import Node

from paredown.analysis.subject import Subject
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile, ancestors

FILE_OF_SETTINGS = re.compile(
    r"(?i)\.(?:ini|cfg|conf|toml|ya?ml|properties|env)$|(?:conf|setting|env)[^/]*\.(?:json|xml)$"
)
_CALLS = kinds("call call_expression method_invocation macro_invocation annotation command")
_DECLARING = kinds("assignment augmented_assignment binary_operator")
"""To a bare name, these only make a local variable."""
_ASSIGNING = _DECLARING | kinds(
    "assignment_expression augmented_assignment_expression assignment_statement delete_statement"
    " unary_expression"
)
_DELETES = re.compile(rb"del(?:ete)? .*(?i:env|config|setting)")
_SETTING = kinds("global_statement variable_assignment declaration_command unset_command")
_ASSIGNS = re.compile(r"[-+|?]*=|<<?-")
_ABOUT_SETTINGS = re.compile(
    rb"(?i)env(?!el)|config|setting|option|propert|patch|mock|stub|spy|overrid|(?:set|remove)_var"
    rb"|\bsetattr|^(?:source|\.)$"
)
_CONSTANT = re.compile(rb"(?:^|[.:])[A-Z][A-Z\d_]+\b")
_SETTER = re.compile(rb"(?:^|[.:$])(?:[sS]et|[uU]se|[iI]nit)(?![a-z])\w*$")
_OWN_VARIABLE = re.compile(rb"(?:(?:self|this)\.)?[\w\s,]+")
_FOR_ITS_EFFECTS = re.compile(rb"""import\s*(?:_\s*)?["'].*(?i:env|config|setting|setup)""")


def settings(file: ParsedFile, setters: Collection[bytes] = ()) -> list[Node]:
    """The settings of a file, and each mention of `setters`.

    Those are functions of other files that hold a setting.
    """
    nodes = file.nodes(_CALLS | _ASSIGNING | _SETTING)
    found = [node for node in nodes if _is_plainly_one(file, node) or _may_be_one(file, node)]
    found += [node for node in file.statements if _FOR_ITS_EFFECTS.match(file.text_of(node))]
    names = file.nodes(["identifier", "property_identifier", "field_identifier"]) if setters else ()
    return found + [name for name in names if file.text_of(name) in setters]


def setters_in(file: ParsedFile) -> set[bytes]:
    """The names of its functions that set one for the whole process."""
    nodes = (n for n in file.nodes(_CALLS | _ASSIGNING | _SETTING) if _is_plainly_one(file, n))
    owners = (owner for node in nodes for owner in ancestors(node) if "class" not in owner.type)
    return {file.text_of(name) for owner in owners if (name := owner.child_by_field_name("name"))}


def _is_plainly_one(file: ParsedFile, node: Node) -> bool:
    if node.type in _SETTING or _DELETES.match(file.text_of(node)):
        return True
    if node.type in _CALLS:
        callee = _callee(file, node)
        is_a_question = re.search(rb"(?i)(?:^|[.:])(?:get|lookup|assert)\w*$", callee)
        return bool(_ABOUT_SETTINGS.search(callee)) and not is_a_question
    target = _target(file, node)
    is_shared = not _OWN_VARIABLE.fullmatch(target) and _ABOUT_SETTINGS.search(target)
    return bool(is_shared or _CONSTANT.search(target))


def _may_be_one(file: ParsedFile, node: Node) -> bool:
    """Whether it is named as a setter, or assigns to more than a local variable."""
    if node.type in _CALLS:
        return bool(_SETTER.search(_callee(file, node)))
    target = _target(file, node)
    is_local = node.type in _DECLARING and b"<<-" not in file.text_of(node)
    return bool(target) and not (is_local and _OWN_VARIABLE.fullmatch(target))


def _callee(file: ParsedFile, call: Node) -> bytes:
    """Without what is passed to the calls that it is chained to."""
    arguments = call.child_by_field_name("arguments") or call.child_by_field_name("argument")
    head = file.text[call.start_byte : arguments.start_byte if arguments else call.end_byte]
    return re.sub(rb"(?s)\(.*\)", b"", head).strip()


def _target(file: ParsedFile, assignment: Node) -> bytes:
    """Empty if the node assigns nothing."""
    target, *rest = assignment.children
    assigns = any(_ASSIGNS.fullmatch(part.type) for part in rest)
    return file.text_of(target) if assigns else b""


def settings_of(subject: Subject) -> list[Node]:
    """Where runs can reach a service, all that could decide which one."""
    setters = subject.seen.setters
    return [] if setters is None else settings(subject.file, setters)
