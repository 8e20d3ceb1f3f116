"""Mandarin as the phonemes that Kokoro, the test speaker, learnt. It needs `heedful[mandarin-speaker]`."""

import logging
import re

import jieba
from misaki.zh import ZHG2P
from piper.phonemize_espeak import EspeakPhonemizer

jieba.setLogLevel(logging.WARNING)
_MANDARIN, _ESPEAK = ZHG2P(), EspeakPhonemizer()


def phonemes(text: str) -> str:
    parts = re.split(r"([A-Za-z]+(?:[ '][A-Za-z]+)*)", text)
    return " ".join(
        "".join(_ESPEAK.phonemize("en-us", part)[0]) if number % 2 else _MANDARIN(part)[0]
        for number, part in enumerate(parts)
        if part.strip()
    )
