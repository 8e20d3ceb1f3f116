"""`python -m training.phrase_corpus.steering [WORDINGS]`: speaks steering over a reply in the simulated room,
and sees where the reply goes on. WORDINGS, a CSV with text, language and intent, adds its `repeat` rows."""

import argparse
import csv
import random
import tomllib
from collections import Counter
from pathlib import Path

import numpy as np

from heedful.audio.samples import RATE, resample, silence
from heedful.bench.barge_in.corpus import Corpus
from heedful.bench.barge_in.rig import Rig, Variant
from heedful.bench.replay import Stage
from heedful.bench.scene import at_level
from heedful.config.settings import Settings
from heedful.speaking.piper_voice import load_voice
from training.phrase_corpus.__main__ import VOICES

SENTENCES = (
    "Heat the oven.",
    "Fetch a bowl.",
    "Whisk the eggs with the brown sugar until they turn pale and fluffy.",
    "Bake the cake for half an hour.",
)
REPLY = " ".join(SENTENCES)
# Each is said in the third sentence: which one it should go on from, and whether faster or slower.
RIGHT = {
    "back": (1, 0), "skip": (3, 0), "restart": (0, 0), "repeat": (2, 0), "go_on": (2, 0), "slower": (2, -1),
    "faster": (2, 1),
}  # fmt: skip
_USER_DB = -26
_REAL_ROWS = 40


def steered(rig, speech, move):
    """Whether it did the right thing, and what it heard."""
    before_s = sum(rig.voice.recording(sentence)[0].duration_s for sentence in SENTENCES[:2])
    onset = rig.first_sound_s(REPLY) + before_s + 1.3
    said = at_level(resample(speech.audio, speech.rate, RATE), _USER_DB)
    sounds = np.concatenate([silence(round(onset * RATE)), said])
    seen = []

    def settled(run):
        seen[:] = [run.speaker.state]
        return run.card.now() > onset + speech.duration_s + 0.3 and not seen[0].utterance

    stage = Stage(len(sounds) / RATE + 3, sounds=sounds, reply=REPLY, user_level_db=_USER_DB)
    notes = rig.run(stage, settled).notes
    (state,), (sentence, pace) = seen, RIGHT[move]
    heard = [note.fields["text"] for note in notes if note.type == "partial"][-1:]
    if not any(note.type == "stopped" for note in notes):
        return move == "go_on", heard
    resumes = state.reply and state.reply.resumes
    asked = move == "go_on" or any(note.fields.get("steers") for note in notes)
    right_place = resumes is not None and resumes.began == REPLY.index(SENTENCES[sentence])
    return bool(asked and right_place and np.sign(state.preferences.rate - 1) == pace), heard


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordings", type=Path, nargs="?")
    parser.add_argument("--own", type=Path, default=Path(__file__).with_name("steering.toml"))
    arguments = parser.parse_args()
    own = tomllib.loads(arguments.own.read_text())
    trials = [("model-written", move, text) for move, texts in own.items() for text in texts]
    if arguments.wordings:
        with arguments.wordings.open(encoding="utf-8", newline="") as file:
            rows = [
                row for row in csv.DictReader(file) if (row["language"], row["intent"]) == ("en", "repeat")
            ]
        trials += [
            ("real people's", "repeat", row["text"]) for row in random.Random(0).sample(rows, _REAL_ROWS)
        ]
    rig = Rig(Settings(), Corpus(()), Variant(steady=True))
    voices = [load_voice(Settings(), name, steady=True) for name in VOICES]
    right, total = Counter(), Counter()
    for number, (source, move, text) in enumerate(trials):
        was_right, heard = steered(rig, voices[number % len(voices)].speak(text, 1.1), move)
        right[source] += was_right
        total[source] += 1
        if not was_right:
            print(f"{move}: {text!r}, heard as {heard}", flush=True)
    for source, count in total.items():
        print(f"{source}: {right[source]} of {count} right")


if __name__ == "__main__":
    main()
