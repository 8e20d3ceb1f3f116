"""What the recogniser and the core ask of words before they become a request: are they whole, and likely?"""

from collections.abc import Sequence

from heedful.conversation.exchange import Fit, Strain
from heedful.replies.matching.numbers import is_numeral
from heedful.replies.matching.tokens import Token, tokenise
from heedful.replies.matching.vocabulary import DANGLING, LEAD_INS, OPENERS, SOFT, word_set
from heedful.replies.repertoire.router import Candidate, Router

_MISSING_STRAIN = 1.5  # for each detail that would have to be asked for
_LOOSE_STRAIN = 1.5
_VERBS = word_set("is are do does can was will left else")
_MAY_DANGLE = word_set("on as some")
_BARE = OPENERS | SOFT | LEAD_INS


def strain(router: Router, text: str) -> Strain:
    tokens = tokenise(text)
    best = router.best(tokens)
    found = [best] if best else [candidate for candidate, _ in router.parts(tokens)]
    if not found:
        return Strain(_LOOSE_STRAIN) if router.candidates(tokens) or router.gists(tokens) else Strain()
    missing = sum(each.missing for each in found)
    return Strain(
        sum(each.match.cost for each in found) + _MISSING_STRAIN * missing,
        any(each.intent.manner == "careful" for each in found),
    )


def fit(router: Router, text: str) -> Fit:
    tokens = tokenise(text)
    if not tokens:
        return "none"
    found = router.candidates(tokens)
    best = next((candidate for candidate in found if not candidate.intent.in_context), None)
    last = tokens[-1].word
    if last in DANGLING and not (
        best and best.intent.manner == "question" and last in ("for", "to", "about") and "?" in text
    ):
        return "unfinished"
    if last in OPENERS and not best and _BARE.issuperset(token.word for token in tokens):
        return "unfinished"
    if best is None:
        if parts := router.parts(tokens):
            best = parts[-1][0]
        else:
            return "open" if found or router.gists(tokens) else "none"
    if best.missing:
        return "unfinished"
    if is_numeral(last) and best.ends_in("duration"):
        return "unfinished"  # "a timer for ten"
    if last in _MAY_DANGLE and (shorter := router.best(tokens[:-1])) and shorter.match.cost < best.match.cost:
        return "unfinished"  # it matched only by passing over that word: "how long is left on"
    return "complete" if best.sure and not (best.open_ended or _may_go_on(best, tokens)) else "open"


def _may_go_on(best: Candidate, tokens: Sequence[Token]) -> bool:
    """A request as it stands, but more often the start of one: "what time", "what is twelve", "list"."""
    words = [token.word for token in tokens if token.word not in LEAD_INS]
    if len(words) < 2:
        return best.match.cost > 0.1
    if words[0] in ("what", "which", "how") and len(words) < 4 and _VERBS.isdisjoint(words):
        return True
    return best.ends_in("when") and best.intent.manner == "question" and is_numeral(words[-1])
