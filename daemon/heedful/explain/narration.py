"""An account in plain words."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from heedful.explain.account import Account, Moment, Reply, Utterance
from heedful.store.records import Understood

_STOPPED_BY = {
    "take": "someone took the turn",
    "stop": "it was told to stop",
    "hold": "it was told to wait",
    "wake": "it heard its wake word",
    "button": "the button was pressed",
    "command": "a stop command came",
    "typed": "a typed request came",
    "fault": "the sound card failed",
    "failed": "the voice failed",
    "stalled": "the rest of the reply never came",
}
_VERDICTS = {
    "ignore": "It talked on",
    "stop": "It stopped for good",
    "hold": "It stopped and kept its place",
    "take": "It stopped to listen",
    "adjust": "It changed the volume and talked on",
    "undecided": "It reached no verdict",
}
_DROPPED_AS = {
    "nothing": "That was no request, so nothing was answered.",
    "another voice": "That was not the voice that woke it, so nothing was answered.",
    "stop": "It said nothing more.",
    "hold": "It waited for more.",
    "request": "It did not answer: there had been too many turns without the wake word.",
}
_MOMENTS = {
    "woke": "The button woke it",
    "wake_ignored": "It ignored the wake word",
    "deaf": "It could not hear",
    "question_closed": "Its question went unanswered",
}
_PARTS = {"heard": "Heard", "talked_over": "Talked over", "unheard": "Never played"}


@dataclass(frozen=True)
class Passage:
    t: float
    heading: str
    lines: list[str]


def narrate(account: Account, history: Sequence[Mapping[str, Any]] = ()) -> list[Passage]:
    """`history`, as `heedful history --json` gives it, adds what was made of each request."""
    readings = _readings(account, history)
    passages = [
        *(_reply(reply, account) for reply in account.replies),
        *(
            _utterance(utterance, account, readings.get(utterance.start, ()))
            for utterance in account.utterances
        ),
        *map(_moment, account.moments),
    ]
    return sorted(passages, key=lambda passage: passage.t)


def _readings(account: Account, history: Sequence[Mapping[str, Any]]) -> dict[float, list[Understood]]:
    """By the start of the utterance. The same words may come twice, so both are paired from the newest."""
    turns = [turn for turn in history if turn["role"] == "user"]
    readings = {}
    for utterance in reversed(account.utterances):
        if same := [at for at, turn in enumerate(turns) if turn["text"] == utterance.request]:
            readings[utterance.start] = [Understood(**each) for each in turns[same[-1]].get("understood", ())]
            del turns[same[-1] :]
    return readings


def _during(reply: Reply, t: float) -> bool:
    return reply.start <= t <= (math.inf if reply.end is None else reply.end)


def _reply(reply: Reply, account: Account) -> Passage:
    lines = [f'{_PARTS[part]}: "{text}"' for part, text in reply.text.items()]
    if reply.end is None:
        lines.append("It is still speaking.")
    elif reply.stopped_by == "scene_ended":
        lines.append("It was still speaking when the scene ended.")
    elif reply.stopped_by in ("", "talked_over"):
        lines.append("It spoke to the end.")
    else:
        why = _STOPPED_BY.get(reply.stopped_by, f"of {reply.stopped_by}")
        lines.append(f"It fell silent at {reply.end:.2f} s, because {why}.")
    if reply.stopped_by in ("", "scene_ended") and not any(
        _during(reply, u.start) for u in account.utterances
    ):
        lines.append(
            "It noticed no speech over this reply. If someone spoke, they were much quieter than the request "
            'or than the echo, or conversation.barge_in is "wake-word-only".'
        )
    return Passage(reply.start, "It resumed its reply" if reply.resumed else "It replied", lines)


def _utterance(utterance: Utterance, account: Account, readings: Sequence[Understood]) -> Passage:
    start, lines = utterance.start, []
    over_reply = any(_during(reply, start) for reply in account.replies)
    heading = "The wake word" if utterance.woke else "A sound over the reply" if over_reply else "A sound"
    if utterance.end is not None and not utterance.woke:
        heading += f" ({utterance.end - start:.1f} s at {utterance.level_db:.0f} dBFS)"
    ruling = utterance.verdicts[-1] if utterance.verdicts else None
    duck = next((duck for duck in account.ducks if ruling and start <= duck.start <= ruling.t), None)
    if duck:
        lines.append(f"It lowered its voice at {duck.start:.2f} s.")
    judged = [partial for partial in utterance.partials if ruling and partial.t <= ruling.t]
    if judged:
        words, sound = judged[-1].text, judged[-1].sound
        likest = max(sound, key=lambda name: sound[name], default=None)
        lines.append(
            (f'The recogniser had "{words}"' if words else "The recogniser had no words")
            + (f"; the sound was {sound[likest]:.0%} like {likest}." if likest else ".")
        )
    if ruling:
        lines.append(f"{_VERDICTS.get(ruling.verdict, ruling.verdict)} at {ruling.t:.2f} s: {ruling.reason}.")
    if utterance.request is not None:
        lines.append(f'The request was "{utterance.request}"')
        lines += [f"Understood: {reading}." for reading in readings]
    elif len(judged) < len(utterance.partials) and utterance.partials[-1].text:
        lines.append(f'In the end the recogniser had "{utterance.partials[-1].text}"')
    if utterance.declined:
        lines.append("Nothing could answer that and it had no wake word, so it counted as side talk.")
    if utterance.woke and utterance.dropped_as == "nothing":
        lines.append("It listened for a request.")
    elif utterance.dropped_as in _DROPPED_AS:
        lines.append(_DROPPED_AS[utterance.dropped_as])
    return Passage(start, heading, lines)


def _moment(moment: Moment) -> Passage:
    heading = _MOMENTS.get(moment.type, moment.type.replace("_", " ").capitalize())
    return Passage(moment.start, f"{heading}: {moment.detail}" if moment.detail else heading, [])
