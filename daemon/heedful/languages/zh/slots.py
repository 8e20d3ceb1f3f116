"""The kinds of value that a request can hold."""

from heedful.languages.syllabic.value_slots import ValueSlots
from heedful.languages.zh.durations import LENGTHS
from heedful.languages.zh.lookalikes import LOOKALIKES
from heedful.languages.zh.numbers import read_number
from heedful.languages.zh.sums import SUMS
from heedful.languages.zh.times import HINTS, TIMES

_EXAMPLES = {
    "number": "四十",
    "duration": "十分钟",
    "when": "明天早上七点",
    "period": "下周",
    "clock": "晚上七点",
    "durations": "五分钟和十分钟",
    "sum": "十二乘七加三",
}
VALUES = ValueSlots(read_number, LENGTHS, TIMES, SUMS, LOOKALIKES, HINTS, _EXAMPLES)

SLOT_TYPES = VALUES.shared
OWN_SLOT_TYPES = VALUES.by_skill
looks_like_a_time = VALUES.looks_like_a_time
