"""`heedful bench` from end to end, on a corpus of three synthetic clips."""

import json

import numpy as np
import pytest

from heedful.audio.files import write_audio
from heedful.audio.samples import RATE
from heedful.bench.barge_in.rig import harmless
from heedful.bench.scene import spoken
from heedful.cli.main import main
from heedful.config.settings import Settings
from heedful.config.skills import Command
from heedful.models.catalogue import SCENE_VOICE
from heedful.speaking.piper_voice import load_voice


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    config = tmp_path / "heedful.toml"
    config.write_text('[hearing]\nrecogniser = "moonshine"\n')
    options = ["--config", str(config), "--out", str(tmp_path / "out"), "--half", "all", "--steady"]
    return lambda *more: main(["bench", str(tmp_path), *options, "--parts", "interruptions", *more])


def test_a_run_is_scored_for_every_rule_and_resumed(bench, tmp_path, capsys):
    voice = load_voice(Settings(), SCENE_VOICE, steady=True)
    write_audio(tmp_path / "request.wav", spoken(voice, "Wait, can I change the address?"))
    write_audio(tmp_path / "okay.wav", spoken(voice, "Okay."))
    write_audio(tmp_path / "nothing.wav", np.zeros(RATE // 2, np.float32))
    (tmp_path / "manifest.csv").write_text(
        "path,kind,text\nrequest.wav,request,wait can i change the address\n"
        "okay.wav,backchannel,okay\nnothing.wav,command,stop\n"
    )
    out = tmp_path / "out"
    assert bench("--conditions", "normal", "tv", "--keep-failures") == 0
    assert "Skipping tv: the corpus has no babble" in capsys.readouterr().err
    results = (out / "results.json").read_text()
    rules = json.loads(results)["interruptions"]["normal"]
    assert len(rules) == 7
    ours = rules["heedful"]
    assert [ours[key]["count"] for key in ("missed_requests", "false_backchannels", "missed_stop")] == [
        0,
        0,
        1,
    ]
    assert 0 < ours["yield_request"]["median_ms"] < ours["stop_request"]["median_ms"]
    assert ours["yield_stop"]["median_ms"] is None
    assert ours["heard_unplayed"] == 0
    assert rules["any voice"]["false_backchannels"]["count"] == 1
    assert rules["stop word only"]["missed_requests"]["count"] == 1
    assert (out / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert "Pipecat three words" in (out / "table.md").read_text()
    assert [folder.name for folder in (out / "failures").iterdir()] == ["normal-nothing-wav"]

    log = (out / "trials.jsonl").read_bytes()
    (out / "trials.jsonl").write_bytes(log[:-20])
    (tmp_path / "request.wav").write_text("only a trial that is run again would notice")
    assert bench("--conditions", "normal", "--resume") == 0
    assert (out / "results.json").read_text() == results

    assert bench("--conditions", "normal", "--resume", "--preset", "eager") == 1
    assert "with other preset" in capsys.readouterr().err


def test_a_corpus_with_nothing_to_run_is_refused(bench, tmp_path, capsys):
    assert bench() != 0
    assert "manifest.csv: cannot be read" in capsys.readouterr().err
    (tmp_path / "manifest.csv").write_text("path,kind\n")
    assert bench() == 1
    assert "no clip" in capsys.readouterr().err


def test_recorded_requests_reach_none_of_the_owners_commands():
    assert harmless(Settings(commands=(Command(("turn on the light",), ("true",)),))) == Settings()
