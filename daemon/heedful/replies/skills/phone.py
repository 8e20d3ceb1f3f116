"""Speaks the code that pairs a phone with the speaker's page."""

from heedful.languages import say
from heedful.replies.skill import Answer, Context, Skill, Step
from heedful.store.phones import Phones

skill = Skill.from_language("phone")


@skill.intent(manner="careful")
def pair(context: Context) -> Answer:
    return Step("phone.pair", say("phone.pair"), "phone") if context.settings.web.listen else say("phone.off")


@skill.action("phone.pair")
def _offer_code(context: Context, step: Step) -> str:
    return say("phone.code", digits=", ".join(Phones(context.store, context.clock).offer("code")))
