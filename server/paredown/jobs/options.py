"""The options of a job, whoever gives them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MOST_RUNS = 10_000
Runs = Annotated[int, Meta(ge=1, le=MOST_RUNS)]
Chance = Annotated[float, Meta(gt=0, lt=1)]
Seconds = Annotated[float, Meta(gt=0, le=1e9)]
RunnerName = Literal[
    "pytest",
    "unittest",
    "django",
    "jest",
    "vitest",
    "node",
    "go",
    "cargo",
    "maven",
    "gradle",
    "testthat",
    "bazel",
]


class Options(Struct, frozen=True, kw_only=True, rename="kebab"):
    out: str | None = None
    apply: Literal["add", "replace"] | None = None
    baseline: str = "auto"
    baseline_command: str | None = None
    match: str | None = None
    exit_code: int | None = None
    hang: bool = False
    class_only: bool = False
    language: str | None = None
    runs: Runs | None = None
    need: Runs | None = None
    min_rate: Chance | None = None
    confidence: Chance = 0.95
    whole_job: bool = False
    certify: Chance | None = None
    certify_runs: Runs | None = None
    deeper: bool = False
    nearest_passing: bool = False
    passing: str | None = None
    python: str | None = None
    default_python: str | None = None
    """An editor's choice of interpreter, which yields to the project's `python`."""
    runner: RunnerName | None = None
    env: list[str] = []
    jobs: Annotated[int, Meta(ge=1, le=256)] = 1
    cold: bool = False
    no_cache: bool = False
    timeout: Seconds | None = None
    max_seconds: Seconds | None = None
    max_candidates: Annotated[int, Meta(ge=0)] | None = None
    keep: list[str] = []
    ignore: list[str] = []
    ignore_file: list[str] = []
    sandbox: Literal["bwrap", "docker", "podman"] | None = None
    image: str | None = None
    network: bool = False
    no_write_guard: bool = False
    allow_write: list[str] = []
    cluster: str | None = None
    model_url: str | None = None
    model: str | None = None
    model_timeout: Seconds = 60
    verbose: bool = False

    @property
    def variables(self) -> dict[str, str]:
        return {name: value for name, _, value in (pair.partition("=") for pair in self.env)}


NAMES = frozenset(Options.__struct_encode_fields__)
NOT_FOR_PROJECTS = frozenset(
    {"apply", "out", "cluster", "model-url", "network", "no-write-guard", "allow-write"}
)
"""A repository that was only cloned must not decide where paredown writes or connects."""
