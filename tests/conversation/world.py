"""Stand-in workers and a loudspeaker around the real core, so that a test can tell a story in a few lines."""

import re
from dataclasses import dataclass, replace

from heedful.config.settings import Settings
from heedful.config.word_lists import load_lexicon
from heedful.conversation import actions as a
from heedful.conversation import events as e
from heedful.conversation.exchange import Bearing, Question, Request, Resume, Turn
from heedful.conversation.heard import Word
from heedful.conversation.listening import PRE_ROLL_S
from heedful.conversation.notes import Note
from heedful.conversation.policy import Policy
from heedful.conversation.state import State
from heedful.conversation.step import step
from heedful.conversation.tokens import joined
from heedful.languages.wording import load_wording

TICK = 0.016
WORD_S = 0.3
USER_DB = -26.0
COUNTING = (
    "one two three four five six seven eight nine ten. eleven twelve thirteen fourteen fifteen sixteen."
)
POLICY = Policy(load_lexicon(Settings()))
like_request = load_wording("en")


@dataclass(frozen=True)
class Said:
    """The responder's answer."""

    text: str = "Done."
    question: Question | None = None
    declined: bool = False
    bearing: str | None = None
    written: bool = True  # False: more is still to come


@dataclass(frozen=True)
class Speech:
    start: float
    end: float
    text: str
    level_db: float
    sound: e.Sound | None
    voice: float | None  # how like the caller's


class World:
    def __init__(self, **policy):
        self.state = State(replace(POLICY, **policy))
        self.t = 0.0
        self.delays = {"recogniser": 0.04, "reply": 0.02, "synthesis": 0.1, "judge": 0.2}
        self.answer = lambda prompt: Said("The rest." if isinstance(prompt, Resume) else "Done.")
        self.opinion = lambda heard, text: None
        self.fit = lambda text: "complete"
        self.amended = lambda first, more: None
        self.direction = None
        self.doubted = self.like_echo = False
        self.over_talk = None
        self.actions, self.prompts, self.reports, self.notes = [], [], [], []
        self.played = {}  # seconds of each reply that have left the loudspeaker
        self.duck_db = None
        self._queued, self._current, self._due, self._speech = {}, 0, [], []
        self.send(e.CardChanged(None))

    def send(self, event):
        self.state, actions = step(self.state, event)
        for action in actions:
            self.actions.append(action)
            self._carry_out(action)

    def wait(self, seconds):
        for _ in range(round(seconds / TICK)):
            self.t += TICK
            if self._current:
                self.played[self._current] = min(
                    self.played[self._current] + TICK, self._queued[self._current]
                )
            speech = next((s for s in self._speech if s.start < self.t <= s.end), None)
            heard = (0.9, 0.9, speech.level_db + 3) if speech else (0.0, 0.0, -70.0)
            self.send(
                e.Frame(
                    self.t,
                    *heard,
                    self._current,
                    self.played.get(self._current, 0.0),
                    self.direction,
                    self.doubted,
                    self.like_echo,
                )
            )
            while due := [item for item in self._due if item[0] <= self.t]:
                self._due.remove(due[0])
                self.send(due[0][1])

    def say(self, text, seconds=None, level_db=USER_DB, sound=None, then=0.0, voice=None):
        seconds = seconds or WORD_S * max(1, len(text.split()))
        self._speech.append(Speech(self.t, self.t + seconds, text, level_db, sound, voice))
        self.wait(seconds + then)

    def call(self, text, then=0.6):
        self.say("", seconds=0.6, then=0.15)  # the wake word, which the recogniser's worker strips
        self.send(e.Woke())
        self.wait(0.5)
        self.say(text, then=then)

    def hear_reply(self, text=COUNTING, until_s=1.6, question=None):
        """A request by wake word, and `until_s` of its answer."""
        usual, self.answer = self.answer, lambda prompt: Said(text, question)
        self.call("read it out", then=0)
        while not (self.state.reply and self.state.reply.position):
            self.wait(TICK)
        self.answer = usual
        self.prompts.clear()
        self.notes.clear()
        self.wait(until_s)

    def count(self, kind):
        return sum(note.type == kind for note in self.notes)

    @property
    def requests(self):
        return [prompt for prompt in self.prompts if isinstance(prompt, Request)]

    @property
    def turns(self):
        return [report for report in self.reports if isinstance(report, Turn)]

    def _later(self, lane, event):
        if self.delays[lane] is not None:
            self._due.append((self.t + self.delays[lane], event))

    def _carry_out(self, action):
        match action:
            case Note():
                self.notes.append(action)
            case a.Tell(report):
                self.reports.append(report)
            case a.Duck(decibels):
                self.duck_db = decibels
            case a.Write(reply, source):
                self._write(reply, source)
            case a.Synthesise(reply, text):
                words = tuple(
                    Word(word, n * WORD_S, (n + 1) * WORD_S - 0.02, space=space)
                    for n, (word, space) in enumerate(re.findall(r"([一-鿿][，。？]?|\S+)( ?)", f"{text} "))
                )
                self._later(
                    "synthesis", e.Synthesised(reply, len(words) * WORD_S, len(words) * WORD_S, words)
                )
            case a.Play(reply, seconds):
                self._current = reply
                self.played.setdefault(reply, 0.0)
                self._queued[reply] = self._queued.get(reply, 0.0) + seconds
            case a.Cut():
                played = self._queued[action.reply] = self.played.get(action.reply, 0.0)
                self.notes.append(
                    Note(self.t, "stopped" if action.audible else "talked_over", {"reason": action.reason})
                )
                if action.remember:
                    self.reports.append(action.turn(played))
            case a.Recognise():
                self._recognise(action)
            case a.Consult(utterance, heard, text):
                self._later("judge", e.Opinion(utterance, text, self.opinion(heard, text)))

    def _write(self, reply, source):
        if not isinstance(source, str):
            self.prompts.append(source)
        said = Said(source) if isinstance(source, str) else self._resumed(source) or self.answer(source)
        if said.bearing:
            self._later("reply", e.Bears(reply, Bearing(said.bearing)))
        if said.question:
            self._later("reply", e.Asks(reply, said.question))
        for sentence in filter(None, re.split(r"(?<=\.) |(?<=。)", said.text)):
            self._later("reply", e.Sentence(reply, sentence))
        if said.written:
            self._later("reply", e.Written(reply, said.declined))

    def _resumed(self, prompt):
        resume = prompt.steers if isinstance(prompt, Request) else prompt
        if isinstance(resume, Resume) and resume.bookmark:
            text = joined(resume.lead_in, resume.bookmark.text[resume.bookmark.at :])
            return Said(text) if text else None
        return None

    def _recognise(self, job):
        words, sound, voice = [], None, None
        for speech in self._speech:
            if speech.end > job.start + 0.15 and speech.start < job.through:
                share = min(1.0, (job.through - speech.start) / (speech.end - speech.start) + 0.02)
                words += speech.text.split()[: int(share * len(speech.text.split()))]
                sound, voice = speech.sound, speech.voice
        text = " ".join(words)
        self._later(
            "recogniser",
            e.Transcript(
                job.utterance,
                job.through,
                text,
                job.final,
                job.whole,
                sound,
                self.fit(text),
                voice,
                amended=self.amended(job.follows, text) if job.follows and text else None,
                over_talk=self.over_talk if job.rivalled else None,
                wording=like_request(text, job.through - job.start - PRE_ROLL_S, job.final)
                if sound
                else None,
            ),
        )
