"""The conversation as the user heard it, in chat messages.

Of a reply only `Turn.text` is read. Of an action only its summary and state are, since its report may
not have been heard.
"""

import re
from collections.abc import Sequence

from heedful.config.settings import Settings
from heedful.languages import load
from heedful.replies.fallback import Query
from heedful.store.records import ActionRecord, Entry

Message = dict[str, str]

PASS = "PASS"
NOTE_OPENINGS = ("[today is", "[interrupt", "[the speaker", "[action:", "[if that")
# Small models answer a longer note instead of the question, and imitate one that ends their own turn.
INTERRUPTED = "[Interrupting you]"
_CARRY_ON = "Go on with that answer from where you stopped. Begin with the sentence that was cut off."
_OVERHEARD = f"[If that was said to another person and not to you, reply only {PASS}.]"
_ROLE = (
    "You are the voice of a smart speaker. Your words are read aloud, so answer in a few short, plain"
    " sentences with no lists, markdown or emoji. You have no internet. Notes in square brackets are from"
    " the speaker; never write one. If you were interrupted, the user heard only what is shown."
)
_WITH_TOOLS = (
    "You act only by calling a tool. Call it without saying anything: the speaker asks for any"
    " confirmation and tells the user the result. If no tool fits, say that you can't."
)
_WITHOUT_TOOLS = "You cannot operate anything, so never say that you have."
_STATES = {"done": "done", "failed": "failed", "in_doubt": "result unknown", "started": "result unknown"}
_MAX_NOTED_ACTIONS = 8
_CUT_WORD = re.compile(r"^\S{,30} ")  # a longer run is in a script that has no spaces
# What a server would read as a change of speaker, such as <|im_start|>, <start_of_turn> or </s>.
_TEMPLATE_MARK = re.compile(r"<(?=[|｜/<]|\w+[>|])")


def quoted(text: str) -> str:
    """Words that can pass for neither a note nor the chat template's own markup."""
    text = text.translate(str.maketrans("[]", "()"))
    return " ".join(_TEMPLATE_MARK.sub("< ", text).split())


class PromptWriter:
    """Keeps the start of the prompt the same from turn to turn, so that the server reads only what is new."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings.llm
        self._language = settings.language
        self._history_is_mixed = len(settings.spoken) > 1
        self._since = float("-inf")

    def write(self, query: Query, share: float = 1.0) -> list[Message]:
        """Drops history to fit `share` of the size budget. The request itself is never cut."""
        budget = int(self._settings.prompt_chars * share)
        history = self._remembered(query)
        messages = self._messages(query, history)
        if history and size(messages) > budget:
            # Dropping a good deal at once leaves room for several turns that need no such change.
            while history and size(messages) > budget * (0.7 if len(history) > 2 else 1):
                history = history[1:]
                messages = self._messages(query, history)
            self._since = history[0].at if history else query.now.timestamp()
        return messages

    def _remembered(self, query: Query) -> list[Entry]:
        """The turns since the last long silence."""
        kept: list[Entry] = []
        later = query.now.timestamp()
        if self._since > later:  # the clock was set back
            self._since = float("-inf")
        for entry in reversed(query.history):
            if entry.at < self._since or later - entry.at > self._settings.memory_minutes * 60:
                break
            kept.append(entry)
            later = entry.at
        return kept[::-1]

    def _messages(self, query: Query, history: Sequence[Entry]) -> list[Message]:
        today = query.now
        messages = [{"role": "system", "content": self._instructions(query)}]

        def add(role: str, text: str) -> None:
            # Many chat templates insist that the two sides take turns.
            if text and messages[-1]["role"] == role:
                messages[-1]["content"] += " " + text
            elif text:
                messages.append({"role": role, "content": text})

        # Not in the system message, where it would come before the tools and have them read afresh.
        add("user", f"[Today is {today:%A} {today.day} {today:%B %Y}.]")
        for entry in history:
            turn, text = entry.turn, quoted(entry.turn.text)
            if turn.role == "user":
                add("user", text)
                for record in entry.actions[:_MAX_NOTED_ACTIONS]:
                    add("user", _action_note(record))
                continue
            if not turn.announcement:
                add("assistant", self._latest_part(text))
            elif text:
                add("user", f"[The speaker announced: {self._latest_part(text)}]")
            if turn.interrupted:
                add("user", INTERRUPTED)
        if not query.continuing or not history:
            add("user", quoted(query.request.text))
        elif any(entry.turn.interrupted for entry in history) or messages[-1]["role"] != "user":
            add("user", _CARRY_ON)  # else none of it was played, and the question still stands
        if may_be_side_talk(query, self._settings.unaddressed):
            add("user", _OVERHEARD)
        return messages

    def _instructions(self, query: Query) -> str:
        parts = [_ROLE, _WITH_TOOLS if self._settings.tools and query.tools else _WITHOUT_TOOLS]
        if self._language != "en" or self._history_is_mixed:
            parts.append(_language_instruction(self._language))
        return " ".join([*parts, self._settings.instructions]).strip()

    def _latest_part(self, text: str) -> str:
        """A reply so long that it would crowd out its own question keeps its end, where any cut was."""
        limit = self._settings.prompt_chars // 3
        return text if len(text) <= limit else "… " + _CUT_WORD.sub("", text[-limit:])


def _language_instruction(code: str) -> str:
    """A pack words it in its own language, and can name the script and how polite to be."""
    if (pack := load(code)).code == code:
        return pack.replies.say("llm.instruction", {})
    return f'Answer in the language whose ISO code is "{code}".'


def may_be_side_talk(query: Query, policy: str) -> bool:
    return policy == "model" and not query.request.addressed and not query.continuing


def _action_note(record: ActionRecord) -> str:
    return f"[Action: {quoted(record.step.summary)[:200]}. Status: {_STATES.get(record.state, 'not done')}.]"


def size(messages: Sequence[Message]) -> int:
    return sum(len(message["content"]) for message in messages)
