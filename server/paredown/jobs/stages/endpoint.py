"""One question to an OpenAI-compatible endpoint. No redirect is followed, so the token stays."""

import asyncio
import time

import httpx
import msgspec
from msgspec import Struct

from paredown.core import jsontext
from paredown.core.errors import Cancelled
from paredown.core.plan import Cancel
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


def ask(url: str, token: str, question: object, seconds: float, cancel: Cancel) -> list[str]:
    """The texts of the reply. `seconds` is for all of it, since a reply may trickle in for ever."""

    async def supervised() -> list[str]:
        answer, deadline = (
            asyncio.create_task(_post(url, token, question)),
            time.monotonic() + seconds,
        )
        while not (await asyncio.wait([answer], timeout=POLL_SECONDS))[0]:
            if cancel():
                raise Cancelled
            if time.monotonic() > deadline:
                raise NoAnswer(f"no reply within {seconds:g} s")
        return answer.result()

    try:
        return asyncio.run(supervised())
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise NoAnswer(type(error).__name__) from None
    except msgspec.DecodeError:
        raise NoAnswer("the reply is no chat completion") from None


async def _post(url: str, token: str, question: object) -> list[str]:
    base, body = httpx.URL(url), b""
    address = base.copy_with(path=f"{base.path.rstrip('/')}/chat/completions")
    headers = {"Content-Type": "application/json"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    async with (
        # No proxy of the environment gets to see the code or the token.
        httpx.AsyncClient(transport=httpx.AsyncHTTPTransport(), timeout=None) as client,
        client.stream(
            "POST", address, content=jsontext.encode(question), headers=headers
        ) as response,
    ):
        if response.status_code != httpx.codes.OK:
            raise NoAnswer(f"HTTP status {response.status_code}")
        async for chunk in response.aiter_bytes():
            if len(body := body + chunk) > _LARGEST_REPLY:
                break
    return [choice.message.content for choice in jsontext.decode(body, _Reply).choices]
