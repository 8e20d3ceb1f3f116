"""All that the core knows. `step` changes a copy, so a state that it was given or gave back never changes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from heedful.conversation.events import Opinion, OverTalk, Transcript
from heedful.conversation.exchange import Announcement, Preferences, Question
from heedful.conversation.heard import Word
from heedful.conversation.judging.evidence import Verdict
from heedful.conversation.loudness import Loudness
from heedful.conversation.notes import Phase
from heedful.conversation.phrasebook import Marker
from heedful.conversation.policy import Policy

Origin = Literal["request", "resume", "typed", "outcome", "announcement", "reminder"]
"""Why a reply is spoken. An outcome closes a question; a reminder is a ring saying its text again."""


@dataclass(frozen=True)
class Asked:
    """The spoken request behind a reply."""

    text: str
    ended: float
    addressed: bool
    level_db: float
    marker: Marker | None = None  # how its own words place it
    answers_question: bool = False


@dataclass(frozen=True)
class Place:
    """A reply, and how far the user has heard it. Offsets are in characters."""

    id: int  # of the reply as it was first spoken
    text: str
    heard: int
    began: int = 0  # where its latest telling began
    writing: bool = False  # the responder had not finished it
    question: Question | None = None  # that it ends with
    asked: Asked | None = None
    set_aside: bool = False  # something else has been said since, so it returns with a lead-in
    returns: int = 0  # with a lead-in, so far
    is_page: bool = False
    language: str = ""
    reached: int = 0  # the furthest that an earlier telling was heard


@dataclass(frozen=True)
class Places:
    stack: tuple[Place, ...] = ()  # replies that were cut, the latest last
    last: Place | None = None  # a reply that has ended since
    held: bool = False  # the user said "stop" or "wait"
    question_owed: bool = False
    owed_in: str = ""  # the language of that question

    @property
    def next(self) -> Place | None:
        """What goes on by itself."""
        return self.stack[-1] if self.stack and not self.held else None


@dataclass(frozen=True)
class Voice:
    """The user's, for the length of one conversation."""

    known: bool = False
    compared: bool = False  # the recogniser has shown that it can tell voices apart
    direction: float | None = None
    called_over_talk: bool = False
    rival_until: float = -math.inf  # somebody else has been talking, as loud
    joined: float = 0.0  # the evidence that a second voice is speaking over theirs
    joined_at: float = -math.inf
    looks: tuple[OverTalk, ...] = ()  # the last two in a row


@dataclass(frozen=True)
class Synthesis:
    began: float
    text: str
    opened: bool = False  # its opening has come


@dataclass
class Reply:
    id: int
    origin: Origin
    progress_at: float
    asked: Asked | None = None
    ticket: int | None = None  # somebody waits for its text
    question: Question | None = None
    text: str = ""
    written: bool = False
    unspoken: tuple[str, ...] = ()  # sentences not yet synthesised
    synthesising: Synthesis | None = None
    withheld: tuple[object, ...] = ()  # audio kept back while the user talks, or to avoid a gap
    mid_sentence: bool = False  # where its audio ends so far
    must_go_on: bool = False  # what has gone to the loudspeaker ends in mid-sentence
    started: bool = False
    words: tuple[Word, ...] = ()
    duration: float = 0.0
    position: float = 0.0
    ended_at: float | None = None  # its last word has left the loudspeaker
    resumes: Place | None = None
    lead_in: str = ""  # said before that
    bearing: Literal["aside", "replaces", "page"] | None = None
    language: str = ""


@dataclass
class Utterance:
    """A stretch of the user's speech. Over a reply or a ring it is judged; otherwise it has the floor."""

    id: int
    began: float
    turn_from: float  # earlier than `began` after a wake word or a filler
    last_voiced: float
    over: int | None = None  # the reply that it is being judged against
    over_ring: bool = False
    position: float = 0.0  # of that reply when it began, which is never after the duck
    began_over: bool = False
    ended_ring: bool = False
    woke_at: float | None = None
    called: bool = False  # the wake word or the button led it
    invited: bool = False  # a hold word, or a reply that ended by asking something, came before it
    question: Question | None = None
    answers: bool = False  # it began after a question, so nothing in it is a backchannel
    question_heard: bool = False
    continues: Asked | None = None  # it goes on with a request whose reply it cut unheard
    verdict: Verdict = "undecided"
    speech_s: float = 0.0  # how much of it voice activity calls speech
    doubted: bool = False  # some of it may be our own voice
    undoubted_s: float = 0.0
    like_echo_s: float = 0.0  # how much of it the echo alone could have made
    above_echo_s: float = 0.0
    over_text: str = ""  # of the reply that it began over
    close_s: float = 0.0  # how much of it is as loud as the user
    explained_s: float = 0.0  # how much of that is known to be a cough or a backchannel
    level_db: float = -100.0
    sent_through: float = 0.0
    transcript: Transcript | None = None
    consulted: str | None = None
    opinion: Opinion | None = None
    trails: bool = False  # it began just after other speech
    cut_reply: bool = False
    follows: Asked | None = None  # it began soon after this request, and may amend it
    before_name: float | None = None  # when the speech began that ran up to its wake word
    overdue: bool = False  # the reply is back at full volume, though the ruling has yet to come
    revived: float = -math.inf  # when speech last followed that
    same_way_s: float = 0.0  # how much of it came from the user's direction
    another_way_s: float = 0.0
    voice_checked: float = -math.inf
    prepared: str = ""  # the words whose reply is being made ready

    @property
    def judged(self) -> bool:
        return self.over is not None or self.over_ring


@dataclass(frozen=True)
class Window:
    """A time in which speech needs no wake word. An invitation follows a reply that asks in passing."""

    kind: Literal["called", "hold", "follow_up", "invitation", "question"]
    opened: float
    until: float
    question: Question | None = None
    disturbed: bool = False  # there has been speech since the question


@dataclass(frozen=True)
class Ringing:
    announcement: Announcement
    until: float
    says_again_at: float


@dataclass(frozen=True)
class LeadIn:
    """The last ignored sound, which may turn out to be the start of a request."""

    turn_from: float
    ended: float


@dataclass
class State:
    policy: Policy
    t: float = 0.0
    preferences: Preferences = field(default_factory=Preferences)
    fault: str | None = "starting"
    last_id: int = 0

    reply: Reply | None = None
    utterance: Utterance | None = None
    window: Window | None = None
    ring: Ringing | None = None
    announcements: tuple[Announcement, ...] = ()
    announcement_waits_since: float = 0.0
    ducked: bool = False
    synthesis_pace: float = 0.0  # lately, in seconds a character

    # What to go back to once nothing else needs the floor.
    places: Places = field(default_factory=Places)
    silenced_ring: Announcement | None = None

    recognising_since: float | None = None
    lead_in: LeadIn | None = None
    onset_s: float = 0.0
    loudness: Loudness = field(default_factory=Loudness)
    last_spoke: float = -math.inf  # the user
    acted_through: float = -math.inf  # speech until then has had its effect
    calm_until: float = 0.0  # no ducking before this
    turns: int = 0  # since the wake word
    last_asked: Asked | None = None  # the latest request that was answered

    voice: Voice = field(default_factory=Voice)
    direction: float | None = None
    # By language and the main one first, if there are several. `policy` is then the one in force.
    policies: Mapping[str, Policy] = field(default_factory=dict)

    @property
    def suspended(self) -> bool:
        return self.places.next is not None or self.places.question_owed

    @property
    def has_rival(self) -> bool:
        return self.t < self.voice.rival_until

    @property
    def phase(self) -> Phase:
        if self.fault:
            return "fault"
        if self.ring:
            return "ringing"
        if self.reply and self.reply.started:
            return "speaking"
        if self.preferences.muted:
            return "muted"
        if self.reply:
            return "thinking"
        if self.window and self.window.kind == "question":
            return "waiting"
        return "listening" if self.window or self.utterance else "idle"
