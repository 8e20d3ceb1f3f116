"""What a request would do and say, found with nothing changed."""

from collections.abc import Sequence
from contextlib import suppress

from heedful.replies.acting.executor import Executor
from heedful.replies.phrasing import joined
from heedful.replies.plan import ActionFailed, Plan
from heedful.replies.reading import Reading
from heedful.replies.repertoire.repertoire import Repertoire
from heedful.store.database import StoreError

_ONLY_STORE = ("timer", "alarm", "reminder", "list", "note", "volume", "rate", "recipe")
"""The actions that touch nothing but the database, where they can be rolled back."""


class _RollBack(Exception):
    pass


def likely_reply(readings: Sequence[Reading], repertoire: Repertoire, executor: Executor) -> str:
    """Empty if it cannot be known."""
    plan = readings[0].plan if len(readings) == 1 and readings[0].is_firm else None
    if plan is None or plan.move or plan.looks_up:
        return ""
    if plan.steps and executor.needs_asking(plan.steps[0]):
        return joined(plan.say, plan.steps[0].question)
    return joined(plan.say, _results(plan, repertoire) if plan.steps else plan.ask.text if plan.ask else "")


def _results(plan: Plan, repertoire: Repertoire) -> str:
    database, said = repertoire.context.store.database, ""
    intent = repertoire.router.intents.get(plan.call.intent) if plan.call else None
    harmless = all(step.action.partition(".")[0] in _ONLY_STORE for step in plan.steps)
    if intent and intent.skill.built_in and harmless and not database.fault:
        with suppress(_RollBack, StoreError, ActionFailed), database.transaction(durable=False):
            said = joined(*(repertoire.actions[step.action](step).say for step in plan.steps))
            raise _RollBack
    return said
