"""Names that have moved to `judging`."""

from heedful.conversation.judging.talker import CLOSE_OVER_TALK_S, CLOSE_S, CLOSE_SHARE, CLOSE_WORD_S
from heedful.conversation.judging.timers import DISTANT_AFTER_S, LATE_S, MAX_UNDECIDED_S, OVERTAKEN_AFTER_S
from heedful.conversation.judging.verdicts import (
    CALM_S,
    CONTINUES_WITHIN_S,
    ECHO_LAG_S,
    LAST_WORDS_S,
    OVERHEARD_WORDS_S,
    review,
    take_floor,
)
from heedful.conversation.preferences import VOLUME_STEP

__all__ = [
    "CALM_S", "CLOSE_OVER_TALK_S", "CLOSE_S", "CLOSE_SHARE", "CLOSE_WORD_S", "CONTINUES_WITHIN_S",
    "DISTANT_AFTER_S", "ECHO_LAG_S", "LAST_WORDS_S", "LATE_S", "MAX_UNDECIDED_S", "OVERHEARD_WORDS_S",
    "OVERTAKEN_AFTER_S", "VOLUME_STEP", "review", "take_floor",
]  # fmt: skip
