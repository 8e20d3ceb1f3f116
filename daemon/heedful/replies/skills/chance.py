"""Coins, dice, random numbers and jokes."""

import random

from heedful.languages import current, say
from heedful.replies import phrasing
from heedful.replies.skill import Answer, Context, Plan, Skill

_MAX_DICE, _MAX_SIDES = 20, 1000
_LAST_JOKE = "joke"
_REMEMBERED_S = 30 * 86_400

skill = Skill.from_language("chance")


@skill.intent(manner="question")
def coin(context: Context) -> Answer:
    return say(random.choice(("chance.heads", "chance.tails")))


@skill.intent(manner="question")
def dice(context: Context, count: float = 1, sides: float = 6) -> Answer:
    count = 2 if context.says("a_pair") else count
    if count not in range(1, _MAX_DICE + 1) or sides not in range(2, _MAX_SIDES + 1):
        return say("chance.dice_limit", dice=_MAX_DICE, sides=_MAX_SIDES)
    rolls = [random.randint(1, int(sides)) for _ in range(int(count))]
    return say(
        "chance.rolled", count=len(rolls), rolls=phrasing.listing(list(map(str, rolls))), total=sum(rolls)
    )


@skill.intent(manner="question")
def number(context: Context, low: float = 1, high: float = 100) -> Answer:
    low, high = sorted((round(low), round(high)))
    return say("chance.number", number=phrasing.amount(random.randint(int(low), int(high)), 20))


@skill.intent(manner="question")
def joke(context: Context) -> Answer:
    jokes = sorted(key for key in current().replies.sentences if key.startswith("jokes."))
    # In turn, so that none comes twice before the rest have.
    at = (context.recent.get(_LAST_JOKE, _REMEMBERED_S) or random.randrange(len(jokes))) % len(jokes) + 1
    return Plan(say=say(jokes[at - 1]), remember={_LAST_JOKE: at})
