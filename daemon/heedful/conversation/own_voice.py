"""While the echo's reference is in doubt, the speaker's own voice may pass for a user's."""

from heedful.conversation.state import Utterance
from heedful.conversation.tokens import tokens

BEYOND_DOUBT_S = 0.15
_OWN_SHARE = 0.5  # of its words; what a canceller half removes is badly recognised
_ABOVE_ECHO_S, _ABOVE_ECHO_SHARE = 0.045, 0.15


def is_only_echo(utterance: Utterance) -> bool:
    """Whatever it sounds like, next to none of it was louder than the loudspeaker alone."""
    needed_s = max(_ABOVE_ECHO_S, _ABOVE_ECHO_SHARE * utterance.like_echo_s)
    return utterance.like_echo_s > 0 and utterance.above_echo_s < needed_s and not utterance.called


def may_be_own(utterance: Utterance, text: str) -> bool:
    """An answer often repeats its question's words, so any doubt rules it out. Other speech is a user's if
    it goes on once the loudspeaker is silent, or is made of other words than the reply."""
    if not utterance.doubted or utterance.called:
        return False
    if utterance.question or utterance.answers:
        return True
    if utterance.undoubted_s >= BEYOND_DOUBT_S:
        return False
    words, own = tokens(text), set(tokens(utterance.over_text))
    return not own or sum(word in own for word in words) >= _OWN_SHARE * len(words)
