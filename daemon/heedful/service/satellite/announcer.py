"""Says Home Assistant's text in the speaker's own voice, and plays its recordings, as replies."""

import asyncio
import logging
import time
from contextlib import closing

import numpy as np

from heedful.config.settings import Settings
from heedful.conversation.exchange import Announcement, Question
from heedful.conversation.heard import Word
from heedful.errors import HeedfulError
from heedful.languages import in_force, say
from heedful.service.client import checked_text
from heedful.service.live import Live
from heedful.service.satellite.taps import Taps
from heedful.speaking.speech import Speech

log = logging.getLogger(__name__)

MAX_CLIP_S = 120.0
POLL_S = 0.05
_FETCH_S = 30.0


class Announcer:
    def __init__(self, live: Live, taps: Taps, settings: Settings) -> None:
        self._live = live
        self._taps = taps
        self._settings = settings
        self._turn = asyncio.Lock()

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
                    await asyncio.sleep(POLL_S)
                reply = live.speaker.state.reply
                while reply and (now := live.speaker.state.reply) and now.id == reply.id:
                    await asyncio.sleep(POLL_S)
            except HeedfulError as error:
                log.warning("Home Assistant's announcement was not made: %s", error)
                return False
            finally:
                self._taps.clips.clear()
        return True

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
