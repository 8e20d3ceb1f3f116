"""scripts/setup's decisions, with stand-ins on the PATH that only write down how they were called."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def setup(tmp_path):
    (tmp_path / "scripts").mkdir()
    for file in ("scripts/setup", "pyproject.toml", "requirements.lock"):
        shutil.copy(ROOT / file, tmp_path / file)
    shutil.copytree(ROOT / "native", tmp_path / "native")
    programs = tmp_path / ".venv/bin"
    programs.mkdir(parents=True)
    log = tmp_path / "calls"
    scripts = {name: f'echo "{name} $*" >>"{log}"' for name in ("apt-get", "python", "heedful")}
    scripts |= {"sudo": 'exec "$@"', "dpkg-query": '[ "$3" = "$MISSING" ] || echo installed'}
    for name, script in scripts.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)

    def run(*arguments, **environment):
        log.write_text("")
        environment["PATH"] = f"{programs}:{os.environ['PATH']}"
        subprocess.run([tmp_path / "scripts/setup", *arguments], env=environment, check=True)
        return log.read_text()

    return run


def test_only_what_is_missing_or_changed_is_installed(setup, tmp_path):
    first = setup(MISSING="portaudio19-dev")
    assert "Timeout=300 portaudio19-dev\n" in first
    assert "--constraint requirements.lock --editable .[bench]" in first
    assert "install" not in setup()
    (tmp_path / "requirements.lock").write_text("numpy==2\n")
    assert "pip install" in setup()


def test_vosk_is_tried_for_running_but_never_for_the_tests(setup):
    assert "heedful models fetch --from /a stick\n" in setup(HEEDFUL_MODELS_FROM="/a stick")
    calls = setup("--tests")
    assert "heedful models fetch\n" not in calls
    assert "vosk-ko-test" in calls
