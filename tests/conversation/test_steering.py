"""Moving within a reply, asides, and questions about what was heard."""

import pytest

from heedful.conversation import events as e
from heedful.conversation.exchange import Preferences, Question, Request
from heedful.conversation.passages import step_starts
from tests.conversation.world import Said

RECIPE = (
    "Heat the oven to 180 degrees. Add 300 ml of milk, then two big eggs. Whisk it all until smooth. "
    "Bake it for 25 minutes. Let it cool down."
)
IN_THIRD_SENTENCE_S = 5.75  # "Whisk it all until" has been heard
LIST = "Your list has five items: brown rice, green tea, olive oil, dark rum and sea salt."
AS_I_WAS = "As I was saying,"


@pytest.fixture
def cooking(world):
    world.fit = lambda text: "complete" if "times" in text or "time is" in text else "none"
    world.hear_reply(RECIPE, IN_THIRD_SENTENCE_S)
    return world


def after(world, words, then=1.2):
    """What it goes on to say."""
    world.say(words, then=then)
    return world.state.reply.text if world.state.reply else None


@pytest.mark.parametrize(
    ("words", "opening"),
    [
        ("go back", "Add 300"),
        ("sorry, could you go back a step", "Add 300"),
        ("skip that", "Bake it"),
        ("Next.", "Bake it"),
        ("start again", "Heat the"),
        ("no, go back to the beginning", "Heat the"),
        ("what was that last bit?", "Whisk it"),
        ("I didn't catch that", "Whisk it"),
        ("skip to the end", "Let it"),
        ("Sorry?", "Whisk it"),
        ("Stip ahead", "Bake it"),
        ("go back, I dropped my spoon", "Add 300"),
    ],
)
def test_it_moves_by_sentence_and_talks_on(cooking, words, opening):
    assert after(cooking, words) == RECIPE[RECIPE.index(opening) :]
    assert [request.text for request in cooking.requests if request.steers] == [words]


@pytest.mark.parametrize(
    "words",
    [
        "skip the alarm tomorrow",
        "what's the next train to Leeds",
        "go back to sleep now Tom",
        "don't skip that",
    ],
)
def test_other_requests_with_a_steering_word_go_to_the_responder(cooking, words):
    cooking.fit = lambda text: "open"
    cooking.say(words, then=1.2)
    assert [(request.text, request.steers) for request in cooking.requests] == [(words, None)]


@pytest.mark.parametrize(("words", "opening"), [("next", "olive oil"), ("go back", "brown rice")])
def test_in_a_list_it_moves_by_item(world, words, opening):
    world.hear_reply(LIST, 2.75)
    assert after(world, words) == LIST[LIST.index(opening) :]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        (LIST, 6),
        ("Ask Dr. Lee at 3 p.m. today. Then rest.", 2),
        ("If it rains, take the bus, and call me.", 1),
        ("清单有三项：牛奶、鸡蛋、面包。好了。", 5),
    ],
)
def test_steps(text, steps):
    assert len(step_starts(text, ["and"])) == steps


def test_moves_add_up_and_reach_the_whole_reply_however_many_there_are(cooking):
    for _ in range(5):
        assert after(cooking, "next please", then=0.7).startswith("Bake it")
        assert after(cooking, "go back", then=0.7).startswith("Whisk it")
    assert after(cooking, "start over") == RECIPE


def test_a_skip_past_the_end_says_so(cooking):
    after(cooking, "skip to the end", then=0.7)
    assert after(cooking, "next one", then=0.7) == "That was the last of it."


def test_slow_down_changes_the_pace_and_goes_on_from_the_broken_clause(world):
    world.hear_reply(RECIPE, 3.95)
    assert after(world, "slow down").startswith("then two big eggs.")
    assert Preferences(rate=0.85) in world.reports


def test_a_plea_not_to_stop_stops_nothing(cooking):
    cooking.say("No, please don't stop, keep going", then=1)
    assert (cooking.count("stopped"), cooking.prompts) == (0, [])


def test_it_goes_on_if_the_no_had_already_stopped_it(cooking):
    cooking.say("No,", then=0.4)
    assert cooking.count("stopped") == 1
    assert after(cooking, "please don't stop, keep going").startswith("Whisk it")


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("sorry, how much milk?", "Add 300 ml of milk."),
        ("how many eggs was that", None),
        ("what temperature?", "Heat the oven to 180 degrees."),
    ],
)
def test_a_question_about_what_was_heard_gets_its_clause(cooking, words, answer):
    rest = RECIPE[RECIPE.index("Whisk") :]
    assert after(cooking, words) == (
        f"{answer} {AS_I_WAS} {rest}" if answer else f"then two big eggs. {rest}"
    )


@pytest.mark.parametrize(
    "words", ["how long do I bake it", "how much sugar", "what is milk", "what time is it"]
)
def test_what_no_heard_clause_answers_goes_to_the_responder(cooking, words):
    cooking.say(words, then=1.2)
    assert not cooking.requests[0].steers


def test_what_was_heard_before_going_back_can_still_be_asked_about(cooking):
    cooking.say("start again", then=0.8)
    assert after(cooking, "how much milk").startswith("Add 300 ml of milk")


def test_a_reply_that_has_ended_can_be_asked_about_and_heard_again(cooking):
    cooking.wait(4)
    assert after(cooking, "sorry how much milk") == "Add 300 ml of milk."
    cooking.wait(2)
    assert after(cooking, "from the beginning please") == RECIPE


def test_an_aside_is_answered_and_the_reply_resumes(cooking):
    cooking.answer = lambda prompt: Said("42.", bearing="aside")
    cooking.say("what's six times seven", then=12)
    assert [turn.text for turn in cooking.turns] == [
        RECIPE[: RECIPE.index(" smooth")],
        "42.",
        f"{AS_I_WAS} {RECIPE[RECIPE.index('Whisk') :]}",
    ]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("never mind that, what time is it", Said(bearing="aside")),
        ("no, the other recipe", Said()),
        ("wait, I meant pancakes", Said()),
        ("wait, what about tomorrow", Said(bearing="replaces")),
        ("tell me about Rome", Said()),
        ("read me my notes", Said(RECIPE * 2, bearing="aside")),
    ],
)
def test_a_change_of_subject_or_a_correction_does_not_resume(cooking, words, said):
    cooking.answer = lambda prompt: said
    cooking.say(words, then=30)
    assert (cooking.count("resumed"), cooking.state.phase) == (0, "idle")


def test_asides_nest(cooking):
    cooking.answer = lambda prompt: Said(LIST if "list" in prompt.text else "42.", bearing="aside")
    cooking.say("wait, read my list", then=3.7)
    cooking.say("wait, what's six times seven", then=20)
    assert [turn.text.split()[-1] for turn in cooking.turns[2:]] == ["42.", "salt.", "down."]


def test_correcting_an_aside_keeps_the_reply_that_it_cut(cooking):
    cooking.answer = lambda prompt: Said("42.", bearing="replaces" if "no" in prompt.text else "aside")
    cooking.say("what's six times seven", then=2.5)
    cooking.say("no, six times eight", then=12)
    assert cooking.turns[-1].text.endswith("Let it cool down.")


def test_stop_during_an_aside_ends_both(cooking):
    cooking.answer = lambda prompt: Said(LIST, bearing="aside")
    cooking.say("wait, read my list", then=2)
    cooking.say("stop", then=20)
    assert cooking.count("resumed") == 0


def test_an_aside_may_ask_for_a_detail_first(cooking):
    replies = iter([Said("How long?", Question("detail"), bearing="aside"), Said("Set.")])
    cooking.answer = lambda prompt: next(replies)
    cooking.say("start a timer", then=2.5)
    cooking.say("ten minutes", then=12)
    assert cooking.turns[-1].text.endswith("Let it cool down.")


def test_a_reply_that_was_still_being_written_is_asked_for_its_rest(world):
    world.answer = lambda prompt: Said("First part here. Second part here.", written=False)
    world.call("tell me a story", then=1.9)
    world.answer = lambda prompt: Said("Third part here.")
    world.say("start again", then=6)
    assert [turn.text for turn in world.turns[1:]] == [
        "First part here. Second part here.",
        "Third part here.",
    ]


def test_a_typed_request_leaves_nothing_to_resume(cooking):
    cooking.send(e.Typed(1, Request("hello", "text")))
    cooking.wait(10)
    assert cooking.count("resumed") == 0


def test_an_option_of_the_menu_is_its_answer_though_it_could_steer(world):
    world.hear_reply(RECIPE, 2, Question("menu", answers=("start again", "finish")))
    world.say("wait, start again", then=10)
    assert [(request.question, request.steers) for request in world.prompts] == [("menu", None)]


def test_a_trailing_please_that_sounds_like_stop_is_not_one(cooking):
    cooking.say("keep going", then=0.4)
    cooking.say("please", sound=e.Sound(stop=0.9, backchannel=0.1), then=1)
    assert cooking.count("stopped") == 0


@pytest.mark.parametrize("words", ["next", "go back", "how much milk"])
def test_a_page_leaves_its_turning_to_the_skill(world, words):
    world.fit = lambda text: "open"
    world.answer = lambda prompt: Said(RECIPE, bearing="page")
    world.call("read the step", then=3)
    world.answer = lambda prompt: Said("Step two.", bearing="page")
    world.say(words, then=12)
    assert (world.requests[-1].text, world.requests[-1].steers) == (words, None)
    assert world.turns[-1].text == "Step two."
