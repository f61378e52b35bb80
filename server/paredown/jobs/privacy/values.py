"""Which values are secrets, going by their names and their looks."""

import contextlib
import json
import os
import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

SHORTEST = 6
"""A shorter value is more likely a word or a number of a message."""
_SURELY = re.compile(r"TOKEN(?!S|IZ)|SECRET|PASS(?:W|PHRASE|_|$)|_PWD?(?:_|$)|CREDENTIAL|API_?KEY")
_MAYBE = re.compile(
    r"(?:^|_)(?:KEYS?|AUTH|AUTHORIZATION|BEARER|COOKIE|CREDS|DSN|JWT|PAT|PEPPER|PIN|PWD|SALT|SIG"
    r"|SIGNATURE|TOKENS|WEBHOOK)(?:_|$)"
)
_SYSTEM = re.compile(
    r"(?:LC|XDG)_\w+|\w*PATH|\w*HOME|(?:OLD)?PWD|LANG|LANGUAGE|TZ|TERM|TMPDIR|SHELL"
)
_SETTING = re.compile(
    r"(?:^|_)(?:DIR|FILE|ROOT|SOCK|COLORS|USER|USERNAME|LOGNAME|NAME|HOST|HOSTNAME|PORT|REGION|ENV"
    r"|MODE|TYPE|METHOD|BACKEND|LEVEL|ENABLED|TIMEOUT|LENGTH|VERSION|SHA|SHA256|HASH|REF|BRANCH"
    r"|IMAGE)$"
)
_PLACEHOLDER = re.compile(
    r"(?i)password|secret|postgres|changeme|example|default|testing|enabled|disabled|required"
    r"|true|false|none|null|test|admin|root|dummy|undefined|\W+|\$(?:\{.*|(?-i:[A-Z_]+))|<.*>|\{\{.*"
)
_WORD = re.compile(r"[\W_]*(?:[A-Z]?[a-z]{1,13}|[A-Z]{1,13})?[\W_]*")
_PATH = re.compile(r"~?[/\\]|\.\.?[/\\]|[A-Za-z]:[/\\]")
_URL = re.compile(r"[\w+.:-]+://")
_USER = re.compile(r"://([^\s:/@]*)(?::(\S{1,256}?))?@(?![^\s/@]*@)")
_RUN = re.compile(r"[A-Za-z0-9]{10,}|[0-9a-fA-F-]{36}")
_COMMIT = re.compile(r"[0-9a-f]{40}")
_KEY = re.compile(r"""(?<![\w.-])([\w.-]{1,80})(?:["']?[ \t]*(?:=>|:=|[:=]|<-)[ \t]*|>)""")
_VALUE = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|[^\s,;&<"']+""")


def secrets_in(name: str, value: str, is_suspect: bool = False) -> dict[str, str]:
    """The value itself, under "", and the secrets that it holds, such as a URL's password.

    It takes less to make a secret of a value that `is_suspect` for where it was found.
    """
    found = {"": value} if _is_secret(name, value, is_suspect) else {}
    for user, password in _USER.findall(value):
        found |= _if_secret("password", unquote(password)) | _if_secret("login", user)
        found |= _if_secret("password-as-written", password) if "%" in password else {}
    for key, inner in pairs(value, is_a_secrets_name):
        found |= _if_secret(key, inner)
    return found


def pairs(text: str, is_wanted: Callable[[str], object] = bool) -> Iterator[tuple[str, str]]:
    """Names and values, as JSON, TOML, YAML, XML, a query or a connection string has them."""
    at = 0
    while key := _KEY.search(text, at):
        value = _VALUE.match(text, key.end()) if is_wanted(key[1]) else None
        at = (value or key).end()
        if value:
            yield key[1], _unquoted(value[0])


def _unquoted(value: str) -> str:
    if value.startswith('"'):
        with contextlib.suppress(ValueError):
            return str(json.loads(value, strict=False)).strip()
    return value[1:-1].strip() if value[:1] == value[-1:] in "\"'" else value


def is_a_secrets_name(name: str) -> bool:
    name = _normal(name)
    return bool(_SURELY.search(name) or (_MAYBE.search(name) and not _SETTING.search(name)))


def is_harmless(name: str, value: str) -> bool:
    """Such as PATH, LANG and "true", which any message may have."""
    is_plain_setting = _SETTING.search(_normal(name)) and is_a_word(value)
    return bool(_SYSTEM.fullmatch(name) or _PLACEHOLDER.fullmatch(value) or is_plain_setting)


def is_a_word(text: str) -> bool:
    return bool(_WORD.fullmatch(text))


def is_unmistakable(value: str) -> bool:
    """Whether a file that has this text can only have it from the secret."""
    return len(value) >= 2 * SHORTEST and _is_mixed(value)


def looks_random(value: str) -> bool:
    runs = _RUN.findall(value) if len(value) >= 2 * SHORTEST else ()
    return any(_is_mixed(run) or len(re.findall("[a-z][A-Z]", run)) > 4 for run in runs)


def _if_secret(name: str, value: str) -> dict[str, str]:
    return {name: value} if _is_secret(name, value, False) else {}


def _is_secret(name: str, value: str, is_suspect: bool) -> bool:
    if is_harmless(name, value):
        return False
    name = _normal(name)
    if _URL.match(value):  # of one with a password, the rest may be seen
        return not _USER.search(value) and looks_random(value)
    if _PATH.match(value):  # base64 may start with a slash too
        return is_a_secrets_name(name) and looks_random(value) and not os.path.exists(value)
    if _SETTING.search(name):  # PASSWORD_FILE is none, and PASSWORD_ROOT is one
        return bool(_SURELY.search(name)) and _is_mixed(value) and "." not in value
    if _SURELY.search(name):
        return len(value) >= SHORTEST or (len(value) >= 4 and _is_mixed(value))
    if _MAYBE.search(name):
        return len(value) >= SHORTEST and not is_a_word(value)
    if _COMMIT.fullmatch(value):
        return is_suspect
    is_odd = is_suspect and len(value) >= SHORTEST + 2 and _is_mixed(value)
    return "PRIVATE KEY-----" in value or (" " not in value and (is_odd or looks_random(value)))


def _is_mixed(text: str) -> bool:
    return bool(re.search("[0-9]", text) and re.search("[A-Za-z]", text))


def _normal(name: str) -> str:
    """`apiKey` and `api.key` are `API_KEY`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", name).upper()
