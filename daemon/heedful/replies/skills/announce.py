"""Announcements to the speakers of an MQTT group."""

import logging
import re

from heedful.errors import HeedfulError
from heedful.extras import require_home_extra
from heedful.languages import current, say
from heedful.replies import phrasing
from heedful.replies.skill import ActionFailed, ActionInDoubt, Answer, Context, Skill, Step

log = logging.getLogger(__name__)

skill = Skill.from_language("announce")


@skill.intent(needs=["message"])
def send(context: Context, message: str) -> Answer:
    if not context.addressed and context.says("telling_people"):
        return None  # more likely said to a person
    mqtt, group = context.settings.mqtt, ""
    verbatim = current().requests.of_skill("announce").get("verbatim")
    if said := verbatim and re.search(verbatim, " ".join(context.text.split())):
        message, group = said["message"], said["group"] or ""
    if not mqtt.url:
        return phrasing.joined(say("announce.alone"), phrasing.sentence(message))
    named = next((name for name in mqtt.groups if _letters(name) == _letters(group)), "")
    if group and not named and not context.says("every_speaker", group):
        return say("announce.no_group", group=group)
    return Step("announce.send", say("announce.send"), named, {"text": phrasing.sentence(message)})


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


@skill.action("announce.send")
def _send(context: Context, step: Step) -> str:
    mqtt = context.settings.mqtt
    try:
        require_home_extra("paho", "mqtt")
    except HeedfulError as error:
        raise ActionFailed(say("announce.unreachable")) from error
    from heedful import broker

    try:
        broker.announce(mqtt, step.target or broker.widest_group(mqtt), step.arguments["text"])
    except broker.Unconfirmed as error:
        raise ActionInDoubt(say("announce.in_doubt")) from error
    except (HeedfulError, ValueError) as error:
        log.warning("%s", error)
        raise ActionFailed(say("announce.unreachable")) from error
    return say("announce.sent")
