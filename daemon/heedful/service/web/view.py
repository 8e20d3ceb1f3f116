"""Everything that the page shows, as JSON, in sections."""

from dataclasses import asdict
from typing import Any

from heedful.clock import Clock
from heedful.config.settings import Settings
from heedful.languages import in_force, say
from heedful.replies import phrasing
from heedful.replies.conversing import question_of
from heedful.service.live import Live
from heedful.service.mqtt.discovery import identify
from heedful.service.web.alarms import Alarms
from heedful.store.history import entry_as_json
from heedful.store.phones import Phones
from heedful.store.schedule import Appointment, Countdown, Scheduled

TURNS_SHOWN = 40


class View:
    def __init__(self, live: Live, settings: Settings, phones: Phones, clock: Clock) -> None:
        self._live = live
        self._store = live.store
        self._settings = settings
        self._phones = phones
        self._clock = clock
        with in_force(settings.language):
            worded = {"shopping_title": phrasing.list_name("shopping"), "snooze_request": say("phone.snooze")}
        self._speaker = {
            **worded,
            "language": settings.language,
            "name": settings.satellite.name or identify(settings.mqtt).name,
            "wake_word": settings.wake.word,
            "groups": settings.mqtt.groups if settings.mqtt.url else (),
        }

    def passing(self) -> dict[str, Any]:
        """The sections that need no disk."""
        state = self._live.speaker.state
        transcript = state.utterance.transcript if state.utterance and not state.utterance.judged else None
        playing = asdict(self._live.jukebox.status()) if self._live.jukebox else {"state": "idle"}
        playing.pop("position_s", None)  # or the section would never be the same twice
        return {
            "playing": playing,
            "speaker": self._speaker,
            "status": asdict(self._live.status()),
            "now": {
                "hearing": transcript.text if transcript else "",
                "saying": state.reply.text if state.reply else "",
                "ringing": state.ring.announcement.text if state.ring else "",
            },
        }

    def stored(self) -> dict[str, Any]:
        store, clock = self._store, self._clock
        with store.database.lock, in_force(self._settings.language):  # or half of a change might show
            schedule = store.schedule.all()
            return {
                "lists": [
                    {
                        "name": name,
                        "title": phrasing.list_name(name),
                        "items": [asdict(item) for item in store.lists.items(name)],
                    }
                    for name in store.lists.names()
                ],
                "timers": [self._timer(entry) for entry in schedule if entry.kind == "timer"],
                "alarms": [
                    *(self._alarm(entry, True) for entry in schedule if entry.kind != "timer"),
                    *(self._alarm(entry, False) for entry in Alarms(store, clock).switched_off()),
                ],
                "pending": [
                    {
                        "id": str(stored.id),
                        "question": question_of(stored),
                        "channel": stored.channel,
                        "language": self._settings.spoken_or_main(stored.language),
                    }
                    for stored in store.journal.questions()
                ],
                "history": [entry_as_json(entry) for entry in store.history.recent(TURNS_SHOWN)],
                "phones": [asdict(phone) for phone in self._phones.all()],
            }

    def _timer(self, entry: Scheduled) -> dict[str, Any]:
        assert isinstance(entry.timing, Countdown)
        return {
            "id": entry.id,
            "name": entry.label,
            "duration_s": entry.timing.length_s,
            "remaining_s": round(max(0.0, entry.timing.left_s(self._clock)), 1),
            "paused": entry.paused,
        }

    def _alarm(self, entry: Scheduled, on: bool) -> dict[str, Any]:
        timing, due = entry.timing, entry.due(self._clock)
        repeating = timing if isinstance(timing, Appointment) and timing.repeats else None
        return {
            "id": entry.id,
            "kind": entry.kind,
            "label": entry.label,
            "on": on,
            "date": due.date().isoformat(),
            "time": f"{due:%H:%M}",
            "weekdays": repeating.weekdays if repeating else (),
            "rule": phrasing.repeat(repeating) if repeating else "",
        }
