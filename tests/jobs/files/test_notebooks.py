import json
import sys
import venv

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.passes.inputs.reducing import reduce

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
CELLS = [
    "import json\nimport math",
    "\n%precision 3\nprices = {'thé': 4, \"😀\": 0}\nprint(json.dumps(prices))",
    "%%time\nmath.sqrt(2)",
    "def share(name):\n    note = 'unused'\n    return 10 / prices[name]",
    "",
    "share('thé')\nshare('😀')",
    "print('never')",
]


def notebook(cells):
    output = new_output("stream", text="old\n")
    code = [new_code_cell(cell, outputs=[output], metadata={"scrolled": True}) for cell in cells]
    return new_notebook(cells=[new_markdown_cell("# Tea\nA spy."), *code], metadata=KERNEL)


def sources(text):
    nbformat.validate(json.loads(text))
    return [cell.source for cell in nbformat.reads(text, 4).cells]


def test_it_is_run_and_cut_by_cells_and_within_them(project):
    project.commit({"notes/tea.ipynb": nbformat.writes(notebook(CELLS)).encode()})
    out = project.home / "out"
    run = project.run("file", "notes/tea.ipynb", "--python", sys.executable, "--out", out, out=out)
    code = "\n".join(sources(run.text))
    assert run.report["failure"]["type"] == "ZeroDivisionError"
    assert "/" in code
    assert not any(word in code for word in ("import", "%", "thé", "note", "print"))
    assert "old" not in run.text and "scrolled" not in run.text and "kernelspec" in run.text
    assert run.report["command"] == ["jupyter", "execute", "notes/tea.ipynb"]
    assert project.run("replay", out, "--yes", "--python", sys.executable).status == 0


@pytest.mark.parametrize("write", [nbformat.writes, json.dumps], ids=["in lines", "in strings"])
@pytest.mark.parametrize(
    ("needle", "left"),
    [("prices[", "prices[name]"), ("%precision", "%precision 3"), ("spy", "A spy.")],
)
def test_every_candidate_is_a_notebook(write, needle, left):
    def holds(text):
        return any(needle in source for source in sources(text.decode()))

    reduced = reduce("a.ipynb", write(notebook(CELLS)).encode(), holds)
    [only] = sources(reduced.text.decode())
    assert only.endswith(left)


@pytest.mark.parametrize(
    ("text", "words"),
    [("{}", "not a notebook"), (json.dumps(notebook(["1"])).replace('"python"', '"R"'), "--match")],
    ids=["no notebook", "another kernel"],
)
def test_what_it_cannot_run_is_refused(project, text, words):
    run = project.write({"a.ipynb": text}).run("file", "a.ipynb")
    assert run.status == 2 and words in run.log


def test_magics_without_ipython_are_not_taken_for_the_failure(project):
    venv.create(environment := project.home / "bare")
    project.write({"a.ipynb": json.dumps(notebook(["%precision 3\n1 / 0"])).encode()})
    run = project.run("file", "a.ipynb", "--python", environment)
    assert run.status == 2 and "needs IPython" in run.log


def test_a_byte_order_mark_and_crlf_are_kept(project):
    cells = [nbformat.v4.new_code_cell(code) for code in ("a = 1", "1 / 0")]
    saved = nbformat.writes(nbformat.v4.new_notebook(cells=cells)).replace("\n", "\r\n")
    project.write({"a.ipynb": saved.encode("utf-8-sig")})
    run = project.run("file", "a.ipynb", "--python", sys.executable)
    assert run.output.startswith(b"\xef\xbb\xbf{\r\n") and b"a = 1" not in run.output
