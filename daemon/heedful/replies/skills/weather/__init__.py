"""The weather. What fetches and words a forecast is imported only once the owner has given a place."""

from heedful.languages import current, mentions, say, words_of
from heedful.languages.when import When
from heedful.replies.skill import Answer, Context, Skill

_CERTAIN = 0.9

skill = Skill.from_language("weather")


@skill.intent(manner="question")
def forecast(context: Context, when: When | None = None, town: str = "") -> Answer:
    settings = context.settings.weather
    if context.says("indoors") or not (town or _is_borne_out(context)):
        return None
    if not (settings.uses_open_meteo or settings.entity):
        # Home Assistant has answers of its own, and gets the request if no skill wants it.
        return None if context.settings.home_assistant.url or not context.addressed else say("weather.off")
    from heedful.replies.skills.weather.asking import answer

    return answer(context, when, town)


def _is_borne_out(context: Context) -> bool:
    """The learned reader leans to the weather for much that is not: "any night sweats?"."""
    in_its_language = next(each for each in context.skills if each.built_in and each.name == skill.name)
    words, own = words_of(context.text), in_its_language.intents[0].words
    is_named = mentions(words, in_its_language.keywords)
    return (
        is_named
        or current().reader.chances(tuple(words))["weather"] >= _CERTAIN
        or any(
            word in own and current().leeway.role(words, at, True) == "unknown"
            for at, word in enumerate(words)
        )
    )
