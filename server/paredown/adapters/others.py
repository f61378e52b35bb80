"""The command that runs a test's file, for the runners that have no adapter."""

import os
import shlex
from pathlib import Path, PurePosixPath

from paredown.adapters.javascript.adapter import JavaScriptAdapter
from paredown.adapters.javascript.package import packages_around, runner_of
from paredown.adapters.launch import Launch

_OF_JAVASCRIPT = {
    "ava": "npx ava {}",
    "tap": "npx tap --disable-coverage --allow-empty-coverage {}",
    "tape": "npx tape {}",
    "uvu": "node {}",
    "bun": "bun test ./{}",
    "jasmine": "npx jasmine {}",
    "karma": "npx karma start --single-run",
}
_BY_SUFFIX = (
    ("_spec.rb", "Gemfile", "bundle exec rspec {}"),
    ("_spec.rb", "", "rspec {}"),
    (".rb", "bin/rails", "bin/rails test {}"),
    (".rb", "Gemfile", "bundle exec ruby -Ilib -Itest {}"),
    (".rb", "", "ruby -Ilib -Itest {}"),
    (".php", "vendor/bin/pest", "vendor/bin/pest {}"),
    (".php", "vendor/bin/phpunit", "vendor/bin/phpunit {}"),
    (".php", "", "phpunit {}"),
    (".exs", "mix.exs", "mix test {}"),
    (".dart", "pubspec.yaml", "dart test {}"),
    (".swift", "Package.swift", "swift test"),
    (".scala", "build.sbt", "sbt test"),
    ((".cs", ".fs"), "", "dotnet test"),
    (".bats", "", "bats {}"),
    (".t", "", "prove -l {}"),
    (
        (".c", ".cc", ".cpp", ".cxx"),
        "CMakeLists.txt",
        "sh -c 'cmake -B fresh && cmake --build fresh && cd fresh && ctest --output-on-failure'",
    ),
)
"""With the file that marks the folder in which it is started, if one must."""


def file_job_for(launch: Launch, text: bytes) -> str | None:
    """A whole command line, for the folder where paredown was started."""
    if not (found := _command_for(launch, text)):
        return None
    folder, command = found
    file = shlex.quote(Path(os.path.relpath(launch.file, folder)).as_posix())
    line = f"paredown file {file} -- {command.replace('{}', file)}"
    there = Path(os.path.relpath(folder, launch.directory)).as_posix()
    return line if there == "." else f"cd {shlex.quote(there)} && {line}"


def _command_for(launch: Launch, text: bytes) -> tuple[PurePosixPath, str] | None:
    here = PurePosixPath(launch.directory)
    if launch.file.endswith(JavaScriptAdapter.suffixes):
        home = launch.folder_with("package.json") or here
        if b"Deno.test" in text:
            return home, "deno test --allow-all {}"
        has_script = any("test" in package.table("scripts") for package in packages_around(launch))
        usual = "env CI=true npm test -- {}" if has_script else "node {}"
        return home, _OF_JAVASCRIPT.get(runner_of(launch, text) or "", usual)
    for suffix, sign, command in _BY_SUFFIX:
        if launch.file.endswith(suffix):
            if not sign:
                return here, command
            folders = PurePosixPath(launch.file).parents
            marked = [folder for folder in folders if (launch.root / folder / sign).is_file()]
            if marked:
                return marked[-1 if sign == "CMakeLists.txt" else 0], command
    return None
