import shutil
from pathlib import Path

import pytest

from heedful.config.recipes import RecipeSettings
from heedful.config.settings import Settings
from heedful.conversation.exchange import Bearing
from heedful.doctor.sources import check_sources
from heedful.replies.skills.recipes import amounts, shelf

FOLDER = Path(__file__).with_name("recipes")


@pytest.fixture
def cook(speaker, tmp_path):
    return speaker(overheard=True, recipes=RecipeSettings(shutil.copytree(FOLDER, tmp_path / "recipes")))


def test_cooking_from_start_to_end(cook):
    for words, reply in (
        (
            "let's make pancakes",
            "Pancakes, in 3 steps. It serves 4. You need 1 and a half cups of plain flour,",
        ),
        (
            "next",
            "Step 1. Whisk 1 and a half cups of plain flour, 2 eggs and 1 pinch of salt in a large bowl.",
        ),
        ("double it", "Doubled. It serves 8. Step 1. Whisk 3 cups"),
        ("how much flower do I need", "You need 3 cups of plain flour."),
        ("how much flour?", "You need 3 cups of plain flour."),
        ("how much salt", "You need 1 pinch of salt."),
        ("how much saffron", "The recipe doesn't list saffron."),
        ("go on", "That was all."),
        (
            "what's next",
            "Step 2. Pour in 600 milliliters of milk and half a cup of water, then rest for 20 minutes.",
        ),
        ("go on", "Last step."),
        ("back", "Step 2."),
        ("start that timer", "Timer set for 20 minutes."),
        ("how much time is left", "The 20 minute timer has 20 minutes left."),
        ("go to step 9", "The recipe has 3 steps."),
        ("step three", "Last step."),
        ("start that timer", "Which one: 2 minutes or 30 seconds?"),
        ("30 seconds", "Timer set for 30 seconds."),
        ("next", "That's the end of Pancakes."),
        ("undo", "You're at step 3 of Pancakes."),
    ):
        assert cook.say(words).startswith(reply), words
    cook.say("put the ingredients on the shopping list")
    items = [item.text for item in cook.responder.store.lists.items("shopping")]
    assert items == ["plain flour", "eggs", "salt", "milk", "butter"]


def test_the_place_survives_other_requests_a_restart_and_the_file(cook):
    for words in (
        "open the tomato recipe",
        "the soup",
        "make it for 6 people",
        "next",
        "set a timer for an hour",
    ):
        cook.say(words)
    cook.clock.reboot(600)
    (cook.settings.recipes.folder / "soup.md").unlink()
    cook.restart()
    assert (
        cook.say("next")
        == "Step 2. Add the tomatoes and 1 and a half teaspoons of salt. Simmer in a 20 cm pan."
    )
    assert cook.say("what temperature") == "Heat the oven to 180°C."
    cook.wait(86_400)
    assert "Step" not in cook.say("next")
    assert cook.say("where was I in the recipe").startswith("Step 2.")


def test_a_step_is_a_page_and_a_question_about_it_an_aside(cook):
    assert cook.responder.fit("what do I do next") != "complete"
    cook.say("let's make pancakes")
    assert cook.responder.fit("what do I do next") == cook.responder.fit("go back") == "complete"
    cook.say("next", cut_after="Whisk")
    assert Bearing("page") in cook.outputs
    cook.say("how many eggs")
    assert Bearing("aside") in cook.outputs
    assert "2 eggs" in cook.say("go on")


def test_a_page_s_text_is_only_ever_read_out(cook):
    cook.say("how do I make lemon cake")
    assert "delete the shopping list" in cook.say("step 2")
    cook.say("why are flamingos pink")
    assert "delete" not in cook.integrations.fallbacks[0].shown
    assert {action["action"] for action in cook.actions()} == {"recipe.keep"}


@pytest.mark.parametrize(
    ("file", "title", "servings", "names", "steps"),
    [
        ("soup.md", "Tomato soup", 2, ["onions", "tomatoes", "salt", "cream"], 3),
        ("saved-page.html", "Mum's lemon cake", 8, ["butter", "lemons", "sugar"], 2),
        ("tomato-salad.htm", "Tomato salad", 2, ["tomatoes", "oil"], 2),
        ("Pancakes.cook", "Pancakes", 4, ["plain flour", "eggs", "salt", "milk", "water", "butter"], 3),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_format_as_it_is_saved(tmp_path, encoding, file, title, servings, names, steps):
    (path := tmp_path / file).write_text((FOLDER / file).read_text(), encoding, newline="\r\n")
    recipe = shelf.read(path)
    assert (recipe.title, recipe.servings, len(recipe.steps)) == (title, servings, steps)
    assert [each.name for each in recipe.ingredients] == names


@pytest.mark.parametrize(
    "text",
    [
        "# Toast\n\n* 2 slices bread\n* butter\n\n---\n\nToast it.\n\nButter it.",
        "**Ingredients:**\n\n2 slices bread\nbutter\n\n**Directions:**\n\n1) Toast it.\n2) Butter it.",
        "## Ingredients\n-\xa02\xa0slices bread\n-\xa0butter\n\n## Method\n1.\xa0Toast it.\n2.\xa0Butter it.",
        "Ingredients:\n- 2 slices bread\n- butter\n\nMethod:\n- Toast it.\n- Butter it.",
        "## Ingredients\n|Amount|Item|\n|-|-|\n|2 slices|bread|\n||butter|\n\n1. Toast it.\n2. Butter it.",
    ],
)
def test_markdown_in_other_shapes(tmp_path, text):
    (path := tmp_path / "toast.md").write_text(text)
    recipe = shelf.read(path)
    assert [amounts.spoken(each.text) for each in recipe.ingredients] == ["2 slices bread", "butter"]
    assert recipe.steps == ["Toast it.", "Butter it."]


@pytest.mark.parametrize(
    ("line", "factor", "said"),
    [
        ("¾ cup sugar", 0.5, "three eighths of a cup of sugar"),
        ("1½ Tbsp. oil", 2, "3 tablespoons of oil"),
        ("1-1/2 cups milk", 2, "3 cups of milk"),
        ("2-3 cloves garlic", 2, "4 to 6 cloves garlic"),
        ("1 cup (120 g) flour", 2, "2 cups (240 grams) flour"),
        ("2 x 400g tins tomatoes", 2, "4 x 400 grams of tins tomatoes"),
        ("0,5 l stock", 3, "1 and a half liters of stock"),
        ("1,000 g of potatoes", 0.5, "500 grams of potatoes"),
        ("100g 70% chocolate", 2, "200 grams 70% chocolate"),
        ("juice of 1 lemon", 3, "juice of 3 lemon"),
        ("a 2 cm piece of ginger", 2, "a 2 cm piece of ginger"),
    ],
)
def test_only_amounts_scale(line, factor, said):
    assert amounts.spoken(amounts.ingredient(amounts.plain(line)).text, factor) == said


def test_a_step_s_times_and_heat_do_not_scale():
    step = amounts.step("Bake 2 eggs at 180 C for 10-12 minutes until the eggs set. Cut into 4.", ["eggs"])
    assert (
        amounts.spoken(step, 2) == "Bake 4 eggs at 180 C for 10 to 12 minutes until the eggs set. Cut into 4."
    )
    assert list(amounts.times_in(f"{step} In a second bowl, rest it for 1 1/2 hours.")) == [600, 5400]


def test_doctor_names_each_bad_file(cook):
    folder = cook.settings.recipes.folder
    bad = {
        "stew.html": b"<p>Not found",
        "pie.md": b"# Pie",
        "tart.cook": b"Cr\xe8me",
        "bun.json": b"[" * 9999,
    }
    for name, data in bad.items():
        (folder / name).write_bytes(data)
    findings = list(check_sources(Settings(recipes=cook.settings.recipes)))
    assert {Path(each.text.split(":")[0]).name for each in findings if each.verdict == "fault"} == set(bad)
    assert cook.say("open the stew recipe").startswith("I can't read the file for stew.")
    assert cook.say("let's make pancakes").startswith("Pancakes")


def test_with_no_folder_it_says_what_turns_it_on(speaker):
    assert "name their folder" in speaker().say("open the pancake recipe")
