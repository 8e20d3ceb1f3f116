"""`python -m tests.bench.real_speech CORPUS`: real Chinese and Korean, through each installed recogniser.

It prints the wrong characters in whole sentences, and what Mandarin words do when said over a reply.
"""

import csv
import sys
import time
from dataclasses import replace
from pathlib import Path

from heedful.audio.files import read_audio
from heedful.audio.samples import RATE
from heedful.bench.barge_in.transcripts import plain_words, word_errors
from heedful.bench.replay import Replayer
from heedful.bench.scene import Scene, Sound, at_level, set_stage
from heedful.config.hearing import HearingSettings
from heedful.config.settings import Settings
from heedful.hearing.recognisers import for_requests, load_recogniser
from heedful.languages import load
from heedful.languages.demo import story_in
from heedful.languages.zh.sounds import sound
from heedful.models.catalogue import installed, locate
from heedful.service.engines import load_engines
from heedful.service.scheduler import STEADY


def recognisers(language):
    models = Settings().models
    for name in ("whisper-base", "whisper-small"):
        if installed(name, models):
            yield name, HearingSettings("whisper", whisper_model=name, whisper_threads=1)
    if language == "ko" and installed("vosk-ko-test", models):
        yield "vosk-ko", HearingSettings("vosk", vosk_model=locate("vosk-ko-test", models))


def sentences(language, clips):
    def errors(pairs, spelt):
        counts = [word_errors(*map(spelt, pair), language) for pair in pairs]
        return "{} of {}".format(*map(sum, zip(*counts, strict=True)))

    def folded(text):
        return "".join(load(language).spelling.words_of(text))

    for name, hearing in recognisers(language):
        hearer = for_requests(load_recogniser(Settings(language, hearing=hearing)))
        sounds = [at_level(read_audio(clip["path"]), -26) for clip in clips]
        began = time.process_time()
        pairs = [
            (clip["text"], hearer.transcribe(None, audio, True))
            for clip, audio in zip(clips, sounds, strict=True)
        ]
        cpu_s = (time.process_time() - began) / len(clips)
        line = f"{language} {name}: {errors(pairs, folded)} characters wrong"
        if language == "zh":
            line += f", {errors(pairs, lambda text: sound(plain_words(folded(text), language)))} by sound"
        mean_s = sum(map(len, sounds)) / RATE / len(clips)
        print(f"{line}; {len(clips)} sentences of {mean_s:.1f} s, {cpu_s:.2f} s of CPU each", flush=True)


def interruptions(clips):
    settings = Settings("zh")
    replayer = Replayer(settings, load_engines(settings, steady=True))
    scene = Scene(6, reply=story_in("zh").opening, user_level_db=-26)
    for kind in ("backchannel", "command"):
        stopped = {}
        for clip in (clip for clip in clips if clip["kind"] == kind):
            stage = set_stage(replace(scene, sound=(Sound(2.0, file=clip["path"]),)), None)
            stopped[clip["text"]] = "stopped" in {note.type for note in replayer.run(stage, STEADY).notes}
        odd = " ".join(text for text, stops in stopped.items() if stops != (kind == "command"))
        print(
            f"zh {kind}: {sum(stopped.values())} of {len(stopped)} stop the reply; wrong: {odd}", flush=True
        )


def main(corpus):
    with (corpus / "manifest.csv").open(encoding="utf-8-sig", newline="") as file:
        clips = [{**row, "path": corpus / row["path"]} for row in csv.DictReader(file)]
    for language in ("zh", "ko"):
        own = [clip for clip in clips if clip["language"] == language]
        sentences(language, [clip for clip in own if "sentence" in clip["path"].name])
    interruptions([clip for clip in clips if clip["language"] == "zh"])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
