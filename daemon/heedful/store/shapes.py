"""Whether a row that has no checksum, being older or edited by hand, is something the speaker can use."""

import json
import re
import types
from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass
from datetime import datetime
from functools import cache
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from heedful.conversation.exchange import Channel, Preferences
from heedful.store.memory import CONVERSATION
from heedful.store.records import Outcome, Step, StepState, Understood
from heedful.store.schedule import Appointment, Countdown, Kind, Scheduled

_LARGEST = 5e10  # as seconds since the epoch, well within what a date can be
_NOT_UTF_8 = re.compile("[\ud800-\udfff]")
_COLUMNS: dict[str, tuple[Any, ...]] = {
    "schedule": (int, Kind, str, str),
    "lists": (int, str, int | None),
    "items": (int, int, str, int | None),
    "memory": (str, str),
    "notices": (int, str),
    "turns": (int, float, Literal["user", "assistant"], str, int, str, str, int, str | None),
    "plans": (int, int | None, Channel, int, float, str, float),
    "steps": (int, int, float, str, str | None, StepState, Outcome | None, int, int, str, str | None),
}
_hints = cache(get_type_hints)


def width(table: str) -> int:
    return len(_COLUMNS[table])


def well_shaped(table: str, row: Sequence[Any]) -> bool:
    try:
        typed = all(_fits(value, hint) for value, hint in zip(row, _COLUMNS[table], strict=True))
        return typed and (table not in _CONTENTS or _CONTENTS[table](*row))
    except (ValueError, TypeError, LookupError, RecursionError):
        return False


def _fits(value: Any, hint: Any) -> bool:
    """Whether a value from SQL or JSON is what an annotation asks for."""
    if hint is str:
        return isinstance(value, str) and not _NOT_UTF_8.search(value)
    if hint is float:
        return type(value) in (int, float) and abs(value) < _LARGEST
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (types.UnionType, Union):
        return any(_fits(value, choice) for choice in inner)
    if origin is Literal:
        return value in inner
    if origin in (tuple, Sequence):
        return isinstance(value, list) and all(_fits(item, inner[0]) for item in value)
    if origin is Mapping:
        return isinstance(value, dict) and all(_fits(item, inner[1]) for item in value.values())
    if isinstance(hint, type) and is_dataclass(hint):
        fields = _hints(hint)
        known = isinstance(value, dict) and all(n in fields and _fits(v, fields[n]) for n, v in value.items())
        return known and bool(hint(**value))  # which raises for a missing field
    return hint is Any or type(value) is hint


def _shed_language(fields: Any) -> bool:
    return isinstance(fields, dict) and _fits(fields.pop("language", ""), str)


def _schedule(_: int, kind: Kind, label: str, text: str) -> bool:
    fields = json.loads(text)
    if not (_shed_language(fields) and _fits(fields, Appointment if "local" in fields else Countdown)):
        return False
    timing = Scheduled.from_json({"kind": kind, "label": label, "timing": fields}).timing
    if isinstance(timing, Countdown):
        return True
    moments = (timing.local, *filter(None, (timing.last, timing.first, timing.until)), *timing.skipped)
    asked = timing.provisional
    return (
        kind != "timer"
        and all(not at.tzinfo and 1900 < at.year < 9999 for at in map(datetime.fromisoformat, moments))
        and set(timing.weekdays) <= set(range(7))
        and -1 <= (timing.month_day or 0) <= 31
        and -1 <= (timing.nth or 0) <= 5
        and timing.gap > 0
        and (timing.step_minutes or 0) >= 0
        and len(timing.window) in (0, 2)
        and (not asked or ({"boot_id", "lean", "when"} <= set(asked) and _fits(asked["monotonic"], float)))
    )


def _memory(key: str, text: str) -> bool:
    value = json.loads(text)
    if key.startswith(CONVERSATION):
        return isinstance(value, list) and len(value) == 3 and _fits(value[1], float)
    if key == "preferences":
        return (
            _fits(value, Preferences) and 0 <= (kept := Preferences(**value)).volume <= 100 and kept.rate > 0
        )
    return key != "bin.batch" or _fits(value, int)


def _turn(*row: Any) -> bool:
    return row[-1] is None or _fits(json.loads(row[-1]), Sequence[Understood])


def _step(*row: Any) -> bool:
    step, call, undo = (None if row[column] is None else json.loads(row[column]) for column in (3, 4, 10))
    named = call is None or (set(call) == {"intent", "words"} and _fits(call["words"], Mapping[str, Any]))
    return named and _shed_language(step) and _fits(step, Step) and _fits(undo, Step | None)


_CONTENTS: dict[str, Callable[..., bool]] = {
    "schedule": _schedule,
    "memory": _memory,
    "turns": _turn,
    "steps": _step,
}
