"""Home Assistant's announcements and questions. Text is spoken in the speaker's own voice."""

import asyncio
import itertools
import logging
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from heedful.audio.samples import Samples, to_pcm16
from heedful.config.settings import Settings
from heedful.conversation.exchange import Announcement, Question, Request, Turn
from heedful.conversation.heard import Word
from heedful.conversation.notes import Note
from heedful.errors import HeedfulError
from heedful.languages import in_force, say
from heedful.service.client import checked_text
from heedful.service.live import Live
from heedful.service.satellite.messages import pb
from heedful.service.satellite.taps import Taps
from heedful.speaking.speech import Speech

log = logging.getLogger(__name__)

MAX_CLIP_S = 120.0
_FETCH_S = 30.0
_RUN_S = 60.0
_POLL_S = 0.05
_LEAD_S = 0.3
_ECHO_SHARE = 0.7
_CHUNK_BYTES = 2048

Send = Callable[[Any], None]


@dataclass(frozen=True)
class _Answer:
    audio: Samples
    is_echo: bool  # it began over the question and has its words, so it may be the speaker's own voice


def repeats(answer: str, question: str) -> bool:
    """By letters, since an echo is heard badly: "any one, the" for "anyone there"."""
    heard, asked = ("".join(filter(str.isalnum, text.casefold())) for text in (answer, question))
    runs = SequenceMatcher(None, heard, asked, autojunk=False).get_matching_blocks()
    return sum(run.size for run in runs if run.size >= min(3, len(heard))) >= _ECHO_SHARE * len(heard)


class Announcer:
    def __init__(self, live: Live, taps: Taps, settings: Settings) -> None:
        self._live = live
        self._taps = taps
        self._settings = settings
        self._turn = asyncio.Lock()
        self._numbers = itertools.count(1)
        self._run: asyncio.Queue[Any] | None = None  # Home Assistant's messages about an answer
        self._began = self._ended = 0.0  # the last request, on the capture clock
        self._called = False  # the wake word led it
        live.subscribe(self._on_note)

    def on_run_message(self, message: Any) -> None:
        if self._run:
            self._run.put_nowait(message)

    async def announce(self, text: str, address: str, asks: bool, send: Send) -> None:
        """Home Assistant waits for `AnnounceFinished`, and after a question for a run, whatever happens."""
        while asks:
            answer = await self._ask(text, address)
            if answer and answer.is_echo:
                answer = await self._ask(text, address)
            send(pb.VoiceAssistantAnnounceFinished(success=True))
            text, asks = await self._send_answer(
                answer.audio if answer and not answer.is_echo else None, send
            )
            if not text:
                return
        send(pb.VoiceAssistantAnnounceFinished(success=await self.say(text, address)))

    async def _ask(self, text: str, address: str) -> _Answer | None:
        answers: list[_Answer] = []

        def take(request: Request, is_command: bool) -> bool:
            if is_command and self._called:
                return False
            audio = self._live.speaker.tape.read(self._began - _LEAD_S, self._ended)
            is_echo = request.standing == "early" and repeats(request.text, text)
            if not is_echo:
                self._live.store.history.add(Turn("user", request.text), time.time())
            answers.append(_Answer(audio, is_echo))
            return True

        question = Question(f"satellite.{next(self._numbers)}")
        self._taps.questions[question.id] = take
        try:
            said = await self.say(text, address, question)
            while said and not answers and self._is_listening():
                await asyncio.sleep(_POLL_S)
        finally:
            self._taps.questions.pop(question.id, None)
        return answers[0] if answers else None

    async def say(self, text: str, address: str, question: Question | None = None) -> bool:
        """Returns when it has ended or been cut. False if it could not be said now."""
        live = self._live
        async with self._turn:
            try:
                # Words wait for the end of quiet hours. A question or a sound would be stale by then.
                if live.status().quiet and (question or not text.strip()):
                    return False
                if not text.strip():
                    with in_force(self._settings.language):
                        text = say("announce.clip")
                    self._taps.clips[text] = await asyncio.to_thread(self._fetch, address, text)
                live.announce(announcement := Announcement(checked_text(text), question=question))
                while live.is_waiting(announcement):
                    if live.status().quiet or live.status().fault:
                        return False
                    await asyncio.sleep(_POLL_S)
                reply = live.speaker.state.reply
                while reply and (now := live.speaker.state.reply) and now.id == reply.id:
                    await asyncio.sleep(_POLL_S)
            except HeedfulError as error:
                log.warning("Home Assistant's announcement was not made: %s", error)
                return False
            finally:
                self._taps.clips.clear()
        return True

    def _is_listening(self) -> bool:
        return self._live.status().phase in ("waiting", "listening", "thinking", "speaking")

    def _on_note(self, note: Note) -> None:
        if note.type in ("speech_started", "woke"):
            self._began, self._called = note.t, note.type == "woke"
        elif note.type == "request":
            self._ended = note.t

    async def _send_answer(self, audio: Samples | None, send: Send) -> tuple[str, bool]:
        """As sound, since the API takes no text. Gives any reply, and whether that asks something."""
        self._run = run = asyncio.Queue[Any]()
        reply, asks = "", False
        send(pb.VoiceAssistantRequest(start=True))
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_RUN_S):
                    while True:
                        message = await run.get()
                        if isinstance(message, pb.VoiceAssistantResponse):
                            if message.error:
                                break
                            continue
                        data = {pair.name: pair.value for pair in message.data}
                        # No sooner: a run that is aborted before it has begun leaves the automation waiting.
                        if message.event_type == pb.VOICE_ASSISTANT_STT_START:
                            _stream(audio, send)
                        elif message.event_type == pb.VOICE_ASSISTANT_INTENT_END:
                            asks = data.get("continue_conversation") == "1"
                        elif message.event_type == pb.VOICE_ASSISTANT_TTS_START:
                            reply = data.get("text", "")
                        elif message.event_type == pb.VOICE_ASSISTANT_ERROR:
                            log.warning("Home Assistant could not use the answer: %.60r", data.get("code"))
                        elif message.event_type == pb.VOICE_ASSISTANT_RUN_END:
                            break
        finally:
            self._run = None
        return reply, asks

    def _fetch(self, address: str, text: str) -> Speech:
        from heedful.media.decoding import Listener, decode
        from heedful.media.track import Unplayable

        deadline, parts, rate = time.monotonic() + _FETCH_S, [], 1
        listener = Listener(wanted=lambda: time.monotonic() < deadline)
        try:
            with closing(
                decode(address, ca_file=self._settings.home_assistant.ca_file, listener=listener)
            ) as sound:
                for frames, rate in sound:
                    parts.append(frames.mean(axis=1))
                    if sum(map(len, parts)) > MAX_CLIP_S * rate:
                        raise Unplayable(f"it is longer than the limit of {MAX_CLIP_S:.0f} s")
            if not parts:
                raise Unplayable("it holds no sound")
        except Unplayable as error:
            raise HeedfulError(f"its sound cannot be played: {error}") from error
        audio, words = np.concatenate(parts), text.split()
        each_s = len(audio) / rate / len(words)
        return Speech(
            audio, rate, tuple(Word(word, n * each_s, (n + 1) * each_s) for n, word in enumerate(words))
        )


def _stream(audio: Samples | None, send: Send) -> None:
    if audio is None:
        send(pb.VoiceAssistantRequest(start=False))
        return
    data = to_pcm16(audio).tobytes()
    for at in range(0, len(data), _CHUNK_BYTES):
        send(pb.VoiceAssistantAudio(data=data[at : at + _CHUNK_BYTES]))
    send(pb.VoiceAssistantAudio(end=True))
