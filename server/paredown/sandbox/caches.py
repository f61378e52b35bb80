"""The folders in which build tools keep what they have compiled or downloaded."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

import platformdirs

_OF_GRADLE = ".tmp build-scan-data caches daemon jdks native notifications workers wrapper"


def tool_caches() -> set[str]:
    """Those that are missing too. Settings, credentials and installed programs are not in them.

    --env has no say, since a project can set that.
    """
    env, home = os.environ, Path.home()
    xdg = Path(env.get("XDG_CACHE_HOME") or home / ".cache")
    cache, go_home = platformdirs.user_cache_path(), platformdirs.user_config_path("go")
    go = dict(re.findall(r"(?m)^(\w+)=(.*)", _text(go_home / "env"))) | dict(env)
    go_path = Path(go.get("GOPATH", "").partition(os.pathsep)[0] or home / "go")
    cargo = Path(env.get("CARGO_HOME") or home / ".cargo")
    jvm_home = _home_of_the_account()
    gradle = Path(env.get("GRADLE_USER_HOME") or jvm_home / ".gradle")
    found = [
        go.get("GOCACHE") or cache / "go-build",
        go.get("GOMODCACHE") or go_path / "pkg" / "mod",
        go_path / "pkg" / "sumdb",
        go_home / "telemetry",
        *(cargo / name for name in ("registry", "git")),
        _maven_repository(jvm_home, env),
        *(folder / ".m2" / "wrapper" for folder in (home, jvm_home)),
        *(gradle / name for name in _OF_GRADLE.split()),
        *(folder / "bazel" for folder in (xdg, jvm_home / ".cache")),
        f"/private/var/tmp/_bazel_{env.get('USER')}",
        cache / "bazelisk",
        env.get("npm_config_cache") or env.get("NPM_CONFIG_CACHE") or home / ".npm",
        env.get("UV_CACHE_DIR") or xdg / "uv",
        env.get("PIP_CACHE_DIR") or cache / "pip",
        env.get("CCACHE_DIR") or cache / "ccache",
    ]
    return {os.path.realpath(folder) for folder in found if os.path.isabs(folder)}


def _home_of_the_account() -> Path:
    """Java goes by this, and not by HOME."""
    import pwd

    try:
        return Path(pwd.getpwuid(os.getuid()).pw_dir)
    except KeyError:
        return Path.home()


def _maven_repository(home: Path, env: Mapping[str, str]) -> str:
    options = f"{env.get('MAVEN_ARGS', '')} {env.get('MAVEN_OPTS', '')}"
    settings = re.sub(r"(?s)<!--.*?-->", "", _text(home / ".m2" / "settings.xml"))
    named = re.search(r"-Dmaven\.repo\.local=(\S+)", options) or re.search(
        r"<localRepository>\s*([^<]*?)\s*<", settings
    )
    return (named[1] if named else "${user.home}/.m2/repository").replace("${user.home}", str(home))


def _text(file: Path) -> str:
    return os.fsdecode(file.read_bytes()) if os.access(file, os.R_OK) else ""
