"""A spoken plan is killed around every write, and taken up after a restart or a power cut."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from heedful.conversation.exchange import Request
from tests.replies.acting.killed_speaker import STEPS, say_yes, settings
from tests.replies.talking import HandClock, Talk


def kill(root):
    command = [sys.executable, "-m", "tests.replies.acting.killed_speaker", str(root)]
    subprocess.run(command, cwd=Path(__file__).parents[3], check=True, timeout=600)
    return sorted((path for path in root.iterdir() if path.name.isdigit()), key=lambda path: int(path.name))


def effects(folder):
    return (folder / "effects").read_text().split() if (folder / "effects").exists() else []


def recover(folder, power_cut):
    """Checks one death, and names how it turned out."""
    clock = HandClock()
    if power_cut:
        clock.reboot(off_s=HandClock().uptime)
    drained = effects(folder).count("drain")
    talk = Talk(folder, settings(folder), clock)
    told = " ".join([*(announcement.text for announcement in talk.wait(1)), talk.prompt(Request(""))])
    in_doubt = any(action["state"] == "in_doubt" for action in talk.actions())
    assert in_doubt or effects(folder).count("drain") == drained, "consent outlived the process"
    talk.say("what's pending")
    while talk.question:
        say_yes(talk)
    done, accepted = effects(folder), bool(talk.actions())
    talk.responder.close()

    assert all(done.count(step) <= 1 for step in STEPS)
    assert "drain" not in done or "yes" in done[: done.index("drain")]
    assert [step for step in done if step != "yes"] == [step for step in STEPS if step in done]
    if in_doubt:
        assert "can't be sure" in told
        assert all(step in done or step in told for step in STEPS)
        return "in doubt"
    assert all((step in done) == accepted for step in STEPS)
    return "finished" if accepted else "never accepted"


@pytest.mark.parametrize("power_cut", [False, True])
def test_killed_before_and_after_every_write(tmp_path, power_cut):
    endings = Counter(recover(folder, power_cut) for folder in kill(tmp_path))
    assert endings["in doubt"] == 2 * len(STEPS)
    assert endings["finished"] > 10
