"""The age of the history where no clock can be trusted: a turn is at least as old as the time that the
machine has been on since."""

from heedful.clock import Clock
from heedful.store.store import Store

_KEY = "history.uptime"
_MARKS = 100  # at most about this many within the time that turns are kept


def prune_by_uptime(store: Store, clock: Clock, keep_s: float) -> None:
    """Call it now and then. Each mark is a total of uptime, with the newest turn and plan at that moment."""
    boot_id, now = clock.boot_id(), clock.monotonic()
    try:
        last_boot, last_now, total, marks = store.memory.get(_KEY)
        total += now - last_now if last_boot == boot_id else now
        marks = [[float(at), int(turn), int(plan)] for at, turn, plan in marks]
    except (TypeError, ValueError):  # there is none yet
        total, marks = 0.0, []
    while marks and total - marks[0][0] >= keep_s:
        store.prune_through(*marks.pop(0)[1:])
    newest = list(store.history.newest_ids())
    if any(newest) and (not marks or (marks[-1][1:] != newest and total - marks[-1][0] >= keep_s / _MARKS)):
        marks.append([total, *newest])
    store.memory.put(_KEY, [boot_id, now, total, marks] if marks else None)
