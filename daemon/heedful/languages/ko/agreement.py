"""Particles and verb endings that depend on the word before them. `replies/README.md` has the notation."""

import re
import unicodedata

from heedful.languages.ko.aloud import spoken_forms

_MARK = re.compile(r"\[([^\]]+)\]")
_RIEUL, _OTHER = "ᆯ", "ᆼ"
_UNSPOKEN_END = re.compile(r"(?<=\S) ?\([^()]*\)$|[^\w%°℃℉]+$")
_TIME_WITHOUT_PARTICLE = ("오늘", "내일", "모레", "어제", "그저께", "매일", "마다", "부터", "까지", "동안")
# Only these are taken for verbs before 기, since 청소기 and 세탁기 are none. All are regular.
_VERB = re.compile(
    r"(?:하|(?<![가-힣])(?:켜|끄|열|닫|틀|빼|넣|주|보)|잠그|누르|비우|지우|맞추|멈추|바꾸|늘리|줄이|돌리|올리|내리"
    r"|보내|만들|옮기|넘기|건너뛰|드리|미루|알리)기$"
)
# How English endings are usually written in Hangul: 애플, 게임, 북, 팝; but 밀크, 스피커.
_LATIN_RIEUL = re.compile(r"(?:[a-z]le?|(?<![a-z])[LR])$")
_LATIN_CONSONANT = re.compile(
    r"(?:[mn]|[aeiouy][mn]e|ng|mb|ck|ook|(?<![aeiou])[aeiou][bcpt]|(?<![a-z])[MN])$"
)


def agree(before: str, piece: str) -> str:
    text = before
    for place, part in enumerate(_MARK.split(piece)):
        if place % 2 == 0:
            text += part
        elif part.startswith("-"):
            text = _conjugated(text, part[1:])
        elif "/" in part:
            text += _particle(text, *part.split("/"))
        elif not text.endswith(_TIME_WITHOUT_PARTICLE):
            text += part
    return text


def _particle(text: str, after_consonant: str, after_vowel: str) -> str:
    final = _final_consonant(text)
    return after_vowel if not final or (final == _RIEUL and after_consonant[0] == "으") else after_consonant


def _conjugated(step: str, ending: str) -> str:
    """A step that is no verb, such as the name of an owner's command, is something to be run."""
    stem = step[:-1] if _VERB.search(step) else f"{step}{_particle(step, '을', '를')} 실행하"
    final = _final_consonant(stem)
    if ending[0] == "을" and final in ("", _RIEUL):
        return unicodedata.normalize("NFC", stem + _RIEUL * (not final)) + ending[1:]
    return stem + (_particle(stem, ending, ending[1:]) if ending[0] == "으" else ending)


def _final_consonant(text: str) -> str:
    """Of the last word as it is said; empty after a vowel."""
    said = "".join(spoken_forms(_UNSPOKEN_END.sub("", text).split()[-1:]))
    if latin := re.search(r"[A-Za-z]+$", said):
        # A short run of capitals is spelt out, so its last letter's name decides.
        word = (
            latin[0][-1].upper()
            if len(latin[0]) == 1 or re.fullmatch("[A-Z]{,4}", latin[0])
            else latin[0].lower()
        )
        return _RIEUL if _LATIN_RIEUL.search(word) else _OTHER if _LATIN_CONSONANT.search(word) else ""
    last = unicodedata.normalize("NFD", said)[-1:]
    return last if "ᆨ" <= last <= "ᇂ" else ""
