"""Runs the peers' rules over heedful's own front end and recogniser. None of them ducks, so one pass of
the reply at full volume serves all six."""

import time
from collections.abc import Iterable, Iterator

from heedful.audio.echo.front_end import FrontEnd
from heedful.audio.mixer import Mixer, volume_gain
from heedful.bench.barge_in.rig import Rig
from heedful.bench.barge_in.rules import RULES, STOP_WORD_ONLY, Hearing
from heedful.bench.replay import Stage
from heedful.config.word_lists import load_lexicon
from heedful.hearing.ears import Ears
from heedful.hearing.tape import Tape
from heedful.speaking.speech import Speech

_SPEECH = 0.5
_PRE_ROLL_S = 0.28
_PARTIAL_EVERY_S = 0.25
_PAUSE_S = 0.12
_LONGEST_UTTERANCE_S = 5.0
_ONE_WORD_S = 1.0
_SAME_STOP_S = 3.0


def first_stops(rig: Rig, stage: Stage, until: float) -> dict[str, float | None]:
    """When each rule stops the stage's reply. A flush is immediate, so that is when the sound ends."""
    stops: dict[str, float | None] = dict.fromkeys(RULES)
    waiting = set(RULES)
    pieces = (rig.voice.recording(piece)[0] for piece in rig.pieces(stage.reply))
    for t, hearing in _listen(rig, stage, pieces, rig.first_sound_s(stage.reply), waiting):
        for name in [name for name in waiting if RULES[name](hearing)]:
            stops[name] = round(t, 3)
            waiting.remove(name)
        if t >= until or not waiting:
            break
    return stops


def count_stops(rig: Rig, stage: Stage, pieces: Iterable[Speech]) -> dict[str, int]:
    stops: dict[str, list[float]] = {name: [] for name in RULES}
    for t, hearing in _listen(rig, stage, pieces, 0.0, set(RULES)):
        for name, times in stops.items():
            if RULES[name](hearing) and not (times and t - times[-1] < _SAME_STOP_S):
                times.append(t)
    return {name: len(times) for name, times in stops.items()}


def _listen(
    rig: Rig, stage: Stage, pieces: Iterable[Speech], start_s: float, waiting: set[str]
) -> Iterator[tuple[float, Hearing]]:
    card, mixer, tape = rig.replayer.card(stage, record=False), Mixer(), Tape()
    mixer.set_volume(volume_gain(stage.volume))
    card.open(mixer)
    ears = Ears(FrontEnd(rig.settings.echo), rig.engines.activity, rig.engines.wake_word, tape)
    hearing, transcripts = Hearing(load_lexicon(rig.settings)), _Transcripts(rig, tape)
    unplayed, queued_until = iter(pieces), start_s
    while card.now() < stage.duration_s:
        due = queued_until - (1.0 if queued_until > start_s else 0.0)
        if mixer.next_heard_at >= due and (piece := next(unplayed, None)):
            mixer.play(1, piece.audio, piece.rate)
            queued_until += piece.duration_s
        first, second = (ears.hear(card.read(), card.reference) for _ in range(2))
        hearing.add_frame(second.speech, second.level_db)
        hearing.woke = first.woke or second.woke
        # A keyword spotter needs no partials of a long sentence, and they are most of a trial's cost.
        hearing.text, hearing.final = transcripts.follow(
            card.now(), second.speech, waiting != {STOP_WORD_ONLY}
        )
        yield card.now(), hearing


class _Transcripts:
    """Partials while there is speech and a forced result at each pause, each as late as its cost makes it."""

    def __init__(self, rig: Rig, tape: Tape) -> None:
        self._rig = rig
        self._tape = tape
        self._began: float | None = None
        self._last_speech = self._sent = self._ready_at = 0.0
        self._result: tuple[str, bool] | None = None

    def follow(self, t: float, speech: float, long_partials: bool) -> tuple[str, bool]:
        if speech >= _SPEECH:
            self._last_speech = t
            if self._began is None:
                self._began = self._sent = t
        if self._began is not None and self._result is None:
            age = t - self._began
            final = t - self._last_speech >= _PAUSE_S or age >= _LONGEST_UTTERANCE_S
            if final or (t - self._sent >= _PARTIAL_EVERY_S and (long_partials or age < _ONE_WORD_S)):
                self._recognise(self._began, t, final)
        if self._result is None or t < self._ready_at:
            return "", False
        result, self._result = self._result, None
        return result

    def _recognise(self, began: float, t: float, final: bool) -> None:
        rig = self._rig
        cpu_s = time.thread_time()
        text = rig.engines.recogniser.transcribe(
            (self, began), self._tape.read(began - _PRE_ROLL_S, t), final
        )
        cpu_s = rig.costs.fixed_s.get("recogniser", time.thread_time() - cpu_s)
        self._result, self._sent, self._ready_at = (text, final), t, t + cpu_s * rig.costs.factor
        if final:
            self._began = None
