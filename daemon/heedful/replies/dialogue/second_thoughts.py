"""A speaker who turns round in mid-sentence: what is left once the words that they took back are gone."""

from collections.abc import Sequence
from dataclasses import replace

from heedful.languages import current
from heedful.languages.tokens import Token
from heedful.replies.dialogue import amending
from heedful.replies.plan import Call
from heedful.replies.repertoire.candidate import Candidate
from heedful.replies.repertoire.router import Router
from heedful.replies.repertoire.splitting import is_one_request, split


def requests(tokens: Sequence[Token], router: Router) -> list[list[Token]]:
    """The requests that stand, in order. None does after "..., oh, never mind"."""
    language, whole = current(), router.best(tokens)
    if is_one_request(whole):
        return [list(tokens)]
    if (end := language.corrections.withdrawn_at(tokens)) and _holds_request(tokens[:end], router):
        return []
    for at in amending.inner_corrections(tokens):
        if (correction := amending.as_correction(tokens[at:])) is None:
            continue
        *earlier, last = split(tokens[:at], router)
        new, paused = tokens[at + correction.start :], tokens[at - 1].ends_clause
        first, second = router.best(last), router.best(new)
        if not (first or _opens_request(last)) or (first and first.open_ended and not (paused and second)):
            continue
        if (second or _opens_request(new)) and not (first and _amended(first, tokens[at:], router)):
            if not (first or paused or second):
                continue
            # "Wait, what time is it?" takes nothing back.
            aside = not correction.firm and language.clauses.is_for_the_speaker([token.word for token in new])
            aside = aside and not (first and second and first.intent.skill is second.intent.skill)
            return [*earlier, *[last] * aside, *requests(new, router)]
        if not (first or whole) and (spliced := language.corrections.spliced(last, new)):
            return [*earlier, *split(spliced, router)]
    return split(tokens, router)


def amended_call(tokens: Sequence[Token], router: Router) -> Call | None:
    """For a value that is put right at the end: "remind me at five to call Sam, no, at six"."""
    whole = router.best(tokens)
    for at in amending.inner_corrections(tokens):
        first = router.best(tokens[:at])
        if first is None or (whole and not (whole.dictated and at in whole.match.filled)):
            continue
        if whole and first.open_ended and not tokens[at - 1].ends_clause:
            continue
        call = _amended(first, tokens[at:], router)
        # Dictation mends itself, and knows which of its words were taken back.
        if call and not (whole and first.open_ended and changes_dictation(first.call, call, router)):
            return call
    return None


def changes_dictation(old: Call, new: Call, router: Router) -> bool:
    slots = router.intents[new.intent].slots
    return any(slots[slot].name == "text" for slot in new.words if new.words[slot] != old.words.get(slot))


def _amended(first: Candidate, tokens: Sequence[Token], router: Router) -> Call | None:
    if (correction := amending.as_correction(tokens)) is None:
        return None
    call = amending.corrected(first.call, first.intent, replace(correction, firm=True))
    is_request = router.best(correction.tokens) or _opens_request(correction.tokens)
    return None if call and is_request and changes_dictation(first.call, call, router) else call


def _holds_request(tokens: Sequence[Token], router: Router) -> bool:
    ends = [end for end, _ in current().clauses.joints(tokens)][-3:]
    return _opens_request(tokens) or any(
        router.best(tokens[:end]) for end in (len(tokens), len(tokens) - 1, *ends)
    )


def _opens_request(tokens: Sequence[Token]) -> bool:
    return current().clauses.opens_request([token.word for token in tokens])
