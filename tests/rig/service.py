"""A running heedful as its owner sees it: the command, the control socket and the log."""

import contextlib
import functools
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest import mock

from heedful.bench.scene import at_level, spoken
from heedful.config.places import SERVICE_STATE
from heedful.config.settings import Settings
from heedful.models.catalogue import SCENE_VOICE
from heedful.service.client import NotRunning, call
from heedful.speaking.piper_voice import load_voice
from tests.rig.waiting import wait_for

ROOT = Path(__file__).parents[2]


@functools.cache
def _second_voice():
    return load_voice(Settings(), SCENE_VOICE, steady=True)


@functools.cache
def user_saying(text):
    return at_level(spoken(_second_voice(), text), -24)


class Service:
    """The installed service."""

    command = ("/usr/local/bin/heedful",)
    state = SERVICE_STATE

    def __init__(self):
        self.environment = {key: value for key, value in os.environ.items() if not key.startswith("HEEDFUL_")}

    def start(self):
        subprocess.run(["sudo", "systemctl", "start", "heedful"], check=True)

    def stop(self):
        subprocess.run(["sudo", "systemctl", "stop", "heedful"], check=True)

    def run(self, *words, check=True):
        done = subprocess.run([*self.command, *words], env=self.environment, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def call(self, command, **arguments):
        with mock.patch.dict(os.environ, HEEDFUL_STATE_DIR=str(self.state)):
            return call(command, timeout_s=60, **arguments)

    def ask(self, text):
        return self.call("ask", text=text)["reply"]

    def status(self):
        try:
            return self.call("status")
        except NotRunning:
            return {"phase": "not running", "fault": "not running"}

    def wait_until(self, *phases):
        return wait_for(lambda: (status := self.status())["phase"] in phases and status, f"phase {phases}")

    def notes(self, kind, since=()):
        return [note for note in self.call("notes") if note["type"] == kind and note not in since]

    def wait_for_note(self, kind, since=()):
        return wait_for(lambda: self.notes(kind, since), f"a note of type {kind}")[0]

    def mark(self):
        """The notes so far. Their times are the loudspeaker's, so a new one may predate an old one."""
        return self.call("notes")

    def history(self):
        return json.loads(self.run("history", "--json"))

    def cut_replies(self):
        return [turn for turn in self.history() if turn.get("interrupted")]


class Daemon(Service):
    """`heedful run` from this checkout, on a virtual card, with its files in `folder`."""

    command = ("nice", sys.executable, "-m", "heedful")  # polling it must not starve the card

    def __init__(self, card, folder, config="", module="heedful", **environment):
        super().__init__()
        self.config, self.state, self._log = folder / "heedful.toml", folder / "state", folder / "log"
        self.config.write_text(f'hearing.recogniser = "moonshine"\n{config}\n')
        self._module = module
        self.environment |= card.environment | environment
        self.environment |= {"HEEDFUL_CONFIG": str(self.config), "HEEDFUL_STATE_DIR": str(self.state)}
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, failure, *_):
        self.process.send_signal(signal.SIGABRT if failure else signal.SIGKILL)  # which logs every stack
        self.process.wait()
        if failure:
            print(self.log())

    def start(self):
        with self._log.open("a") as log:
            command = [sys.executable, "-X", "faulthandler", "-m", self._module, "run", "--verbose"]
            self.process = subprocess.Popen(command, env=self.environment, cwd=ROOT, stdout=log, stderr=log)

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0

    def status(self):
        assert self.process.poll() is None, f"the daemon has exited:\n{self.log()}"
        return super().status()

    def log(self):
        return self._log.read_text()


class Sabotaged(Daemon):
    """With the faults of `tests.rig.sabotaged` to hand."""

    def __init__(self, card, folder, config="", **environment):
        self._faults = folder / "faults"
        self._faults.mkdir()
        super().__init__(card, folder, config, "tests.rig.sabotaged", FAULTS=str(self._faults), **environment)

    @contextlib.contextmanager
    def fault(self, name, value=""):
        draft = self._faults / "draft"
        draft.write_text(str(value))
        path = draft.rename(self._faults / name)
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
