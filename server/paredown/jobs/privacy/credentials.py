"""Files of credentials: how they are known, and the secrets in them."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from paredown.jobs.privacy import values
from paredown.languages.registry import language_of

LARGEST = 2**15
_SETTINGS = r"\.(?:jsonc?|toml|ya?ml|ini|cfg|conf|config|properties|xml|txt|csv)"
_NAMES = re.compile(
    r"(?i)\.env(?:rc|[._-].*)?|id_(?:rsa|dsa|ecdsa|ed25519)(?:_[^.]*)?"
    r"|.*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|ovpn|secrets?|token|tfstate)"
    r"|[._]netrc|\.(?:pypirc|pgpass|git-credentials|htpasswd|my\.cnf|s3cfg|boto|Renviron|flaskenv)"
    r"|\.(?:dev\.vars|vault-token|dockercfg)|kubeconfig|terraform\.tfvars"
    r"|(?:.*[._-])?(?:credentials|creds|secrets?|api[_-]?keys?|service[_-]?account(?:[_-]?key)?)"
    rf"(?:(?:[._-].*)?{_SETTINGS})?"
)
_FOLDERS = re.compile(r"/\.(?:(?:ssh|aws|gnupg|kube|secrets)/|docker/config\.json$)")
_EXAMPLE = re.compile(r"(?i)[._-](?:example|sample|template|dist)(?:\.\w+)?$")
_MAY_HOLD_SETTINGS = re.compile(
    rf"(?:{_SETTINGS}|\.tfvars)$|^\.?[^.]+$|settings|config|local|secret|key|cred|env|token|passw"
)
_KEYS = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\[rn])+(?:[\w+/=]{16}|Proc-Type|Version)"
    r"|:_auth(?:Token)?\s*=\s*[^\s$]"
)
_TOKENS = re.compile(
    r"gh[pousr]_\w{36}|github_pat_\w{22}|glpat-[\w-]{20}|xox[bpa]-\d{8}|sk_live_\w{16}"
    r"|AKIA[A-Z0-9]{16}(?<!EXAMPLE)"
)
_ONLY_IN_CREDENTIALS = re.compile(r"(?i)client.?secret|secret.?access.?key|private.?key")
_LINE = re.compile(r"""(?m)^[ \t]*(?:export )?([\w.-]+)[ \t]*[:=][ \t]*([^\s"'].*)""")
_NETRC = re.compile(r"\b(password)[ \t]+([^\s=:]\S*)")
_PGPASS = re.compile(r"(?m)^(?:[^\s:]+:){4}(\S+)\r?$")
_PRIVATE_KEY = re.compile(r"PRIVATE KEY[A-Z ]*-----\s+([\w+/=\s]+)")


@cache
def is_named_like_credentials(path: str) -> bool:
    return bool(_NAMES.fullmatch(path.rpartition("/")[2]) or _FOLDERS.search(f"/{path}"))


def may_hold_settings(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    is_likely = _MAY_HOLD_SETTINGS.search(name) or is_named_like_credentials(path)
    return bool(is_likely) and not _EXAMPLE.search(name)


def holds_credentials(path: str, text: str, is_tracked: bool) -> bool:
    """Test data has made-up passwords and tokens, so it takes more to condemn a tracked file."""
    if _KEYS.search(text):
        return True
    if is_code(path) or not may_hold_settings(path):
        return False
    is_telling = _ONLY_IN_CREDENTIALS.search if is_tracked else values.is_a_secrets_name
    return bool(_TOKENS.search(text)) or any(
        values.is_unmistakable(value) and "" in values.secrets_in(key, value)
        for key, value in values.pairs(text, is_telling)
    )


def secrets_of(path: str, text: str) -> dict[str, str]:
    """By their keys, which are numbered where they repeat."""
    is_suspect, found = is_named_like_credentials(path), dict[str, str]()
    for key, value in dict.fromkeys(_entries(path, text)):
        for part, secret in values.secrets_in(key, value, is_suspect).items():
            if secret not in found and (part or is_suspect or values.is_a_secrets_name(key)):
                found[secret] = "value" if values.looks_random(key) else part or key
    named: dict[str, str] = {}
    for number, (secret, key) in enumerate(found.items(), 1):
        named[f"{key}#{number}" if key in named else key] = secret
    return named


def is_code(path: str) -> bool:
    language = language_of(path)
    return bool(language.grammar) and not language.is_data


def _entries(path: str, text: str) -> Iterator[tuple[str, str]]:
    pairs = chain(values.pairs(text), values.pairs(text, values.is_a_secrets_name))
    if is_code(path):  # what is not quoted there is a name, or a call
        quoted = set(re.findall(r"""(?<=["'])[^"'\n]+(?=["'])""", text))
        yield from ((key, value) for key, value in pairs if value in quoted)
        return
    if path.endswith("pgpass"):
        yield from (("password", password) for password in _PGPASS.findall(text))
        return
    yield from ((key, rest.partition(" #")[0].strip()) for key, rest in _LINE.findall(text))
    yield from pairs
    yield from (("private-key", body.strip()) for body in _PRIVATE_KEY.findall(text))
    yield from (("token", token) for token in _TOKENS.findall(text))
    if path.endswith("netrc"):
        yield from _NETRC.findall(text)
    if re.fullmatch(r"[^\s=]+=*|\w+://\S+", word := text.strip()):  # the file is the value
        yield "token" if values.looks_random(word) else path.rpartition("/")[2], word
