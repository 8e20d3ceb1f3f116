"""Reminders."""

import re

from heedful.replies import phrasing
from heedful.replies.matching.tokens import tokenise, words_of
from heedful.replies.matching.when import When
from heedful.replies.skill import Answer, Context, Skill
from heedful.replies.skills import last_ring, scheduling
from heedful.replies.skills.schedule_words import (
    RULES,
    ask_which,
    coming,
    select,
    wants_all,
    when_due,
)

_YOURS = {"my": "your", "our": "your", "me": "you", "i": "you", "myself": "yourself", "mine": "yours"}
_LINKS = ("to", "about", "that", "of", "for", "not")
_UNREAD_TIME = re.compile(
    r"^(every|each|between|until|twice)\b|\bbetween \w+ and \w+$"
    r"|\b(every|twice a|times a) (\w+ ){0,2}(second|minute|hour|day|week|month|year)"
)

skill = Skill(
    "reminder",
    "remind you of things",
    keywords=("remind", "reminder", "reminders", "reminded", "reminding"),
    subject="reminder",
    rules={
        **RULES,
        "remind": "(remind [me|us]|[<set>] [repeating|recurring] [{when}] reminder [for me]"
        "|send me a reminder|be reminded|need reminding|do not let (me|us) forget)",
        "nudge": "(tell|nudge|prompt|alert|notify|ping|buzz|warn|poke) (me|us)",
        "must": "((i|we) (need to|have [got] to|must|should)|[i|we] (do|must|should|can) not forget to)",
        "link": "(to|about|that|of|for|saying|called)",
        "the_reminder": "[next] [{when}|{name}] reminder [{when}] [<link> {text:name}]",
    },
)


@skill.intent(
    "[{when}] <remind> [{when}] [<link> {text:what} [{when}]]",
    "[{when}] <remind> {when} {text:what}",
    "<remind> {text:what} {when}",
    "(remember|<nudge>) [{when}] to {text:what} {when}",
    "(<nudge>;{when}) to {text:what}",
    "give (me|us) a (nudge|shout|prod|ping) ({when};(to|about) {text:what})",
    "<must> {text:what} [so] (remind me|<set> reminder) {when}",
    "<must> {text:what} {when} [so] (remind me|<set> reminder)",
    "make sure i [remember to] {text:what} {when}",
    "(add|put) {text:what} (to|on|in) reminders [{when}]",
    asks={"what": "What should I remind you about?", "when": "When should I remind you?"},
)
def set_reminder(context: Context, what: str, when: When) -> Answer:
    """Remind the user of `what` at a time, once or repeating."""
    if _UNREAD_TIME.search(" ".join(words_of(what))):
        return "I didn't follow when. Say, for example, every two hours, or every other Monday at nine."
    return scheduling.set_step(
        context, "reminder.set", "reminder", _label(what, context.text), when.with_usual_hour(), "soonest"
    )


@skill.intent(
    "(<tell>|what|which|any|how many|is there|are there|do i have|did i set|have i [got|set]) [all]"
    " [upcoming] <the_reminder> [are|is] [set|coming up|on] [{when}|[for] this week]",
    "when is <the_reminder>",
    "what (have you got to|do you have to|did i ask you to|are you going to|will you|were you going to)"
    " remind me [about|of|to do]",
    "[my|upcoming] reminders [list]",
    "(anything|something) to remind me (about|of)",
    "(what|anything) [do] i (need to|have to|should|must) (remember|be remembering) [{when}]",
    "what is on my reminders [list]",
    "what (am|was) i (supposed|meant|going) to (be reminded [about|of]|remember|do) [{when}]",
    manner="question",
    gists=[
        "<asks> ([{when}] reminder [{when}]|(reminded|reminding) [{when}] [(about|of|to) {text:name}])",
        "[my] reminders",
    ],
)
def list_reminders(context: Context, when: When | None = None, name: str = "") -> Answer:
    chosen = select(context, coming(context, "reminder"), name, when=when)
    if not chosen:
        return "You have no reminder like that." if when or name else "You have no reminders."
    lines = [phrasing.sentence(f"at {when_due(context, entry)}, {entry.label}") for entry in chosen]
    return phrasing.joined(f"You have {phrasing.count(len(chosen), 'reminder')}.", *lines)


@skill.intent(
    "<cancel> [<all>] <the_reminder> [any more]",
    "<cancel> the {text:name} reminder",
    "((stop reminding|do not remind|no need to remind) me|i (do not|no longer) need reminding) <link>"
    " {text:name} [any more]",
    manner="careful",
    gists=["(<drop>;[<all>] <the_reminder>)"],
)
def cancel(context: Context, when: When | None = None, name: str = "", which: str = "") -> Answer:
    everything = wants_all(which or context.text)
    reminders = coming(context, "reminder")
    chosen = select(context, reminders, name, when=when, which=which)
    repeats = any(getattr(entry.timing, "repeats", False) for entry in chosen)
    for_good = repeats and not {"cancel", "delete", "remove", "reminding"}.isdisjoint(words_of(context.text))
    if not (everything or when or which or for_good) and last_ring.means_the_ring(context, name):
        return "Okay."
    if not chosen:
        return "You have no reminder like that." if reminders else "You have no reminders."
    if len(chosen) > 1 and not everything:
        return ask_which(context, chosen)
    return scheduling.cancel_step(context, chosen, ask=len(chosen) > 1 or repeats)


@skill.intent(
    "(change|move|reschedule|switch|shift|push|postpone|update) <the_reminder> [back|forward] (to|until)"
    " {when:new}",
    manner="careful",
)
def move(context: Context, new: When, when: When | None = None, name: str = "", which: str = "") -> Answer:
    chosen = select(context, coming(context, "reminder"), name, when=when, which=which)
    return (
        scheduling.move_step(context, chosen, new, "soonest") if chosen else "You have no reminder like that."
    )


def _label(what: str, request: str) -> str:
    """To follow "I'll remind you": "to take your pills", "about the dentist"."""
    words, said = words_of(what), words_of(request)
    if not words:
        return f"about {what}"
    before = next((said[at - 1] for at in range(1, len(said)) if said[at : at + len(words)] == words), "")
    link = "about" if words[0] in ("the", "my", "a", "an", "our") or before in ("for", "called") else "to"
    link = before if before in ("about", "that", "of") else "that" if words[0] in ("i", "we") else link
    yours = "".join(
        token.written.casefold().replace(token.word, _YOURS[token.word], 1)
        if token.word in _YOURS
        else token.written
        for token in tokenise(what)
    )
    yours = yours.replace("you'm", "you're").replace("you am ", "you are ").replace("you was ", "you were ")
    return phrasing.joined("" if words[0] in _LINKS else link, yours.strip())
