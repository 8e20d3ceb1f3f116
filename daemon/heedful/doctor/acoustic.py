"""Measures this very loudspeaker, microphone and room."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np

from heedful.audio.alsa.channels import likeness
from heedful.audio.echo.front_end import FrontEnd
from heedful.audio.mixer import volume_gain
from heedful.audio.samples import RATE, Samples, level_db
from heedful.config.settings import Settings
from heedful.conversation.exchange import Preferences
from heedful.doctor.finding import Finding
from heedful.doctor.probe import HEARD, Probe, Recording, noise
from heedful.service.sound import find_board, make_card

_COPY = 0.9  # no path through the air is this like what was played
_QUIETER_DB = 6.0
_GOOD_REMOVAL_DB = 15.0
_NEAR_THE_NOISE_DB = 8.0
_QUICK_FLUSH_S = 0.05
_CLIPS_AT = 0.98


def measure_sound(settings: Settings, speech: Samples) -> Iterator[Finding]:
    with closing(Probe(make_card(settings))) as probe:
        quiet = probe.listen(1.0)
        sound = noise(1.5)
        burst = probe.play(sound)
        alike, delays = likeness(burst.channels, sound)
        facts: dict[str, Any] = probe.card.describe()
        microphone = facts["microphone_channel"]
        idle = [level_db(column - column.mean()) for column in quiet.channels.T]
        copies = [
            c for c in range(len(idle)) if alike[c] > _COPY and idle[c] < idle[microphone] - _QUIETER_DB
        ]
        yield _reference(facts, copies)
        if alike[microphone] >= HEARD:
            first = delays[copies[0]] if copies else probe.began_at - burst.start
            after = "the loopback" if copies else "the card's own timestamp"
            yield Finding("ok", "echo delay", f"{(delays[microphone] - first) * 1000:.0f} ms after {after}")
        elif facts["reference"] != "none":
            where = find_board(settings.audio)[0].loudspeaker
            text = f"the test sound was not heard; plug the loudspeaker into {where}, and turn it up"
            yield Finding("fault", "echo delay", text)
            return
        spoken = probe.play(speech * np.float32(volume_gain(Preferences().volume)))
        yield _removal(settings, probe, spoken, idle[microphone])
        yield _clipping(spoken.microphone)
        yield _flush(probe.time_flush(int(alike.argmax())), facts)


def _reference(facts: dict[str, Any], copies: list[int]) -> Finding:
    in_use = facts["reference"]
    if in_use == "loopback":
        return Finding("ok", "reference", f"hardware loopback on channels {facts['loopback_channels']}")
    if in_use == "software" and copies:
        text = f"channels {copies} carry what is played, but the software reference is in use; name them"
        return Finding("warning", "reference", text, f"audio.loopback_channels = {copies}")
    if facts["warnings"]:
        return Finding("warning", "reference", "; ".join(facts["warnings"]))
    return Finding(
        "ok", "reference", "the board cancels echo itself" if in_use == "none" else "software copy"
    )


def _removal(settings: Settings, probe: Probe, spoken: Recording, noise_db: float) -> Finding:
    front_end = FrontEnd(settings.echo)
    cleaned = np.concatenate(
        [front_end.process(block, probe.card.reference).linear for block in spoken.blocks]
    )
    learnt = slice(len(cleaned) // 2, -RATE // 2)
    before, after = (level_db(audio[learnt] - audio.mean()) for audio in (spoken.microphone, cleaned))
    left = f"leaving {after:.0f} dBFS, against the room's {noise_db:.0f}"
    text = f"{before - after:.0f} dB, {left}"
    if probe.card.reference == "none":
        text = f"by the board, {left}"
    if before - after >= _GOOD_REMOVAL_DB or after <= noise_db + _NEAR_THE_NOISE_DB:
        return Finding("ok", "echo removed", text)
    fix = "lower the volume, move the loudspeaker away, or turn off its own sound effects"
    return Finding("warning", "echo removed", f"{text}; {fix}", 'conversation.barge_in = "patient"')


def _clipping(microphone: Samples) -> Finding:
    peak = float(np.abs(microphone).max())
    if peak < _CLIPS_AT:
        return Finding("ok", "clipping", f"none; the peak is {20 * np.log10(peak + 1e-5):.0f} dBFS")
    share = f"{np.mean(np.abs(microphone) >= _CLIPS_AT):.2%} of samples"
    fix = "clipped echo cannot be cancelled, so lower the capture level under [audio.mixer]"
    return Finding("warning", "clipping", f"{share}; {fix}")


def _flush(seconds: float | None, facts: dict[str, Any]) -> Finding:
    if seconds is None:
        return Finding("ok", "flush", "not measured: no channel hears the loudspeaker")
    text = f"silent after {seconds * 1000:.0f} ms"
    if seconds <= _QUICK_FLUSH_S:
        return Finding("ok", "flush", text)
    if not facts["drops"] and facts["buffer_ms"] > 30:
        return Finding("warning", "flush", f"{text}; shorten the buffer", "audio.buffer_ms = 30")
    return Finding("warning", "flush", f"{text}; a sound server or the loudspeaker adds delay, so go direct")
