"""Each manifest is cut as if every run held, so what stays is what the guard keeps."""

import json
from functools import partial

import pytest

from paredown.core.version import Version
from paredown.manifests.ecosystems import InstalledPackage
from paredown.manifests.moves import EntryCuts
from paredown.manifests.needs import Manifests
from paredown.passes.project.files import Deletions
from paredown.search.search import Search
from tests.passes.project.trees import tree_of
from tests.projects import text

PYTHON = {"app.py": "import yaml\nfrom requests.auth import HTTPBasicAuth  # not flask\n"}
JAVA = {"A.java": "package com.shop;\nimport java.util.List;\nimport com.google.gson.Gson;\n"}

# Lines that start with `-` must go, and the others must stay as they are.
CASES = {
    "pyproject.toml": (
        PYTHON,
        """
         [project]
         name   =  "shop"  # odd spacing
        -readme = "README.md"
         dependencies = [
        -    "flask>=2",  # web
             "PyYAML ; python_version > '3'",
        -    "rich",
         ]
        -[project.optional-dependencies]
        -docs = ["sphinx"]
         [dependency-groups]
         http = ["requests[socks]"]
        -lint = ["ruff", {include-group = "http"}]
        -[tool.pdm.dev-dependencies]
        -test = ["tox"]
         [tool.uv]
        -default-groups = ["lint"]
         [tool.uv.sources]
        -flask = { git = "x" }
         requests.path = "../requests"
        -[tool.black]
        -line-length = 100
        """,
    ),
    "poetry/pyproject.toml": (
        {"poetry/app.py": "import requests\n"},
        """
         [tool.poetry]
         name = "shop"
         [tool.poetry.dependencies]
         python = "^3.11"
        -flask = "^2"
         requests = { version = "^2", extras = ["socks"] }
        -[tool.poetry.dependencies.rich]
        -version = "*"
        -[tool.poetry.group.dev.dependencies]
        -black = "*"
        """,
    ),
    "requirements.txt": (
        PYTHON,
        """
         # pinned
         --index-url https://example.invalid/simple
        -flask==2.0 \\
        -    --hash=sha256:00
         PyYAML==6.0
        --e git+https://example.invalid/x#egg=other
         requests
        """,
    ),
    "Pipfile": (
        PYTHON,
        """
         [packages]
        -flask = "*"
         pyyaml = "*"
        -[dev-packages]
        -black = "*"
         [requires]
         python_version = "3.11"
        """,
    ),
    "package.json": (
        {"a.mjs": "import pad from 'left-pad';\nconst x = require('@scope/x/deep');\n"},
        """
         {
         \t"name": "shop",
        -\t"scripts": {"lint": "eslint ."},
        -\t"workspaces": ["packages/*"],
         \t"dependencies": {
        -\t\t"@scope/y": "1",
         \t\t"@scope/x": "1",
        -\t\t"lodash": "4",
         \t\t"left-pad": "1"
         \t},
        -\t"devDependencies": {"eslint": "9"},
        -\t"overrides": {"semver": "7"},
         \t"type": "module"
         }
        """,
    ),
    "composer.json": (
        {"a.php": "<?php\nuse Symfony\\Component\\Console\\Application;\n"},
        """
         {
        -  "require-dev": {"phpunit/phpunit": "^10"},
           "require": {
        -    "symfony/yaml": "^7",
             "symfony/console": "^7"
           }
         }
        """,
    ),
    "Gemfile": (
        {"a.rb": "require 'rack/utils'\nNokogiri::XML('')\n"},
        """
         source "https://example.invalid"
        -gem "rails", "~> 7"
         gem "rack"
        -group :test do
        -  gem "rspec"
        -end
         group :xml do
           gem 'nokogiri'
        -  gem 'ox'
         end
        """,
    ),
    "Cargo.toml": (
        {"src/lib.rs": "fn f() { serde_json::json!(1); }\n"},
        """
         [package]
         name = "shop"
        -[workspace.dependencies]
        -log = "0.4"
         [dependencies]
        -rand.workspace = true
         serde-json = "1"
        -[target.'cfg(unix)'.dev-dependencies]
        -libc = "0.2"
        """,
    ),
    "go.mod": (
        {"a.go": 'package a\nimport "example.com/used/sub"\n'},
        """
         module example.com/shop
         go 1.21
         require (
        -\texample.com/use v1.0.0 // indirect
         \texample.com/used v1.0.0
         )
        -require example.com/other v1.0.0
        -replace example.com/other => ../other
        """,
    ),
    "go.work": (
        {"a/a.go": 'package a\nimport "example.com/b"\n', "b/go.mod": "module example.com/b\n"},
        """
         go 1.21
         use (
         \t./b
        -\t./c
         )
        """,
    ),
    "pom.xml": (
        JAVA,
        """
         <project>
           <artifactId>shop</artifactId>
        -  <modules><module>web</module></modules>
        -  <properties>
        -    <a>1</a>
        -  </properties>
           <dependencies>
        -    <dependency><groupId>com.google</groupId><artifactId>guava</artifactId></dependency>
             <dependency>
               <groupId>com.google.code.gson</groupId>
               <artifactId>gson</artifactId>
             </dependency>
           </dependencies>
        -  <build><plugins><plugin><artifactId>x</artifactId></plugin></plugins></build>
         </project>
        """,
    ),
    "build.gradle": (
        JAVA,
        """
        -plugins { id 'java' }
        -repositories {
        -    maven { url "https://example.invalid/}" }
        -}
        -version = '1.0' // {
         dependencies {
             implementation 'com.google.code.gson:gson:2.10'
        -    implementation group: 'org.slf4j',
        -        name: 'slf4j-api'
        -    runtimeOnly('a:b:1') {
        -        transitive = false
        -    }
         }
        """,
    ),
    "build.gradle.kts": (
        JAVA,
        """
        -plugins {
        -    kotlin("jvm") version "1.9.0"
        -}
         dependencies {
        -    testImplementation(kotlin("test"))
             implementation(libs.gson)
        -    implementation(project(":web"))
         }
        """,
    ),
    "Shop.csproj": (
        {"A.cs": "using System;\nusing Newtonsoft.Json.Linq;\n"},
        """
         <Project Sdk="Microsoft.NET.Sdk">
        -  <PropertyGroup><Nullable>enable</Nullable></PropertyGroup>
           <ItemGroup>
        -    <PackageReference Include="Serilog" Version="3" />
             <PackageReference Include="Newtonsoft.Json" Version="13" />
        -    <ProjectReference Include="..\\Web\\Web.csproj" />
           </ItemGroup>
         </Project>
        """,
    ),
    "Directory.Build.props": (
        {"a/A.cs": "using Xunit;\n"},
        """
         <Project>
        -  <Import Project="other.props" />
           <ItemGroup>
             <PackageReference Include="xunit" />
        -    <PackageReference Include="xunit.runner.visualstudio" />
           </ItemGroup>
         </Project>
        """,
    ),
}


def cut(files, holds=lambda texts: True, moves=EntryCuts, **known):
    tree = tree_of({p: t if isinstance(t, bytes) else t.encode() for p, t in files.items()})
    manifests = Manifests(tree, **known)

    def texts(version):
        return {path: tree.source(version, path).text for path in tree.paths(version)}

    search = Search(Version(), partial(moves, manifests, ()), tree.size)
    return texts(search.settled(lambda version: holds(texts(version))))


def test_no_run_is_spent_on_the_module_that_holds_the_failure():
    pom = "<project><modules>{}<module>app</module></modules></project>"
    files = {"pom.xml": pom.format("<module>b</module>"), "app/pom.xml": "<project/>"}
    assert cut(files, vital=["app/A.java"])["pom.xml"].decode() == pom.format("")


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize("path", CASES)
def test_entries_go_and_the_rest_stays_as_it_was(path, save):
    code, marked = CASES[path]
    lines = text(marked).splitlines(keepends=True)
    before = save("".join(line[1:] for line in lines))
    after = save("".join(line[1:] for line in lines if line[0] == " "))
    assert cut({**code, path: before})[path].decode() == after


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("settings.gradle", "include 'a', 'b', 'c'\ninclude 'd'\n", "include 'b'\n"),
        ("settings.gradle.kts", 'include(":a", ":b")\ninclude(":d")\n', 'include(":b")\n'),
        ("gradle.properties", "a=1\nb=2\n", "b=2\n"),
        ("build.gradle", "plugins {\n  id 'a'\n  id 'b'\n}\n", "plugins {\n  id 'b'\n}\n"),
        ("Cargo.toml", '[workspace]\nmembers = ["a", "b"]\n', '[workspace]\nmembers = ["b"]\n'),
        ("package.json", '{"scripts": {"a": "1", "b": "2"}}', '{"scripts": {"b": "2"}}'),
    ],
)
def test_runs_decide_about_the_other_entries(path, before, after):
    def needs_b(texts):
        return any(b in texts[path] for b in (b"b'", b'b"', b"b="))

    assert cut({path: before}, needs_b)[path].decode() == after


def test_the_test_script_stays_with_the_scripts_and_tools_that_it_names():
    scripts = {"build:js": "tsc", "test": "run-s build:* && mocha"}
    tools = {"tsc": "5", "mocha": "11"}
    before = {"scripts": {"lint": "eslint", **scripts}, "devDependencies": {"eslint": "9", **tools}}
    after = cut({"a.js": "f();\n", "package.json": json.dumps(before)})["package.json"]
    assert json.loads(after) == {"scripts": scripts, "devDependencies": tools}


def test_an_include_stays_while_it_leads_to_something_imported():
    files = {
        **PYTHON,
        "requirements.txt": "-r deps/base.txt\n-r deps/web.txt\n".encode("utf-16"),
        "deps/base.txt": "rich\n-r ../requirements.txt\nrequests\n",
        "deps/web.txt": "flask\n",
    }
    result = cut(files)
    assert result["requirements.txt"].decode("utf-16") == "-r deps/base.txt\n"
    assert b"requests\n" in result["deps/base.txt"]
    assert b"rich" not in result["deps/base.txt"] + result["deps/web.txt"]


def test_what_is_installed_tells_which_package_a_module_comes_from():
    packages = {
        "odd_name": InstalledPackage(frozenset({"shiny"})),
        "big": InstalledPackage(brings=frozenset({"part"})),
    }
    files = {"a.py": "import shiny, part\n", "requirements.txt": "Odd-Name\nbig\nother\npytest\n"}
    result = cut(
        files,
        command=["python", "-m", "pytest"],
        installed=lambda ecosystem, folder, name: packages.get(name, InstalledPackage()),
    )
    assert result["requirements.txt"] == b"Odd-Name\nbig\npytest\n"


def test_a_manifest_is_deleted_only_once_nothing_needs_it():
    files = {
        "package.json": '{"workspaces": ["packages/*"]}',
        "packages/app/package.json": '{"name": "app", "dependencies": {"lib": "*"}}',
        "packages/app/a.js": "require('lib');",
        "packages/lib/package.json": '{"name": "lib"}',
        "packages/other/package.json": '{"name": "other", "dependencies": {"lib": "*"}}',
        "packages/other/a.js": "require('lib');",
        "package-lock.json": "{}",
    }

    def deletions(manifests, kept, version):
        return Deletions(
            manifests.tree, files.keys() - {"packages/app/a.js"}, manifests.spared, version
        )

    assert [*cut(files, moves=deletions)] == [
        "package.json",
        "packages/app/a.js",
        "packages/app/package.json",
        "packages/lib/package.json",
    ]


def test_a_lock_file_or_a_broken_manifest_is_left_as_it_is():
    files = {"package-lock.json": b'{"dependencies": {"a": {}}}', "package.json": b'{"scripts": {'}
    assert cut(files) == files
