"""The gist of a request: its telling words in any order, whatever stands between them."""

from collections.abc import Collection, Sequence

from heedful.replies.matching.matcher import MISHEARD_COST, NEVER, Sentence
from heedful.replies.matching.numbers import is_numeral
from heedful.replies.matching.tokens import Token
from heedful.replies.matching.vocabulary import ASKING, COURTESY, HEARSAY, LEAD_INS, SOFT, WEIGHTY, word_set
from heedful.replies.matching.words import word_at

STRANGE_COST = 1.0
_PLAIN_COST = 0.15
_PLAIN = word_set(
    "have has got get give do go going goes be been being am out down over there here by from while whole old"
    " all any thing things one ones make keep set put better best rather bother happen possible good time"
    " temporarily altogether totally soon anyway though doing having using still left yourself myself turn"
    " turned switch switched made"
)
_PLAIN_IN_QUESTIONS = ASKING | word_set("how when where did was were off until before after long much many")
_DOERS = word_set("i we you")
_TELLING = word_set("more extra longer less shorter back again earlier later instead")


class Gist(Sentence):
    """Takes no word for another, since so little has to match."""

    def __init__(self, tokens: Sequence[Token], keywords: Collection[str]) -> None:
        self._nouns = {*keywords, "volume", "microphone", "mic"}
        super().__init__(tokens)
        self.meanings = [[each for each in found if each[2] < MISHEARD_COST] for found in self.meanings]
        self._opens_with_noise = False

    def _skip_cost(self, at: int, asking: bool, unknown: bool) -> float:
        word = self.words[at]
        if word in HEARSAY or (word in _TELLING and not asking):
            return NEVER
        if not asking and word in ("do", "have", "am", "has") and word_at(self.words, at + 1) in _DOERS:
            return NEVER  # "do I need to cancel it?" is no command
        if word in SOFT or word in COURTESY or word in _PLAIN or (asking and word in _PLAIN_IN_QUESTIONS):
            return _PLAIN_COST
        if word in WEIGHTY or is_numeral(word):
            return STRANGE_COST if unknown and word in ("is", "are", "does") and at else NEVER
        if word in LEAD_INS:
            return _PLAIN_COST
        if at and is_numeral(self.words[at - 1]):
            return NEVER  # it may be the rest of the number, misheard
        return STRANGE_COST if unknown and not self._is_elsewhere(at, asking) else NEVER

    def _is_elsewhere(self, at: int, asking: bool) -> bool:
        """The word makes it about something else: "the TV volume", "the date of the election"."""
        before = [word for word in self.words[:at] if word not in ("the", "a", "an", "my")]
        owns = bool(at) and word_at(self.words, at + 1) in self._nouns
        return owns or (asking and word_at(before, len(before) - 1) in ("of", "on", "in", "at"))
