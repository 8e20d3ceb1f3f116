"""The kinds of value that a request can hold."""

from heedful.languages.ko.durations import LENGTHS
from heedful.languages.ko.lookalikes import LOOKALIKES
from heedful.languages.ko.numbers import read_number
from heedful.languages.ko.sums import SUMS
from heedful.languages.ko.times import HINTS, TIMES
from heedful.languages.syllabic.value_slots import ValueSlots

_EXAMPLES = {
    "number": "사십",
    "duration": "10분",
    "when": "내일 아침 7시",
    "period": "다음 주",
    "clock": "저녁 7시",
    "durations": "5분과 10분",
    "sum": "12 곱하기 7 더하기 3",
}
VALUES = ValueSlots(read_number, LENGTHS, TIMES, SUMS, LOOKALIKES, HINTS, _EXAMPLES)

SLOT_TYPES = VALUES.shared
OWN_SLOT_TYPES = VALUES.by_skill
looks_like_a_time = VALUES.looks_like_a_time
