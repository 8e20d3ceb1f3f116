import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # some tests import onnxruntime before heedful
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.rig.fake_boards"]

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def corpus():
    folder = Path(os.environ.get("HEEDFUL_CORPUS") or ROOT.parent / "shared" / "corpus")
    if not (folder / "manifest.csv").exists():
        pytest.skip("needs the corpus of real recordings; set HEEDFUL_CORPUS to its folder")
    return folder


@pytest.fixture(autouse=True)
def private_state(tmp_path, monkeypatch):
    """No test reads the developer's configuration or touches their history."""
    empty = tmp_path / "defaults.toml"
    empty.touch()
    monkeypatch.setenv("HEEDFUL_CONFIG", str(empty))
    monkeypatch.setenv("HEEDFUL_STATE_DIR", str(tmp_path / "state"))
    monkeypatch.delenv("HEEDFUL_SOCKET", raising=False)
