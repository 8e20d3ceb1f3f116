"""Home Assistant's timers, copied into the speaker's own, so that they ring even if it goes away."""

from dataclasses import replace
from typing import Any

from heedful.clock import Clock
from heedful.errors import HeedfulError
from heedful.service.satellite.messages import pb
from heedful.store.schedule import MAX_SCHEDULED, Countdown, Scheduled
from heedful.store.store import Store

_KEY = "satellite.timers"
_DUE_S = 2.0


def follow_timer(store: Store, clock: Clock, event: Any) -> None:
    with store.database.transaction():
        known = store.memory.get(_KEY, {})  # our id by theirs
        ours = store.schedule.get(known[event.timer_id]) if event.timer_id in known else None
        if event.event_type == pb.VOICE_ASSISTANT_TIMER_CANCELLED:
            store.schedule.remove(ours.id if ours else None)
        elif event.event_type == pb.VOICE_ASSISTANT_TIMER_FINISHED:
            if (
                ours and ours.timing.left_s(clock) > _DUE_S
            ):  # a change was missed; otherwise it rings by itself
                store.schedule.put(replace(ours, timing=Countdown.start(clock, event.total_seconds, 0)))
        elif ours or event.event_type == pb.VOICE_ASSISTANT_TIMER_STARTED:
            if not ours and len(store.schedule.all()) >= MAX_SCHEDULED:
                raise HeedfulError(f"there is room for only {MAX_SCHEDULED} timers, alarms and reminders")
            timing = Countdown.start(clock, event.total_seconds, event.seconds_left)
            timing = replace(timing, paused_left_s=None if event.is_active else event.seconds_left)
            entry = Scheduled("timer", event.name[:200], timing, ours.id if ours else None)
            known[event.timer_id] = store.schedule.put(entry)
        running = {entry.id for entry in store.schedule.all("timer")}
        store.memory.put(_KEY, {theirs: own for theirs, own in known.items() if own in running} or None)
