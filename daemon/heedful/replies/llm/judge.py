"""The model as a second opinion on whether words spoken over a reply ask for the turn."""

import logging
import re
from collections.abc import Callable
from contextlib import closing

from heedful.config.integrations import LlmSettings
from heedful.config.settings import Settings
from heedful.network import Link
from heedful.replies.llm.client import ChatClient, ChatFailed
from heedful.replies.llm.prompt import Message, quoted
from heedful.replies.llm.reasoning import ReasoningFilter

log = logging.getLogger(__name__)

# Every character that differs from the last request is read within the deadline.
_HEARD_CHARS = 120
_WORDS_CHARS = 200
_INSTRUCTIONS = (
    "A speaker is talking and a listener says something. Does the listener want the speaker to stop and"
    " respond? Answer yes for a question, request, correction or objection. Answer no for agreement, a"
    " reaction, or talk to someone else. Answer with one word."
)
_EXAMPLES = (
    ("The bus leaves at ten and", "oh that's handy", "no"),
    ("First boil the water, then", "how much water", "yes"),
    ("Tomorrow in Leeds it will", "I asked about York", "yes"),
    ("Bees dance to show where", "Sam, your dinner is ready", "no"),
)


def _case(heard: str, words: str) -> Message:
    content = f"Speaker: {quoted(heard)[-_HEARD_CHARS:]}\nListener: {quoted(words)[:_WORDS_CHARS]}"
    return {"role": "user", "content": content}


class ModelJudge:
    def __init__(self, settings: LlmSettings) -> None:
        self._timeout_s = settings.judge_timeout_s
        self._client = ChatClient(settings)
        self._preamble = [{"role": "system", "content": _INSTRUCTIONS}]
        for heard, words, answer in _EXAMPLES:
            self._preamble += [_case(heard, words), {"role": "assistant", "content": answer}]

    def __call__(self, heard: str, words: str) -> bool | None:
        """None when the server is late, fails or says neither yes nor no."""
        fields = {"messages": [*self._preamble, _case(heard, words)], "max_tokens": 4, "temperature": 0}
        reasoning, answer = ReasoningFilter(), ""
        try:
            with closing(self._client.stream(Link(self._timeout_s), fields)) as deltas:
                for delta in deltas:
                    answer += reasoning.feed(delta.text) + " " * bool(delta.finish_reason)
                    if word := re.match(r"\W*(\w+)\W", answer):
                        return {"yes": True, "no": False}.get(word[1].lower())
        except ChatFailed as failure:
            log.debug("no opinion from the model judge: %s", failure)
        return None


def load_judge(settings: Settings) -> Callable[[str, str], bool | None] | None:
    return ModelJudge(settings.llm) if settings.llm.judge else None
