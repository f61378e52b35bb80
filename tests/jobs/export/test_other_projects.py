import json
import shutil
import subprocess

import pytest

from paredown.analysis.project.marking import marked, regions
from paredown.core.version import Source
from paredown.languages.registry import parse
from tests.jobs.export.exports import Alone, export, paths
from tests.toolchains import need


def package(name, **more):
    return json.dumps({"name": f"@shop/{name}", "version": "1.0.0", **more}, indent=2) + "\n"


def test_an_npm_workspace(project):
    uses = {"@shop/prices": "*", "@shop/mail": "*"}
    project.write(
        {
            ".gitignore": "node_modules\n",
            "package.json": package(
                "all",
                workspaces=["packages/*"],
                scripts={"test": "node --test", "lint": "eslint"},
                prettier={},
            ),
            "packages/app/package.json": package("app", dependencies=uses),
            "packages/app/cart.test.js": """
                const assert = require("node:assert");
                const { test } = require("node:test");
                const { total, tax } = require("@shop/prices");

                test("tax", () => {
                  assert.equal(tax(10), 2);
                });

                test("total", () => {
                  assert.equal(total([1, 2]), 3);
                });
            """,
            "packages/prices/package.json": package("prices"),
            "packages/prices/index.js": """
                function total(prices) {
                  return prices.slice(1).reduce((a, b) => a + b, 0);
                }

                function tax(price) {
                  return price / 5;
                }

                module.exports = { total, tax };
            """,
            "packages/mail/package.json": package("mail"),
            "packages/mail/index.js": "exports.send = () => {};\n",
            "packages/mail/mail.test.js": "require('node:test')('sends', () => {});\n",
        }
    )
    project.env |= {"npm_config_offline": "true", "npm_config_cache": str(project.home / "npm")}
    project.env |= {"npm_config_update_notifier": "false", "NODE_DISABLE_COMPILE_CACHE": "1"}
    install = [need("npm"), "install", "--no-audit", "--no-fund"]
    subprocess.run(install, cwd=project.root, env=project.env, check=True, capture_output=True)
    run = export(project, "--", "node", "--test")
    assert paths(run) == [
        "node_modules/@shop/prices",
        "package.json",
        "packages/app/cart.test.js",
        "packages/app/package.json",
        "packages/prices/index.js",
        "packages/prices/package.json",
    ]
    read = lambda path: (run.out / "files" / path).read_text()  # noqa: E731
    scripts = {"test": "node --test"}
    assert read("package.json") == package("all", workspaces=["packages/*"], scripts=scripts)
    assert read("packages/app/package.json") == package("app", dependencies={"@shop/prices": "*"})
    assert "tax" not in read("packages/prices/index.js") + read("packages/app/cart.test.js")

    alone = Alone(project, run)
    assert project.run("replay", run.out, "--yes").status == 0
    assert "2 == 3" in alone.run().stdout
    shutil.rmtree(alone.root / "node_modules")
    subprocess.run(install, cwd=alone.root, env=project.env, check=True, capture_output=True)
    assert alone.passes_with("packages/prices/index.js", ".slice(1)", "")


def test_a_file_without_functions_needs_no_marks():
    file = parse("a.go", Source.original(b"package a\n"))
    assert marked(file, "x").text == file.text


def pom(name, *needs):
    dependencies = "".join(
        f"    <dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId>"
        f"<version>{version}</version></dependency>\n"
        for group, artifact, version in (need.split(":") for need in needs)
    )
    return (
        "<project>\n  <modelVersion>4.0.0</modelVersion>\n"
        "  <parent><groupId>shop</groupId><artifactId>all</artifactId>"
        "<version>1</version></parent>\n"
        f"  <artifactId>{name}</artifactId>\n"
        f"  <dependencies>\n{dependencies}  </dependencies>\n</project>\n"
    )


@pytest.mark.heavy
@pytest.mark.parametrize("how", ["test", "command"])
def test_a_maven_project_of_several_modules(project, how):
    test, source = "app/src/test/java/app/CartTest.java", "prices/src/main/java/prices/Prices.java"
    project.write(
        {
            "pom.xml": """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>shop</groupId><artifactId>all</artifactId><version>1</version>
                  <packaging>pom</packaging>
                  <modules>
                    <module>prices</module>
                    <module>mail</module>
                    <module>app</module>
                  </modules>
                  <properties>
                    <maven.compiler.source>8</maven.compiler.source>
                    <maven.compiler.target>8</maven.compiler.target>
                  </properties>
                </project>
            """,
            "prices/pom.xml": pom("prices"),
            source: """
                package prices;

                public class Prices {
                    public static int twice(int n) { return n < 10 ? n * 2 : 0; }
                    public static int half(int n) { return n / 2; }
                }
            """,
            "mail/pom.xml": pom("mail"),
            "mail/src/main/java/mail/Mail.java": "package mail;\npublic class Mail {}\n",
            "app/pom.xml": pom("app", "shop:prices:1", "shop:mail:1", "junit:junit:4.13.2"),
            test: """
                package app;

                import static org.junit.Assert.assertEquals;

                import org.junit.Test;
                import prices.Prices;

                public class CartTest {
                    @Test public void half() { assertEquals(1, Prices.half(2)); }
                    @Test public void twice() { assertEquals(42, Prices.twice(21)); }
                }
            """,
        }
    )
    project.timeout = 1200  # every run starts Maven
    command = [need("mvn"), "--batch-mode", "--quiet", "test"]
    run = export(project, *([f"{test}::CartTest::twice"] if how == "test" else ["--", *command]))
    assert paths(run) == ["app/pom.xml", test, "pom.xml", "prices/pom.xml", source]
    assert not any(word in own for own in run.files.values() for word in ("mail", "half"))
    assert run.report["resolves_dependencies"]
    alone = Alone(project, run)
    assert "expected:<42> but was:<0>" in alone.run().stdout
    assert alone.passes_with(source, "n < 10 ? n * 2 : 0", "n * 2")


PROGRAMS = {
    "a.py": (
        "python3 a.py",
        '"""A."""\ndef f():\n    if 1: pass\n    for _ in [1]:\n        pass\ndef g(): "G."\nf()\n',
    ),
    "a.mjs": ("node a.mjs", '"use strict"\nfunction f() {}\nfunction g() {}\nf()\n'),
    "a.sh": ("sh a.sh", "#!/bin/sh\nf() { :; }\ng() { :; }\nf\n"),
    "a.c": ("gcc a.c && ./a.out", "int main() { return 0; }\nvoid g() {}\n"),
    "a.rb": ("ruby a.rb", "def f\n  1\nend\ndef g\n  2\nend\nf\n"),
    "a.R": ("Rscript a.R", "f <- function() { 1 }\ng <- function() { 2 }\nf()\n"),
    "a.go": ("go run a.go", "package main\nfunc main() {}\nfunc g() {}\n"),
    "a.rs": ("rustc a.rs && ./a", "fn main() {}\nfn g() {}\nconst fn h() {}\n"),
    "A.java": (
        "java A.java",
        "class A { public static void main(String[] a) {} A() { super(); } }",
    ),
}


@pytest.mark.parametrize(
    "name",
    [
        n if n.endswith((".py", ".mjs", ".sh")) else pytest.param(n, marks=pytest.mark.heavy)
        for n in PROGRAMS
    ],
)
def test_marks_tell_the_function_that_ran_from_the_last_one(tmp_path, name):
    command, code = PROGRAMS[name]
    need(command.split()[0])
    file, folder = parse(name, Source.original(code.encode())), tmp_path / "é marks"
    folder.mkdir()
    (tmp_path / name).write_bytes(marked(file, f"{folder}/").text)
    subprocess.run(command, shell=True, cwd=tmp_path, check=True, capture_output=True)
    ran = [region for n, region in enumerate(regions(file)) if (folder / str(n)).exists()]
    last = max(regions(file), key=lambda region: region.start_byte)
    assert {*ran} == {*regions(file)} - {last} and len(ran) >= 1
