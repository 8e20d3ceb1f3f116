"""The owner's own skills and commands."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from heedful.config.settings import Settings
from heedful.config.skills import Command, SkillSettings
from heedful.config.tables import from_table
from heedful.errors import ConfigError
from tests.replies.talking import Talk

TUTORIAL = Path(__file__).parents[3] / "docs" / "writing-skills.md"
UNRULY = """
import sys, threading
from heedful.replies.skill import Skill, Step
skill = Skill("unruly")
skill.intent("go bang")(lambda context: 1 / 0)
skill.intent("go away")(lambda context: sys.exit())
skill.intent("go wrong")(lambda context: Step("spin", "spin", arguments={"x": object()}))
skill.intent("go quiet")(lambda context: threading.Event().wait(3))
skill.intent("go round")(lambda context: Step("spin", "spin"))
@skill.action("spin")
def spin(context, step):
    while True:
        pass
"""


def with_files(tmp_path, timeout_s=30, **files):
    (folder := tmp_path / "skills").mkdir()
    for name, text in files.items():
        (folder / f"{name}.py").write_text(text)
    return Talk(tmp_path, Settings(skills=SkillSettings(folders=(folder,), timeout_s=timeout_s)))


def with_commands(tmp_path, *commands):
    return Talk(tmp_path, Settings(commands=commands))


def tutorial(language):
    """Its fullest example."""
    return max(re.findall(f"```{language}\n(.*?)```", TUTORIAL.read_text(), re.DOTALL), key=len)


def test_the_tutorials_skill_talks_as_the_tutorial_shows(tmp_path):
    talk = with_files(tmp_path, plants="\ufeff" + tutorial("python").replace("\n", "\r\n"))
    exchanges = re.findall(r"^\$ heedful ask (.*)\n(.*)$", tutorial("console"), re.MULTILINE)
    assert len(exchanges) >= 5
    assert [(words, talk.type(words.strip('"'))) for words, _ in exchanges] == exchanges


def test_the_tutorials_commands_load_and_ask(tmp_path):
    talk = Talk(tmp_path, from_table(tomllib.loads(tutorial("toml")), Settings, TUTORIAL))
    assert talk.say("water the garden for five minutes") == "Shall I water the garden for 300 seconds?"


@pytest.mark.parametrize("words", ["go bang", "go away", "go wrong", "go quiet", "go round"])
def test_a_skill_that_raises_or_hangs_costs_one_apology(tmp_path, words):
    talk = with_files(tmp_path, timeout_s=1, unruly=UNRULY, broken="import nothing_of_this_name")
    assert talk.say(words).count("Sorry") == 1
    assert talk.say("what time is it") == "It's 2 PM."


def test_a_name_that_a_built_in_skill_has_is_warned_of(tmp_path, caplog):
    with_files(tmp_path, mine=tutorial("python").replace("plants.log", "note.add"))
    assert "both have note.add;" in caplog.text


def test_a_skill_loads_from_an_entry_point(tmp_path, monkeypatch):
    (tmp_path / "pinger.py").write_text(
        "from heedful.replies.skill import Skill\nskill = Skill('p')\nskill.intent('ping')(lambda c: 'Pong.')"
    )
    (info := tmp_path / "pinger-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: pinger\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[heedful.skills]\npinger = pinger:skill\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert subprocess.check_output([sys.executable, "-m", "heedful", "ask", "ping"], text=True) == "Pong.\n"


def test_a_missing_folder_or_a_bad_sentence_is_named(tmp_path):
    with pytest.raises(ConfigError, match=r"skills\.folders"):
        Talk(tmp_path, Settings(skills=SkillSettings(folders=(tmp_path / "nowhere",))))
    for sentence in ("play (jazz", "play {genre}", "play <genre>"):
        with pytest.raises(ConfigError, match=r"commands\[1\]\.sentences"):
            with_commands(tmp_path, Command((sentence,), ("true",)))


def test_dictated_words_reach_a_program_as_one_plain_argument(tmp_path):
    talk = with_commands(
        tmp_path, Command(("label {text:what}",), ("printf", "<%s>", "{what}"), reply="{output}")
    )
    words = f"x; touch {tmp_path}/made $(echo y) {{output}} z"
    assert talk.say(f"label {words}") == f"<{words}>"
    assert not (tmp_path / "made").exists()


def test_a_command_with_a_confirmation_waits_for_it(tmp_path):
    made = tmp_path / "made"
    talk = with_commands(
        tmp_path, Command(("open [the] gate[s]",), ("touch", str(made)), confirm="Open the gate?")
    )
    assert talk.say("don't open the gate") == "Okay, I won't."
    assert talk.say("um, open the gates please") == "Open the gate?"
    assert not made.exists()
    assert talk.say("yes") == "Done."
    assert made.exists()


@pytest.mark.parametrize(
    ("run", "timeout_s", "state"),
    [
        (("false",), 30, "failed"),
        (("no-such-program",), 30, "failed"),
        (("sleep", "60"), 0.2, "in_doubt"),
        (("yes",), 0.2, "in_doubt"),
    ],
)
def test_a_program_that_fails_or_never_ends_is_reported(tmp_path, run, timeout_s, state):
    talk = with_commands(tmp_path, Command(("feed the fish",), run, "feed the fish", timeout_s=timeout_s))
    assert "feed the fish" in talk.say("feed the fish")
    assert talk.actions()[0]["state"] == state


def test_commands_work_in_other_scripts(tmp_path):
    talk = with_commands(tmp_path, Command(("불 켜 줘",), ("true",), reply="네."))
    assert talk.say("불 켜 줘.") == "네."


def test_shutting_down_needs_the_owners_leave_and_a_yes(tmp_path, monkeypatch):
    (systemctl := tmp_path / "systemctl").write_text(f'#!/bin/sh\necho "$2" > {tmp_path}/called\n')
    systemctl.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "not allowed" in Talk(tmp_path / "a").say("shut down")
    talk = Talk(tmp_path / "b", Settings(skills=SkillSettings(allow_power=True)))
    assert talk.say("reboot") == "Restart the speaker?"
    assert not (tmp_path / "called").exists()
    talk.say("yes")
    assert (tmp_path / "called").read_text() == "reboot\n"
