"""Generated test files, and oracles that need some of their numbers."""

import re

from hypothesis import strategies as st

SIMPLE = st.sampled_from(
    [
        "f(N)",
        "f(N, key=N)  # remark",
        "v = [N, N, N]",
        "f({N: N, N: (N, N)})",
        "f(N + N * N); g(N)",
        "# about the next line\nos.getenv(N)",
        "f(\n    N,\n    N,\n)",
        "\nassert g(N), N",
        "f('''\nN\nN\n  N\n''')",
    ]
)


def _indented(lines):
    return re.sub(r"(?m)^(?=.)", "    ", "\n".join(lines))


def _compound(inner):
    blocks = st.lists(inner, min_size=1, max_size=3).map(_indented)
    shapes = ["if N:\n{}", "if N:\n{}\nelse:\n{}", "with c(N) as w:\n{}", "for i in (N, N):\n{}"]
    shapes += ["try:\n{}\nexcept E:\n{}", "def inner(p=N):\n{}"]
    return st.builds(str.format, st.sampled_from(shapes), blocks, blocks)


STATEMENTS = st.lists(st.recursive(SIMPLE, _compound, max_leaves=4), min_size=1, max_size=4)


@st.composite
def programs(draw):
    """A marked file, and the function that says which versions of it fail."""
    other, own = _indented(draw(STATEMENTS)), _indented(draw(STATEMENTS))
    template = (
        f"import os\n\n\ndef test_other():\n{other}\n\n\ndef test_it():\n{own}\n    $0end()\n"
    )
    numbers = iter(range(1000, 2000))
    source = re.sub("N", lambda _: str(next(numbers)), template)
    needed = draw(st.sets(st.sampled_from(re.findall(r"\d{4}", source)), max_size=3))
    source = source.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))
    return source.encode(), lambda text: all(word in text for word in (*needed, "end()"))
