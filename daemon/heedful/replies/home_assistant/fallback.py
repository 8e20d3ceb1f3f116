"""Takes the sentences that Home Assistant's dry run matches, and passes on the rest."""

import logging
import time
from collections.abc import Generator, Sequence

from heedful.config.settings import Settings
from heedful.conversation.exchange import Fit
from heedful.languages import load, say
from heedful.network import Link
from heedful.replies.contract import Cancellation
from heedful.replies.fallback import Query
from heedful.replies.home_assistant.client import Reading, Session, Unavailable
from heedful.replies.home_assistant.effects import QUERIES, SWITCHING, confined_to
from heedful.replies.home_assistant.steps import stating, steps_for
from heedful.replies.phrasing import joined, sentence
from heedful.replies.plan import Plan, Step

log = logging.getLogger(__name__)

NOT_UNDERSTOOD = say("home.no_match")

MAX_CHARS = 300  # matching takes Home Assistant longer with every word
_PATIENCE_S = 3.0  # for words that are probably for the language model, which waits meanwhile
_REST_S = 60.0
_MENDS = 2


class HomeAssistant:
    name = "home_assistant"

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        language = load(settings.language)
        self._house = language.house if language.code == settings.language else None
        self._resting_until = float("-inf")

    def fit(self, text: str) -> Fit:
        return "open" if len(text) <= MAX_CHARS and any(map(str.isalnum, text)) else "none"

    def close(self) -> None:
        """No connection outlives its errand."""

    def answer(self, query: Query, cancellation: Cancellation) -> Generator[str | Plan, None, None]:
        text = self._spelt(query.request.text)
        if query.continuing or self.fit(text) == "none":
            return
        ours = self._is_for_the_house(text, query.request.addressed)
        urgent = ours or not self._settings.llm.url
        began = time.monotonic()
        if not urgent and began < self._resting_until:
            return
        timeout_s = self._settings.home_assistant.timeout_s
        try:
            with Link(timeout_s if urgent else min(timeout_s, _PATIENCE_S)) as link:
                cancellation.on_cancel(link.abort)
                session = Session(self._settings, link)
                commands = self._read(session, text, _MENDS if query.request.addressed else 0)
                plan = self._plan(session, commands) if commands else None
            self._resting_until = float("-inf")
        except Unavailable as error:
            if cancellation.cancelled:
                return
            log.warning("Home Assistant %s: %s", self._settings.home_assistant.address(), error)
            if time.monotonic() - began > _PATIENCE_S / 3:
                self._resting_until = time.monotonic() + _REST_S
            if ours or (urgent and query.request.addressed):
                yield error.spoken
            return
        if cancellation.cancelled:
            return
        if plan:
            yield plan
        elif ours and query.request.addressed:
            yield say("home.no_match")

    def matches(self, text: str) -> bool:
        """Whether the dry run knows these words. Nothing is done."""
        text = self._spelt(text)
        try:
            with Link(min(self._settings.home_assistant.timeout_s, _PATIENCE_S)) as link:
                return self.fit(text) != "none" and bool(
                    self._read(Session(self._settings, link), text, _MENDS)
                )
        except Unavailable as error:
            log.warning("Home Assistant %s: %s", self._settings.home_assistant.address(), error)
            return False

    def _is_for_the_house(self, text: str, mend: bool) -> bool:
        """Even if misheard, since a language model would pretend to have done it."""
        if not (house := self._house):
            return False
        return house.is_for_the_house(text) or (mend and house.is_for_the_house(house.mended(text)))

    def _spelt(self, text: str) -> str:
        """One spelling for one command, so that it is known as done when the user adds to the sentence."""
        text = " ".join(text.split())
        return self._house.spelt(text) if self._house else text

    def _read(self, session: Session, text: str, mends: int) -> list[tuple[str, Reading]]:
        """The commands in the text, each with what it would do; none unless all of them match."""
        short = (self._house and self._house.bare(text)) or text
        readings = session.dry_run(list(dict.fromkeys([text, short])))
        if _is_usable(readings[0]) and readings[0] != readings[-1]:
            return [(text, readings[0])]
        if _is_usable(readings[-1]):
            return [(short, readings[-1])]
        if self._house and (sentences := self._house.parts(short)):
            readings = session.dry_run(sentences)
            if all(map(_is_usable, readings)):
                return list(zip(sentences, readings, strict=True))
        mended = self._house.mended(text) if self._house and mends else text
        return self._read(session, mended, mends - 1) if mended != text else []

    def _plan(self, session: Session, commands: Sequence[tuple[str, Reading]]) -> Plan:
        said = ""
        steps: list[Step] = []
        for text, reading in commands:
            if reading.intent in QUERIES:
                said = joined(said, sentence(session.process(text).speech or say("home.no_answer")))
                continue
            entities = session.entities(_targets(reading))
            if entities and all(entity.state == "unavailable" for entity in entities):
                said = joined(said, stating(entities, "unavailable"))
            else:
                steps += steps_for(text, reading, entities, self._settings.home_assistant)
        return Plan(tuple(steps), said)


def _targets(reading: Reading) -> list[str]:
    """The dry run lists everything in a named room, even for an intent that works one kind of device."""
    domains = confined_to(reading.intent)
    return [target for target in reading.targets if not domains or target.partition(".")[0] in domains]


def _is_usable(reading: Reading) -> bool:
    if not reading.matched:
        return False
    if reading.intent in QUERIES:
        return True
    # Timers and small talk are the speaker's own business.
    if reading.built_in and ("Timer" in reading.intent or reading.intent in ("HassNevermind", "HassRespond")):
        return False
    # With no target for this reading, Home Assistant would go on to another that we have not seen.
    if reading.intent in SWITCHING or (reading.targets and confined_to(reading.intent)):
        return bool(_targets(reading))
    return True
