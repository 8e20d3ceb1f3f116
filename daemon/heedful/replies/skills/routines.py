"""Routines: a phrase that stands for a row of ordinary requests."""

from functools import lru_cache

from heedful.config.routines import Routine
from heedful.errors import ConfigError
from heedful.languages import say
from heedful.replies.matching.templates import TemplateError
from heedful.replies.skill import Answer, Context, Plan, Skill

skill = Skill.from_language("routine")


@skill.intent()
def morning(context: Context) -> Answer:
    weather = [say("routine.ask_weather")] if _has_weather(context) else []
    requests = (say("routine.ask_date"), *weather, say("routine.ask_today"))
    return Plan(say=say("routine.good_morning"), requests=requests) if context.addressed else None


@skill.intent()
def night(context: Context) -> Answer:
    requests = (say("routine.ask_tomorrow"),)
    return Plan(say=say("routine.good_night"), requests=requests) if context.addressed else None


def _has_weather(context: Context) -> bool:
    return context.settings.weather.uses_open_meteo or bool(context.settings.weather.entity)


def plan_of(routine: Routine) -> Plan:
    return Plan(say=routine.say or ("" if routine.requests else say("talk.okay")), requests=routine.requests)


@lru_cache(maxsize=4)
def own_routines(routines: tuple[Routine, ...], language: str = "") -> Skill:
    own = Skill("own_routine")
    for number, routine in enumerate(routines, 1):
        try:
            if routine.language in ("", language):
                _add(own, routine)
        except TemplateError as error:
            raise ConfigError(f"routines[{number}].phrases: {error}") from error
    return own


def _add(own: Skill, routine: Routine) -> None:
    @own.intent(*routine.phrases, manner="careful")
    def run(context: Context) -> Answer:
        return plan_of(routine)

    if own.intents[-1].slots:
        raise TemplateError("a routine's phrase takes no {slots}")
