"""Forgetting the history, shutting down and restarting."""

from heedful.languages import say
from heedful.replies.skill import ActionFailed, Answer, Context, Skill, Step
from heedful.replies.skills.programs import run_program

_POWER_TIMEOUT_S = 15.0

skill = Skill.from_language("system")


@skill.intent(manner="careful")
def forget(context: Context) -> Answer:
    today = context.says("today")
    since = context.now.replace(hour=0, minute=0, second=0, microsecond=0).timestamp() if today else 0.0
    what = say("system.todays_history") if today else say("system.all_history")
    return Step(
        "history.forget",
        say("system.forget", what=what),
        "history",
        {"since": since},
        say("system.forget_question", what=what),
        say("system.history_stays"),
    )


@skill.action("history.forget")
def _forget(context: Context, step: Step) -> str:
    context.store.forget(step.arguments["since"])
    context.store.database.scrub()
    return say("system.forgotten")


@skill.intent(manner="careful")
def shut_down(context: Context) -> Answer:
    question = say("system.shut_down_question")
    summary, unchanged = say("system.shut_down"), say("system.staying_on")
    return _power(
        context, Step("system.shutdown", summary, "speaker", {"verb": "poweroff"}, question, unchanged)
    )


@skill.intent(manner="careful")
def reboot(context: Context) -> Answer:
    question = say("system.reboot_question")
    summary, unchanged = say("system.reboot"), say("system.not_rebooting")
    return _power(context, Step("system.reboot", summary, "speaker", {"verb": "reboot"}, question, unchanged))


def _power(context: Context, step: Step) -> Answer:
    if context.says("pronoun"):
        return None  # "shut it down" is about whatever was just spoken of
    if context.settings.skills.allow_power:
        return step
    return say("system.not_allowed", step=step.summary)


@skill.action("system.shutdown", "system.reboot")
def _switch(context: Context, step: Step) -> str:
    if not context.settings.skills.allow_power:
        raise ActionFailed(say("system.no_longer_allowed", step=step.summary))
    run_program(["systemctl", "--no-ask-password", step.arguments["verb"]], _POWER_TIMEOUT_S, step.summary)
    return say("system.shutting_down") if step.action == "system.shutdown" else say("system.rebooting")
