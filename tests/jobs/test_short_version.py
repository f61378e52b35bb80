"""Without a baseline, the short version stands beside the result."""

from tests.projects import text

SHELF = """
    class Shelf:
        def __init__(self):
            self.books, self.fee = {}, 0

        def put(self, title, copies, owner=None):
            self.books[title] = copies

        def lend(self, title):
            self.books[title] -= 2

        def waive(self):
            pass

        def copies(self, title):
            return self.books[title]
"""
HEAD = "from shelf import Shelf\n\n\ndef test_it():\n    shelf = Shelf()\n"
PUTS = [f'    shelf.put("book {n}", 5, owner="ada")\n' for n in range(10, 16)]
TAIL = '    shelf.lend("book 12")\n    assert shelf.copies("book 12") == 4\n'
LONG = "".join([HEAD, *PUTS, TAIL])
SENTENCE = "The failure is the same without these lines, but the fixed code may need them"


def short_of(run):
    return (run.out / "unverified/test_it.py").read_text()


def shelf(project, source=LONG):
    return project.write({"shelf.py": SHELF, "test_it.py": source})


def test_it_is_made_by_default_and_the_lines_that_it_lacks_are_marked(project):
    run = shelf(project).minimize("test_it.py")
    assert run.text == run.output.decode() == LONG
    short = short_of(run)
    assert short.count("put(") <= 2 and PUTS[2] in short and short.endswith(TAIL)

    report, markdown = run.report, (run.out / "report.md").read_text()
    lacking = [n for n, line in enumerate(LONG.splitlines(True), 1) if line not in short]
    assert [(each["line"], each["end_line"]) for each in report["spare"]] == [
        (n, n) for n in lacking
    ]
    assert SENTENCE in run.log and f"    6 ? {PUTS[0]}" in run.log
    assert SENTENCE in markdown and f"- {PUTS[0]}" in markdown
    assert "```diff\n@@ line 3 @@\n" in markdown and markdown.count("from shelf import") == 1

    assert (report["status"], report["unproven"]) == ("minimal", 7)
    assert (report["test_lines_before"], report["test_lines_after"]) == (10, 10)
    assert "Mostly kept: " in run.log and "Minimal" not in run.log
    assert "the test itself 10 -> 10" in run.log and "--broken" in run.log


def test_it_is_printed_and_applied_only_if_asked_for(project):
    run = shelf(project).minimize("test_it.py", "--short", "--apply", "replace")
    assert run.text == LONG
    assert run.output.decode() == short_of(run) == (project.root / "test_it.py").read_text() != LONG


def test_it_can_be_skipped_or_given_too_little_time(project):
    for flags in (["--no-deeper"], ["--deeper-seconds", "0.000001"]):
        run = shelf(project).minimize("test_it.py", *flags)
        assert run.text == LONG and not run.report["unverified"] and SENTENCE not in run.log


def test_a_command_that_did_nothing_stays(project):
    body = """
        shelf.fee = 3
        shelf.waive()
        shelf.put("a", 1)
        assert shelf.copies("a") == 1
        shelf.put("b", 1)
        assert shelf.copies("b") == 1
        shelf.put("c", 1)
        assert shelf.fee * 2 < 6
    """
    source = HEAD + "".join(f"    {line}\n" for line in text(body).splitlines())
    short = short_of(shelf(project, source).minimize("test_it.py"))
    assert "waive" in short and '"a"' not in short


def test_a_control_keeps_what_the_expected_value_rests_on(project):
    code = """
        class Desk:
            def __init__(self):
                self.open = []

            def tidy(self):
                self.open = []  # it should keep them
    """
    head = "from desk import Desk\n\n\ndef test_it():\n    desk = Desk()\n"
    needed, others = "    desk.open.append(object)\n", [f"    desk.lamp = {n}\n" for n in "567"]
    tail = "    desk.tidy()\n    assert len(desk.open) == 1\n"
    project.write({"desk.py": code, "test_it.py": "".join([head, needed, *others, tail])})
    assert short_of(project.minimize("test_it.py")) == head + needed + others[-1] + tail


def test_a_long_text_loses_the_lines_that_the_check_has_no_word_of(project):
    lines = "".join(f"key_{n} = value_{n}\n" for n in range(20))
    source = f'import app\n\n\ndef test_it():\n    assert app.last("""\n{lines}""") == "value_7"\n'
    project.write({"app.py": "def last(text):\n    return None\n", "test_it.py": source})
    short = short_of(project.minimize("test_it.py"))
    assert "key_7 = value_7" in short and "key_3" not in short


def test_the_view_that_the_failing_request_should_reach_stays(project):
    code = """
        class Site:
            def __init__(self):
                self.views = {}

            def route(self, url):
                return lambda view: self.views.update({url: view})

            def mount(self, other):
                self.views["mounted"] = other  # it should take its views

            def get(self, url):
                return self.views.get(url, lambda: 404)()
    """
    source = """
        from web import Site


        def test_it():
            site, shop = Site(), Site()

            @shop.route("/tea")
            def tea():
                return 200

            site.mount(shop)

            @site.route("/about")
            def about():
                return 200

            assert site.get("/about") == 200
            site.views["x"] = None
            assert site.get("/shop/tea") == 200
    """
    short = short_of(project.write({"web.py": code, "test_it.py": source}).minimize("test_it.py"))
    assert "def tea" in short and "mount(shop)" in short and "about" not in short
