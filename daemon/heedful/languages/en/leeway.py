"""How far an English sentence may stray from a template: what may be passed over, or taken for what."""

from collections.abc import Iterable, Sequence

from heedful.languages.costs import COURTESY_COST, INFLECTION_COST, MISHEARD_COST, REPAIR_COST
from heedful.languages.en.days import WEEKDAYS
from heedful.languages.en.numbers import NUMBER_WORDS, is_numeral, read_whole
from heedful.languages.en.sounds import SoundIndex, alike, with_likely_numbers
from heedful.languages.en.times import looks_like_a_time
from heedful.languages.en.vocabulary import (
    ASKING,
    CLOSING_PHRASES,
    COURTESY,
    LEAD_IN_PHRASES,
    LEAD_INS,
    MEANS,
    MIGHT_MEAN,
    NEGATIONS,
    PLAIN,
    SOFT,
    WEIGHTY,
)
from heedful.languages.language import Meaning, Role, Sounds
from heedful.languages.tokens import Token
from heedful.languages.words import Words, phrase_ends, word_at, word_set

_PAST_SETTING = word_set("is are have did got any what which when")
_PLAIN_IN_QUESTIONS = word_set("how when where did was were many much or every days whether")
_LEADS_A_THING = word_set(
    "with to in on at for from by about of via using through and or the a an my our his her called named"
)
_BINDING = word_set("if unless until before after whenever") | {*WEEKDAYS, "yesterday"}
_BETWEEN = word_set("the a an my our your this that these those some")
_BEFORE_A_VERB = word_set("want need like have able going you me supposed wanted please remember")
_NOUNS = word_set("list lists timer timers alarm alarms reminder reminders note notes volume")
_NAMING = word_set("for of called named labeled labelled")
_SMALL_WORDS = word_set("were was is are or off am if did")
_NUMBER_NAMES = {str(value): word for word in NUMBER_WORDS for _, value in read_whole([word], 0)}


def role(words: Words, at: int, asking: bool) -> Role:
    word, before = words[at], word_at(words, at - 1)
    if word in COURTESY:
        return "courtesy"
    if word in SOFT or (asking and word in ASKING):
        return "soft"
    if asking and word == "set" and not _PAST_SETTING.isdisjoint(words[:at]):
        return "soft"
    if asking and word in ("if", "whether") and before in ("check", "see", "know", "me"):
        return "soft"
    if word in ("should", "must") and before == "you":
        return "soft"
    if word == before and not is_numeral(word):  # a stammer
        return "soft"
    if word in NEGATIONS:
        return "negation"
    if word in PLAIN or word in LEAD_INS or (asking and word in _PLAIN_IN_QUESTIONS):
        return "plain"
    if word in _BINDING or is_numeral(word) or looks_like_a_time(words, at):
        return "binding"
    return "weighty" if word in WEIGHTY else "unknown"


def word_around(words: Words, at: int) -> range:
    return range(at, at + 1)


def phrase_start(words: Words, at: int) -> int:
    """Where the small words that lead this one begin: "with the radio"."""
    while word_at(words, at - 1) in _LEADS_A_THING - {"and", "or"}:
        at -= 1
    return at


def only_frames(words: Words, at: int) -> bool:
    """Whether an unknown word is a way of asking and names no thing, as in "generate an alarm"."""
    start = at
    while start and role(words, start - 1, False) == "unknown":
        start -= 1
    before = word_at(words, start - 1)
    is_verb = before == "to" and word_at(words, start - 2) in _BEFORE_A_VERB
    qualifies = word_at(words, at + 1) in _NOUNS and at > max(starts(words))  # "TV volume"
    return at - start < 2 and not qualifies and (is_verb or before not in _LEADS_A_THING)


def may_name(words: Words, start: int, end: int) -> bool:
    """A name stands next to what it names: "the pasta timer", "a list called camping"."""
    lead = start - (word_at(words, start - 1) in _BETWEEN)
    follows = word_at(words, lead - 1) in _NAMING and not _NOUNS.isdisjoint(words[:lead])
    follows = follows or (word_at(words, start - 1) == "list" and words[start] == "to")  # "list to do"
    return follows or (word_at(words, end) in _NOUNS and start > max(starts(words)))


def closings(words: Words, at: int) -> list[int]:
    """Where each empty phrase that starts here ends: "if you don't mind"."""
    return phrase_ends(words, at, CLOSING_PHRASES)


def sounded(text: str) -> str:
    return text


def sound_index(words: Iterable[str]) -> Sounds:
    return SoundIndex(word for word in words if len(word) > 2 and word not in SOFT and word not in NEGATIONS)


def as_likely_heard(tokens: Sequence[Token]) -> list[Token]:
    return with_likely_numbers(tokens)


def same_sound(first: str, second: str) -> bool:
    return alike(first, second)


def meanings(words: Words, at: int, opens: bool) -> list[Meaning]:
    word = words[at]
    found = [(word, at + 1, 0.0)]
    for end in range(at + 1, min(at + 3, len(words)) + 1):
        phrase = " ".join(words[at:end])
        found += [(meant, end, MISHEARD_COST) for meant in MIGHT_MEAN.get(phrase, ())]
        found += [(meant, end, INFLECTION_COST) for meant in MEANS.get(phrase, ())]
    if is_numeral(word):  # "radio four" is "radio 4"
        found += [(str(value), end, 0.0) for end, value in read_whole(words, at)]
        found += [(_NUMBER_NAMES[word], at + 1, 0.0)] if word in _NUMBER_NAMES else []
    stems = [word[:-1] if word.endswith("s") else word + "s"] if len(word) > 3 else []
    if len(word) > 5 and word.endswith("ing") and (opens or words[at - 1] in ("mind", "try", "about")):
        stems += [word[:-3], word[:-3] + "e", word[:-4]]
    if len(word) > 4 and word.endswith("ed") and opens:  # "cancel the" is heard as "canceled the"
        stems += [word[:-1], word[:-2], word[:-3]]
    return found + [(stem, at + 1, INFLECTION_COST) for stem in stems]


def sound_alikes(words: Words, at: int, sounds: Sounds) -> list[Meaning]:
    found = []
    for end in range(at + 1, min(at + 2, len(words)) + 1):
        heard = words[at:end]
        if is_numeral(heard[-1]) or heard[-1] in NEGATIONS:
            break
        # A small word may be half of one that was split in two: "were moved".
        weighty = [word for word in heard if word in WEIGHTY]
        if weighty and (len(weighty) == len(heard) or weighty[0] not in _SMALL_WORDS):
            continue
        near = sounds.near("".join(words[at:end]))
        found += [
            (word, end, REPAIR_COST + apart) for word, apart in near.items() if word not in words[at:end]
        ]
    return found


def starts(words: Words) -> dict[int, float]:
    """Where the request proper may begin."""
    places = {0: 0.0}
    for at, word in enumerate(words):
        if at not in places:
            continue
        ends = phrase_ends(words, at, LEAD_IN_PHRASES)
        if word in LEAD_INS:
            ends.append(at + 1)
        if word == "hey" and at + 2 < len(words) and words[at + 1] not in WEIGHTY:
            places.setdefault(at + 2, places[at] + MISHEARD_COST)
        for end in ends:
            cost = places[at] + (MISHEARD_COST if word == "stop" else COURTESY_COST)
            places[end] = min(cost, places.get(end, cost))
    return places
