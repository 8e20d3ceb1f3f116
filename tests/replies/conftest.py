import os

import pytest

from tests.replies.talking import Talk


@pytest.fixture
def talk(tmp_path):
    talk = Talk(tmp_path / "state")
    talk.wait(0)
    yield talk
    talk.responder.close()


@pytest.fixture(autouse=True)
def no_real_power_switch(tmp_path_factory, monkeypatch):
    """Some tests allow shutting down, and a stray yes must not reach this computer's own systemctl."""
    refuser = tmp_path_factory.mktemp("programs") / "systemctl"
    refuser.write_text("#!/bin/sh\nexit 1\n")
    refuser.chmod(0o755)
    monkeypatch.setenv("PATH", str(refuser.parent), prepend=os.pathsep)
