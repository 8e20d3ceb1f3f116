"""Everything that the core can ask for, to be carried out in order."""

from dataclasses import dataclass

from heedful.conversation.exchange import Prompt, Report, Turn
from heedful.conversation.heard import Word, split_reply
from heedful.conversation.notes import Note


@dataclass(frozen=True)
class Recognise:
    utterance: int
    start: float
    through: float
    final: bool
    whole: bool
    woke_at: float | None = None  # the audio opens with the wake word, which was noticed then
    expects_request: bool = False  # it was called for or invited, and answers no question
    follows: str = ""  # the request that it began just after, and may continue
    language: str = ""
    rivalled: bool = False  # somebody else keeps talking, as loud as the user
    over_ring: bool = False


@dataclass(frozen=True)
class LearnVoice:
    """This stretch of sound is the user's. The `first` one takes the place of any voice that is known."""

    start: float
    through: float
    first: bool


@dataclass(frozen=True)
class LearnRival:
    """This stretch of sound is somebody else's."""

    start: float
    through: float


@dataclass(frozen=True)
class ForgetVoice:
    pass


@dataclass(frozen=True)
class Consult:
    utterance: int
    heard: str
    text: str


@dataclass(frozen=True)
class Write:
    """Get a reply's sentences: from the responder, or from ready text."""

    reply: int
    source: Prompt | str
    language: str = ""


@dataclass(frozen=True)
class Prepare:
    """These words may be about to become a request: get the opening of its reply ready, and do nothing."""

    text: str
    rate: float
    language: str = ""


@dataclass(frozen=True)
class Synthesise:
    reply: int
    text: str
    rate: float
    urgent: bool = False  # the loudspeaker is waiting for it
    language: str = ""


@dataclass(frozen=True)
class Play:
    reply: int
    audio: object


@dataclass(frozen=True)
class Cut:
    """Flush a reply, cancel its work, and store it. Only the flush can tell where the sound ended."""

    reply: int
    reason: str
    words: tuple[Word, ...]
    unspoken: tuple[str, ...]
    heard_until: float
    announcement: bool
    audible: bool  # it had not yet played to its end
    remember: bool
    language: str = ""

    def turn(self, played_until: float) -> Turn:
        heard, talked_over, unheard = split_reply(self.words, self.unspoken, self.heard_until, played_until)
        return Turn("assistant", heard, True, talked_over, unheard, self.announcement)


@dataclass(frozen=True)
class Duck:
    decibels: float | None  # None restores the volume


@dataclass(frozen=True)
class SetVolume:
    volume: int
    quiet: bool


@dataclass(frozen=True)
class Chime:
    pass


@dataclass(frozen=True)
class Ring:
    on: bool


@dataclass(frozen=True)
class Tell:
    report: Report
    language: str = ""  # of the reply that it tells of


@dataclass(frozen=True)
class Answer:
    """The whole text of the reply to something typed."""

    ticket: int
    text: str


Action = (
    Recognise
    | LearnVoice
    | LearnRival
    | ForgetVoice
    | Consult
    | Write
    | Prepare
    | Synthesise
    | Play
    | Cut
    | Duck
    | SetVolume
    | Chime
    | Ring
    | Tell
    | Answer
    | Note
)
