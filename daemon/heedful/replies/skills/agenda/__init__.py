"""What is on: calendars' events, with reminders and alarms. The work is imported at the first question."""

from heedful.languages.when import When
from heedful.replies.skill import Answer, Context, Skill

skill = Skill.from_language("agenda")
skill.quotes = True


@skill.intent(manner="question")
def read(context: Context, when: When | None = None, about: str = "") -> Answer:
    from heedful.replies.skills.agenda.telling import answer

    return answer(context, when, about)


@skill.intent(manner="question", in_context=True)
def find(context: Context, about: str, when: When | None = None) -> Answer:
    from heedful.replies.skills.agenda.telling import answer

    # "When is the World Cup?" is for the calendar only if it is in it.
    return answer(context, when, about, only_if_found=True)
