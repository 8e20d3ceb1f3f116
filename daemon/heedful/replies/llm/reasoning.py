"""Keeps a model's reasoning and machine talk out of its speech, wherever the chunks are cut."""

import re

from heedful.replies.llm.prompt import NOTE_OPENINGS

_NAMES = ("think", "thinking", "thought", "reasoning", "scratchpad", "tool_call", "tool_response")
_SPANS = {
    **{f"<{name}>": f"</{name}>" for name in _NAMES},
    **dict.fromkeys(NOTE_OPENINGS, "]"),  # small models copy the notes in their prompt
    "[think]": "[/think]",
    "<|channel|>analysis": "<|end|>",
    "<|channel>": "<channel|>",
    "<|tool_call_start|>": "<|tool_call_end|>",
}
_STRAYS = (
    *(end for end in _SPANS.values() if end != "]"),
    "<|start|>assistant",
    "<|channel|>final",
    "<|message|>",
    "<|im_start|>",
    "<|im_end|>",
    "<|eot_id|>",
    "<|endoftext|>",
    "<end_of_turn>",
)
_MARKS = (*_SPANS, *_STRAYS)
_LONGEST = max(map(len, _MARKS))
_FLAGS = re.IGNORECASE | re.ASCII
_MARK = re.compile("|".join(map(re.escape, _MARKS)), _FLAGS)


class ReasoningFilter:
    def __init__(self) -> None:
        self._held = ""
        self._until: str | None = None  # the mark that ends the span we are in

    def feed(self, chunk: str) -> str:
        text, spoken = self._held + chunk, ""
        while found := re.search(re.escape(self._until), text, _FLAGS) if self._until else _MARK.search(text):
            if self._until:
                self._until = None
            else:
                spoken += text[: found.start()]
                self._until = _SPANS.get(found[0].lower())
            text = text[found.end() :]
        settled = _start_of_possible_mark(text)
        self._held = text[settled:]
        return spoken if self._until else spoken + text[:settled]

    def finish(self) -> str:
        return "" if self._until else self._held


def _start_of_possible_mark(text: str) -> int:
    for start in range(max(0, len(text) - _LONGEST), len(text)):
        if text[start] in "<[" and any(mark.startswith(text[start:].lower()) for mark in _MARKS):
            return start
    return len(text)
