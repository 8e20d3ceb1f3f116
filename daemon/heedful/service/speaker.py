"""Wires the core to the card and the workers. The daemon and replay both run this same object."""

from collections import deque
from collections.abc import Callable
from typing import cast

from heedful.audio.card import Captured, SoundCard
from heedful.audio.echo.front_end import FrontEnd
from heedful.audio.mixer import Mixer, volume_gain
from heedful.audio.samples import gain, level_db
from heedful.config.settings import Settings
from heedful.conversation import actions
from heedful.conversation.events import Event, Frame, Woke
from heedful.conversation.notes import Note
from heedful.conversation.state import State
from heedful.conversation.step import step
from heedful.hearing.ears import Ears
from heedful.hearing.tape import Tape
from heedful.hearing.voices import Voices
from heedful.media.jukebox import Jukebox
from heedful.replies.contract import Cancellation, Responder
from heedful.service import jobs
from heedful.service.engines import Engines, make_policy
from heedful.service.music import Music
from heedful.service.pace import Pacer
from heedful.service.tongue import Tongue
from heedful.speaking.speech import Speech

POLL_S = 0.5
QUIET_HOURS_DB = -10.0
_LEVELS_KEPT = 7500  # two minutes of conversation


class Speaker:
    """`capture` belongs to the capture thread, and the rest to the core's."""

    def __init__(
        self,
        settings: Settings,
        engines: Engines,
        card: SoundCard,
        responder: Responder,
        runner: jobs.Runner,
        jukebox: Jukebox | None = None,
    ) -> None:
        policies = {
            own.language: make_policy(own, engines.of(own.language)) for own in settings.each_language()
        }
        self.state = State(policies[settings.language], policies=policies if len(policies) > 1 else {})
        self.mixer = jukebox.mixer if jukebox else Mixer()
        self.mixer.set_volume(volume_gain(self.state.preferences.volume))
        self.listeners: list[Callable[[Note], None]] = []
        self.on_answer: Callable[[actions.Answer], None] = lambda answer: None
        self._levels: deque[tuple[float, float, float, float]] = deque(maxlen=_LEVELS_KEPT)
        self._settings = settings
        self._engines = engines
        self._card = card
        self._runner = runner
        self.tape = tape = Tape()
        played = Tape()
        self._ears = Ears(FrontEnd(settings.echo), engines.activity, engines.wake_word, tape, played)
        self.voices = Voices(tape, engines.voiceprinter)
        self._tongues = {
            language: Tongue(
                policy,
                engines.of(language),
                responder if language == settings.language else responder.speaking(language),
                runner,
                tape,
                self.voices,
                lambda: self.state,
            )
            for language, policy in policies.items()
        }
        checks = (engines.of(language).check_wake for language in policies)
        self._check_wake = next(filter(None, checks), None)
        self._cancellation = Cancellation()  # the current reply's
        self.poller = jobs.Poller(responder, runner)
        self._pacer = Pacer(card.set_pace)
        self._music = jukebox and Music(
            jukebox, settings.language, engines, tape, played, runner, self._carry_out
        )
        self._was_muted = False
        self._audibly_ducked = False

    def capture(self) -> list[Event]:
        """Hears one block. What the core needs of a batch comes with its last."""
        captured = self._card.read()
        self._hear(captured)
        return [] if captured.more else self._pacer.take()

    def _hear(self, captured: Captured) -> None:
        reply, position = self.mixer.position(captured.end)
        muted = self.state.preferences.muted
        if muted and not self._was_muted:
            self._ears.forget()
        self._was_muted = muted
        if muted:
            self._pacer.add(Frame(captured.end, reply=reply, position=position), hushed=True)
            return
        noticed = self._ears.hear(captured, self._card.reference)
        if noticed.opening and self._check_wake and not self._was_called():
            self._runner.submit("recogniser", jobs.check_wake(self._check_wake, noticed.opening))
        if self.state.phase != "idle":
            self._levels.append(
                (captured.end, noticed.level_db, level_db(captured.reference), noticed.speech)
            )
        frame = Frame(
            captured.end,
            noticed.speech,
            noticed.near,
            noticed.level_db,
            reply,
            position,
            captured.direction,
            noticed.doubted,
            noticed.like_echo,
        )
        self._pacer.add(frame, noticed.hushed)
        if noticed.woke:
            self._pacer.add(Woke(word=noticed.word))

    def _tongue(self, language: str) -> Tongue:
        return self._tongues.get(language) or self._tongues[self._settings.language]

    def _was_called(self) -> bool:
        window = self.state.window
        return window is not None and window.kind == "called"

    def levels(self) -> list[list[float]]:
        """For `heedful explain`: the time, the user's level, the loudspeaker's, and the odds of speech."""
        return [[round(value, 3) for value in row] for row in self._levels.copy()]

    def handle(self, event: Event) -> None:
        if self._music and self._music.takes(event, self.state):
            return
        self.state, todo = step(self.state, event)
        for action in todo:
            self._carry_out(action)
        self._pacer.follow(self.state)
        if self._music:
            self._music.follow(event, self.state, gain(QUIET_HOURS_DB * self.state.preferences.quiet))

    def _carry_out(self, action: actions.Action) -> None:
        submit = self._runner.submit
        match action:
            case Note():
                for listener in self.listeners:
                    listener(action)
                if self._music:
                    self._music.on_note(action, self.state)
            case actions.Recognise():
                tongue = self._tongue(action.language)
                submit("recogniser", jobs.recognise(tongue.transcriber, action, tongue.responder))
            case actions.LearnVoice() | actions.LearnRival() | actions.ForgetVoice():
                submit("recogniser", jobs.follow_voices(self.voices, action))
            case actions.Prepare():
                submit("reply", self._tongue(action.language).openings.rehearse(action))
            case actions.Consult() if self._engines.judge_words:
                submit("judge", jobs.consult(self._engines.judge_words, action))
            case actions.Write():
                tongue, self._cancellation = self._tongue(action.language), Cancellation()
                submit("reply", jobs.write(tongue.responder, action, tongue.language, self._cancellation))
            case actions.Synthesise():
                tongue = self._tongue(action.language)
                submit(
                    "synthesis", jobs.synthesise(tongue.voice, action, self._cancellation, tongue.openings)
                )
            case actions.Tell():
                submit("reply", jobs.report(self._tongue(action.language).responder, action.report))
            case actions.Play():
                speech = cast(Speech, action.audio)
                self.mixer.play(action.reply, speech.audio, speech.rate, goes_on=bool(speech.rest))
            case actions.Cut():
                self._cut(action)
            case actions.Duck():
                self._duck(action.decibels)
            case actions.SetVolume():
                self.mixer.set_volume(volume_gain(action.volume) * gain(QUIET_HOURS_DB * action.quiet))
            case actions.Chime():
                self.mixer.chime()
            case actions.Ring() if self._music:
                self._music.ring(action.on, self.state)
            case actions.Ring():
                self.mixer.ring(action.on)
            case actions.Answer():
                self.on_answer(action)

    def _duck(self, decibels: float | None) -> None:
        self.mixer.duck(decibels or 0.0)
        if decibels:
            self._carry_out(Note(self.mixer.next_heard_at, "ducked", {"decibels": decibels}))
        elif self._audibly_ducked:
            self._carry_out(Note(self.mixer.next_heard_at, "restored"))
        self._audibly_ducked = bool(decibels)

    def _cut(self, cut: actions.Cut) -> None:
        sounding = self.mixer.drop(cut.reply) and cut.audible
        if sounding and self._music and self._music.sounding:
            silent_at = self.mixer.next_heard_at  # a flush would cut the music too
        else:
            silent_at = self._card.flush() if sounding else self.state.t
        self._cancellation.cancel()
        self._audibly_ducked &= not cut.audible
        reply, position = self.mixer.position(silent_at)
        played = position if reply == cut.reply else 0.0
        turn = cut.turn(played)
        if cut.remember:
            self._carry_out(actions.Tell(turn, cut.language))
        fields = {
            "reason": cut.reason,
            "reply": cut.reply,
            "heard_s": round(max(0.0, min(cut.heard_until, played)), 3),
            "played_s": round(played, 3),
            "words": [word.as_json() for word in cut.words],
            "text": {"heard": turn.text, "talked_over": turn.talked_over, "unheard": turn.unheard},
        }
        self._carry_out(Note(silent_at, "stopped" if cut.audible else "talked_over", fields))
