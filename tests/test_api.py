"""The functions of docs/automation.md."""

import doctest
import json
import subprocess
import sys

import pandas
import polars
import pytest
from hypothesis import given
from hypothesis import strategies as st

import paredown
from paredown import ParedownError, ddmin, nearest_passing, reduce_rows, reduce_text
from tests.projects import REPOSITORY

COLUMNS = {"id": [1, 2, 3, 4, 5, 6], "value": [3, 8, 999, 2, 5, 7]}


def test_the_manual_is_true():
    page = REPOSITORY / "docs/automation.md"
    examples = doctest.DocTestParser().get_doctest(
        page.read_text().replace("```", "\n"), {}, page.name, str(page), 0
    )
    assert doctest.DocTestRunner().run(examples) == (0, len(examples.examples))
    assert all(f"`{name}" in page.read_text() for name in paredown.__all__)


def test_importing_loads_nothing_heavy():
    code = "import paredown, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"tree_sitter", "msgspec", "pandas", "polars", "typer"} & set(loaded)


@given(st.integers(0, 40), st.integers(), st.integers(2, 5))
def test_ddmin_is_1_minimal_for_any_predicate(count, seed, rarity):
    def fails(items):
        return len(items) == count or hash((seed, *items)) % rarity == 0

    result = ddmin(range(count), fails)
    assert fails(result)
    assert result == sorted(result)
    assert not any(fails(result[:at] + result[at + 1 :]) for at in range(len(result)))


def test_ddmin_takes_equal_and_unhashable_items_and_survives_mutation():
    def fails(items):
        found = items.count({"a": 1})
        items.clear()
        return found >= 2

    assert ddmin([{"a": 1}, [], {"a": 1}, {}, {"a": 1}], fails) == [{"a": 1}, {"a": 1}]


def test_rows_come_back_as_the_same_kind():
    frame = pandas.DataFrame(COLUMNS, index=list("aabbcc"))
    result = reduce_rows(frame, lambda rows: (rows.value > 100).any())
    pandas.testing.assert_frame_equal(result, frame.iloc[[2]])
    result = reduce_rows(polars.DataFrame(COLUMNS), lambda rows: rows["value"].max() > 100)
    assert result.equals(polars.DataFrame({"id": [3], "value": [999]}))
    assert reduce_rows(polars.DataFrame(COLUMNS), lambda rows: True).shape == (0, 2)
    pairs = tuple(zip(*COLUMNS.values(), strict=True))
    assert reduce_rows(pairs, lambda rows: max(value for _, value in rows) > 100) == ((3, 999),)
    with pytest.raises(TypeError, match="not a LazyFrame"):
        reduce_rows(polars.LazyFrame(COLUMNS), bool)


def test_text_is_cut_along_its_syntax():
    text = json.dumps({"a": [1, 2], "b": {"c": None, "é": "x"}}, ensure_ascii=False)
    result = reduce_text(text, lambda now: "é" in json.loads(now)["b"], "json")
    assert list(json.loads(result)) == ["b"]
    assert list(json.loads(result)["b"]) == ["é"]
    assert reduce_text("one\ntwo <é> three\n", lambda now: "<é>" in now) == "<é>"


@pytest.mark.parametrize(
    "call",
    [
        lambda fails: ddmin([1], fails),
        lambda fails: reduce_rows([[1]], fails),
        lambda fails: reduce_text("a", fails),
        lambda fails: nearest_passing("a", "b", fails),
    ],
)
def test_the_start_must_fail(call):
    with pytest.raises(ParedownError, match="no failure to keep"):
        call(lambda _: False)
    with pytest.raises(ZeroDivisionError):
        call(lambda _: 1 / 0)


def test_the_passing_end_must_pass():
    with pytest.raises(ValueError, match="true of `passing` too"):
        nearest_passing("a", "b", lambda _: True)


@given(st.text("ab \n", max_size=12), st.text("ab \n", max_size=12), st.integers(2, 4))
def test_the_nearest_pair_is_one_step_apart(start, end, weight):
    def fails(text):
        return text != good and (text == bad or sum(map(ord, text)) % weight == 0)

    bad, good = f"{start}!", end
    failing, difference, passing = nearest_passing(bad, good, fails)
    assert fails(failing)
    assert not fails(passing)
    assert len(difference) == 1


def test_what_raises_neither_fails_nor_passes():
    def fails(steps):
        depth = steps.count(["open"]) - steps.count(["close"])
        assert depth == 0
        return ["open"] in steps

    found = nearest_passing([["open"], ["read"], ["close"]], [["sleep"]], fails)
    assert fails(found.failing)
    assert not fails(found.passing)
    assert len(found.difference) == 2
