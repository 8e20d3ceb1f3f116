"""What Vosk costs by itself. Its Korean model stands in for the English one, which is half the size.

The corpus has little Korean, so it hears English, on which its search is wider than on words that it knows.
"""

import os
import re
import time
from pathlib import Path
from statistics import median

import pytest

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE
from heedful.bench.barge_in.corpus import read_corpus
from heedful.bench.scene import at_level
from heedful.bench.speed.on_card import own_daemon
from heedful.bench.speed.process import memory_mb
from heedful.config.voice import ModelSettings
from heedful.hearing.vosk import Vosk
from heedful.models.catalogue import locate
from tests.soak.talking import converse

FEED = round(0.31 * RATE)  # as the daemon does during a request


@pytest.mark.long
def test_vosks_own_cost_and_that_its_memory_is_bounded(corpus):
    clips = read_corpus(corpus, "en", "all").of_kind("request")[::2]
    recordings = [at_level(read_audio(clip.file), -26) for clip in clips]
    before_mb, began = memory_mb(os.getpid()), time.monotonic()
    vosk = Vosk(locate("vosk-ko-test", ModelSettings()))
    load_s, began = time.monotonic() - began, time.process_time()
    forced_s, texts, used_mb = [], [], [memory_mb(os.getpid()) - before_mb]
    for number, audio in enumerate(recordings):
        for end in range(FEED, len(audio), FEED):
            vosk.transcribe(number, audio[:end], final=False)
        forced_at = time.process_time()
        texts.append(vosk.transcribe(number, audio, final=True))
        forced_s.append(time.process_time() - forced_at)
        used_mb.append(memory_mb(os.getpid()) - before_mb)
    seconds = sum(map(len, recordings)) / RATE
    share = (time.process_time() - began) / seconds
    early_mb, late_mb = max(used_mb[: len(clips) // 2]), max(used_mb[len(clips) // 2 :])
    print(
        f"\n{len(clips)} clips, {seconds:.0f} s: {100 * share:.0f} % of a core; "
        f"a forced result {1000 * median(forced_s):.0f} ms; loads in {load_s:.1f} s; "
        f"{used_mb[0]:.0f} MB at first; peaks of {early_mb:.0f} and {late_mb:.0f} in the two halves"
    )
    assert late_mb <= early_mb + 50
    assert late_mb <= used_mb[0] + 250
    assert sum(map(bool, texts)) >= 0.8 * len(texts)


@pytest.mark.long
@pytest.mark.realtime
def test_the_whole_daemon_with_vosk_stays_within_its_units_limit(card, lines, tmp_path):
    unit = (Path(__file__).parents[2] / "systemd" / "heedful.service").read_text()
    config = tmp_path / "vosk.toml"
    config.write_text(
        f'[hearing]\nrecogniser = "vosk"\nvosk_model = "{locate("vosk-ko-test", ModelSettings())}"'
    )
    with own_daemon(config) as daemon:
        daemon.wait_until_ready()
        notes = [note for turn in range(8) for note in converse(card, lines, turn)]
        peak_mb = memory_mb(daemon.process.pid, peak=True)
    heard = sum(note["type"] == "partial" and note["final"] for note in notes)
    print(f"\n{heard} forced results; peak memory {peak_mb:.0f} MB")
    assert heard >= 8
    assert peak_mb <= 0.8 * int(re.search(r"^MemoryMax=(\d+)M", unit, re.MULTILINE)[1])
