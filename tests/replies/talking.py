"""A responder with a clock to turn, and the core's side of the contract played by hand."""

from datetime import datetime
from zoneinfo import ZoneInfo

from heedful.config.settings import Settings
from heedful.conversation.exchange import Announcement, Declined, Question, Request, RingEnded, Say, Turn
from heedful.replies.contract import Cancellation
from heedful.replies.responder import open_responder
from heedful.store.history import read_history_json

LONDON = ZoneInfo("Europe/London")


class HandClock:
    def __init__(self, start=datetime(2026, 3, 11, 14, 0, tzinfo=LONDON)):
        self.zone, self.wall, self.uptime, self.boot, self.synced = (
            start.tzinfo,
            start.timestamp(),
            100.0,
            1,
            True,
        )

    def now(self):
        return datetime.fromtimestamp(self.wall, self.zone)

    def monotonic(self):
        return self.uptime

    def boot_id(self):
        return f"boot {self.boot}"

    def synchronised(self):
        return self.synced

    def advance(self, seconds):
        self.wall += seconds
        self.uptime += seconds

    def reboot(self, off_s):
        self.wall, self.uptime, self.boot = self.wall + off_s, 20.0, self.boot + 1


class Talk:
    def __init__(self, folder, settings=None, clock=None, integrations=None):
        self.folder, self.settings, self.clock = folder, settings or Settings(), clock or HandClock()
        self.integrations = integrations
        self.question = None
        self.responder = open_responder(self.settings, folder, self.clock, integrations)

    def restart(self):
        self.responder.close()
        self.responder = open_responder(self.settings, self.folder, self.clock, self.integrations)

    def prompt(self, prompt, cut_after=None):
        """The reply's text, or None if it was declined. It is heard whole, or up to the words `cut_after`."""
        self.outputs = list(self.responder.respond(prompt, Cancellation()))
        if Declined() in self.outputs:
            return None
        if getattr(prompt, "channel", "voice") == "voice":
            self.question = next((output for output in self.outputs if isinstance(output, Question)), None)
        text = "".join(output.text for output in self.outputs if isinstance(output, Say))
        if cut_after is not None:
            end = text.index(cut_after) + len(cut_after)
            self.responder.report(Turn("assistant", text[:end], True, "", text[end:].strip()))
        elif text:
            self.responder.report(Turn("assistant", text))
        return text

    def say(self, text, cut_after=None, **how):
        how = {"question": self.question and self.question.id, "standing": "clear", **how}
        return self.prompt(Request(text, **how), cut_after)

    def type(self, text):
        return self.prompt(Request(text, "text"))

    def wait(self, seconds):
        """What is announced by then."""
        self.clock.advance(seconds)
        due = [item for item in self.responder.poll() if isinstance(item, Announcement)]
        self.question = next((item.question for item in due if item.question), self.question)
        return due

    def dismiss(self, ring, why="dismissed"):
        self.responder.report(RingEnded(ring.id, why))

    def history(self):
        return read_history_json(self.folder)

    def actions(self):
        return [action for turn in self.history() for action in turn.get("actions", ())]
