"""What a sound means if it is the user's: by rule where that is certain, and otherwise by the odds."""

from difflib import SequenceMatcher
from typing import Literal

from heedful.conversation.events import Sound
from heedful.conversation.judging import model
from heedful.conversation.judging.evidence import Evidence, Ruling
from heedful.conversation.lexicon import Lexicon, Reading, tokens
from heedful.conversation.policy import Temper
from heedful.conversation.tokens import Script, is_syllable

_ECHO_SHARE = 0.75
_ECHO_LETTERS = 8
_LIKELY, _MOSTLY, _SURE = 0.6, 0.85, 0.96  # shares of the sound
_ONE_WORD_S = 0.7
_OVER_TALK_ODDS = 4.0


def judge(evidence: Evidence, lexicon: Lexicon, temper: Temper) -> Ruling:
    reading = lexicon.read(evidence.text)
    return certain(evidence, reading, lexicon) or _by_odds(evidence, reading, lexicon, temper)


def certain(evidence: Evidence, reading: Reading, lexicon: Lexicon) -> Ruling | None:
    words, sound = tokens(evidence.text), evidence.sound or Sound()
    if _is_echo(evidence, lexicon.script):
        return Ruling(evidence.waiting, "its own words", accounted=True)
    # Words invented from a noise are hardly ever exactly a command of several words.
    spelt_out = evidence.ended and reading.leads and not reading.others and len(set(words)) > 1
    if sound.noise >= (_SURE if spelt_out else _LIKELY):
        return Ruling(evidence.waiting, "not speech", accounted=True)
    if lexicon.script.holds_any(evidence.text, evidence.answers):
        return Ruling("take", "an expected answer")
    if evidence.continues and reading.others:
        return Ruling("take", "it goes on with the request")
    if evidence.ringing and evidence.ended and lexicon.phrasebook.dismisses(evidence.text):
        return Ruling("stop", "it answers the ring", sure=True)
    if lexicon.is_remark(evidence.text) and not evidence.answer_due and sound.stop < _LIKELY:
        return Ruling(evidence.waiting, "a remark", accounted=True)
    harmless = sound.backchannel + sound.noise
    misheard = harmless >= _SURE and lexicon.phrasebook.is_often_misheard(evidence.text)
    # "Right" begins like "wait", so what doesn't sound like a command must end before it counts.
    doubtful = reading.unfinished or harmless >= _LIKELY
    settled = evidence.ended or not (doubtful or (reading.others and lexicon.is_remark(evidence.text, False)))
    if settled and not misheard and (listed := _listed(evidence, reading, lexicon)):
        return listed
    if evidence.answer_due and (reading.kinds or reading.others):
        return Ruling("take", "an answer over the question's last words")
    return None


def spotted(evidence: Evidence, lexicon: Lexicon, temper: Temper) -> Ruling | None:
    """Over a rival's talk a command has no pause around it, and other people's words before and after."""
    own = lexicon.phrasebook.spot(evidence.played)
    # A word stays in view for several looks, whereas a chance likeness is gone by the next.
    if len(evidence.over_talk) > 1 and "resume" not in lexicon.read(evidence.text).kinds:
        stop, hold = (min(getattr(look, kind) for look in evidence.over_talk) for kind in ("stop", "hold"))
        sounded: Literal["stop", "hold"] = "stop" if stop > hold else "hold"
        share = max(stop, hold)
        played = any(lexicon.read(entry).leads == sounded for entry in own)
        if share >= (1 - share) * _OVER_TALK_ODDS * temper.cost and not played:
            return Ruling(sounded, f"sounds like a {sounded} word amid other talk", sure=True)
    if evidence.is_one_voice:
        return None  # the rival said it, or the recogniser made it up
    for entry in lexicon.phrasebook.spot(evidence.text):
        if entry not in own and (kind := lexicon.read(entry).leads):
            return Ruling("stop" if kind == "stop" else "hold", f"a {kind} word amid other talk", sure=True)
    return None


def _listed(evidence: Evidence, reading: Reading, lexicon: Lexicon) -> Ruling | None:
    volume = next((kind for kind in reading.kinds if kind in ("louder", "quieter")), None)
    alone = not reading.others or evidence.duration_s <= _ONE_WORD_S
    if volume and evidence.ended and alone and "stop" not in reading.kinds:
        return Ruling("adjust", volume)
    if reading.leads and reading.others:
        commands = evidence.sound is None or evidence.sound.stop + evidence.sound.hold >= _LIKELY
        if reading.leads == "hold" and model.is_plain_remark(evidence, evidence.duration_s) and not commands:
            return None  # "no great loss"
        return Ruling("take", f"a {reading.leads} word and more")
    if reading.leads:
        return Ruling("stop" if "stop" in reading.kinds else "hold", f"a {reading.leads} word", sure=True)
    if not evidence.ended:
        return None
    meant = [kind for kind in reading.kinds if kind != "filler"]
    if meant[-1:] == ["take"] and not reading.others:  # "okay, what?" but not "how sweet"
        return Ruling("take", "a request of one word")
    if reading.phrased_stop:
        return Ruling("take", "a stop phrase among other words")
    harmless = evidence.sound is not None and evidence.sound.backchannel >= _SURE
    harmless &= evidence.duration_s <= _ONE_WORD_S
    harmless &= len(tokens(evidence.text)) < 2 or "backchannel" in reading.kinds
    if lexicon.phrasebook.moves(evidence.text) - {"go_on"} and not harmless:
        return Ruling("take", "it steers the reply")
    return None


def _by_odds(evidence: Evidence, reading: Reading, lexicon: Lexicon, temper: Temper) -> Ruling:
    if evidence.sound and lexicon.weights:
        wanted = model.wanted(evidence, reading, lexicon.weights, temper)
    else:
        wanted = model.counted(evidence, reading, temper)
    unfinished = reading.unfinished and not evidence.ended
    # Recognisers misspell one short word often enough for the sound to get a vote.
    short = reading.other_words <= 2 or evidence.duration_s <= _ONE_WORD_S
    courtesy = evidence.trails and bool(reading.kinds) and reading.only("filler")  # "go on ... please"
    if short and not (unfinished or courtesy) and not _sound_is_explained(evidence, reading, lexicon):
        if "stop" in wanted:
            sure = evidence.sound is not None and evidence.sound.stop >= _SURE
            return Ruling("stop", "sounds like a stop word", sure=sure)
        if "hold" in wanted and evidence.ended:
            return Ruling("hold", "sounds like a hold word")
    if unfinished:
        return Ruling("undecided", "may be the start of a listed phrase", accounted=True)
    if not reading.others and (not reading.kinds or "take" in reading.kinds):
        return Ruling(evidence.waiting, "too few words")
    if not reading.others or (evidence.ended and lexicon.phrasebook.moves(evidence.text) == {"go_on"}):
        return Ruling(evidence.waiting, "a backchannel", accounted=True)
    if evidence.ended and evidence.is_command and evidence.sound is None and not evidence.room_talks:
        return Ruling("take", "a whole command", debatable=True)  # two syllables may be one
    # Words are easily invented from a cough or a murmur, and a cut-off phrase is given a guessed end.
    enough = round(reading.other_words) + reading.kinds.count("take") >= min(2, temper.take_words)
    enough &= evidence.sound is None or evidence.sound.backchannel + evidence.sound.noise < _MOSTLY
    enough &= evidence.ended or evidence.duration_s >= temper.take_after_s
    said = int(evidence.duration_s / model.WORD_S)
    guessed = not evidence.ended and said <= 1 and lexicon.may_become_backchannel(evidence.text, said)
    if "take" in wanted and enough and not (guessed or lexicon.is_remark(evidence.text, evidence.ended)):
        return Ruling("take", "words that are likely a request", debatable=True)
    return Ruling(evidence.waiting, "too little to be a request", debatable=evidence.ended)


def _sound_is_explained(evidence: Evidence, reading: Reading, lexicon: Lexicon) -> bool:
    """A command word was there to be heard, but in the reply itself or inside a phrase such as "no way"."""
    harmless = tokens(evidence.played) + (() if reading.leads or reading.others else tokens(evidence.text))
    return "resume" in reading.kinds or any(
        lexicon.read(word).leads and lexicon.phrasebook.is_often_misheard(word) for word in harmless
    )


def _is_echo(evidence: Evidence, script: Script) -> bool:
    """In order, so that a question made of the reply's own words is not taken for its echo."""
    words, played = script.tokens(evidence.text), script.tokens(evidence.played)
    if len(letters := "".join(words)) >= _ECHO_LETTERS and letters in "".join(played):
        return True  # however it was split: "any one the" for "anyone there"
    runs = SequenceMatcher(None, words, played, autojunk=False).get_matching_blocks()
    # Any sentence has some of another's syllables, so one counts only beside its neighbour.
    shortest = min(2, len(words)) if any(map(is_syllable, words)) else 1
    return bool(words) and sum(run.size for run in runs if run.size >= shortest) >= _ECHO_SHARE * len(words)
