"""Reads a chat completion: server-sent events, or one JSON object from a server that does not stream."""

import codecs
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

MAX_LINE_BYTES = 200_000
MAX_CALL_CHARS = 20_000


class BrokenStream(Exception):
    pass


@dataclass(frozen=True)
class ToolCall:
    name: str = ""
    arguments: str = ""  # JSON, if the model wrote it well


@dataclass(frozen=True)
class Delta:
    text: str = ""
    calling: bool = False  # a tool call grew with it
    # Only the last delta has these, so a call that was cut short is never seen.
    finish_reason: str = ""
    calls: tuple[ToolCall, ...] = ()


def read_deltas(read: Callable[[int], bytes]) -> Iterator[Delta]:
    """Raises `BrokenStream` unless a `finish_reason` comes, the only proof that a reply is whole."""
    calls: dict[object, ToolCall] = {}
    # A server may cut a surrogate pair between two events.
    characters = codecs.getincrementaldecoder("utf-16-le")("ignore")
    try:
        for chunk in _chunks(_lines(read)):
            delta = _delta(chunk, calls)
            yield replace(delta, text=characters.decode(delta.text.encode("utf-16-le", "surrogatepass")))
            if delta.finish_reason:
                return
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
        raise BrokenStream("its stream is not a chat completion") from None
    raise BrokenStream("its reply ended early")


def _chunks(lines: Iterator[bytes]) -> Iterator[Any]:
    for line in lines:
        field, _, value = line.partition(b":")
        if field.startswith(b"{"):
            yield _whole_reply(line, lines)
        elif field == b"error":
            raise BrokenStream("it reported an error in mid-reply; see its log")
        elif field == b"data" and value.strip() == b"[DONE]":
            return
        elif field == b"data" and value.strip():
            yield json.loads(value)


def _whole_reply(body: bytes, lines: Iterator[bytes]) -> Any:
    """In the shape of a stream's last event."""
    for line in lines:
        if len(body := body + line) > MAX_LINE_BYTES:
            raise BrokenStream("it sent an overlong reply")
    reply = json.loads(body)
    for choice in reply.get("choices") or ():
        choice.update(delta=choice["message"], finish_reason=choice.get("finish_reason") or "stop")
    return reply


def _lines(read: Callable[[int], bytes]) -> Iterator[bytes]:
    rest = b""
    while data := read(MAX_LINE_BYTES):
        *lines, rest = (rest + data).replace(b"\r", b"\n").split(b"\n")
        yield from lines
        if len(rest) > MAX_LINE_BYTES:
            raise BrokenStream("it sent an overlong line")
    yield rest


def _delta(chunk: Any, calls: dict[object, ToolCall]) -> Delta:
    if chunk.get("error"):
        raise BrokenStream("it reported an error in mid-reply; see its log")
    choice = (chunk.get("choices") or [{}])[0]
    delta = choice.get("delta") or {}
    known = _substance(calls)
    for fragment in delta.get("tool_calls") or ():
        _add_fragment(fragment, calls)
    reason = "" + (choice.get("finish_reason") or "")
    text = "" + (delta.get("content") or "")
    return Delta(text, _substance(calls) > known, reason, tuple(calls.values()) if reason else ())


def _substance(calls: dict[object, ToolCall]) -> int:
    return sum(len(call.name) + len(call.arguments.strip()) for call in calls.values())


def _add_fragment(fragment: Any, calls: dict[object, ToolCall]) -> None:
    function = fragment.get("function") or {}
    name, arguments = "" + (function.get("name") or ""), function.get("arguments") or ""
    index = fragment.get("index", 0)
    call = calls.get(index, ToolCall())
    if name and call.name and (name != call.name or call.arguments.rstrip().endswith("}")):
        # Some servers send each call whole, all under one index.
        calls[object()], call = calls.pop(index), ToolCall()
    more = arguments if isinstance(arguments, str) else json.dumps(arguments)
    calls[index] = ToolCall(name or call.name, call.arguments + more)
    if sum(len(call.name) + len(call.arguments) + 1 for call in calls.values()) > MAX_CALL_CHARS:
        raise BrokenStream("its tool calls are too long")
