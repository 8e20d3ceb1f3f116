"""What the recogniser and the core ask of words before they become a request: are they whole, and likely?"""

from collections.abc import Sequence

from heedful.conversation.exchange import Fit, Strain
from heedful.languages import current, tokenise
from heedful.languages.costs import MISHEARD_COST
from heedful.languages.tokens import Token
from heedful.replies.repertoire import learned
from heedful.replies.repertoire.candidate import Candidate
from heedful.replies.repertoire.labels import INTENTS
from heedful.replies.repertoire.router import Router
from heedful.replies.repertoire.splitting import split
from heedful.replies.skill import Skill

_MISSING_STRAIN = 1.5  # for each detail that would have to be asked for
_LOOSE_STRAIN = 1.5


def strain(router: Router, text: str) -> Strain:
    tokens = tokenise(text)
    best = router.best(tokens)
    found = [best] if best else [candidate for candidate, _ in router.parts(tokens)]
    if not found:
        return Strain(_LOOSE_STRAIN) if _may_be_read(router, tokens, learned.SURE) else Strain()
    missing = sum(each.missing for each in found)
    return Strain(
        sum(each.match.cost for each in found) + _MISSING_STRAIN * missing,
        any(each.intent.manner == "careful" for each in found),
    )


def fit(router: Router, text: str) -> Fit:
    tokens, grammar = tokenise(text), current().clauses
    if not tokens:
        return "none"
    words, best = [token.word for token in tokens], router.best(tokens)
    if grammar.breaks_off(words, bool(best and best.intent.manner == "question" and "?" in text)):
        return "unfinished"
    if best is None:
        if grammar.is_bare_opening(words):
            return "unfinished"
        if not (parts := router.parts(tokens)):
            readable = (_may_be_read(router, clause, learned.LIKELY) for clause in split(tokens, router))
            return "open" if any(readable) else "none"
        best = parts[-1][0]
    if best.missing or (grammar.ends_in_number(words) and best.ends_in("duration")):  # "a timer for ten"
        return "unfinished"
    if (
        grammar.may_break_off(words)
        and (less := router.best(tokens[:-1]))
        and less.match.cost < best.match.cost
    ):
        return "unfinished"  # it matched only by passing over that word: "how long is left on"
    return "open" if best.open_ended or _may_go_on(best, words) else "complete"


def is_whole_for(skill: Skill | None, router: Router, tokens: Sequence[Token]) -> bool:
    """Once a skill is reading pages, its "next" is a whole request, as it is not out of context."""
    if skill is None or current().clauses.breaks_off([token.word for token in tokens]):
        return False
    close = (each for each in router.candidates(tokens) if each.match.cost < MISHEARD_COST)
    return any(each.intent.skill is skill and not each.match.words for each in close)


def _may_be_read(router: Router, tokens: Sequence[Token], least_chance: float) -> bool:
    if router.candidates(tokens) or router.gists(tokens):
        return True
    label, chance = learned.likeliest(tokens) if 1 < len(tokens) <= learned.MAX_WORDS else ("", 0.0)
    return label in INTENTS and chance >= least_chance


def _may_go_on(best: Candidate, words: Sequence[str]) -> bool:
    """A request as it stands, but more often the start of one: "what time", "what is twelve", "list"."""
    grammar = current().clauses
    if len(words) - max(current().leeway.starts(words)) < 2:
        return best.match.cost > 0.1
    asks_of_a_day = best.ends_in("when") and best.intent.manner == "question"
    return grammar.may_go_on(words) or (asks_of_a_day and grammar.ends_in_number(words))
