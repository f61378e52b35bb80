from paredown.core import jsontext
from paredown.results.report import Needed, ReducedFile, Report, ReportedFailure
from paredown.results.texts import with_texts

LONG = "it was not tried, since nothing could show that the bug would still be there"


def report_on(files, kind="file", needed=()):
    report = Report(
        status="minimal",
        evidence="failure",
        failure=ReportedFailure("Error", ""),
        files=[ReducedFile(path, 9, 9, "", 1, 1, "") for path in files],
        candidates=1,
        runs=1,
        seconds=1,
        path="",
        kind=kind,
        needed=list(needed),
    )
    held = {f"files/{path}": data for path, data in files.items()}
    return with_texts(report, lambda path: held.get(path, b""), lambda t: t.replace("plum", "<>"))


def test_a_report_has_the_text_of_each_file_that_can_be_read():
    files = {"a": b"\xef\xbb\xbfx = 'plum'\r\n", "b": b"\0\1\2", "c": b"x\n" * 2**16, "d": b""}
    assert [file.text for file in report_on(files).files] == ["x = '<>'\r\n", None, None, ""]


def test_a_long_sentence_is_said_once():
    said = [
        ("a", "the test passes"),
        ("a", LONG),
        ("a", "the test passes"),
        ("a", LONG),
        ("b", LONG),
    ]
    needed = [Needed(path, line, line, why) for line, (path, why) in enumerate(said, 1)]
    report = report_on({"a": b""}, "test", needed)
    assert jsontext.encode(report).count(LONG.encode()) == 1
    assert [n.without for n in report.needed[2:]] == [
        "the test passes",
        "as for line 2",
        "as for a:2",
    ]
    assert list(map(report.without, report.needed)) == [why for _, why in said]
