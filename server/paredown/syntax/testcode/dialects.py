"""One `Dialect` for each language whose tests paredown runs. Python has a package of its own."""

from dataclasses import replace

from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.testcode.dialect import Dialect, binders, fields, pattern

# Not `check…` or `verify…`: the code under test has such names too.
_CHECK = rb"(?:(?:\w+\.)?assert|(?:(?:t|ctx|chai)\.)?expect)(?![a-z]).*"

_JAVASCRIPT_FUNCTIONS = kinds(
    "arrow_function function_expression function_declaration method_definition generator_function"
    " generator_function_declaration"
)
JAVASCRIPT = Dialect(
    binders=binders(
        value="variable_declarator.name for_in_statement.left catch_clause.parameter",
        parameter="formal_parameters. arrow_function.parameter",
        definition="function_declaration.name generator_function_declaration.name"
        " class_declaration.name abstract_class_declaration.name interface_declaration.name"
        " type_alias_declaration.name enum_declaration.name",
    ),
    scopes=_JAVASCRIPT_FUNCTIONS
    | kinds("statement_block for_statement for_in_statement catch_clause"),
    functions=_JAVASCRIPT_FUNCTIONS,
    assignments=fields(
        "assignment_expression.left augmented_assignment_expression.left update_expression.argument"
    ),
    imports=kinds("import_statement"),
    hoists=True,
    checks=pattern(_CHECK, rb".*\.should\b.*|(?:t\.)?(?:ok|fail|\w*[eE]qual|throws|rejects)"),
    inert=pattern(
        rb"(?:console|JSON|Math|Number|String|Array|Buffer|Symbol|BigInt|path)(?:\.\w+)*",
        rb"Object\.(?:keys|values|entries|fromEntries|create)|Promise\.(?:resolve|reject)",
        rb"Map|Set|Date|RegExp|URL|\w*Error|Uint\d+Array|parse(?:Int|Float)|structuredClone",
        rb"(?:jest|vi|(?:t\.)?mock)\.fn.*|sinon\.fake|t\.(?:test|diagnostic)",
    ),
    set_up=pattern(rb"(?:await )?(?:\w+\.)?before(?:Each|All)?\s*\("),
    tear_down=pattern(rb"(?:await )?(?:\w+\.)?after(?:Each|All)?\s*\("),
    framework_uses=pattern(rb"export\b|declare\b"),
    declaration=b"%b = %b;",
)

GO = Dialect(
    binders=binders(
        value="short_var_declaration.left var_spec.name const_spec.name range_clause.left"
        " type_switch_statement.alias receive_statement.left",
        parameter="parameter_declaration.name variadic_parameter_declaration.name",
        definition="function_declaration.name type_spec.name type_alias.name",
    ),
    scopes=kinds(
        "block statement_list function_declaration method_declaration func_literal function_type"
        " method_elem if_statement for_statement expression_switch_statement"
        " type_switch_statement communication_case"
    ),
    functions=kinds("function_declaration method_declaration func_literal"),
    assignments=fields("assignment_statement.left inc_statement. dec_statement. send_statement."),
    imports=kinds("import_spec"),
    extensions=fields("method_declaration.receiver"),
    checks=pattern(
        _CHECK,
        rb"(?:require|is|qt|gomega)\..*|(?:g\.)?Expect\b.*|\w+\.(?:Require|Assert)\b.*",
        rb"(?:t|tb|b|f|s|suite)\.(?:Error|Fatal|Fail)\w*|panic",
        rb"(?:s|suite)\.(?:Not?)?(?:Equal\w*|Nil|True|False|Len|Contains|Empty|Zero|Error|Panics)f?",
    ),
    inert=pattern(
        rb"(?:t|tb|(?:s|suite)\.T)\.(?:Log|Logf|Helper|Parallel|Run|Name|TempDir)",
        rb"(?:s|suite)\.T|fmt\.(?:S?[pP]rint|Errorf)\w*",
        rb"(?:strings|strconv|errors|reflect|cmp|math|filepath|utf8)\..*|bytes\.Equal",
        rb"time\.(?:Date|Duration|Unix)|context\.(?:Background|TODO)",
        rb"len|cap|make|new|append|min|max|string|byte|rune|u?int\d*|float\d+",
    ),
    expected_first=True,
    set_up=pattern(
        rb"func \([^)]*\) (?:Setup(?:Suite|Test|SubTest)|BeforeTest)\(", rb"func init\("
    ),
    tear_down=pattern(rb"func \([^)]*\) (?:TearDown(?:Suite|Test|SubTest)|AfterTest)\("),
    framework_uses=pattern(rb"func (?:init|main|TestMain)\("),
    compiled=True,
    refuses_unused=True,
)

RUST = Dialect(
    binders=binders(
        value="let_declaration.pattern for_expression.pattern let_condition.pattern"
        " match_arm.pattern",
        parameter="parameter.pattern closure_parameters.",
        definition="function_item.name struct_item.name enum_item.name trait_item.name"
        " type_item.name mod_item.name macro_definition.name const_item.name static_item.name",
    ),
    scopes=kinds(
        "block declaration_list function_item closure_expression for_expression if_expression"
        " while_expression match_arm"
    ),
    functions=kinds("function_item closure_expression"),
    assignments=fields("assignment_expression.left compound_assignment_expr.left"),
    imports=kinds("use_declaration"),
    gives_last_value=True,
    in_strings=pattern(rb"(?<!\{)\{([A-Za-z_]\w*)[:}]"),
    extensions=fields("impl_item.type"),
    checks=pattern(rb"(?:\w+\.)?(?:debug_)?assert(?![a-z]).*|panic|unreachable"),
    inert=pattern(
        rb"e?print(?:ln)?|dbg|format|matches|json|concat|include_(?:str|bytes)|Some|Ok|Err",
        rb"(?:String|Vec|VecDeque|Box|Rc|Arc|(?:Hash|BTree)(?:Map|Set)|PathBuf|Path|Duration)\..*",
    ),
    framework_uses=pattern(
        rb"fn main\b|(?:#[^\n]*\s+)*#\[[\w:]*(?:macro_use|allocator|ctor|fixture)"
    ),
    compiled=True,
    suffix=b"_minimal",
    declaration=b"let %b = %b;",
)

_ANNOTATED = rb"(?:@[\w.]+(?:\([^)]*\))?\s+|(?:public|protected|private|static|final)\s+)*"
JAVA = Dialect(
    binders=binders(
        value="variable_declarator.name enhanced_for_statement.name resource.name"
        " catch_formal_parameter.name",
        parameter="formal_parameter.name lambda_expression.parameters",
        definition="method_declaration.name class_declaration.name interface_declaration.name"
        " enum_declaration.name record_declaration.name annotation_type_declaration.name",
    ),
    scopes=kinds(
        "block class_body interface_body enum_body constructor_body method_declaration"
        " constructor_declaration record_declaration lambda_expression for_statement"
        " enhanced_for_statement catch_clause try_with_resources_statement"
    ),
    functions=kinds("method_declaration constructor_declaration lambda_expression"),
    assignments=fields("assignment_expression.left update_expression."),
    imports=kinds("import_declaration"),
    methods_apart=True,
    checks=pattern(
        _CHECK,
        rb"(?:Mockito\.)?verify(?:No\w+|\..*)?",
        rb"(?:Assert\w*\.)?fail|then\b.*|.*\.should[A-Z].*",
    ),
    inert=pattern(
        rb"System\.(?:out|err)\..*|(?:List|Set|Map|Stream|Optional|Arguments)\..*|arguments",
        rb"(?:String|Integer|Long|Double|Boolean|Math|Objects|Duration|Paths?)\..*",
        rb"(?:Arrays\.)?asList|Collections\.(?:empty|singleton)\w*|(?:Mockito\.)?mock",
        rb"(?:Array|Linked)List|(?:Linked)?(?:Hash|Tree)(?:Map|Set)|Big(?:Decimal|Integer)",
        rb"String|StringBuilder|StringReader|StringWriter|Object|is|equalTo|not|hasSize",
    ),
    expected_first=True,
    set_up=pattern(_ANNOTATED + rb"(?:@[\w.]*Before(?:Each|All|Class)?\b|void setUp\()"),
    tear_down=pattern(_ANNOTATED + rb"(?:@[\w.]*After(?:Each|All|Class)?\b|void tearDown\()"),
    framework_uses=pattern(
        _ANNOTATED + rb"@(?!SuppressWarnings|SafeVarargs|Deprecated|TempDir)",
        _ANNOTATED + rb"Test suite\(",
    ),
    compiled=True,
    declaration=b"%b = %b;",
)

KOTLIN = replace(
    JAVA,
    binders=binders(
        value="variable_declaration.simple_identifier",
        parameter="parameter.simple_identifier",
        definition="function_declaration.simple_identifier class_declaration.type_identifier"
        " object_declaration.type_identifier",
    ),
    scopes=kinds("statements class_body function_declaration lambda_literal for_statement"),
    functions=kinds("function_declaration lambda_literal anonymous_function"),
    assignments=fields("assignment."),
    imports=kinds("import_header"),
    methods_apart=False,
    inert=pattern(JAVA.inert.pattern, rb"print(?:ln)?|(?:mutable)?(?:[lL]ist|[sS]et|[mM]ap)Of"),
    set_up=pattern(_ANNOTATED + rb"@[\w.]*Before(?:Each|All|Class|Test)?\b"),
    tear_down=pattern(_ANNOTATED + rb"@[\w.]*After(?:Each|All|Class|Test)?\b"),
    declaration=b"",
)

R = Dialect(
    binders=binders(value="for_statement.variable", parameter="parameter.name"),
    scopes=kinds("function_definition"),
    functions=kinds("function_definition"),
    assignments=fields("binary_operator.lhs"),
    assigning_declares=True,
    gives_last_value=True,
    in_strings=pattern(rb"\{([A-Za-z.][\w.]*)[}$\[]"),
    checks=pattern(rb"(?:testthat\.)?(?:expect_[\w.]+|expect|fail|stopifnot|verify_output)"),
    inert=pattern(
        rb"c|list|data\.frame|matrix|array|factor|(?:tibble\.)?tibble|structure|rep|seq\w*|print",
        rb"paste0?|sprintf|length|names|nrow|ncol|dim|class|sum|mean|min|max|abs|round|sort|rev",
        rb"(?:as|is)\.[\w.]+|all|any|identical|unlist|nchar|character|numeric|integer|logical",
        rb"cat|str|context|test_that|it|skip_on_(?:cran|ci|os)",
    ),
    copies_arguments=True,
    declaration=b"%b <- %b",
)

CPP = Dialect(
    binders=binders(
        value="declaration.declarator for_range_loop.declarator",
        parameter="parameter_declaration.declarator",
        definition="function_definition.declarator class_specifier.name struct_specifier.name"
        " alias_declaration.name preproc_def.name preproc_function_def.name",
    ),
    scopes=kinds(
        "compound_statement field_declaration_list function_definition lambda_expression"
        " for_statement for_range_loop if_statement"
    ),
    functions=kinds("function_definition lambda_expression"),
    assignments=fields("assignment_expression.left update_expression.argument"),
    checks=pattern(rb"(?:EXPECT|ASSERT)_(?!CALL).*|FAIL|ADD_FAILURE|assert"),
    inert=pattern(rb"std\.(?:string|vector|to_string|min|max)|printf|SCOPED_TRACE|Eq|ElementsAre"),
    framework_uses=pattern(rb"int main\b|INSTANTIATE_|TYPED_TEST_|[^{(]*\w::\w+\s*\("),
    compiled=True,
    declaration=b"%b = %b;",
)

DIALECTS = {
    **dict.fromkeys(("javascript", "typescript", "tsx"), JAVASCRIPT),
    "go": GO,
    "rust": RUST,
    "java": JAVA,
    "kotlin": KOTLIN,
    "r": R,
    "cpp": CPP,
}


def dialect_of(file: ParsedFile) -> Dialect:
    return DIALECTS[file.language.name]
