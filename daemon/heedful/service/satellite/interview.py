"""Home Assistant's questions, and what may become of their answers.

An answer can only be sent as sound. For `ask_question` Home Assistant just writes it down. For
`start_conversation` it hands the words to an agent, which acts at once and has no dry run.
"""

import asyncio
import itertools
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from heedful.audio.samples import Samples, to_pcm16
from heedful.config.settings import Settings
from heedful.conversation.exchange import Question, Request, Turn
from heedful.conversation.notes import Note
from heedful.languages import in_force, load, say
from heedful.languages.language import Verdict
from heedful.service.live import Live
from heedful.service.satellite.announcer import POLL_S, Announcer
from heedful.service.satellite.messages import pb
from heedful.service.satellite.taps import Taps

log = logging.getLogger(__name__)

_RUN_S = 60.0  # of silence from Home Assistant
_SORTING_S = 10.0  # for which the reply thread waits to learn whose words they are
_LEAD_S = 0.3
_ECHO_SHARE = 0.7
_CHUNK_BYTES = 2048

Send = Callable[[Any], None]


@dataclass(frozen=True)
class Answer:
    request: Request
    audio: Samples
    is_command: bool  # of one of the speaker's own skills
    may_be_echo: bool  # it began over the question, with no wake word
    _stays: "Future[bool]" = field(default_factory=Future)

    def settle(self, stays_here: bool) -> None:
        """The first call counts. Words that stay here are served as any spoken request is."""
        if not self._stays.done():
            self._stays.set_result(stays_here)

    def wait_until_settled(self) -> bool:
        with suppress(TimeoutError):
            return self._stays.result(_SORTING_S)
        return False


def repeats(answer: str, question: str) -> bool:
    """By letters, since an echo is heard badly: "any one, the" for "anyone there"."""
    heard, asked = ("".join(filter(str.isalnum, text.casefold())) for text in (answer, question))
    runs = SequenceMatcher(None, heard, asked, autojunk=False).get_matching_blocks()
    return sum(run.size for run in runs if run.size >= min(3, len(heard))) >= _ECHO_SHARE * len(heard)


class Interview:
    def __init__(self, live: Live, taps: Taps, announcer: Announcer, settings: Settings) -> None:
        self._live = live
        self._taps = taps
        self._announcer = announcer
        self._settings = settings
        self._language = load(settings.language)
        self._numbers = itertools.count(1)
        self._run: asyncio.Queue[Any] | None = None  # Home Assistant's messages about an answer
        self._began = self._ended = 0.0  # the last request, on the capture clock
        self._called = False  # the wake word led it
        self._heard = ""
        self._declined: Answer | None = None
        live.subscribe(self._on_note)

    def on_run_message(self, message: Any) -> None:
        if self._run:
            self._run.put_nowait(message)

    async def announce(self, text: str, address: str, asks: bool, send: Send) -> None:
        """Home Assistant waits for `AnnounceFinished`, and after a question for a run, whatever happens."""
        while asks:
            answer = await self._ask(text, address)
            send(pb.VoiceAssistantAnnounceFinished(success=True))
            try:
                text, asks = await self._deliver(answer, send)
            finally:
                if answer:
                    answer.settle(stays_here=False)
            if not text:
                return
        send(pb.VoiceAssistantAnnounceFinished(success=await self._announcer.say(text, address)))

    async def _ask(self, text: str, address: str = "") -> Answer | None:
        """An echo can be misheard as any words at all, so an early answer must be given twice."""
        answer = await self._listen(text, address)
        if answer and answer.may_be_echo:
            answer.settle(stays_here=False)
            answer = await self._listen(text, address)
            if answer and answer.may_be_echo and repeats(answer.request.text, text):
                answer.settle(stays_here=False)
                return None
        return answer

    async def _listen(self, text: str, address: str) -> Answer | None:
        answers: list[Answer] = []

        def take(request: Request, is_command: bool) -> bool:
            if is_command and self._called:
                return False
            early = request.standing == "early" and not self._called
            answers.append(answer := Answer(request, self._last_words(), is_command, early))
            return not answer.wait_until_settled()

        # Any answer may permit something, so "yes … no, wait" is heard to its end.
        question = Question(f"satellite.{next(self._numbers)}", consent=True)
        self._taps.questions[question.id] = take
        self._declined = None
        try:
            said = await self._announcer.say(text, address, question)
            while said and not answers and self._is_listening():
                await asyncio.sleep(POLL_S)
        finally:
            self._taps.questions.pop(question.id, None)
        return answers[0] if answers else self._declined

    def _last_words(self) -> Samples:
        return self._live.speaker.tape.read(self._began - _LEAD_S, self._ended)

    def _is_listening(self) -> bool:
        return self._live.status().phase in ("waiting", "listening", "thinking", "speaking")

    def _on_note(self, note: Note) -> None:
        if note.type in ("speech_started", "woke"):
            self._began, self._called = note.t, note.type == "woke"
            self._heard = ""
        elif note.type == "partial" and self._taps.questions:
            self._heard = note.fields["text"]
        elif note.type == "request":
            self._ended = note.t
        elif note.type == "turn_dropped" and note.fields["meaning"] == "stop" and self._heard:
            self._ended, request = note.t, Request(self._heard)
            # "No thanks" closes a question as "stop" does, but it is an answer as well.
            if self._verdict(request) == "no":
                self._declined = Answer(request, self._last_words(), False, False)

    async def _deliver(self, answer: Answer | None, send: Send) -> tuple[str, bool]:
        """Gives any reply, and whether that asks something."""
        self._run = run = asyncio.Queue[Any]()
        reply, asks, has_agent = "", False, True
        send(pb.VoiceAssistantRequest(start=True))
        try:
            while True:
                message = await asyncio.wait_for(run.get(), _RUN_S)
                if isinstance(message, pb.VoiceAssistantResponse):
                    if message.error:
                        break
                    continue
                data = {pair.name: pair.value for pair in message.data}
                match message.event_type:
                    # The two kinds of question look alike until now: only a run with an agent will speak.
                    case pb.VOICE_ASSISTANT_RUN_START:
                        has_agent = "url" in data
                    # No sooner: a run that is aborted before it has begun leaves the automation waiting.
                    case pb.VOICE_ASSISTANT_STT_START:
                        passes = answer and await self._passes(answer, has_agent)
                        _stream(answer.audio if answer and passes else None, send)
                    case pb.VOICE_ASSISTANT_INTENT_END:
                        asks = data.get("continue_conversation") == "1"
                    case pb.VOICE_ASSISTANT_TTS_START:
                        reply = data.get("text", "")
                    case pb.VOICE_ASSISTANT_ERROR:
                        log.warning("Home Assistant could not use the answer: %.60r", data.get("code"))
                    case pb.VOICE_ASSISTANT_RUN_END:
                        break
        except TimeoutError:
            log.warning("Home Assistant has not taken the answer to its question")
            _stream(None, send)
        finally:
            self._run = None
        return reply, asks

    async def _passes(self, answer: Answer, has_agent: bool) -> bool:
        """Whether its sound may go to Home Assistant. A command is served here instead."""
        request = answer.request
        verdict = self._verdict(request)
        stays_here = has_agent and verdict in ("other", "no_but") and await self._is_command(answer)
        answer.settle(stays_here)
        if stays_here:
            return False
        await self._remember(request)
        if not has_agent or verdict in ("no", "stop", "later"):
            return True
        if verdict == "yes" and request.standing == "clear":
            return True
        is_chat = verdict == "other" and not self._language.house.is_for_the_house(request.text)
        return (is_chat and self._settings.satellite.trust_agent) or await self._is_confirmed(request.text)

    async def _is_command(self, answer: Answer) -> bool:
        if answer.is_command or not self._settings.home_assistant.url:
            return answer.is_command
        from heedful.replies.home_assistant.fallback import HomeAssistant

        with in_force(self._settings.language):
            return await asyncio.to_thread(HomeAssistant(self._settings).matches, answer.request.text)

    async def _is_confirmed(self, words: str) -> bool:
        with in_force(self._settings.language):
            question = say("home.tell_question", words=words.strip(" .,!?。，！？"))
            refused, unclear = say("talk.okay"), say("confirm.no_clear_yes")
        if not (consent := await self._ask(question)):
            return False
        consent.settle(stays_here=False)
        await self._remember(consent.request)
        verdict = self._verdict(consent.request)
        if verdict == "yes" and consent.request.standing == "clear":
            return True
        await self._announcer.say(refused if verdict in ("no", "no_but", "stop", "later") else unclear, "")
        return False

    def _verdict(self, request: Request) -> Verdict:
        return self._language.read_answer(self._language.spelling.tokenise(request.text), "")

    async def _remember(self, request: Request) -> None:
        await asyncio.to_thread(self._live.store.history.add, Turn("user", request.text), time.time())


def _stream(audio: Samples | None, send: Send) -> None:
    if audio is None:
        send(pb.VoiceAssistantRequest(start=False))
        return
    data = to_pcm16(audio).tobytes()
    for at in range(0, len(data), _CHUNK_BYTES):
        send(pb.VoiceAssistantAudio(data=data[at : at + _CHUNK_BYTES]))
    send(pb.VoiceAssistantAudio(end=True))
