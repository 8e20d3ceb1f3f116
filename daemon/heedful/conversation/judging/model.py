"""The odds that a sound wants the floor: a logistic model whose weights come as data.

`training/judge` fits them. A language with no weights has its words counted instead.
"""

import math

from heedful.conversation.events import Sound
from heedful.conversation.judging.evidence import Evidence, Verdict
from heedful.conversation.lexicon import Reading, Weights
from heedful.conversation.policy import Temper

WAITING_IS_CHEAP = 6.0  # while a sound goes on the reply is ducked, and another look comes soon
LAST_CHANCE = 2.0  # once it has ended a missed request is lost, whereas a wrong take heals
TALKING_ROOM = 6.0
WRONG_HOLD = 3.0  # it does not heal, and "right" often sounds like "wait"
_LEAST_SHARE = 0.001
_SUREST_WORDING = 5.0
WORD_S = 0.25
REMARK_S, _LONGEST_REMARK_S = 1.3, 2.0
# Scores of a wording: while the rest is a guess, and once it has ended or outlasted most remarks.
_UNLIKE_A_REMARK, _PLAINLY_A_REMARK = 0.0, -1.5


def wanted(evidence: Evidence, reading: Reading, weights: Weights, temper: Temper) -> set[Verdict]:
    """The verdicts whose odds against talking on are worth the cost of a wrong stop."""
    traits = features(evidence, reading)
    cost = (
        temper.cost
        * (1 if evidence.ended else WAITING_IS_CHEAP)
        * (TALKING_ROOM if evidence.room_talks else 1)
    )
    odds = {
        verdict: sum(row[name] * value for name, value in traits.items())
        for verdict, row in weights.verdicts.items()
    }
    likeliest = max(odds, key=lambda verdict: odds[verdict])
    odds["take"] += math.log(LAST_CHANCE) * evidence.ended
    odds["hold"] -= math.log(WRONG_HOLD)
    if reading.others and _may_be_remark(evidence, traits["worded like a request"], temper):
        odds["take"] = -math.inf
    return {verdict for verdict in (likeliest, "take") if odds[verdict] >= math.log(cost)}


def _may_be_remark(evidence: Evidence, like_request: float, temper: Temper) -> bool:
    """A short remark sounds just like a request, and lasts as long, so only its wording can tell."""
    needed = _PLAINLY_A_REMARK if evidence.ended or evidence.duration_s > REMARK_S else _UNLIKE_A_REMARK
    needed += min(0.0, math.log(temper.cost))
    return (
        evidence.duration_s <= _LONGEST_REMARK_S
        and not (_asks(evidence) or evidence.ringing)
        and like_request < needed
    )


def _asks(evidence: Evidence) -> bool:
    return evidence.ended and (evidence.is_command or evidence.text.endswith("?"))


def is_plain_remark(evidence: Evidence, speech_s: float) -> bool:
    """By its wording, and only for as long as remarks last."""
    plain = evidence.wording is not None and evidence.wording < _PLAINLY_A_REMARK
    return plain and speech_s <= _LONGEST_REMARK_S and not (evidence.ringing or evidence.answer_due)


def features(evidence: Evidence, reading: Reading) -> dict[str, float]:
    sound, ended, seconds = evidence.sound or Sound(), float(evidence.ended), min(evidence.duration_s, 2.0)
    shares = {name: math.log(share + _LEAST_SHARE) for name, share in vars(sound).items()}
    least = 0.0 if _asks(evidence) else -_SUREST_WORDING  # the network sees neither the skills nor the marks
    like_request = max(least, min(_SUREST_WORDING, evidence.wording or 0.0)) if reading.others else 0.0
    return {
        "always": 1.0,
        "ended": ended,
        "seconds": seconds,
        **{f"share of {name}": share for name, share in vars(sound).items()},
        **{f"sounds like {name}": share for name, share in shares.items()},
        "ended, and sounds like stop": ended * shares["stop"],
        "ended, and sounds like request": ended * shares["request"],
        "listed": float(bool(reading.kinds) and not reading.others),
        "listed backchannel": float("backchannel" in reading.kinds),
        "an unlisted word": float(reading.other_words >= 1),
        "two unlisted words": float(reading.other_words >= 2),
        "unlisted words": min(reading.other_words, 4.0),
        "worded like a request": like_request,
        "ended, and worded like a request": ended * like_request,
        "worded like a request, if at all": max(0.0, like_request),
        "worded and sounds like a request": like_request * sound.request,
        "worded like a request, by the second": like_request * seconds,
    }


def counted(evidence: Evidence, reading: Reading, temper: Temper) -> set[Verdict]:
    temper = temper.wary() if evidence.room_talks else temper
    sound = evidence.sound
    if sound and sound.stop + sound.hold >= temper.stop_share:
        return {"stop" if sound.stop > sound.hold else "hold"}
    words = min(round(reading.other_words) + reading.kinds.count("take"), evidence.duration_s / WORD_S)
    needed_s = temper.take_after_s + WORD_S * ("backchannel" in reading.kinds)
    long_enough = evidence.duration_s >= needed_s or (evidence.ended and temper.short_requests)
    like_request = sound is None or sound.request >= temper.request_share
    return {"take"} if long_enough and like_request and words >= temper.take_words else set()
