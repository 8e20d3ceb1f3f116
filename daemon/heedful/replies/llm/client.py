"""One streamed chat completion at a time."""

import json
import logging
import re
from collections.abc import Generator, Mapping
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPResponse
from io import BufferedReader
from typing import Any, Literal

from heedful.config.integrations import LlmSettings
from heedful.config.secrets import read_secret
from heedful.errors import ConfigError
from heedful.network import Link, Untrusted, describe
from heedful.replies.llm.stream import BrokenStream, Delta, read_deltas

log = logging.getLogger(__name__)

Trouble = Literal["down", "loading", "slow", "cut", "key", "model", "untrusted", "too_long", "refused"]

_CONNECT_S = 3.0
_MAX_ERROR_BYTES = 10_000
# Thinking first would keep the user waiting. One field turns it off in llama.cpp, the other in Ollama.
_NO_REASONING = {"chat_template_kwargs": {"enable_thinking": False}, "reasoning_effort": "none"}
# A server that refuses an optional field mentions it, with this word.
_OPTIONAL_FIELDS = {
    "tools": "tool",
    "chat_template_kwargs": "kwargs",
    "reasoning_effort": "reasoning",
    "temperature": "temperature",
}


class ChatFailed(Exception):
    """The message is for the log, so it omits the server's words: they may quote the prompt or the key."""

    def __init__(self, trouble: Trouble, detail: str) -> None:
        super().__init__(detail)
        self.trouble = trouble


class _Refused(Exception):
    def __init__(self, status: int, body: str) -> None:
        self.status, self.body = status, body.lower()

    def as_failure(self) -> ChatFailed:
        status = f"HTTP {self.status}"
        if self.status in (401, 403):
            return ChatFailed("key", f"{status}; check llm.key_file")
        if self.status in (429, 503):
            if re.search(r"\bload", self.body):
                return ChatFailed("loading", "it is still loading its model")
            return ChatFailed("slow", f"{status}; it is busy")
        if self.status in (502, 504):
            return ChatFailed("down", status)
        if "context" in self.body or self.status == 413:
            return ChatFailed("too_long", "the prompt overflows its context; lower llm.prompt_chars")
        if self.status < 500 and "model" in self.body:
            return ChatFailed("model", f"{status}; check that llm.model names a model it has")
        if self.status in (404, 405) or self.status < 400:
            return ChatFailed("refused", f"{status}; check llm.url, which should end in /v1")
        return ChatFailed("refused", f"{status}; see the server's log")


class ChatClient:
    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings
        self._address = settings.address()
        self._unsupported: set[str] = set()

    def stream(self, link: Link, fields: Mapping[str, Any]) -> Generator[Delta, None, None]:
        """Raises `ChatFailed` unless the reply arrives whole, within the link's deadline."""
        try:
            with closing(self._respond(link, fields)) as response:
                try:
                    yield from read_deltas(response.read1)
                except TimeoutError:
                    raise
                except (BrokenStream, HTTPException, OSError, ValueError) as error:
                    raise ChatFailed(
                        "cut", str(error) if isinstance(error, BrokenStream) else "cut off"
                    ) from None
        except TimeoutError:
            raise ChatFailed("slow", "no answer in time; see llm.timeout_s") from None
        except (HTTPException, OSError) as error:
            raise ChatFailed("cut", describe(error)) from None
        finally:
            link.hang_up()

    def _respond(self, link: Link, fields: Mapping[str, Any]) -> HTTPResponse:
        body = {"model": self._settings.model, "stream": True, **_NO_REASONING, **fields}
        without = set(self._unsupported)
        while True:
            sent = {name: value for name, value in body.items() if name not in without}
            try:
                response = self._post(link, json.dumps(sent).encode())
            except _Refused as refusal:
                blamed = {
                    name for name, word in _OPTIONAL_FIELDS.items() if name in sent and word in refusal.body
                }
                if not blamed or refusal.status not in (400, 422, 500):
                    raise refusal.as_failure() from None
                without |= blamed
            else:
                for name in without - self._unsupported:
                    log.warning("the LLM server or its model refuses `%s`; going on without", name)
                self._unsupported = without
                return response

    def _post(self, link: Link, body: bytes) -> HTTPResponse:
        headers = self._headers()
        try:
            link.connect(self._address, self._settings.ca_file, _CONNECT_S)
        except (Untrusted, ConfigError) as error:
            raise ChatFailed("untrusted", str(error)) from None
        except OSError as error:
            raise ChatFailed("down", describe(error)) from None
        connection = HTTPConnection(self._address.host, self._address.port)
        connection.sock = _Socket(link)
        connection.request("POST", self._address.path, body, headers)
        response = connection.getresponse()
        if response.status != 200 or "html" in response.getheader("Content-Type", ""):
            raise _Refused(response.status, response.read(_MAX_ERROR_BYTES).decode(errors="replace"))
        return response

    def _headers(self) -> dict[str, bytes]:
        try:
            key = read_secret("llm.key_file", self._settings.key_file)
        except ConfigError as error:
            raise ChatFailed("key", str(error)) from None
        return {
            "Content-Type": b"application/json",
            "Accept": b"text/event-stream",
            "Connection": b"close",
            **({"Authorization": f"Bearer {key}".encode()} if key else {}),
        }


class _Socket:
    """A link as the socket of `http.client`, whose own has no overall deadline and cannot be aborted."""

    def __init__(self, link: Link) -> None:
        self._link = link

    def makefile(self, mode: str) -> BufferedReader:
        return self._link.reader()

    def sendall(self, data: bytes) -> None:
        self._link.send(data)

    def close(self) -> None:
        """The link's owner hangs up."""
