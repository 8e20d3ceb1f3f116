"""On a slow machine, a sentence in several pieces waits at its start rather than in its middle."""

from heedful.conversation.heard import ends_sentence
from heedful.conversation.state import Reply, State

_SPOKEN_S = 0.05  # a character takes at least this long to say
_SAFETY = 1.2


def length(text: str) -> int:
    """In characters' worth of speech. A digit is a word, and each piece has a fixed cost too."""
    return 5 + len(text) + 4 * sum(map(str.isdigit, text))


def may_play(state: State, reply: Reply) -> bool:
    """Whether the withheld audio can play now and be followed in time by the rest of its sentence."""
    if reply.must_go_on or not reply.mid_sentence:
        return True
    ahead_s, needed_s = reply.duration - reply.position, 0.0
    for number, text in enumerate(reply.unspoken):
        job = reply.synthesising if number == 0 else None
        if job and job.opened:  # the voice has made its opening long enough for this rest
            needed_s = min(ahead_s, state.synthesis_pace * length(text))
        else:
            needed_s += _SAFETY * state.synthesis_pace * length(text) - (state.t - job.began if job else 0.0)
        if needed_s > ahead_s:
            return False
        if ends_sentence(text):
            break
        ahead_s += _SPOKEN_S * len(text) / state.preferences.rate
    return True
