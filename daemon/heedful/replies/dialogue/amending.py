"""Words that complete or correct an earlier request: "ten minutes", "no, fifteen", "I meant tomorrow"."""

from collections.abc import Sequence

from heedful.languages import current, tokenise
from heedful.languages.costs import MISHEARD_COST, UNKNOWN_COST
from heedful.languages.language import Correction
from heedful.languages.tokens import Token, exactly
from heedful.languages.values import AMENDMENT, SlotType
from heedful.replies.matching.matcher import Sentence
from heedful.replies.matching.templates import compile_template
from heedful.replies.plan import Ask, Call
from heedful.replies.repertoire.router import Router
from heedful.replies.skill import Intent

__all__ = [
    "Correction",
    "answered",
    "as_correction",
    "continued",
    "corrected",
    "inner_corrections",
    "with_words",
]


def as_correction(tokens: Sequence[Token]) -> Correction | None:
    return current().corrections.as_correction(tokens)


def inner_corrections(tokens: Sequence[Token]) -> list[int]:
    return current().corrections.inner_corrections(tokens)


def corrected(call: Call, intent: Intent, correction: Correction) -> Call | None:
    """The call with one slot amended: the slot that the new words suit best, a filled one for choice."""
    sentence, options, grammar = Sentence(correction.tokens), [], current().corrections
    for slot, kind in intent.slots.items():
        if kind.verbatim and not grammar.may_replace(kind.name, slot in call.words, correction):
            continue
        if found := _read(sentence, kind):
            named = kind.name == "name" and grammar.names_a_thing(sentence.words)
            options.append((found[0] + kind.verbatim + (slot not in call.words) / 2 - named, slot, found[1]))
    if not options:
        return None
    _, slot, words = min(options)
    return with_words(call, slot, words, intent.slots[slot])


def answered(ask: Ask, kind: SlotType, tokens: Sequence[Token]) -> Call | None:
    assert ask.call is not None
    language, said = current(), [token.word for token in tokens]
    if ask.choices:
        words = language.corrections.chosen(ask.choices, tokens)
        if words is None and not kind.verbatim and (found := _read(Sentence(tokens), kind)):
            words = found[1]
    elif kind.name in ("text", "choice"):
        meant = [at for at in range(len(said)) if language.leeway.role(said, at, False) != "courtesy"]
        words = exactly(tokens[meant[0] : meant[-1] + 1]) if meant else None
    else:
        correction = as_correction(tokens)
        found = _read(Sentence(correction.tokens if correction else tokens), kind)
        words = found[1] if found else None
    return with_words(ask.call, ask.slot, words, kind) if words else None


def continued(router: Router, first: str, more: str) -> str | None:
    """The two as one request, if `more` is no request by itself and only adds to the values of `first`."""
    language, whole = current(), f"{first.rstrip(' .!?')} {more}"
    tokens, added = tokenise(whole), tokenise(more)
    before, after = router.best(tokenise(first)), router.best(tokens)
    if not (added and before and after and before.intent is after.intent):
        return None
    if (alone := router.best(added)) and alone.match.cost < MISHEARD_COST:
        return None
    words = [token.word for token in tokens]
    new = range(len(tokens) - len(added), len(tokens))
    if after.match.filled.isdisjoint(new) or after.match.words == before.match.words:
        return None
    # Anything could go on from dictation, so only digits do.
    runs_on = before.open_ended and after.match.last_slot == before.match.last_slot
    return (
        None if runs_on and not all(language.clauses.ends_in_number(words[: at + 1]) for at in new) else whole
    )


def with_words(call: Call, slot: str, words: str, kind: SlotType) -> Call:
    if slot in call.words and not kind.verbatim:
        words = call.words[slot] + AMENDMENT + words
    return Call(call.intent, {**call.words, slot: words}, call.text)


def _read(sentence: Sentence, kind: SlotType) -> tuple[float, str] | None:
    template = compile_template(current().requests.value_alone["text" if kind.name == "text" else "other"])
    match = sentence.match(template, {"it": kind})
    return (match.cost, match.words["value"]) if match and match.cost < UNKNOWN_COST else None
