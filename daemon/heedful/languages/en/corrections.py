"""Changes of mind, in a sentence of their own or in the middle of one: "no, fifteen", "oh, never mind"."""

from collections.abc import Sequence

from heedful.languages.en.dictation import place_named
from heedful.languages.en.numbers import is_numeral
from heedful.languages.en.tokens import singular, words_of
from heedful.languages.en.vocabulary import ASKING, COURTESY, LEAD_INS, NEGATIONS, REPAIRS, SOFT, WEIGHTY
from heedful.languages.language import Correction
from heedful.languages.tokens import Token
from heedful.languages.words import Words, after, phrase_list, word_set

_FIRM_MARKERS = (
    "no", "nope", "i meant to say", "i meant", "i mean", "i said", "i asked for", "make it", "make that",
    "change it to", "change that to", "move it to", "it should be", "that should be", "should be",
    "correction", "scratch that", "or rather", "rather", "that is wrong", "wrong",
    "never mind", "forget that", "cancel that", "on second thought", "on second thoughts",
)  # fmt: skip
_HESITATIONS = ("actually", "sorry", "oops", "wait")
_WEAK_MARKERS = (
    *_HESITATIONS, "hang on", "hold on", "let us do", "let us say", "what about", "how about", "set it to",
    "set it for", "know", "only", "and in", "and for",
)  # fmt: skip
_BEFORE_MARKERS = LEAD_INS | word_set("can could you let us better")
_NOT_A_VALUE = (
    WEIGHTY | ASKING | word_set("fine good great okay right nothing more way worries problem need mind")
)
_MAX_CORRECTED_TEXT = 5
_GIVING_UP = phrase_list("never mind, forget it, forget about it, scratch that, i changed my mind")
_GIVING_UP_AFTER_A_PAUSE = phrase_list(
    "no, nope, do not bother, do not, cancel that, cancel it, cancel, forget that, leave it, skip it, stop"
)
_SMALL_TALK = COURTESY | word_set("oh well actually wait sorry no that it then okay")
_COPIED = word_set("the my a an to on in at for")


def as_correction(tokens: Sequence[Token]) -> Correction | None:
    words, at, firm, marked = [token.word for token in tokens], 0, False, False
    while at < len(words):
        if end := after(words, at, *_FIRM_MARKERS):
            at, firm, marked = end, True, True
        elif end := after(words, at, *_WEAK_MARKERS):
            at, marked = end, True
        elif words[at] in _BEFORE_MARKERS:
            at += 1
        else:
            break
    rest = list(tokens[at:])
    if "not" in words[at:]:
        split = words.index("not", at) - at
        if split:  # "fifteen, not fifty"
            rest, firm = rest[:split], firm or split <= 3
            firm = firm and words[at + split - 1] not in ("do", "is", "can", "did", "will", "am")
        else:  # "not fifty, fifteen"
            turn = next(
                (n + 1 for n, token in enumerate(rest) if n and (token.ends_clause or token.word == "but")), 0
            )
            rest, firm = rest[turn or (len(rest) + 2) // 2 :], True
    if "instead" in words:
        rest, firm = rest[: next((n for n, t in enumerate(rest) if t.word == "instead"), len(rest))], True
    if rest and not (marked or firm) and "and" in words[:at]:
        return Correction(rest, False, at, follows_on=True)
    return Correction(rest, firm, at) if rest and (marked or firm) else None


def inner_corrections(tokens: Sequence[Token]) -> list[int]:
    """Where a speaker may have turned round in mid-sentence: "for ten minutes, no, fifteen"."""
    words = [token.word for token in tokens]
    return [at for at in range(2, len(words)) if after(words, at, *_FIRM_MARKERS, *_HESITATIONS)][:3]


def resumes_after(words: Words, at: int) -> int | None:
    """Where the speaker goes on, if they take back their last words here."""
    end = after(words, at + (words[at : at + 1] == ["oh"]), *REPAIRS)
    return end and (resumes_after(words, end) or end)


def withdrawn_at(tokens: Sequence[Token]) -> int | None:
    """Where the words begin that take back all before them, if the sentence ends so."""
    words = [token.word for token in tokens]
    for at in range(max(2, len(words) - 8), len(words)):
        paused = tokens[at - 1].ends_clause or words[at - 1] in ("oh", "actually", "wait", "no")
        end = after(words, at, *_GIVING_UP, *(_GIVING_UP_AFTER_A_PAUSE if paused else ()))
        if end and words[at - 1] not in ("to", "say", "not") and _SMALL_TALK.issuperset(words[end:]):
            return at
    return None


def spliced(first: Sequence[Token], new: Sequence[Token]) -> list[Token] | None:
    """A repair often starts again from a small word: "turn on the lamp, no, the fan"."""
    copies = [at for at, token in enumerate(first) if at and token.word == new[0].word in _COPIED]
    return [*first[: copies[-1]], *new] if copies else None


def names_a_thing(words: Words) -> bool:
    return words[-1] in ("list", "timer", "alarm", "one")


def may_replace(kind: str, filled: bool, correction: Correction) -> bool:
    """Anything at all could be text, so it takes a firm correction and a few plain words."""
    words = [token.word for token in correction.tokens]
    if names_a_thing(words):
        return kind == "name"
    plain = _NOT_A_VALUE.isdisjoint(words) and not {"i", "you", "that", "it"} & set(words)
    return correction.firm and filled and plain and len(words) <= _MAX_CORRECTED_TEXT and kind == "text"


def chosen(choices: Sequence[str], tokens: Sequence[Token]) -> str | None:
    words = [token.word for token in tokens]
    if NEGATIONS.intersection(words[1:]) or words[:1] == ["not"]:
        return None
    said = {singular(word) for word in words}
    shares = [
        len(said & own) / len(own)
        for choice in choices
        for own in [
            {singular(w) for w in words_of(choice) if w not in SOFT or is_numeral(w)}
            or set(words_of(choice))
            or {""}
        ]
    ]
    if max(shares) > 0 and shares.count(max(shares)) == 1:
        return choices[shares.index(max(shares))]
    place = place_named(words, len(choices))
    return None if place is None else choices[place]
