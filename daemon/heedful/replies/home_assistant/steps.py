"""Turns a matched sentence into the steps of a plan."""

import json
from collections.abc import Sequence
from dataclasses import astuple

from heedful.config.integrations import HomeAssistantSettings
from heedful.languages import current, say
from heedful.replies.home_assistant.client import Entity, Reading
from heedful.replies.home_assistant.effects import (
    SWITCHING,
    Effect,
    confined_to,
    effect_of,
    guards_the_house,
    listed,
    needs_consent,
)
from heedful.replies.phrasing import listing, sentence
from heedful.replies.plan import Step

SEND_SENTENCE = "home.sentence"
CALL_SERVICE = "home.service"

_MAX_NAMED = 5
_SETTLED_STATES = ("locked", "closed", "on", "off")


def named(entities: Sequence[Entity]) -> str:
    names = [current().house.device_name(entity.name, entity.domain) for entity in entities]
    if len(names) > _MAX_NAMED:
        names[_MAX_NAMED - 1 :] = [say("home.others", count=len(names) - _MAX_NAMED + 1)]
    return listing(names)


def stating(entities: Sequence[Entity], state: str, still: bool = False) -> str:
    key = f"home.{'still' if still else 'state'}_{state}"
    words = say(key) if key in current().replies.sentences else state
    return sentence(say("home.state", devices=named(entities), state=words, count=len(entities)))


def fingerprint(reading: Reading) -> str:
    return json.dumps(astuple(reading))


def steps_for(
    text: str, reading: Reading, entities: Sequence[Entity], settings: HomeAssistantSettings
) -> list[Step]:
    if reading.intent not in SWITCHING:
        return [
            _sentence_step(text, reading, entities, _is_unknown_or_listed(text, reading, entities, settings))
        ]
    groups: dict[str, tuple[Effect, list[Entity]]] = {}
    asked: set[str] = set()
    for entity in entities:
        if (effect := effect_of(reading, entity)) is None:
            ask = any(needs_consent(None, other, settings) for other in entities)
            return [_sentence_step(text, reading, entities, ask)]
        groups.setdefault(effect.service, (effect, []))[1].append(entity)
        if needs_consent(effect, entity, settings):
            asked.add(effect.service)
    if asked or any(map(guards_the_house, entities)):
        return [
            _service_step(effect, members, effect.service in asked) for effect, members in groups.values()
        ]
    return [_sentence_step(text, reading, entities, ask=False)]


def _is_unknown_or_listed(
    text: str, reading: Reading, entities: Sequence[Entity], settings: HomeAssistantSettings
) -> bool:
    if any(listed(entity.id, settings.confirm) for entity in entities):
        return True
    if confined_to(reading.intent):
        return False
    # A sentence trigger, or an intent of the owner's making: nothing shows what it does.
    names = (reading.intent,) if reading.intent else (reading.template, text)
    return any(map(guards_the_house, entities)) or not any(listed(name, settings.safe) for name in names)


def _sentence_step(text: str, reading: Reading, entities: Sequence[Entity], ask: bool) -> Step:
    words = text.strip(" .!?。！？")
    return Step(
        SEND_SENTENCE,
        say("home.tell", words=words),
        ",".join(entity.id for entity in entities) or words,
        {"text": text, "reading": fingerprint(reading)},
        question=say("home.tell_question", words=words) if ask else "",
    )


def _service_step(effect: Effect, entities: Sequence[Entity], ask: bool) -> Step:
    summary = say(f"home.{effect.verb}", devices=named(entities), **effect.data)
    ids = [entity.id for entity in entities]
    state = entities[0].state
    unchanged = state in _SETTLED_STATES and all(entity.state == state for entity in entities)
    return Step(
        CALL_SERVICE,
        summary,
        ",".join(ids),
        {"service": effect.service, "entities": ids, "data": dict(effect.data), "reaches": effect.reaches},
        question=sentence(say("confirm.these", steps=summary)) if ask else "",
        unchanged=stating(entities, state, still=True) if unchanged else "",
    )
