"""How tests are declared, by grammar.

`@test` or `@group` is the declaration, and they nest as their nodes do. `@name` is an identifier
and `@title` an expression; `@owner` stands before the name. A `@helper` may declare a test whose
name holds the title.
"""

_MODIFIER = r"only|skip|todo|each|for|concurrent|sequential|shuffle|failing|fails|skipIf|runIf"
_MODIFIED = rf"($|\\s*\\.({_MODIFIER})\\b)"

_JAVASCRIPT = rf"""
((call_expression function: (_) @callee arguments: (arguments . (_) @title (_))) @test
 (#match? @callee "^[fx]?(it|test){_MODIFIED}"))
((call_expression
  function: (member_expression property: (_) @method)
  arguments: (arguments . (_) @title [(arrow_function) (function_expression)])) @test
 (#any-of? @method "test" "it"))
((call_expression function: (_) @callee arguments: (arguments . (_) @title (_))) @group
 (#match? @callee "^(\\w+\\.)?[fx]?(describe|suite){_MODIFIED}"))
(expression_statement
 ((call_expression function: (identifier) @helper
   arguments: (arguments . (string) @title (_))) @test
  (#match? @helper "^(it|test)[A-Z]")))
"""

_GO = r"""
((function_declaration name: (_) @name) @test
 (#match? @name "^(Test|Fuzz|Example)($|[^a-z])") (#not-eq? @name "TestMain"))
((method_declaration
  receiver: (parameter_list (parameter_declaration
    type: [(type_identifier) @owner (pointer_type (type_identifier) @owner)]))
  name: (_) @name parameters: (_) @parameters) @test
 (#match? @name "^Test") (#eq? @parameters "()"))
((call_expression
  function: (selector_expression field: (_) @method)
  arguments: (argument_list . (_) @title . (func_literal) .)) @test
 (#eq? @method "Run"))
((call_expression
  function: (selector_expression) @callee arguments: (argument_list . (_) @title . (_) .)) @test
 (#eq? @callee "t.Run"))
"""

_RUST = r"""
(mod_item name: (_) @name body: (_)) @group
((attribute_item) @attribute . [(attribute_item) (line_comment) (block_comment)]* .
 (function_item name: (_) @name) @test
 (#match? @attribute "^#\\[\\s*(\\w+::)*(\\w*test|test_case|test_matrix|quickcheck)\\b"))
"""

_JUNIT = r"@([\\w.]+\\.)?(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)\\b"

_JAVA = rf"""
(class_declaration name: (_) @name) @group
((method_declaration (modifiers) @modifiers name: (_) @name) @test (#match? @modifiers "{_JUNIT}"))
((class_declaration superclass: (_) body: (class_body
  (method_declaration (modifiers "public") type: (void_type) name: (_) @name
    parameters: (_) @parameters) @test))
 (#match? @name "^test") (#eq? @parameters "()"))
"""

_KOTLIN = rf"""
(class_declaration (type_identifier) @name) @group
((function_declaration (modifiers) @modifiers (simple_identifier) @name) @test
 (#match? @modifiers "{_JUNIT}"))
"""

_R = r"""
((call function: (_) @callee arguments: (arguments . (argument value: (_) @title))) @test
 (#match? @callee "^(testthat::)?(test_that|it)$"))
((call function: (_) @callee
  arguments: (arguments . (argument value: (_) @title) (argument (braced_expression)))) @group
 (#match? @callee "^(testthat::)?describe$"))
"""

_CPP = r"""
((function_definition declarator: (function_declarator declarator: (_) @macro
  parameters: (parameter_list . (parameter_declaration) @owner (parameter_declaration) @name)))
 @test
 (#match? @macro "^(TYPED_)?TEST(_[FP])?$"))
"""

# Any function, since the names that pytest collects can be configured.
_PYTHON = """
(class_definition name: (_) @name) @group
(function_definition name: (_) @name) @test
"""

QUERIES = {
    **dict.fromkeys(("javascript", "typescript", "tsx"), _JAVASCRIPT),
    "go": _GO,
    "rust": _RUST,
    "java": _JAVA,
    "kotlin": _KOTLIN,
    "r": _R,
    "cpp": _CPP,
    "python": _PYTHON,
}
