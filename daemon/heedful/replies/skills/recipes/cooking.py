"""The recipe that is being cooked. It is stored whole, so an edit to its file loses no place."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from heedful.languages import current, say, words_of
from heedful.replies import phrasing
from heedful.replies.skill import Context, Plan, Result, Step
from heedful.replies.skills.recipes import amounts
from heedful.replies.skills.recipes.recipe import Ingredient, Recipe

KEY = "recipe.cooking"


@dataclass(frozen=True)
class Cooking:
    recipe: Recipe
    step: int = 0  # 0 is before the first, and one more than there are is after the last
    factor: float = 1.0
    touched: float = 0.0  # seconds since the epoch

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Cooking":
        return Cooking(**{**fields, "recipe": Recipe.from_json(fields["recipe"])})

    @property
    def text(self) -> str:
        """Of the present step."""
        return self.recipe.steps[self.step - 1] if 0 < self.step <= len(self.recipe.steps) else ""

    def said_step(self) -> str:
        size, text = len(self.recipe.steps), amounts.spoken(self.text, self.factor)
        if not text:
            return say("recipe.finished", title=self.recipe.title) if self.step else self.introduction()
        key = "recipe.last_step" if self.step == size > 1 else "recipe.step"
        return say(key, number=self.step, text=phrasing.sentence(text))

    def introduction(self) -> str:
        recipe = self.recipe
        return phrasing.joined(
            say("recipe.opened", title=recipe.title, count=len(recipe.steps)),
            self.said_servings(),
            self.said_ingredients() if recipe.ingredients else "",
            say("recipe.say_next"),
        )

    def said_servings(self) -> str:
        servings = self.recipe.servings
        return say("recipe.serves", count=phrasing.amount(servings * self.factor, 2)) if servings else ""

    def said_ingredients(self, some: list[Ingredient] | None = None) -> str:
        lines = [amounts.spoken(each.text, self.factor) for each in some or self.recipe.ingredients]
        if not lines:
            return say("recipe.no_ingredients")
        if (
            any("," in line for line in lines) and len(lines) > 1
        ):  # or "2 onions, chopped" would be two things
            return phrasing.joined(say("recipe.these"), *map(phrasing.sentence, lines))
        return phrasing.sentence(say("recipe.you_need", things=phrasing.listing(lines)))

    def named(self, said: str) -> list[Ingredient]:
        stems, same = current().dictation.stems, current().leeway.same_sound
        wanted, everything = stems(said), self.recipe.ingredients if stems(said) else ()
        foods = current().requests.of_skill("recipe")["text"]["homophones"]
        meant = stems(
            " ".join(
                foods.get(current().spelling.singular(word), foods.get(word, word)) for word in words_of(said)
            )
        )
        return (
            [each for each in everything if wanted <= stems(each.name) or meant <= stems(each.name)]
            or [each for each in everything if wanted <= stems(each.text)]
            or [each for each in everything if all(any(same(w, s) for s in stems(each.name)) for w in wanted)]
        )


def changed(cooking: Cooking | None, summary: str, text: str, turns_page: bool = True) -> Plan:
    state = cooking and asdict(cooking)
    return Plan(
        (Step("recipe.keep", summary, arguments={"cooking": state, "say": text}),), is_page=turns_page
    )


def turned(cooking: Cooking, step: int) -> Plan:
    there = replace(cooking, step=step)
    return changed(there, say("recipe.turn"), there.said_step())


def keep(context: Context, step: Step) -> Result:
    before, state = context.recall(KEY), step.arguments["cooking"]
    context.remember(KEY, state and {**state, "touched": context.now.timestamp()})
    text = say("recipe.as_it_was")
    if before and before["step"]:
        text = say("recipe.back_at", title=before["recipe"]["title"], number=before["step"])
    return Result(step.arguments["say"], Step("undo.recipe", "", arguments={"cooking": before, "say": text}))
