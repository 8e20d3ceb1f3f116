"""`python -m training.voiceprint train CORPUS`, or `measure CORPUS [MORE_SPEAKERS]`."""

import argparse
from pathlib import Path

import numpy as np

from heedful.config.voice import ModelSettings
from heedful.hearing.tape import Tape
from heedful.hearing.voiceprint import RESEMBLYZER, WEIGHTS, VoiceEncoder, Voiceprinter
from heedful.hearing.voices import Voices
from heedful.models.catalogue import locate
from training.echo.material import RESTRICTED_SOURCES, is_tuning
from training.voiceprint import fitting, measuring
from training.voiceprint.speakers import Rooms, rows_of, speech_by_speaker

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("job", choices=["train", "measure"])
parser.add_argument("corpus", type=Path)
parser.add_argument("more", type=Path, nargs="?", help="a corpus whose speakers are the users instead")
arguments = parser.parse_args()
encoder, rng = VoiceEncoder(locate(RESEMBLYZER, ModelSettings())), np.random.default_rng(0)

if arguments.job == "train":
    rows = [r for r in rows_of(arguments.corpus) if is_tuning(r) and r["source"] not in RESTRICTED_SOURCES]
    examples = list(fitting.examples(speech_by_speaker(rows), Rooms(rows, rng), encoder, rng))
    np.savez_compressed(WEIGHTS, **fitting.fit(examples))
else:
    rows = [row for row in rows_of(arguments.corpus) if not is_tuning(row)]
    speakers, rooms = speech_by_speaker(rows), Rooms(rows, rng)
    readers = [speakers.pop(who) for who in list(speakers) if who[0] == "librispeech"]
    if arguments.more:
        speakers = speech_by_speaker(rows_of(arguments.more))
    voices = Voices(Tape(), Voiceprinter(encoder))
    print("After each threshold: the shares of users and of others that score below it.")
    measuring.another_person(voices, speakers, rooms, rng)
    measuring.television(voices, speakers, readers, rooms, rng)
