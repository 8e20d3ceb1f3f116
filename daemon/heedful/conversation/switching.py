"""A house with several languages. One is spoken at a time, and `State.policy` is that one's.

It changes only where something opens: at a wake word, the button, typed text or an announcement, and when a
reply or a question that one of those cut is taken up again. So no reply or utterance mixes two.
"""

from heedful.conversation.state import State


def speak(state: State, language: str) -> None:
    """Any language that the house lacks, such as "", stands for the main one."""
    policy = state.policies.get(language) or next(iter(state.policies.values()), state.policy)
    if policy is not state.policy:
        # Nothing that was said in the other language can be continued or amended in this one.
        state.policy, state.last_asked, state.lead_in = policy, None, None


def opened_by(state: State, wake_word: str) -> str:
    """The language of the conversation that this wake word opens."""
    theirs = (language for language, policy in state.policies.items() if wake_word in policy.wake_words)
    return next(theirs, next(iter(state.policies), state.policy.language))
