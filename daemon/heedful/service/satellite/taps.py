"""Two taps on the speaker's workers, by which Home Assistant's sounds and questions pass through the same
conversation as any reply, and can be interrupted like one."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from typing import Any, cast

from heedful.conversation.exchange import Output, Prompt, Question, Request
from heedful.replies.contract import OPEN_STRAIN, Cancellation, Responder
from heedful.service.engines import Engines
from heedful.speaking.speech import Speech, Voice


class Taps:
    def __init__(self) -> None:
        self.clips: dict[str, Speech] = {}  # played in the place of these words
        # By id: who is offered the answer, and whether it is a command of the speaker's own. True takes it.
        self.questions: dict[str, Callable[[Request, bool], bool]] = {}

    def on_engines(self, engines: Engines) -> Engines:
        return replace(engines, voice=_Voice(engines.voice, self))

    def on_responder(self, responder: Responder) -> Responder:
        return cast(Responder, _Responder(responder, self))


class _Voice:
    def __init__(self, voice: Voice, taps: Taps) -> None:
        self._voice = voice
        self._clips = taps.clips

    def speak(self, text: str, rate: float = 1.0) -> Speech:
        return self._clips.get(text) or self._voice.speak(text, rate)

    def speak_promptly(self, text: str, rate: float = 1.0) -> Iterator[Speech]:
        clip = self._clips.get(text)
        return iter([clip]) if clip else self._voice.speak_promptly(text, rate)


class _Responder:
    def __init__(self, responder: Responder, taps: Taps) -> None:
        self._responder = responder
        self._questions = taps.questions

    def __getattr__(self, name: str) -> Any:
        return getattr(self._responder, name)

    def respond(self, prompt: Prompt, cancellation: Cancellation) -> Generator[Output, None, None]:
        if isinstance(prompt, Request) and prompt.steers:  # "say that again": the question stays open
            yield from map(Question, list(self._questions))
            yield from self._responder.respond(prompt, cancellation)
        elif not (
            isinstance(prompt, Request)
            and (asker := self._questions.pop(prompt.question or "", None))
            and asker(prompt, self._is_command(prompt.text))
        ):
            yield from self._responder.respond(prompt, cancellation)

    def _is_command(self, text: str) -> bool:
        """One that ends in free words, such as "play some jazz", is never known to be complete."""
        return self._responder.fit(text) == "complete" or self._responder.strain(text).amount < OPEN_STRAIN
