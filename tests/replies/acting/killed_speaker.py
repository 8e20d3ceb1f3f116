"""A process to be killed. Its one plan has a harmless step, a confirmed one and another harmless one, and
each leaves a line in a file when it runs."""

import os
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

from heedful.config.settings import Settings
from heedful.config.skills import Command
from heedful.store.database import Database
from tests.replies.talking import Talk

REQUEST = "open the valve and drain the tank and close the valve"
STEPS = ("open", "drain", "close")


def settings(folder):
    def command(word, target, confirm):
        run = ("sh", "-c", 'echo "$1" >> "$2"', "sh", word, str(folder / "effects"))
        return Command((f"{word} the {target}",), run, f"{word} the {target}", confirm=confirm)

    return Settings(
        commands=(
            command("open", "valve", False),
            command("drain", "tank", True),
            command("close", "valve", False),
        )
    )


def say_yes(talk):
    with (talk.folder / "effects").open("a") as effects:
        effects.write("yes\n")
    return talk.say("yes")


def die_at(moment):
    """Moments are counted just before and just after each commit."""
    transaction, passed = Database.transaction, 0

    def tick():
        nonlocal passed
        passed += 1
        if passed == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    @contextmanager
    def fatal(self, durable=True):
        outermost = not self._connection.in_transaction
        with transaction(self, durable):
            yield
            if outermost:
                tick()
        if outermost:
            tick()

    Database.transaction = fatal


def live(folder):
    talk = Talk(folder, settings(folder))
    talk.wait(0)
    talk.say(REQUEST)
    say_yes(talk)


def main(root):
    """Forks a victim for each moment, until one survives."""
    for moment in range(1, 1000):
        if not (victim := os.fork()):
            die_at(moment)
            live(root / str(moment))
            os._exit(0)
        if os.waitpid(victim, 0)[1] == 0:
            break


if __name__ == "__main__":
    main(Path(sys.argv[1]))
