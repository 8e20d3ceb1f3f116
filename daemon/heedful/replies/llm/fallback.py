"""Answers what no skill takes."""

import logging
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from typing import Any, get_args

from heedful.config.settings import Settings
from heedful.conversation.exchange import Fit, Request
from heedful.languages import say
from heedful.network import Link
from heedful.replies.contract import Cancellation
from heedful.replies.fallback import Query, Tool
from heedful.replies.llm.client import ChatClient, ChatFailed, Trouble
from heedful.replies.llm.prompt import PASS, PromptWriter, may_be_side_talk, size
from heedful.replies.llm.reasoning import ReasoningFilter
from heedful.replies.llm.stream import Delta
from heedful.replies.llm.tools import offered, plans_for
from heedful.replies.llm.warm_up import WarmUp
from heedful.replies.plan import Plan

log = logging.getLogger(__name__)

EXPLANATIONS: dict[Trouble, str] = {trouble: say(f"llm.{trouble}") for trouble in get_args(Trouble)}
NO_ANSWER = say("llm.no_answer")
UNUSABLE_CALL = say("llm.unusable_call")
OUT_OF_ROOM = say("llm.out_of_room")

_STALL_S = 10.0
_SLOWEST_TOKEN_S = 0.5  # with `max_tokens`, it gives the deadline of a whole reply
_COLD_S = 5.0  # a server that has been silent this long may be loading its model
_TEMPERATURE = 0.7  # sent none, Ollama uses 1.0, whatever the model's own setting
_CHARS_PER_TOKEN = 12  # generous: a bound for a server that ignores `max_tokens`
_BUDGET_SHARES = (1.0, 0.5, 0.0)

Outputs = Generator[str | Plan, None, None]


class LanguageModel:
    name = "llm"

    def __init__(self, settings: Settings) -> None:
        self._settings = settings.llm
        self._client = ChatClient(settings.llm)
        self._prompts = PromptWriter(settings)
        self._failing = False
        self._warm_up = WarmUp(self._client)

    def prepare(self, tools: Sequence[Tool]) -> None:
        if self._settings.warm_up:
            query = Query(Request("Hello"), (), tools, datetime.now())
            self._warm_up.start(self._fields(query))

    def fit(self, text: str) -> Fit:
        return "open" if any(map(str.isalnum, text)) else "none"

    def close(self) -> None:
        self._warm_up.stop()

    def answer(self, query: Query, cancellation: Cancellation) -> Outputs:
        request = query.request
        unwanted = self._settings.unaddressed == "never" and not request.addressed
        if not query.continuing and (unwanted or self.fit(request.text) == "none"):
            return
        link = Link(self._settings.timeout_s)
        cancellation.on_cancel(link.abort)
        spoke = False
        try:
            with closing(self._reply(query, link)) as outputs:
                for output in outputs:
                    if cancellation.cancelled:
                        return
                    spoke = True
                    yield output
        except ChatFailed as failure:
            if cancellation.cancelled:
                return
            log.warning("LLM server %s: %s", self._settings.address(), failure)
            # People talking nearby are not told again and again.
            if spoke or request.addressed or not self._failing:
                yield "\n" * spoke + say(f"llm.{failure.trouble}")
            self._failing = True
        else:
            self._failing = False

    def _reply(self, query: Query, link: Link) -> Outputs:
        tools = query.tools if self._settings.tools else ()
        reasoning = ReasoningFilter()
        opening = _Opening(may_be_side_talk(query, self._settings.unaddressed))
        room = self._settings.max_tokens * _CHARS_PER_TOKEN
        last = Delta()
        ends = time.monotonic() + self._settings.timeout_s + self._settings.max_tokens * _SLOWEST_TOKEN_S
        with closing(self._deltas(query, link)) as deltas:
            for last in deltas:
                text = opening.feed(reasoning.feed(last.text))
                if opening.passed:
                    return
                if text:
                    yield text
                if text.strip() or last.calling:  # reasoning, blanks and keep-alives earn no more time
                    link.allow(min(self._settings.timeout_s, _STALL_S, ends - time.monotonic()))
                if (room := room - len(last.text)) < 0:
                    last = Delta(finish_reason="length")
                    break
        if text := opening.feed(reasoning.finish(), final=True):
            yield text
        gap = "\n" * opening.spoke
        if last.calls:
            plans = plans_for(last.calls, tools) if last.finish_reason != "length" else None
            yield from plans or ()
            if not plans:
                yield gap + say("llm.unusable_call")
        elif not opening.spoke and not opening.passed and query.request.addressed:
            yield say("llm.no_answer")
        elif opening.spoke and last.finish_reason == "length":
            yield gap + say("llm.out_of_room")

    def _fields(self, query: Query, share: float = 1.0) -> dict[str, Any]:
        fields: dict[str, Any] = {"max_tokens": self._settings.max_tokens, "temperature": _TEMPERATURE}
        fields |= self._settings.options
        if self._settings.tools and query.tools:
            fields["tools"] = offered(query.tools)
        return {**fields, "messages": self._prompts.write(query, share)}

    def _deltas(self, query: Query, link: Link) -> Generator[Delta, None, None]:
        if size(self._prompts.write(replace(query, history=()))) > self._settings.prompt_chars:
            raise ChatFailed("too_long", "the request alone is over llm.prompt_chars")
        for share in _BUDGET_SHARES:
            fields, began, answered = self._fields(query, share), time.monotonic(), False
            try:
                with closing(self._client.stream(link, fields)) as deltas:
                    for delta in deltas:
                        answered = True
                        yield delta
                return
            except ChatFailed as failure:
                waited = time.monotonic() - began >= min(_COLD_S, self._settings.timeout_s / 2)
                if waited and not answered and failure.trouble in ("slow", "cut"):
                    self._warm_up.start(fields)  # or every question would begin the loading anew
                if failure.trouble != "too_long" or not share:
                    raise


class _Opening:
    """Holds back a reply's start until it is known to be words, and not the model's sign for side talk."""

    def __init__(self, may_pass: bool) -> None:
        self._may_pass = may_pass
        self._held = ""
        self.spoke = False
        self.passed = False

    def feed(self, text: str, final: bool = False) -> str:
        if self.spoke:
            return text
        self._held += text
        start = self._held.lstrip(" \n\r\t*\"'[(")
        if not any(map(str.isalnum, start)):
            return ""
        if self._may_pass:
            bare = start.rstrip(" \n.!*\"'])").upper()
            if not final and PASS.startswith(bare):
                return ""
            if bare == PASS or (start.startswith(PASS) and not start[len(PASS)].isalnum()):
                self.passed = True
                return ""
        self.spoke = True
        return self._held.lstrip()
