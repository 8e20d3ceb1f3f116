"""Reads the server-sent events of a chat completion."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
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
    calling: bool = False  # part of a tool call came with it
    # Only the last delta has these, so a call that was cut short is never seen.
    finish_reason: str = ""
    calls: tuple[ToolCall, ...] = ()


def read_deltas(read: Callable[[int], bytes]) -> Iterator[Delta]:
    """Raises `BrokenStream` unless a `finish_reason` comes, the only proof that a reply is whole."""
    calls: dict[object, ToolCall] = {}
    for line in _lines(read):
        field, _, value = line.partition(b":")
        if field == b"error":
            raise BrokenStream("it reported an error in mid-reply; see its log")
        if field != b"data" or not value.strip():
            continue
        if value.strip() == b"[DONE]":
            break
        try:
            delta = _delta(json.loads(value), calls)
        except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
            raise BrokenStream("its stream is not a chat completion") from None
        yield delta
        if delta.finish_reason:
            return
    raise BrokenStream("its reply ended early")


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
    fragments = delta.get("tool_calls") or ()
    for fragment in fragments:
        _add_fragment(fragment, calls)
    reason = "" + (choice.get("finish_reason") or "")
    text = "" + (delta.get("content") or "")
    return Delta(text, bool(fragments), reason, tuple(calls.values()) if reason else ())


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
