"""Takes out of a reply what is meant for the eye, while the reply is still arriving."""

import html
import re

UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
"""Kana and Han, as ranges for a character class."""

_MAX_SPAN_CHARS = 160
_PICTURES = re.compile(
    "[\U0001f000-\U0001faff\U000e0000-\U000e007f\u2190-\u21ff\u2300-\u23ff\u2500-\u27bf\u2b00-\u2bff"
    "\ufe00-\ufe0f\u20e3\u200b\u200d-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
    r"|\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"
    r"|(?<!\S)[:;]-?[)(DP](?=\s|$)"
)
_FENCED = re.compile(r"```.*?(?:```|\Z)|<think>.*?(?:</think>|\Z)", re.DOTALL)
_LINE_START = re.compile(
    r"^[ \t]*(?:(?:#{1,6}|>+|[-*+•]|\d{1,2}[.)](?=[ \t]+\S))[ \t]+)+(?:\[[ xX]\] )?", re.M
)
_RULE = re.compile(r"^[ \t]*(?:[-=_*|:][ \t]*){3,}$", re.M)
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\s]*\)")
_TAG = re.compile(r"</?(?:a|b|i|u|p|br|em|strong|code|span|div|li|ul|ol|speak|break|h\d)\b[^<>\n]*>", re.I)
_ASIDE = re.compile(
    r"(?<![*0-9A-Za-z])\*([^\s*](?:[^*\n]*[^\s*])?)\*(?![*0-9A-Za-z])|\(([a-z ]+)\)|\[([a-z ]+)\]"
)
_GESTURE = re.compile(
    r"(?:\w+ly )?(?:laugh|chuckl|giggl|sigh|smil|grin|wink|nod|shrug|paus|cough|gasp|whisper|clears? throat"
    r"|blush|yawn|beep)(?:e|s|es|ing|ter)?(?: \w+ly)?",
    re.I,
)
_OPENERS = re.compile(
    r"(?<![*0-9A-Za-z])\*(?:[^\s*][^*\n]*)?\*?\Z"  # an aside; its closing star may prove to be a pair
    r"|!?\[[^\[\]\n]*(?:\](?:\([^()\s]*)?)?\Z|\([a-z ]*\Z|<[A-Za-z/][^<>\n]*\Z|&#?\w*\Z"
)


def settled(text: str) -> str:
    """The start of a text whose markup is complete, so that what follows cannot change how it reads."""
    opener = _OPENERS.search(text, max(0, len(text) - _MAX_SPAN_CHARS))
    return text[: opener.start()] if opener else text


def plain(text: str) -> str:
    """The text with no markdown, emoji or stage directions. Line breaks stay; other spaces are single."""
    text = _FENCED.sub("\n", text.replace("\r", ""))
    text = _PICTURES.sub(lambda found: " " if found[0] in "→←↔│" else "", text)
    text = _LINE_START.sub("", _RULE.sub("", text))
    text = _ASIDE.sub(_aside, _LINK.sub(r"\1", _TAG.sub(" ", text)))
    text = re.sub(r"&(?:amp|lt|gt|quot|apos|nbsp|#39);", lambda found: html.unescape(found[0]), text)
    text = re.sub(r"(?<=\d)( ?)\*( ?)(?=\d)", r"\1×\2", text)
    text = re.sub(r"[*`]|~~|(?<![^\W_])_+|_+(?![^\W_])", "", text)
    text = re.sub(r"[^\S\n]+", " ", text)
    text = re.sub(r" ?\| ?", ", ", re.sub(r"^ ?\||\| ?$", "", text, flags=re.M))
    return re.sub(r" (?=[,.!?;:](?:\s|$))", "", text)


def _aside(found: re.Match[str]) -> str:
    """Stars mark both emphasis, which is part of its sentence, and stage directions, which are not."""
    inside = found[1] or found[2] or found[3]
    if _GESTURE.fullmatch(inside):
        return ""
    if not found[1]:
        return found[0]
    before = found.string[: found.start()].rstrip(" ")
    after = found.string[found.end() :].lstrip(" ")
    between_clauses = not before or before[-1] in ".!?…,:;—\n*。！？，"
    sentence_goes_on = after[:1].islower() or (after[:1] in tuple(".!?,:;") and not before.endswith(","))
    acts = re.match(r"(?:\w+ly )?[A-Za-z]+(?:[^s\W]s|ing)\b", inside) is not None
    is_sentence = inside[0].isupper() and inside[-1] in ".!?" and not acts
    if between_clauses and not is_sentence and not sentence_goes_on and not before.endswith(":"):
        return ""
    return "" if acts and " " in inside and inside[0].islower() else inside
