"""Fits the music around the conversation, which knows nothing of it: ducking, the order of "stop", commands
with no wake word, an alarm's station, and a word about what would not play."""

import logging
from collections.abc import Callable

from heedful.audio.samples import Samples
from heedful.conversation.events import Event, Frame, Pressed, Silence
from heedful.conversation.exchange import Announcement
from heedful.conversation.notes import Note
from heedful.conversation.state import State
from heedful.hearing.recognisers import for_requests
from heedful.hearing.tape import Tape
from heedful.languages import current, in_force, say, words_of
from heedful.media.feeder import Feeder
from heedful.media.jukebox import Jukebox, Surroundings
from heedful.media.spotter import Phrase, Spotter, command_in
from heedful.service.engines import Engines
from heedful.service.jobs import Job, Runner

log = logging.getLogger(__name__)

STATION_PATIENCE_S = 5.0
_SURELY_STOP, _SURELY_NOISE = 0.9, 0.9
_RIVALS_WITHIN, _SPLIT_WITHIN = 2.0, 1.0


class Music:
    """It belongs to the core's thread. `played` is the tape of the loudspeaker."""

    def __init__(
        self,
        jukebox: Jukebox,
        language: str,
        engines: Engines,
        tape: Tape,
        played: Tape,
        runner: Runner,
        note: Callable[[Note], None],
    ) -> None:
        self._jukebox, self._player = jukebox, jukebox.player
        self._engines = {language: engines, **engines.others}
        self._tape, self._runner = tape, runner
        self._note = note
        self._played = played
        self._spotter = Spotter()
        self._spotted: list[str] = []  # by the recogniser's thread
        self._ducked = False
        self._alarm: Feeder | None = None  # the station that plays in place of a ring
        self._alarm_heard_at = self._alarm_played_s = 0.0

    @property
    def sounding(self) -> bool:
        return self._player.playing

    def takes(self, event: Event, state: State) -> bool:
        """The button and `heedful stop` end the newest sound first, and the music is the oldest."""
        if not (self._player.playing and isinstance(event, Pressed | Silence)):
            return False
        if self._ducked or state.reply or state.ring or getattr(event, "reason", "") == "shutdown":
            return False
        self._obey("stop", state)
        return isinstance(event, Pressed)

    def on_note(self, note: Note, state: State) -> None:
        if note.type != "nothing_to_stop" or not self._player.playing:
            return
        with in_force(state.policy.language):
            text, called = note.fields["text"], note.fields["called"]
            plain = command_in(text) == "stop" and (called or self._jukebox.settings.bare_commands)
            withdrawn = current().requests.has_cue("withdraws", words_of(text))
        if plain or (called and note.fields["meaning"] == "stop" and not withdrawn):
            self._obey("stop", state)

    def ring(self, on: bool, state: State) -> None:
        if self._alarm and self._alarm is self._player.feeder:
            self._player.stop()
        self._alarm = None
        is_alarm = on and state.ring is not None and state.ring.announcement.id.startswith("alarm")
        if is_alarm and (station := self._jukebox.alarm_station):
            self._jukebox.sleep_in(None)
            choice = self._jukebox.chooser.station(station)
            self._player.play(choice.tracks, at=choice.at)
            self._alarm, self._alarm_heard_at, self._alarm_played_s = self._player.feeder, state.t, 0.0
        self._jukebox.mixer.ring(on and self._alarm is None)

    def follow(self, event: Event, state: State, quiet_gain: float) -> None:
        if self._alarm:
            self._watch_alarm(self._alarm, state)
        self._ducked = self._has_floor(state)
        minimum = max(1, state.ring.announcement.minimum_volume) if self._alarm and state.ring else 0
        level = 1.0 if minimum else quiet_gain if state.preferences.volume else 0.0
        self._jukebox.surround(Surroundings(self._ducked, level, minimum))
        listening = self._player.playing and state.phase == "idle" and self._jukebox.settings.bare_commands
        if isinstance(event, Frame) and (phrase := self._spotter.hear(event, listening)):
            self._runner.submit("recogniser", self._recognise(phrase))
        while self._spotted:
            if (command := self._spotted.pop(0)) and listening:
                self._obey(command, state)
        if self._player.troubles and not self._alarm:
            self._runner.submit("clock", iter([self._trouble(state.policy.language)]))

    def _has_floor(self, state: State) -> bool:
        """Words that nobody has called for duck nothing, until they prove to have an answer."""
        if state.reply and (self._ducked or state.reply.text):
            return True
        if state.ring and not self._alarm:
            return True
        invited = state.window is not None and state.window.kind in ("called", "question", "hold")
        return invited or (state.utterance is not None and (state.utterance.called or self._ducked))

    def _watch_alarm(self, station: Feeder, state: State) -> None:
        playing = station is self._player.feeder
        if playing and self._alarm_played_s < (played_s := station.position_s) < station.audible_s:
            self._alarm_heard_at, self._alarm_played_s = state.t, played_s
        elif not playing or state.t - self._alarm_heard_at > STATION_PATIENCE_S:
            log.warning("the alarm's station is silent, so the alarm rings")
            if playing or not self._player.playing:
                self._player.stop()
            self._player.troubles.clear()
            self._alarm = None
            self._jukebox.mixer.ring(True)

    def _trouble(self, language: str) -> Announcement:
        """In the language last spoken, which is mostly that of whoever asked for it."""
        trouble = self._player.troubles.popleft()
        track = trouble.track
        with in_force(language):
            name = (track.title if track.kind == "song" else track.album or track.title) or say("media.that")
            return Announcement(say(f"media.{trouble.what}", name=name), language=language)

    def _obey(self, command: str, state: State) -> None:
        self._note(Note(state.t, "music_command", {"command": command}))
        if command == "stop":
            self._player.pause()
        elif command == "next":
            self._player.skip(1)
        else:
            self._jukebox.set_volume(self._jukebox.stepped_volume(up=command == "louder"))

    def _recognise(self, phrase: Phrase) -> Job:
        """No wake word tells the language, so each is tried until one finds a command."""
        heard, played = (tape.read(phrase.start, phrase.end) for tape in (self._tape, self._played))
        for language, engines in self._engines.items():
            with in_force(language):
                if command := _command(engines, heard, phrase):
                    # What is left of the echo may be the singer's word, or the presenter's.
                    if command != _command(engines, played, (phrase,)):
                        self._spotted.append(command)
                    break
        yield from ()


def _command(engines: Engines, audio: Samples, key: object) -> str | None:
    judge, recogniser = engines.judge_sound, for_requests(engines.recogniser)
    sound = judge(audio) if judge and audio.any() else None
    if not audio.any() or (sound and sound.noise >= _SURELY_NOISE):
        return None
    text = recogniser.transcribe(key, audio, True)
    words = words_of(text)
    if (command := command_in(text)) or len(words) > 2:
        return command
    if len(words) == 2:
        # It may be one word heard as two, "quiet her", but a rival never drops a word: "don't stop".
        close = (words_of(rival) for rival, _ in recogniser.other_hearings(audio, _SPLIT_WITHIN))
        whole = (rival[0] for rival in close if len(rival) == 1 and rival[0] not in words)
        return next(filter(None, map(command_in, whole)), None)
    if sound and sound.stop >= _SURELY_STOP:
        return "stop"
    # A word by itself has no context to spell it by: "louder" may come out as "laughter".
    rivals = (command_in(rival) for rival, _ in recogniser.other_hearings(audio, _RIVALS_WITHIN))
    return next(filter(None, rivals), None)
