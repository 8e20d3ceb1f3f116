import pytest

from heedful.conversation import actions as a
from heedful.conversation import events as e
from heedful.conversation.exchange import (
    Announcement,
    Question,
    QuestionClosed,
    Request,
    Resume,
    RingEnded,
    Turn,
)
from tests.conversation.world import COUNTING, Said

ASKING = "Shall I delete the shopping list with its twelve items?"
ASKING_S = 3.0
CONSENT = Question("q", consent=True)
TIMER = Announcement("Pasta is done.", "timer-1", ring_s=40, minimum_volume=90)


def answers(world):
    return [(request.text, request.question, request.standing) for request in world.requests]


@pytest.mark.parametrize("level_db", [-26, -33])
def test_a_yes_after_the_question_is_clear_consent(world, level_db):
    world.hear_reply(ASKING, ASKING_S + 0.2, CONSENT)
    assert world.state.phase == "waiting"
    world.say("yes", level_db=level_db, then=1.2)
    assert answers(world) == [("yes", "q", "clear")]


def test_a_yes_in_mid_question_is_a_backchannel_however_late_its_transcript(world):
    world.hear_reply(ASKING, 1.6, CONSENT)
    world.delays["recogniser"] = 2.0
    world.say("yeah yeah", then=12)
    assert world.prompts == [QuestionClosed("q", "timeout")]


def test_a_yes_over_the_last_words_is_early(world):
    world.hear_reply(ASKING, ASKING_S - 0.2, CONSENT)
    world.say("yes", then=1.2)
    assert answers(world) == [("yes", "q", "early")]


def test_a_yes_from_across_the_room_is_doubtful(world):
    world.hear_reply(ASKING, ASKING_S + 0.5, CONSENT)
    world.say("yes", level_db=-40, then=1.2)
    assert answers(world) == [("yes", "q", "doubtful")]


def test_a_yes_after_other_speech_is_doubtful(world):
    world.hear_reply(ASKING, ASKING_S + 0.5, CONSENT)
    world.say("", seconds=1, then=1.5)
    world.say("yes", then=1.2)
    assert answers(world) == [("yes", "q", "doubtful")]


def test_second_thoughts_arrive_with_the_yes(world):
    world.hear_reply(ASKING, ASKING_S + 0.5, CONSENT)
    world.say("yes", then=0.7)
    world.say("no wait", then=1.2)
    assert [request.text for request in world.requests] == ["yes no wait"]


def test_no_in_mid_question_is_its_answer(world):
    world.hear_reply(ASKING, 1.0, CONSENT)
    world.say("no", then=1.5)
    assert answers(world) == [("no", "q", "early")]


@pytest.mark.parametrize("at_s", [1.0, ASKING_S + 1])
@pytest.mark.parametrize("how", ["word", "button"])
def test_stop_or_the_button_dismisses_a_question(world, at_s, how):
    world.hear_reply(ASKING, at_s, CONSENT)
    world.say("stop") if how == "word" else world.send(e.Pressed())
    world.wait(3)
    assert world.prompts == [QuestionClosed("q", "dismissed")]
    assert world.state.phase == "idle"


def test_the_timeout_runs_from_the_end_of_the_question(world):
    world.hear_reply(ASKING, ASKING_S + 7.5, CONSENT)
    assert world.prompts == []
    world.wait(1)
    assert world.prompts == [QuestionClosed("q", "timeout")]


def test_a_question_put_to_the_keyboard_opens_no_window(world):
    world.answer = lambda prompt: Said("Sure?", CONSENT)
    world.send(e.Typed(7, Request("delete it", "text")))
    world.wait(1)
    world.say("yes", then=2)
    assert a.Answer(7, "Sure?") in world.actions
    assert len(world.prompts) == 1


def test_a_ring_suspends_a_question_which_is_then_asked_afresh(world):
    world.hear_reply(ASKING, ASKING_S + 1, CONSENT)
    world.send(TIMER)
    world.wait(2)
    world.say("yes", then=1.5)
    assert world.prompts == []
    world.say("stop", then=2)
    assert world.prompts == [Resume()]


def test_a_ring_follows_a_short_answer_and_stop_ends_it(world):
    world.hear_reply("Two seconds are left.", 0.3)
    world.send(TIMER)
    world.wait(4)
    assert world.turns == [
        Turn("assistant", "Two seconds are left."),
        Turn("assistant", "Pasta is done.", announcement=True),
    ]
    assert a.SetVolume(90, False) in world.actions
    world.say("stop", then=2)
    assert world.reports[-1] == RingEnded("timer-1", "dismissed")
    assert (world.state.phase, world.prompts) == ("idle", [])


def test_a_ring_does_not_wait_for_a_reply_that_has_no_words_yet(world):
    world.delays["reply"], world.answer = 20, lambda prompt: Said(ASKING, CONSENT)
    world.call("think it over", then=3)
    world.send(TIMER)
    assert world.actions.count(a.Ring(True)) == 1
    world.delays["reply"], world.answer = 0.02, lambda prompt: Said()
    world.wait(20 + ASKING_S)
    assert world.turns == [Turn("assistant", ASKING)]
    world.say("stop", then=2)
    assert world.prompts[-1] == Resume()  # which asks the question afresh


@pytest.mark.parametrize("dismissal", [e.Woke(), e.Pressed(), e.Silence()])
def test_the_next_reply_is_at_the_usual_volume(world, dismissal):
    world.send(TIMER)
    world.wait(5)
    world.send(dismissal)
    world.call("what time is it", then=2)
    assert [x for x in world.actions if isinstance(x, a.SetVolume | a.Ring)][-2:] == [
        a.Ring(False),
        a.SetVolume(70, False),
    ]
    assert (world.turns[-1].text, world.duck_db) == ("Done.", None)


def test_a_ring_repeats_its_name_and_gives_up_even_while_muted(world):
    world.send(e.Set(muted=True))
    world.send(TIMER)
    world.wait(41)
    assert world.count("reply_finished") == 3
    assert len(world.turns) == 1
    assert (world.reports[-1], world.state.phase) == (RingEnded("timer-1", "gave_up"), "muted")


def test_side_talk_does_not_end_a_ring_for_good(world):
    world.answer = lambda prompt: Said("", declined=True)
    world.send(TIMER)
    world.wait(3)
    world.say("is the table laid yet", then=2)
    assert world.state.phase == "ringing"


def test_an_announcement_waits_for_the_user_to_finish(world):
    world.send(e.Woke())
    world.send(Announcement("Dinner."))
    world.say("what time is it", then=3)
    assert [turn.text for turn in world.turns] == ["Done.", "Dinner."]


def test_an_announcement_breaks_into_a_long_reply_which_then_goes_on(world):
    world.hear_reply(COUNTING * 4)
    world.send(Announcement("Dinner."))
    world.wait(8)
    assert [(turn.interrupted, turn.announcement) for turn in world.turns[:2]] == [
        (True, False),
        (False, True),
    ]
    assert world.prompts == [Resume()]


def test_muted_it_hears_nothing(world):
    world.send(e.Set(muted=True))
    world.call("what time is it")
    assert (world.prompts, world.state.phase) == ([], "muted")


def test_the_button_listens_when_idle_and_stops_a_reply(world):
    world.answer = lambda prompt: Said(COUNTING)
    world.send(e.Pressed())
    world.say("count", then=1.4)
    world.send(e.Pressed())
    assert (world.turns[0].text, world.turns[0].talked_over) == ("one two three", "")
    assert world.state.phase == "idle"
