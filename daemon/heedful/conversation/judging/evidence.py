"""What is known of a sound when it is judged, and what may be made of it."""

from dataclasses import dataclass
from typing import Literal

from heedful.conversation.events import OverTalk, Sound

Verdict = Literal["undecided", "ignore", "stop", "hold", "adjust", "take"]


@dataclass(frozen=True)
class Evidence:
    text: str
    sound: Sound | None
    duration_s: float  # of the speech that the transcript covers
    ended: bool
    played: str = ""  # what the speaker said meanwhile
    answers: tuple[str, ...] = ()  # of the menu being read
    answer_due: bool = False  # it began over a question's last words
    ringing: bool = False
    continues: bool = False  # the words go on with the last request
    trails: bool = False  # it began just after other speech
    room_talks: bool = False  # so any sound picks up other people's words
    is_command: bool = False  # a skill takes the words as they stand
    over_talk: tuple[OverTalk, ...] = ()  # beside a rival: of this look, after any just before it
    wording: float | None = None  # the logarithm of the odds that the words are a request's and no remark's

    @property
    def is_one_voice(self) -> bool:
        """It is part of a rival's running talk, and nobody has joined in."""
        return bool(self.over_talk) and self.trails and not self.over_talk[-1].is_second_voice

    @property
    def waiting(self) -> Verdict:
        """The verdict on a sound that has not asked for the floor so far."""
        return "ignore" if self.ended else "undecided"


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    reason: str
    debatable: bool = False  # the lists say nothing about these words, so a model judge may overrule
    accounted: bool = False  # it is known to be no request, however long it goes on
    sure: bool = False  # a command that is plain enough to count however softly it was said
