"""Go and Cargo build many versions of a test at once, and each must read as if it were alone."""

from dataclasses import dataclass, replace

import pytest

from paredown.adapters.cargo.batching import denies_unused_code
from paredown.adapters.go.batching import GoBatching
from paredown.core.outcome import Kind
from paredown.core.version import Source
from tests.projects import text
from tests.runners.sessions import runner_for
from tests.toolchains import need


@dataclass
class Example:
    tool: str
    files: dict
    file: str
    test: str
    source: str
    bodies: dict
    """Each with the kind of its outcome."""

    def text(self, body):
        return text(self.source).replace("BODY", body).encode()


GO = Example(
    "go",
    {
        "go.mod": "module example.test/calc\n\ngo 1.21\n",
        "calc.go": "package calc\n\nfunc Div(a, b int) int { return a / b }\n",
    },
    "calc_test.go",
    "TestIt",
    """
    package calc

    import ("strings"; "testing")

    func before(t *testing.T) { t.Error("before") }

    func TestIt(t *testing.T) {
    BODY
    }

    func after(t *testing.T) {
        t.Error("after", t.Name())
    }
    """,
    {
        '_ = strings.ToUpper\n\n\nt.Fatal("own")': Kind.FAILED,
        "_ = strings.ToUpper\nunused := 1": Kind.DID_NOT_BUILD,
        "_ = strings.ToUpper\nbefore(t)": Kind.FAILED,
        "_ = strings.ToUpper\n\nafter(t)": Kind.FAILED,
        "_ = strings.ToUpper\ndefer Div(1, 0)\n// the end": Kind.FAILED,
        "_ = strings.ToUpper": Kind.PASSED,
        't.Fatal("its import is unused")': Kind.DID_NOT_BUILD,
    },
)
RUST = Example(
    "cargo",
    {
        "Cargo.toml": '[workspace]\nmembers = ["calc"]\nresolver = "2"\n',
        "calc/Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
    },
    "calc/src/lib.rs",
    "tests::it",
    """
    #[cfg(test)]
    mod tests {
        #[test]
        fn it() -> Result<(), String> {
    BODY
        }
    }

    pub fn at(items: &[u8], index: usize) -> u8 {
        items[index]
    }
    """,
    {
        "\n\nassert_eq!(1, 2);\nOk(())": Kind.FAILED,
        "missing();\nOk(())": Kind.DID_NOT_BUILD,
        "let (a, b) = (String::new(), 1);\ndrop(a);\ndrop((a, b));\nOk(())": Kind.DID_NOT_BUILD,
        "\nsuper::at(&[], 1);\nOk(())": Kind.FAILED,
        'Err("no".into())': Kind.FAILED,
        "Ok(())": Kind.PASSED,
    },
)


@pytest.mark.parametrize("example", [GO, RUST], ids=lambda example: example.tool)
def test_a_version_has_the_same_outcome_in_a_batch_as_alone(project, example):
    need(example.tool)
    project.write({**example.files, example.file: example.text(next(iter(example.bodies)))})
    with runner_for(project, example.file) as runner:
        plan, session, laid = runner.plan(example.test), runner.session, []
        versions = tuple(
            plan.version.with_files({example.file: Source.original(example.text(body))})
            for body in example.bodies
        )
        alone = [session.run(plan.of(version)).outcome() for version in versions]
        together = []
        for version in versions:
            together.append(session.run(replace(plan, version=version, batch=versions)).outcome())
            [copy] = session.local.scratch.glob("0/copy/**/" + example.file)
            laid.append(copy.read_bytes())
        if example is RUST:
            log = session.local.scratch / "0/out/log"
            assert b"Finished" in log.read_bytes()
            assert b"Compiling" not in log.read_bytes()

    assert [outcome.kind for outcome in alone] == list(example.bodies.values())
    assert [(o.kind, o.failure) for o in together] == [(o.kind, o.failure) for o in alone]
    built = {text for text, o in zip(laid, alone, strict=True) if o.kind is not Kind.DID_NOT_BUILD}
    assert len(built) == 1


def test_a_version_runs_alone_if_its_batch_overflows_the_stack(project):
    need("cargo")
    bodies = [f"let big = [{n}u8; 900_000];\nstd::hint::black_box(&big);\nOk(())" for n in range(4)]
    project.write({**RUST.files, RUST.file: RUST.text(bodies[0])})
    with runner_for(project, RUST.file) as runner:
        plan = runner.plan(RUST.test)
        versions = tuple(
            plan.version.with_files({RUST.file: Source.original(RUST.text(body))})
            for body in bodies
        )
        outcome = runner.session.run(replace(plan, version=versions[1], batch=versions)).outcome()
    assert outcome.kind is Kind.PASSED


@pytest.mark.parametrize(
    ("body", "is_allowed"),
    [
        (b"outer:\r\nfor { break outer\r\n}", False),
        (b"again:\nif no() { goto again }", False),
        (b"for { break\nrest() }\n// we continue with the rest", True),
    ],
)
def test_a_go_body_with_a_label_is_in_no_batch(body, is_allowed):
    assert GoBatching("a_test.go", []).allows(body) is is_allowed


def test_the_report_has_the_message_of_the_result_and_not_of_its_batch(project):
    need("go")
    body = """
        a := 1
        a++
        a++
        _, _, line, _ := runtime.Caller(0)
        if Div(a, 1) != a { t.Fatal("at", line, "it is wrong") }
    """
    source = GO.text(body).replace(b'"strings"', b'"runtime"')
    project.commit({**GO.files, GO.file: source})
    project.write({"calc.go": GO.files["calc.go"].replace("a / b", "a + b")})
    run = project.minimize(f"{GO.file}::{GO.test}")
    line = run.text[: run.text.index("runtime.Caller")].count("\n") + 1
    assert f"at {line} it is wrong" in run.report["failure"]["message"]


@pytest.mark.parametrize(
    ("path", "content", "denies"),
    [
        ("a/src/lib.rs", "#![deny(missing_docs, unused_must_use)] #[allow(dead_code)]", False),
        ("a/src/lib.rs", "#![cfg_attr(test, deny(missing_docs,\n warnings))]", True),
        ("a/tests/it.rs", "#![forbid(unused)]", True),
        ("Cargo.toml", '[workspace.lints.rust]\nunused_imports = { level = "deny" }', True),
        (".cargo/config.toml", '[build]\nrustflags = ["-D", "dead-code"]', True),
        ("flags", "-Dwarnings", True),
    ],
)
def test_a_crate_that_denies_unused_code_has_no_batches(path, content, denies):
    def read(wanted):
        return content.encode() * (wanted == path)

    assert denies_unused_code("a/tests/it.rs", read, read("flags").decode()) is denies


def test_a_job_starts_again_if_only_its_batch_let_a_version_build(project):
    need("cargo")
    code = "pub fn double(n: u8) -> u8 { n * 2 }\n"
    source = """
        use std::io::Write; // paredown: keep

        #[test]
        fn it() {
            Vec::<u8>::new().flush().unwrap();
            let mut n = 10;
            n += 5;
            n += 6;
            assert_eq!(calc::double(n), 42);
        }
    """
    files = {"Cargo.toml": RUST.files["calc/Cargo.toml"], "tests/it.rs": source}
    strictly = ["tests/it.rs::it", """--runner-arg=--config=build.rustflags=["-Dunused"]"""]
    project.commit({**files, "src/lib.rs": code})
    project.write({"src/lib.rs": code.replace("n * 2", "n * 2 % 40")})
    run = project.minimize(*strictly, "--max-candidates", "99")  # so no cut is made early
    cold = project.minimize(*strictly, "--cold")
    assert (run.report["status"], run.text) == ("minimal", cold.text)
    assert "Starting again, building each alone" in run.log
