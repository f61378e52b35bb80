"""A local fake stands in for the endpoint, for its faults. test_real_model.py has a real one."""

import pytest

from paredown.core.errors import ParedownError
from paredown.jobs.configuration import load_options
from tests.projects import BUGGY, text
from tests.stand_ins import fake_endpoint, says

TOKEN = "sk-s3ntinel-token"
TEST = """
    from calc import double


    def test_double():
        assert double(sum(range(7))) == 42
"""
BETTER = text(TEST).replace("sum(range(7))", "21")


@pytest.fixture
def endpoint(project):
    project.env["PAREDOWN_MODEL_TOKEN"] = TOKEN
    with fake_endpoint() as server:
        yield server


def written(run):
    return "".join(f.read_text() for f in run.out.rglob("*") if f.is_file()) + run.log


def test_only_a_smaller_rewrite_that_keeps_the_bug_is_taken(project, endpoint):
    loses_the_bug = BETTER.replace("double(21)", "0")
    does_not_parse, is_longer = BETTER.replace("):", ")"), text(TEST) + "print(1)\n"
    echoes = f"{BETTER.replace('21', '2*21//2')}#{TOKEN}\n"
    endpoint.replies = [says(loses_the_bug, does_not_parse, is_longer, echoes), says(BETTER)]
    project.regress({"test_calc.py": text(TEST).replace("\n", "\r\n").encode()})
    run = project.minimize("test_calc.py", "--verbose", *endpoint.options)
    assert run.output == BETTER.replace("\n", "\r\n").encode()
    figures = {"name": "tiny", "calls": 5, "errors": 0, "accepted": 1}
    assert figures.items() <= run.report["model"].items()
    assert TOKEN not in written(run)
    path, authorization, body = endpoint.asked[0]
    assert (path, authorization, body["model"]) == (
        "/v1/chat/completions",
        f"Bearer {TOKEN}",
        "tiny",
    )
    assert "sum(range(7))" in body["messages"][0]["content"]
    assert project.run("check", run.out).status == 0


def test_without_a_baseline_it_may_not_touch_what_feeds_the_assertion(project, endpoint):
    endpoint.replies = [says(BETTER.replace("21", "11"))]
    project.write({"calc.py": BUGGY, "test_calc.py": TEST})
    assert project.minimize("test_calc.py", *endpoint.options).text == text(TEST)


@pytest.mark.parametrize(
    "replies",
    [[(429, TOKEN), (200, f"<html>{TOKEN}"), (307, "")], [(None, ""), (200, '{"choices": 1}')]],
)
def test_faults_cost_only_the_proposal(project, endpoint, replies):
    endpoint.replies, out = list(replies), project.home / "out"
    check = 'grep -q pear fruit && { echo "error: pear $PAREDOWN_MODEL_TOKEN"; exit 1; }; exit 0'
    project.write({"fruit": "fig\npear\n"})
    options = ("--out", out, "--model-timeout", "5", *endpoint.options)
    run = project.run("file", "fruit", *options, "--", "sh", "-c", check, out=out)
    assert (run.text.strip(), run.report["status"]) == ("pear", "minimal")
    assert run.report["model"]["errors"] >= len(replies)
    assert {path for path, *_ in endpoint.asked} == {"/v1/chat/completions"}
    assert TOKEN not in written(run)


@pytest.mark.parametrize("url", ["http://h:port/v1", "http://h:99999", "http://[::1", "http://:80"])
def test_a_url_without_an_address_is_refused_up_front(tmp_path, url):
    with pytest.raises(ParedownError, match="model-url"):
        load_options({"model-url": url, "model": "tiny"}, tmp_path, tmp_path)
