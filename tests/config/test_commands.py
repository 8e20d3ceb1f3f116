from datetime import time

import pytest

from heedful.config.settings import Settings, load_settings
from heedful.config.skills import Command, QuietHours, SkillSettings
from heedful.config.tables import Invalid
from heedful.replies.skills.commands import command_doubts
from heedful.replies.skills.programs import run_program
from heedful.service.preflight import check_settings
from tests.rig.waiting import wait_for


@pytest.mark.parametrize("name", ["./hello.sh", "bin/say hello.sh"])
def test_a_program_is_found_beside_the_configuration(tmp_path, name):
    (tmp_path / "bin").mkdir()
    (tmp_path / name).write_text("#!/bin/sh\necho hi")
    (tmp_path / name).chmod(0o755)
    (tmp_path / "heedful.toml").write_text(f'[[commands]]\nsentences = ["hello"]\nrun = ["{name}"]')
    commands = load_settings(tmp_path / "heedful.toml").commands
    assert run_program([commands[0].program], 60, "greet") == "hi"
    assert not list(command_doubts(commands))
    for line in ("./heedful.toml --loud", "mpc play"):
        with pytest.raises(Invalid, match="each argument apart"):
            Command(("hello",), (line,), folder=tmp_path)


def test_yes_and_no_are_no_questions():
    written = ["yes", "True", "no", "Really?"]
    assert [Command(("a",), ("true",), confirm=c).confirm for c in written] == [True, True, False, "Really?"]


def test_a_program_left_in_the_background_may_go_on_printing(tmp_path):
    script = '(until [ -e "$0/go" ]; do sleep 0.02; done; seq 100000 && touch "$0/done") & echo started'
    assert run_program(["sh", "-c", script, str(tmp_path)], 60, "play") == "started"
    (tmp_path / "go").touch()
    wait_for((tmp_path / "done").exists)


def test_a_slot_that_nothing_fills_and_a_missing_program_are_doubted():
    commands = (
        Command(("say {text}",), ("echo", "{txt}", "${HOME}"), reply="{output} {text}", confirm="{output}?"),
        Command(("count",), ("sh", "-c", "awk '{print}'")),
        Command(("greet",), ("./gone.sh",)),
    )
    assert list(command_doubts(commands)) == [
        "commands[1].run: nothing fills {txt}; it can use {text}",
        "commands[1].confirm: nothing fills {output}; it can use {text}",
        "commands[3].run: ./gone.sh is missing or not executable",
    ]


def test_quiet_hours_take_seconds_and_the_end_of_the_day():
    evening = QuietHours("22:00:00", "24:00")
    assert [evening.hold_at(time(*at)) for at in ((21, 59), (23, 59), (0, 0))] == [False, True, False]
    assert QuietHours("24:00", "7:00").hold_at(time(0, 0))
    assert QuietHours("00:00", "24:00").hold_at(time(12))
    with pytest.raises(Invalid):
        QuietHours("22:00", "24:30")


@pytest.mark.parametrize(
    ("pattern", "advice"),
    [
        ("command.run:feed*", None),
        ("*:shopping", None),
        ("volume.*:volume", None),
        ("command.run:water", "its targets are 'feed the fish'"),
        ("list.delete:shopping list", "name the list alone"),
        ("timer.cancel: pasta", "remove the space"),
        ("volume.set:100", "its targets are 'volume'"),
        ("undo.*", "fits no action"),
    ],
)
def test_a_confirmation_that_can_never_be_asked_for_is_doubted(pattern, advice):
    commands = (Command(("feed the fish",), ("true",), "Feed the fish"),)
    doubts = check_settings(Settings(commands=commands, skills=SkillSettings(confirm=(pattern,))))
    assert [advice in doubt for doubt in doubts] == [True] * bool(advice)
