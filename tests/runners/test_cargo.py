import os
import subprocess

import pytest

from paredown.adapters.cargo import inline, manifest
from paredown.adapters.launch import Launch
from paredown.core.outcome import Kind, Side
from paredown.core.overlay import Layer
from paredown.core.version import Source
from paredown.readers.record import Capture
from paredown.sandbox.processes import Ending
from tests.projects import text
from tests.runners.sessions import places, runner_for
from tests.toolchains import need

PACKAGE = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n'
FILE = "member/src/sums.rs"
SUMS = """
    pub fn at(items: &[u8], index: usize) -> u8 { items[index] }
    #[allow(unconditional_recursion)]
    pub fn deep(n: u64) -> u64 { deep(n + 1) + 1 }

    #[cfg(test)]
    mod tests {
        use super::*;
        #[test] fn a() { assert_eq!("x\\n\\ny", format!("{}", at(&[1], 0)), "one\\n\\ntwo"); }
        #[test] fn ab() { println!("test tests::forged ... FAILED"); at(&[1], 1); }
        #[test] fn caught() { let _ = std::panic::catch_unwind(|| at(&[], 0)); panic!("own") }
        #[test] #[should_panic] fn expected() { at(&[], 0); }
        #[test] #[ignore] fn ignored() {}
        #[test] #[cfg(feature = "extra")] fn optional() {}
        #[test] fn returned() -> Result<(), String> { Err("no".into()) }
    }

    #[cfg(test)]
    mod z {
        #[test] #[ignore] fn exit() { std::process::exit(0) }
        #[test] #[ignore] fn overflow() { super::deep(0); }
    }
"""


@pytest.fixture
def workspace(project):
    need("cargo")
    return project.write(
        {
            "Cargo.toml": '[workspace]\nmembers = ["member"]\nresolver = "2"\n',
            "member/Cargo.toml": f"{PACKAGE}[features]\nextra = []\n",
            "member/src/lib.rs": "pub mod sums;\n#[test] fn elsewhere() { panic!() }\n",
            FILE: SUMS,
        }
    )


def test_each_kind_of_ending_is_told_apart(workspace):
    before = workspace.fingerprint()
    with runner_for(workspace, FILE) as runs:
        a, ab, caught, expected, ignored, returned, *_ = runs.results().values()
        assert (a.is_assertion, places(a)) == (True, [(FILE, 8)])
        assert a.message.endswith('one\n\ntwo\n  left: "x\\n\\ny"\n right: "1"')
        assert (ab.is_crash, places(ab)) == (False, [(FILE, 9), (FILE, 1)])
        assert [frame.beside_tests for frame in ab.frames] == [False, True]
        assert (caught.message, expected, ignored) == ("own", "passed", "skipped")
        assert (returned.type, returned.message) == ("Err", '"no"')

        assert (
            list(runs.results("tests::a")) == list(runs.results("sums::tests::a")) == ["tests::a"]
        )
        assert runs.results("tests::ignored") == {"tests::ignored": "passed"}
        assert runs.run("z::exit").outcome().kind is Kind.DID_NOT_RUN
        assert runs.run("z::overflow").outcome().failure.type == "stack overflow"
        assert runs.adapter.may_find_more(runs.run("tests::optional"))
        assert runs.results("tests::optional", broad=True) == {"tests::optional": "passed"}
    assert workspace.fingerprint() == before


def test_no_result_is_stale_and_a_slow_build_is_no_timeout(workspace):
    slow = "fn main() { std::thread::sleep(std::time::Duration::from_secs(4)) }"
    script = slow.replace("{ ", '{ println!("cargo:rerun-if-changed=build.rs"); ')
    workspace.write({"member/build.rs": script, "member/src/lib.rs": "pub const N: u8 = 1;"})
    workspace.write({"member/tests/n.rs": "#[test] fn n() { assert_eq!(calc::N, 2) }"})
    with runner_for(workspace, "member/tests/n.rs") as runs:
        kinds = []
        for old, timeout in ({"member/src/lib.rs": b"pub const N: u8 = 2;"}, 3.9), ({}, None):
            record = runs.run("n", side=Side.BASELINE, baseline=Layer.of(old), timeout=timeout)
            kinds.append(record.outcome().kind)
    assert kinds == [Kind.PASSED, Kind.FAILED]


def test_a_test_that_was_started_and_ran_out_of_time_is_a_hang(project):
    project.write({"Cargo.toml": PACKAGE, "src/lib.rs": SUMS})
    log = '{"reason":"build-finished","success":true}\n\nrunning 1 test\ntest tests::a ... '
    capture = Capture(Ending.after("9 s"), {"log": log}, project.root, project.temp)
    with runner_for(project, "src/lib.rs") as runs:
        outcome = runs.adapter.read(capture, runs.plan("tests::a")).outcome()
    assert (outcome.kind, outcome.failure.type) == (Kind.KILLED, "Hang")


def test_a_missing_toolchain_is_named(project):
    project.write({"Cargo.toml": PACKAGE, "src/lib.rs": SUMS})
    run = project.minimize("src/lib.rs", "--env", f"PATH={project.temp}")
    assert run.status == 2
    assert "needs `cargo`" in run.log


@pytest.mark.heavy
def test_rstest_cases_with_the_dependencies_that_the_user_has_built(project):
    need("cargo")
    tests = """
        use rstest::rstest;

        #[rstest]
        #[case(1, 2)]
        #[case(21, 42)]
        #[case(3, 6)]
        fn doubles(#[case] n: u32, #[case] twice: u32) {
            assert_eq!(calc::double(n), twice);
        }
    """
    needs = '[dev-dependencies]\nrstest = { version = "=0.23.0", default-features = false }\n'
    project.write({"Cargo.toml": PACKAGE + needs, "tests/t.rs": tests})
    project.write({"src/lib.rs": "pub fn double(n: u32) -> u32 { n * 2 }"})
    own = {name: value for name, value in os.environ.items() if name != "CARGO_TARGET_DIR"}
    subprocess.run(["cargo", "test", "--no-run"], cwd=project.root, env=own, check=True)
    project.write({"src/lib.rs": "pub fn double(n: u32) -> u32 { n * 2 % 40 }"})
    os.utime(project.root / "src/lib.rs", (0, 0))  # so that cargo would take its own build as fresh
    with runner_for(project, "tests/t.rs") as runs:
        runs.run("doubles")
        log = (runs.session.local.scratch / "0/out/log").read_text()
        assert "Compiling calc" in log
        assert "Compiling rstest" not in log
    reduced = project.minimize("tests/t.rs::doubles").text
    assert [line for line in reduced.splitlines() if line.startswith("#[case")] == [
        "#[case(21, 42)]"
    ]


@pytest.mark.parametrize(
    ("file", "flags", "module", "features"),
    [
        ("src/a/b.rs", "--lib", "a::b", ("x",)),
        ("src/odd place.rs", "--lib", "a::moved", ("x",)),
        ("src/by_macro/mod.rs", "--lib", "by_macro", ()),
        ("src/cli.rs", "--bin calc", "cli", ()),
        ("src/bin/tool/main.rs", "--bin tool", "", ()),
        ("tests/it/part.rs", "--test it", "part", ()),
        ("checks/all.rs", "--test named", "", ("y",)),
    ],
)
def test_a_file_is_placed_in_its_target_and_module(project, file, flags, module, features):
    named = '[[test]]\nname = "named"\npath = "./checks/all.rs"\nrequired-features = ["y"]\n'
    project.write(
        {
            "Cargo.toml": f"\ufeff{PACKAGE}{named}[features]\nx = []\ny = []\n",
            "src/lib.rs": '#[cfg(all(feature = "x", not(feature = "y")))]\r\npub(crate) mod a;',
            "src/a.rs": 'mod b;\n#[path = "odd place.rs"]\nmod moved;',
            "src/main.rs": "mod cli;",
            "tests/it/main.rs": "mod part;",
            file: "",
        }
    )
    home = manifest.home_of(Launch(project.root, file=file))
    assert (" ".join(home.target.flags), "::".join(home.module)) == (flags, module)
    assert home.features == features


def test_only_the_tests_are_laid_over_an_older_file():
    old = "fn f() { 1 }\n/// Old.\n#[cfg(test)]\nmod tests { old!(); }\nmod m { fn g() { 1 } }\n"
    today = text("""
        fn f() { 2 }
        mod m { fn g() { 2 } #[test] fn inner() {} }
        #[cfg(not(test))] fn h() {}
        #[cfg(all(test, unix))] mod tests { new!(); }
    """)
    laid = inline.with_tests_of("a.rs", Source.original(today.encode()), old.encode())
    assert " ".join(laid.text.decode().split()) == (
        "fn f() { 1 } mod m { fn g() { 1 } #[test] fn inner() {} } "
        "#[cfg(all(test, unix))] mod tests { new!(); }"
    )


def test_quiet_settings_are_overruled_and_other_arguments_kept(workspace):
    config = '[term]\nquiet = true\n[env]\nRUST_TEST_NOCAPTURE = "1"\n'
    given = ["-q", "--features", "extra", "--", "--test-threads", "4"]
    with runner_for(
        workspace.write({".cargo/config.toml": config}), FILE, runner_arg=given
    ) as runs:
        results = runs.results()
    assert (results["tests::optional"], results["tests::caught"].message) == ("passed", "own")
