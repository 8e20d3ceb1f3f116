"""Everything that can happen to the core. Times are seconds on the capture clock; positions are seconds
into one reply's audio. A worker's result names its reply or utterance, so a late one can be dropped."""

from dataclasses import dataclass
from typing import Literal

from heedful.conversation.exchange import Announcement, Bearing, Decision, Fit, Preferences, Question, Request
from heedful.conversation.heard import Word


@dataclass(frozen=True)
class Frame:
    """One captured block. It is also the core's only clock."""

    t: float
    speech: float = 0.0  # voice activity's probability
    near: float = 0.0  # the echo front end's probability of a voice that is not ours; quicker, less sure
    level_db: float = -100.0  # with echo removed
    reply: int = 0  # the reply at the loudspeaker
    position: float = 0.0
    direction: float | None = None  # of the loudest voice in degrees, where the board tells it
    doubted: bool = False  # the echo's reference is in doubt, so a voice may be our own
    like_echo: bool = False  # the canceller is settling, and the echo alone could be this loud


@dataclass(frozen=True)
class Woke:
    """The wake word has just ended, unless a second opinion has found it later, at the start of `speech`."""

    speech: tuple[float, float] | None = None
    word: str = ""  # which one, where there are several


@dataclass(frozen=True)
class Sound:
    """What an utterance sounds like, whatever the transcript says. The shares add up to one."""

    stop: float = 0.0
    hold: float = 0.0
    backchannel: float = 0.0
    noise: float = 0.0
    request: float = 0.0


@dataclass(frozen=True)
class OverTalk:
    """What a second person has just said over running talk. The share that is left is for nobody."""

    speech: float = 0.0
    stop: float = 0.0
    hold: float = 0.0

    @property
    def somebody(self) -> float:
        return self.speech + self.stop + self.hold

    @property
    def is_second_voice(self) -> bool:
        return self.somebody >= 0.5


@dataclass(frozen=True)
class Transcript:
    utterance: int
    through: float  # where its audio ended
    text: str
    final: bool = False  # forced at a pause
    whole: bool = False  # of the whole turn, to be answered; otherwise only to be judged
    sound: Sound | None = None
    fit: Fit = "none"
    # From 0 to 1, at even odds beforehand; None if there is no such voice, or too little sound.
    same_voice: float | None = None  # it is the voice that woke it
    earlier_voice: float | None = None  # it is a voice that was talking before the wake word
    amended: str | None = None  # the last request with these words added, if they continue it
    over_talk: OverTalk | None = None  # only beside a rival
    wording: float | None = None  # the logarithm of the odds that its words are a request's and no remark's


@dataclass(frozen=True)
class Opinion:
    """The model judge's, or None if it was late or failed."""

    utterance: int
    text: str
    wants_turn: bool | None


@dataclass(frozen=True)
class Sentence:
    reply: int
    text: str


@dataclass(frozen=True)
class Asks:
    reply: int
    question: Question


@dataclass(frozen=True)
class Bears:
    reply: int
    bearing: Bearing


@dataclass(frozen=True)
class Written:
    """No more sentences will come."""

    reply: int
    declined: bool = False


@dataclass(frozen=True)
class Synthesised:
    reply: int
    audio: object  # handed on to playback, never looked at
    duration: float
    words: tuple[Word, ...]
    rest: str = ""  # what is still to come of this piece, if it is only the opening


@dataclass(frozen=True)
class SynthesisFailed:
    reply: int


@dataclass(frozen=True)
class Typed:
    ticket: int
    prompt: Request | Decision


@dataclass(frozen=True)
class Pressed:
    pass


@dataclass(frozen=True)
class Silence:
    """`heedful stop`, or the daemon is closing."""

    reason: str = "command"


@dataclass(frozen=True)
class Set:
    volume: int | None = None
    muted: bool | None = None


@dataclass(frozen=True)
class CardChanged:
    fault: str | None


@dataclass(frozen=True)
class Recite:
    """Say this as if it had just been asked for: a scene's `reply`."""

    text: str
    user_level_db: float | None = None
    # The recogniser has just been given the user's voice; "rivalled" if others were talking as loud.
    voice: Literal["alone", "rivalled"] | None = None


Event = (
    Frame
    | Woke
    | Transcript
    | Opinion
    | Sentence
    | Asks
    | Bears
    | Written
    | Synthesised
    | SynthesisFailed
    | Typed
    | Pressed
    | Silence
    | Set
    | CardChanged
    | Recite
    | Announcement
    | Preferences
)
