"""What an answer to "Delete the shopping list?" means. Only an answer made wholly of yes is yes."""

import re
from collections.abc import Sequence

from heedful.languages.en.tokens import words_of
from heedful.languages.language import Verdict
from heedful.languages.tokens import Token

_PHRASES = {
    "yes": "yes, yeah, yep, yup, yea, ya, yah, aye, sure, okay, all right, confirm, confirmed, correct,"
    " affirmative, absolutely, definitely, certainly, of course, go ahead, do it, do that, do so,"
    " go for it, go on then, please do, proceed, that is right, that is correct, that is fine,"
    " sounds good, i am sure, sure thing, for sure, i do, by all means, indeed, go right ahead,"
    " fine, yes go on, yeah go on, i am certain, i am positive, that is what i want, that is the"
    " one, get on with it, you bet, very well, you may, sure do, true, exactly right, exactly,"
    " agreed, i agree, that is it, that works, positive, accurate, you got it, you are right, you"
    " are correct, sounds right, please proceed, i would like that, yeap",
    "no": "no, nope, nah, negative, do not, never, no way, absolutely not, definitely not, certainly"
    " not, of course not, keep, leave, skip, rather not, better not, not that one, not that,"
    " wrong, not really, not at all, changed my mind, know, rather you did not, prefer not, no"
    " need, leave it be, false, incorrect, not true, not right, not correct, not accurate, untrue,"
    " nay, not the case, do not think so, i do not, i do not think so, do not do, i disagree, naw",
    "stop": "stop, cancel, abort, never mind, forget it, forget about it, quit, enough, nothing",
    "later": "later, not now, not right now, not yet, not today, not just now, not at the moment, maybe"
    " later, another time, some other time, postpone, tomorrow, in a bit, in a while, let me think",
    "doubt": "not sure, maybe, perhaps, do not know, dunno, no idea, why not, no problem, i guess, wait,"
    " hold on, hang on, probably, possibly, think, what, huh, pardon, but, i do not know, i do not"
    " mind, i do not care, either, not false",
    "filler": "i am, please, thanks, thank you, oh, well, it, that, them, this, the, my, i, i mean, i said,"
    " jarvis, hey, now, just, and, sorry, actually, ask me, ask, again, remind me, would, want,"
    " to, about, all, you can, then, alone, one, do, god, gosh, quite, totally, for me, as it is,"
    " is, a, that would be, be, answer, response, i say, i vote, sir, very, most, from me,"
    " definite, that will be, much, to say, i have, as, statement, was",
}
_KINDS = {tuple(words_of(phrase)): kind for kind, text in _PHRASES.items() for phrase in text.split(",")}
_SAME_VERB = re.compile(r"\b(get rid of|delete|remove|erase|wipe|clear)\b")
_LONGEST = max(map(len, _KINDS))


def read_answer(tokens: Sequence[Token], summary: str = "") -> Verdict:
    """`summary` is the step's. An answer may repeat its words: "yes, delete it"."""
    own = words_of(summary)
    words = [token.word for token in tokens]
    if own[:1] in (["delete"], ["cancel"], ["erase"], ["empty"]) and _KINDS.get(tuple(words[:1])) == "yes":
        words = _SAME_VERB.sub(own[0], " ".join(words)).split()
    kinds = _classify(words, own)
    found = set(kinds) - {"filler", "echo"}
    if "other" in found:
        first = next(kind for kind in kinds if kind != "filler")
        return "no_but" if first in ("no", "stop") and "yes" not in found else "other"
    if found == {"verb"}:
        # To "Cancel the alarm?", a bare "cancel" could mean either.
        plain = (own[0],) not in _KINDS and len(tokens) > 1 and "?" not in tokens[-1].written
        return "yes" if plain else "stop" if own[0] == "stop" and len(tokens) == 1 else "unclear"
    if found - {"verb"} == {"yes"}:
        # "Is that right?" is made of the same words as "that is right".
        return (
            "unclear"
            if words[0] in ("is", "was", "would", "do") and _KINDS.get(tuple(words[:2])) != "yes"
            else "yes"
        )
    if "yes" in found:
        return "later" if found == {"yes", "later"} else "unclear"
    if "later" in found:
        return "later"
    return "stop" if "stop" in found else "no" if "no" in found else "unclear"


def _classify(words: Sequence[str], own: Sequence[str]) -> list[str]:
    kinds, at = [], 0
    while at < len(words):
        size = next((n for n in range(_LONGEST, 0, -1) if tuple(words[at : at + n]) in _KINDS), 1)
        kind = _KINDS.get(tuple(words[at : at + size]), "other")
        if len(words[at : at + size]) == 1 and words[at] in own and kind not in ("yes", "no", "filler"):
            kind = "verb" if words[at] == own[0] else "echo"
        kinds.append(kind)
        at += size
    return kinds
