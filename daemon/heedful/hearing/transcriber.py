"""The recogniser worker: reads an utterance off the tape and says what it says and what it sounds like."""

import difflib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from heedful.audio.samples import RATE, Samples
from heedful.conversation.actions import Recognise
from heedful.conversation.events import OverTalk, Sound, Transcript
from heedful.conversation.exchange import Fit, Strain
from heedful.conversation.lexicon import Lexicon, tokens
from heedful.conversation.listening import PRE_ROLL_S
from heedful.hearing.recognisers import Recogniser, for_requests
from heedful.hearing.second_hearing import Hearing, best_hearing
from heedful.hearing.talk_spotter import BEFORE, WINDOW
from heedful.hearing.tape import Tape
from heedful.hearing.voices import Voices
from heedful.hearing.vosk import Vosk
from heedful.hearing.whisper import Whisper
from heedful.languages.wording import JudgeWording

_WAKE_LAG_S = 0.18  # from the wake word's end until it is noticed
_WAKE_ENDS_BY_S = 0.04  # after it is noticed, at the latest
_WAKE_ENDS_AFTER_S = 0.24  # before it is noticed, at the earliest
_FRAME = RATE // 50
_REMAINS_BEHIND = 0.5  # so the first words go only if the rest reads better without them
_WAKE_WORDS = 4
_ALIKE = 0.6
_SHORT_TURN_S = 1.8
_SURE, _FAINT = 0.9, 0.02
_TOO_SHORT_S = 0.6  # with the quiet before it
_UNLISTED_STRAIN = 1.25
_HURRY_AFTER_S = 0.65
_BEFORE_THE_VOICE_S = 0.18  # of a job's audio, where a reply is still at its loudest


def after_wake_word(text: str, wake_word: str) -> str | None:
    """What follows the wake word, however it is spelt, or None if nothing near the start resembles it."""
    words = text.split()
    likeness = [
        difflib.SequenceMatcher(None, "".join(tokens(word)), wake_word).ratio()
        for word in words[:_WAKE_WORDS]
    ]
    if not likeness or max(likeness) < _ALIKE:
        return None
    return " ".join(words[likeness.index(max(likeness)) + 1 :])


class Transcriber:
    def __init__(
        self,
        tape: Tape,
        recogniser: Recogniser,
        judge_sound: Callable[[Samples], Sound] | None,
        remote: Callable[[Samples], str | None] | None,
        fit: Callable[[str], Fit],
        lexicon: Lexicon,
        strain: Callable[[str], Strain],
        voices: Voices | None = None,
        spot_over_talk: Callable[[Samples], OverTalk] | None = None,
        judge_wording: JudgeWording | None = None,
    ) -> None:
        self._judge_wording = judge_wording
        self._voices = voices
        self._spot_over_talk = spot_over_talk
        self._tape = tape
        self._recogniser = recogniser
        self._hearer = for_requests(recogniser)
        self._judge_sound = judge_sound
        self._remote = remote
        self._fit = fit
        self._strain = strain
        self._lexicon = lexicon
        self._hurried = 0

    def handle(self, job: Recognise) -> Transcript:
        transcript = self._whole(job) if job.whole else self._to_judge(job)
        if job.rivalled and self._spot_over_talk:
            # Not from the utterance's start, which in running talk may fall inside a word.
            latest = self._tape.read(job.through - (BEFORE + WINDOW) / RATE, job.through)
            transcript = replace(transcript, over_talk=self._spot_over_talk(latest))
        if self._voices is None or (job.whole and not job.final):
            return transcript
        same, earlier = self._voices.likeness(self._tape.read(job.start + _BEFORE_THE_VOICE_S, job.through))
        return replace(transcript, same_voice=same, earlier_voice=earlier)

    def _whole(self, job: Recognise) -> Transcript:
        text, audio, call_words = self._to_answer(job)
        if not job.final:
            return Transcript(job.utterance, job.through, text, whole=True)
        short = job.woke_at is None and len(audio) <= _SHORT_TURN_S * RATE
        sound = self._judge_sound(audio) if self._judge_sound and short else None
        if self._remote and text and (better := self._remote(audio)):
            text = self._request_in(job, better)
            fit = self._fit(text)
        else:
            text, fit = self._heard_again(job, text, audio, call_words)
        return Transcript(job.utterance, job.through, text, True, True, sound, fit)

    def _heard_again(self, job: Recognise, text: str, audio: Samples, call_words: int) -> tuple[str, Fit]:
        """Words that are surely meant for us are more likely to be a request than their sound alone says."""
        fit = self._fit(text)
        if not (job.expects_request and text):
            return text, fit

        def rivals(reach: float) -> list[Hearing]:
            hearings = self._hearer.other_hearings(audio, reach, call_words)
            requests = [(" ".join(words.split()[call_words:]), behind) for words, behind in hearings]
            requests += [(rest, _REMAINS_BEHIND) for rest in self._without_remains(job, text, call_words)]
            return sorted(requests, key=lambda hearing: hearing[1])

        better = best_hearing(text, rivals, self._strain, hurry=fit == "complete")
        if better == text:
            return text, fit
        # A request that has only broken off must not be ended at once by a rival that happens to be whole.
        new_fit = self._fit(better)
        return better, "open" if new_fit == "complete" and fit != "complete" else new_fit

    def _without_remains(self, job: Recognise, text: str, call_words: int) -> list[str]:
        """Just where the wake word ended is not known, so Vosk's next words may still be parts of it."""
        if job.woke_at is None or not isinstance(self._hearer, Vosk):
            return []
        doubtful = self._hearer.words_before(job.woke_at + _WAKE_ENDS_BY_S - max(job.start, 0)) - call_words
        return [" ".join(text.split()[count:]) for count in range(1, doubtful + 1)]

    def _request_in(self, job: Recognise, text: str) -> str:
        request = self._after_call(text) if job.woke_at is not None else None
        return text if request is None else request

    def _after_call(self, text: str) -> str | None:
        """The earliest name is the call; a later one is part of the request."""
        rests = (after_wake_word(text, name) for name in self._lexicon.wake_words)
        return max((rest for rest in rests if rest is not None), key=len, default=None)

    def _to_judge(self, job: Recognise) -> Transcript:
        audio = self._tape.read(job.start, job.through)
        sound = self._judge_sound(audio) if self._judge_sound else None
        text = self._words_to_judge(job, audio, sound or Sound())
        seconds = job.through - job.start - PRE_ROLL_S
        wording = self._judge_wording(text, seconds, job.final) if self._judge_wording and text else None
        return Transcript(job.utterance, job.through, text, job.final, sound=sound, wording=wording)

    def _words_to_judge(self, job: Recognise, audio: Samples, sound: Sound) -> str:
        lags = self._recogniser.streaming and not job.final
        if sound.noise >= _SURE or (lags and sound.stop >= _SURE):
            return ""  # words would be invented, or come too late to matter, and they are most of the cost
        if not (job.final or lags) and len(audio) < _TOO_SHORT_S * RATE and sound.stop + sound.hold < _FAINT:
            return ""  # so little of a word is mostly guessed, and only a command could count yet
        # Once it sounds like a request, lagging words are forced out. That may split one, so the stream
        # then starts again.
        hurried = self._hurried == job.utterance
        hurry = lags and not hurried and sound.request >= _SURE and len(audio) >= _HURRY_AFTER_S * RATE
        if hurry:
            self._hurried = job.utterance
        text = self._recogniser.transcribe((self, job.utterance, hurried), audio, job.final or hurry)
        if job.final and len(audio) <= _SHORT_TURN_S * RATE and self._lexicon.read(text).others:
            rivals = partial(self._recogniser.other_hearings, audio)
            return best_hearing(text, rivals, partial(self._strain_as_listed, job), hurry=False)
        return text

    def _strain_as_listed(self, job: Recognise, text: str) -> Strain:
        """A short sound over a reply is most often one of the listed phrases."""
        reading = self._lexicon.read(text)
        listed = not reading.others and not reading.only("filler")
        listed |= job.over_ring and self._lexicon.phrasebook.dismisses(text)
        return Strain(0.0 if listed else _UNLISTED_STRAIN, destroys=reading.leads is not None)

    def _to_answer(self, job: Recognise) -> tuple[str, Samples, int]:
        """The request, the audio that it was heard in, and how many words came before it there."""
        start = job.start
        if job.woke_at is not None and isinstance(self._hearer, Whisper):
            # It spells an English name in its own script, joined to what follows, and a second pass is dear.
            start = self._end_of_call(job.woke_at)
        elif job.woke_at is not None:
            # A recogniser that gets the wake word too is surer of the word after it.
            audio = self._tape.read(start, job.through)
            text = self._transcribe(job, start, audio)
            request = self._after_call(text)
            if isinstance(self._hearer, Vosk) and job.final:
                # It spells a name that it lacks as other words, but it knows when they were said.
                call_words = self._hearer.words_before(job.woke_at - _WAKE_LAG_S - max(start, 0))
                request = " ".join(text.split()[call_words:])
                if self._after_call(request.partition(" ")[0]) is not None:
                    request = request.partition(" ")[2]
            if request is not None:
                return request, audio, len(text.split()) - len(request.split())
            if not job.final:
                return "", audio, 0
            start = job.woke_at - _WAKE_LAG_S
        audio = self._tape.read(start, job.through)
        return self._transcribe(job, start, audio), audio, 0

    def _end_of_call(self, woke_at: float) -> float:
        """The quietest moment of those at which the wake word may have ended."""
        earliest = max(0.0, woke_at - _WAKE_ENDS_AFTER_S)
        audio = self._tape.read(earliest, woke_at + _WAKE_ENDS_BY_S)
        frames = audio[: len(audio) // _FRAME * _FRAME].reshape(-1, _FRAME)
        return earliest + int(frames.std(axis=1).argmin()) * _FRAME / RATE if len(frames) else woke_at

    def _transcribe(self, job: Recognise, start: float, audio: Samples) -> str:
        return self._hearer.transcribe((self, job.utterance, "whole", start), audio, job.final)
