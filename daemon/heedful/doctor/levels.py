"""Playback controls that would make the speaker quiet whatever its own volume."""

from collections.abc import Iterator

from heedful.audio.alsa.portaudio import card_named
from heedful.config.audio import AudioSettings
from heedful.doctor.finding import Finding
from heedful_hardware.cards import low_levels, sound_cards


def check_levels(audio: AudioSettings, output: str) -> Iterator[Finding]:
    """`output` is the device in use. What the owner set in `audio.mixer` is taken as meant."""
    card, _ = card_named(output) or (None, None)
    if output == "default":
        card = next((card for card in sound_cards() if card.number == 0), None)
    if not card:
        return
    meant = set(map(_short_name, audio.mixer))
    for control, level in low_levels(card).items():
        if control not in meant:
            fix = f"amixer -c {card.id} sset {control} 0dB unmute && sudo alsactl store"
            yield Finding("warning", "sound", f"{control} on {card.id} is {level}; if it is too quiet: {fix}")


def _short_name(control: str) -> str:
    """`PCM Playback Volume,1` is part of `'PCM',1`."""
    name, _, index = control.partition(",")
    name = name.removesuffix(" Volume").removesuffix(" Switch").removesuffix(" Playback")
    return f"'{name}',{index or 0}"
