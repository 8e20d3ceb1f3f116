"""What passes between the core, which knows what was heard and when, and the responder, which knows
what it means."""

from dataclasses import dataclass, field
from typing import Literal

MAX_TEXT_CHARS = 4000
"""The longest typed request or announcement."""

Channel = str
"""One of "voice", "text" for the command line, or "phone:" and the id of a paired phone."""


def is_phone(channel: Channel) -> bool:
    return channel.startswith("phone:")


Fit = Literal["complete", "unfinished", "open", "none"]
"""How words fit what the speaker can do: a whole command; one that breaks off ("set a timer for");
something only a fallback such as the LLM may take; or something nothing can answer."""


@dataclass(frozen=True)
class Bookmark:
    """A point in a reply. The id and the text stay those of the whole reply, however often it is resumed."""

    id: int
    text: str
    at: int  # characters into the text


@dataclass(frozen=True)
class Turn:
    """One entry of the history. A reply in full is `text`, `talked_over` and `unheard`, joined by spaces."""

    role: Literal["user", "assistant"]
    text: str
    interrupted: bool = False
    talked_over: str = ""
    unheard: str = ""
    announcement: bool = False


@dataclass(frozen=True)
class Question:
    """The reply ends by asking this. Sent before the reply's text, so a menu can be answered midway."""

    id: str
    consent: bool = False  # an answer permits a dangerous step
    answers: tuple[str, ...] = ()  # words that take the turn by themselves
    timeout_s: float = 8.0


@dataclass(frozen=True)
class Announcement:
    """Something to say unasked, once the user has finished talking."""

    text: str
    id: str = ""
    ring_s: float = 0.0  # above zero: ring, repeating the text, and give up after this long
    minimum_volume: int = 0
    question: Question | None = None
    language: str = ""  # in which it is said, answered and dismissed; empty for the main one


@dataclass(frozen=True)
class Preferences:
    volume: int = 70  # 0 to 100
    rate: float = 1.0  # speaking rate; 2 is twice as fast
    muted: bool = False
    quiet: bool = False  # quiet hours are in force


# Prompts: what the responder is asked to deal with.


@dataclass(frozen=True)
class Resume:
    """Carry on: say `lead_in` and then the reply from its bookmark, or with no bookmark the rest of the last
    cut reply, and ask the open question afresh. Say nothing if there is none of these."""

    bookmark: Bookmark | None = field(default=None, compare=False)
    lead_in: str = ""


@dataclass(frozen=True)
class Request:
    """A finished turn of the user's. The text is empty after a wake word that nothing followed."""

    text: str
    channel: Channel = "voice"
    # A wake word, a hold word, the button or a keyboard led it. Without one it may be side talk.
    addressed: bool = True
    # The id of the question that was open aloud when the words began.
    question: str | None = None
    # Only "clear" words can give consent: they began after the question's last word, were the only speech
    # since, were about as loud as the request, and were followed by silence. "early" ones began sooner.
    standing: Literal["clear", "early", "doubtful"] = "doubtful"
    # The user went on after a pause. This text is both halves, and replaces the first.
    replaces_last: bool = False
    # With `replaces_last`: the second half alone, if some of the reply to the first was heard in between.
    added: str = ""
    # The core has understood these words as steering. Store them as the user's turn, and do only this.
    steers: Resume | None = None
    # It may be somebody else's voice. Decline all but a plain request for a skill.
    plain_only: bool = False
    # Of typed words. Empty for the main language, or for the one that is being spoken.
    language: str = ""


@dataclass(frozen=True)
class QuestionClosed:
    """Nobody answered in time, or the user dismissed it with a stop word or the button."""

    id: str
    why: Literal["timeout", "dismissed"]


@dataclass(frozen=True)
class Decision:
    """`heedful confirm` or `heedful cancel`."""

    id: str
    confirm: bool
    channel: Channel = "text"
    language: str = ""  # in which the question was asked


Prompt = Request | Resume | QuestionClosed | Decision


# Reports: what the responder is told, with nothing to say back.


@dataclass(frozen=True)
class RingEnded:
    id: str
    why: Literal["dismissed", "gave_up"]


Report = Turn | Bookmark | RingEnded | Preferences
"""A `Turn` is a reply or announcement that has ended. A reply's `Bookmark` comes just before it, at the start
of the clause that was cut or else at its end. `Preferences` were changed by voice or by hand."""


# Outputs: what the responder gives back.


@dataclass(frozen=True)
class Say:
    """Any stretch of the reply's text, from a token to the whole of it. Stretches join with no space."""

    text: str


@dataclass(frozen=True)
class Declined:
    """The words were not addressed to the speaker and nothing can answer them. Nothing was stored."""


@dataclass(frozen=True)
class Bearing:
    """How a request bears on the one before it, where the responder can tell. It decides, with the user's
    own words, whether a reply that the request cut is taken up again afterwards. A `page` is one of a
    series, such as a recipe's steps: it replaces the last, and "next" and "go back" in it are requests."""

    kind: Literal["aside", "replaces", "page"]


Output = Say | Question | Declined | Preferences | Bearing


@dataclass(frozen=True)
class Strain:
    """How far words must be bent to make a request: 0 if not at all, infinite if no skill would take them."""

    amount: float = float("inf")
    destroys: bool = False
