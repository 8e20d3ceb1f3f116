"""Going on, repeating, asking for details, correcting, and handing over to fallbacks."""

import pytest

from heedful.conversation.exchange import Preferences, QuestionClosed, Request, Resume, Say, Turn
from heedful.replies.contract import Cancellation
from heedful.replies.fallback import Integrations
from heedful.replies.plan import ActionInDoubt, Plan, Result, Step
from tests.replies.talking import Talk

GROCERIES = "add milk, eggs, bread, apples and rice to the shopping list"


def test_side_talk_is_declined_and_not_stored(talk):
    assert talk.say("and then she left for the airport", addressed=False) is None
    assert talk.history() == []
    assert talk.say("fly me to the moon") == "I can't do that yet."


def test_a_wake_word_and_silence_says_nothing(talk):
    assert talk.prompt(Request("")) == ""
    assert talk.prompt(Resume()) == ""
    assert talk.history() == []


@pytest.mark.parametrize("prompt", [Resume(), Request("go on"), Request("okay, continue please")])
def test_a_long_list_goes_on_from_the_right_item(talk, prompt):
    talk.say(GROCERIES)
    talk.say("read the shopping list", cut_after="bread, apples")
    assert talk.prompt(prompt) == "apples and rice."
    assert talk.say("go on") == "That was all."


def test_go_on_outlasts_another_request_but_resume_does_not(talk):
    talk.say(GROCERIES)
    talk.say("read the shopping list", cut_after="milk,")
    talk.say("what time is it")
    assert talk.prompt(Resume()) == ""
    assert talk.say("go on") == "eggs, bread, apples and rice."


def test_a_reply_goes_on_after_an_announcement(talk):
    talk.say(GROCERIES)
    talk.say("read the shopping list", cut_after="eggs,")
    talk.responder.report(Turn("assistant", "Dinner is", True, "", "ready.", announcement=True))
    assert talk.prompt(Resume()) == "bread, apples and rice."


def test_a_reply_that_never_played_is_not_stored_but_can_resume(talk):
    talk.say("what time is it", cut_after="")
    assert [turn["role"] for turn in talk.history()] == ["user"]
    assert talk.prompt(Resume()) == "It's 2 PM."


def test_an_action_stays_in_the_history_when_its_report_is_cut(talk):
    talk.say("set a timer for ten minutes", cut_after="Timer")
    talk.say("go on")
    talk.say("say that again")
    assert [(a["action"], a["state"], a["result"]) for a in talk.actions()] == [
        ("timer.start", "done", "Timer set for 10 minutes.")
    ]


def test_say_that_again_gives_the_whole_reply(talk):
    reply = talk.say("what can you do", cut_after="timers,")
    assert talk.say("sorry, what did you say?") == reply


@pytest.mark.parametrize(
    ("lines", "last_reply"),
    [
        (["set a pasta timer", "uh, ten minutes"], "Pasta timer set for 10 minutes."),
        (["set a timer", "banana", "five"], "Timer set for 5 minutes."),
        (["set a timer", "never mind", "five minutes"], "I can't do that yet."),
        (["set a timer", "what time is it"], "It's 2 PM."),
        (["set an alarm for tomorrow", "half past six"], "Alarm set for 6:30 AM tomorrow."),
        (["set a reminder", "empty the bin", "at five"], "I'll remind you to empty the bin at 5 PM today."),
        (
            ["add something to the shopping list", "Oat milk, please."],
            "I added Oat milk to your shopping list.",
        ),
        (
            ["egg timer 3 minutes", "tea timer 4 minutes", "cancel the timer", "the tea one"],
            "I cancelled your tea timer.",
        ),
        (
            ["timer 3 minutes", "timer 4 minutes", "cancel the timer", "the first one"],
            "I cancelled your 3 minute timer.",
        ),
        (["timer 3 minutes", "timer 4 minutes", "cancel the timer", "both"], "I cancelled your 2 timers."),
        (
            ["alarm at 6 am", "alarm at 7 am", "cancel my alarm", "the seven o'clock one"],
            "Cancel your alarm for 7 AM tomorrow?",
        ),
        (["add tea to the shopping list", "and some honey"], "I added honey to your shopping list."),
        (["set an alarm for tonight", "at nine"], "Alarm set for 9 PM today."),
        (["set two timers for 5 and 10 seconds"], "Timer set for 5 seconds. Timer set for 10 seconds."),
        (["what time will it be in 11 hours"], "It will be 1 AM tomorrow."),
        (["wake me at 7 am on February 30"], "There's no such date."),
    ],
)
def test_details_are_asked_for_and_taken(talk, lines, last_reply):
    assert [talk.say(line) for line in lines][-1] == last_reply


def test_an_unanswered_detail_lapses_in_silence(talk):
    talk.say("take a note")
    assert talk.prompt(QuestionClosed(talk.question.id, "dismissed")) == ""
    assert talk.say("so anyway we left early", addressed=False) is None


@pytest.mark.parametrize(
    ("lines", "check", "state"),
    [
        (["timer for fifty minutes", "no, fifteen"], "timers", "The 15 minute timer has 15 minutes left."),
        (
            ["timer for 50 seconds", "No 15.", "sorry, twenty"],
            "timers",
            "The 20 second timer has 20 seconds left.",
        ),
        (
            ["timer for 50 minutes", "not fifty, fifteen"],
            "timers",
            "The 15 minute timer has 15 minutes left.",
        ),
        (
            ["timer for 50 minutes", "no, set a timer for an hour"],
            "timers",
            "The 1 hour timer has 1 hour left.",
        ),
        (
            ["tea timer 5 minutes", "what time is it", "actually make it four"],
            "timers",
            "The tea timer has 4 minutes left.",
        ),
        (["timer for 50 minutes", "undo that", "undo that"], "timers", "You have no timers."),
        (["tea timer 5 minutes", "cancel the timer", "undo"], "timers", "The tea timer has 5 minutes left."),
        (["alarm for 5 pm", "yeah, but I meant tomorrow"], "alarms", "Your alarm is set for 5 PM tomorrow."),
        (
            ["alarm for 7 am on friday", "no, eight thirty"],
            "alarms",
            "Your alarm is set for 8:30 AM on Friday.",
        ),
        (["alarm for seven", "no, in the morning"], "alarms", "Your alarm is set for 7 AM tomorrow."),
        (
            ["remind me to call Al at 5 pm", "I meant tomorrow"],
            "reminders",
            "You have 1 reminder. At 5 PM tomorrow, to call Al.",
        ),
        (
            ["add milk to the shopping list", "no, oat milk"],
            "shopping list",
            "Your shopping list has 1 item: oat milk.",
        ),
        (["add socks to the shopping list", "no, the packing list"], "my lists", "You have 1 list: packing."),
        (
            ["add milk to the shopping list", "no thanks"],
            "shopping list",
            "Your shopping list has 1 item: milk.",
        ),
        (
            ["add milk to the shopping list", "sorry, add eggs to the list"],
            "shopping list",
            "Your shopping list has 2 items: milk and eggs.",
        ),
        (["volume 40", "no, sixty", "undo that"], "what's the volume", "The volume is 70."),
        (["set a timer for ten minutes, no, wait"], "timers", "You have no timers."),
    ],
)
def test_a_correction_amends_and_never_doubles(talk, lines, check, state):
    for line in lines:
        talk.say(line)
    assert talk.say(check) == state


@pytest.mark.parametrize(
    ("first", "second", "state"),
    [
        (
            "set a timer for ten minutes",
            "and thirty seconds",
            "The 10 minute 30 second timer has 10 minutes and 30 seconds left.",
        ),
        ("set a timer", "for two minutes", "The 2 minute timer has 2 minutes left."),
        ("set a timer for ten minutes", "please", "The 10 minute timer has 10 minutes left."),
        (
            "set a timer for ten minutes",
            "because the rice is not done",
            "The 10 minute timer has 10 minutes left.",
        ),
    ],
)
def test_two_halves_of_a_request_get_one_action_and_one_turn(talk, first, second, state):
    talk.say(first, cut_after="")
    assert talk.say(f"{first} {second}", replaces_last=True).startswith("Timer set for")
    assert [turn["text"] for turn in talk.history() if turn["role"] == "user"] == [f"{first} {second}"]
    assert talk.say("list my timers") == state


def test_preferences_are_given_to_the_core_and_remembered(talk):
    talk.say("volume 30 and speak faster")
    assert Preferences(volume=30, rate=1.15) in talk.outputs
    talk.responder.report(Preferences(volume=40, rate=1.15, muted=True))
    talk.restart()
    assert talk.responder.poll() == [Preferences(volume=40, rate=1.15, muted=True)]


class Scripted:
    def __init__(self, *pieces):
        self.pieces, self.queries = pieces, []

    def answer(self, query, cancellation):
        self.queries.append(query)
        for piece in self.pieces:
            yield piece(query) if callable(piece) else piece

    def fit(self, text):
        return "open"

    def close(self):
        pass


def test_fallbacks_are_tried_in_order_and_see_the_history_without_the_request(tmp_path):
    passes, takes = Scripted(), Scripted("Paris ", "it is.")
    talk = Talk(tmp_path, integrations=Integrations([passes, takes]))
    talk.say("set a timer for a minute", cut_after="Timer set")
    assert talk.say("what is the capital of France") == "Paris it is."
    (query,) = takes.queries
    assert [entry.turn.text for entry in query.history] == ["set a timer for a minute", "Timer set"]
    assert query.history[0].actions[0].state == "done"
    assert len(passes.queries) == 1
    assert talk.responder.fit("what is the capital of France") == "open"


def test_a_tool_call_passes_through_the_same_confirmation(tmp_path):
    def call(query):
        return next(tool for tool in query.tools if tool.name == "list_delete").plan(
            {"name": "shopping", "x": 1}
        )

    talk = Talk(tmp_path, integrations=Integrations([Scripted("Sure", call)]))
    talk.say("add milk to the shopping list")
    assert talk.say("I never want to see those groceries again").startswith("Sure. Your shopping list")
    assert talk.question.consent


def test_a_reply_cut_before_it_was_generated_is_continued_by_its_fallback(tmp_path):
    story = Scripted("Once, ", "upon ", "a time.")
    talk = Talk(tmp_path, integrations=Integrations([story]))
    outputs = talk.responder.respond(Request("tell me a story"), Cancellation())
    assert next(outputs) == Say("Once, ")
    outputs.close()
    talk.responder.report(Turn("assistant", "Once,", True))
    talk.say("go on")
    assert [query.continuing for query in story.queries] == [False, True]


def test_every_step_has_a_result_when_the_user_cuts_in(tmp_path):
    cancellation = Cancellation()

    def slow(step):
        cancellation.cancel()
        return Result("Opened.")

    plan = Plan((Step("blind", "open the blind"), Step("blind", "open the other blind")))
    talk = Talk(tmp_path, integrations=Integrations([Scripted(plan)], {"blind": slow}))
    list(talk.responder.respond(Request("let the light in"), cancellation))
    assert [action["state"] for action in talk.actions()] == ["done", "skipped"]


def test_a_doubt_ends_the_plan_and_says_what_is_left(tmp_path):
    def lost(step):
        raise ActionInDoubt("The hub went quiet.")

    plan = Plan((Step("hub", "lock the door"), Step("hub", "arm the alarm")))
    talk = Talk(tmp_path, integrations=Integrations([Scripted(plan)], {"hub": lost}))
    assert talk.say("secure the house") == "The hub went quiet. I didn't arm the alarm."
    assert [action["state"] for action in talk.actions()] == ["in_doubt", "skipped"]


def test_a_step_that_cannot_be_undone_is_not_repeated_for_the_second_half(tmp_path):
    runs = []
    actions = {"lamp": lambda step: runs.append(step) or Result("Toggled.")}
    talk = Talk(
        tmp_path, integrations=Integrations([Scripted(Plan((Step("lamp", "toggle the lamp"),)))], actions)
    )
    talk.say("toggle the lamp", cut_after="")
    assert talk.say("toggle the lamp please", replaces_last=True) == "Toggled."
    assert len(runs) == 1
