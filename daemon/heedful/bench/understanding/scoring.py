"""Whether a reading is the right one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

from heedful.bench.understanding.household import NOW
from heedful.bench.understanding.rows import Row
from heedful.languages import DEFAULT, current, words_of
from heedful.replies.plan import Step
from heedful.replies.reading import Reading
from heedful.replies.repertoire.labels import ALSO, ANSWERS, LABELS
from heedful.replies.skills import built_in

_ALSO_RIGHT = {**ALSO, "volume.mute": ("sound_mute", "talk_dismiss"), "cancel": ("talk_undo",)}
_VERDICTS = {"yes": ("yes",), "no": ("no", "no_but", "stop"), "unsure": ("unclear", "later", "other")}
_TIMES = ("when", "new", "duration", "durations", "more", "less", "by", "first", "second", "lead")
_OUR_SLOTS = {
    **dict.fromkeys(("date", "time", "timeofday", "period", "general_frequency"), _TIMES),
    **dict.fromkeys(("date_time", "date_time_new", "date_time_recurring", "recurring_date_time"), _TIMES),
    **dict.fromkeys(("todo", "event_name"), ("what", "more", "event", "name", "purpose", "items")),
    **dict.fromkeys(("list_name", "timer_name"), ("name", "purpose")),
}


@dataclass(frozen=True)
class Score:
    supported: bool
    understood: bool  # asking for a detail, or "you have no such alarm", counts
    acts: bool  # it would change something with no question
    asks: bool
    values_right: bool | None  # None unless it acts and the row gives values

    @property
    def wrong_action(self) -> bool:
        return self.acts and not self.understood


def is_supported(row: Row, language: str = DEFAULT) -> bool:
    return row.intent in _labels_served(language) or row.intent in ANSWERS


@cache
def _labels_served(language: str) -> frozenset[str]:
    intents = (intent.name for skill in built_in(language) for intent in skill.intents)
    return frozenset(LABELS[name] for name in intents if name in LABELS)


def score(row: Row, readings: Sequence[Reading]) -> Score:
    if row.intent in ANSWERS:
        verdict = readings[0].answer or "other"
        return Score(True, verdict in _VERDICTS[row.intent], verdict == "yes", False, None)
    plans = [reading.plan for reading in readings if reading.plan]
    intents = [name for reading in readings if (name := reading.record().intent)]
    right = any(LABELS.get(name) == row.intent or name in _ALSO_RIGHT.get(row.intent, ()) for name in intents)
    right |= row.intent == "cancel" and bool(plans) and not intents  # "..., oh, never mind"
    steps = [step for plan in plans if plan.steps and not plan.steps[0].question for step in plan.steps]
    asks = any(plan.ask or (plan.steps and plan.steps[0].question) for plan in plans)
    values = _values_right(row, readings, steps) if right and steps else None
    return Score(is_supported(row, current().code), right, bool(steps), asks, values)


def _values_right(row: Row, readings: Sequence[Reading], steps: Sequence[Step]) -> bool | None:
    if row.due:
        return all(_due(step, row.now or NOW) in row.due for step in steps)
    values = [item for reading in readings for item in reading.record().values.items()]
    # A time that is not the reminder's own belongs in its text.
    checks = [
        _telling(text) <= _telling(" ".join(said for slot, said in values if slot in _OUR_SLOTS[name]))
        or (
            _OUR_SLOTS[name] is _TIMES
            and len(texts) > 1
            and _telling(text) <= _telling(dict(values).get("what", ""))
        )
        for name, texts in row.slots.items()
        if name in _OUR_SLOTS
        for text in texts
    ]
    return all(checks) if checks else None


def _due(step: Step, now: datetime) -> datetime | None:
    timing = step.arguments.get("timing", step.arguments)
    if "local" in timing:
        return datetime.fromisoformat(timing["local"]).replace(tzinfo=now.tzinfo)
    seconds = timing.get("length_s") or timing.get("seconds")
    return now + timedelta(seconds=seconds) if seconds else None


def _telling(text: str) -> set[str]:
    words, role = words_of(text), current().leeway.role
    return {
        word for at, word in enumerate(words) if role(words, at, False) not in ("soft", "courtesy", "plain")
    }
