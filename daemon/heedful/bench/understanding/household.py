"""A speaker with one timer, alarm and reminder and two lists, at a fixed time, to put requests to."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from heedful.config.settings import Settings
from heedful.conversation.exchange import Request
from heedful.languages import in_force, say
from heedful.replies.contract import Responder
from heedful.replies.fallback import Integrations
from heedful.replies.plan import Step
from heedful.replies.reading import Reading
from heedful.replies.responder import open_responder
from heedful.store.schedule import Appointment, Countdown, Scheduled
from heedful.store.store import Store

NOW = datetime(2027, 3, 10, 13, 0, tzinfo=UTC)


class _StillClock:
    moment = NOW

    def now(self) -> datetime:
        return self.moment

    def monotonic(self) -> float:
        return 0.0

    def boot_id(self) -> str:
        return "bench"

    def synchronised(self) -> bool:
        return True


class Household:
    """Requests are only previewed, so each meets the same state, and nothing is run or sent."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self._clock = _StillClock()
        self._plain = self._open(settings, folder / "plain", asking=False)
        self._asking = self._open(settings, folder / "asking", asking=True)

    def read(self, text: str, now: datetime | None = None, is_answer: bool = False) -> Sequence[Reading]:
        self._clock.moment = now or NOW
        return (self._asking if is_answer else self._plain).preview(Request(text, "text"))

    def close(self) -> None:
        self._plain.close()
        self._asking.close()

    def _open(self, settings: Settings, folder: Path, asking: bool) -> Responder:
        store, tomorrow = Store(folder, self._clock), NOW.replace(tzinfo=None) + timedelta(1)
        store.schedule.put(Scheduled("timer", "", Countdown.start(self._clock, 1200)))
        store.schedule.put(Scheduled("alarm", "", Appointment(tomorrow.replace(hour=7).isoformat())))
        store.schedule.put(Scheduled("reminder", "to water the plants", Appointment(tomorrow.isoformat())))
        store.lists.add("shopping", ["milk", "eggs", "bread"])
        store.lists.add("to-do", ["laundry", "call the bank"])
        if asking:
            with in_force(settings.language):
                step = Step("list.delete", say("list.delete", list=say("list.title", name="shopping")))
            plan = store.journal.add([(replace(step, question="?"), None)], None, "text")
            store.journal.move(store.journal.steps(plan)[0], "asked")
        store.close()
        return open_responder(settings, folder, self._clock, Integrations())
