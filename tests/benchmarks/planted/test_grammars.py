"""The sizes and the bugs of the benchmark rest on these."""

import pytest

from tests.benchmarks.planted.grammars import grammar_of, statements, steps

PYTHON = b"""
class TestCart:
    def test_adds(self):
        # a comment
        def test_inner():
            yield
        for item in (1, 2):
            add(item)
        assert total() == 3
"""
JAVASCRIPT = b"""
describe("a cart", () => {
  it("adds", async () => {
    const inner = () => { return 1; };
    for (const item of [1, 2]) { add(item); } // a comment
    expect(total()).toBe(3);
  });
});
"""
GO = b"""package cart
func TestAdds(t *testing.T) {
	cart := New()
	for item := 1; item < 3; item++ { cart.Add(item) } // a comment
	if cart.Total() != 3 { t.Fail() }
}
"""
STOCK = b"""
def stock(shelf, count):
    if count < 2:
        shelf.append(count)
    if (count and
        shelf): shelf.append(None)
    return shelf
"""


@pytest.mark.parametrize(
    ("file", "source", "names"),
    [
        ("a.py", PYTHON, ["TestCart", "test_adds"]),
        ("a.ts", JAVASCRIPT, ["a cart", "adds"]),
        ("a.go", GO, ["TestAdds"]),
    ],
    ids=["python", "javascript", "go"],
)
def test_statements_count_alike_in_every_language(file, source, names):
    ((found, body),) = grammar_of(file).tests(source)
    assert (found, len(steps(body)), statements(body)) == (names, 3, 5)


def test_a_change_that_is_switched_on_does_what_the_changed_source_does():
    def results(source, chosen=None):
        names = {"planted": lambda number: number == chosen}
        exec(source, names)
        return [names["stock"]([], count) for count in range(4)]

    grammar = grammar_of("a.py")
    changes = dict(enumerate(grammar.changes(STOCK)))
    texts = [change.text for change in changes.values()]
    assert texts == ["False", "True", "count <= 2", "3", "pass", "False", "True"]
    switchable = grammar.switchable(STOCK, changes)
    assert results(switchable) == results(STOCK)
    for number, change in changes.items():
        assert results(switchable, number) == results(change.applied_to(STOCK)) != results(STOCK)
