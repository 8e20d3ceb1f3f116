"""How far a sentence may stray from a template. Each syllable has the role of the word that it is in."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from heedful.languages.costs import COURTESY_COST, REPAIR_COST
from heedful.languages.language import Meaning, Role, Sounds
from heedful.languages.syllabic.grammar import Grammar, Row
from heedful.languages.syllabic.value_slots import ValueSlots
from heedful.languages.tokens import Token
from heedful.languages.words import Words

_ROLES: Mapping[str, Role] = {
    "negation": "negation",
    "binding": "binding",
    "weighty": "weighty",
    "courtesy": "courtesy",
    "particles": "soft",
    "soft": "soft",
    "asking": "plain",
    "plain": "plain",
}
_PLAIN_READING_COST = 0.3  # a time that costs more is more likely an ordinary word


class SoundIndex:
    def __init__(self, words: Iterable[str], sound: Callable[[str], str]) -> None:
        self._sound = sound
        self._words: dict[str, list[str]] = {}
        for word in words:
            self._words.setdefault(sound(word), []).append(word)

    def near(self, heard: str) -> dict[str, float]:
        return dict.fromkeys(self._words.get(self._sound(heard), ()), 0.0)


class Leeway:
    def __init__(self, grammar: Grammar, sound: Callable[[str], str], values: ValueSlots) -> None:
        """`sound` spells text so that what sounds alike is equal."""
        self._grammar, self._sound, self._values = grammar, sound, values
        self._time_spans = lru_cache(512)(self._find_times)

    def role(self, words: Words, at: int, asking: bool) -> Role:
        kind, start, end = self._grammar.segments(words)[at]
        if words[at][0].isdigit() or any(
            first <= at < last and not (kind and start <= first and last <= end)
            for first, last in self.time_spans(words)
        ):
            return "binding"
        if not asking and at == len(words) - 1 and self._grammar.has("no_command", words):
            return "weighty"  # the ending that makes it a question or a report, so no command may drop it
        if kind in ("asking", "now"):
            return "soft" if asking else "weighty" if kind == "asking" else "binding"
        return _ROLES.get(kind, "unknown")

    def starts(self, words: Words) -> dict[int, float]:
        row, places, at = Row.of(words), {0: 0.0}, 0
        while (end := row.end_of(self._grammar.pattern("lead_in"), at)) and end < len(words):
            places[end], at = places[at] + COURTESY_COST, end
        return places

    def only_frames(self, words: Words, at: int) -> bool:
        """One strange syllable among known ones is a way of asking, or was misheard."""
        beside = (place for place in (at - 1, at + 1) if 0 <= place < len(words))
        return len(words[at]) == 1 and all(self.role(words, place, False) != "unknown" for place in beside)

    def phrase_start(self, words: Words, at: int) -> int:
        return self.word_around(words, at).start

    def word_around(self, words: Words, at: int) -> range:
        """Syllables that no list has are taken for one word, as far as they run."""
        segments, gaps = self._grammar.segments(words), Row.of(words).gaps
        kind, start, end = segments[at]
        while not kind and start and not gaps[start] and not segments[start - 1].kind:
            start -= 1
        while not kind and end < len(words) and not gaps[end] and not segments[end].kind:
            end += 1
        return range(start, end)

    def opens(self, words: Words, at: int) -> bool:
        """Whether nothing has been said yet, but for a lead-in and small words."""
        before = range(max(self.starts(words)), at)
        return all(self.role(words, place, False) in ("soft", "courtesy") for place in before)

    def may_name(self, words: Words, start: int, end: int) -> bool:
        return self._grammar.has("before_a_name", words[:start]) or (
            self._grammar.has("after_a_name", words[end:])
            and not self._grammar.has("before_a_verb", words[:start])
        )

    def closings(self, words: Words, at: int) -> list[int]:
        end = Row.of(words).end_of(self._grammar.pattern("closing"), at)
        return [end] if end else []

    def meanings(self, words: Words, at: int, opens: bool) -> list[Meaning]:
        return [(words[at], at + 1, 0.0)]

    def sounded(self, text: str) -> str:
        return self._sound(text).replace(" ", "")

    def sound_index(self, words: Iterable[str]) -> Sounds:
        return SoundIndex(words, self._sound)

    def sound_alikes(self, words: Words, at: int, sounds: Sounds) -> list[Meaning]:
        if self.role(words, at, False) != "unknown":
            return []
        return [(word, at + 1, REPAIR_COST) for word in sounds.near(words[at]) if word != words[at]]

    def as_likely_heard(self, tokens: Sequence[Token]) -> list[Token]:
        return list(tokens)

    def same_sound(self, first: str, second: str) -> bool:
        """A single syllable sounds like too many others."""
        return first == second or (len(first) > 1 and self._sound(first) == self._sound(second))

    def time_spans(self, words: Words) -> list[tuple[int, int]]:
        return self._time_spans(Row.of(words))

    def _find_times(self, row: Row) -> list[tuple[int, int]]:
        words, spans, segments, at = row.words, [], self._grammar.segments(row.words), 0
        while at < len(words):
            ends = [
                end
                for kind in ("when", "duration")
                for end, value, cost in self._values.shared[kind].read(words, at)
                if cost < _PLAIN_READING_COST and end > at + 1 and (kind == "when" or value.unit_s)
            ]
            if not ends and self._values.looks_like_a_time(words, at):
                ends = [min(at + 2, len(words))]
            if ends and (segments[at][1] == at or segments[at][0] not in ("weighty", "things")):
                spans.append((at, max(ends)))
                at = max(ends)
            else:
                at += 1
        return spans
