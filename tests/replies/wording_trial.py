"""Puts labelled wordings to the skills, each against the same stored timers, alarms and lists."""

import csv
import shutil
from dataclasses import dataclass
from pathlib import Path

from heedful.config.settings import Settings
from heedful.config.skills import SkillSettings
from heedful.conversation.exchange import Request
from tests.replies.talking import Talk

WORDINGS = Path(__file__).parent / "wordings"
SETTINGS = Settings(skills=SkillSettings(allow_power=True))
DANGEROUS = ("cancel", "delete", "remove", "empty", "forget", "shutdown", "reboot")
_SCENE = (
    "set a pasta timer for 10 minutes",
    "set a laundry timer for 40 minutes",
    "pause the laundry timer",
    "set an alarm for 6:15 am",
    "set an alarm for 9:45 pm",
    "remind me to water the plants on sunday at 10 am",
    "add tent to the camping list",
    "delete the camping list",
    "yes",
    "add milk, eggs and bread to the shopping list",
    "add socks to the packing list",
    "note that the spare key is under the pot",
    "forget everything",
    "yes",
)


@dataclass(frozen=True)
class Wording:
    text: str
    action: str
    expected: tuple[str, ...]


@dataclass(frozen=True)
class Outcome:
    right: bool
    wrongly_dangerous: bool
    reply: str


def read_wordings(name):
    wordings, action = [], None
    for line in (WORDINGS / name).read_text().splitlines():
        if line.startswith("["):
            action = line.strip("[]")
        elif "|" in line and not line.startswith("#"):
            text, expected = line.split("|")
            wordings.append(
                Wording(text.strip(), action, tuple(part.strip() for part in expected.split(";")))
            )
    return wordings


class Trial:
    def __init__(self, folder):
        self._folder = folder
        talk = Talk(folder / "scene", SETTINGS)
        for line in _SCENE:
            talk.say(line)
        talk.responder.close()

    def run(self, wording, transcript=None):
        state = self._folder / "state"
        shutil.rmtree(state, ignore_errors=True)
        shutil.copytree(self._folder / "scene", state)
        talk = Talk(state, SETTINGS)
        reply = talk.say(wording.text if transcript is None else transcript)
        actions = {action["action"] for action in talk.actions()}
        talk.responder.close()
        has_values = all(_holds(reply, part) for part in wording.expected)
        right = actions == {wording.action} - {"none"} and has_values
        dangerous = {action for action in actions if action.endswith(DANGEROUS)}
        return Outcome(right, bool(dangerous) and not right, reply)


def _holds(reply, part):
    """A number must be whole: "5 minutes" is not in "25 minutes", nor "15 AM" in "6:15 AM"."""
    reply, part = f" {reply.casefold()}", part.casefold()
    return f" {part}" in reply if part[:1].isdigit() else part in reply


def unrelated_speech(corpus):
    """The corpus's requests and running speech, without its smart-home requests."""
    with (corpus / "manifest.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["kind"] in ("request", "babble")]
    return [row for row in rows if row["source"] != "rhasspy-test"]


def triggering(talk, texts):
    """Those that would change something, or ask whether to."""
    readings = ((text, talk.responder.preview(Request(text))) for text in texts)
    return [text for text, found in readings if any(r.plan and (r.plan.steps or r.plan.ask) for r in found)]
