"""Many turns on one daemon: memory, threads, descriptors and latency must end as they began."""

import os
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import numpy as np
import pytest

from heedful.audio.mixer import volume_gain
from heedful.audio.room import Acoustics, RoomCard
from heedful.audio.samples import BLOCK, RATE, silence
from heedful.bench.replay import Run, Stage
from heedful.bench.speed.on_card import own_daemon
from heedful.bench.speed.process import memory_mb
from heedful.bench.speed.requests import REQUESTS
from heedful.config.settings import Settings
from heedful.service.client import call
from heedful.service.engines import load_engines
from heedful.service.scheduler import Costs
from tests.soak.talking import INTERRUPTS_EVERY, PATIENCE_S, converse

pytestmark = pytest.mark.long

TURNS = int(os.environ.get("HEEDFUL_SOAK_TURNS", "2000"))
MINUTES = float(os.environ.get("HEEDFUL_SOAK_MINUTES", "30"))
TURN_EVERY_S = 24 * 3600 / 2000


@dataclass
class Vitals:
    pid: int
    samples: list = field(default_factory=list)
    waits_s: list = field(default_factory=list)
    stops: int = 0

    def after_turn(self, notes, asked_until):
        """Notes are (time, type)."""
        answered = [t for t, kind in notes if kind == "reply_started" and t > asked_until]
        self.waits_s.append(answered[0] - asked_until if answered else np.inf)
        self.stops += any(kind == "stopped" for _, kind in notes)
        counts = (len(list(Path(f"/proc/{self.pid}/{folder}").iterdir())) for folder in ("task", "fd"))
        self.samples.append((memory_mb(self.pid), *counts))

    def check(self):
        """Compares whole rounds of the requests: those after the first, a warm-up, and the last."""
        rounds = len(self.samples) // len(REQUESTS)
        assert rounds >= 3, "too short to compare its start with its end"
        span = len(REQUESTS) * max(1, rounds // 10)
        first, last = slice(len(REQUESTS), len(REQUESTS) + span), slice(-span, None)
        early, late = (np.median(self.samples[part], axis=0) for part in (first, last))
        early_s, late_s = (median(self.waits_s[part]) for part in (first, last))
        print(
            f"\n{len(self.samples)} turns, {self.waits_s.count(np.inf)} unanswered, {self.stops} stopped; "
            f"memory {early[0]:.1f} -> {late[0]:.1f} MB (peak {memory_mb(self.pid, peak=True):.0f}); "
            f"threads {early[1]:g} -> {late[1]:g}; descriptors {early[2]:g} -> {late[2]:g}; "
            f"median wait {1000 * early_s:.0f} -> {1000 * late_s:.0f} ms"
        )
        assert self.waits_s.count(np.inf) <= 0.1 * len(self.samples)
        assert self.stops >= 0.5 * len(self.samples) / INTERRUPTS_EVERY
        assert late[0] - early[0] < 10
        assert (late[1:] <= early[1:]).all()
        assert late_s <= 1.25 * early_s


class LongLivedRoom(RoomCard):
    """Takes the user's lines as they come, and can skip the idle time between turns."""

    voice = silence(0)

    def read(self):
        captured = super().read()
        part, self.voice = self.voice[:BLOCK], self.voice[BLOCK:]
        captured.microphone[: len(part)] += part
        return captured

    def skip_to(self, t):
        self._captured = max(self._captured, round(t * RATE) // BLOCK * BLOCK)


def test_a_simulated_day(lines):
    requests, interruptions = lines
    card = LongLivedRoom(Acoustics(), silence(0), requests[0].audio * 3 * volume_gain(70), 1, record=False)
    vitals = Vitals(os.getpid())

    def advance(seconds, until=lambda: False):
        deadline = card.now() + seconds
        while card.now() < deadline and not until():
            run.advance()

    def speak(said):
        card.voice = said.audio
        advance(said.duration_s)

    with tempfile.TemporaryDirectory() as state:
        run = Run(Settings(), load_engines(Settings()), Stage(np.inf), card, Costs(), Path(state))
        for turn in range(TURNS):
            card.skip_to(turn * TURN_EVERY_S)
            advance(0.3)
            speak(requests[turn % len(requests)])
            asked_until = card.now()
            run.notes.clear()
            advance(PATIENCE_S, lambda: any(note.type == "reply_started" for note in run.notes))
            if turn % INTERRUPTS_EVERY == 0:
                advance(0.2)
                speak(interruptions[turn // INTERRUPTS_EVERY % 2])
            advance(PATIENCE_S, lambda: not (run.speaker.state.reply or run.speaker.state.utterance))
            advance(0.3)
            vitals.after_turn([(note.t, note.type) for note in run.notes], asked_until)
        print(f"\n{card.now() / 3600:.1f} simulated hours")
        vitals.check()


def end_of_request(notes):
    asker = next((note["utterance"] for note in notes if note["type"] == "request"), None)
    ends = (note["t"] for note in notes if note["type"] == "speech_ended" and note["utterance"] == asker)
    return next(ends, np.inf)


def is_at_rest():
    status = call("status")
    if status["phase"] == "ringing":  # a timer from an earlier turn
        call("stop")
    return status["card"]["output_asleep"]


@pytest.mark.realtime
def test_real_minutes_on_the_virtual_card(card, lines):
    with own_daemon(None) as daemon:
        daemon.wait_until_ready()
        vitals, deadline = Vitals(daemon.process.pid), time.monotonic() + 60 * MINUTES
        while time.monotonic() < deadline:
            notes = converse(card, lines, len(vitals.samples))
            # With the output's thread ended, and the last client's, each count is of the same state.
            daemon.wait_for(is_at_rest, "rest", every_s=0.3)
            time.sleep(0.2)
            vitals.after_turn([(note["t"], note["type"]) for note in notes], end_of_request(notes))
        vitals.check()
