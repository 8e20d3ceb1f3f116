"""Skills as tools. A call only ever becomes a plan, so the executor's confirmations apply to it."""

from collections.abc import Sequence
from typing import Any

from heedful.replies.fallback import Tool
from heedful.replies.llm.stream import ToolCall
from heedful.replies.plan import Plan
from heedful.unicode import read_json

MAX_CALLS = 6


def offered(tools: Sequence[Tool]) -> list[dict[str, Any]]:
    return [
        {
            "type": "function",
            "function": {"name": tool.name, "description": tool.description, "parameters": tool.parameters},
        }
        for tool in tools
    ]


def plans_for(calls: Sequence[ToolCall], tools: Sequence[Tool]) -> list[Plan] | None:
    """None if any call is unusable: doing half of what was meant is worse than doing nothing."""
    by_name = {tool.name: tool for tool in tools}
    wanted: list[tuple[str, dict[str, Any]]] = []
    for call in calls:
        try:
            arguments = read_json(call.arguments.strip() or "{}")
        except (ValueError, RecursionError):
            return None
        if call.name not in by_name or not isinstance(arguments, dict):
            return None
        if (call.name, arguments) not in wanted:  # small models repeat themselves
            wanted.append((call.name, arguments))
    if len(wanted) > MAX_CALLS:
        return None
    return [by_name[name].plan(arguments) for name, arguments in wanted]
