"""One question to an OpenAI-compatible endpoint. No redirect is followed, so the token stays."""

import contextlib
import http.client
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from paredown.core.errors import Cancelled
from paredown.sandbox.processes import POLL_SECONDS

_LARGEST_REPLY = 2**20


class NoAnswer(Exception):
    """Its words are our own, never the server's."""


class _Message(Struct):
    content: str


class _Choice(Struct):
    message: _Message


class _Reply(Struct):
    choices: list[_Choice]


def ask(
    url: str, token: str, question: object, seconds: float, stop: Callable[[], bool]
) -> list[str]:
    parts = urlsplit(url)
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    connection = kind(parts.netloc, timeout=seconds)
    path = f"{parts.path.rstrip('/')}/chat/completions" + f"?{parts.query}" * bool(parts.query)
    answer, deadline = Future[list[str]](), time.monotonic() + seconds

    def post() -> None:
        try:
            answer.set_result(_post(connection, path, token, question))
        except NoAnswer as error:
            answer.set_exception(error)
        except (OSError, ValueError, http.client.HTTPException, RecursionError) as error:
            answer.set_exception(NoAnswer(type(error).__name__))

    threading.Thread(target=post, daemon=True).start()
    try:
        while not wait([answer], POLL_SECONDS).done:  # a reply may trickle in for ever
            if stop():
                raise Cancelled
            if time.monotonic() > deadline:
                raise NoAnswer(f"no reply within {seconds:g} s")
        return answer.result()
    finally:
        with contextlib.suppress(OSError, AttributeError):
            connection.sock.shutdown(socket.SHUT_RDWR)


def _post(connection: http.client.HTTPConnection, path: str, token: str, body: object) -> list[str]:
    headers = {"Content-Type": "application/json"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    with contextlib.closing(connection):
        connection.request("POST", path, msgspec.json.encode(body), headers)
        response = connection.getresponse()
        if response.status != http.HTTPStatus.OK:
            raise NoAnswer(f"HTTP status {response.status}")
        try:
            reply = msgspec.json.decode(response.read(_LARGEST_REPLY), type=_Reply)
        except msgspec.DecodeError:
            raise NoAnswer("the reply is no chat completion") from None
    return [choice.message.content for choice in reply.choices]
