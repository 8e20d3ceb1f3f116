"""From a captured block to the signals that hearing needs."""

import functools
from dataclasses import replace

from heedful.audio.card import Captured, Reference
from heedful.audio.echo.cleaned import Cleaned
from heedful.audio.echo.subtraction import Subtraction
from heedful.audio.echo.suppressor import load_suppressor
from heedful.audio.echo.trust import Settling, Trust
from heedful.config.echo import EchoSettings


class FrontEnd:
    def __init__(self, settings: EchoSettings) -> None:
        self._subtraction = Subtraction(settings)
        self._suppressor = load_suppressor()
        self._trust = Trust()
        self._settling = Settling()
        self._auto = settings.canceller == "auto"

    @functools.cached_property
    def _behind_a_chip(self) -> Subtraction:
        return Subtraction(EchoSettings("aec3"))

    def process(self, captured: Captured, reference: Reference) -> Cleaned:
        # What a board's chip leaves is distortion, which no filter can follow but AEC3 suppresses.
        # That also cuts into the user's words, so those are taken as the chip gave them.
        behind_a_chip = self._auto and reference == "none"
        subtraction = self._behind_a_chip if behind_a_chip else self._subtraction
        microphone, cancelled = subtraction.process(captured, reference)
        if cancelled is None:
            return Cleaned(microphone, self._suppressor.rest(microphone), None)
        linear, gated, near_voice = self._suppressor.clean(cancelled)
        cleaned = Cleaned(microphone if behind_a_chip else linear, gated, near_voice)
        doubted = self._trust.doubts(captured, cleaned)
        like_echo = reference == "software" and self._settling.may_be_echo(captured, cleaned)
        return replace(cleaned, doubted=doubted, like_echo=like_echo) if doubted or like_echo else cleaned
