"""`heedful bench speed`, from first figure to last."""

import sys
from collections.abc import Iterator
from pathlib import Path

from heedful.audio.files import read_audio
from heedful.bench.barge_in.corpus import SHOULD_NOT_STOP, SHOULD_STOP, read_corpus
from heedful.bench.barge_in.rig import harmless
from heedful.bench.speed.figure import Figure
from heedful.bench.speed.in_room import RoomBench
from heedful.bench.speed.on_card import measure_on_card
from heedful.bench.speed.requests import REQUESTS
from heedful.config.settings import load_settings
from heedful.errors import HeedfulError
from heedful.models.catalogue import SCENE_VOICE
from heedful.models.fetch import fetch_missing

_CPU_SECONDS = 20
_JUDGED_CLIPS = 40


def measure_speed(config: Path | None, corpus: Path | None, quick: bool) -> Iterator[Figure]:
    """Without a corpus, the interruptions to be judged are the synthetic requests."""
    settings = harmless(load_settings(config))
    if settings.language != "en":
        raise HeedfulError('the speed benchmark speaks only English; give it a --config with language = "en"')
    clips = read_corpus(corpus, "en", "all").of_kind(*SHOULD_STOP, *SHOULD_NOT_STOP) if corpus else []
    fetch_missing([SCENE_VOICE], settings.models)
    print("On the sound card. It will talk; keep the room quiet.", file=sys.stderr)
    try:
        yield from measure_on_card(config, _CPU_SECONDS / (8 if quick else 1))
    except HeedfulError as error:
        print(f"Skipped the rest of this part: {error}. If the service runs, stop it first.", file=sys.stderr)

    room = RoomBench(settings, REQUESTS[:: 10 if quick else 1])
    print(f"In the simulated room, with {room.recogniser}.", file=sys.stderr)
    yield from room.answering()
    yield from room.hesitating()
    some = clips[:: max(1, len(clips) // (4 if quick else _JUDGED_CLIPS))]
    yield from room.judging([read_audio(clip.file) for clip in some] or room.bare_requests())
