"""Until there is a folder of recipes, this stands in for the skill in `intents.py`, which is not loaded."""

from heedful.languages import say
from heedful.replies.skill import Answer, Context, Skill

skill = Skill.from_language("no_recipes")


@skill.intent(in_context=True)
def explain(context: Context, dish: str = "") -> Answer:
    is_ours = context.addressed and not (context.settings.recipes.folder or context.settings.llm.url)
    return say("recipe.off") if is_ours else None
