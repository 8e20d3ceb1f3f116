"""What a room and a loudspeaker do to a sound."""

import numpy as np

from heedful.audio.samples import BLOCK, RATE, Samples, gain, silence

_FIRST_REFLECTION = RATE // 500


def convolve(audio: Samples, rir: Samples) -> Samples:
    """`audio` through an impulse response, with the whole tail."""
    if not len(audio) or not len(rir):
        return silence(len(audio))
    size = 1 << (len(rir) + min(len(audio), 4 * len(rir) + RATE)).bit_length()
    step = size - len(rir) + 1
    response = np.fft.rfft(rir, size)
    result = silence(len(audio) + size)
    for start in range(0, len(audio), step):
        result[start : start + size] += np.fft.irfft(
            np.fft.rfft(audio[start : start + step], size) * response
        )
    return result[: len(audio) + len(rir) - 1]


def with_direct_sound(rir: Samples, reverb_db: float) -> Samples:
    """A direct sound at time zero, then `rir` with `reverb_db` times its energy (-10 is weaker).

    The recording's lead-in is dropped, and the result has unit energy.
    """
    strength = np.abs(rir)
    room = _unit_energy(rir[int(np.argmax(strength >= strength.max() / 10)) :]) * gain(reverb_db)
    path = np.concatenate([silence(_FIRST_REFLECTION), room])
    path[0] = 1
    return _unit_energy(path)


def synthetic_room(seed: int, decay_s: float = 0.35, reverb_db: float = -10) -> Samples:
    """A direct sound and a diffuse tail that falls 60 dB in `decay_s`."""
    time = np.arange(int(decay_s * RATE)) / RATE
    tail = np.random.default_rng(seed).standard_normal(len(time)) * 10 ** (-3 * time / decay_s)
    return with_direct_sound(tail.astype(np.float32), reverb_db)


def distort(audio: Samples, drive: float) -> Samples:
    """A small loudspeaker's soft clipping; a `drive` of 0 is linear."""
    return np.tanh(audio * np.float32(drive)) / np.float32(drive) if drive > 1e-3 else audio


class BlockConvolver:
    """`convolve` for a stream, one `BLOCK` at a time and with no delay."""

    def __init__(self, rir: Samples) -> None:
        parts = np.pad(rir, (0, -len(rir) % BLOCK)).reshape(-1, BLOCK)
        self._response = np.fft.rfft(parts, 2 * BLOCK).astype(np.complex64)
        # Stored twice over, so that the newest spectra are always one slice.
        self._spectra = np.zeros((2 * len(parts), BLOCK + 1), np.complex64)
        self._newest = 0
        self._previous = silence(BLOCK)
        self._ringing = 0

    def process(self, block: Samples) -> Samples:
        count = len(self._response)
        self._ringing = count + 2 if block.any() else self._ringing - 1
        if self._ringing <= 0:
            return silence(BLOCK)
        self._newest = newest = (self._newest - 1) % count
        self._spectra[newest::count] = np.fft.rfft(np.concatenate([self._previous, block]))
        self._previous = block
        spectrum = (self._spectra[newest : newest + count] * self._response).sum(axis=0)
        return np.asarray(np.fft.irfft(spectrum)[BLOCK:], np.float32)


def _unit_energy(rir: Samples) -> Samples:
    return (rir / max(float(np.linalg.norm(rir)), 1e-12)).astype(np.float32)
