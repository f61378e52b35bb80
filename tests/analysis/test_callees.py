"""Where no run is watched, an earlier check goes by what its callee's definition writes."""

import pytest

from paredown.analysis.observations import Strictness
from tests.marked import reduced, rules_for

ON_AN_OBJECT = {
    "a_test.go": "package a\nfunc TestIt(t *testing.T) {\nc := New()\n"
    "assert.True(t, c.IsFine())\n$0assert.True(t, c.Last())\n}\n",
    "a.test.js": "test('it', () => {\nconst c = new C();\n"
    "expect(c.IsFine()).toBe(true);\n$0expect(c.Last()).toBe(true);\n});\n",
    "ATest.java": "class ATest {\n@Test void it() {\nC c = new C();\n"
    "assertTrue(c.IsFine());\n$0assertTrue(c.Last());\n}\n}\n",
    "ATest.kt": "class ATest {\n@Test\nfun it() {\nval c = C()\n"
    "assertTrue(c.IsFine())\n$0assertTrue(c.Last())\n}\n}\n",
    "tests/a.rs": "#[test]\nfn it() {\nlet c = C::new();\n"
    "assert!(c.IsFine());\n$0assert!(c.Last());\n}\n",
}
AROUND = {
    "go": "package a\nfunc (c *C) IsFine() bool { %s }\nfunc (c *C) bump() { c.n++ }\n"
    "func (c *C) Last() bool { return true }",
    "js": "class C { IsFine() { %s } bump() { this.n++; } Last() { return true; }\n"
    "pop() { return this.items.pop(); } }",
    "java": "class C { int n; boolean IsFine() { %s } void bump() { n++; }\n"
    "boolean Last() { return true; } }",
    "kt": "class C { var n = 0\nfun IsFine(): Boolean { %s }\n"
    "fun Last(): Boolean { return true } }",
    "rs": "impl C { fn IsFine(&self) -> bool { %s } fn Last(&self) -> bool { true } }",
}


@pytest.mark.parametrize(
    ("path", "body", "stays"),
    [
        ("a_test.go", "return len(c.items) > 0", False),
        ("a_test.go", "c.mu.RLock(); defer c.mu.RUnlock(); n := 0; n++; return c.n > n", False),
        ("a_test.go", "c.seen = true; return true", True),
        ("a_test.go", "c.bump(); return true", True),
        ("a_test.go", "delete(c.items, 1); return true", True),
        ("a_test.go", "c.list.MoveToFront(c.e); return true", True),
        ("a_test.go", "e := c.items[0]; e.hits++; return true", True),
        ("a.test.js", "const all = []; all.push(this.n); return all.includes(1);", False),
        ("a.test.js", "return this.map.get(1) && this.IsFine();", False),
        ("a.test.js", "return this.pop();", True),
        ("a.test.js", "delete this.items[1];", True),
        ("a.test.js", "return shuffle(this.items);", True),
        ("ATest.java", "return n > 0 && !items.isEmpty();", False),
        ("ATest.java", "bump(); return true;", True),
        ("ATest.java", "return items.remove(1);", True),
        ("ATest.kt", "return n > 0", False),
        ("ATest.kt", "n = 1\nreturn true", True),
        ("tests/a.rs", "self.items.iter().any(|n| *n > 0)", False),
        ("tests/a.rs", "self.hits.set(1); true", True),
    ],
)
def test_what_it_is_called_does_not_matter(path, body, stays):
    project = AROUND[path.rpartition(".")[2]] % body
    rules = rules_for(path, ON_AN_OBJECT[path].encode(), Strictness.FULL, project=project)
    assert ("IsFine" in reduced(rules)[0]) == stays


@pytest.mark.parametrize("path", ON_AN_OBJECT)
def test_a_method_that_cannot_be_read_stays(path):
    assert "IsFine" in reduced(rules_for(path, ON_AN_OBJECT[path].encode(), Strictness.FULL))[0]


PROJECT = """
    const ledger = new Map();
    let next = 0;
    export function pay(who, cents) { ledger.set(who, cents); return true; }
    export function forget(who) { return true; }
    export function paid(who) { return ledger.get(who); }
    export function slug(text) { return text.toLowerCase().replace(' ', '-'); }
    export function checkSlug(text, wanted) { assert.equal(slug(text), wanted); }
    export function api(verb, url) { return fetch(url, { method: verb }); }
    export function ticket(owner) { return next + 1; }
    export class Seat { constructor() { this.number = ++next; } }
    export const app = { handle(url) { this.last = url; return 200; } };
    export class Jar { holds(key) { return key in this.items; } size() { return this.n; } }
"""


@pytest.mark.parametrize(
    ("earlier", "failing", "stays"),
    [
        ("assert(pay('ann', 1));", "assert.equal(paid('bob'), 5);", True),
        ("assert(forget(email));", "assert.equal(paid(email), undefined);", True),
        ("assert(forget(7));", "assert.equal(paid(7), undefined);", True),
        ("assert.equal(slug('A b'), 'a-b');", "assert.equal(paid('bob'), 5);", False),
        ("assert.equal(slug('A b'), 'a-b');", "assert.equal(slug('C  d'), 'c-d');", False),
        ("checkSlug('A b', 'a-b');", "checkSlug('C  d', 'c-d');", False),
        ("assert(await api('POST', '/a'));", "assert(await api('GET', '/b'));", True),
        ("assert.equal(app.handle('/a'), 200);", "assert.equal(app.handle('/b'), 404);", True),
        ("assert(server.request('/a'));", "assert(server.request('/b'));", True),
        ("assert(library('a'));", "assert.equal(paid('bob'), 5);", True),
        ("assert.equal(ticket('ann'), 1);", "assert.equal(ticket('bob'), 2);", True),
        ("assert(new Seat().number);", "assert.equal(new Seat().number, 5);", True),
        ("await new Promise((r) => setTimeout(r, 9));", "assert(jar.size());", True),
        ("console.log(jar.size(), jar.holds('a'));", "assert(jar.touched);", False),
        ("assert(jar.holds('a'));", "assert(jar.touched);", True),
        ("assert(jar.headers.get('vary'));", "assert.equal(jar.status, 200);", False),
        ("assert(jar.get('/a'));", "assert.equal(jar.status, 200);", True),
    ],
)
def test_an_earlier_statement_stays_if_it_writes_or_should_have(earlier, failing, stays):
    names = "pay, forget, paid, slug, checkSlug, api, ticket, Seat, app, Jar, server, library"
    code = (
        f"import {{ {names} }} from './project.js';\ntest('it', async () => {{\n"
        f"const jar = new Jar();\nconst email = 'a@b';\n{earlier}\n$0{failing}\n}});\n"
    )
    seen = {"project": PROJECT, "message": "1 == 2"}
    result, _ = reduced(rules_for("a.test.js", code.encode(), Strictness.FULL, **seen))
    assert (earlier.partition("(email")[0] in result) == stays
