"""All the skills together: calls their handlers and actions, and offers their intents as tools."""

import inspect
import json
import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any, TypeVar

from heedful.clock import Clock
from heedful.config.settings import Settings
from heedful.languages import current, say
from heedful.languages.values import AMENDMENT, Duration, SlotType
from heedful.media.jukebox import Jukebox
from heedful.replies.fallback import Tool
from heedful.replies.phrasing import joined, listing, sentence
from heedful.replies.plan import Action, ActionInDoubt, Ask, Call, Plan, Result, Step
from heedful.replies.quoting import note_quoted
from heedful.replies.repertoire.isolation import Hung, isolated
from heedful.replies.repertoire.loading import load_skills
from heedful.replies.repertoire.router import Router
from heedful.replies.skill import Answer, Context, Intent, Skill
from heedful.replies.skills import built_in, set_up
from heedful.replies.skills.commands import command_skill
from heedful.replies.skills.routines import own_routines
from heedful.store.database import StoreError
from heedful.store.store import Store

T = TypeVar("T")
CANNOT = say("talk.cannot")

log = logging.getLogger(__name__)


class Repertoire:
    def __init__(
        self, settings: Settings, store: Store, clock: Clock, jukebox: Jukebox | None = None
    ) -> None:
        self._guests = load_skills(settings.skills.folders)
        skills = [
            command_skill(settings.commands),
            own_routines(settings.routines, settings.language),
            *self._guests,
            *set_up(settings),
            *built_in(current().code),
        ]
        _warn_of_clashes(skills)
        self.context = Context(store, clock, settings, skills, jukebox=jukebox)
        self.router = Router(skills)
        self.actions: dict[str, Action] = {
            name: partial(self._perform, skill, performer)
            for skill in skills
            for name, performer in skill.actions.items()
        }

    def slot_type(self, call: Call, slot: str) -> SlotType:
        intent = self.router.intents.get(call.intent)
        return intent.slots[slot] if intent and slot in intent.slots else current().slot_types["text"]

    def plan(
        self, call: Call, text: str = "", addressed: bool = True, may_look_up: bool = False
    ) -> Plan | None:
        """None if the intent does not want it after all."""
        intent = self.router.intents.get(call.intent)
        if intent is None:
            return None
        values = {slot: self.slot_type(call, slot).value(words) for slot, words in call.words.items()}
        values = {slot: value for slot, value in values.items() if value is not None}
        # What is unused or unsure is owned up to once, and not again when a question has been answered.
        clean = Call(call.intent, {slot: call.words[slot] for slot in values}, call.text or text)
        for slot, question in intent.asks.items():
            if slot not in values:
                return _owning_up(Plan(ask=Ask(question, slot, call=clean), call=clean), call)
        context = replace(
            self.context,
            text=clean.text if intent.skill.built_in else text or call.text,
            addressed=addressed,
            may_look_up=may_look_up,
        )
        try:
            answer = self._run(intent.skill, partial(intent.handler, context, **values))
            return None if answer is None else _owning_up(_as_plan(answer, clean), call)
        except StoreError:
            raise
        except Exception:
            log.exception("the intent %s failed", intent.name)
            return Plan(say=say("talk.skill_broken", skill=intent.skill.name.replace("_", " ")))

    def plan_or_refuse(self, call: Call) -> Plan:
        """For a call that is being carried out."""
        return self.begun(self.plan(call) or Plan(say=say("talk.cannot")))

    def begun(self, plan: Plan) -> Plan:
        if plan.looks_up and plan.call:
            found = self.plan(plan.call, may_look_up=True) or Plan(say=say("talk.cannot"))
            plan = replace(found, say=joined(plan.say, found.say), steps=(*found.steps, *plan.steps))
        intent = self.router.intents.get(plan.call.intent) if plan.call else None
        if intent and intent.skill.quotes:
            note_quoted(
                self.context.store.memory,
                joined(plan.say, plan.ask.text if plan.ask else "", *(step.summary for step in plan.steps)),
            )
        for key, value in plan.remember.items():
            self.context.recent.put(key, value)
        return plan

    def tools(self) -> list[Tool]:
        return [self._tool(intent) for intent in self.router.intents.values() if intent.description]

    def _tool(self, intent: Intent) -> Tool:
        slots = [name for name in inspect.signature(intent.handler).parameters if name in intent.slots]

        def plan(arguments: Mapping[str, Any]) -> Plan:
            given = {slot: arguments.get(slot) for slot in slots}
            words = {slot: _tool_words(value) for slot, value in given.items() if value not in (None, "", [])}
            for slot, said in list(words.items()):
                # A model's bare 300 may be seconds as well as minutes, so the user is asked.
                if isinstance(length := intent.slots[slot].value(said), Duration) and not length.unit_s:
                    del words[slot]
                    if slot not in intent.asks:
                        return Plan(say=say("talk.cannot"))
            return self.plan_or_refuse(Call(intent.name, words))

        properties = {slot: {"type": "string", "description": intent.slots[slot].example} for slot in slots}
        schema = {"type": "object", "properties": properties, "required": list(intent.asks)}
        return Tool(intent.name, intent.description, schema, plan)

    def _perform(
        self, skill: Skill, performer: Callable[[Context, Step], Result | str | None], step: Step
    ) -> Result:
        try:
            result = self._run(skill, partial(performer, self.context, step))
        except Hung as error:
            log.error("%s", error)
            raise ActionInDoubt(say("steps.took_too_long", step=step.summary)) from error
        if not isinstance(result, Result):
            result = Result(say("talk.done") if result is None else str(result))
        if skill.quotes:
            note_quoted(self.context.store.memory, result.say)
        return result

    def _run(self, skill: Skill, function: Callable[[], T]) -> T:
        if skill in self._guests:
            return isolated(skill.name, self.context.settings.skills.timeout_s, function)
        return function()


def _warn_of_clashes(skills: Sequence[Skill]) -> None:
    """Stored calls and steps go by name, so of two with one name only the later is ever used."""
    names = Counter(name for skill in skills for name in (*(i.name for i in skill.intents), *skill.actions))
    if clashes := [name for name, count in names.items() if count > 1]:
        log.warning("two skills both have %s; rename yours, or it is not used", ", ".join(clashes))


def _tool_words(value: Any) -> str:
    return (", ".join(map(str, value)) if isinstance(value, list) else str(value)).replace(AMENDMENT, " ")


def _owning_up(plan: Plan, call: Call) -> Plan:
    """Says which words were not used, and asks first if the reading is in doubt."""
    if call.unused:
        words = listing([say("talk.quoted", words=stretch) for stretch in call.unused], "or")
        plan = replace(plan, say=joined(say("talk.unused", words=words), plan.say))
    if (call.unsure or plan.unsure) and plan.steps and plan.call:
        first, *others = plan.steps
        steps = current().phrasing.steps([step.summary for step in plan.steps])
        first = replace(first, question=first.question or sentence(say("confirm.these", steps=steps)))
        plan = replace(plan, steps=(first, *others), call=replace(plan.call, unsure=True))
    return plan


def _as_plan(answer: Answer, call: Call) -> Plan:
    match answer:
        case str():
            plan = Plan(say=answer)
        case Step():
            plan = Plan((answer,))
        case Ask():
            plan = Plan(ask=answer)
        case Plan():
            plan = answer
        case _:
            raise TypeError(f"an intent must return text, a Step, an Ask, a Plan or None, not {type(answer)}")
    json.dumps(asdict(plan))  # fail here, as the skill's fault, if it cannot be stored
    ask = plan.ask and replace(plan.ask, call=plan.ask.call or call)
    return replace(plan, say=str(plan.say), ask=ask, call=plan.call or call)
