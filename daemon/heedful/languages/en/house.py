"""The English that Home Assistant's matcher leaves to us. None of it decides what is dangerous."""

import re

from heedful.languages.en.tokens import tokenise
from heedful.languages.en.vocabulary import CLOSING_PHRASES, COURTESY, LEAD_IN_PHRASES, LEAD_INS
from heedful.languages.tokens import Token, written
from heedful.languages.words import word_set

MAX_PARTS = 4

_VERBS = word_set("turn switch lock unlock open close shut dim brighten set raise lower activate arm disarm")
_OPENERS = _VERBS | word_set("what which how is are run start stop play pause make change put")
_DEVICES = word_set(
    "light lights lamp lamps door doors garage gate lock locks locked unlocked blind blinds curtain curtains"
    " shutter shutters thermostat heating heater fan switch plug socket scene vacuum tv television"
)
_SLIPS = (
    (r"^(said|sat|sit|sets)\b", "set"),
    (r"^(turned|turns|term|tern)\b", "turn"),
    (r"^(turn|switch) of\b", r"\1 off"),
    (r"^((?:turn|switch) .+) of$", r"\1 off"),
    (r"^((?:turn|switch) (?:on|off)),", r"\1"),
    (r"\blite(s?)\b", r"light\1"),
)
_LEAD_INS = sorted(
    [*LEAD_INS, *LEAD_IN_PHRASES, "can you", "could you", "would you", "will you", "just"],
    key=len,
    reverse=True,
)
_CLOSINGS = sorted([*COURTESY, *CLOSING_PHRASES, "instead", "now", "too", "as well"], key=len, reverse=True)


def spelt(text: str) -> str:
    return text.lower().rstrip(" .!?。！？")


def bare(text: str) -> str:
    """The request without "wait," or "oh, and" before it, and "thanks" after it."""
    tokens = tokenise(text)
    start, end = 0, len(tokens)
    while lead_in := next((p for p in _LEAD_INS if f"{_words(tokens[start:])} ".startswith(f"{p} ")), None):
        if lead_in == "stop" and not tokens[start].ends_clause:
            break
        start += len(lead_in.split())
    # "No lights on" is not "lights on".
    if start >= end or tokens[start].word not in _OPENERS:
        start = 0
    while closing := next((p for p in _CLOSINGS if _words(tokens[start:end]).endswith(f" {p}")), None):
        end -= len(closing.split())
    return written(tokens[start:end])


def mended(text: str) -> str:
    """With the slips that recognisers make in a command's own words put right."""
    for slip, meant in _SLIPS:
        text = re.sub(slip, meant, text)
    return text


def parts(text: str) -> list[str]:
    """The commands in "turn off the lamp and lock the door"; empty unless there are several."""
    pieces = re.split(
        r"(?:[,.;?!]? and(?: then| also)?|[,.;?!]? then|[,.;?!]) (?=\w)", text, flags=re.IGNORECASE
    )
    if not 1 < len(pieces) <= MAX_PARTS:
        return []
    verb = re.match(r"(.+?) (?:the|my|all) ", pieces[0], re.IGNORECASE)
    # In "turn off the lamp and the fan" the verb serves both.
    return [f"{verb[1]} {p}" if verb and re.match("(?i)(the|my) ", p) else p for p in pieces]


def is_for_the_house(text: str) -> bool:
    """Whether a language model's answer could only be a pretence: it can neither work nor see a device."""
    words = [token.word for token in tokenise(bare(text))]
    if not words:
        return False
    switches = words[0] in ("turn", "switch") and not {"on", "off"}.isdisjoint(words)
    asks_state = words[0] in ("is", "are") and not {"the", "my", "any", "all"}.isdisjoint(words[1:2])
    about_device = (words[0] in _VERBS or asks_state) and not _DEVICES.isdisjoint(words[1:])
    return switches or about_device or words[0] in ("lock", "unlock", "dim", "arm", "disarm")


def device_name(name: str, domain: str) -> str:
    words = name.split()[:12] or [domain]
    if words[0].lower() in ("the", "my", "our") or words[0].endswith(("'s", "’s")):
        return " ".join(words)
    words = [word.lower() if word.istitle() and len(word) > 1 else word for word in words]
    if domain in ("scene", "script") and domain not in words:
        words.append(domain)
    return " ".join(["the", *words])


def _words(tokens: list[Token]) -> str:
    return " ".join(token.word for token in tokens)
