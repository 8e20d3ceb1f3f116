import os
import subprocess
from pathlib import Path

import pytest

from heedful.config.settings import load_settings

SCRIPT = Path(__file__).parents[2] / "scripts/install-llm"


@pytest.fixture
def install(tmp_path):
    (tmp_path / "tiny model.gguf").write_bytes(b"GGUF\0\0")

    def install(*options, **environment):
        command = [SCRIPT, "--root", tmp_path, "--server", "/bin/true", *options]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | environment
        )

    return install


def test_installing_twice_configures_once_and_keeps_the_model(install, tmp_path):
    config = tmp_path / "etc/heedful/heedful.toml"
    config.parent.mkdir(parents=True)
    config.write_text('# [llm]\n[wake]\nword = "computer"')
    assert install("--model", "tiny model.gguf").returncode == install().returncode == 0
    settings = load_settings(config)
    unit = (tmp_path / "etc/systemd/system/heedful-llm.service").read_text()
    assert f"--host {settings.llm.address().host} --port {settings.llm.address().port} " in unit
    assert settings.wake.word == "computer"
    assert (tmp_path / "opt/heedful-llm/model.gguf").read_bytes() == b"GGUF\0\0"
    assert install("--uninstall").returncode == 0
    assert not (tmp_path / "opt/heedful-llm").exists()


@pytest.mark.parametrize("text", ['\ufeff[LLM]\r\nurl = "http://nas/v1"', 'llm.url = "http://nas/v1"'])
def test_the_owners_own_server_is_kept(install, tmp_path, text):
    config = tmp_path / "etc/heedful/heedful.toml"
    config.parent.mkdir(parents=True)
    config.write_text(text)
    assert "were kept" in install("--model", "tiny model.gguf").stdout
    assert load_settings(config).llm.url == "http://nas/v1"


def test_a_file_that_is_no_model_is_refused_before_anything_is_changed(install, tmp_path):
    assert "not a GGUF file" in install("--model", SCRIPT).stderr
    assert not (tmp_path / "opt").exists()


def test_a_download_with_the_wrong_checksum_is_dropped(install, tmp_path):
    served = tmp_path / "ggml-org/Qwen3-0.6B-GGUF/resolve/main/Qwen3-0.6B-Q4_0.gguf"
    served.parent.mkdir(parents=True)
    served.write_text("GGUF, but not that one")
    assert "wrong SHA-256" in install("--model", "small", HF_ENDPOINT=tmp_path.as_uri()).stderr
    assert not list((tmp_path / "opt/heedful-llm").iterdir())
