"""Which values are blanked, in which spellings, and which are left alone."""

import base64
import json
import os
from urllib.parse import quote

import pytest

from paredown.core.errors import ParedownError
from paredown.jobs.privacy.credentials import (
    holds_credentials,
    is_named_like_credentials,
    secrets_of,
)
from paredown.jobs.privacy.secrets import Secrets, check_revealed, fits

TOKEN = "tk-9fQ2mX7vLp4Rw8Zs1Yb6Nc3Hd5Jg0Ke"
ODD = "p\"a\\ß w'0&d"
LINES = "Zmlyc3QgbGluZQ1\nc2Vjb25kIGxpbmU2\nQw9=="
ENVIRONMENT = {
    "API_TOKEN": TOKEN,
    "DB_PASSWORD": ODD,
    "SIGNING_KEY": LINES,
    "MAIL_PASS": "swordfish",
    "DATABASE_URL": "postgres://shop:n0t%40home@db.internal/shop",
    "CONNECTION": "Server=db;Password=gr33n-tea;Timeout=30",
    "ACME": "Xk29dLq8Vt41Zp",
    "PATH": "/opt/a1b2c3d4e5f6/bin:/usr/bin",
    "HOME": "/home/somebody",
    "PWD": "/home/somebody/shop",
    "LANG": "en_US.UTF-8",
    "TERM": "xterm-256color",
    "GITHUB_SHA": "5f54a24" + "0c" * 16 + "1",
    "BUILD_SOURCEVERSION": "5f54a24" + "0c" * 16 + "1",
    "SSH_AUTH_SOCK": "/tmp/ssh-Ab3dE6gH9jK2/agent.7",
    "TOKEN_FILE": "token.txt",
    "TOKENIZERS_PARALLELISM": "false",
    "AUTH_MODE": "strict",
    "SORT_KEY": "created",
    "POSTGRES_PASSWORD": "postgres",
    "STAGE": "production",
}


@pytest.fixture
def secrets(monkeypatch):
    monkeypatch.setattr(os, "environ", ENVIRONMENT)
    return Secrets({"GIVEN": "plum-and-pear", "LC_ALL": "de_DE.UTF-8", "APP_ENV": "staging"})


@pytest.mark.parametrize(
    ("printed", "blanked"),
    [
        (f"Authorization: Bearer {TOKEN}", "Authorization: Bearer <env:API_TOKEN>"),
        (f"'{TOKEN[:5]}...{TOKEN[-4:]}'", "'<env:API_TOKEN[0:5]>...<env:API_TOKEN[30:34]>'"),
        (f"…{TOKEN[10:15]}…", "…<env:API_TOKEN[10:15]>…"),
        (f"'[9 chars]{TOKEN[-6:]}'", "'[9 chars]<env:API_TOKEN[28:34]>'"),
        (f"starts with {TOKEN[:8]}!", "starts with <env:API_TOKEN[0:8]>!"),
        (TOKEN.upper(), "<env:API_TOKEN:upper>"),
        (repr(ODD), "'<env:DB_PASSWORD:repr>'"),
        (repr(ODD.encode()), "b'<env:DB_PASSWORD:bytes>'"),
        (json.dumps(ODD), '"<env:DB_PASSWORD:json>"'),
        (json.dumps(json.dumps(ODD)), '"\\"<env:DB_PASSWORD:json-twice>\\""'),
        (f"?p={quote(ODD, safe='')}", "?p=<env:DB_PASSWORD:url>"),
        (
            "Basic " + base64.b64encode(b"me:swordfish").decode(),
            "Basic bWU6<env:MAIL_PASS:base64-0>",
        ),
        (
            "Basic " + base64.b64encode(b"you:swordfish").decode(),
            "Basic eW91On<env:MAIL_PASS:base64-1>A==",
        ),
        (repr(LINES), "'<env:SIGNING_KEY:repr>'"),
        (
            "".join(f"E  - {line}\n" for line in LINES.split()),
            "E  - <env:SIGNING_KEY[0:15]>\nE  - <env:SIGNING_KEY[16:32]>\n"
            "E  - <env:SIGNING_KEY[33:38]>\n",
        ),
        ("wrong: 'a\\nswordfish'", "wrong: 'a\\n<env:MAIL_PASS>'"),
        ("refused n0t@home", "refused <env:DATABASE_URL:password>"),
        (
            ENVIRONMENT["DATABASE_URL"],
            "postgres://shop:<env:DATABASE_URL:password:url>@db.internal/shop",
        ),
        ("login with gr33n-tea", "login with <env:CONNECTION:Password>"),
        ("Xk29dLq8Vt41Zp", "<env:ACME>"),
        ("'plum-and-pear' or 'plum-a...'", "'<env:GIVEN>' or '<env:GIVEN[0:6]>...'"),
    ],
)
def test_a_secret_is_blanked_in_any_spelling_and_can_be_put_back(secrets, printed, blanked):
    assert secrets.conceal(printed) == blanked
    assert secrets.reveal(blanked) == printed


def test_what_is_harmless_stays(secrets):
    said = [
        *list(ENVIRONMENT.values())[7:],
        *("de_DE.UTF-8 on staging", "no swordfishes, no sword", "plum-and-apple", "db.internal"),
    ]
    assert secrets.conceal(said) == said


def test_code_loses_only_what_is_past_doubt(secrets):
    code = f"login('swordfish', 'plum-and-pear', '{TOKEN[:9]}', '{TOKEN}')"
    assert secrets.conceal_in_code(code) == code.replace(TOKEN, "<env:API_TOKEN>")
    assert (secrets.stand_in(code.encode()), secrets.stand_in(b"swordfish")) == (True, False)


@pytest.mark.parametrize(
    ("blanked", "text", "expected"),
    [
        ("no [x] for <env:A>?", "no [x] for dummy?", True),
        ("no [x] for <env:A>?", "no x for dummy!", False),
        ("'<env:A[0:5]>...<env:A[9:14]>' == ''", "'short' == ''", True),
        ("a * b", "a + b", False),
    ],
)
def test_a_blank_fits_any_text(blanked, text, expected):
    assert fits(blanked, text) is expected


def test_a_command_is_not_run_with_a_blank(secrets):
    with pytest.raises(ParedownError, match="Pass --env OTHER=VALUE"):
        check_revealed(secrets.reveal(["curl", "<env:API_TOKEN>", "<env:OTHER:url>"]))


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        (
            ".env",
            "DEBUG=true\nHOST=db1.internal\nexport PAY='b1g-spender'\nPASS=two words # ours\n",
            {"PASS": "two words", "PAY": "b1g-spender"},
        ),
        (
            "local.json",
            '{"db": {"user": "me2you22", "apiKey": "k\\"12345"}}',
            {"apiKey": 'k"12345'},
        ),
        ("local.yml", "url: redis://:s3same-st@cache\n", {"password": "s3same-st"}),
        ("settings.xml", "<id>repo</id><password>m4ven-pw</password>", {"password": "m4ven-pw"}),
        ("local.py", "TOKEN = load(x1)\nSECRET = 'qu1et-one'\n", {"SECRET": "qu1et-one"}),
        (".netrc", "machine h login me password n3t-rc\n", {"password": "n3t-rc"}),
        (".pgpass", "h:5432:db:me:pg-p4ss\n", {"password": "pg-p4ss"}),
        ("deploy.txt", f"{TOKEN}\n", {"token": TOKEN}),
    ],
)
def test_the_secrets_of_a_file(path, text, found):
    assert secrets_of(path, text) == found


def test_credentials_are_known_by_their_names():
    credentials = [
        *("a/.env.local", "prod.env", "credentials.json", "conf/secrets.prod.yaml", ".Renviron"),
        *("client_secret_1.json", "service-account.json", ".aws/config", "tls.key", "api_key.txt"),
    ]
    others = ["secrets.py", "credentials_test.go", "tokens.json", "environment.yml", "keys.json"]
    assert list(filter(is_named_like_credentials, credentials + others)) == credentials


@pytest.mark.parametrize(
    ("text", "if_tracked", "if_not"),
    [
        (f'{{"client_secret": "{TOKEN}"}}', True, True),
        (f'{{"token": "{TOKEN}"}}', False, True),
        ('{"password": "hunter2", "js-tokens": "^4.0.0"}', False, False),
    ],
)
def test_credentials_are_known_by_their_contents(text, if_tracked, if_not):
    found = [holds_credentials("data.json", text, is_tracked) for is_tracked in (True, False)]
    assert found == [if_tracked, if_not]
