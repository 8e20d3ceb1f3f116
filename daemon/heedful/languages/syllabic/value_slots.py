"""The slot types for numbers, lengths, times and sums, from a pack's readers."""

from dataclasses import dataclass
from functools import cached_property

from heedful.languages.costs import GUESS_COST
from heedful.languages.syllabic.forms import Read
from heedful.languages.syllabic.lengths import Lengths
from heedful.languages.syllabic.lookalikes import Lookalikes
from heedful.languages.syllabic.sums import Sums
from heedful.languages.syllabic.times import Times, amended, joins
from heedful.languages.values import Duration, SlotType
from heedful.languages.when import joins_period
from heedful.languages.words import Words

_SURE = GUESS_COST / 2


@dataclass(frozen=True)
class ValueSlots:
    number: Read
    lengths: Lengths
    times: Times
    sums: Sums
    lookalikes: Lookalikes
    hints: Read
    """Words that show a time, even where none can be read."""
    examples: dict[str, str]

    @cached_property
    def shared(self) -> dict[str, SlotType]:
        guard, examples = self.lookalikes.guard, self.examples
        return {
            "number": SlotType(guard(self.number), examples["number"], name="number"),
            "duration": SlotType(
                guard(self.lengths.duration), examples["duration"], amend=Duration.amended, name="duration"
            ),
            "when": SlotType(guard(self.times.when), examples["when"], False, amended, joins, "when"),
        }

    @cached_property
    def by_skill(self) -> dict[str, dict[str, SlotType]]:
        guard, examples = self.lookalikes.guard, self.examples
        period = SlotType(guard(self.times.period), examples["period"], False, amended, joins_period, "when")
        return {
            "weather": {"period": period},
            "timer": {
                "clock": SlotType(guard(self.times.clock), examples["clock"], amend=amended),
                "durations": SlotType(guard(self.lengths.durations), examples["durations"]),
            },
            "arithmetic": {"sum": SlotType(guard(self.sums.read), examples["sum"])},
        }

    def looks_like_a_time(self, words: Words, at: int) -> bool:
        """Whether this syllable of a label or an item may be the start of a time that was not read."""
        readers = (self.hints, self.times.when, self.times.period)
        return any(cost < _SURE for read in readers for _, _, cost in self.lookalikes.guard(read)(words, at))
