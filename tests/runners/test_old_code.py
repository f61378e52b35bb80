"""Each runner on code from before a fix, beside new tests that do not compile or load there."""

from typing import NamedTuple

import pytest

from tests.projects import text
from tests.toolchains import need, need_file


class Sample(NamedTuple):
    tool: str
    target: str
    old: dict[str, str]
    """`double` is wrong, and there is no `half`."""
    new: dict[str, str]


def edited(files, *pairs):
    for old, new in pairs:
        files = {path: source.replace(old, new) for path, source in files.items()}
    return files


PYTHON = Sample(
    "git",
    "test_calc.py::Calc::test_double",
    {"calc.py": "def double(n):\n    return n * 2 % 10\n"},
    {
        "calc.py": "def double(n):\n    return n * 2\ndef half(n):\n    return n // 2\n",
        "paredown.toml": 'runner = "unittest"',
        "test_calc.py": """
            import unittest
            from calc import double, half

            class Calc(unittest.TestCase):
                def test_half(self):
                    self.assertEqual(half(4), 2)

                def test_double(self):
                    self.assertEqual(double(3), 6)
                    self.assertEqual(double(21), 42)
        """,
    },
)
NODE = Sample(
    "node",
    "calc.test.js::doubles",
    {"package.json": '{"type": "module"}', "calc.js": "export const double = (n) => n * 2 % 10;"},
    {
        "calc.js": "export const double = (n) => n * 2;",
        "half.js": "export const half = (n) => n / 2;",
        "calc.test.js": """
            import assert from "node:assert";
            import { test } from "node:test";
            import { half } from "./half.js";
            import { double } from "./calc.js";

            test("halves", () => {
              assert.equal(half(4), 2);
            });

            test("doubles", () => {
              assert.equal(double(3), 6);
              assert.equal(double(21), 42);
            });
        """,
    },
)
VITEST = NODE._replace(new=edited(NODE.new, ("node:test", "vitest")))
GO_CODE = "package calc\n\nfunc Double(n int) int { return n * 2 % 10 }\n"
GO = Sample(
    "go",
    "calc_test.go::TestDouble",
    {"go.mod": "module example.test/calc\n\ngo 1.21\n", "calc.go": GO_CODE},
    {
        "calc.go": GO_CODE.replace(" % 10", "") + "func half(n int) int { return n / 2 }\n",
        "calc_test.go": """
            package calc

            import "testing"

            func TestHalf(t *testing.T) {
                half(4)
            }

            func TestDouble(t *testing.T) {
                Double(3)
                if Double(21) != 42 {
                    t.Fatal("wrong")
                }
            }
        """,
    },
)
RUST = Sample(
    "cargo",
    "src/lib.rs::tests::doubles",
    {
        "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": "pub fn double(n: u8) -> u8 { n * 2 % 10 }\n",
    },
    {
        "src/lib.rs": """
            pub fn double(n: u8) -> u8 {
                n * 2
            }
            pub fn halve(n: u8) -> u8 { n / 2 }

            #[cfg(test)]
            mod tests {
                use super::{double, halve};

                #[test]
                fn half() {
                    assert_eq!(halve(4), 2);
                }

                #[test]
                fn doubles() {
                    assert_eq!(double(3), 6);
                    assert_eq!(double(21), 42);
                }
            }
        """
    },
)
JAVA_CODE = "class Calc { static int twice(int n) { return n * 2 % 10; } }"
JAVA_TEST = """
    import static org.junit.Assert.assertEquals;
    import org.junit.Test;

    public class CalcTest {
        @Test public void halves() {
            assertEquals(2, Calc.half(4));
        }

        @Test public void doubles() {
            assertEquals(6, Calc.twice(3));
            assertEquals(42, Calc.twice(21));
        }
    }
"""
POM = """
    <project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>example</groupId><artifactId>calc</artifactId><version>1</version>
      <properties><maven.compiler.release>11</maven.compiler.release></properties>
      <dependencies><dependency>
        <groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>
      </dependency></dependencies>
      <build><plugins>
        <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
        <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.11.0</version></plugin>
        <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin>
      </plugins></build>
    </project>
"""
JAVA = Sample(
    "mvn",
    "src/test/java/CalcTest.java::CalcTest::doubles",
    {"pom.xml": POM, "src/main/java/Calc.java": JAVA_CODE},
    {
        "src/main/java/Calc.java": JAVA_CODE.replace(
            " % 10; }", "; } static int half(int n) { return n / 2; }"
        ),
        "src/test/java/CalcTest.java": JAVA_TEST,
        "src/test/java/MoreTest.java": JAVA_TEST.replace("CalcTest", "MoreTest"),
    },
)
R = Sample(
    "Rscript",
    "test-calc.R::doubles",
    {"calc.R": "twice <- function(n) (n * 2) %% 10\n"},
    {
        "calc.R": "twice <- function(n) n * 2\nhalf <- function(n) n / 2\n",
        "test-calc.R": """
            source("calc.R")
            two <- half(4)

            test_that("halves", {
              expect_equal(two, 2)
            })

            test_that("doubles", {
              expect_equal(twice(3), 6)
              expect_equal(twice(21), 42)
            })
        """,
    },
)
SLOW = {"vitest": VITEST, "go": GO, "maven": JAVA, "testthat": R}
SAMPLES = [
    *(pytest.param(s, id=n) for n, s in {"unittest": PYTHON, "node": NODE, "cargo": RUST}.items()),
    *(pytest.param(s, id=n, marks=pytest.mark.heavy) for n, s in SLOW.items()),
]


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_regression_test_is_made(project, sample):
    need(sample.tool)
    if sample is VITEST:
        (project.root / "node_modules").symlink_to(need_file(".tools/javascript/node_modules"))
    run = project.commit(sample.old).write(sample.new).minimize(sample.target, "--broken", "HEAD")
    assert "(21)" in run.text
    assert [word for word in ("(3)", "half") if word in run.text] == []
    assert (run.report["status"], run.report["evidence"]) == ("minimal", "fix")
    assert run.report["notes"] == []
    if sample is RUST:  # the result has today's code
        assert run.text.startswith(text(sample.new["src/lib.rs"]).partition("#")[0])
