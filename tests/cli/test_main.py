"""What every command shares."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from heedful.cli.main import COMMANDS, main
from heedful.config.places import state_directory


def heedful(*words, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "heedful", *words]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: heedful {command}")


def test_a_terminal_that_lacks_a_script_gets_question_marks():
    main(["ask", "add 牛奶 and café to the shopping list"])
    assert heedful("lists", PYTHONIOENCODING="latin-1").stdout == b"shopping\n  - ??\n  - caf\xe9\n"


def test_output_to_a_full_disk_fails_with_the_cause():
    with Path("/dev/full").open("w") as full:
        done = heedful("lists", stdout=full, PYTHONUNBUFFERED="")
    assert (done.returncode, done.stderr) == (1, b"heedful: No space left on device\n")


def test_an_output_folder_that_cannot_be_made_is_named(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["demo", "--out", str(tmp_path / "file/demo")]) == 1
    assert capsys.readouterr().err == f"heedful: {tmp_path}/file/demo: Not a directory\n"


def test_beside_the_installed_service_a_missing_daemon_is_started_through_systemd(monkeypatch, capsys):
    monkeypatch.setattr("heedful.service.client.SERVICE_STATE", state_directory())
    assert main(["status"]) == 3
    assert "`sudo systemctl start heedful`" in capsys.readouterr().err


def test_a_configuration_may_have_the_name_of_a_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("demo").touch()
    assert main(["--config", "demo", "connections"]) == 0
