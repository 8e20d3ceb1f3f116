"""Carries out stored steps. A failure before the command leaves is a failure; after, it is a doubt."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from heedful.config.settings import Settings
from heedful.languages import say
from heedful.network import Link
from heedful.replies.home_assistant.client import Entity, Refused, Session, Unavailable
from heedful.replies.home_assistant.steps import CALL_SERVICE, SEND_SENTENCE, fingerprint, stating
from heedful.replies.phrasing import listing, sentence
from heedful.replies.plan import Action, ActionFailed, ActionInDoubt, Result, Step

log = logging.getLogger(__name__)

_ON_THE_WAY = {"locked": "locking", "unlocked": "unlocking", "open": "opening", "closed": "closing"}


class HomeActions:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def by_name(self) -> dict[str, Action]:
        return {SEND_SENTENCE: self.send_sentence, CALL_SERVICE: self.call_service}

    def send_sentence(self, step: Step) -> Result:
        text = step.arguments["text"]
        with self._session() as session:
            # A question may have waited, and the same words may by now mean something else.
            if fingerprint(session.dry_run([text])[0]) != step.arguments["reading"]:
                raise ActionFailed(say("home.changed"))
            with _in_doubt_if_lost(step):
                response = session.process(text)
        if response.error:
            raise ActionFailed(sentence(response.speech or say("home.could_not_do_that")))
        if response.failed:
            raise ActionFailed(say("home.failed_for", devices=listing(response.failed)))
        return Result(sentence(response.speech or say("talk.done")))

    def call_service(self, step: Step) -> Result:
        ids = step.arguments["entities"]
        with self._session() as session:
            # Home Assistant passes over an unavailable entity and reports success.
            if away := [entity for entity in session.entities(ids) if entity.state == "unavailable"]:
                raise ActionFailed(stating(away, "unavailable"))
            with _in_doubt_if_lost(step):
                try:
                    session.call_service(step.arguments["service"], ids, step.arguments["data"])
                except Refused as error:
                    log.warning("Home Assistant, %s: %s", step.arguments["service"], error)
                    raise ActionFailed(say("home.could_not", step=step.summary)) from None
            try:
                entities = session.entities(ids)
            except Unavailable:
                entities = []
        return Result(_report(step, entities))

    @contextmanager
    def _session(self) -> Iterator[Session]:
        try:
            with Link(self._settings.home_assistant.timeout_s) as link:
                yield Session(self._settings, link)
        except Unavailable as error:
            log.warning("Home Assistant %s: %s", self._settings.home_assistant.address(), error)
            raise ActionFailed(error.spoken) from None


@contextmanager
def _in_doubt_if_lost(step: Step) -> Iterator[None]:
    try:
        yield
    except Unavailable as error:
        log.warning("Home Assistant did not confirm %s: %s", step.action, error)
        raise ActionInDoubt(say("home.unconfirmed")) from None


def _report(step: Step, entities: Sequence[Entity]) -> str:
    """Claims only what the entities' states show."""
    if jammed := [entity for entity in entities if entity.state == "jammed"]:
        raise ActionFailed(stating(jammed, "jammed"))
    wanted = step.arguments["reaches"]
    states = {entity.state for entity in entities}
    if states in ({wanted}, {_ON_THE_WAY.get(wanted)}):
        return stating(entities, entities[0].state)
    return say("home.asked", step=step.summary)
