import pytest

from paredown.analysis.settings import setters_in, settings
from paredown.core.version import Source
from paredown.languages.registry import parse
from tests.projects import text

# Each line that ends in `!` is a setting, and no other is.
SAMPLES = {
    "a.py": """
        @override_settings(SHELF="x")!
        def test(monkeypatch, isolated):!
            monkeypatch.setattr(shop, "shelf", "x")!
            os.environ["A"] = "x"!
            os.environ.update(A="x")!
            del os.environ["A"]!
            shop.shelf = "x"!
            shop.use_shelf("x")!
            self.cart = Cart()
            total = os.environ.get("A") + users(1)
            assert total == 1
    """,
    "a.js": """
        import "dotenv/config";!
        import cart from "./cart";
        process.env.A = "x";!
        delete process.env.B;!
        vi.stubGlobal("a", 1);!
        shop.shelf = "x";!
        const total = cart.add(1);
    """,
    "a_test.go": """
        package a
        func TestA(t *testing.T) {
            t.Setenv("A", "x")!
            shelf = "x"!
            total := Add(1)
        }
    """,
    "a.rs": """
        fn test() {
            std::env::set_var("A", "x");!
            let total = add(1);
        }
    """,
    "A.java": """
        class A {
            void test() {
                System.setProperty("a", "x");!
                Shop.shelf = "x";!
                int total = cart.add(1);
            }
        }
    """,
    "a.R": """
        Sys.setenv(A = "x")!
        options(shelf = "x")!
        shop$shelf <- "x"!
        total <- add(1) + 2
    """,
    "a.sh": """
        export A=x!
        shelf=x!
        unset B!
        . ./test.sh!
        curl "$URL"
    """,
}


@pytest.mark.parametrize("path", SAMPLES)
def test_settings_are_found_whatever_their_names(path):
    lines = text(SAMPLES[path]).splitlines()
    file = parse(path, Source.original("".join(f"{s.rstrip('!')}\n" for s in lines).encode()))
    found = {lines[node.start_point.row] for node in settings(file, [b"isolated"])}
    assert found == {line for line in lines if line.endswith("!")}


def test_a_function_that_holds_a_setting_for_the_whole_process_is_a_setter():
    source = b"def isolate():\n    os.environ['A'] = 'x'\ndef fill(cart):\n    cart.items[0] = 1\n"
    assert setters_in(parse("conftest.py", Source.original(source))) == {b"isolate"}
