"""The slow work, as generators of events. They own no thread, and always end with the event that the core
waits for, even when the work fails."""

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import Literal, Protocol

from heedful.audio.samples import Samples
from heedful.conversation import events
from heedful.conversation.actions import (
    Consult,
    ForgetVoice,
    LearnRival,
    LearnVoice,
    Prepare,
    Recognise,
    Synthesise,
    Write,
)
from heedful.conversation.events import Event
from heedful.conversation.exchange import (
    Bearing,
    Declined,
    Output,
    Preferences,
    Prompt,
    Question,
    Report,
    Say,
)
from heedful.hearing.ears import Opening
from heedful.hearing.transcriber import Transcriber
from heedful.hearing.voices import Voices
from heedful.hearing.wake_word import word_heard
from heedful.languages import in_force, say
from heedful.replies.contract import Cancellation, Responder
from heedful.speaking.sentences import SentenceStream
from heedful.speaking.speech import Speech, Voice

log = logging.getLogger(__name__)

APOLOGY = say("talk.went_wrong")  # in the default language

Lane = Literal["recogniser", "synthesis", "reply", "judge", "clock"]
Job = Iterator[Event]


class Runner(Protocol):
    def submit(self, lane: Lane, job: Job) -> None:
        """Run the job after the lane's earlier ones, giving its events to the core."""


def recognise(transcriber: Transcriber, job: Recognise, responder: Responder | None = None) -> Job:
    try:
        transcript = transcriber.handle(job)
        if responder and transcript.text and job.follows:
            transcript = replace(transcript, amended=responder.amended(job.follows, transcript.text))
        fit_matters = transcript.same_voice is not None or job.final
        if responder and transcript.text and not job.whole and fit_matters:
            transcript = replace(transcript, fit=responder.fit(transcript.text))
        yield transcript
    except Exception:
        log.exception("the recogniser failed")
        yield events.Transcript(job.utterance, job.through, "", job.final, job.whole)


def follow_voices(voices: Voices, job: LearnVoice | LearnRival | ForgetVoice) -> Job:
    try:
        match job:
            case LearnVoice():
                voices.learn(job.start, job.through, job.first)
            case LearnRival():
                voices.learn_other(job.start, job.through)
            case ForgetVoice():
                voices.forget()
    except Exception:
        log.exception("could not take a voiceprint")
    yield from ()


def check_wake(check: Callable[[Samples], bool], opening: Opening) -> Job:
    try:
        if check(opening.audio):
            woke = events.Woke((opening.began, opening.last_voiced), word_heard(check))
            if opening.played is None or not check(opening.played):  # or the loudspeaker said it
                yield woke
    except Exception:
        log.exception("the second opinion on the wake word failed")


def consult(judge: Callable[[str, str], bool | None], job: Consult) -> Job:
    try:
        wants_turn = judge(job.heard, job.text)
    except Exception:
        log.exception("the model judge failed")
        wants_turn = None
    yield events.Opinion(job.utterance, job.text, wants_turn)


class Openings:
    """Makes the opening of a likely reply during the silence that ends the request. Nothing is done."""

    def __init__(self, voice: Voice, responder: Responder, runner: Runner, language: str) -> None:
        self._voice = voice
        self._responder = responder
        self._runner = runner
        self._language = language
        self._ready: dict[tuple[str, float], Iterator[Speech]] = {}  # belongs to the synthesis lane

    def rehearse(self, job: Prepare) -> Job:
        try:
            sentences = SentenceStream(self._language)
            if pieces := [*sentences.feed(self._responder.rehearse(job.text)), *sentences.finish()]:
                self._runner.submit("synthesis", self._make(pieces[0], job.rate))
        except Exception:
            log.exception("could not prepare a reply")
        yield from ()

    def _make(self, text: str, rate: float) -> Job:
        try:
            parts = self._voice.speak_promptly(text, rate)
            self._ready = {(text, rate): chain([next(parts)], parts)}
        except Exception:
            log.exception("could not prepare a reply")
        yield from ()

    def take(self, text: str, rate: float) -> Iterator[Speech] | None:
        ready, self._ready = self._ready, {}
        return ready.get((text, rate))


def synthesise(
    voice: Voice, job: Synthesise, cancellation: Cancellation, openings: Openings | None = None
) -> Job:
    if cancellation.cancelled:
        return
    try:
        prepared = openings.take(job.text, job.rate) if openings else None
        for speech in prepared or (
            voice.speak_promptly(job.text, job.rate) if job.urgent else [voice.speak(job.text, job.rate)]
        ):
            yield events.Synthesised(job.reply, speech, speech.duration_s, speech.words, speech.rest)
            if cancellation.cancelled:
                return
    except Exception:
        log.exception("the voice failed")
        yield events.SynthesisFailed(job.reply)


def _outputs(
    responder: Responder, source: Prompt | str, cancellation: Cancellation
) -> Generator[Output, None, None]:
    if isinstance(source, str):
        yield Say(source)
    else:
        yield from responder.respond(source, cancellation)


def write(responder: Responder, job: Write, language: str, cancellation: Cancellation) -> Job:
    sentences = SentenceStream(language)
    declined = False
    try:
        with closing(_outputs(responder, job.source, cancellation)) as outputs:
            for output in outputs:
                match output:
                    case Say(text):
                        yield from (events.Sentence(job.reply, piece) for piece in sentences.feed(text))
                    case Question():
                        yield events.Asks(job.reply, output)
                    case Bearing():
                        yield events.Bears(job.reply, output)
                    case Preferences():
                        yield output
                    case Declined():
                        declined = True
                if cancellation.cancelled:
                    return
        rest = sentences.finish()
    except Exception:
        log.exception("the responder failed")
        with in_force(language):
            rest = [say("talk.went_wrong")]
    yield from (events.Sentence(job.reply, piece) for piece in rest)
    yield events.Written(job.reply, declined)


def report(responder: Responder, what: Report) -> Job:
    try:
        responder.report(what)
    except Exception:
        log.exception("could not store a %s", type(what).__name__)
    yield from ()


class Poller:
    """Asks the responder what has come due: on a lane of its own, so that no slow reply holds it up."""

    def __init__(self, responder: Responder, runner: Runner) -> None:
        self._responder = responder
        self._runner = runner
        self._queued = False

    def tick(self) -> None:
        if not self._queued:
            self._queued = True
            self._runner.submit("clock", self._job())

    def _job(self) -> Job:
        self._queued = False
        try:
            yield from self._responder.poll()
        except Exception:
            log.exception("could not check the timers")
