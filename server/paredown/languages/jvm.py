"""What Java and Kotlin share: JUnit, and one class path."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from tree_sitter import Node

from paredown.analysis.names import definitions_in
from paredown.analysis.patterns import Pattern, methods
from paredown.analysis.semantics import USUAL_CHECKS, Semantics
from paredown.analysis.subject import Subject
from paredown.languages.common import BAZEL_FILES
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile

TEST_ANNOTATION = (
    r"@([\\w.]+\\.)?(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)\\b"
)
ANNOTATED = rb"(?:@[\w.]+(?:\([^)]*\))?\s+|(?:public|protected|private|static|final)\s+)*"
_WORD = Pattern(rb"[\w\x80-\xff]+")
_GRADLE_FILES = ("settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts")


class Jvm(Semantics):
    compiled = True
    member_scopes = kinds("class_body interface_body enum_body")

    checks = Pattern(
        USUAL_CHECKS,
        rb"(?:Mockito\.)?verify(?:No\w+|\..*)?",
        rb"(?:Assert\w*\.)?fail|then\b.*|.*\.should[A-Z].*",
    )
    inert = Pattern(
        rb"System\.(?:out|err)\..*|(?:List|Set|Map|Stream|Optional|Arguments)\..*|arguments",
        rb"(?:String|Integer|Long|Double|Boolean|Math|Objects|Duration|Paths?)\..*",
        rb"(?:Arrays\.)?asList|Collections\.(?:empty|singleton)\w*|(?:Mockito\.)?mock",
        rb"(?:Array|Linked)List|(?:Linked)?(?:Hash|Tree)(?:Map|Set)|Big(?:Decimal|Integer)",
        rb"String|StringBuilder|StringReader|StringWriter|Object|is|equalTo|not|hasSize",
    )
    prints = Pattern(rb"System\.(?:out|err)\.print\w*|print(?:ln)?")
    queries = methods(
        r"length size isEmpty isPresent contains(?:Key|Value)? equals compareTo hashCode indexOf"
        r" toString keySet values entrySet stream (?:start|end)sWith trim substring getMessage"
        r" getClass headers firstValue"
    )
    outside = Pattern(rb"Files\.|System\.set|Thread\.sleep|DriverManager\.")
    look_ups = Pattern(rb"get(?:OrDefault|Key|Value)?|map\w*|filter|sum|count|collect|toList")
    checks_only_success = Pattern(rb".*[dD]oesNotThrow")

    module_files = ("pom.xml", *_GRADLE_FILES, *BAZEL_FILES)
    compiles_tests_together = True
    framework_uses = Pattern(
        ANNOTATED + rb"@(?!SuppressWarnings|SafeVarargs|Deprecated|TempDir)",
        ANNOTATED + rb"Test suite\(",
    )
    counts_on_finishing = Pattern(
        rb"\(\s*expected\s*=|verifyNoMore|\.times\(|Mockito(?:Extension|JUnit)",
        rb"(?:thrown|[eE]xception\w*|expected\w*)\.expect",
    )
    calls_back_at_once = Pattern(rb"[^{]*\.forEach\s*\(")
    expected_first = True
    patches = Pattern(rb"mock(?:Static)?|setProperty")
    variadic = Pattern(rb"asList|of|\w*[lL]istOf|\w*[sS]etOf|newArrayList|list|append")

    links = Pattern(rb"import\s")

    def wanted_by_neighbours(
        self, file: ParsedFile, paths: Sequence[PurePosixPath], read: Callable[[str], bytes]
    ) -> set[bytes]:
        declared, own = definitions_in(file), PurePosixPath(file.path)
        classes = {binding.text for binding in declared if binding.scope == file.root}
        tests = (p for p in paths if p.suffix in (".java", ".kt") and "main" not in p.parts)
        texts = (read(str(path)) for path in tests if path.stem != own.stem)
        reached = {word for text in texts for word in _reached_from(text, classes)}
        return reached & {binding.text for binding in declared}

    def infeasible(self, subject: Subject) -> list[Node]:
        return subject.file.nodes(["package_declaration", "package_header"])

    def is_loop(self, file: ParsedFile, node: Node) -> bool:
        name = node.child_by_field_name("name") if node.type == "method_invocation" else None
        return node.type in self.loops or file.text_of(name) in (b"forEach", b"map")


def _reached_from(text: bytes, classes: set[bytes]) -> set[bytes]:
    """The words by which another file could reach into these classes."""
    text = re.sub(rb"(?ms)^\s*(?:/\*.*?\*/|//.*?$)", b"", text)
    words = set(_WORD.findall(text))
    if not (named := words & classes):
        return set()
    one_of = b"|".join(map(re.escape, named))
    if re.search(
        rb"(?:extends|implements|:)[^{;]*\b(?:%b)\b|\b(?:%b)\.\*" % (one_of, one_of), text
    ):
        return words
    return named | set(re.findall(rb"(?:\.|::|#)\s*(\w+)", text))
