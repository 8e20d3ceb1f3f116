"""The acoustic conditions, and the rooms and backgrounds that make them."""

import functools
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from heedful.audio.acoustics import convolve, synthetic_room, with_direct_sound
from heedful.audio.card import Reference
from heedful.audio.files import read_audio
from heedful.audio.room import Acoustics
from heedful.audio.samples import RATE, Samples, silence
from heedful.bench.barge_in.corpus import Corpus
from heedful.bench.scene import at_level

_ECHO_REVERB_DB = -10
_LONGEST_ROOM = 2 * RATE


@dataclass(frozen=True)
class Condition:
    echo_db: float = -26
    user_db: float = -26
    user_is_far: bool = False
    background: str = ""  # a kind of clip
    background_db: float = 0
    reference: Reference = "loopback"

    def acoustics(self, corpus: Corpus, random: Random) -> Acoustics:
        room, delay_ms = _room(corpus, random, _ECHO_REVERB_DB), random.uniform(5, 40)
        return Acoustics(self.echo_db, room, delay_ms, reference=self.reference)

    def user(self, audio: Samples, corpus: Corpus, random: Random) -> Samples:
        return at_level(
            convolve(audio, _room(corpus, random, 0)) if self.user_is_far else audio, self.user_db
        )

    def backdrop(self, duration_s: float, corpus: Corpus, random: Random) -> Samples:
        count = round(duration_s * RATE)
        if not self.background:
            return silence(count)
        clips = corpus.backgrounds(self.background)
        first = _levelled(random.choice(clips).file, self.background_db)
        pieces = [np.roll(first, -random.randrange(len(first)))]
        # Talk goes on to other speakers, but an appliance does not turn into another.
        while self.background == "babble" and sum(map(len, pieces)) < count:
            pieces.append(_levelled(random.choice(clips).file, self.background_db))
        return np.resize(np.concatenate(pieces), count)


CONDITIONS = {
    "normal": Condition(),
    "loud": Condition(echo_db=-16),
    "noisy": Condition(background="noise", background_db=-36),
    "far": Condition(user_db=-32, user_is_far=True),
    "tv": Condition(background="babble", background_db=-38),
    "board": Condition(reference="none"),  # its own chip cancels the echo
}


@functools.lru_cache(32)
def _levelled(file: Path, level_db: float) -> Samples:
    return at_level(read_audio(file), level_db)


def _room(corpus: Corpus, random: Random, reverb_db: float) -> Samples:
    if rooms := corpus.backgrounds("rir"):
        return with_direct_sound(read_audio(random.choice(rooms).file)[:_LONGEST_ROOM], reverb_db)
    return synthetic_room(random.randrange(1000), reverb_db=reverb_db)
