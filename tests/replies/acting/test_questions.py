"""Confirmations."""

import threading

import pytest

from heedful.config.settings import Settings
from heedful.config.skills import SkillSettings
from heedful.conversation.exchange import Decision, Question, QuestionClosed, Request, Resume
from heedful.store.store import Store
from tests.replies.talking import Talk

QUESTION = "Delete the shopping list?"
KEPT = "Your shopping list is still there."


@pytest.fixture
def asked(talk):
    talk.say("add milk and eggs to the shopping list")
    assert talk.say("delete the shopping list").endswith(QUESTION)
    return talk


def deletion(talk):
    return next((a["state"], a["outcome"]) for a in talk.actions() if a["action"] == "list.delete")


def pending_id(talk):
    store = Store(talk.folder, talk.clock)
    (waiting,) = store.journal.questions()
    store.close()
    return str(waiting.id)


def test_the_question_comes_before_its_text_and_has_the_configured_timeout(asked):
    assert asked.outputs[0] == Question(asked.question.id, consent=True, timeout_s=8.0)


def test_an_empty_list_is_deleted_without_asking(talk):
    talk.say("create a books list")
    assert talk.say("delete the books list") == "I moved your books list to the bin."


@pytest.mark.parametrize(
    "answer",
    [
        "Yes.",
        "confirm",
        "sure",
        "go ahead",
        "yeah yeah",
        "um, yes please",
        "yes, delete it",
        "okay do it",
        "yeah go on then",
    ],
)
def test_these_are_yes(asked, answer):
    assert asked.say(answer) == "I moved your shopping list to the bin."
    assert deletion(asked) == ("done", "confirmed")


@pytest.mark.parametrize(
    "answer", ["no", "don't", "No thanks.", "stop", "cancel", "keep it", "don't delete it", "never mind"]
)
@pytest.mark.parametrize("standing", ["clear", "early"])
def test_a_plain_no_cancels_at_any_point(asked, answer, standing):
    assert asked.say(answer, standing=standing).endswith(KEPT)
    assert deletion(asked) == ("skipped", "cancelled")


@pytest.mark.parametrize(
    "answer",
    [
        "Yes, no wait",
        "no, yes I mean no",
        "not sure",
        "yes, but not that one",
        "maybe",
        "banana",
        "yes if it is empty",
        "yes don't",
        "delete it?",
        "why not",
        "yeah right, like I would",
    ],
)
def test_an_unclear_answer_is_asked_about_once_more_and_then_cancels(asked, answer):
    assert asked.say(answer) == "Sorry, I need a yes or a no. Shall I delete the shopping list?"
    assert asked.say(answer).endswith(KEPT)
    assert deletion(asked) == ("skipped", "cancelled")


def test_a_yes_that_began_too_early_gets_a_short_second_question(asked):
    assert asked.say("yeah yeah", standing="early") == "Just to be sure. Shall I delete the shopping list?"
    assert deletion(asked) == ("asked", None)
    asked.say("yes")
    assert deletion(asked) == ("done", "confirmed")


def test_a_television_that_talks_on_confirms_nothing_and_cannot_keep_it_asking(asked):
    for _ in range(10):
        if asked.question:
            asked.say("yes and now over to the weather", addressed=False, standing="doubtful")
    assert asked.question is None
    assert "milk" in asked.say("read the shopping list")


def test_a_doubtful_yes_confirms_nothing(asked):
    asked.say("yes", standing="doubtful")
    assert asked.say("yes", standing="doubtful").endswith(KEPT)


def test_a_yes_to_an_earlier_asking_confirms_nothing(asked):
    old = asked.question.id
    assert asked.say("what time is it").startswith("It's 2 PM.")
    assert asked.question.id != old
    asked.say("yes", question=old)
    asked.say("yes", question=None)
    assert deletion(asked) == ("asked", None)


def test_early_answers_cannot_keep_it_asking_for_ever(asked):
    for _ in range(6):
        asked.say("yeah", standing="early")
    assert asked.question is None
    assert deletion(asked) == ("postponed", "postponed")


def test_silence_is_a_timeout(asked):
    assert asked.prompt(QuestionClosed(asked.question.id, "timeout")).endswith(KEPT)
    assert deletion(asked) == ("skipped", "timeout")


def test_a_stop_during_the_reply_leaves_no_question(asked):
    asked.prompt(QuestionClosed(asked.question.id, "dismissed"))
    assert asked.question is None
    assert asked.say("yes") == "I haven't asked you anything."
    assert deletion(asked) == ("skipped", "cancelled")


def test_a_typed_yes_never_answers_a_spoken_question(asked):
    assert "heedful confirm" in asked.type("yes")
    assert deletion(asked) == ("asked", None)


def test_a_spoken_yes_never_answers_a_typed_question(talk):
    talk.type("add milk to the shopping list")
    talk.type("delete the shopping list")
    talk.say("yes")
    assert deletion(talk) == ("asked", None)
    talk.restart()
    talk.type("yes")
    assert deletion(talk) == ("done", "confirmed")


def test_a_typed_question_grows_stale(talk):
    talk.type("add milk to the shopping list")
    talk.type("delete the shopping list")
    talk.clock.advance(600)
    assert talk.type("yes").endswith(QUESTION)
    assert deletion(talk)[0] == "asked"


def test_two_dangerous_steps_ask_twice(talk):
    talk.say("add milk to the shopping list")
    assert talk.say("delete the shopping list and empty the bin").endswith(QUESTION)
    assert talk.say("yes").endswith("Empty the bin?")
    assert talk.say("no").endswith("Everything is still in the bin.")
    assert talk.say("restore the shopping list") == "I brought back the shopping list."


def test_no_skips_one_step_but_stop_ends_the_plan(talk):
    talk.say("add milk to the shopping list")
    talk.say("delete the shopping list and set a timer for a minute")
    assert talk.say("no").endswith(f"{KEPT} Timer set for 1 minute.")
    talk.say("delete the shopping list and set a timer for two minutes")
    assert talk.say("stop").endswith('I didn\'t get to "set a timer for two minutes".')


def test_waiting_blocks_neither_timers_nor_requests(asked):
    assert asked.say("set a timer for ten seconds").endswith(QUESTION)
    (ring,) = asked.wait(10)
    asked.dismiss(ring)
    assert asked.prompt(Resume()).endswith(QUESTION)
    asked.say("yes")
    assert deletion(asked) == ("done", "confirmed")


def test_no_with_a_correction_asks_about_the_other_target(talk):
    talk.say("add socks to the packing list")
    talk.say("add milk to the shopping list")
    talk.say("delete the shopping list")
    assert (
        talk.say("no, the packing list")
        == f"Okay. {KEPT} Your packing list has 1 item. Delete the packing list?"
    )


def test_later_postpones_and_it_can_be_taken_up_by_voice(asked):
    assert KEPT in asked.say("not now")
    assert deletion(asked) == ("postponed", "postponed")
    assert asked.say("what time is it") == "It's 2 PM."
    assert "delete the shopping list" in asked.prompt(Request(""))
    assert asked.say("what's pending").endswith(QUESTION)
    asked.say("yes")
    assert deletion(asked) == ("done", "confirmed")


def test_of_answers_that_race_one_wins(asked):
    question, replies = pending_id(asked), []
    rivals = [Talk(asked.folder, clock=asked.clock) for _ in range(4)]
    threads = [
        threading.Thread(target=lambda t=rival, n=n: replies.append(t.prompt(Decision(question, n % 2 == 0))))
        for n, rival in enumerate(rivals)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sum("answered" not in reply for reply in replies) == 1
    assert deletion(asked) in (("done", "confirmed"), ("skipped", "cancelled"))


def test_after_a_quick_restart_it_asks_again_and_the_old_consent_is_void(asked):
    old = asked.question.id
    asked.restart()
    (announcement,) = asked.wait(5)
    assert announcement.text.endswith(QUESTION)
    assert announcement.question.id != old
    asked.say("yes")
    assert deletion(asked) == ("done", "confirmed")


def test_after_a_power_cut_it_waits_for_the_next_wake_word(asked):
    asked.clock.reboot(off_s=30)
    asked.restart()
    assert asked.wait(0) == []
    assert "whether to delete the shopping list" in asked.say("what time is it")
    assert asked.say("what time is it") == "It's 2 PM."
    assert asked.prompt(Decision(pending_id(asked), True)) == "I moved your shopping list to the bin."


def test_emptying_the_bin_later_spares_what_went_in_since(asked):
    asked.say("yes")
    asked.say("empty the bin")
    asked.say("later")
    asked.say("add socks to the packing list")
    asked.say("take socks off the packing list")
    asked.prompt(Decision(pending_id(asked), True))
    assert asked.say("what's in the bin") == "The bin has socks from the packing list."


def test_a_yes_that_turns_into_no_is_taken_back(asked):
    asked.say("yes", cut_after="")
    assert asked.say("yes no wait", replaces_last=True, question=None) == KEPT
    assert "milk" in asked.say("read the shopping list")


def test_the_owner_can_force_asking_by_action_and_target(tmp_path):
    talk = Talk(tmp_path, Settings(skills=SkillSettings(confirm=("List.*:packing", "timer.start"))))
    assert talk.say("add milk to the shopping list").startswith("I added")
    assert talk.say("add socks to the packing list") == "Shall I add socks to the packing list?"
    assert talk.say("no") == "Okay. I didn't add socks to the packing list."
    assert talk.say("timer for a minute") == "Shall I start the timer for 1 minute?"


def test_a_question_asked_afresh_does_not_repeat_a_count_that_has_changed(talk):
    talk.say("add apples, pears, milk and eggs to the shopping list")
    assert "4 items" in talk.say("delete the shopping list")
    assert talk.say("add rice to the shopping list").endswith(
        "shopping list. Shall I delete the shopping list?"
    )
