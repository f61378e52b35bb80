"""Any part of a change makes a patch that git applies, and that gives just that part."""

import os
import stat

from hypothesis import given
from hypothesis import strategies as st

from paredown.core.version import Source, Version
from paredown.diff.files import File, FileDifference, rewritten
from paredown.diff.git_patch import patch
from paredown.diff.hunks import LINES, TOKENS, merged, split
from paredown.diff.partial import PartialRules, distance
from paredown.search.search import Search

PLAIN, PROGRAM, LINK = 0o100644, 0o100755, 0o120000
LONG = [b"%d\n}\n" % n for n in range(1500)]
texts = st.lists(st.sampled_from([b"a", b" ", b"b c", b"\n", b"\r\n"]), max_size=12).map(b"".join)


def file(path, text, mode=PLAIN):
    return File(path, Source.original(text, mode))


def needed(before, after, fails):
    rules = PartialRules(Version(), [FileDifference(file("a", after), file("a", before), LINES)])
    found = Search(rules.here, rules, distance).settled(lambda v: fails(v.contents["a"]))
    return found.contents["a"]


def test_git_applies_every_kind_of_change(project):
    pairs = [
        (file("crlf", b"a\r\nb\r\nc\r\n"), file("crlf", b"a\r\nB\r\nc\r\n")),
        (file("no end", b"a\nb"), file("no end", b"a\nb\nc")),
        (file("latin", b"\xe9\rx\n"), file("latin", b"\xe8\rx\n")),
        (file('old "é"', b"a\nb\n"), file("sub/new\tname", b"a\nc\n", PROGRAM)),
        (file("from", b"same\n"), file("to", b"same\n")),
        (file("tool", b"a\n"), file("tool", b"a\n", PROGRAM)),
        (file("image", b"\0old"), file("image", bytes(range(256)))),
        (file("link", b"crlf", LINK), file("link", b"tool", LINK)),
        (file("was a file", b"a\n"), file("was a file", b"tool", LINK)),
        (file("long", b"".join(LONG)), file("long", b"".join(LONG[900:] + LONG[:800:2]))),
        (file("emptied", b"a\n"), file("emptied", b"")),
        *((None, file(f"new {n}", text)) for n, text in enumerate([b"", b"a", b"\0"])),
        *((file(f"gone {n}", text), None) for n, text in enumerate([b"", b"a", b"\0"])),
    ]
    for old in filter(None, (old for old, _ in pairs)):
        if old.source.mode == LINK:
            (project.root / old.path).symlink_to(old.source.text.decode())
        else:
            project.write({old.path: old.source.text})
    project.commit({})
    (project.home / "patch").write_bytes(b"".join(patch(*pair) for pair in pairs))
    project.git("-c", "core.autocrlf=false", "apply", "--whitespace=nowarn", "../patch")

    def seen(path):
        if path.is_symlink():
            return os.fsencode(path.readlink()), LINK
        return path.read_bytes(), PROGRAM if path.stat().st_mode & stat.S_IXUSR else PLAIN

    paths = (p for p in project.root.rglob("*") if ".git" not in p.parts and not p.is_dir())
    assert {path.relative_to(project.root).as_posix(): seen(path) for path in paths} == {
        new.path: (new.source.text, new.source.mode) for _, new in pairs if new
    }


@given(texts, texts, st.sampled_from([LINES, TOKENS]))
def test_the_ends_of_a_difference_are_its_files(here, there, unit):
    difference = FileDifference(file("a", here), file("a", there), unit)
    assert difference.with_parts(set(range(len(difference.steps)))).source.text == here
    assert difference.with_parts(set()).source.text == there
    assert rewritten(Source.original(here), there).text == there


@given(texts, texts, st.sets(st.integers(0, 5)))
def test_a_line_that_stayed_knows_its_number(here, there, left):
    difference = FileDifference(file("a", here + b"\n"), file("a", there + b"\n"), LINES)
    source, at = difference.with_parts(left).source, 0
    for number, line in enumerate(split(source.text, LINES), 1):
        if source.origins[at] >= 0:
            assert difference.line_here(number, left) == here[: source.origins[at]].count(b"\n") + 1
        at += len(line)


def test_an_edited_line_is_undone_with_its_old_form():
    after = b"import os\nimport re\nlimit = 10 + 2\nx = 1\n"
    assert needed(b"limit = 10 + 1\n", after, lambda text: b"+ 2" in text) == b"limit = 10 + 2\n"


def test_lines_are_paired_across_new_line_ends():
    before = b"".join(b"line %d\n" % n for n in range(100))
    after = b"new\r\n" + before.replace(b"\n", b"\r\n")
    result = needed(before, after, lambda text: b"line 70\r" in text)
    assert result == before.replace(b"70\n", b"70\r\n")


def test_a_long_file_has_one_step_for_each_edited_line():
    before, after = b"".join(LONG), b"".join(LONG).replace(b"7\n", b"7;\n")
    assert len(FileDifference(file("a", after), file("a", before), LINES).steps) == 150


def test_a_line_is_never_joined_to_a_last_one():
    assert needed(b"a", b"a\nb\n", lambda text: b"b" in text) == b"a\nb\n"


def test_edits_of_different_lines_are_merged():
    assert merged(b"a\nb\nc\n", b"x\na\nB\nc\n", b"a\nb\ny\nz\n") == b"x\na\nB\ny\nz\n"
