"""The core's tunable numbers. Durations are in seconds."""

import math
from dataclasses import dataclass, replace

from heedful.conversation.lexicon import Lexicon


@dataclass(frozen=True)
class Temper:
    """How readily speech over a reply stops it: what the presets change."""

    listens: bool = True  # False leaves only the wake word and the button
    take_after_s: float = 0.4  # no request is told from a backchannel sooner
    # These three and `short_requests` matter most in a language with no fitted judge:
    take_words: int = 2  # words outside the lists that make a request
    request_share: float = 0.7  # how much it must sound like a request
    stop_share: float = 0.8  # how much it must sound like "stop" when the transcript says otherwise
    speech_limit_s: float = 1.5  # the safety net, in any language
    short_requests: bool = True  # one that has ended may be shorter than `take_after_s`
    cost: float = 1.0  # of a wrong stop, against that of talking on over the user

    @staticmethod
    def costing(cost: float) -> "Temper":
        """Everything follows from the one ratio, in steps of a factor of ten."""
        steps = math.log10(cost)
        return Temper(
            take_after_s=0.4 * 1.8**steps,
            take_words=max(1, round(2 + steps)),
            request_share=1 - 0.3 / 2**steps,
            stop_share=1 - 0.2 / 2**steps,
            speech_limit_s=1.5 * 1.6**steps,
            cost=cost,
        )

    def wary(self) -> "Temper":
        """For a room that keeps talking, where any sound picks up other people's words."""
        return replace(
            self,
            take_after_s=max(self.take_after_s, 0.85),
            request_share=max(self.request_share, 0.9),
            short_requests=False,
        )


_BALANCED = Temper()
PRESETS = {
    "eager": Temper.costing(0.1),
    "balanced": _BALANCED,
    "patient": Temper.costing(10),
    "wake-word-only": replace(_BALANCED, listens=False),
}


@dataclass(frozen=True)
class Policy:
    lexicon: Lexicon
    temper: Temper = _BALANCED
    duck_db: float = 15.0
    follow_up_s: float = 5.0
    listen_s: float = 6.0  # after the wake word or the button
    hold_s: float = 12.0
    max_utterance_s: float = 15.0
    max_turns: int = 8  # in a row without the wake word
    chime: bool = True
    streaming: bool = False  # the recogniser wants a request's audio as it comes
    model_judge: bool = False
    language: str = ""  # of the lexicon; it goes with all work that is asked for
    wake_words: tuple[str, ...] = ()  # that open a conversation in it
