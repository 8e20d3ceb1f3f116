"""The mixer's stereo input for music. Neither the speaker's volume nor a reply's duck applies to it."""

from heedful.audio._native import Mix
from heedful.audio.samples import Samples


class MusicQueue:
    """Every change fades, so nothing clicks. Safe on any thread."""

    def __init__(self, mix: Mix) -> None:
        self._mix = mix

    @property
    def rate(self) -> int:
        """The card's. When it changes, the queue is emptied."""
        return self._mix.music_state()[0]

    @property
    def queued_s(self) -> float:
        rate, frames, _ = self._mix.music_state()
        return frames / rate

    @property
    def gaps(self) -> int:
        """How often it has run dry with more to come."""
        return self._mix.music_state()[2]

    def add(self, frames: Samples, cushion_s: float) -> int:
        """Takes rows of left and right, and returns how many it had room for. Once it has run dry, it waits
        for `cushion_s` of them, since one gap is better than a stutter."""
        return self._mix.add_music(frames, round(cushion_s * self.rate))

    def end(self) -> None:
        """Play what has been added, however little it is."""
        self._mix.end_music()

    def clear(self) -> None:
        self._mix.clear_music()

    def set_level(self, gain: float, stereo: bool, held: bool) -> None:
        """While it is `held` it is silent and keeps its place."""
        self._mix.set_music_level(gain, float(stereo), held)
