"""Runs the whole daemon against the simulated room, faster than real time."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Literal

from heedful.audio.files import write_audio
from heedful.audio.mixer import volume_gain
from heedful.audio.room import Acoustics, RoomCard
from heedful.audio.samples import RATE, Samples, resample, silence
from heedful.config.settings import Settings
from heedful.conversation.events import CardChanged, Event, Pressed, Recite, Set, Silence
from heedful.conversation.exchange import Preferences
from heedful.conversation.notes import Note
from heedful.languages import DEFAULT
from heedful.languages.speech import sentences_to_time
from heedful.media.jukebox import Jukebox
from heedful.replies.responder import open_responder
from heedful.service.engines import Engines
from heedful.service.scheduler import Costs, Scheduler
from heedful.service.speaker import POLL_S, Speaker
from heedful.store.history import read_history_json
from heedful.system_clock import SystemClock

_CALIBRATION = "The quick brown fox jumps over the lazy dog, and then it runs home."


@dataclass(frozen=True, eq=False)
class Caller:
    """What the daemon would have heard of the call behind a scene's reply."""

    call: Samples
    earlier: Samples | None = None  # talk before it, about as loud


@dataclass(frozen=True, eq=False)
class Stage:
    """A scene made ready to run."""

    duration_s: float
    acoustics: Acoustics = field(default_factory=Acoustics)
    sounds: Samples = field(default_factory=lambda: silence(0))  # all but the echo, at the microphone
    reply: str = ""
    user_level_db: float | None = None
    seed: int = 0
    volume: int = Preferences.volume
    buttons: tuple[tuple[float, float], ...] = ()  # when, and for how long
    cues: tuple[tuple[float, Event], ...] = ()  # as if from the control socket
    caller: Caller | None = None


@dataclass(frozen=True, eq=False)
class Result:
    speaker: Samples
    microphone: Samples
    notes: list[Note]
    history: list[dict[str, Any]]
    levels: list[list[float]]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        write_audio(folder / "speaker.wav", self.speaker)
        write_audio(folder / "microphone.wav", self.microphone)
        lines = (json.dumps(note.as_json(), ensure_ascii=False) + "\n" for note in self.notes)
        (folder / "events.jsonl").write_text("".join(lines), encoding="utf-8")
        (folder / "levels.json").write_text(json.dumps(self.levels))
        history = json.dumps(self.history, ensure_ascii=False, indent=2)
        (folder / "history.json").write_text(history + "\n", encoding="utf-8")


class SceneClock:
    def __init__(self, card: RoomCard) -> None:
        self._card = card
        self._start = SystemClock().now()

    def now(self) -> datetime:
        return self._start + timedelta(seconds=self._card.now())

    def monotonic(self) -> float:
        return self._card.now()

    def boot_id(self) -> str:
        return "replay"

    def synchronised(self) -> bool:
        return True


class Run:
    """One scene under way, with a fresh conversation and an empty store."""

    def __init__(
        self,
        settings: Settings,
        engines: Engines,
        stage: Stage,
        card: RoomCard,
        costs: Costs,
        state: Path,
        jukebox: Jukebox | None = None,
    ) -> None:
        self.card = card
        self.notes: list[Note] = []
        self.scheduler = Scheduler(costs)
        self._stage = stage
        self._state = state
        self._responder = open_responder(settings, state, SceneClock(card), jukebox=jukebox)
        self.speaker = Speaker(settings, engines, card, self._responder, self.scheduler, jukebox)
        self.speaker.listeners.append(self.notes.append)
        # As on the panel, a push acts at once, and also turns the mute over if it lasts.
        long_s = settings.panel.long_press_s
        holds = sorted(at + long_s for at, held in stage.buttons if held >= long_s)
        cues = [*stage.cues, *((at, Pressed()) for at, _ in stage.buttons)]
        cues += [(at, Set(muted=number % 2 == 0)) for number, at in enumerate(holds)]
        self._cues = sorted(cues, key=lambda cue: cue[0])
        self._next_poll = POLL_S
        card.open(self.speaker.mixer)
        for event in [*self._responder.poll(), CardChanged(None), Set(volume=stage.volume)]:
            self.speaker.handle(event)
        if stage.reply:
            self.recite(stage.reply)

    def recite(self, text: str) -> None:
        stage, caller = self._stage, self._stage.caller
        voice: Literal["alone", "rivalled"] | None = None
        if caller and not self.speaker.state.voice.known:
            self.speaker.voices.know(caller.call, caller.earlier)
            voice = "alone" if caller.earlier is None else "rivalled"
        self.speaker.handle(Recite(text, stage.user_level_db, voice))

    def advance(self) -> None:
        """One block of the scene."""
        speaker = self.speaker
        events = speaker.capture()
        now = self.card.now()
        while (result := self.scheduler.next_event(now)) is not None:
            speaker.handle(result)
        while self._cues and self._cues[0][0] <= now:
            events.append(self._cues.pop(0)[1])
        for event in events:
            speaker.handle(event)
        if now >= self._next_poll:
            self._next_poll += POLL_S
            speaker.poller.tick()

    def finish(self) -> Result:
        # A reply that the scene's end cuts is stored as far as it was heard, but nothing stopped it.
        self.speaker.listeners[:] = [self._note_the_end]
        self.speaker.handle(Silence("shutdown"))
        self.scheduler.drain("reply")
        self._responder.close()
        notes = sorted(self.notes, key=lambda note: note.t)
        return Result(
            self.card.speaker,
            self.card.microphone,
            notes,
            read_history_json(self._state),
            self.speaker.levels(),
        )

    def _note_the_end(self, note: Note) -> None:
        if note.type == "stopped":
            self.notes.append(Note(self.card.now(), "scene_ended", note.fields))


def _calibration(language: str) -> str:
    return _CALIBRATION if language == DEFAULT else sentences_to_time(language)[-1]


class Replayer:
    """Loaded models, ready for any number of scenes."""

    def __init__(self, settings: Settings, engines: Engines) -> None:
        self.settings = settings
        self.engines = engines
        speech = engines.voice.speak(_calibration(settings.language))
        self._calibration = resample(speech.audio, speech.rate, RATE)

    def card(self, stage: Stage, record: bool = True) -> RoomCard:
        played = self._calibration * volume_gain(stage.volume)
        return RoomCard(
            stage.acoustics, stage.sounds, played, stage.seed, self.settings.audio.buffer_ms, record=record
        )

    def run(
        self, stage: Stage, costs: Costs | None = None, watch: Callable[[Run], bool | None] | None = None
    ) -> Result:
        """`watch` is called after every block, and ends the scene early by returning True."""
        with tempfile.TemporaryDirectory(prefix="heedful-replay-") as state:
            run = Run(self.settings, self.engines, stage, self.card(stage), costs or Costs(), Path(state))
            while run.card.now() < stage.duration_s:
                run.advance()
                if watch and watch(run):
                    break
            return run.finish()
