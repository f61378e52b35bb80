"""The failure that is reduced is the one that the user's own command shows."""

from tests.projects import text

OPTION = "def pytest_addoption(parser):\n    parser.addoption('--size', type=int, default=1)\n"
SIZED = """
    from calc import double


    def test_it(request):
        n = request.config.getoption("size")
        assert double(n) == n * 2
"""


def test_runner_args_reach_every_run_the_report_and_a_replay(project):
    project.regress({"conftest.py": OPTION, "test_it.py": SIZED})
    run = project.minimize("test_it.py", "--runner-arg", "--size=21", "--max-candidates", "0")
    assert (run.text, run.report["runner_args"]) == (text(SIZED), ["--size=21"])
    assert run.report["command"][-2:] == ["--size=21", "test_it.py::test_it"]
    assert project.run("replay", run.out, "--yes").status == 0
    assert project.run("replay", run.out, "--yes", "--runner-arg=--size=2").status != 0
