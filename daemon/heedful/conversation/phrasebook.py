"""A language's wordings for steering a reply, leaving it and asking about it, from its word lists."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise, takewhile
from typing import Literal, get_args

from heedful.conversation.passages import clause_starts
from heedful.conversation.phrases import Phrases
from heedful.conversation.tokens import PLAIN, Script, Tokens, word_count

Move = Literal["slower", "faster", "restart", "end", "back", "last_part", "repeat", "skip", "go_on"]
Marker = Literal["new_subject", "correction", "aside"]

_ANY_NUMBER = "0"
_STEM = 3
_MISSPELT = 0.75  # how alike, at least
_WORDS_FOR_A_STRAY = _FEW_WORDS = 3


@dataclass(frozen=True)
class Steering:
    slower: tuple[str, ...] = ()
    faster: tuple[str, ...] = ()
    restart: tuple[str, ...] = ()
    end: tuple[str, ...] = ()
    back: tuple[str, ...] = ()
    last_part: tuple[str, ...] = ()
    repeat: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    go_on: tuple[str, ...] = ()
    padding: tuple[str, ...] = ()  # may stand around any of them
    negations: tuple[str, ...] = ()  # "don't talk so fast" steers, and "don't skip that" does not
    alone: tuple[str, ...] = ()  # ask for the last part again, if nothing else is said
    joiners: tuple[str, ...] = ()  # come before a list's last item
    no_more: tuple[str, ...] = ()  # said for a skip past the end


@dataclass(frozen=True)
class Asides:
    new_subject: tuple[str, ...] = ()
    correction: tuple[str, ...] = ()
    aside: tuple[str, ...] = ()
    lead_ins: tuple[str, ...] = ()  # said on returning


@dataclass(frozen=True)
class Asking:
    """One way to ask about what was just heard."""

    openings: tuple[str, ...] = ()
    answers: tuple[
        str, ...
    ] = ()  # the answering clause has one of these, if there are any; "0" is any numeral


@dataclass(frozen=True)
class Recall:
    questions: tuple[Asking, ...] = ()
    looks_back: tuple[str, ...] = ()  # show that it is about the reply
    padding: tuple[str, ...] = ()


@dataclass(frozen=True)
class Query:
    """A question about what was heard."""

    about: frozenset[str]
    answers: frozenset[str]
    looks_back: bool
    script: Script = PLAIN

    def is_answered_by(self, text: str) -> bool:
        words = self.script.tokens(text)
        kinds = {_ANY_NUMBER if word[0].isdigit() else word for word in words}
        named = all(any(_alike(asked, word) for word in words) for asked in self.about)
        return named and (not self.answers or bool(self.answers & kinds))


class Phrasebook:
    def __init__(
        self,
        steering: Sequence[Steering] = (),
        asides: Sequence[Asides] = (),
        recall: Sequence[Recall] = (),
        dismissals: Iterable[str] = (),
        misheard: Iterable[str] = (),
        harmless: Iterable[str] = (),
        remarks: Iterable[str] = (),
        over_talk: Iterable[str] = (),
        script: Script = PLAIN,
    ) -> None:
        """`harmless` words, such as fillers and the wake word, may stand beside any wording.
        An entry that is listed twice has its last meaning."""
        self.script, self._tokens = script, script.tokens

        def phrases(entries: Iterable[tuple[str, str]]) -> Phrases[str]:
            return Phrases({script.tokens(entry): meaning for entry, meaning in entries}, script)

        padding = [(entry, "padding") for entry in harmless]
        self._steering = phrases([*padding, *_named(steering, ("padding", "negations", *get_args(Move)))])
        cues = (self._tokens(entry) for entry, _ in _named(steering, get_args(Move)))
        self._move_words = sorted({word for cue in cues for word in cue if len(cue) == 1})
        self._pardons = phrases((entry, "pardon") for each in steering for entry in each.alone)
        self._markers = phrases([*padding, *_named(asides, get_args(Marker))])
        self._dismissals = phrases([*padding, *((entry, "dismissal") for entry in dismissals)])
        self._questions = [question for each in recall for question in each.questions]
        openings = [
            (entry, str(n)) for n, question in enumerate(self._questions) for entry in question.openings
        ]
        self._recall = phrases([*padding, *_named(recall, ("padding", "looks_back")), *openings])
        self._misheard = {word for entry in misheard for word in self._tokens(entry)}
        self.joiners = tuple(entry for each in steering for entry in each.joiners)
        self.no_more = next((each.no_more[0] for each in reversed(steering) if each.no_more), "")
        self.lead_ins = next((each.lead_ins for each in reversed(asides) if each.lead_ins), ("",))
        self._over_talk = phrases((entry, entry) for entry in over_talk)
        self.learn_remarks(remarks)

    def learn_remarks(self, remarks: Iterable[str]) -> None:
        entries = dict.fromkeys(map(self._tokens, remarks), "remark")
        self._remarks = Phrases(entries, self.script)
        self._remark_openings = {words[:count] for words in entries for count in range(1, len(words))}

    def is_remark(self, words: Tokens, ended: bool) -> bool:
        """Or, if they have not `ended`, the start of one."""
        return self._remarks.is_entry(words) or (not ended and words in self._remark_openings)

    def moves(self, text: str, strays: int = 0) -> set[str]:
        """The moves that the words ask for, if all but `strays` of them are steering or padding."""
        meanings = [meaning for meaning, _ in self._steering.find(text)]
        allowed = ("slower", "faster", "go_on") if "negations" in meanings else get_args(Move)
        moves = {meaning for meaning in meanings if meaning and meaning in allowed}
        return moves if meanings.count(None) <= strays else set()

    def begs_pardon(self, text: str) -> bool:
        return self._pardons.is_entry(self._tokens(text))

    def likely_moves(self, text: str) -> set[str]:
        """For words that nothing else can answer: one may be misheard, or a clause beside the point."""
        found = self._steering.find(text)
        # A stray word at the end is what it is about, as in "when is the next holiday".
        strays = int(word_count(self._tokens(text)) >= _WORDS_FOR_A_STRAY and found[-1][0] is not None)
        tries = [self.moves(text, strays)]
        if len(found) <= _FEW_WORDS:
            tries.append(self.moves(" ".join(self._respelt(*each) for each in found)))
        tries += [self.moves(text[start:end]) for start, end in pairwise([*clause_starts(text), len(text)])]
        return next(filter(None, tries), set())

    def _respelt(self, meaning: str | None, words: Tokens) -> str:
        alike = [] if meaning else get_close_matches(words[0], self._move_words, 1, _MISSPELT)
        return " ".join(alike or words)

    def marker(self, text: str) -> Marker | None:
        """How the words themselves place a request. A marker of one word counts only before the request."""
        found, opening = set(), True
        for meaning, words in self._markers.find(text):
            opening &= meaning is not None
            if opening or word_count(words) > 1.5:
                found.add(meaning)
        return next((marker for marker in get_args(Marker) if marker in found), None)

    def query(self, text: str) -> Query | None:
        found = list(self._recall.find(text))
        asked = [self._questions[int(meaning)] for meaning, _ in found if meaning and meaning.isdigit()]
        if not asked:
            return None
        return Query(
            frozenset(words[0] for meaning, words in found if meaning is None),
            frozenset(word for entry in asked[0].answers for word in self._tokens(entry)),
            any(meaning == "looks_back" for meaning, _ in found),
            self.script,
        )

    def spot(self, text: str) -> list[str]:
        """The commands that count wherever they stand."""
        return [entry for entry, _ in self._over_talk.find(text) if entry]

    def dismisses(self, text: str) -> bool:
        meanings = {meaning for meaning, _ in self._dismissals.find(text)}
        return "dismissal" in meanings and None not in meanings

    def is_often_misheard(self, text: str) -> bool:
        return self._misheard.issuperset(self._tokens(text))


def _named(tables: Iterable[object], names: Iterable[str]) -> list[tuple[str, str]]:
    return [(entry, name) for table in tables for name in names for entry in getattr(table, name)]


def _alike(one: str, other: str) -> bool:
    """Enough for "egg" to find "eggs", and "baking" "bake"."""
    shared = sum(takewhile(bool, map(str.__eq__, one, other)))
    return one == other or shared >= max(_STEM, min(len(one), len(other)) - 1, max(len(one), len(other)) - 3)
