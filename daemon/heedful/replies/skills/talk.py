"""Talk about the conversation itself: go on, say that again, undo that, what can you do."""

from heedful.replies import phrasing
from heedful.replies.place import last_said
from heedful.replies.skill import Answer, Context, Plan, Skill

_UNDOABLE_S = 3600.0

skill = Skill("talk")


@skill.intent(
    "(go on|continue|carry on|keep (going|reading|talking)|resume|proceed|go ahead) [reading|talking|then]"
    " [with the (list|rest|story)|[from] where you (left off|were|stopped)]",
    "(you were saying|what were you saying|as you were saying|where were (we|you))",
    "[read|tell|say|finish|what is] the rest [of (it|the list)]",
    "(finish [it|that|what you were saying|the list]|what else|what is next|and then)",
    "pick up where you left off",
    manner="question",
)
def go_on(context: Context) -> Answer:
    return Plan(say="That was all.", move="go_on")


@skill.intent(
    "(say|read|tell me) [that|it] (again|one more time|once more)",
    "repeat [that|it|yourself|what you [just] said|the (last (thing|part|bit)|question|answer|options)]"
    " [again|one more time]",
    "(what did you [just] say|what was that|come again|pardon [me]|i beg your pardon|one more time|once more"
    "|say what)",
    "i (did not|could not) [quite] (catch|hear|get|understand) [that|you|it]",
    "i missed that",
    manner="question",
)
def repeat(context: Context) -> Answer:
    if any(stored.state == "asked" for stored in context.store.journal.cursors()):
        return ""  # the question is put again after any reply
    said = last_said(context.recent)
    return Plan(say=said.text, ask=said.ask) if said else "I haven't said anything yet."


@skill.intent(
    "(undo|un do|revert|reverse) [that|it|[the] last (thing|one|action|change|step|command)"
    "|what you [just] did]",
    "(take|put|change) (that|it) back",
    "(cancel|scratch|scrap|delete|remove) (that|it|the last (one|thing)) [one]",
    "i did not (mean|want) (that|to [do that])",
    manner="careful",
)
def undo(context: Context) -> Answer:
    steps = [stored for stored in context.store.journal.latest() if stored.age_s(context.clock) < _UNDOABLE_S]
    done = [stored for stored in steps if stored.state == "done" and not stored.step.is_undo]
    if not done:
        return "There's nothing to undo."
    undos = tuple(stored.undo for stored in reversed(done) if stored.undo)
    lasting = [stored.step.summary for stored in done if not stored.undo]
    return Plan(undos, f"I can't undo the step to {phrasing.listing(lasting, 'or')}." if lasting else "")


@skill.intent(
    "[what|anything|something] [is] (pending|waiting|postponed|outstanding)"
    " [for (me|[my] (answer|confirmation|approval))]",
    "[any] (pending|postponed|open) (questions|confirmations|actions)",
    "ask [me] [that|the question] (again|now)",
    "what (were you (going to ask|asking)|did you want to (ask|know)|was the question)",
    "(take up|go back to|back to) [pending|postponed] question",
    "i am ready [now]",
    manner="question",
)
def pending(context: Context) -> Answer:
    return Plan(move="take_up")


@skill.intent(
    "what [else|all|[kind|kinds|sort|sorts] [of] (things|stuff)] (can you|are you able to"
    "|do you [know how to]) (do|help [me] with)",
    "what [else|[kind|kinds|sort|sorts] [of] (things|stuff|questions)] can i"
    " (say|ask|do with you|use you for)",
    "[what] you can do",
    "(what|list|which) (skills|features|abilities|capabilities|commands|functions) [understand]",
    "what are you (capable of [doing]|good (at|for))",
    "how (can you help|do i use you|do you work)",
    "help",
    manner="question",
)
def abilities(context: Context) -> Answer:
    summaries = [skill.summary for skill in context.skills if skill.summary]
    own = [command.name for command in context.settings.commands if command.name and "{" not in command.name]
    return f"I can {phrasing.listing([*summaries, *own])}. You can interrupt me at any time."


@skill.intent("(thanks|thank you|cheers) [a lot|very much|so much]", in_context=True)
def thanks(context: Context) -> Answer:
    return "You're welcome."


@skill.intent(
    "(stop|cancel|never mind|forget [about] (it|that)|nothing|be quiet|that is (all|enough)|no|nope|wait"
    "|hold on|okay) [talking]",
    in_context=True,
)
def dismiss(context: Context) -> Answer:
    return "Okay." if context.addressed else None


@skill.intent("(yes|yeah|yep|sure|confirm|do it)", in_context=True)
def stray_yes(context: Context) -> Answer:
    states = {stored.state for stored in context.store.journal.questions()}
    if "asked" in states or not context.addressed:
        return None
    return Plan(move="take_up") if states else "I haven't asked you anything."


@skill.intent(
    "(hello|hi|hey) [there]",
    "are you (there|listening|awake)",
    "can you hear me",
    in_context=True,
)
def greet(context: Context) -> Answer:
    return "Hello. I'm listening." if context.addressed else None
