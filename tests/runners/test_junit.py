import pytest

from paredown.readers.junit import Problem, ReportedCase, read_cases

REPORT = """<?xml version="1.0" encoding="{encoding}"?>
<testsuites><testsuite name="outer">
  <testcase classname="p.CartTest" name="größe">
    <error type="java.lang.Error" message="no"><![CDATA[java.lang.Error: no]]></error>
  </testcase>
  <testcase classname="p.CartTest" name="flaky"><flakyFailure message="once"/></testcase>
  <testsuite name="inner">
    <testcase name="later"><skipped message="not yet"/></testcase>
    <testcase name="DISABLED_x" status="notrun" file="x.cc"/>
  </testsuite>
</testsuite></testsuites>
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "iso-8859-1", "utf-16"])
def test_a_report_gives_each_case_with_its_outcome(encoding):
    report = REPORT.format(encoding=encoding.removesuffix("-sig")).encode(encoding)
    problem = Problem("java.lang.Error", "no", "java.lang.Error: no")
    assert read_cases(report) == [
        ReportedCase("p.CartTest", "größe", "failed", (problem,)),
        ReportedCase("p.CartTest", "flaky", "passed"),
        ReportedCase("inner", "later", "skipped", reason="not yet"),
        ReportedCase("inner", "DISABLED_x", "skipped", file="x.cc"),
    ]


def test_control_characters_from_a_test_do_not_hide_it():
    report = (
        '<testsuite><testcase name="a"><failure>\x1b&#27;&#10;</failure></testcase></testsuite>'
    )
    assert read_cases(report)[0].problems[0].text == "\ufffd\ufffd\n"


@pytest.mark.parametrize("text", ["", "<project/>", '<testsuite><testcase name="a"/>', b"\xff\0"])
def test_other_text_has_no_cases(text):
    assert read_cases(text) == []
