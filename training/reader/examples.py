"""Labelled requests, and the ways in which speech and context vary them."""

import csv
import random
import zlib
from pathlib import Path

from heedful.languages import words_of

OWN_WORDINGS = Path(__file__).with_name("wordings.csv")
OURS = (
    "alarm", "timer", "reminder", "list", "note", "bin", "volume", "microphone", "speech", "system",
    "history", "time", "date", "calculate", "convert", "repeat", "cancel", "help",
    "music", "radio", "podcast", "media",
)  # fmt: skip
LEAD_INS = ("hey jarvis", "okay", "wait", "and", "can you", "please", "oh", "so", "jarvis")
# A length or a time says nothing of the intent, but in the data it nearly always comes with a timer or alarm.
TIMES = ("for 10 minutes", "for an hour", "for twenty minutes", "in five minutes", "at 7", "at six am")
TAKES_TIMES = ("home", "music.play", "radio.play", "podcast.play")


def read(path, language="en"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row.get("language", language) == language]
    return [(row["text"], row["intent"]) for row in rows]


def is_held_out(text):
    """A tenth of the rows, for choosing thresholds."""
    return zlib.crc32(text.encode()) % 10 == 0


def is_ours(label):
    return label.partition(".")[0] in OURS


def varied(text, label, rng: random.Random):
    words = words_of(text)
    if rng.random() < 0.08:
        words = rng.choice(LEAD_INS).split() + words
    if label in TAKES_TIMES and rng.random() < 0.12:
        words += rng.choice(TIMES).split()
    if len(words) > 4 and rng.random() < 0.15:
        at = rng.randrange(len(words))
        words[at] = misheard(words[at], rng)
    return words


def misheard(word, rng):
    """Lost, inflected, or with another vowel."""
    vowels = [at for at, letter in enumerate(word) if letter in "aeiou"]
    if len(word) < 4 and rng.random() < 0.5:
        return ""
    if vowels and rng.random() < 0.6:
        at = rng.choice(vowels)
        return word[:at] + rng.choice("aeiou") + word[at + 1 :]
    return word + rng.choice(("s", "ed"))
