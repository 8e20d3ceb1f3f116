"""The slow work, as generators of events. They own no thread, and always end with the event that the core
waits for, even when the work fails."""

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Literal, Protocol

from heedful.audio.samples import Samples
from heedful.conversation import events
from heedful.conversation.actions import Consult, Recognise, Synthesise, Write
from heedful.conversation.events import Event
from heedful.conversation.exchange import Declined, Output, Preferences, Prompt, Question, Report, Say
from heedful.hearing.ears import Opening
from heedful.hearing.transcriber import Transcriber
from heedful.replies.contract import Cancellation, Responder
from heedful.speaking.sentences import SentenceStream
from heedful.speaking.speech import Voice

log = logging.getLogger(__name__)

APOLOGY = "Sorry, something went wrong."

Lane = Literal["recogniser", "synthesis", "reply", "judge", "clock"]
Job = Iterator[Event]


class Runner(Protocol):
    def submit(self, lane: Lane, job: Job) -> None:
        """Run the job after the lane's earlier ones, giving its events to the core."""


def recognise(transcriber: Transcriber, job: Recognise) -> Job:
    try:
        yield transcriber.handle(job)
    except Exception:
        log.exception("the recogniser failed")
        yield events.Transcript(job.utterance, job.through, "", job.final, job.whole)


def check_wake(check: Callable[[Samples], bool], opening: Opening) -> Job:
    try:
        if check(opening.audio):
            yield events.Woke((opening.began, opening.last_voiced))
    except Exception:
        log.exception("the second opinion on the wake word failed")


def consult(judge: Callable[[str, str], bool | None], job: Consult) -> Job:
    try:
        wants_turn = judge(job.heard, job.text)
    except Exception:
        log.exception("the model judge failed")
        wants_turn = None
    yield events.Opinion(job.utterance, job.text, wants_turn)


def synthesise(voice: Voice, job: Synthesise, cancellation: Cancellation) -> Job:
    if cancellation.cancelled:
        return
    try:
        for speech in (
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
                    case Preferences():
                        yield output
                    case Declined():
                        declined = True
                if cancellation.cancelled:
                    return
        rest = sentences.finish()
    except Exception:
        log.exception("the responder failed")
        rest = [APOLOGY]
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
