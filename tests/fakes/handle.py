"""A speaker with no sound card, for its attachments."""

from dataclasses import asdict, replace

from heedful.conversation.notes import Note
from heedful.service.handle import Status


class RecordingHandle:
    def __init__(self):
        self.commands = []
        self._listeners = []
        self._status = Status("idle", 70, False, False, None)

    def note(self, kind, **fields):
        for listener in self._listeners:
            listener(Note(0.0, kind, fields))

    def change(self, **changes):
        self._status = replace(self._status, **changes)
        self.note("status", **asdict(self._status))

    def say(self, text):
        self.commands.append(("say", text))

    def stop(self):
        self.commands.append(("stop",))

    def set_muted(self, muted):
        self.change(muted=muted)

    def set_volume(self, volume):
        self.change(volume=volume)

    def status(self):
        return self._status

    def subscribe(self, listener):
        self._listeners.append(listener)
