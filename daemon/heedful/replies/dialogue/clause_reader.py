"""Reads one request: by the templates, then with its context spelt out, then by the learned reader."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from heedful.languages import current, mentions
from heedful.languages.costs import UNKNOWN_COST
from heedful.languages.tokens import Token, written
from heedful.languages.values import AMENDMENT
from heedful.replies.dialogue import second_thoughts
from heedful.replies.plan import Call
from heedful.replies.reading import Reading
from heedful.replies.repertoire import learned
from heedful.replies.repertoire.repertoire import Repertoire
from heedful.replies.repertoire.router import Candidate
from heedful.replies.repertoire.splitting import hides_request


class ClauseReader:
    def __init__(self, repertoire: Repertoire) -> None:
        self._repertoire = repertoire
        self._router = repertoire.router
        self._context = repertoire.context

    def read(self, text: str, tokens: Sequence[Token], addressed: bool, last: Call | None) -> Reading:
        """`last` is the request before, which "it" may refer to."""
        if call := second_thoughts.amended_call(tokens, self._router):
            call = replace(call, text=text)
            return Reading(text, "templates", self._repertoire.plan(call), call)
        if not addressed:
            return self._overheard(text, tokens)
        return (
            self._about_the_subject(text, tokens, last)
            or self._first_taker(text, self._exact(tokens, True))
            or self._first_taker(text, self._reworded(tokens))
            or self._first_taker(text, self._doubtful(tokens), tokens)
            or Reading(text)
        )

    def read_plain(self, text: str, tokens: Sequence[Token]) -> Reading:
        """For a voice that may not be talking to the speaker at all."""
        sure = (each for each in self._exact(tokens, False) if each.sure and not each.unsure)
        return self._first_taker(text, sure, addressed=False) or Reading(text)

    def _overheard(self, text: str, tokens: Sequence[Token]) -> Reading:
        """With no wake word, the learned reader may answer a question, but changes nothing."""
        found = self._first_taker(text, self._exact(tokens, False), addressed=False)
        if not found and mentions([token.word for token in tokens], self._router.keywords):
            asking = (each for each in self._router.learned(tokens)[:1] if each.intent.manner == "question")
            found = self._first_taker(
                text, (each for each in asking if _is_firm(each, tokens)), addressed=False
            )
        return found or Reading(text)

    def _exact(self, tokens: Sequence[Token], addressed: bool) -> Iterator[Candidate]:
        words = [token.word for token in tokens]
        for_a_person = not addressed and current().clauses.is_for_a_person(words)
        # Anything could be a song's name, so "play back my notes" goes to the notes first.
        others = list(self._router.keywords)
        found = self._router.candidates(tokens, addressed)

        def comes_last(each: Candidate) -> bool:
            return each.intent.name == "media_play" and each.dictated_over(others)

        if any(map(comes_last, found)) and learned.likeliest(tokens)[0] != "list.query":
            found = [each for each in found if each.intent.name != "list_read"]  # "play my party list"
        for fitting in sorted(found, key=comes_last):
            candidate = learned.of_likeliest_sort(fitting, tokens, self._router.intents)
            if candidate.match.cost >= UNKNOWN_COST or (for_a_person and not candidate.is_on_topic(words)):
                continue
            if not learned.overrules(candidate, tokens):
                hides = candidate.intent.skill.built_in and hides_request(candidate, tokens, self._router)
                yield replace(candidate, unsure=hides)

    def _reworded(self, tokens: Sequence[Token]) -> Iterator[Candidate]:
        """With a timer's name made plain, or without the remarks around the request."""
        language, store, router = current(), self._context.store, self._router
        timers = [entry.label for entry in store.schedule.all("timer")]
        if named := language.rewording.with_noun(tokens, timers, router.intents["timer_left"].skill.subject):
            yield from (replace(each, reader="context") for each in router.candidates(named) if each.sure)
        yield from (each for each in self._among_remarks(tokens, loosely=False) if each.sure)

    def _doubtful(self, tokens: Sequence[Token]) -> Iterator[Candidate]:
        router = self._router
        yield from router.gists(tokens)
        found = router.learned(tokens)
        if current().clauses.has_remarks(tokens):
            found = [each for each in found if not (each.unused and _destroys_unnamed(each))]
        if found and not (found[0].unused or found[0].unsure):
            yield found[0]
        yield from (guess for guess in router.guesses(tokens) if not (guess.unsure and found))
        yield from self._among_remarks(tokens, loosely=True)
        for candidate in found:
            yield replace(candidate, unsure=candidate.unsure or hides_request(candidate, tokens, router))

    def _among_remarks(self, tokens: Sequence[Token], loosely: bool) -> Iterator[Candidate]:
        language, lists, router = current(), self._context.store.lists, self._router
        if not language.clauses.has_remarks(tokens):
            return
        items = (item.text.casefold() for name in lists.names() for item in lists.items(name))
        things = set(map(language.spelling.singular, items))
        for clause in language.rewording.clauses(tokens, router.subjects, things):
            found = [*self._exact(clause, True), *router.gists(clause)]
            found += [each for each in router.learned(clause)[:1] if loosely and _is_firm(each, clause)]
            for candidate in found:
                vague = candidate.intent.skill.name == "talk" or _destroys_unnamed(candidate)
                if not vague and not candidate.dictated_over(router.subjects):
                    yield candidate

    def _first_taker(
        self,
        text: str,
        candidates: Iterable[Candidate],
        doubted: Sequence[Token] = (),
        addressed: bool = True,
    ) -> Reading | None:
        """A reading of `doubted` words waits for the fallbacks, unless much bears it out."""
        for candidate in candidates:
            call = replace(candidate.call, text=text)
            if plan := self._repertoire.plan(call, text, addressed):
                return Reading(
                    text,
                    candidate.reader,
                    plan,
                    call,
                    plan.tentative or (bool(doubted) and not _is_firm(candidate, doubted)),
                )
        return None

    def _about_the_subject(self, text: str, tokens: Sequence[Token], last: Call | None) -> Reading | None:
        """ "Pause it", just after a request about the pasta timer."""
        intent = last and self._router.intents.get(last.intent)
        if not (last and intent and intent.skill.subject):
            return None
        found, says = self._router.candidates(tokens), self._context.says
        sure = next((candidate for candidate in found if candidate.sure), None)
        likeliest = (each.intent.name for each in found if each.match.cost <= found[0].match.cost)
        if "talk_dismiss" in likeliest:  # "forget it"
            return None
        playing = self._context.jukebox and self._context.jukebox.player.playing
        if playing and says("bare_stop", text):  # a bare "pause" is for what can be heard
            return None
        if sure and sure.intent.skill.name == "talk":
            # "Cancel that" is about the last action, and so is "delete it" after something was dictated.
            dictated = any(intent.slots[slot].name == "text" for slot in last.words if slot in intent.slots)
            if dictated or says("that", text) or not (intent.name == "timer_pause" or says("it", text)):
                return None
        elif sure and (sure.intent.skill is not intent.skill or "name" in sure.match.words):
            return None
        name = last.words.get("new" if intent.name == "timer_rename" else "name", "")
        if (
            not name
            and intent.name == "timer_start"
            and AMENDMENT not in last.words.get("duration", AMENDMENT)
        ):
            name = last.words["duration"]
        wording = current().rewording.with_subject(tokens, f"{name} {intent.skill.subject}")
        best = self._router.best(wording) if wording else None
        if not (wording and best and best.intent.skill.subject) or best.dictated_over(self._router.subjects):
            return None
        reading = self._first_taker(written(wording), [replace(best, reader="context")])
        return reading and replace(reading, text=text)


def _is_firm(candidate: Candidate, tokens: Sequence[Token]) -> bool:
    if candidate.unsure or candidate.unused:
        return False
    timed = any(candidate.intent.slots[slot].name in ("when", "duration") for slot in candidate.match.words)
    named = candidate.intent.skill.built_in and candidate.is_on_topic([token.word for token in tokens])
    return (timed and candidate.intent.manner == "command") or (
        named and bool(candidate.intent.skill.subject)
    )


def _destroys_unnamed(candidate: Candidate) -> bool:
    """Among remarks, what destroys must name its object: "that film was long, shut down" does not."""
    return candidate.intent.manner == "careful" and not candidate.intent.skill.subject
