"""The kinds of value that are the user's own words, or one of a few."""

from collections.abc import Iterator, Mapping

from heedful.languages.syllabic.grammar import Grammar, Row
from heedful.languages.syllabic.leeway import Leeway
from heedful.languages.values import SlotType
from heedful.languages.words import Words

_TEXT_COST = (
    0.06  # for a syllable: above a courtesy's cost and below a soft word's, so only the former is dropped
)
_NAME_COST = 0.04  # the word just before "list" is its name, and no item
_SECOND_WORD_COST = 0.3
_NOUN_COST = 0.4  # a template that can take "list" for what it is does better than dictation
_MAX_NAME = 8
_Readings = Iterator[tuple[int, None, float]]


class FreeWords:
    def __init__(self, grammar: Grammar, leeway: Leeway) -> None:
        self._grammar, self._leeway = grammar, leeway
        self.text = SlotType(self._read_text, "any words", verbatim=True, name="text")
        self.name = SlotType(self._read_name, "one or two words", verbatim=True, name="name")
        self.ordinal = self._listed("ordinal", "choice")
        self.to_do = self._listed("to_do", "name")  # a list's name that is made of small words

    def choice(self, meanings: Mapping[str, str]) -> SlotType:
        """Its value is the key of the list that has the word."""
        patterns = {value: self._grammar.any_of(entries) for value, entries in meanings.items()}

        def read(words: Words, at: int) -> Iterator[tuple[int, str, float]]:
            ends = {value: Row.of(words).end_of(pattern, at) for value, pattern in patterns.items()}
            return ((end, value, 0.0) for value, end in ends.items() if end)

        return SlotType(read, " or ".join(meanings))

    def _read_text(self, words: Words, at: int) -> _Readings:
        segments, row = self._grammar.segments(words), Row.of(words)
        is_the_request = row.end_of(self._grammar.pattern("no_opening"), at) and self._leeway.opens(words, at)
        if is_the_request and segments[at].kind != "things":
            return
        if (at and self._belongs_before(words, at)) or self._cuts_a_word(words, at):
            return
        meaningful, cost = False, 0.1
        for end in range(at + 1, len(words) + 1):
            kind, start, _ = segments[end - 1]
            is_noun = start == end - 1 and row.end_of(self._grammar.pattern("noun"), start)
            cost += _TEXT_COST + _NOUN_COST * bool(is_noun)
            meaningful = meaningful or kind not in ("soft", "courtesy", "particles")
            dangles = (
                kind != "things" and end < len(words) and self._grammar.has("ends_no_text", words[start:end])
            )
            if meaningful and not dangles and not self._cuts_a_word(words, end):
                yield end, None, cost

    def _belongs_before(self, words: Words, at: int) -> bool:
        """Whether this syllable is bound to those before it, so that no dictation starts here."""
        grammar, row = self._grammar, Row.of(words)
        if grammar.spaces_part_words and row.gaps[at - 1] and not row.gaps[at]:
            return True  # the word's first syllable only looks like a particle
        follows_a_time = any(end == at for _, end in self._leeway.time_spans(words))
        if follows_a_time and row.end_of(grammar.pattern("after_a_time"), at):
            return True
        is_particle = grammar.segments(words)[at].kind == "particles"
        return grammar.has("relative", words[:at]) or bool(
            is_particle and row.end_of(grammar.pattern("starts_no_name"), at)
        )

    def _read_name(self, words: Words, at: int) -> _Readings:
        segments, gaps, meaningful = self._grammar.segments(words), Row.of(words).gaps, False
        if any(gaps) and self._grammar.spaces_part_words and self._leeway.word_around(words, at).start < at:
            return
        if self._cuts_a_word(words, at) or Row.of(words).end_of(self._grammar.pattern("starts_no_name"), at):
            return
        for end in range(at + 1, min(at + _MAX_NAME, len(words)) + 1):
            kind, role = segments[end - 1].kind, self._leeway.role(words, end - 1, False)
            is_strange = role == "unknown"
            if not (is_strange or (kind in ("particles", "plain") and role != "binding")):
                return
            meaningful = meaningful or is_strange
            ends_well = is_strange or not self._grammar.has("ends_no_name", words[at:end])
            if meaningful and ends_well and not self._cuts_a_word(words, end):
                yield end, None, _NAME_COST * (end - at) + _SECOND_WORD_COST * sum(gaps[at + 1 : end])

    def _listed(self, pattern: str, name: str) -> SlotType:
        def read(words: Words, at: int) -> _Readings:
            if end := Row.of(words).end_of(self._grammar.pattern(pattern), at):
                yield end, None, 0.05

        return SlotType(read, pattern, verbatim=True, name=name)

    def _cuts_a_word(self, words: Words, at: int) -> bool:
        """Only the lists that are sure of their words count: a small word may be half of another."""
        if at == len(words):
            return False
        kind, start, _ = self._grammar.segments(words)[at]
        return start < at and kind in ("things", "weighty", "negation", "courtesy")
