"""What has just rung, since "snooze" and "stop the alarm" are then about that."""

from heedful.replies.skill import Context
from heedful.replies.skills.schedule_words import shares_words
from heedful.store.schedule import Kind, Scheduled

_LAST_RING = "ring"
_NOTHING_SET_SINCE_RING = "ring.latest"
_JUST_RANG_S = 20.0
_SNOOZABLE_S = 600.0


def note_ring(context: Context, entry: Scheduled) -> None:
    for key in (_LAST_RING, _NOTHING_SET_SINCE_RING):
        context.recent.put(key, [entry.kind, entry.label, entry.language])


def note_something_set(context: Context) -> None:
    context.recent.put(_NOTHING_SET_SINCE_RING, None)


def snoozable(context: Context) -> tuple[Kind, str] | None:
    """Its kind and label."""
    ring = context.recent.get(_LAST_RING, _SNOOZABLE_S)
    return (ring[0], ring[1]) if ring else None


def language_of_ring(context: Context) -> str:
    return "".join((context.recent.get(_LAST_RING, _SNOOZABLE_S) or ())[2:])


def just_rang(context: Context) -> bool:
    return bool(context.recent.get(_LAST_RING, _JUST_RANG_S))


def means_the_ring(context: Context, name: str) -> bool:
    """Whether "stop the alarm" meant the ring, which those words have already ended, and no other alarm."""
    ring = context.recent.get(_NOTHING_SET_SINCE_RING, _JUST_RANG_S)
    return bool(ring) and (not name or shares_words(name, ring[1]))
