"""What a project builds as it loads is kept from run to run, and nothing else is."""

from tests.projects import NOISY_TEST, REDUCED_TEST, text

CALC = """
    import os

    factor, RIGHT = 0, {factor!r}


    def load():
        global factor
        with open({log!r} + RIGHT, "a") as log:
            log.write("l")
            if not os.path.exists("cache/factor"):
                log.write("b")
                os.mkdir("cache")
                with open("cache/factor", "w") as file:
                    file.write(RIGHT)
        with open("cache/factor") as file:
            factor = int(file.read())
"""


def test_each_side_builds_its_own_tables_once_and_the_confirmation_builds_them_again(project):
    good, bad = (CALC.format(log=str(project.lasting("log")), factor=factor) for factor in "23")
    test = """
        import calc

        calc.load()


        def test_it():
            spare = [1, 2]
            spare.append(3)
            assert calc.factor == 2
    """
    project.commit({"calc.py": good, "test_calc.py": test}).write({"calc.py": bad})
    run = project.minimize("test_calc.py::test_it")
    assert run.text == text(test).replace("    spare = [1, 2]\n    spare.append(3)\n", "")
    assert (run.report["status"], "cold" in run.log) == ("minimal", False)
    assert "HEAD" in run.log
    for log in map(project.lasting, ("log2", "log3")):
        assert log.read_text().count("b") == 2 < log.read_text().count("l")


def test_what_a_test_leaves_never_stands_in_for_a_statement(project):
    calc = """
        import os


        def fetch():
            if os.path.exists("fetched"):
                return {again}
            open("fetched", "w").close()
            return 1
    """
    test = """
        from calc import fetch


        def test_it():
            fetch()
            assert fetch() == 1
    """
    project.commit({"calc.py": calc.format(again=1), "test_calc.py": test})
    run = project.write({"calc.py": calc.format(again=0)}).minimize("test_calc.py::test_it")
    assert (run.text, "cold" in run.log) == (text(test), False)


def test_a_file_that_every_load_writes_is_not_kept(project):
    loading = """
        with open("loads", "a") as file:
            file.write("x")
        assert open("loads").read() == "x"
    """
    test = f"exec({text(loading)!r})\n{text(NOISY_TEST)}"
    run = project.regress({"test_calc.py": test}).minimize("test_calc.py::test_double")
    assert (run.text, "cold" in run.log) == (text(REDUCED_TEST), False)


def test_a_statement_that_builds_a_kept_file_stays(project):
    test = """
        import os
        from calc import double

        os.path.exists("number") or open("number", "w").write("21")


        def test_it():
            assert double(int(open("number").read())) == 42
    """
    run = project.regress({"test_calc.py": test}).minimize("test_calc.py::test_it")
    assert 'open("number", "w").write("21")' in run.text
    assert run.report["status"] == "minimal"
