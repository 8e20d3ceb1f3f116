"""Decides what speech over a reply means, from its words and its sound."""

from dataclasses import dataclass
from typing import Literal

from heedful.conversation.events import Sound
from heedful.conversation.lexicon import Lexicon, Reading, tokens
from heedful.conversation.policy import Temper

Verdict = Literal["undecided", "ignore", "stop", "hold", "adjust", "take"]

_ECHO_SHARE = 0.75
_NOISE_SHARE = 0.6
_HARMLESS_START, _HARMLESS_PHRASE, _HARMLESS_WORD = 0.7, 0.85, 0.97
_SURE_WORDS = 4
_PADDED_S = 0.3
_SURE_SOUND = 0.95
_SHORTEST_WORD_S = 0.25
_KNOWN_BY_SOUND = frozenset({"stop", "wait", "hold", "no"})
_HEARD_FOR_BACKCHANNELS = frozenset({"what", "why", "when", "where", "who", "how", "wrong", "help"})
_ONE_WORD_S = 0.7
_PHRASE_S = 0.6
_WHOLE_WORD_SLACK = 0.25


@dataclass(frozen=True)
class Evidence:
    text: str
    sound: Sound | None
    duration_s: float  # of the speech that the transcript covers
    ended: bool
    played: str = ""  # what the speaker said meanwhile
    answers: tuple[str, ...] = ()  # of the menu being read
    answer_due: bool = False  # it began over a question's last words


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    reason: str
    debatable: bool = False  # the lists say nothing about these words, so a model judge may overrule
    accounted: bool = False  # it is known to be no request, however long it goes on
    sure: bool = False  # a command that is plain enough to count however softly it was said


def judge(evidence: Evidence, lexicon: Lexicon, temper: Temper) -> Ruling:
    reading = lexicon.read(evidence.text)
    sound = evidence.sound
    waiting: Verdict = "ignore" if evidence.ended else "undecided"

    if _is_echo(evidence):
        return Ruling(waiting, "its own words", accounted=True)
    # Words invented from a noise are hardly ever exactly a command of several words.
    spelt_out = (
        evidence.ended and reading.leads and not reading.others and len(set(tokens(evidence.text))) > 1
    )
    if sound and sound.noise >= (_SURE_SOUND if spelt_out else _NOISE_SHARE):
        return Ruling(waiting, "not speech", accounted=True)
    if _names_answer(evidence):
        return Ruling("take", "an expected answer")
    volume = next((kind for kind in reading.kinds if kind in ("louder", "quieter")), None)
    if (
        volume
        and evidence.ended
        and (not reading.others or evidence.duration_s <= _ONE_WORD_S)
        and "stop" not in reading.kinds
    ):
        return Ruling("adjust", volume)
    settled = evidence.ended or not reading.unfinished
    command = _command_in_words(evidence, reading) or _command_in_sound(evidence, reading, temper)
    if command and settled:
        return command
    if evidence.answer_due and (reading.kinds or reading.others):
        return Ruling("take", "an answer over the question's last words")
    if not settled:
        return Ruling("undecided", "may be the start of a listed phrase", accounted=True)
    if not reading.others and reading.kinds:
        return _listed(evidence, reading, waiting)
    said = int(evidence.duration_s / _SHORTEST_WORD_S)
    cut_short = not evidence.ended and evidence.duration_s < _PHRASE_S
    if cut_short and lexicon.may_become_backchannel(evidence.text, said):
        return Ruling("undecided", "may be the start of a listed phrase")
    if evidence.ended and reading.phrased_stop:
        return Ruling("take", "a stop phrase among other words")
    return _unlisted(evidence, reading, temper, waiting)


def _is_echo(evidence: Evidence) -> bool:
    words, played = tokens(evidence.text), set(tokens(evidence.played))
    return bool(words) and sum(word in played for word in words) >= _ECHO_SHARE * len(words)


def _names_answer(evidence: Evidence) -> bool:
    said = f" {' '.join(tokens(evidence.text))} "
    return any(f" {' '.join(tokens(answer))} " in said for answer in evidence.answers if tokens(answer))


def _command_in_words(evidence: Evidence, reading: Reading) -> Ruling | None:
    if not reading.leads:
        return None
    # "Right" is misheard as "wait". What doesn't sound like a command must end before it counts, and for the
    # few words that the sound judge knows well, it has a veto.
    vetoed = _sounds_harmless(evidence.sound, _HARMLESS_WORD) and _KNOWN_BY_SOUND.issuperset(
        tokens(evidence.text)
    )
    if vetoed or (_sounds_harmless(evidence.sound, _HARMLESS_START) and not evidence.ended):
        return None
    if reading.others:
        return Ruling("take", f"a {reading.leads} word and more")
    return Ruling("stop" if "stop" in reading.kinds else "hold", f"a {reading.leads} word", sure=True)


def _command_in_sound(evidence: Evidence, reading: Reading, temper: Temper) -> Ruling | None:
    """Recognisers misspell one short word often enough for the sound to get a vote."""
    sound = evidence.sound
    wordy = reading.other_words > 2 and evidence.duration_s > _ONE_WORD_S
    if sound is None or wordy or "resume" in reading.kinds:
        return None
    own = _KNOWN_BY_SOUND.intersection(tokens(evidence.played))
    # A whole word is better evidence than the first half of one.
    share = temper.stop_share - _WHOLE_WORD_SLACK * evidence.ended
    if sound.stop >= share and "stop" not in own:
        return Ruling("stop", "sounds like a stop word", sure=sound.stop >= _SURE_SOUND)
    either = sound.hold >= share or sound.hold + sound.stop >= temper.stop_share
    homophone = tokens(evidence.text)[-1:] == ("know",) and sound.hold >= temper.stop_share
    listed = bool(reading.kinds) and reading.only("backchannel") and not homophone
    if either and evidence.ended and not (listed or own):
        return Ruling("hold", "sounds like a hold word")
    return None


def _listed(evidence: Evidence, reading: Reading, waiting: Verdict) -> Ruling:
    misheard = _sounds_harmless(evidence.sound, _HARMLESS_WORD) and _HEARD_FOR_BACKCHANNELS.intersection(
        tokens(evidence.text)
    )
    if evidence.ended and "take" in reading.kinds and not misheard:
        return Ruling("take", "a request of one word")
    return Ruling(waiting, "a backchannel", accounted=True)


def _unlisted(evidence: Evidence, reading: Reading, temper: Temper, waiting: Verdict) -> Ruling:
    sound, words = evidence.sound, reading.other_words + reading.kinds.count("take")
    if sound is None:  # nothing else then stands between a misheard backchannel and a stop
        words = min(words, evidence.duration_s / _SHORTEST_WORD_S)
    # A recogniser pads a cut-off backchannel with words of its own, so with one of those it takes longer.
    needed_s = temper.take_after_s + _PADDED_S * ("backchannel" in reading.kinds)
    if evidence.duration_s >= needed_s or (evidence.ended and temper.short_requests):
        like_request = (
            sound is None or sound.request >= temper.request_share - _WHOLE_WORD_SLACK * evidence.ended
        )
        if words >= temper.take_words and like_request:
            return Ruling("take", "words outside the lists", debatable=True)
        many = words >= max(_SURE_WORDS, temper.take_words) and evidence.duration_s >= 2 * needed_s
        if many and not _sounds_harmless(sound, _HARMLESS_START):
            return Ruling("take", "many words outside the lists", debatable=True)
        # The sound judge goes by the whole, so after "okay" it is slow to hear the request.
        whole = evidence.ended and evidence.duration_s >= max(_PHRASE_S, needed_s) and reading.kinds
        if whole and words >= temper.take_words and not _sounds_harmless(sound, _HARMLESS_PHRASE):
            return Ruling("take", "a backchannel and more", debatable=True)
    if not words:
        return Ruling(waiting, "no words")
    return Ruling(waiting, "too little to be a request", debatable=evidence.ended)


def _sounds_harmless(sound: Sound | None, share: float) -> bool:
    return sound is not None and sound.backchannel + sound.noise >= share
