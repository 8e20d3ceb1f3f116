"""The shape of an English sentence: where one request ends and the next begins, and whether it is one."""

import re
from collections.abc import Sequence

from heedful.languages.en.leeway import starts
from heedful.languages.en.numbers import is_numeral
from heedful.languages.en.times import looks_like_a_time
from heedful.languages.en.vocabulary import DANGLING, HEARSAY, LEAD_INS, OPENERS, SOFT
from heedful.languages.tokens import Token
from heedful.languages.words import Words, after, phrase_list, word_at, word_set

_JOINTS = phrase_list("and, then, also, plus, after that, as well as, but")
_POLITE = phrase_list(
    "can you, could you, would you, will you, please, just, i want you to, i need you to,"
    " i would like you to, go ahead and, maybe, let us"
)
_QUESTIONS = word_set("what who where when why how which whose")
_AUXILIARIES = word_set("is are was were do does did will can could should would am have has")
_SUBJECTS = word_set("i we you it there the my our any he she they that this")
_TO_THE_SPEAKER = phrase_list(
    "play, tell me, tell us, give me, show me, read me, let me know, remind me, wake me, spell, define,"
    " flip a, roll a, sing"
)
_VERBS = OPENERS - _QUESTIONS - _AUXILIARIES - word_set("many much long") | word_set(
    "switch dim brighten lock unlock open close shut arm disarm activate raise lower increase decrease stop"
    " pause resume skip shuffle mute unmute snooze call text send order book find search look check create"
    " slow speed list note write run calculate translate get bring restart reset vacuum preheat announce"
    " speak talk say"
)
_WANTS = phrase_list("i want, i need, i would like, we need, i wonder")
_ONLY_TALK = re.compile(
    r"(why|who|should|did|was|were|what (happens|if|would|does)|is it (safe|okay|wise)|do (i|we) (need|have)"
    r"|(have|has|had) (i|we|you)|i (might|may|think|was|used|forgot my)|suppose|imagine|"
    r"if(?! you| possible)|unless|whenever|once)\b"
)
_TERMS = re.compile(r"(if(?! you| possible)|unless|whenever|once|after|before|when (i|we|it|the|my|you))\b")
_OBLIGATION = re.compile(
    r"((we|you|they) (need to|should|have to|have got to|must|ought|had better)|let us)\b"
)
_FINISHING = word_set("is are do does can was will left else")


def joints(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """Each place where a request may end, with where the next would begin."""
    words, found = [token.word for token in tokens], list[tuple[int, int]]()
    for at in range(1, len(words)):
        start = at
        while end := after(words, start, *_JOINTS):
            start = end
        if (
            (start > at or tokens[at - 1].ends_clause)
            and start < len(words)
            and not (found and at <= found[-1][1])
        ):
            found.append((at, start))
    return found


def has_remarks(tokens: Sequence[Token]) -> bool:
    """Whether it may: "I'm cooking, so set a timer"."""
    return any(token.ends_clause or token.word in ("so", "because") for token in tokens[:-1])


def opens_request(words: Words) -> bool:
    """By its first words alone."""
    return is_imperative(words) or bool(after(words, _opening(words), *_WANTS))


def is_imperative(words: Words) -> bool:
    """A command or a question, where "I need milk" may be only a remark."""
    at = _opening(words)
    return is_for_the_speaker(words) or (word_at(words, at) in _VERBS and at + 1 < len(words))


def is_for_the_speaker(words: Words) -> bool:
    """A request that nobody would ask to be reminded of."""
    at = _opening(words)
    first, second = word_at(words, at), word_at(words, at + 1)
    asks = (first in _QUESTIONS and second not in ("", "i", "we", "to")) or (
        first in _AUXILIARIES - {"do", "have"} and second in _SUBJECTS
    )
    return asks or bool(after(words, at, *_TO_THE_SPEAKER, "do i", "do we", "do you")) or "you" in words[:at]


def with_verb(first: Sequence[Token], second: Sequence[Token]) -> list[Token] | None:
    """In "cancel the timer and the alarm", one verb serves both."""
    words = [token.word for token in first]
    at = _opening(words)
    if word_at(words, at) not in _VERBS:
        return None
    verb = first[at : at + 1 + (word_at(words, at + 1) in ("on", "off", "up", "down"))]
    return [*(Token(token.word, f"{token.word} ") for token in verb), *second]


def is_only_talk(words: Words) -> bool:
    """It speaks of an action, and does not ask for it: "should I cancel it?", "she set an alarm"."""
    at = _opening(words)
    return bool(_ONLY_TALK.match(" ".join(words[at:]) + " ")) or not HEARSAY.isdisjoint(words[at : at + 2])


def is_hearsay(words: Words) -> bool:
    return not HEARSAY.isdisjoint(words)


def sets_terms(words: Words) -> bool:
    """It opens with a condition or a time, which holds for all that follows."""
    at = _opening(words)
    first = word_at(words, at)
    return bool(_TERMS.match(" ".join(words[at:]))) or (bool(first) and looks_like_a_time(words, at))


def is_for_a_person(words: Words) -> bool:
    """ "We need to hurry up" is said to somebody else."""
    return bool(_OBLIGATION.match(" ".join(words[max(starts(words)) :])))


def forbids(words: Words) -> bool:
    return bool(after(words, words[:1] == ["please"], "do not", "never"))


def breaks_off(words: Words, is_question: bool = False) -> bool:
    """A whole question may end as "what is my alarm set for?" does."""
    return words[-1] in DANGLING and not (is_question and words[-1] in ("for", "to", "about"))


def may_break_off(words: Words) -> bool:
    return words[-1] in ("on", "as", "some")


def is_statement(words: Words) -> bool:
    """ "It's a holiday", "the baby is asleep"."""
    return word_at(words, _opening(words)) in _SUBJECTS or not _AUXILIARIES.isdisjoint(words[1:])


def is_bare_opening(words: Words) -> bool:
    """ "Can you set", "how many"."""
    return words[-1] in OPENERS and (OPENERS | SOFT | LEAD_INS).issuperset(words)


def may_go_on(words: Words) -> bool:
    """A request as it stands, but more often the start of one: "what time"."""
    plain = [word for word in words if word not in LEAD_INS]
    return word_at(plain, 0) in ("what", "which", "how") and len(plain) < 4 and _FINISHING.isdisjoint(plain)


def ends_in_number(words: Words) -> bool:
    return is_numeral(words[-1])


def _opening(words: Words) -> int:
    at = 0
    while end := after(words, at, *_POLITE) or (word_at(words, at) in LEAD_INS and at + 1):
        at = end
    return at
