"""Forgetting the history, shutting down and restarting."""

from heedful.replies.matching.tokens import words_of
from heedful.replies.skill import ActionFailed, Answer, Context, Skill, Step
from heedful.replies.skills.programs import run_program

_POWER_TIMEOUT_S = 15.0

skill = Skill(
    "system",
    keywords=("conversation", "history", "system"),
    rules={
        "erase": "(forget|delete|erase|clear|wipe|remove|purge|get rid of) [about] [all]",
        "talk": "(conversation|chat|voice|search)",
        "said": "(i|we|you) [have|ever] (said|heard|talked about|discussed|told you|asked [you]|spoke about)",
        "self": "(yourself|speaker|system|device|pi|raspberry pi|heedful)",
    },
)


@skill.intent(
    "<erase> ([<talk>] history|conversation|chat|memory|transcripts) [from today|today]",
    "<erase> (everything|what|all) [that] <said> [today]",
    "forget everything",
    "<erase> (what|everything) you (know|remember|have stored|have recorded) [about me]",
    "<erase> history of [our] <talk>",
    manner="careful",
    gists=["(<erase>;[<talk>] (history|conversation|conversations))"],
)
def forget(context: Context) -> Answer:
    today = "today" in words_of(context.text)
    since = context.now.replace(hour=0, minute=0, second=0, microsecond=0).timestamp() if today else 0.0
    what = "today's history" if today else "all of our conversation history"
    return Step(
        "history.forget",
        f"erase {what}",
        "history",
        {"since": since},
        f"Erase {what}?",
        "The history is still there.",
    )


@skill.action("history.forget")
def _forget(context: Context, step: Step) -> str:
    context.store.forget(step.arguments["since"])
    context.store.database.scrub()
    return "I've erased it."


@skill.intent(
    "(shut|power) down [<self>]",
    "power off [<self>]",
    "(turn|switch|shut) off <self>",
    "(turn|switch|shut|power) <self> (off|down)",
    "[it is] time [for you] to (shut down|power (off|down))",
    manner="careful",
    gists=["((shut|power|turn|switch) (down|off);yourself)"],
)
def shut_down(context: Context) -> Answer:
    return _power(
        context,
        Step(
            "system.shutdown",
            "shut down",
            "speaker",
            {"verb": "poweroff"},
            "Alarms won't ring while I'm off. Shut down the speaker?",
            "I'm staying on.",
        ),
    )


@skill.intent(
    "[do a] [system] (reboot|re boot) [<self>]",
    "[do a] restart [<self>]",
    "[it is] time [for you] (to|for a) (reboot|restart)",
    manner="careful",
    gists=["((reboot|restart);yourself)"],
)
def reboot(context: Context) -> Answer:
    return _power(
        context,
        Step(
            "system.reboot",
            "restart",
            "speaker",
            {"verb": "reboot"},
            "Restart the speaker?",
            "I won't restart.",
        ),
    )


def _power(context: Context, step: Step) -> Answer:
    if not {"it", "that"}.isdisjoint(words_of(context.text)[1:]):
        return None  # "shut it down" is about whatever was just spoken of
    if context.settings.skills.allow_power:
        return step
    return f"I'm not allowed to {step.summary}. The owner can allow that in my configuration."


@skill.action("system.shutdown", "system.reboot")
def _switch(context: Context, step: Step) -> str:
    if not context.settings.skills.allow_power:
        raise ActionFailed(f"I'm no longer allowed to {step.summary}.")
    run_program(["systemctl", "--no-ask-password", step.arguments["verb"]], _POWER_TIMEOUT_S, step.summary)
    return "Shutting down." if step.action == "system.shutdown" else "Restarting."
