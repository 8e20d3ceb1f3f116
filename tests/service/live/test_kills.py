"""`heedful run` is killed in the middle of a plan. No step runs twice, none runs unconfirmed, none is lost
without a word, and an open question is still there. The daemon that recovers is the next to die."""

import itertools
import json
import random
import threading
import time
from collections import Counter

import pytest

from heedful.errors import HeedfulError
from heedful.store.history import read_history_json
from tests.rig.service import Daemon, Sabotaged, user_saying
from tests.rig.virtual_card import NO_ECHO_DB, VirtualCard
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.realtime

STEPS = {"open the valve": False, "drain the tank": True, "wash the floor": True}  # and whether it asks
REQUEST = " and ".join(STEPS)


@pytest.fixture(scope="module")
def card():
    with VirtualCard(NO_ECHO_DB) as card:
        yield card


class Owner:
    """Asks for the plan and says yes to each question. Every yes and every step leaves a line in a file."""

    def __init__(self, kind, card, folder):
        self._file = folder / "effects"
        commands = "".join(
            f'[[commands]]\nsentences = ["{step}"]\nname = "{step}"\nconfirm = {json.dumps(asks)}\n'
            f"run = {json.dumps(['sh', '-c', f'echo {step} >> {self._file}'])}\n"
            for step, asks in STEPS.items()
        )
        self.daemon = kind(card, folder, commands)
        self._turns = 0
        self._file.touch()

    def effects(self):
        return self._file.read_text().splitlines()

    def say_yes_throughout(self, reply):
        while reply.endswith("?"):
            with self._file.open("a") as file:
                file.write(f"yes to {reply.rpartition('Shall I ')[2][:-1]}\n")
            reply = self.daemon.ask("yes")

    def prepare(self):
        self.daemon.wait_until("idle", "speaking", "thinking")
        self._file.write_text("")
        self._turns = len(read_history_json(self.daemon.state))

    def lives_through_the_plan(self):
        try:
            self.say_yes_throughout(self.daemon.ask(REQUEST))
        except HeedfulError:
            return False
        return True

    def actions(self):
        turns = read_history_json(self.daemon.state)[self._turns :]
        return [action for turn in turns if turn["text"] == REQUEST for action in turn.get("actions", ())]

    def recover(self):
        """Restarts the dead daemon, checks all that must hold, and names how it turned out."""
        assert self.daemon.process.wait(60) == -9
        left, before = [action["state"] for action in self.actions()], self.effects()
        self.daemon.start()
        self.daemon.wait_until("idle", "speaking", "thinking")
        told = self.daemon.ask("what's pending")
        assert "started" in left or self.effects() == before, "a step ran by itself, or on an old yes"
        assert "asked" not in left or told.endswith("?"), "the question was lost"
        self.say_yes_throughout(told)

        effects, states = self.effects(), [action["state"] for action in self.actions()]
        ran = [line for line in effects if line in STEPS]
        assert ran == list(STEPS)[: len(ran)], "a step ran twice or out of turn"
        assert all(f"yes to {step}" in effects[: effects.index(step)] for step in ran if STEPS[step])
        if "started" in left:
            assert "can't be sure" in told
            assert all(step in ran or step in told for step in STEPS)
            return "in doubt"
        assert len(ran) == states.count("done") == (len(STEPS) if left else 0)
        return "never accepted" if not left else "had finished" if set(left) == {"done"} else "taken up"


def test_killed_at_every_change_of_state(card, tmp_path):
    owner, endings = Owner(Sabotaged, card, tmp_path), Counter()
    with owner.daemon as daemon:
        for moment in itertools.count(1):
            owner.prepare()
            with daemon.fault("die_at", moment):
                if owner.lives_through_the_plan():
                    break
            endings[owner.recover()] += 1
    assert endings["in doubt"] == 2 * len(STEPS)  # before its work, and after it in the middle of the write
    assert endings["taken up"] >= 2 * len(STEPS)
    assert endings["had finished"] == 1


def test_a_spoken_question_is_asked_aloud_again_in_the_same_conversation(card, tmp_path):
    with Daemon(card, tmp_path, "skills.confirm_timeout_s = 60") as daemon:
        daemon.wait_until("idle")
        daemon.ask("add milk to the shopping list")
        daemon.call("stop")
        daemon.wait_until("idle")
        card.say(user_saying("Hey Jarvis, delete the shopping list."))
        (question,) = wait_for(lambda: json.loads(daemon.run("pending", "--json")), "the question")
        daemon.process.kill()
        daemon.process.wait()
        daemon.start()
        again = wait_for(lambda: [t for t in daemon.history() if "restarted" in t["text"]], "the question")
        assert again[0]["text"].endswith("Delete the shopping list?")
        assert "to the bin" in daemon.run("confirm", str(question["id"]))
        (asked,) = [turn for turn in daemon.history() if "delete" in turn["text"].lower()[:20]]
        assert [(action["state"], action["outcome"]) for action in asked["actions"]] == [
            ("done", "confirmed")
        ]


@pytest.mark.long
def test_killed_at_200_random_moments(card, tmp_path):
    owner, endings, generator = Owner(Daemon, card, tmp_path), Counter(), random.Random(1)
    with owner.daemon as daemon:
        lives_s = []
        for _ in range(5):
            owner.prepare()
            began = time.monotonic()
            assert owner.lives_through_the_plan()
            lives_s.append(time.monotonic() - began)
        for _ in range(200):
            owner.prepare()
            killer = threading.Timer(generator.uniform(0, sorted(lives_s)[2]), daemon.process.kill)
            killer.start()
            owner.lives_through_the_plan()
            killer.join()
            endings[owner.recover()] += 1
    print(f"200 kills: {dict(endings)}")
    assert endings["in doubt"]
    assert endings["taken up"]
