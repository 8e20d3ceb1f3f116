"""Words that complete or correct an earlier request: "ten minutes", "no, fifteen", "I meant tomorrow"."""

from collections.abc import Sequence
from dataclasses import dataclass

from heedful.replies.matching.matcher import UNKNOWN_COST, Sentence
from heedful.replies.matching.numbers import is_numeral
from heedful.replies.matching.picking import place_named
from heedful.replies.matching.slots import AMENDMENT, SLOT_TYPES, SlotType
from heedful.replies.matching.templates import compile_template
from heedful.replies.matching.tokens import Token, singular, words_of, written
from heedful.replies.matching.vocabulary import ASKING, COURTESY, LEAD_INS, NEGATIONS, SOFT, WEIGHTY, word_set
from heedful.replies.matching.words import after
from heedful.replies.plan import Ask, Call
from heedful.replies.skill import Intent

_FIRM_MARKERS = (
    "no", "nope", "i meant to say", "i meant", "i mean", "i said", "i asked for", "make it", "make that",
    "change it to", "change that to", "move it to", "it should be", "that should be", "should be",
    "correction", "scratch that", "or rather", "rather", "that is wrong", "wrong",
)  # fmt: skip
_HESITATIONS = ("actually", "sorry", "oops", "wait")
_WEAK_MARKERS = (
    *_HESITATIONS, "hang on", "hold on", "let us do", "let us say", "what about", "how about", "set it to",
    "set it for", "know", "only", "and in", "and for",
)  # fmt: skip
_BEFORE_MARKERS = LEAD_INS | word_set("can could you let us better")
_NOUNS = "[list|timer|alarm|one|percent]"
_NOT_A_VALUE = (
    WEIGHTY | ASKING | word_set("fine good great okay right nothing more way worries problem need mind")
)
_MAX_CORRECTED_TEXT = 5


@dataclass(frozen=True)
class Correction:
    tokens: Sequence[Token]  # the new words alone
    firm: bool  # "I meant" says that the last request was wrong; "actually" only may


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
    return Correction(rest, firm) if rest and (marked or firm) else None


def inner_corrections(tokens: Sequence[Token]) -> list[int]:
    """Where a speaker may have turned round in mid-sentence: "for ten, no, fifteen minutes"."""
    words = [token.word for token in tokens]
    return [
        at for at in range(2, len(words)) if after(words, at, *_FIRM_MARKERS, *_HESITATIONS, "never mind")
    ][:3]


def corrected(call: Call, intent: Intent, correction: Correction) -> Call | None:
    """The call with one slot amended: the slot that the new words suit best, a filled one for choice."""
    sentence, options = Sentence(correction.tokens), []
    for slot, kind in intent.slots.items():
        if kind.verbatim and not _may_replace(slot, kind, call, correction):
            continue
        if found := _read(sentence, kind):
            named = kind is SLOT_TYPES["name"] and sentence.words[-1] in ("list", "timer", "alarm", "one")
            options.append((found[0] + kind.verbatim + (slot not in call.words) / 2 - named, slot, found[1]))
    if not options:
        return None
    _, slot, words = min(options)
    return with_words(call, slot, words, intent.slots[slot])


def answered(ask: Ask, kind: SlotType, tokens: Sequence[Token]) -> Call | None:
    assert ask.call is not None
    if ask.choices:
        words = _chosen(ask.choices, tokens)
    elif kind is SLOT_TYPES["text"]:
        meant = [n for n, token in enumerate(tokens) if token.word not in COURTESY | {"hey"}]
        words = written(tokens[meant[0] : meant[-1] + 1]) if meant else None
    else:
        correction = as_correction(tokens)
        found = _read(Sentence(correction.tokens if correction else tokens), kind)
        words = found[1] if found else None
    return with_words(ask.call, ask.slot, words, kind) if words else None


def with_words(call: Call, slot: str, words: str, kind: SlotType) -> Call:
    if slot in call.words and not kind.verbatim:
        words = call.words[slot] + AMENDMENT + words
    return Call(call.intent, {**call.words, slot: words})


def _read(sentence: Sentence, kind: SlotType) -> tuple[float, str] | None:
    nouns = "" if kind is SLOT_TYPES["text"] else _NOUNS
    template = compile_template(f"[it is|make it|say] {{it:value}} {nouns}")
    match = sentence.match(template, {"it": kind})
    return (match.cost, match.words["value"]) if match and match.cost < UNKNOWN_COST else None


def _may_replace(slot: str, kind: SlotType, call: Call, correction: Correction) -> bool:
    """Anything at all could be text, so it takes a firm correction and a few plain words."""
    words = [token.word for token in correction.tokens]
    if words[-1] in ("list", "timer", "alarm", "one"):
        return kind is SLOT_TYPES["name"]
    plain = _NOT_A_VALUE.isdisjoint(words) and not {"i", "you", "that", "it"} & set(words)
    return (
        correction.firm
        and slot in call.words
        and plain
        and len(words) <= _MAX_CORRECTED_TEXT
        and kind is not SLOT_TYPES["name"]
    )


def _chosen(choices: Sequence[str], tokens: Sequence[Token]) -> str | None:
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
