"""Recipes, a step at a time."""

from dataclasses import replace

from heedful.languages import current, say
from heedful.replies import phrasing
from heedful.replies.place import KEPT_S, last_said
from heedful.replies.skill import Answer, Ask, Context, Skill
from heedful.replies.skills.list_words import SHOPPING, list_name
from heedful.replies.skills.recipes import amounts, shelf
from heedful.replies.skills.recipes.cooking import KEY, Cooking, changed, keep, turned
from heedful.replies.skills.recipes.recipe import SCALES, BadRecipe
from heedful.replies.skills.scheduling import MAX_COUNTDOWN_S

AT_HAND_S = 4 * 3600  # for so long, a bare "next" is about the recipe
_MAX_FACTOR = 20
_MAX_OFFERED = 5
_MAX_LISTED = 12

skill = Skill.from_language("recipe")
skill.quotes = True


def _cooking(context: Context) -> Cooking | None:
    """After a long rest, only words that name the recipe or a step return to it."""

    if not (fields := context.recall(KEY)):
        return None
    cooking = Cooking.from_json(fields)
    is_at_hand = context.now.timestamp() - cooking.touched < AT_HAND_S
    is_at_hand &= (
        cooking.step <= len(cooking.recipe.steps) or context.now.timestamp() - cooking.touched < KEPT_S
    )
    return cooking if is_at_hand or context.says("the_recipe") else None


def _none(context: Context) -> Answer:
    if not (context.addressed and context.says("the_recipe")) or context.settings.llm.url:
        return None  # it may be about a recipe that the LLM gave
    return say("recipe.none_open")


@skill.intent(in_context=True)
def start(context: Context, dish: str = "", which: str = "", servings: float = 0) -> Answer:
    folder = context.settings.recipes.folder
    assert folder

    found = shelf.called(folder, dish)
    if which:
        place = current().dictation.place_named(which.lower().split(), len(found))
        chosen = [path for path in found if found[path] == which] or shelf.called(folder, which)
        found = {
            path: found[path] for path in (chosen if place is None else [[*found][place]]) if path in found
        }
    if not found:
        if context.says("a_size", dish):
            return None  # "make it for six people" had been taken for a change of dish
        return _none(context) and say("recipe.not_found", dish=which or dish)
    if len(titles := tuple(dict.fromkeys(found.values()))[:_MAX_OFFERED]) > 1:
        return Ask(phrasing.which(titles), "which", titles)
    try:
        recipe = shelf.read(next(iter(found)))
    except BadRecipe:
        return say("recipe.unreadable", title=titles[0])
    opened = Cooking(recipe, factor=servings / recipe.servings if servings and recipe.servings else 1)
    if not 1 / _MAX_FACTOR <= opened.factor <= _MAX_FACTOR:
        return say("recipe.out_of_range")
    if context.says("only_ingredients"):
        return _shopping(context, opened) if context.says("list") else opened.said_ingredients()
    before = _cooking(context)
    if before and before.recipe == recipe and before.text and not (servings or context.says("afresh")):
        return turned(before, before.step)
    unscaled = say("recipe.no_servings") if servings and not recipe.servings else ""
    return changed(opened, say("recipe.open"), phrasing.joined(unscaled, opened.introduction()))


@skill.intent(manner="question")
def browse(context: Context) -> Answer:
    folder = context.settings.recipes.folder
    assert folder

    titles = sorted(set(shelf.titles(folder).values()), key=str.casefold)
    if not titles:
        return say("recipe.no_files")
    key = "recipe.titles" if len(titles) <= _MAX_LISTED else "recipe.some_titles"
    return say(key, count=len(titles), titles=phrasing.listing(titles[:_MAX_LISTED]))


def _turn(context: Context, by: int = 0, to: int | None = None) -> Answer:
    if not (now := _cooking(context)):
        return _none(context)

    size = len(now.recipe.steps)
    if to is not None and not (1 <= to <= size or to == -1):
        return say("recipe.size", count=size)
    step = now.step + by if to is None else size if to == -1 else to
    return turned(now, min(max(step, min(now.step, 1)), size + 1))


@skill.intent(in_context=True)
def forward(context: Context) -> Answer:
    return _turn(context, 1)


@skill.intent(in_context=True)
def go_on(context: Context) -> Answer:
    # "Go on" finishes a reply that was cut, and otherwise follows a step only if that was said last.
    now, said = _cooking(context), last_said(context.recent)
    if not (now and said) or context.recent.get("latest_was_cut", KEPT_S):
        return None
    return _turn(context, 1) if now.said_step() in said.text else None


@skill.intent(in_context=True)
def back(context: Context, steps: float = 1) -> Answer:
    return _turn(context, -int(steps))


@skill.intent(in_context=True)
def again(context: Context) -> Answer:
    return _turn(context)


@skill.intent(in_context=True)
def jump(context: Context, number: float = 1) -> Answer:
    return _turn(context, to=-1 if context.says("final_step") else int(number))


@skill.intent(manner="question", in_context=True)
def steps_left(context: Context) -> Answer:
    if not (now := _cooking(context)):
        return _none(context)
    size = len(now.recipe.steps)
    if not now.text:
        return say("recipe.size", count=size)
    return say("recipe.progress", number=now.step, size=size, count=size - now.step)


@skill.intent(manner="question", in_context=True)
def ingredients(context: Context) -> Answer:
    return now.said_ingredients() if (now := _cooking(context)) else _none(context)


@skill.intent(manner="question", in_context=True)
def how_much(context: Context, thing: str) -> Answer:
    if not (now := _cooking(context)):
        return None
    if found := now.named(thing):
        return now.said_ingredients(found)
    is_plainly_ours = context.says("the_recipe") or (context.says("one_word", thing) and context.addressed)
    return (
        say("recipe.not_in_it", thing=thing)
        if is_plainly_ours and not context.says("no_food", thing)
        else None
    )


@skill.intent(manner="question", in_context=True)
def serves(context: Context) -> Answer:
    return now.said_servings() or say("recipe.no_servings") if (now := _cooking(context)) else _none(context)


@skill.intent(manner="question", in_context=True)
def detail(context: Context) -> Answer:
    if not (now := _cooking(context)):
        return None

    about_heat, steps, at = context.says("asks_heat"), now.recipe.steps, max(now.step, 1)
    # The oven was set in some earlier step, but a time is this step's own.
    for text in (*steps[:at][::-1], *steps[at:]) if about_heat else (now.text,):
        for part in amounts.sentences(text):
            if context.says("tells_heat", part) if about_heat else any(amounts.times_in(part)):
                return phrasing.sentence(amounts.spoken(part, now.factor))
    return say("recipe.no_heat") if about_heat else None


@skill.intent(in_context=True)
def scale(context: Context, servings: float = 0, times: float = 0) -> Answer:
    if not (now := _cooking(context)):
        return _none(context)

    if servings and not now.recipe.servings:
        return say("recipe.no_servings")
    # "Double it" is of the recipe as written, so saying it twice does no harm.
    named = (("doubled", 2), ("tripled", 3), ("quadrupled", 4), ("halved", 0.5), ("as_written", 1))
    factor = (
        servings / (now.recipe.servings or 1) or times or next((n for c, n in named if context.says(c)), 0)
    )
    if not 1 / _MAX_FACTOR <= factor <= _MAX_FACTOR:
        return say("recipe.out_of_range")
    scaled = replace(now, factor=factor)
    key = next((cue for cue, number in named if number == factor), "scaled")
    text = phrasing.joined(say(f"recipe.{key}", times=phrasing.amount(factor, 2)), scaled.said_servings())
    # What was being read has other amounts now, so it must not go on as it was.
    afresh = scaled.said_step() if SCALES in now.text else "" if now.step else scaled.said_ingredients()
    return changed(scaled, say("recipe.scale"), phrasing.joined(text, afresh), bool(afresh))


@skill.intent(in_context=True)
def timer(context: Context, which: str = "") -> Answer:
    if not (now := _cooking(context)):
        return _none(context)

    times = {
        phrasing.length(seconds): seconds
        for seconds in amounts.times_in(now.text)
        if seconds <= MAX_COUNTDOWN_S
    }
    if not times:
        return None  # the timers' own skill asks for a length
    if len(times) > 1 and which not in times:
        return Ask(phrasing.which([*times]), "which", tuple(times))
    return context.start_timer(times.get(which) or next(iter(times.values())), "")


@skill.intent(in_context=True)
def shop(context: Context, name: str = "") -> Answer:
    return _shopping(context, now, name) if (now := _cooking(context)) else _none(context)


def _shopping(context: Context, cooking: Cooking, name: str = "") -> Answer:
    names = dict.fromkeys(each.name.lower() for each in cooking.recipe.ingredients)
    items = [each for each in names if not context.says("from_the_tap", each)]
    return (
        context.add_to_list(list_name(context, name or SHOPPING), items)
        if items
        else say("recipe.no_ingredients")
    )


@skill.intent(in_context=True)
def close(context: Context) -> Answer:
    if not _cooking(context):
        return _none(context)

    return changed(None, say("recipe.close"), say("recipe.closed"))


skill.action("recipe.keep", "undo.recipe")(keep)
